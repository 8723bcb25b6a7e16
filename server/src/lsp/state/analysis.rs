//! The database behind one document.
//!
//! Each document has its own, because a change to a database waits for all who read it. So a file
//! that is slow to parse or to check holds up nothing but itself. The protocol's thread only notes
//! what has changed. A worker carries that into the database, before the document's next request.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glassc_hir::{Database, Options, Target, TriedPaths, Unit};
use glassc_syntax::{Header, Text};
use salsa::Database as _;
use tokio::sync::{Mutex, Semaphore};

use super::workspace::{Document, Key};
use crate::ide::includer::is_header;
use crate::lsp::Shared;
use crate::threads;

const TARGETS: [Target; 2] = [Target::Rv64, Target::Rv32];
/// How many threads the requests about one document may take. The others wait without one.
const MAX_READERS: usize = 8;

pub(crate) struct Analysis {
    /// Its holder waits for the readers, so no reader may take it.
    state: Arc<Mutex<State>>,
    /// One for each target, since a view may ask for either. An unused one costs nothing.
    units: [Unit; 2],
    /// Every file that a parse has read or looked for.
    pub(crate) tried: TriedPaths,
    doubts_headers: AtomicBool,
    doubts_includer: AtomicBool,
    pub(crate) readers: Arc<Semaphore>,
}

/// The database, and what it was last told.
struct State {
    db: Database,
    text: Arc<Text>,
    options: Arc<Options>,
    includer: Option<Arc<Header>>,
}

impl Analysis {
    pub(crate) fn new(
        db: Database,
        text: Arc<Text>,
        options: Arc<Options>,
        spelling: Option<&Path>,
    ) -> Self {
        let units = TARGETS.map(|target| {
            let options = for_target(&options, target);
            Unit::create_spelled(&db, text.clone(), options, spelling.map(Into::into))
        });

        // Even where threads are few, some stay free for the other documents.
        let most_readers = MAX_READERS.min(threads::most_request_threads() / 2);
        let needs_includer = options.path.as_deref().is_some_and(is_header);
        let state = State {
            db,
            text,
            options,
            includer: None,
        };
        Self {
            units,
            tried: state.db.tried_paths(),
            state: Arc::new(Mutex::new(state)),
            doubts_includer: AtomicBool::new(needs_includer),
            doubts_headers: AtomicBool::new(false),
            readers: Arc::new(Semaphore::new(most_readers)),
        }
    }

    pub(crate) fn unit(&self, target: Target) -> Unit {
        self.units[target as usize]
    }

    /// Has the headers compared with the disk and the open texts before the next request.
    pub(crate) fn doubt_headers(&self) {
        self.doubts_headers.store(true, Ordering::Relaxed);
    }

    /// Has a header's includer chosen again before the next request.
    pub(crate) fn doubt_includer(&self) {
        self.doubts_includer.store(true, Ordering::Relaxed);
    }

    /// Stops the work on a closed document, and frees its database.
    pub(crate) async fn end(self: Arc<Self>) {
        let mut state = self.state.clone().lock_owned().await;
        tokio::task::spawn_blocking(move || {
            state.db.trigger_cancellation();
            state.db = Database::default();
            crate::threads::return_memory();
        });
    }
}

fn for_target(options: &Options, target: Target) -> Options {
    Options {
        target,
        ..options.clone()
    }
}

impl State {
    fn is_behind(&self, document: &Document) -> bool {
        !Arc::ptr_eq(&self.text, &document.text)
            || !Arc::ptr_eq(&self.options, &document.options)
            || self.includer.as_ref() != document.includer.found()
            || document.analysis.doubts_headers.load(Ordering::Relaxed)
            || document.analysis.doubts_includer.load(Ordering::Relaxed)
    }

    /// Returns whether a header has changed.
    fn update(&mut self, document: &Document, doubts_headers: bool) -> bool {
        let is_edited = !Arc::ptr_eq(&self.text, &document.text);
        self.text = document.text.clone();
        self.options = document.options.clone();
        self.includer = document.includer.found().cloned();

        for target in TARGETS {
            let unit = document.analysis.unit(target);
            if is_edited && target == self.options.target {
                unit.edit(&mut self.db, self.text.clone());
            } else if is_edited {
                unit.replace(&mut self.db, self.text.clone());
            }
            unit.configure(&mut self.db, for_target(&self.options, target));
            unit.set_includer(&mut self.db, self.includer.clone());
        }

        doubts_headers && self.db.reread_headers()
    }
}

impl Shared {
    /// The document, unless it has been closed since it got this analysis.
    fn document_of(&self, key: &Key, analysis: &Arc<Analysis>) -> Option<Document> {
        let document = self.workspace.document(key)?;
        Arc::ptr_eq(&document.analysis, analysis).then_some(document)
    }

    /// The document as it is now, and a snapshot of a database that holds every change so far.
    /// The next change waits for the snapshot, so it must not be held across an `await`.
    pub(crate) async fn snapshot(
        self: &Arc<Self>,
        key: &Key,
        analysis: &Arc<Analysis>,
    ) -> Option<(Document, Database)> {
        loop {
            let state = analysis.state.lock().await;
            let document = self.document_of(key, analysis)?;
            if !state.is_behind(&document) {
                return Some((document, state.db.clone()));
            }

            drop(state);
            _ = self.catch_up(key).await;
        }
    }

    /// Carries the document's changes into its database, which cancels the work on the old state.
    /// It is a task of its own, so that a cancelled request cannot lose the news of a changed
    /// header.
    pub(crate) fn catch_up(self: &Arc<Self>, key: &Key) -> tokio::task::JoinHandle<Option<()>> {
        tokio::spawn(self.clone().update_database(key.clone()))
    }

    async fn update_database(self: Arc<Self>, key: Key) -> Option<()> {
        let analysis = self.workspace.document(&key)?.analysis;
        let mut state = analysis.state.clone().lock_owned().await;
        if analysis.doubts_includer.swap(false, Ordering::Relaxed) {
            self.choose_includer(&key).await;
        }

        let document = self
            .document_of(&key, &analysis)
            .filter(|document| state.is_behind(document))?;
        let doubts_headers = analysis.doubts_headers.swap(false, Ordering::Relaxed);

        // The lock comes back with the result: no request may see new headers beside the counts of
        // an old run.
        let update = move || (state.update(&document, doubts_headers), state);
        let (has_new_headers, _state) = tokio::task::spawn_blocking(update).await.ok()?;
        if has_new_headers {
            self.note_new_headers(&key);
        }
        Some(())
    }
}
