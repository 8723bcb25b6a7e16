//! Runs the parser item by item, and cuts its output into chunks.
//!
//! A chunk ends after an item, but only where a new parser could start and read the rest alike:
//!
//! ```text
//! int a;                  a chunk ends here
//! int b; int c;           none ends after `b`: the repairs need to see a line from its start
//! #include <stdio.h>      none ends between the header's items, which have no place in the file
//! #include <stdlib.h>     one ends before each header, though
//! ```

use super::chunk::{Chunk, Epochs, PlacedItem, SplicedToken};
use super::green::{Builder, Green};
use super::item::Item;
use crate::parser::Parser;
use crate::preprocess::{Note, Piece};
use crate::{ErrorKind, FileRange, SyntaxKind, TreeOffset, TreeRange, grammar};

pub(super) struct Chunker<'a> {
    pub(super) parser: Parser<'a>,
    builder: Builder<'a>,
    /// The first piece that is in no chunk yet.
    next_piece: usize,
    /// Where that piece is in the file.
    offset: u32,
    /// Where the current chunk starts in the file.
    chunk_start: u32,
    /// The epochs there.
    epochs: Epochs,
}

impl<'a> Chunker<'a> {
    /// `parser` must have started at `offset` of the file, in `epochs`.
    pub(super) fn new(parser: Parser<'a>, offset: u32, epochs: Epochs) -> Self {
        Self {
            builder: Builder::new(parser.text),
            parser,
            next_piece: 0,
            offset,
            chunk_start: offset,
            epochs,
        }
    }

    pub(super) fn next_chunk(&mut self) -> Chunk {
        let mut chunk = Chunk::default();
        self.chunk_start = self.offset;

        self.add_items(&mut chunk);
        chunk.file_width = self.offset - self.chunk_start;

        self.add_errors(&mut chunk);
        self.add_notes(&mut chunk);
        mark_items_with_errors(&mut chunk);
        self.record_dependencies(&mut chunk);

        chunk.elements.shrink_to_fit();
        chunk.items.shrink_to_fit();
        chunk.spliced.shrink_to_fit();
        chunk.notes.shrink_to_fit();
        chunk
    }

    /// Parses items until the chunk can end.
    fn add_items(&mut self, chunk: &mut Chunk) {
        while !self.parser.at(SyntaxKind::Eof) {
            let end = self.parse_item();
            let can_end = self.can_end_chunk_at(end);
            self.add_pieces(chunk, end);
            if can_end {
                return;
            }
        }

        // The last chunk takes the trivia at the end of the file.
        chunk.is_last = true;
        let end = self.piece_of_current_token();
        self.add_pieces(chunk, end);
    }

    /// Parses one item, and returns the index of the piece after its last token.
    fn parse_item(&mut self) -> usize {
        let first_token = self.parser.position;
        self.parser.item(grammar::item);

        let tokens = &self.parser.tokens[first_token..self.parser.position];
        match tokens.iter().rfind(|token| !token.assumed) {
            Some(last) => last.piece as usize + 1,
            None => self.next_piece,
        }
    }

    fn piece_of_current_token(&mut self) -> usize {
        self.parser.token(self.parser.position).piece as usize
    }

    /// Whether a parse that started at the piece `end` would go on as this one does.
    fn can_end_chunk_at(&mut self, end: usize) -> bool {
        let next_token = self.piece_of_current_token();
        let pieces = &self.parser.stream.pieces;

        // A spliced token is placed after its macro call or `#include`. If that place is not past
        // the cut, the call is before the cut, and the new parse would miss the token.
        let cut = pieces[end].range.start;
        let splits_expansion = pieces[end..=next_token]
            .iter()
            .any(|piece| piece.spliced.is_some() && piece.range.start <= cut);

        // The new parse would read again a token that a repair has removed.
        let revives_token = pieces[end..next_token]
            .iter()
            .any(|piece| piece.kind == SyntaxKind::Skipped);

        // It would not see the comma before a run of numbers, and so would find no run.
        let splits_run = pieces[next_token].is_number_run;

        // No token of a header counts as the first on its line, but its `#include` is.
        let is_directive = |piece: &Piece| piece.kind == SyntaxKind::Directive;
        let starts_header =
            pieces[next_token].is_from_header() && pieces[end..next_token].iter().any(is_directive);
        let next = self.parser.token(self.parser.position);
        let starts_line = next.first_on_line || next.kind == SyntaxKind::Eof || starts_header;

        let is_empty = end <= self.next_piece;
        let is_clean_cut = !splits_expansion && !revives_token && !splits_run;
        starts_line && is_clean_cut && !is_empty && self.parser.could_resume_here()
    }

