//! Keeps the includer of each open header up to date. `ide::includer` says what that is.
//!
//! The header's database holds only the start of its includer, up to the `#include`. So typing in
//! the rest of that file costs the header nothing. The includer is chosen again when:
//!
//! - that start changes, or stops including the header;
//! - an open source starts or stops including the header;
//! - the header has none, and the server looks at the disk.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use glassc_syntax::Header;

use super::reader::apart;
use super::workspace::{Document, Key};
use crate::ide::includer::{Includers, is_header};
use crate::lsp::Shared;

/// After a search in vain, the next look at the disk waits this many times as long as it took.
const PAUSE_FACTOR: u32 = 50;

#[derive(Clone)]
pub(crate) enum Includer {
    /// The document is no header, or the search has not ended.
    Unknown,
    Found(Arc<Header>),
    Missing {
        next_search: Instant,
    },
}

impl Includer {
    pub(crate) fn found(&self) -> Option<&Arc<Header>> {
        match self {
            Self::Found(includer) => Some(includer),
            _ => None,
        }
    }
}

impl Shared {
    /// Searches for a header's includer. The header's requests must wait meanwhile.
    pub(super) async fn choose_includer(self: &Arc<Self>, key: &Key) -> Option<()> {
        let header = self.workspace.document(key)?.real_path?;
        let files = self.other_files();
        let started = Instant::now();

        let search = move || {
            let own_folder = || header.parent().map(Path::to_path_buf);
            let project = files.bounds_of(&header).or_else(own_folder)?;
            Includers::new(files).find(&header, &project)
        };
        let new = match apart(search).await.ok()? {
            Some(includer) => Includer::Found(includer),
            None => Includer::Missing {
                next_search: Instant::now() + started.elapsed() * PAUSE_FACTOR,
            },
        };

        let old = self.workspace.set_includer(key, new.clone())?;
        if old.found() != new.found() {
            self.configure(key);
            self.note_new_surroundings(key);
        }
        Some(())
    }

    /// Has the includer chosen again for each open header that `is_doubtful`.
    fn doubt_includers(self: &Arc<Self>, is_doubtful: impl Fn(&Document) -> bool) {
        for key in self.workspace.keys() {
            if let Some(document) = self.workspace.document(&key)
                && document.real_path.as_deref().is_some_and(is_header)
                && is_doubtful(&document)
            {
                document.analysis.doubt_includer();
                self.catch_up(&key);
            }
        }
    }

    /// Follows an edit of the file at `real_path`, or its closing.
    pub(super) fn follow_includer(self: &Arc<Self>, real_path: &Path) {
        self.doubt_includers(|header| {
            let includer = header.includer.found();
            includer.is_some_and(|includer| *includer.path == *real_path && self.is_stale(includer))
        });
    }

    /// Follows an open document that has started or stopped including these `headers`.
    pub(super) fn follow_includes(
        self: &Arc<Self>,
        source: &Document,
        headers: &BTreeSet<Arc<Path>>,
    ) {
        if source.real_path.as_deref().is_some_and(is_header) {
            return;
        }
        self.doubt_includers(|header| {
            let path = header.real_path.as_deref();
            path.is_some_and(|path| headers.contains(path))
        });
    }

    pub(super) fn compare_includers_with_disk(self: &Arc<Self>) {
        self.doubt_includers(|header| match &header.includer {
            Includer::Unknown => false,
            Includer::Found(includer) => self.is_stale(includer),
            Includer::Missing { next_search } => Instant::now() >= *next_search,
        });
    }

    fn is_stale(&self, includer: &Header) -> bool {
        let text = self.other_files().text(&includer.path);
        text.is_none_or(|text| !text.starts_with(&**includer.text))
    }
}
