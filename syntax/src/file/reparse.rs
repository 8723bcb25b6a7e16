//! Incremental parsing: which chunks of an earlier parse still hold after a change.
//!
//! Say that the `1` below becomes `10`:
//!
//! ```text
//! typedef int T;              kept: nothing that it looked at has changed
//! #define N 1
//! T a[N];                     parsed again: its text has changed, and with it the macro `N`
//! T f() { return 2; }         kept, one byte further on
//! T g() { return N; }         parsed again: it asked what `N` means
//! ```
//!
//! **A chunk is taken over only if reading its text again would give the same chunk.** What the
//! parser makes of a text depends on just these things, and [`Earlier::next_chunk`] tests each:
//!
//! 1. the text that it looks at, which reaches a little past the chunk's end;
//! 2. the headers that the `#include`s in that text find, and the value of any `__LINE__` there;
//! 3. the state in which it starts: the open `#if`s, `#line` and `__COUNTER__`;
//! 4. what the names that it meets mean as macros and as typedef names;
//! 5. after a misspelt keyword, all the names that are declared before it;
//! 6. how much the preprocessor may still do.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Parse;
use super::chunk::{Chunk, Epochs, PlacedChunk};
use super::item::Item;
use crate::history::History;
use crate::preprocess::{Definition, Lookup, MAX_FILE_WORK, Note, expand_alike};
use crate::{FileRange, Includes, NameHash};

/// Texts are compared in blocks of this size first, which is much faster than byte by byte.
const BLOCK_BYTES: usize = 1024;

/// An earlier parse, and how the new one differs from it so far.
pub(super) struct Earlier<'a> {
    parse: &'a Parse,
    /// The part of the old text that was replaced.
    replaced: FileRange,
    /// Where the replacement ends in the new text.
    replacement_end: u32,
    /// The places in the old text that are unchanged, but now stand for other tokens. In order.
    stale_offsets: Vec<u32>,
    /// The names that have had another meaning in the new parse than in the old one.
    changed_names: FxHashSet<NameHash>,
    /// The epochs of the two parses when `changed_names` was last brought up to date.
    compared: Compared,
    /// The index of the first old chunk that the new parse has not gone past.
    next: usize,
}

#[derive(Default)]
struct Compared {
    old: Epochs,
    new: Epochs,
}

impl<'a> Earlier<'a> {
    pub(super) fn new(parse: &'a Parse, new: &Parse, includes: &dyn Includes) -> Self {
        let old_bytes = parse.text.as_bytes();
        let new_bytes = new.text.as_bytes();
        let prefix = common_prefix(old_bytes, new_bytes);
        let suffix = common_suffix(&old_bytes[prefix..], &new_bytes[prefix..]);

        let mut stale_offsets = parse.stale_includes(includes);
        if !stale_offsets.is_empty() {
            stale_offsets.extend(parse.offsets_of_outside_note(Note::CopiesMacro));
        }
        if parse.text.line_count() != new.text.line_count() {
            let line_numbers = parse.offsets_of_outside_note(Note::ReadsLine);
            stale_offsets.extend(line_numbers.filter(|&offset| offset as usize >= prefix));
        }
        stale_offsets.sort_unstable();

        Self {
            parse,
            replaced: FileRange::new(prefix as u32, (old_bytes.len() - suffix) as u32),
            replacement_end: (new_bytes.len() - suffix) as u32,
            stale_offsets,
            changed_names: FxHashSet::default(),
            compared: Compared::default(),
            next: 0,
        }
    }

    /// The old chunk that is just what a parser would add to `new` next, if there is one. The
    /// tables are those of `new`.
    pub(super) fn next_chunk(
        &mut self,
        new: &Parse,
        macros: &History<Definition>,
        typedefs: &History<()>,
    ) -> Option<&'a PlacedChunk> {
        let index = self.index_of_chunk_after(new)?;
        let (before, rest) = self.parse.chunks.split_at(index);
        let old = &rest[0];
        self.compare_names(old.epochs_at_start, new.epochs(), macros, typedefs);

