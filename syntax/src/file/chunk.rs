//! A chunk is the part of a parse between two points where parsing can resume.
//!
//! Its offsets count from its own start, so an edit elsewhere leaves it untouched. There are two
//! kinds of offsets, because the tree also holds the tokens that the preprocessor spliced in:
//!
//! ```text
//! #define N 100
//! file:   x = N;          the `;` is at 5
//! tree:   x = N100;       the `;` is at 8; the call `N` is trivia, and `100` is spliced
//! ```

use std::sync::Arc;

use rowan::GreenNode;

use super::green::Green;
use super::item::Item;
use crate::preprocess::{Note, State};
use crate::{FileRange, Name, NameSet, Span, SyntaxError, TreeOffset, TreeRange};

#[derive(Debug, Default)]
pub(super) struct Chunk {
    /// Its children of the root: items and trivia.
    pub(super) elements: Vec<Green>,
    pub(super) items: Vec<PlacedItem>,
    pub(super) file_width: u32,
    pub(super) tree_width: TreeOffset,
    pub(super) spliced: Vec<SplicedToken>,
    pub(super) errors: Vec<SyntaxError>,
    pub(super) notes: Vec<(FileRange, Note)>,
    /// Whether one of the notes [looks outside](Note::looks_outside).
    pub(super) has_outside_notes: bool,
    /// Whether it ends the file.
    pub(super) is_last: bool,

    /// The chunk depends on no text from this offset on. Looking ahead takes it past the end.
    pub(super) examined: u32,
    /// What its directives and macro calls count towards the limit for the whole file.
    pub(super) work: usize,
    /// Every word that was met while it was read. Any of them could be a macro or a typedef name.
    pub(super) asked: NameSet,
    /// How many events it adds to the tables of those names.
    pub(super) events: Epochs,
    /// The names and tags that it declares at file scope.
    pub(super) names: Arc<[Name]>,
    /// Whether it depends on the `names` of the chunks before it.
    pub(super) reads_names: bool,
    pub(super) end_state: Arc<State>,
}

/// A count of the events in each of the two tables of names. See `history`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Epochs {
    pub(super) macros: u32,
    pub(super) typedefs: u32,
}

/// An item, and where it starts in its chunk's tree.
#[derive(Debug)]
pub(super) struct PlacedItem {
    pub(super) start: TreeOffset,
    pub(super) item: Item,
}

impl PlacedItem {
    pub(super) fn range(&self) -> TreeRange {
        TreeRange::at(self.start, self.item.width())
    }
}

/// A token of the tree that a macro call or an `#include` stands for.
#[derive(Debug)]
pub(super) struct SplicedToken {
    pub(super) tree: TreeRange,
    pub(super) span: Span,
    /// The file offset after the call or the `#include`.
    pub(super) resumes_at: u32,
}

impl Chunk {
    /// The span of a range of the chunk's tree.
    pub(super) fn span(&self, range: TreeRange) -> Span {
        let first = self.span_of_start(range.start());
        let last = if range.is_empty() {
            first.clone()
        } else {
            self.span_of_end(range.end())
        };

        if first.is_plain() || last.is_plain() {
            Span::plain(first.range.cover(last.range))
        } else {
            first.cover(&last)
        }
    }

    /// Where a range starts: at the spliced token that has the byte at `offset`, or in the file.
    fn span_of_start(&self, offset: TreeOffset) -> Span {
        let passed = self
            .spliced
            .partition_point(|token| token.tree.end() <= offset);
        match self.spliced.get(passed) {
            Some(token) if token.tree.start() <= offset => token.span.clone(),
            _ => self.point_in_file(offset, passed),
        }
    }

    /// Where a range ends: at the spliced token that has the byte before `offset`, or in the file.
    fn span_of_end(&self, offset: TreeOffset) -> Span {
        let passed = self
            .spliced
            .partition_point(|token| token.tree.end() < offset);
        match self.spliced.get(passed) {
            Some(token) if token.tree.start() < offset => token.span.clone(),
            _ => self.point_in_file(offset, passed),
        }
    }

