//! Incremental parsing: which chunks of an earlier parse still hold after an edit.
//!
//! Say that the `1` below becomes `10`:
//!
//! ```text
//! typedef int T;              kept: nothing that it looked at has changed
//! int f() { return 1; }       parsed again
//! T g() { return 2; }         kept, one byte further on: it starts in the same state as before
//! ```
//!
//! The new parse resumes at the first chunk that looked at changed text. It stops once it ends a
//! chunk where the old parse did, past the change, with the same macros and typedef names. So an
//! edit in a function reads that function alone, while renaming `T` reads the rest of the file.

use std::sync::Arc;

use super::Parse;
use super::chunk::PlacedChunk;
use super::item::Item;
use crate::parser::Parser;
use crate::preprocess::{Lookup, MAX_FILE_WORK, Note};
use crate::{FileRange, Includes};

/// Texts are compared in blocks of this size first, which is much faster than byte by byte.
const BLOCK_BYTES: usize = 256;

/// An earlier parse, and how its text differs from the new one.
pub(super) struct Earlier<'a> {
    parse: &'a Parse,
    /// The part of the old text that was replaced.
    replaced: FileRange,
    /// Where the replacement ends in the new text.
    replacement_end: u32,
}

impl<'a> Earlier<'a> {
    pub(super) fn new(parse: &'a Parse, new_text: &str) -> Self {
        let old = parse.text.as_bytes();
        let new = new_text.as_bytes();
        let prefix = common_prefix(old, new);
        let suffix = common_suffix(&old[prefix..], &new[prefix..]);

        Self {
            parse,
            replaced: FileRange::new(prefix as u32, (old.len() - suffix) as u32),
            replacement_end: (new.len() - suffix) as u32,
        }
    }

    /// The first chunks, as far as they have looked at no changed text.
    pub(super) fn chunks_before_change(&self) -> impl Iterator<Item = &'a PlacedChunk> {
        let chunks = self.parse.chunks.iter();
        chunks.take_while(|placed| placed.file_start + placed.chunk.examined < self.replaced.start)
    }

    /// The last chunks, if they are just what `parser` would add to `new` from here on.
    pub(super) fn chunks_that_can_follow(
        &self,
        new: &Parse,
        parser: &Parser,
    ) -> Option<&'a [PlacedChunk]> {
        let index = self.chunk_that_ends_at(new.file_end())?;
        let (old, rest) = self.parse.chunks[index..].split_first()?;
        if rest.is_empty() || parser.stream.unrepeatable {
            return None;
        }

        // The two parses must be in the same state. Equal epochs only say that they have met
        // equally many macros and typedef names, so those are compared too.
        let state = &old.chunk.end_state;
        let is_in_same_state = *state == new.end_state()
            && parser.stream.macros.agrees_until(state.preprocessor.epoch)
            && parser.typedefs.agrees_until(state.typedef_epoch);
        if !is_in_same_state {
            return None;
        }

        // The rest must not depend on anything else that the edit may have changed.
        let work_of_rest = self.parse.work() - old.work_to_end;
        let exceeds_limit = new.work() + work_of_rest > MAX_FILE_WORK;
        let reads_names = self.parse.last_to_read_names > Some(index);
        let reads_moved_line = self.parse.text.line_count() != new.text.line_count()
            && rest
                .iter()
                .any(|placed| placed.chunk.has_note(&Note::ReadsLine));
        if exceeds_limit || reads_names || reads_moved_line {
            return None;
        }
        Some(rest)
    }

    /// The index of the old chunk that ends at `offset` of the new text, past the change.
    fn chunk_that_ends_at(&self, offset: u32) -> Option<usize> {
        let old_offset = self.replaced.end + offset.checked_sub(self.replacement_end)?;
        let chunks = &self.parse.chunks;
        let index = chunks.partition_point(|placed| placed.file_end() < old_offset);
        (chunks.get(index)?.file_end() == old_offset).then_some(index)
    }
}

impl Parse {
    /// Whether nothing but a change of the text could give another parse.
    pub fn is_reusable_with(&self, includes: &dyn Includes) -> bool {
        let still_holds = |note: &Note| match note {
            Note::Includes(include, found) => Lookup::of(include, includes) == *found,
            Note::SkipsOwnFile(include) => includes.is_own_file(include),
            _ => true,
        };

        self.reusable
            && self.predefined == includes.predefined()
            && self.includer == includes.includer()
            && self.file_name == includes.file_name()
            && self.notes().all(|(_, note)| still_holds(note))
    }

    /// Each item that differs from the one at its position in `old`: the position, the old item
    /// and the new. `None` if the two parses are not cut into chunks and items alike.
    pub fn changed_items<'a>(&'a self, old: &'a Self) -> Option<Vec<(usize, &'a Item, &'a Item)>> {
        // `#pragma weak` changes the meaning of items without changing their syntax.
        let has_same_macros = Arc::ptr_eq(&self.macros, &old.macros);
        if !has_same_macros && !self.weak_symbols().eq(old.weak_symbols()) {
            return None;
        }
        if self.chunks.len() != old.chunks.len() {
            return None;
        }

        let mut changed = Vec::new();
        for (before, after) in old.chunks.iter().zip(&self.chunks) {
            if Arc::ptr_eq(&before.chunk, &after.chunk) {
                continue;
            }
            if before.chunk.items.len() != after.chunk.items.len() {
                return None;
            }

            let pairs = before.chunk.items.iter().zip(&after.chunk.items);
            for (index, (old, new)) in pairs.enumerate() {
                if old.item != new.item {
                    changed.push((after.first_item + index, &old.item, &new.item));
                }
            }
        }
        Some(changed)
    }
}

/// How many bytes at the start of the two texts are the same.
fn common_prefix(old: &[u8], new: &[u8]) -> usize {
    let blocks = count_equal(old.chunks_exact(BLOCK_BYTES), new.chunks_exact(BLOCK_BYTES));
    let known = blocks * BLOCK_BYTES;
    known + count_equal(old[known..].iter(), new[known..].iter())
}

/// How many bytes at the end of the two texts are the same.
fn common_suffix(old: &[u8], new: &[u8]) -> usize {
    let blocks = count_equal(
        old.rchunks_exact(BLOCK_BYTES),
        new.rchunks_exact(BLOCK_BYTES),
    );
    let known = blocks * BLOCK_BYTES;
    known + count_equal(old.iter().rev().skip(known), new.iter().rev().skip(known))
}

/// How many elements two sequences have in common before they first differ.
fn count_equal<T: PartialEq>(old: impl Iterator<Item = T>, new: impl Iterator<Item = T>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).count()
}
