//! A parsed file, and how the next version of it reuses this one.
//!
//! A parse resumes at the first chunk that looked at changed text. It stops once it ends a chunk where the old parse
//! did, past the change, with the same macros and typedef names. So an edit in a function reads that function alone.

use std::sync::{Arc, OnceLock};

use rowan::{GreenNode, GreenToken};

use crate::chunk::{Chunk, Chunker};
use crate::history::{History, Log};
use crate::parser::{Parser, VisibleNames};
use crate::preprocess::{Definition, Lookup, MAX_FILE_WORK, Note, Preprocessor, State};
use crate::{
    ErrorKind, FileRange, Header, Includes, Item, Macro, MacroId, Span, SyntaxError, SyntaxKind,
};
use crate::{SyntaxNode, SyntaxToken, Text, TreeOffset, TreeRange, ahead};

/// A larger file is refused with one error.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// A chunk, and what precedes it.
#[derive(Debug)]
struct Placed {
    chunk: Arc<Chunk>,
    file_start: u32,
    tree_start: TreeOffset,
    first_item: usize,
    /// The preprocessor's work up to the chunk's end.
    work: usize,
}

impl Placed {
    fn file_end(&self) -> u32 {
        self.file_start + self.chunk.file_width
    }

    fn macro_mentions(&self) -> impl Iterator<Item = (FileRange, MacroId, bool)> {
        self.chunk
            .notes
            .iter()
            .filter_map(|(range, note)| match *note {
                Note::Defines(id) => Some((range.shifted(self.file_start), id, true)),
                Note::Uses(id) => Some((range.shifted(self.file_start), id, false)),
                _ => None,
            })
    }
}

#[derive(Debug)]
pub struct Parse {
    text: Arc<Text>,
    predefined: Arc<Header>,
    file_name: String,
    chunks: Vec<Placed>,
    macros: Arc<Log<Definition>>,
    typedefs: Arc<Log<()>>,
    /// The last chunk that depends on the names before it. No parse takes over the rest of this one before that.
    last_to_read_names: Option<usize>,
    reusable: bool,
    bytes_read: usize,
    root: OnceLock<GreenNode>,
}

/// The part of the text that differs between two versions.
struct Change {
    old: FileRange,
    new_end: u32,
}

impl Change {
    fn between(old: &str, new: &str) -> Self {
        const BLOCK: usize = 256;
        let (old, new) = (old.as_bytes(), new.as_bytes());
        let mut start = BLOCK
            * old
                .chunks_exact(BLOCK)
                .zip(new.chunks_exact(BLOCK))
                .take_while(|(a, b)| a == b)
                .count();
        start += old[start..]
            .iter()
            .zip(&new[start..])
            .take_while(|(a, b)| a == b)
            .count();
        let (old, new) = (&old[start..], &new[start..]);
        let mut tail = BLOCK
            * old
                .rchunks_exact(BLOCK)
                .zip(new.rchunks_exact(BLOCK))
                .take_while(|(a, b)| a == b)
                .count();
        tail += old
            .iter()
            .rev()
            .skip(tail)
            .zip(new.iter().rev().skip(tail))
            .take_while(|(a, b)| a == b)
            .count();
        let end = |rest: &[u8]| (start + rest.len() - tail) as u32;
        Self {
            old: FileRange::new(start as u32, end(old)),
            new_end: end(new),
        }
    }
}

