//! The database behind one document.
//!
//! Each document has its own, because a change to a database waits for all who read it. So a file
//! that is slow to parse or to check holds up nothing but itself. The protocol's thread only notes
//! what has changed. A worker carries that into the database, before the document's next request.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glassc_hir::{CodeOptions, Database, Goal, Options, TriedPaths, Unit};
use glassc_syntax::{Header, Text};
use salsa::Database as _;
use tokio::sync::{Mutex, Semaphore};

use super::workspace::{Document, Key};
use crate::config::{Settings, TargetName};
use crate::ide::includer::is_header;
use crate::lsp::{Shared, lock};
use crate::threads;

/// How many threads the requests about one document may take. The others wait without one.
const MAX_READERS: usize = 8;

pub(crate) struct Analysis {
    /// Its holder waits for the readers, so no reader may take it.
    state: Arc<Mutex<State>>,
    /// The file as its settings compile it.
    pub(super) unit: Unit,
    /// The same file for each other machine and goal that a view has asked for.
    variants: std::sync::Mutex<Vec<Variant>>,
    /// Every file that a parse has read or looked for.
    pub(crate) tried: TriedPaths,
    doubts_headers: AtomicBool,
    doubts_includer: AtomicBool,
    pub(crate) readers: Arc<Semaphore>,
}

#[derive(Clone)]
struct Variant {
    target: TargetName,
    goal: Goal,
    unit: Unit,
}

/// The database, and what it was last told.
struct State {
    db: Database,
    text: Arc<Text>,
    options: Arc<Options>,
    settings: Arc<Settings>,
    includer: Option<Arc<Header>>,
    /// If so, `db` is a new one that knows no unit.
    has_ended: bool,
}

impl Analysis {
    pub(crate) fn new(
        db: Database,
        text: Arc<Text>,
        options: Arc<Options>,
        settings: Arc<Settings>,
        spelling: Option<&Path>,
    ) -> Self {
        let unit = Unit::create_for(
            &db,
            text.clone(),
            Options::clone(&options),
            settings.code_options(),
            spelling.map(Into::into),
        );

        // Even where threads are few, some stay free for the other documents.
        let most_readers = MAX_READERS.min(threads::most_request_threads() / 2);
        let needs_includer = options.path.as_deref().is_some_and(is_header);
        let state = State {
            db,
            text,
            options,
            settings,
            includer: None,
            has_ended: false,
        };
        Self {
            unit,
            variants: Default::default(),
            tried: state.db.tried_paths(),
            state: Arc::new(Mutex::new(state)),
            doubts_includer: AtomicBool::new(needs_includer),
            doubts_headers: AtomicBool::new(false),
            readers: Arc::new(Semaphore::new(most_readers)),
        }
    }

    /// The file with its own flags, but for `target` and `goal`. `db` is a snapshot that holds
    /// `document`.
    pub(super) fn variant(
        &self,
        db: &Database,
        document: &Document,
        target: TargetName,
        goal: Goal,
    ) -> Unit {
        let code_options = document.settings.code_options_for(target.clone(), goal);
        if code_options == *self.unit.code_options(db) {
            return self.unit;
        }

        let mut variants = lock(&self.variants);
        let is_wanted = |variant: &&Variant| variant.target == target && variant.goal == goal;
        if let Some(known) = variants.iter().find(is_wanted) {
            return known.unit;
        }
        let unit = self.unit.copy_for(db, code_options);
        variants.push(Variant { target, goal, unit });
        unit
    }

    /// Has the headers compared with the disk and the open texts before the next request.
    pub(crate) fn doubt_headers(&self) {
        self.doubts_headers.store(true, Ordering::Relaxed);
    }

    /// Has a header's includer chosen again before the next request.
    pub(crate) fn doubt_includer(&self) {
        self.doubts_includer.store(true, Ordering::Relaxed);
    }

    /// Frees what has been computed. The next request computes it again.
    pub(super) async fn drop_results(self: Arc<Self>) {
        let mut state = self.state.clone().lock_owned().await;
        if !state.has_ended {
            tokio::task::spawn_blocking(move || state.drop_results(self.unit));
        }
    }

    /// Stops the work on a closed document, and frees its database.
    pub(crate) async fn end(self: Arc<Self>) {
        let mut state = self.state.clone().lock_owned().await;
        let free = move || {
            state.db.trigger_cancellation();
            state.db = Database::default();
            state.has_ended = true;
            crate::threads::return_memory();
        };
        _ = tokio::task::spawn_blocking(free).await;
    }
}

impl State {
    fn is_behind(&self, document: &Document) -> bool {
        !Arc::ptr_eq(&self.text, &document.text)
            || !Arc::ptr_eq(&self.options, &document.options)
            || !Arc::ptr_eq(&self.settings, &document.settings)
            || self.includer.as_ref() != document.includer.found()
            || document.analysis.doubts_headers.load(Ordering::Relaxed)
            || document.analysis.doubts_includer.load(Ordering::Relaxed)
    }

    /// Returns whether a header has changed.
    fn update(&mut self, document: &Document, doubts_headers: bool) -> bool {
        let is_edited = !Arc::ptr_eq(&self.text, &document.text);
        self.text = document.text.clone();
        self.options = document.options.clone();
        self.settings = document.settings.clone();
        self.includer = document.includer.found().cloned();

        let own = document.analysis.unit;
        if is_edited {
            own.edit(&mut self.db, self.text.clone());
        }
        self.configure(own, self.settings.code_options());

        // Any change has waited for the readers by now, so none of them can add an old variant.
        let variants = lock(&document.analysis.variants).clone();
        for Variant { target, goal, unit } in variants {
            if is_edited {
                unit.replace(&mut self.db, self.text.clone());
            }
            self.configure(unit, self.settings.code_options_for(target, goal));
        }

        doubts_headers && self.db.reread_headers()
    }

    /// The database keeps the headers that were tried, so a change to one is still noticed.
    fn drop_results(&mut self, unit: Unit) {
        unit.clear(&mut self.db);
        unit.edit(&mut self.db, self.text.clone());
        self.configure(unit, self.settings.code_options());
    }

    fn configure(&mut self, unit: Unit, code_options: CodeOptions) {
        unit.configure_for(&mut self.db, Options::clone(&self.options), code_options);
        unit.set_includer(&mut self.db, self.includer.clone());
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

    pub(super) async fn update_database(self: Arc<Self>, key: Key) -> Option<()> {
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