    /// The empty span for a tree offset that has `passed` spliced tokens before it.
    fn point_in_file(&self, offset: TreeOffset, passed: usize) -> Span {
        let in_file = match self.spliced[..passed].last() {
            Some(last) => last.resumes_at + u32::from(offset - last.tree.end()),
            None => offset.into(),
        };
        Span::plain(FileRange::empty(in_file))
    }

    /// The tree offset of a byte of the file. A macro's argument maps to its first use.
    pub(super) fn tree_offset(&self, offset: u32) -> TreeOffset {
        let passed = self
            .spliced
            .partition_point(|token| token.resumes_at <= offset);

        // The byte may be in the next macro call, all of whose tokens resume at one offset.
        let later = &self.spliced[passed..];
        let argument = later
            .iter()
            .take_while(|token| token.resumes_at == later[0].resumes_at)
            .find(|token| {
                token.span.is_plain() && token.span.range.bytes().contains(&(offset as usize))
            });
        if let Some(argument) = argument {
            return argument.tree.start();
        }

        match self.spliced[..passed].last() {
            Some(last) => last.tree.end() + TreeOffset::new(offset - last.resumes_at),
            None => offset.into(),
        }
    }

    /// Gives each item the tree that `equal_tree` has for it, if any.
    pub(super) fn replace_trees(&mut self, equal_tree: impl Fn(&Item) -> Option<GreenNode>) {
        let elements = self.elements.iter_mut();
        let nodes = elements.filter(|element| element.as_node().is_some());

        for (element, PlacedItem { item, .. }) in nodes.zip(&mut self.items) {
            if let Some(tree) = equal_tree(item) {
                *element = tree.clone().into();
                item.green = tree;
            }
        }
    }

    /// Whether a spliced token starts at `offset`.
    pub(super) fn is_spliced(&self, offset: TreeOffset) -> bool {
        self.spliced
            .binary_search_by_key(&offset, |token| token.tree.start())
            .is_ok()
    }

    pub(super) fn has_note(&self, wanted: &Note) -> bool {
        self.notes.iter().any(|(_, note)| note == wanted)
    }
}

/// A chunk, and where it is in one version of the file.
#[derive(Debug)]
pub(super) struct PlacedChunk {
    pub(super) chunk: Arc<Chunk>,
    pub(super) file_start: u32,
    pub(super) tree_start: TreeOffset,
    /// How many items come before it.
    pub(super) first_item: usize,
    /// The preprocessor's work from the start of the file to the end of the chunk.
    pub(super) work_to_end: usize,
    pub(super) epochs_at_start: Epochs,
}

impl PlacedChunk {
    pub(super) fn after(previous: Option<&Self>, chunk: Arc<Chunk>) -> Self {
        match previous {
            Some(previous) => Self {
                file_start: previous.file_end(),
                tree_start: previous.tree_start + previous.chunk.tree_width,
                first_item: previous.first_item + previous.chunk.items.len(),
                work_to_end: previous.work_to_end + chunk.work,
                epochs_at_start: previous.epochs_at_end(),
                chunk,
            },
            None => Self {
                file_start: 0,
                tree_start: 0.into(),
                first_item: 0,
                work_to_end: chunk.work,
                epochs_at_start: Epochs::default(),
                chunk,
            },
        }
    }

    pub(super) fn file_end(&self) -> u32 {
        self.file_start + self.chunk.file_width
    }

    pub(super) fn epochs_at_end(&self) -> Epochs {
        Epochs {
            macros: self.epochs_at_start.macros + self.chunk.events.macros,
            typedefs: self.epochs_at_start.typedefs + self.chunk.events.typedefs,
        }
    }

    /// The chunk's notes, with offsets from the start of the file.
    pub(super) fn notes(&self) -> impl Iterator<Item = (FileRange, &Note)> {
        let notes = self.chunk.notes.iter();
        notes.map(|(range, note)| (range.shifted(self.file_start), note))
    }
}
