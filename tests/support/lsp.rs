//! A small client of the language server.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::{Folder, GLASSC};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Client {
    pub(crate) folder: Folder,
    /// The answer to `initialize`.
    pub(crate) capabilities: Value,
    pub(crate) server: Child,
    /// What `workspace/configuration` is answered with.
    pub(crate) settings: Value,
    /// The last `publishDiagnostics` for each URI.
    shown: HashMap<String, Value>,
    incoming: Receiver<Value>,
    /// Messages that have arrived, and that nothing has waited for yet.
    unread: Vec<Value>,
    last_id: u32,
}

/// An open document. Positions are UTF-16.
#[derive(Clone)]
pub(crate) struct Document {
    pub(crate) uri: String,
    pub(crate) text: String,
    pub(crate) version: i32,
}

impl Document {
    /// Finds the text `marked` in the document, and gives the position of its `|`. If it has no
    /// `|`, this is the position of its start.
    #[track_caller]
    pub(crate) fn position(&self, marked: &str) -> Value {
        let (before, after) = marked.split_once('|').unwrap_or(("", marked));
        let found = self
            .text
            .find(&[before, after].concat())
            .unwrap_or_else(|| panic!("no `{marked}` in the text"));
        self.position_of(found + before.len())
    }

    pub(crate) fn position_of(&self, offset: usize) -> Value {
        let lines: Vec<_> = self.text[..offset].split('\n').collect();
        json!({ "line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count() })
    }

    #[track_caller]
    pub(crate) fn offset(&self, position: &Value) -> usize {
        let line = position["line"].as_u64().unwrap() as usize;
        let character = position["character"].as_u64().unwrap() as usize;

        let start: usize = self
            .text
            .split_inclusive('\n')
            .take(line)
            .map(str::len)
            .sum();
        let units: Vec<_> = self.text[start..].encode_utf16().take(character).collect();
        start + String::from_utf16(&units).unwrap().len()
    }

    /// The text in a range of the protocol.
    pub(crate) fn slice(&self, range: &Value) -> &str {
        &self.text[self.offset(&range["start"])..self.offset(&range["end"])]
    }

    fn marks(&self, diagnostics: &[Value]) -> Vec<String> {
        let mark = |diagnostic: &Value| {
            let code = diagnostic["code"].as_str().unwrap();
            format!("{code}: {}", self.slice(&diagnostic["range"]))
        };
        diagnostics.iter().map(mark).collect()
    }

    /// The text after a list of `TextEdit`s.
    pub(crate) fn edited(&self, edits: &Value) -> String {
        let mut edits: Vec<_> = edits.as_array().unwrap().iter().collect();
        edits.sort_by_key(|edit| self.offset(&edit["range"]["start"]));

        // From the last edit to the first, so that the offsets stay right.
        let mut text = self.text.clone();
        for edit in edits.into_iter().rev() {
            let start = self.offset(&edit["range"]["start"]);
            let end = self.offset(&edit["range"]["end"]);
            text.replace_range(start..end, edit["newText"].as_str().unwrap());
        }
        text
    }

    /// The parameters of a request about the whole document.
    pub(crate) fn whole(&self) -> Value {
        let range =
            json!({ "start": self.position_of(0), "end": self.position_of(self.text.len()) });
        json!({ "textDocument": { "uri": self.uri }, "range": range })
    }

    /// The parameters of a request at [`Self::position`].
    #[track_caller]
    pub(crate) fn at(&self, marked: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri }, "position": self.position(marked) })
    }
}

/// One JSON object with the fields of both.
pub(crate) fn with(mut object: Value, more: Value) -> Value {
    object
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    object
}

/// Like [`with`] at every depth, except that an empty object in `more` replaces what was there.
fn merged(mut base: Value, more: Value) -> Value {
    for (name, new) in more.as_object().unwrap() {
        let goes_deeper = base[name].is_object() && new.is_object() && *new != json!({});
        base[name] = if goes_deeper {
            merged(base[name].take(), new.clone())
        } else {
            new.clone()
        };
    }
    base
}

