//! Sends a document's diagnostics to the client, and the list of the files that it includes.
//!
//! When a change affects much of a large file, the diagnostics are sent twice. The first time they
//! lack those of the affected functions that are not on the screen.
//!
//! A *fragment* is a file that makes no sense alone, such as a table that is included inside an
//! initialiser. It gets no diagnostics of its own. So when a document starts or stops including a
//! fragment, the diagnostics of that file are sent again.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::{ErrorCode, Result};
use tower_lsp::lsp_types::notification::{Notification, PublishDiagnostics};
use tower_lsp::lsp_types::*;

use super::attention::Attention;
use super::reader::Snapshot;
use super::workspace::{Document, Key};
use crate::config;
use crate::languages::{
    self, Dependency, diagnostics, first_diagnostics, has_errors, keep_gravest,
};
use crate::lsp::Shared;
use crate::lsp::transport::frames;

/// Editors slow down with more, and nobody reads them.
const MAX_PUBLISHED: usize = 1000;

/// `glassc/includes`.
#[derive(Serialize, Deserialize)]
struct Includes {
    uri: Url,
    version: i32,
    includes: Vec<Url>,
}

impl Notification for Includes {
    type Params = Self;
    const METHOD: &'static str = "glassc/includes";
}

/// What a document's parse depended on.
#[derive(Default, PartialEq)]
pub(crate) struct Surroundings {
    /// Real paths. The built-in headers are left out, and a grammar's lexer counts as a header.
    pub(super) headers: BTreeSet<Arc<Path>>,
    /// Those of the headers that cannot stand alone: they are included inside an item, or have no
    /// source's ending.
    fragments: BTreeSet<Arc<Path>>,
    /// This also grows with a header that was looked for in vain.
    paths_tried: usize,
    generation: u64,
}

struct Findings {
    document: Document,
    diagnostics: Vec<Diagnostic>,
    is_complete: bool,
    surroundings: Surroundings,
    /// Whether the document is a header whose includer has stopped including it.
    has_lost_includer: bool,
}

impl Snapshot {
    fn findings(&self) -> Findings {
        self.findings_of(diagnostics(self.language(), self.file()))
    }

    /// Those that are quick to find, or all if that is quick too.
    fn first_findings(&self, attention: &Attention) -> Findings {
        let visible = attention.visible_in(&self.document.text);
        match first_diagnostics(self.language(), self.file(), &visible) {
            Some(found) => Findings {
                is_complete: false,
                ..self.findings_of(found)
            },
            None => self.findings(),
        }
    }

    fn findings_of(&self, mut found: Vec<languages::Diagnostic>) -> Findings {
        if has_errors(&found) && self.language().is_foreign(self.file()) {
            found.clear();
        }
        keep_gravest(&mut found, MAX_PUBLISHED);

        let has_includer = self.document.includer.found().is_some();
        Findings {
            has_lost_includer: has_includer && self.file().parse().inclusion().is_none(),
            document: self.document.clone(),
            diagnostics: found
                .iter()
                .map(|diagnostic| self.diagnostic(diagnostic))
                .collect(),
            is_complete: true,
            surroundings: self.surroundings(),
        }
    }

    pub(super) fn surroundings(&self) -> Surroundings {
        let mut surroundings = Surroundings {
            paths_tried: self.document.analysis.tried.count(),
            generation: self.document.generation,
            ..Surroundings::default()
        };

        for Dependency { path, is_fragment } in self.language().dependencies(self.file()) {
            if is_fragment {
                surroundings.fragments.insert(path.clone());
            }
            surroundings.headers.insert(path);
        }
        surroundings
    }
}

impl Shared {
    pub(crate) fn publish(self: &Arc<Self>, key: Key) {
        tokio::spawn(self.clone().push_diagnostics(key));
    }

    pub(crate) async fn push_diagnostics(self: Arc<Self>, key: Key) {
        let Some(document) = self.workspace.document(&key) else {
            return;
        };
        if is_project_file(&key) {
            return;
        }
        if !document.is_source() || self.is_fragment(&document) {
            self.send_diagnostics(document.uri, Vec::new(), Some(document.version));
            return;
        }

        let attention = self.attention.get(&key).map(|found| found.clone());
        if let Some(attention) = attention {
            let work = move |snapshot: &Snapshot| snapshot.first_findings(&attention);
            let outcome = self.read(&key, work).await;
            let has_more = outcome.as_ref().is_ok_and(|first| !first.is_complete);
            self.send_outcome(key.clone(), outcome);
            if !has_more {
                return;
            }
        }

        let outcome = self.read(&key, Snapshot::findings).await;
        self.send_outcome(key, outcome);
    }

