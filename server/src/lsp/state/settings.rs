//! Takes the editor's settings, and reports the mistakes in them and in a `glassc.toml`.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use tower_lsp::lsp_types::*;

use super::workspace::Key;
use crate::config::{Mistake, Project, Settings};
use crate::lsp::{Shared, convert, lock};

const SECTION: &str = "glassc";

impl Shared {
    /// `value` is the section `glassc`, or an object that holds it.
    /// An object that only has other programs' settings changes nothing.
    pub(crate) fn take_settings(self: &Arc<Self>, value: &Value) {
        let section = value.get(SECTION);
        let (settings, faults) = Settings::from_json(section.unwrap_or(value));
        if section.is_none() && faults.is_empty() && settings == Settings::default() {
            return;
        }

        self.workspace.set_editor_settings(settings);
        for fault in faults {
            self.warn(format!("glassc: {fault}"));
        }
        self.reconfigure();
    }

    /// Asks the client for its settings, if it can be asked.
    pub(crate) async fn pull_settings(self: Arc<Self>) {
        if !self.abilities().answers_configuration {
            return;
        }

        let item = ConfigurationItem {
            scope_uri: None,
            section: Some(SECTION.into()),
        };
        let answers = self.client.configuration(vec![item]).await;
        if let Ok([section @ Value::Object(_)]) = answers.as_deref() {
            self.take_settings(&serde_json::json!({ SECTION: section }));
        }
    }

    /// For a client that gave no settings at the start: it may expect to be asked.
    pub(crate) async fn subscribe_to_settings(self: Arc<Self>) {
        tokio::spawn(self.clone().pull_settings());

        if self.abilities().registers_configuration {
            let registration = Registration {
                id: "settings".into(),
                method: "workspace/didChangeConfiguration".into(),
                register_options: Some(serde_json::json!({ "section": SECTION })),
            };
            _ = self.client.register_capability(vec![registration]).await;
        }
    }

    /// Publishes the project's mistakes if they are new, and takes back those of a `glassc.toml`
    /// that is gone.
    pub(crate) fn report_mistakes(&self, project: Option<Project>) {
        let mut reported = lock(&self.reported_mistakes);
        for (path, _) in reported.extract_if(|path, _| !path.is_file()) {
            self.send_mistakes(&path, Vec::new());
        }

        let Some(project) = project else { return };
        let old = reported.insert(project.path.clone(), project.mistakes.clone());
        if old.unwrap_or_default() == project.mistakes {
            return;
        }

        let diagnostic = |mistake: Mistake| {
            let range = convert::range(&project.text, mistake.range, self.abilities().encoding);
            Diagnostic {
                severity: Some(DiagnosticSeverity::ERROR),
                source: Some("glassc".into()),
                ..Diagnostic::new_simple(range, mistake.message)
            }
        };
        let found = project.mistakes.into_iter().map(diagnostic).collect();
        self.send_mistakes(&project.path, found);
    }

    /// Warns once if the build's flags for this document cannot be read, or cannot be followed.
    pub(super) fn report_unreadable_build(&self, key: &Key) {
        if let Some(message) = key.path().and_then(Settings::build_warning)
            && lock(&self.reported_builds).insert(message.clone())
        {
            self.warn(message);
        }
    }

    fn send_mistakes(&self, path: &Path, found: Vec<Diagnostic>) {
        if let Some(first) = found.first() {
            let line = first.range.start.line + 1;
            self.warn(format!("{}:{line}: {}", path.display(), first.message));
        }
        if let Ok(uri) = Url::from_file_path(path) {
            self.send_diagnostics(uri, found, None);
        }
    }

    fn warn(&self, message: String) {
        let client = self.client.clone();
        tokio::spawn(async move { client.show_message(MessageType::WARNING, message).await });
    }
}
