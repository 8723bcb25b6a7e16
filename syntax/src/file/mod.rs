//! A parsed file, and the questions that it answers.
//!
//! The file is kept as a list of chunks. A chunk is mostly one item with the comments above it,
//! and the parse after an edit takes over all the chunks that the edit does not affect.
//!
//! - `read` makes a [`Parse`], from three kinds of chunks: new ones, those that `reparse` takes
//!   from an earlier parse, and those that `parallel` makes on other threads.
//! - `chunker` runs the parser and cuts its output into chunks, whose trees `green` builds.
//! - `chunk` and `item` are the data.
//! - `preprocessing` answers questions about directives, macros and headers.

mod chunk;
mod chunker;
mod green;
mod item;
mod parallel;
mod preprocessing;
mod read;
mod reparse;

use std::sync::{Arc, OnceLock};

use rowan::GreenNode;

use chunk::{Chunk, Epochs, PlacedChunk};
pub use item::Item;

use crate::history::Log;
use crate::preprocess::{Definition, State};
use crate::{
    ErrorKind, Header, Span, SyntaxError, SyntaxKind, SyntaxNode, SyntaxToken, Text, TreeOffset,
    TreeRange,
};

/// A parsed file. [`Parse::new`] makes one.
#[derive(Debug)]
pub struct Parse {
    text: Arc<Text>,
    predefined: Arc<Header>,
    includer: Option<Arc<Header>>,
    file_name: String,
    chunks: Vec<PlacedChunk>,
    /// The indices of the few chunks that have errors. A keystroke need not look at the others.
    with_errors: Vec<usize>,
    /// The same for the chunks that have a note on something outside their own text.
    with_outside_notes: Vec<usize>,
    macros: Arc<Log<Definition>>,
    typedefs: Arc<Log<()>>,
    /// Whether a later parse may take chunks from this one.
    reusable: bool,
    bytes_read: usize,
    /// The tree of the whole file, once it has been asked for.
    root: OnceLock<GreenNode>,
}

impl Parse {
    pub fn text(&self) -> &Arc<Text> {
        &self.text
    }

    /// How much of the text this parse read, rather than took from an earlier one.
    pub fn bytes_read(&self) -> usize {
        self.bytes_read
    }

    /// The tree of the whole file.
    pub fn syntax(&self) -> SyntaxNode {
        let root = self.root.get_or_init(|| {
            let mut elements = Vec::new();
            for placed in &self.chunks {
                elements.extend_from_slice(&placed.chunk.elements);
            }
            GreenNode::new(SyntaxKind::Root.into(), elements)
        });
        SyntaxNode::new_root(root.clone())
    }

    /// The errors of the preprocessor and the parser. Past a limit on size there is only the first
    /// such error, because any other may come from the text that was not read.
    pub fn errors(&self) -> impl Iterator<Item = SyntaxError> {
        let all = self.with_errors.iter().flat_map(|&index| {
            let placed = &self.chunks[index];
            let errors = placed.chunk.errors.iter();
            errors.map(|error| (error, placed.file_start))
        });

        let too_large = all
            .clone()
            .position(|(error, _)| error.kind == ErrorKind::TooLarge);
        let shown = match too_large {
            Some(index) => index..index + 1,
            None => 0..usize::MAX,
        };

        all.take(shown.end)
            .skip(shown.start)
            .map(|(error, file_start)| error.shifted(file_start))
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.chunks
            .iter()
            .flat_map(|placed| &placed.chunk.items)
            .map(|entry| &entry.item)
    }

    /// The item that has this position among [`Self::items`].
    pub fn item(&self, position: usize) -> &Item {
        let placed = self.chunk_of_item(position);
        &placed.chunk.items[position - placed.first_item].item
    }

    pub fn item_range(&self, position: usize) -> TreeRange {
        let placed = self.chunk_of_item(position);
        placed.chunk.items[position - placed.first_item].range() + placed.tree_start
    }

    /// The position of the last item that starts at or before `offset`.
    pub fn item_before(&self, offset: TreeOffset) -> Option<usize> {
        let placed = self.chunk_in_tree(offset);
        let items = &placed.chunk.items;
        let started = items.partition_point(|entry| placed.tree_start + entry.start <= offset);
        (placed.first_item + started).checked_sub(1)
    }

    /// Where a range inside one item, or one token, is in the file.
    pub fn span(&self, range: TreeRange) -> Span {
        let placed = self.chunk_in_tree(range.start());
        let span = placed.chunk.span(range - placed.tree_start);
        span.shifted(placed.file_start)
    }

    /// Whether the preprocessor put the token at `range` into the tree.
    pub fn is_spliced(&self, range: TreeRange) -> bool {
        let placed = self.chunk_in_tree(range.start());
        placed.chunk.is_spliced(range.start() - placed.tree_start)
    }

    /// Where the byte at `offset` of the file is in the tree.
    pub fn tree_offset(&self, offset: u32) -> TreeOffset {
        let placed = self.chunk_in_file(offset);
        placed.tree_start + placed.chunk.tree_offset(offset - placed.file_start)
    }

    /// The token that holds the byte at `offset` of the file.
    pub fn token_at(&self, offset: u32) -> Option<SyntaxToken> {
        if offset as usize >= self.text.len() {
            return None;
        }

        let byte = TreeRange::at(self.tree_offset(offset), 1.into());
        self.syntax().covering_element(byte).into_token()
    }

    fn chunk_of_item(&self, position: usize) -> &PlacedChunk {
        self.last_chunk_where(|placed| placed.first_item <= position)
    }

    fn chunk_in_tree(&self, offset: TreeOffset) -> &PlacedChunk {
        self.last_chunk_where(|placed| placed.tree_start <= offset)
    }

    fn chunk_in_file(&self, offset: u32) -> &PlacedChunk {
        self.last_chunk_where(|placed| placed.file_start <= offset)
    }

    /// A binary search: `has_started` must hold for the first chunks and for no others.
    fn last_chunk_where(&self, has_started: impl Fn(&PlacedChunk) -> bool) -> &PlacedChunk {
        &self.chunks[self.chunks.partition_point(has_started) - 1]
    }

    /// Where the chunks so far end in the file.
    fn file_end(&self) -> u32 {
        self.chunks.last().map_or(0, PlacedChunk::file_end)
    }

    /// The preprocessor's work for the chunks so far.
    fn work(&self) -> usize {
        self.chunks.last().map_or(0, |last| last.work_to_end)
    }

    /// The epochs after the chunks so far.
    fn epochs(&self) -> Epochs {
        let last = self.chunks.last();
        last.map(PlacedChunk::epochs_at_end).unwrap_or_default()
    }

    /// The preprocessor's state after the chunks so far.
    fn end_state(&self) -> Arc<State> {
        let state = self.chunks.last().map(|last| last.chunk.end_state.clone());
        state.unwrap_or_default()
    }

    fn push(&mut self, chunk: Arc<Chunk>) {
        if !chunk.errors.is_empty() {
            self.with_errors.push(self.chunks.len());
        }
        if chunk.has_outside_notes {
            self.with_outside_notes.push(self.chunks.len());
        }

        let placed = PlacedChunk::after(self.chunks.last(), chunk);
        self.chunks.push(placed);
    }
}