    fn send_outcome(self: &Arc<Self>, key: Key, outcome: Result<Findings>) {
        let Some(now) = self.workspace.document(&key) else {
            return;
        };
        match outcome {
            Ok(findings) => self.send_findings(key, now, findings),
            Err(error) if error.code == ErrorCode::InternalError => {
                let bug = Diagnostic::new_simple(Range::default(), error.message.into());
                self.send_diagnostics(now.uri, vec![bug], Some(now.version));
            }
            Err(_) => {}
        }
    }

    fn is_fragment(&self, document: &Document) -> bool {
        document.real_path.as_deref().is_some_and(|path| {
            let mut includers = self.surroundings.iter();
            includers.any(|includer| includer.fragments.contains(path))
        })
    }

    fn send_findings(self: &Arc<Self>, key: Key, now: Document, findings: Findings) {
        // A result that a change overtook must not follow the newer one.
        let then = &findings.document;
        if !Arc::ptr_eq(&then.text, &now.text) || then.generation != now.generation {
            return;
        }

        if findings.has_lost_includer {
            now.analysis.doubt_includer();
            self.catch_up(&key);
        }
        self.note_surroundings(key, &now, findings.surroundings);

        let mut all = findings.diagnostics;
        all.extend(self.faults(&now));
        if self.is_fragment(&now) {
            all.clear();
        }
        self.send_diagnostics(now.uri, all, Some(now.version));
    }

    fn note_surroundings(self: &Arc<Self>, key: Key, document: &Document, new: Surroundings) {
        if self.surroundings.get(&key).is_some_and(|old| *old == new) {
            return;
        }

        self.send_includes(document, &new.headers);
        self.watch(document.analysis.tried.real_paths());

        let fragments = new.fragments.clone();
        let headers = new.headers.clone();
        let old = self.surroundings.insert(key, new).unwrap_or_default();
        self.follow_includes(document, &(&headers ^ &old.headers));
        self.publish_files(fragments.symmetric_difference(&old.fragments));
    }

    fn publish_files<'p>(self: &Arc<Self>, real_paths: impl Iterator<Item = &'p Arc<Path>>) {
        for path in real_paths {
            let holds_file = |document: &Document| {
                document.is_source() && document.real_path.as_deref() == Some(path)
            };
            for key in self.workspace.keys_where(holds_file) {
                self.publish(key);
            }
        }
    }

    /// Takes back all that was said of a document that is closed.
    pub(crate) fn withdraw(self: &Arc<Self>, key: &Key, document: &Document) {
        if let Some((_, old)) = self.surroundings.remove(key) {
            self.send_includes(document, &BTreeSet::new());
            self.follow_includes(document, &old.headers);
            self.publish_files(old.fragments.iter());
        }
        if !is_project_file(key) {
            self.send_diagnostics(document.uri.clone(), Vec::new(), None);
        }
    }

    fn send_includes(&self, document: &Document, headers: &BTreeSet<Arc<Path>>) {
        if !self.abilities().wants_includes {
            return;
        }
        frames::notify::<Includes>(Includes {
            uri: document.uri.clone(),
            version: document.version,
            includes: headers
                .iter()
                .filter_map(|path| self.workspace.uri_of(path))
                .collect(),
        });
    }

    pub(crate) fn send_diagnostics(
        &self,
        uri: Url,
        mut diagnostics: Vec<Diagnostic>,
        version: Option<i32>,
    ) {
        for diagnostic in &mut diagnostics {
            self.abilities().forms.fit_diagnostic(diagnostic);
        }
        frames::notify::<PublishDiagnostics>(PublishDiagnosticsParams {
            uri,
            diagnostics,
            version,
        });
    }
}

/// Its diagnostics are those of the saved file, whether or not it is open.
fn is_project_file(key: &Key) -> bool {
    key.path()
        .is_some_and(|path| path.ends_with(config::FILE_NAME))
}
