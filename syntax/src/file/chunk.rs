//! A chunk is the run of items between two points where parsing can resume; mostly it is one item with the comments
//! above it. Its offsets count from its own start, so an edit elsewhere leaves it untouched.

use std::sync::Arc;

use rowan::GreenNode;

use crate::build::{Builder, Green};
use crate::parser::Parser;
use crate::preprocess::{Note, State};
use crate::{
    ErrorKind, FileRange, Name, Span, SyntaxError, SyntaxKind, SyntaxNode, TreeOffset, TreeRange,
    grammar,
};

/// A declaration or a function at file scope.
#[derive(Clone, Debug)]
pub struct Item {
    green: GreenNode,
    /// The first name that it declares, or the empty name.
    pub name: Name,
    pub has_errors: bool,
    /// Whether an `#include` brought it.
    pub in_header: bool,
}

impl Item {
    /// The item as a tree of its own, in which offsets start at zero.
    pub fn syntax(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }

    pub fn is_function(&self) -> bool {
        self.green.kind() == SyntaxKind::FunctionDef.into()
    }

    pub fn width(&self) -> TreeOffset {
        self.green.text_len()
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        (self.has_errors, self.in_header) == (other.has_errors, other.in_header)
            && (std::ptr::eq(&*self.green, &*other.green) || self.green == other.green)
    }
}

impl Eq for Item {}

/// A token of the tree that is not at that place in the file.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Splice {
    pub(crate) tree: TreeRange,
    pub(crate) span: Span,
    /// The file offset of the next token that is not spliced.
    pub(crate) resumes_at: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Chunk {
    pub(crate) elements: Vec<Green>,
    pub(crate) items: Vec<(TreeOffset, Item)>,
    pub(crate) file_width: u32,
    pub(crate) tree_width: TreeOffset,
    /// The chunk depends on no text from here on.
    pub(crate) examined: u32,
    pub(crate) splices: Vec<Splice>,
    pub(crate) errors: Vec<SyntaxError>,
    pub(crate) notes: Vec<(FileRange, Note)>,
    /// What its directives and macro calls count towards the limit for the whole file.
    pub(crate) work: usize,
    /// The names and tags that it declares at file scope.
    pub(crate) names: Arc<[Name]>,
    /// Whether it depends on the `names` of the chunks before it.
    pub(crate) reads_names: bool,
    pub(crate) state_after: Arc<State>,
    pub(crate) typedefs_after: u32,
    pub(crate) is_last: bool,
}

impl Chunk {
    /// The span of a range of the chunk's tree.
    pub(crate) fn span(&self, range: TreeRange) -> Span {
        let end_of = |offset: TreeOffset, is_end: bool| {
            let before = self.splices.partition_point(|it| {
                it.tree.end() < offset || (!is_end && it.tree.end() == offset)
            });
            match self
                .splices
                .get(before)
                .filter(|it| it.tree.start() < offset || (!is_end && it.tree.start() == offset))
            {
                Some(splice) => splice.span.clone(),
                None => {
                    let last = self.splices[..before].last();
                    let at = last.map_or(offset.into(), |last| {
                        last.resumes_at + u32::from(offset - last.tree.end())
                    });
                    Span::plain(FileRange::empty(at))
                }
            }
        };
        let (first, last) = (
            end_of(range.start(), false),
            end_of(range.end(), !range.is_empty()),
        );
        if first.is_plain() || last.is_plain() {
            Span::plain(first.range.cover(last.range))
        } else {
            first.cover(&last)
        }
    }

    /// The tree offset of a byte of the file. In a macro's argument, that is the argument's first use.
    pub(crate) fn tree_offset(&self, offset: u32) -> TreeOffset {
        let before = self
            .splices
            .partition_point(|splice| splice.resumes_at <= offset);
        let call = self.splices.get(before).map(|splice| splice.resumes_at);
        let mut expansion = self.splices[before..]
            .iter()
            .take_while(|splice| Some(splice.resumes_at) == call);
        match expansion
            .find(|it| it.span.is_plain() && it.span.range.bytes().contains(&(offset as usize)))
        {
            Some(argument) => argument.tree.start(),
            None => self.splices[..before].last().map_or(offset.into(), |last| {
                last.tree.end() + TreeOffset::new(offset - last.resumes_at)
            }),
        }
    }
}

/// Parses chunk after chunk.
pub(crate) struct Chunker<'a> {
    pub(crate) parser: Parser<'a>,
    builder: Builder<'a>,
    /// The first piece that is in no chunk yet, and its offset in the file.
    piece: usize,
    offset: u32,
}

impl<'a> Chunker<'a> {
    pub(crate) fn new(parser: Parser<'a>, offset: u32) -> Self {
        Self {
            builder: Builder::new(parser.text),
            parser,
            piece: 0,
            offset,
        }
    }

