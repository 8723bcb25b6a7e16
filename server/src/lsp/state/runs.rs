//! Shows a run's results in each of the program's files that is open, until any one of the files
//! changes.
//!
//! The results live in the documents' profiles and nowhere else. The workspace takes a document's
//! profile away when its text, headers or options change, and [`Shared::review_runs`] then takes
//! the others.

use std::path::Path;
use std::sync::{Arc, PoisonError};

use tower_lsp::lsp_types::*;

use super::workspace::{Document, Key};
use crate::lsp::{Shared, convert};
use crate::run::{Check, Place, Problem, Profile, Results, RunFile};

fn shows(document: &Document, results: &Arc<Results>) -> bool {
    let profile = document.profile.as_ref();
    profile.is_some_and(|profile| Arc::ptr_eq(&profile.results, results))
}

/// Whether a file that is not open is as it was.
fn is_unchanged_on_disk(file: &RunFile, check: &mut Check) -> bool {
    let now = Check::OnDisk(file.last_write());
    if std::mem::replace(check, now) == now {
        return true;
    }

    let bytes = file.path.as_ref().and_then(|path| std::fs::read(path).ok());
    bytes.is_some_and(|bytes| file.has_text(&glassc_hir::decode(&bytes)))
}

impl Shared {
    /// Call this after a document has been opened, changed or closed, or the disk may have changed.
    pub(crate) fn review_runs(self: &Arc<Self>) {
        let mut all: Vec<Arc<Results>> = Vec::new();
        for document in self.workspace.documents.iter() {
            if let Some(profile) = &document.profile
                && !all.iter().any(|known| Arc::ptr_eq(known, &profile.results))
            {
                all.push(profile.results.clone());
            }
        }

        for results in all {
            let changed = self
                .show_results(&results, None)
                .unwrap_or_else(|| self.hide_results(&results));
            if !changed.is_empty() {
                self.refresh_hints();
            }
            for key in changed {
                tokio::spawn(self.clone().push_diagnostics(key));
            }
        }
    }

    /// Gives the results to the open files that lack them, and returns the documents that must be
    /// published again. `None` if a file has changed since the run. `asker` is the document in
    /// which Run was chosen, the first time.
    pub(crate) fn show_results(
        &self,
        results: &Arc<Results>,
        asker: Option<&Key>,
    ) -> Option<Vec<Key>> {
        let mut checks = results
            .checks
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let mut lacking = Vec::new();
        let mut has_closed = false;
        for (file, check) in results.files.iter().zip(checks.iter_mut()) {
            match self.buffer_of(file, results, asker) {
                Some(document) if shows(&document, results) => {}
                Some(document)
                    if *check != Check::Shown
                        && file.has_text(&document.text)
                        && file.has_options(&document.options) =>
                {
                    *check = Check::Shown;
                    lacking.push((Key::of(&document.uri), file));
                }
                Some(_) => return None,
                None => {
                    has_closed |= *check == Check::Shown;
                    if !is_unchanged_on_disk(file, check) {
                        return None;
                    }
                }
            }
        }
        if lacking.is_empty() && !has_closed {
            return Some(Vec::new());
        }

        for (key, file) in lacking {
            let profile = Profile {
                results: results.clone(),
                path: file.path.clone(),
            };
            self.workspace.documents.get_mut(&key)?.profile = Some(Arc::new(profile));
        }
        // A fault moves to the innermost file that is open, so the others change too.
        Some(
            self.workspace
                .keys_where(|document| shows(document, results)),
        )
    }

    fn hide_results(&self, results: &Arc<Results>) -> Vec<Key> {
        let keys = self
            .workspace
            .keys_where(|document| shows(document, results));
        for key in &keys {
            if let Some(mut document) = self.workspace.documents.get_mut(key) {
                document.profile = None;
            }
        }
        keys
    }

    fn buffer_of(
        &self,
        file: &RunFile,
        results: &Arc<Results>,
        asker: Option<&Key>,
    ) -> Option<Document> {
        if let Some(path) = &file.path {
            return self.workspace.document_at(path);
        }

        let unsaved = self
            .workspace
            .keys_where(|document| document.real_path.is_none() && shows(document, results));
        self.workspace.document(asker.or(unsaved.first())?)
    }

    /// What went wrong in the last run of the document's text.
    pub(crate) fn faults(&self, document: &Document) -> Vec<Diagnostic> {
        let Some(profile) = &document.profile else {
            return Vec::new();
        };
        let faults = profile.results.faults().iter();
        faults
            .filter_map(|fault| self.fault_in(document, profile, fault))
            .collect()
    }

    /// A fault is shown once: where it happened, or if that file is closed, at the innermost call
    /// in an open one.
    fn fault_in(
        &self,
        document: &Document,
        profile: &Profile,
        fault: &Problem,
    ) -> Option<Diagnostic> {
        let is_open = |path: Option<&Path>| {
            path.is_none_or(|path| self.workspace.document_at(path).is_some())
        };
        let calls = fault.blamed.as_deref().into_iter().chain(&fault.stack);
        let calls = calls.map(|call| &call.place);
        let includes = fault.stack.iter().filter_map(|call| call.include.as_ref());
        let (depth, place) = calls
            .chain(includes)
            .enumerate()
            .find(|(_, place)| is_open(place.path.as_deref()))?;
        if place.path != profile.path {
            return None;
        }

        let message = match depth {
            0 => fault.message.clone(),
            _ => format!("{} (at {})", fault.message, fault.first()?.file_and_line()),
        };
        let notes = fault.notes.iter().map(|note| (&note.at, note.text.clone()));
        let is_at_innermost = depth == 0 && fault.blamed.is_none();
        let stack = fault.stack.iter().enumerate().skip(is_at_innermost.into());
        let calls = stack.map(|(depth, call)| (call, call.role(depth) + &call.repeats()));
        let related: Vec<_> = (notes.chain(calls))
            .filter_map(|(call, message)| {
                let location = self.locate(document, profile, &call.place)?;
                Some(DiagnosticRelatedInformation { location, message })
            })
            .collect();

        let severity = if fault.is_error {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        };
        Some(Diagnostic {
            severity: Some(severity),
            code: Some(NumberOrString::String(fault.code.clone())),
            source: Some("glassc run".into()),
            related_information: (!related.is_empty()).then_some(related),
            ..Diagnostic::new_simple(self.locate(document, profile, place)?.range, message)
        })
    }

    fn locate(&self, document: &Document, profile: &Profile, place: &Place) -> Option<Location> {
        let file = profile
            .results
            .files
            .iter()
            .find(|file| file.path == place.path)?;
        let uri = if place.path == profile.path {
            document.uri.clone()
        } else {
            let path = place.path.as_ref()?;
            let open = self
                .workspace
                .document_at(path)
                .map(|document| document.uri);
            open.or_else(|| Url::from_file_path(path).ok())?
        };

        let range = convert::range(&file.text, place.range(), self.abilities().encoding);
        Some(Location::new(uri, range))
    }
}
