//! Keeps the results of only the most recently used small documents.
//!
//! A tool may open hundreds of files, and each has its own copy of what its headers declare. A
//! small file is checked in a few milliseconds, so it can do without its results until it is asked
//! about again.

use std::collections::VecDeque;
use std::sync::Arc;

use super::workspace::{Document, Key};
use crate::lsp::{Shared, lock};

const MOST_KEPT: usize = 32;
/// A larger document always keeps its results, since the user would notice the wait for them.
const SMALL_BYTES: usize = 64 << 10;

/// The small documents that have results, the least recently used first.
#[derive(Default)]
pub(crate) struct Recent(VecDeque<Key>);

impl Recent {
    /// Returns the document that has to make room, if any.
    fn add(&mut self, key: &Key) -> Option<Key> {
        self.remove(key);
        self.0.push_back(key.clone());

        let is_full = self.0.len() > MOST_KEPT;
        self.0.pop_front_if(|_| is_full)
    }

    pub(super) fn remove(&mut self, key: &Key) {
        self.0.retain(|other| other != key);
    }
}

impl Shared {
    /// Notes that a request about the document has been answered.
    pub(super) fn note_used(self: &Arc<Self>, key: &Key, document: &Document) {
        if document.text.len() > SMALL_BYTES {
            lock(&self.recent).remove(key);
            return;
        }
        let Some(oldest) = lock(&self.recent).add(key) else {
            return;
        };

        // A run may be going on, or its counts may be on the screen.
        if !self.jobs.contains_key(&oldest)
            && let Some(document) = self.workspace.document(&oldest)
        {
            tokio::spawn(document.analysis.drop_results());
        }
    }
}

#[cfg(test)]
mod tests {
    use tower_lsp::lsp_types::Url;

    use super::*;

    #[test]
    fn the_least_recently_used_document_makes_room() {
        let key = |number| Key::of(&Url::parse(&format!("untitled:{number}.c")).unwrap());
        let mut recent = Recent::default();

        for number in (0..MOST_KEPT).chain([0]) {
            assert!(recent.add(&key(number)).is_none());
        }
        assert!(recent.add(&key(MOST_KEPT)) == Some(key(1)));
    }
}