/// What a present-day editor announces about the forms of answers.
pub(crate) fn usual_capabilities() -> Value {
    let formats = json!(["markdown", "plaintext"]);
    let kinds = json!({ "valueSet": (1..=25).collect::<Vec<_>>() });
    json!({
        "textDocument": {
            "hover": { "contentFormat": formats },
            "completion": { "completionItem": { "documentationFormat": formats }, "completionItemKind": kinds },
            "signatureHelp": { "signatureInformation": {
                "documentationFormat": formats,
                "parameterInformation": { "labelOffsetSupport": true },
                "activeParameterSupport": true,
            } },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds },
            "publishDiagnostics": { "relatedInformation": true, "tagSupport": { "valueSet": [1, 2] } },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix", "refactor"] } } },
            "rename": { "prepareSupport": true },
        },
        "workspace": { "symbol": { "symbolKind": kinds } },
    })
}

fn read_frame(output: &mut impl BufRead) -> Option<Value> {
    let headers: Vec<_> = output
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = headers
        .iter()
        .find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok())?;

    let mut body = vec![0; length];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

impl Client {
    /// A server whose workspace holds these files.
    pub(crate) fn start(files: &[(&str, &str)]) -> Self {
        Self::start_with(files, json!({}))
    }

    /// `parameters` are [`merged`] into those of `initialize`.
    pub(crate) fn start_with(files: &[(&str, &str)], parameters: Value) -> Self {
        Self::start_command(&[GLASSC, "lsp"], Folder::with(files), parameters)
    }

    pub(crate) fn start_command(command: &[&str], folder: Folder, parameters: Value) -> Self {
        let mut this = Self::spawn(command, folder);
        let defaults = json!({ "capabilities": usual_capabilities(), "rootUri": this.uri("") });
        this.capabilities =
            this.request("initialize", merged(defaults, parameters))["capabilities"].take();
        this.notify("initialized", json!({}));
        this
    }

    /// A server that has not been sent `initialize`.
    pub(crate) fn spawn(command: &[&str], folder: Folder) -> Self {
        let mut server = folder
            .command(command[0])
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();

        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = channel();
        std::thread::spawn(move || {
            while let Some(message) = read_frame(&mut output) {
                if sender.send(message).is_err() {
                    break;
                }
            }
        });

        Self {
            folder,
            capabilities: Value::Null,
            server,
            settings: Value::Null,
            shown: HashMap::new(),
            incoming,
            unread: Vec::new(),
            last_id: 0,
        }
    }

    pub(crate) fn uri(&self, name: &str) -> String {
        Url::from_file_path(self.folder.path(name)).unwrap().into()
    }