impl Parse {
    /// Parses `text`. The result is the same with and without `earlier`, which only saves work.
    pub fn new(text: Arc<Text>, includes: &dyn Includes, earlier: Option<&Self>) -> Self {
        let mut this = Self {
            text: text.clone(),
            predefined: includes.predefined(),
            file_name: includes.file_name(),
            chunks: Vec::new(),
            macros: Arc::default(),
            typedefs: Arc::default(),
            last_to_read_names: None,
            reusable: true,
            bytes_read: 0,
            root: OnceLock::new(),
        };
        if text.len() > MAX_FILE_BYTES {
            this.refuse();
            return this;
        }
        let earlier = earlier.filter(|it| it.is_reusable_with(includes));
        let earlier = earlier.map(|earlier| (earlier, Change::between(&earlier.text, &text)));
        if let Some((earlier, change)) = &earlier {
            let is_untouched = |it: &&Placed| it.file_start + it.chunk.examined < change.old.start;
            earlier
                .chunks
                .iter()
                .take_while(is_untouched)
                .for_each(|placed| this.push(placed.chunk.clone()));
            (this.macros, this.typedefs) = (earlier.macros.clone(), earlier.typedefs.clone());
        }
        if let Some(start) = earlier.is_none().then(|| ahead::start(&text)).flatten() {
            this.read(includes, None, start);
            this.read_ahead(includes);
        }
        this.read(includes, earlier.as_ref(), u32::MAX);
        this
    }

    /// The last chunk, unless it ends the file.
    fn unfinished(&self) -> Option<&Placed> {
        self.chunks.last().filter(|placed| !placed.chunk.is_last)
    }

    fn work(&self) -> usize {
        self.chunks.last().map_or(0, |last| last.work)
    }

