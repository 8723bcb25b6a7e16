//! A person who types over the value in the middle function's `int seed = 1;`.

use serde_json::{Value, json};

use crate::support::lsp::{Client, Document, with};

const NAME_COLUMN: usize = "    int ".len();
const VALUE_COLUMN: usize = "    int seed = ".len();

pub(crate) struct Typist {
    pub(crate) client: Client,
    document: Document,
    line: usize,
    value: String,
}

impl Typist {
    /// Opens the file, and waits for its diagnostics.
    pub(crate) fn open(mut client: Client, name: &str, text: &str) -> Self {
        let lines = text.lines().enumerate();
        let seeds: Vec<_> = lines
            .filter(|(_, line)| line.contains("int seed"))
            .collect();
        let (line, _) = seeds[seeds.len() / 2];

        let document = client.open(name, text);
        client.diagnostics(&document);
        Self {
            client,
            document,
            line,
            value: "1".into(),
        }
    }

    pub(crate) fn close(&mut self) {
        self.client
            .notify("textDocument/didClose", self.document.whole());
    }

    /// Every other keystroke is a mistake. This waits until the diagnostics say so.
    pub(crate) fn keystroke(&mut self, number: usize) {
        let is_mistake = number % 2 == 1;
        self.type_in(if is_mistake {
            format!("walk{number}x")
        } else {
            number.to_string()
        });

        while self.next_diagnostics_have_error() != is_mistake {}
    }

    fn next_diagnostics_have_error(&mut self) -> bool {
        let diagnostics = self.client.diagnostics(&self.document);
        diagnostics
            .iter()
            .any(|diagnostic| diagnostic["severity"] == 1)
    }

    pub(crate) fn type_in(&mut self, value: String) {
        self.document.version += 1;

        let start = self.position(VALUE_COLUMN);
        let end = self.position(VALUE_COLUMN + self.value.len());
        let change = json!({
            "textDocument": { "uri": self.document.uri, "version": self.document.version },
            "contentChanges": [{ "range": { "start": start, "end": end }, "text": value }],
            // This turns off clangd's delay.
            "wantDiagnostics": true,
        });

        self.client.notify("textDocument/didChange", change);
        self.value = value;
    }

    /// Hovers over `seed`.
    pub(crate) fn hover(&mut self) {
        let hover = self.ask("textDocument/hover", NAME_COLUMN + 2, json!({}));
        assert!(hover.to_string().contains("int"));
    }

    /// Asks for completions after the `walk` of a mistake.
    pub(crate) fn complete(&mut self) {
        let column = VALUE_COLUMN + "walk".len();
        let list = self.ask("textDocument/completion", column, json!({}));
        assert!(list["items"][0].to_string().contains("walk"));
    }

    pub(crate) fn assembly(&mut self) -> Value {
        self.ask("glassc/view", VALUE_COLUMN, json!({ "view": "asm" }))
    }

    fn ask(&mut self, method: &str, column: usize, more: Value) -> Value {
        let place = json!({
            "textDocument": { "uri": self.document.uri },
            "position": self.position(column),
        });
        self.client.request(method, with(place, more))
    }

    fn position(&self, column: usize) -> Value {
        json!({ "line": self.line, "character": column })
    }
}