    pub(crate) fn send_bytes(&mut self, bytes: &[u8]) {
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    pub(crate) fn send_body(&mut self, body: &[u8]) {
        let header = format!("Content-Length: {}\r\n\r\n", body.len());
        self.send_bytes(&[header.as_bytes(), body].concat());
    }

    fn send(&mut self, message: Value) {
        let message = with(message, json!({ "jsonrpc": "2.0" }));
        self.send_body(message.to_string().as_bytes());
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Tells the server of a change on disk to this file or folder.
    pub(crate) fn report_change(&mut self, name: &str) {
        let event = json!({ "uri": self.uri(name), "type": 2 });
        self.notify(
            "workspace/didChangeWatchedFiles",
            json!({ "changes": [event] }),
        );
    }

    /// Waits for one message. A request of the server's is answered with `null`, or with the
    /// settings.
    #[track_caller]
    fn receive(&mut self) {
        let message = match self.incoming.recv_timeout(PATIENCE) {
            Ok(message) => message,
            Err(why) => panic!("{why}: {:?}", self.unread),
        };

        match message["method"].as_str() {
            Some("textDocument/publishDiagnostics") => {
                let uri = message["params"]["uri"].as_str().unwrap();
                self.shown.insert(uri.into(), message["params"].clone());
            }
            Some("workspace/configuration") => {
                self.send(json!({ "id": message["id"], "result": [self.settings] }));
            }
            Some(_) if message.get("id").is_some() => {
                self.send(json!({ "id": message["id"], "result": null }));
            }
            _ => {}
        }
        self.unread.push(message);
    }

    /// The first message that `is_wanted`.
    #[track_caller]
    pub(crate) fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(position) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(position);
            }
            self.receive();
        }
    }

    /// Whether such a message is among those that nothing has waited for.
    pub(crate) fn has_received(&self, method: &str) -> bool {
        self.unread
            .iter()
            .any(|message| message["method"] == method)
    }

    /// The last diagnostics that have arrived for the file, which are those that an editor would
    /// show.
    pub(crate) fn shown_diagnostics(&self, uri: &str) -> Option<&[Value]> {
        Some(self.shown.get(uri)?["diagnostics"].as_array()?)
    }

    /// Waits until the last diagnostics are for the document's present version, and `are_wanted`.
    #[track_caller]
    pub(crate) fn wait_until_shown(
        &mut self,
        document: &Document,
        are_wanted: impl Fn(&[Value]) -> bool,
    ) {
        let uri = &document.uri;
        while !self.shown_diagnostics(uri).is_some_and(|shown| {
            self.shown[uri]["version"] == document.version && are_wanted(shown)
        }) {
            self.receive();
        }
    }

    #[track_caller]
    pub(crate) fn wait_for_marks(&mut self, document: &Document, marks: &[&str]) {
        self.wait_until_shown(document, |shown| document.marks(shown) == marks);
    }

    /// Sends a request, and gives its id without waiting.
    pub(crate) fn ask(&mut self, method: &str, params: Value) -> u32 {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    /// The result or the error of a request.
    #[track_caller]
    pub(crate) fn answer(&mut self, id: u32) -> Result<Value, Value> {
        let mut answer =
            self.wait_for(|message| message["id"] == id && message.get("method").is_none());
        match answer.get("error") {
            Some(error) => Err(error.clone()),
            None => Ok(answer["result"].take()),
        }
    }

    #[track_caller]
    pub(crate) fn try_request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let id = self.ask(method, params);
        self.answer(id)
    }

    #[track_caller]
    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap()
    }

    /// Opens a file of the workspace with this text. It need not be on disk.
    pub(crate) fn open(&mut self, name: &str, text: &str) -> Document {
        let language = if name.ends_with(".sy") { "sysy" } else { "c" };
        self.open_uri(&self.uri(name), language, text)
    }

    pub(crate) fn open_uri(&mut self, uri: &str, language: &str, text: &str) -> Document {
        let item = json!({ "uri": uri, "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        Document {
            uri: uri.into(),
            text: text.into(),
            version: 1,
        }
    }

    /// Replaces the first `old` in the document.
    #[track_caller]
    pub(crate) fn replace(&mut self, document: &mut Document, old: &str, new: &str) {
        let start = document.text.find(old).unwrap();
        self.change(document, start..start + old.len(), new);
    }

    pub(crate) fn insert(&mut self, document: &mut Document, offset: usize, new: &str) {
        self.change(document, offset..offset, new);
    }

    fn change(&mut self, document: &mut Document, old: std::ops::Range<usize>, new: &str) {
        let range = json!({ "start": document.position_of(old.start), "end": document.position_of(old.end) });
        document.text.replace_range(old, new);
        document.version += 1;

        let id = json!({ "uri": document.uri, "version": document.version });
        let changes = json!([{ "range": range, "text": new }]);
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": id, "contentChanges": changes }),
        );
    }

    /// The next diagnostics that are published for the document's present version.
    #[track_caller]
    pub(crate) fn diagnostics(&mut self, document: &Document) -> Vec<Value> {
        let is_ours =
            |params: &Value| params["uri"] == document.uri && params["version"] == document.version;
        let message = self.wait_for(|message| {
            message["method"] == "textDocument/publishDiagnostics" && is_ours(&message["params"])
        });
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// [`Self::diagnostics`], each as its code and the text that it marks.
    #[track_caller]
    pub(crate) fn marks(&mut self, document: &Document) -> Vec<String> {
        document.marks(&self.diagnostics(document))
    }

    /// Waits for the server to end, while its input stays open.
    pub(crate) fn exit_status(&mut self) -> Option<i32> {
        let _input = self.server.stdin.take();
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // At the end of its input the server removes its temporary files and ends.
        self.server.stdin.take();
        _ = self.server.wait();
    }
}
