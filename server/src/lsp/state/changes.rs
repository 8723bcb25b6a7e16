//! What follows from a change of a text, of the disk or of the settings.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use tower_lsp::lsp_types::{DidChangeTextDocumentParams, TextDocumentItem};

use super::workspace::{Document, Key};
use crate::lsp::{Shared, lock};

impl Shared {
    pub(crate) fn open(self: &Arc<Self>, item: TextDocumentItem) {
        let key = Key::of(&item.uri);
        if let Some(old) = self.workspace.close(&key) {
            tokio::spawn(old.analysis.end());
        }

        let project = self.workspace.project(&key);
        let document = self.workspace.open(item, project.as_ref());
        self.report_mistakes(project);
        self.report_unreadable_build(&key);
        self.tell_includers(&document);
        self.review_runs();
        self.spawn_in_turn(self.clone().push_diagnostics(key));
        self.doubt_index();
    }

    pub(crate) fn change(self: &Arc<Self>, params: DidChangeTextDocumentParams) {
        let key = Key::of(&params.text_document.uri);
        let version = params.text_document.version;
        if let Some(range) = params.content_changes.last().and_then(|last| last.range) {
            self.note_edited(&key, range.start);
        }

        let encoding = self.abilities().encoding;
        let changed = self
            .workspace
            .change(&key, version, params.content_changes, encoding);
        let Some(document) = changed else { return };

        self.catch_up(&key);
        self.tell_includers(&document);
        self.review_runs();
        self.publish(key);
    }

    pub(crate) fn close(self: &Arc<Self>, key: &Key) {
        let Some(document) = self.workspace.close(key) else {
            return;
        };

        self.jobs.remove(key);
        self.attention.remove(key);
        lock(&self.recent).remove(key);
        self.tell_includers(&document);
        self.review_runs();
        self.withdraw(key, &document);
        self.spawn_in_turn(document.analysis.end());
    }

    fn tell_includers(self: &Arc<Self>, document: &Document) {
        let Some(path) = &document.real_path else {
            return;
        };
        for includer in self.workspace.share_text(path) {
            self.catch_up(&includer);
        }
        self.follow_includer(path);
    }

    /// Compares the settings and headers of every document with the disk.
    pub(crate) fn reload(self: &Arc<Self>) {
        for key in self.workspace.keys() {
            self.workspace.check_disk(&key);
            self.spawn_in_turn(self.clone().update_database(key));
        }
        self.compare_includers_with_disk();
        self.compare_partners_with_disk();
        self.reconfigure();
    }

    /// Compares one document's settings and headers with the disk, before something is built on
    /// them.
    pub(crate) fn check_disk(self: &Arc<Self>, key: &Key) {
        self.workspace.check_disk(key);
        if self.configure(key) {
            self.refresh();
        }
    }

    /// Works out the settings of every document again.
    pub(crate) fn reconfigure(self: &Arc<Self>) {
        let mut has_changed = false;
        for key in self.workspace.keys() {
            has_changed |= self.configure(&key);
        }

        if has_changed {
            self.refresh();
        }
        self.review_runs();
    }

    pub(super) fn configure(self: &Arc<Self>, key: &Key) -> bool {
        let project = self.workspace.project(key);
        let has_changed = self.workspace.configure(key, project.as_ref());
        self.report_mistakes(project);
        self.report_unreadable_build(key);

        if has_changed {
            self.catch_up(key);
            self.publish(key.clone());
        }
        has_changed
    }

    /// The document's text is the same, but it may mean something else.
    pub(crate) fn note_new_headers(self: &Arc<Self>, key: &Key) {
        if let Some(mut document) = self.workspace.documents.get_mut(key) {
            document.profile = None;
        }
        self.review_runs();
        self.note_new_surroundings(key);
    }

    /// The document must be analysed and drawn again. A run's results stay: the program that ran
    /// is the same, whichever file a header is read through.
    pub(super) fn note_new_surroundings(self: &Arc<Self>, key: &Key) {
        if let Some(mut document) = self.workspace.documents.get_mut(key) {
            document.generation += 1;
        }
        self.publish(key.clone());
        self.refresh();
    }

    /// Tells the client to ask again for what it draws into the text. Once is enough for all that
    /// one change touches.
    fn refresh(&self) {
        let revision = self.workspace.revision();
        if self.refreshed_at.swap(revision, Ordering::Relaxed) == revision {
            return;
        }

        self.refresh_hints();
        if self.abilities().refreshes_tokens {
            let client = self.client.clone();
            tokio::spawn(async move { client.semantic_tokens_refresh().await });
        }
        if self.abilities().refreshes_lenses {
            let client = self.client.clone();
            tokio::spawn(async move { client.code_lens_refresh().await });
        }
    }

    /// A request to the client gets a task of its own: its answer to a handler that was cancelled
    /// would panic.
    pub(crate) fn refresh_hints(&self) {
        if self.abilities().refreshes_hints {
            let client = self.client.clone();
            tokio::spawn(async move { client.inlay_hint_refresh().await });
        }
    }
}