    /// Moves the pieces before `end`, and the nodes that the parser made of them, into `chunk`.
    fn add_pieces(&mut self, chunk: &mut Chunk, end: usize) {
        self.add_spliced_tokens(chunk, end);

        let parser = &mut self.parser;
        let pieces = &parser.stream.pieces;
        let elements =
            self.builder
                .build(pieces, self.next_piece..end, &parser.tokens, &parser.nodes);

        for element in elements {
            let range = TreeRange::at(chunk.tree_width, element.text_len());
            if let Green::Node(green) = &element {
                let item = Item {
                    green: green.clone(),
                    name: parser.item_name.take().unwrap_or_default(),
                    has_errors: false,
                    in_header: chunk.span(range).header.is_some(),
                };
                let start = range.start();
                chunk.items.push(PlacedItem { start, item });
            }
            chunk.elements.push(element);
            chunk.tree_width = range.end();
        }

        parser.nodes.clear();
        self.next_piece = end - parser.release(end);
    }

    /// Records where the spliced pieces before `end` came from, and moves `offset` to `end`.
    fn add_spliced_tokens(&mut self, chunk: &mut Chunk, end: usize) {
        let mut tree_offset = chunk.tree_width;
        for piece in &self.parser.stream.pieces[self.next_piece..end] {
            let tree = TreeRange::at(tree_offset, TreeOffset::new(piece.tree_width()));
            if let Some(token) = &piece.spliced {
                chunk.spliced.push(SplicedToken {
                    tree,
                    span: token.span.shifted(self.shift_to_chunk()),
                    resumes_at: piece.range.start - self.chunk_start,
                });
            }

            tree_offset = tree.end();
            self.offset = piece.range.end;
        }
    }

    /// The shift that makes an offset in the file count from the start of the chunk.
    fn shift_to_chunk(&self) -> u32 {
        self.chunk_start.wrapping_neg()
    }

    fn add_errors(&mut self, chunk: &mut Chunk) {
        let shift = self.shift_to_chunk();
        let stream = &mut self.parser.stream;
        let stream_errors = stream
            .errors
            .extract_if(.., |error| belongs_to(chunk, self.offset, error.span.range));

        chunk.errors = stream_errors
            .chain(self.parser.errors.drain(..))
            .map(|error| error.shifted(shift))
            .collect();
        chunk.errors.sort_by_key(|error| error.span.range);
    }

    fn add_notes(&mut self, chunk: &mut Chunk) {
        let shift = self.shift_to_chunk();
        let notes = &mut self.parser.stream.notes;
        let count = notes
            .iter()
            .take_while(|(range, _)| belongs_to(chunk, self.offset, *range))
            .count();

        for (range, note) in notes.drain(..count) {
            chunk.has_outside_notes |= note.looks_outside();
            match note {
                Note::Work(work) => chunk.work += work,
                _ => chunk.notes.push((range.shifted(shift), note)),
            }
        }
    }

    /// Records what a later parse needs in order to take the chunk over, or to resume after it.
    fn record_dependencies(&mut self, chunk: &mut Chunk) {
        let parser = &mut self.parser;
        chunk.examined = parser.stream.examined() - self.chunk_start;
        chunk.names = parser.visible.end_chunk();
        chunk.reads_names = parser.visible.take_was_asked();
        chunk.asked = parser.stream.take_asked_names(self.offset);

        let milestone = parser.stream.milestone_before(self.next_piece);
        chunk.end_state = milestone.state.clone();
        let end = Epochs {
            macros: milestone.epoch,
            typedefs: parser.typedefs.epoch(),
        };
        let start = std::mem::replace(&mut self.epochs, end);
        chunk.events = Epochs {
            macros: end.macros - start.macros,
            typedefs: end.typedefs - start.typedefs,
        };
    }
}

/// Whether an error or a note at `range` is for the chunk that ends at `chunk_end`. The parser has
/// looked ahead, so the preprocessor may already have some for later chunks.
fn belongs_to(chunk: &Chunk, chunk_end: u32, range: FileRange) -> bool {
    chunk.is_last || range.start < chunk_end || range.end == chunk_end
}

/// Sets [`Item::has_errors`]. The chunk's errors must be sorted.
fn mark_items_with_errors(chunk: &mut Chunk) {
    // The prelude lies at offset 0, but its errors are not those of an item that starts there.
    let mut has_errors_in_prelude = false;
    let mut error_offsets = Vec::new();
    for error in &chunk.errors {
        match (error.kind, error.span.range.end) {
            (ErrorKind::PreprocessorWarning, _) => {}
            (_, 0) if error.span.header.is_some() => has_errors_in_prelude = true,
            _ => error_offsets.push(error.span.range.start),
        }
    }
    if error_offsets.is_empty() && !has_errors_in_prelude {
        return;
    }

    for index in 0..chunk.items.len() {
        let item = chunk.span(chunk.items[index].range()).range;
        if item.end == 0 {
            chunk.items[index].item.has_errors = has_errors_in_prelude;
            continue;
        }

        // An unfinished item is reported at the token after it, so look as far as the next item.
        let end = match chunk.items.get(index + 1) {
            Some(next) => chunk
                .span(TreeRange::empty(next.start))
                .range
                .start
                .max(item.end),
            None => u32::MAX,
        };

        let first = error_offsets.partition_point(|&offset| offset < item.start);
        let has_errors = error_offsets
            .get(first)
            .is_some_and(|&offset| offset <= end);
        chunk.items[index].item.has_errors = has_errors;
    }
}