    pub(crate) fn next_chunk(&mut self) -> Chunk {
        let (mut chunk, start) = (Chunk::default(), self.offset);
        loop {
            let p = &mut self.parser;
            chunk.is_last = p.at(SyntaxKind::Eof);
            let first_token = p.position;
            if !chunk.is_last {
                p.item(grammar::item);
            }
            let next = p.token(p.position).piece as usize;
            let last = p.tokens[first_token..p.position]
                .iter()
                .rfind(|token| !token.assumed);
            let end = if chunk.is_last {
                next
            } else {
                last.map_or(self.piece, |token| token.piece as usize + 1)
            };
            let is_clean_cut = p.stream.pieces[end..=next].iter().all(|it| {
                it.spliced.is_none() || it.range.start > p.stream.pieces[end].range.start
            });
            // A parse that resumed here would read again a token that a repair has dropped.
            let has_dropped = p.stream.pieces[end..next]
                .iter()
                .any(|it| it.kind == SyntaxKind::Skipped);
            let can_stop = chunk.is_last
                || (is_clean_cut && !has_dropped && end > self.piece && p.could_resume_here());
            self.append(&mut chunk, start, end);
            if can_stop {
                return self.finish(chunk, start);
            }
        }
    }

    /// Moves the item just parsed, which ends before piece `end`, into `chunk`.
    fn append(&mut self, chunk: &mut Chunk, start: u32, end: usize) {
        let p = &mut self.parser;
        let (pieces, mut at) = (&p.stream.pieces, chunk.tree_width);
        for piece in &pieces[self.piece..end] {
            let width = piece
                .spliced
                .as_ref()
                .map_or(piece.range.bytes().len(), |token| token.text.len());
            let tree = TreeRange::at(at, TreeOffset::new(width as u32));
            let splice = |span: &Span| Splice {
                tree,
                span: span.shifted(start.wrapping_neg()),
                resumes_at: piece.range.start - start,
            };
            chunk
                .splices
                .extend(piece.spliced.as_ref().map(|token| splice(&token.span)));
            (at, self.offset) = (tree.end(), piece.range.end);
        }
        for element in self
            .builder
            .build(pieces, self.piece..end, &p.tokens, &p.nodes)
        {
            if let Green::Node(green) = &element {
                let in_header = chunk
                    .span(TreeRange::at(chunk.tree_width, green.text_len()))
                    .header
                    .is_some();
                let name = p.item_name.take().unwrap_or_default();
                let item = Item {
                    green: green.clone(),
                    name,
                    has_errors: false,
                    in_header,
                };
                chunk.items.push((chunk.tree_width, item));
            }
            chunk.tree_width += element.text_len();
            chunk.elements.push(element);
        }
        p.nodes.clear();
        self.piece = end - p.release(end);
    }

    fn finish(&mut self, mut chunk: Chunk, start: u32) -> Chunk {
        let (p, end, back) = (&mut self.parser, self.offset, start.wrapping_neg());
        let is_mine = |range: FileRange| chunk.is_last || range.start < end || range.end == end;
        let early = p
            .stream
            .errors
            .extract_if(.., |error| is_mine(error.span.range));
        chunk.errors = early
            .chain(p.errors.drain(..))
            .map(|error| error.shifted(back))
            .collect();
        chunk.errors.sort_by_key(|error| error.span.range);
        let mine = p
            .stream
            .notes
            .iter()
            .take_while(|(range, _)| is_mine(*range))
            .count();
        for (range, note) in p.stream.notes.drain(..mine) {
            match note {
                Note::Work(work) => chunk.work += work,
                _ => chunk.notes.push((range.shifted(back), note)),
            }
        }
        chunk.names = p.visible.end_chunk();
        chunk.reads_names = p.visible.take_was_asked();

        let faults = chunk
            .errors
            .iter()
            .filter(|error| error.kind != ErrorKind::PreprocessorWarning);
        let faults: Vec<u32> = faults.map(|error| error.span.range.start).collect();
        for index in (0..chunk.items.len()).filter(|_| !faults.is_empty()) {
            let (offset, item) = &chunk.items[index];
            let range = chunk.span(TreeRange::at(*offset, item.width())).range;
            // An unfinished item is reported at the token after it.
            let next = chunk
                .items
                .get(index + 1)
                .map(|(next, _)| chunk.span(TreeRange::empty(*next)).range.start);
            let first = faults.get(faults.partition_point(|&fault| fault < range.start));
            chunk.items[index].1.has_errors =
                first.is_some_and(|&fault| next.is_none_or(|next| fault <= next.max(range.end)));
        }
        chunk.file_width = end - start;
        chunk.examined = p.stream.examined() - start;
        chunk.state_after = p.stream.states[p.stream.pieces[self.piece].state as usize].clone();
        chunk.typedefs_after = p.typedefs.epoch();
        chunk
    }
}