        let state_before = before.last().map(|last| &last.chunk.end_state);
        let holds = self.has_same_text(old)
            && state_before == new.chunks.last().map(|last| &last.chunk.end_state)
            && !old.chunk.asked.has_any_of(&self.changed_names)
            && !(old.chunk.reads_names && new.bytes_read > 0)
            && new.work() + old.chunk.work <= MAX_FILE_WORK;
        holds.then_some(old)
    }

    /// Notes that `new` has taken over the chunk that [`Self::next_chunk`] gave.
    pub(super) fn move_past_taken_chunk(&mut self, new: &Parse) {
        self.compared = Compared {
            old: self.parse.chunks[self.next].epochs_at_end(),
            new: new.epochs(),
        };
        self.next += 1;
    }

    /// The index of the old chunk that starts where `new` ends.
    fn index_of_chunk_after(&mut self, new: &Parse) -> Option<usize> {
        let offset = self.old_offset(new.file_end())?;

        // The start of the file is like no other place, and only the first chunk has the prelude.
        if (offset == 0) != (new.file_end() == 0) {
            return None;
        }
        if !new.chunks.is_empty() {
            self.next = self.next.max(1);
        }

        while self.parse.chunks.get(self.next)?.file_start < offset {
            self.next += 1;
        }
        (self.parse.chunks[self.next].file_start == offset).then_some(self.next)
    }

    /// Where an offset of the new text was in the old one. `None` inside the replacement.
    fn old_offset(&self, offset: u32) -> Option<u32> {
        if offset < self.replaced.start {
            return Some(offset);
        }
        Some(self.replaced.end + offset.checked_sub(self.replacement_end)?)
    }

    /// Adds the names to which the two parses have given different meanings since they were last
    /// compared.
    fn compare_names(
        &mut self,
        old: Epochs,
        new: Epochs,
        macros: &History<Definition>,
        typedefs: &History<()>,
    ) {
        let since = std::mem::replace(&mut self.compared, Compared { old, new });

        let changed_macros = macros.differences(
            since.new.macros..new.macros,
            since.old.macros..old.macros,
            expand_alike,
        );
        let changed_typedefs = typedefs.differences(
            since.new.typedefs..new.typedefs,
            since.old.typedefs..old.typedefs,
            |(), ()| true,
        );
        for name in changed_macros.chain(changed_typedefs) {
            self.changed_names.insert(NameHash::of(name));
        }
    }

    /// Whether all that the chunk has looked at stands for the same tokens as before.
    fn has_same_text(&self, old: &PlacedChunk) -> bool {
        let examined = FileRange::new(old.file_start, old.file_start + old.chunk.examined);
        let is_edited = examined.start < self.replaced.end && self.replaced.start <= examined.end;

        let offsets = &self.stale_offsets;
        let passed = offsets.partition_point(|&offset| offset < examined.start);
        let is_stale = offsets
            .get(passed)
            .is_some_and(|&offset| offset <= examined.end);
        !is_edited && !is_stale
    }

    /// Gives each item of a chunk that was read again, at `start`, its old tree if that is equal.
    /// The later stages then know from its address alone that the item is unchanged.
    pub(super) fn share_trees(&self, chunk: &mut Chunk, start: u32) {
        let end = start + chunk.file_width;
        let is_edited = start <= self.replacement_end && self.replaced.start < end;
        if is_edited && chunk.items.len() == 1 {
            return;
        }

        let old_start = self.old_offset(start).unwrap_or(self.replaced.start);
        let old_end = self.old_offset(end).unwrap_or(self.replaced.end);
        let chunks = &self.parse.chunks;
        let first = chunks.partition_point(|old| old.file_end() < old_start);
        let overlapping = chunks[first..]
            .iter()
            .take_while(|old| old.file_start <= old_end);

        let old_items: FxHashMap<_, _> = overlapping
            .flat_map(|old| &old.chunk.items)
            .map(|old| ((old.item.key(), old.item.width()), &old.item.green))
            .collect();
        chunk.replace_trees(|item| {
            let old = *old_items.get(&(item.key(), item.width()))?;
            (*old == item.green).then(|| old.clone())
        });
    }
}

impl Parse {
    /// Whether nothing but a change of the text could give another parse.
    pub fn is_reusable_with(&self, includes: &dyn Includes) -> bool {
        self.starts_alike_with(includes) && self.stale_includes(includes).is_empty()
    }

    /// Whether a parse with `includes` may take any chunk from this one.
    pub(super) fn starts_alike_with(&self, includes: &dyn Includes) -> bool {
        self.reusable
            && self.predefined == includes.predefined()
            && self.includer == includes.includer()
            && self.file_name == includes.file_name()
    }

    /// Where the file has an `#include` that would now find something else, itself or below it.
    fn stale_includes(&self, includes: &dyn Includes) -> Vec<u32> {
        let is_stale = |note: &Note| match note {
            Note::Includes(include, found) => Lookup::of(include, includes) != *found,
            Note::SkipsOwnFile(include) => !includes.is_own_file(include),
            _ => false,
        };

        let stale = self.outside_notes().filter(|(_, note)| is_stale(note));
        stale.map(|(range, _)| range.start).collect()
    }

    fn offsets_of_outside_note(&self, wanted: Note) -> impl Iterator<Item = u32> {
        self.outside_notes()
            .filter(move |(_, note)| **note == wanted)
            .map(|(range, _)| range.start)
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
