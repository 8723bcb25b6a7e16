//! The names that are declared where the parser stands.
//!
//! The grammar needs only the typedef names. All the names are kept for `misspelling`, which must
//! leave `brek;` alone if `brek` is a variable. It seldom asks. So adding a name is cheap, and the
//! names of earlier chunks are put in a hash table only at the first question.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::Name;

#[derive(Default)]
pub(crate) struct VisibleNames {
    /// The names of the earlier chunks that are not in `index` yet.
    earlier: Vec<Arc<[Name]>>,
    index: FxHashSet<Name>,
    chunk_count: usize,
    /// The names of this chunk. Those of the innermost scope are the last.
    own: Vec<Name>,
    /// Whether an answer in this chunk has depended on the earlier ones.
    was_asked: bool,
}

impl VisibleNames {
    /// How many chunks have ended or been added.
    pub(crate) fn chunk_count(&self) -> usize {
        self.chunk_count
    }

    pub(crate) fn add_chunk(&mut self, names: Arc<[Name]>) {
        self.earlier.push(names);
        self.chunk_count += 1;
    }

    pub(crate) fn add(&mut self, name: Name) {
        self.own.push(name);
    }

    pub(super) fn count(&self) -> usize {
        self.own.len()
    }

    pub(super) fn truncate(&mut self, count: usize) {
        self.own.truncate(count);
    }

    pub(super) fn contains(&mut self, name: &Name) -> bool {
        if self.own.contains(name) {
            return true;
        }

        self.was_asked = true;
        for names in self.earlier.drain(..) {
            self.index.extend(names.iter().cloned());
        }
        self.index.contains(name)
    }

    /// Gives the names that the chunk declares at file scope.
    pub(crate) fn end_chunk(&mut self) -> Arc<[Name]> {
        let names: Arc<[Name]> = self.own.drain(..).collect();
        self.add_chunk(names.clone());
        names
    }

    /// Whether the chunk that has just ended depends on the names of the earlier ones.
    pub(crate) fn take_was_asked(&mut self) -> bool {
        std::mem::take(&mut self.was_asked)
    }
}