    /// A parser at `offset`, in the state after the last chunk.
    fn chunker<'a>(
        &self,
        text: &'a Arc<Text>,
        includes: &'a dyn Includes,
        offset: u32,
    ) -> Chunker<'a> {
        let last = self
            .chunks
            .last()
            .map(|last| (last.chunk.state_after.clone(), last.chunk.typedefs_after));
        let (state, typedefs): (Arc<State>, _) = last.unwrap_or_default();
        let macros = self.macros.clone();
        let stream =
            Preprocessor::resume(text.clone(), includes, offset, &state, macros, self.work());
        let names = self.chunks.iter().map(|placed| placed.chunk.names.clone());
        Chunker::new(
            Parser::new(
                text,
                stream,
                History::resume(self.typedefs.clone(), typedefs),
                VisibleNames::after(names.collect()),
            ),
            offset,
        )
    }

    /// Adds chunks until one ends past `until`, or the rest of `earlier` fits.
    fn read(&mut self, includes: &dyn Includes, earlier: Option<&(&Self, Change)>, until: u32) {
        if !self.chunks.is_empty() && self.unfinished().is_none() {
            return;
        }
        let text = self.text.clone();
        let mut chunker = self.chunker(
            &text,
            includes,
            self.chunks.last().map_or(0, Placed::file_end),
        );
        loop {
            includes.checkpoint();
            let (chunk, parser) = (chunker.next_chunk(), &chunker.parser);
            self.bytes_read += chunk.file_width as usize;
            self.push(Arc::new(chunk));
            if self
                .unfinished()
                .is_none_or(|last| last.file_end() > until && !parser.stream.unrepeatable)
            {
                self.reusable = !parser.stream.unrepeatable;
                break;
            }
            if let Some(rest) =
                earlier.and_then(|(earlier, change)| earlier.rest(self, change, parser))
            {
                return rest
                    .iter()
                    .for_each(|placed| self.push(placed.chunk.clone()));
            }
        }
        self.macros = chunker.parser.stream.macros.finish();
        self.typedefs = chunker.parser.typedefs.finish();
    }

    fn read_ahead(&mut self, includes: &dyn Includes) {
        let Some(last) = self.unfinished() else {
            return;
        };
        let chunks_from =
            |offset, includes: &dyn Includes, wants_more: &mut dyn FnMut(Chunk) -> bool| {
                let mut chunker = self.chunker(&self.text, includes, offset);
                loop {
                    let chunk = chunker.next_chunk();
                    let is_last = chunk.is_last;
                    if chunker.parser.stream.unrepeatable || !wants_more(chunk) || is_last {
                        break;
                    }
                }
            };
        for chunk in ahead::chunks(
            &self.text,
            (&last.chunk, last.file_end()),
            includes,
            chunks_from,
        ) {
            // Each thread counted only its own share.
            if self.work() + chunk.work > MAX_FILE_WORK {
                break;
            }
            self.bytes_read += chunk.file_width as usize;
            self.push(Arc::new(chunk));
        }
    }

    fn refuse(&mut self) {
        let message = format!(
            "this file is larger than {} MiB, which is glassc's limit",
            MAX_FILE_BYTES >> 20
        );
        self.reusable = false;
        self.push(Arc::new(Chunk {
            elements: vec![GreenToken::new(SyntaxKind::Skipped.into(), &self.text).into()],
            file_width: self.text.len() as u32,
            tree_width: TreeOffset::new(self.text.len() as u32),
            errors: vec![SyntaxError::new(
                ErrorKind::TooLarge,
                Span::default(),
                message,
            )],
            ..Chunk::default()
        }));
    }

    fn push(&mut self, chunk: Arc<Chunk>) {
        let (file_start, tree_start, first_item) =
            self.chunks.last().map_or((0, 0.into(), 0), |last| {
                (
                    last.file_end(),
                    last.tree_start + last.chunk.tree_width,
                    last.first_item + last.chunk.items.len(),
                )
            });
        if chunk.reads_names {
            self.last_to_read_names = Some(self.chunks.len());
        }
        self.chunks.push(Placed {
            work: self.work() + chunk.work,
            chunk,
            file_start,
            tree_start,
            first_item,
        });
    }

    /// Whether nothing but a change of the text could give another parse.
    pub fn is_reusable_with(&self, includes: &dyn Includes) -> bool {
        let is_same = |(_, note): (_, &Note)| match note {
            Note::Includes(include, found) => Lookup::of(include, includes) == *found,
            _ => true,
        };
        self.reusable
            && self.predefined == includes.predefined()
            && self.file_name == includes.file_name()
            && self.notes().all(is_same)
    }

    /// Each item that differs from the one at its position in `old`: the position, the old item and the new.
    /// `None` if the two parses are not cut alike.
    pub fn changed_items<'a>(&'a self, old: &'a Self) -> Option<Vec<(usize, &'a Item, &'a Item)>> {
        // `#pragma weak` changes the meaning of items without changing their syntax.
        let has_same_macros = Arc::ptr_eq(&self.macros, &old.macros);
        if !has_same_macros && !self.weak_symbols().eq(old.weak_symbols()) {
            return None;
        }

        let mut changed = (self.chunks.len() == old.chunks.len()).then(Vec::new)?;
        for (old, new) in old
            .chunks
            .iter()
            .zip(&self.chunks)
            .filter(|(old, new)| !Arc::ptr_eq(&old.chunk, &new.chunk))
        {
            let (before, after) = (&old.chunk.items, &new.chunk.items);
            let pairs = (before.len() == after.len())
                .then(|| (new.first_item..).zip(before.iter().zip(after)))?;
            changed.extend(
                pairs
                    .map(|(position, (old, new))| (position, &old.1, &new.1))
                    .filter(|it| it.1 != it.2),
            );
        }
        Some(changed)
    }

    /// The chunks of this parse that can follow those of `new`, if any can.
    fn rest(&self, new: &Self, change: &Change, parser: &Parser) -> Option<&[Placed]> {
        let last = new.chunks.last()?;
        let old_end = last.file_end().checked_sub(change.new_end)? + change.old.end;
        let index = self
            .chunks
            .partition_point(|placed| placed.file_end() < old_end);
        let (old, rest) = self.chunks[index..].split_first()?;
        let reads_line = |placed: &Placed| {
            placed
                .chunk
                .notes
                .iter()
                .any(|(_, note)| *note == Note::ReadsLine)
        };
        let fits = old.file_end() == old_end
            && !rest.is_empty()
            && !parser.stream.unrepeatable
            && (&old.chunk.state_after, old.chunk.typedefs_after)
                == (&last.chunk.state_after, last.chunk.typedefs_after)
            && parser
                .stream
                .macros
                .agrees_until(old.chunk.state_after.epoch)
            && parser.typedefs.agrees_until(old.chunk.typedefs_after)
            && new.work() + (self.work() - old.work) <= MAX_FILE_WORK
            && self.last_to_read_names.is_none_or(|reader| reader <= index)
            && (self.text.line_count() == new.text.line_count() || !rest.iter().any(reads_line));
        fits.then_some(rest)
    }

    pub fn text(&self) -> &Arc<Text> {
        &self.text
    }

    /// How much of the text this parse read, rather than took from an earlier one.
    pub fn bytes_read(&self) -> usize {
        self.bytes_read
    }

    pub fn syntax(&self) -> SyntaxNode {
        let root = self.root.get_or_init(|| {
            let elements: Vec<_> = self
                .chunks
                .iter()
                .flat_map(|it| it.chunk.elements.iter().cloned())
                .collect();
            GreenNode::new(SyntaxKind::Root.into(), elements)
        });
        SyntaxNode::new_root(root.clone())
    }

    /// Past a limit on size there is only the first such error: any other may come from the text that was not read.
    pub fn errors(&self) -> impl Iterator<Item = SyntaxError> {
        let all = self.chunks.iter().flat_map(|placed| {
            let errors = placed.chunk.errors.iter();
            errors.map(|error| (error, placed.file_start))
        });

        let limit = all
            .clone()
            .position(|(error, _)| error.kind == ErrorKind::TooLarge);
        let (first, count) = limit.map_or((0, usize::MAX), |position| (position, 1));
        all.skip(first)
            .take(count)
            .map(|(error, start)| error.shifted(start))
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.chunks
            .iter()
            .flat_map(|placed| placed.chunk.items.iter().map(|(_, item)| item))
    }

    fn placed_item(&self, position: usize) -> (TreeOffset, &Item) {
        let placed = &self.chunks[self
            .chunks
            .partition_point(|placed| placed.first_item <= position)
            - 1];
        let (offset, item) = &placed.chunk.items[position - placed.first_item];
        (placed.tree_start + offset, item)
    }

    /// The item that has this position among [`Self::items`].
    pub fn item(&self, position: usize) -> &Item {
        self.placed_item(position).1
    }

    pub fn item_range(&self, position: usize) -> TreeRange {
        let (start, item) = self.placed_item(position);
        TreeRange::at(start, item.width())
    }

    /// The position of the last item that starts at or before `offset`.
    pub fn item_before(&self, offset: TreeOffset) -> Option<usize> {
        let placed = self.chunk_at(offset);
        (placed.first_item
            + placed
                .chunk
                .items
                .partition_point(|(at, _)| placed.tree_start + at <= offset))
        .checked_sub(1)
    }

    fn chunk_at(&self, offset: TreeOffset) -> &Placed {
        &self.chunks[self
            .chunks
            .partition_point(|placed| placed.tree_start <= offset)
            - 1]
    }

    /// Where a range inside one item, or one token, is in the file.
    pub fn span(&self, range: TreeRange) -> Span {
        let placed = self.chunk_at(range.start());
        placed
            .chunk
            .span(range - placed.tree_start)
            .shifted(placed.file_start)
    }

    /// Whether the preprocessor put the token at `range` into the tree.
    pub fn is_spliced(&self, range: TreeRange) -> bool {
        let placed = self.chunk_at(range.start());
        placed
            .chunk
            .splices
            .binary_search_by_key(&(range.start() - placed.tree_start), |it| it.tree.start())
            .is_ok()
    }

    fn chunk_in_file(&self, offset: u32) -> &Placed {
        &self.chunks[self
            .chunks
            .partition_point(|placed| placed.file_start <= offset)
            - 1]
    }

    pub fn tree_offset(&self, offset: u32) -> TreeOffset {
        let placed = self.chunk_in_file(offset);
        placed.tree_start + placed.chunk.tree_offset(offset - placed.file_start)
    }

    /// The token that holds the byte at `offset` of the file.
    pub fn token_at(&self, offset: u32) -> Option<SyntaxToken> {
        let byte = (offset < self.text.len() as u32)
            .then(|| TreeRange::at(self.tree_offset(offset), 1.into()))?;
        self.syntax().covering_element(byte).into_token()
    }

    fn notes(&self) -> impl Iterator<Item = (FileRange, &Note)> {
        self.chunks.iter().flat_map(|it| {
            it.chunk
                .notes
                .iter()
                .map(|(range, note)| (range.shifted(it.file_start), note))
        })
    }

    pub fn directives(&self) -> impl Iterator<Item = FileRange> {
        self.notes()
            .filter(|(_, note)| **note == Note::Directive)
            .map(|(range, _)| range)
    }

    pub fn inactive_regions(&self) -> impl Iterator<Item = FileRange> {
        self.notes()
            .filter(|(_, note)| **note == Note::Inactive)
            .map(|(range, _)| range)
    }

    /// Where each `#define` of `name` spells it.
    pub fn macro_definitions(&self, name: &str) -> impl Iterator<Item = Span> {
        let named = (0..)
            .map(MacroId)
            .zip(&self.macros.events)
            .filter(move |(_, (other, _))| other == name);
        named.filter_map(|(id, _)| Some(self.macro_definition(id)?.1))
    }

    /// Whether the file itself defines the macro.
    pub fn is_own_macro(&self, id: MacroId) -> bool {
        self.macros
            .events
            .get(id.0 as usize)
            .and_then(|(_, it)| it.as_ref())
            .is_some_and(|it| it.header.is_none())
    }

    pub fn macro_definition(&self, id: MacroId) -> Option<(&Macro, Span)> {
        let definition = self.macros.events.get(id.0 as usize)?.1.as_deref()?;
        let span = match &definition.header {
            Some(_) => Span {
                header: definition.header.clone(),
                ..Span::default()
            },
            None => Span::plain(
                self.notes()
                    .find(|(_, note)| **note == Note::Defines(id))?
                    .0,
            ),
        };
        Some((definition, span))
    }

    /// Each place in the file that names a macro, and whether it is the definition.
    pub fn macro_mentions(&self) -> impl Iterator<Item = (FileRange, MacroId, bool)> {
        self.chunks.iter().flat_map(Placed::macro_mentions)
    }

    /// Those of [`Self::macro_mentions`] that lie in the chunk that holds `offset`.
    pub fn macro_mentions_near(
        &self,
        offset: u32,
    ) -> impl Iterator<Item = (FileRange, MacroId, bool)> {
        self.chunk_in_file(offset).macro_mentions()
    }

    /// The macros that are defined at the end of the chunk that holds `offset`.
    pub fn macros_at(&self, offset: u32) -> impl Iterator<Item = (MacroId, &Macro)> {
        let epoch = self.chunk_in_file(offset).chunk.state_after.epoch;
        (0..epoch)
            .zip(&self.macros.events)
            .filter_map(move |(number, (name, definition))| {
                let is_current =
                    self.macros.get(name, epoch)?.0 == number && !name.starts_with('#');
                Some((
                    MacroId(number),
                    definition.as_deref().filter(|_| is_current)?,
                ))
            })
    }

    /// The names that `#pragma weak` mentions.
    pub fn weak_symbols(&self) -> impl Iterator<Item = &str> {
        let names = self.macros.events.iter().map(|(name, _)| name);
        names.filter_map(|name| name.strip_prefix(crate::preprocess::WEAK_PREFIX))
    }

    /// Each header that was found, with the `#include` in the file that led to it, and whether it did so directly.
    pub fn headers(&self) -> impl Iterator<Item = (FileRange, &Arc<Header>, bool)> {
        self.notes().filter_map(|(range, note)| match note {
            Note::Includes(include, Lookup::Found(header)) => {
                Some((range, header, include.from.is_none()))
            }
            _ => None,
        })
    }
}
