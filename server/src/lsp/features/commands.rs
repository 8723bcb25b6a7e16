//! The commands "Show assembly" and "Show CFG", and the code lenses that offer them.
//!
//! glassc's own clients carry out these commands themselves. For any other client the server
//! writes the view to a file, and asks the client to open it.

use std::path::Path;

use glassc_syntax::FileRange;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::library;
use super::views::ViewParams;
use crate::lsp::Server;
use crate::lsp::state::reader::Snapshot;
use crate::lsp::state::uris::Key;

/// A command that shows a view.
pub(crate) struct ViewCommand {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    view: &'static str,
    /// The ending of the file in which the view opens.
    ending: &'static str,
}

pub(crate) const VIEW_COMMANDS: [ViewCommand; 2] = [
    ViewCommand {
        name: "glassc.showAssembly",
        title: "Show assembly",
        view: "asm",
        ending: "s",
    },
    ViewCommand {
        name: "glassc.showCfg",
        title: "Show CFG",
        view: "cfg",
        ending: "cfg.txt",
    },
];

impl Server {
    pub(crate) async fn show(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let Some(command) = VIEW_COMMANDS
            .iter()
            .find(|command| command.name == params.command)
        else {
            let message = format!("there is no command `{}`", params.command);
            return Err(Error::invalid_params(message));
        };
        let mut request = read_arguments(&params.arguments)?;
        request.view = command.view.into();

        let key = Key::of(&request.text_document.uri);
        let prepare = move |snapshot: &Snapshot| request.prepare(snapshot);
        let answer = self
            .shared
            .read_then(&key, prepare, |drawing| drawing.map(|draw| draw()))
            .await??;

        let stem = key.path().and_then(Path::file_stem);
        let stem = stem.unwrap_or("untitled".as_ref());
        let name = format!("{}.{}", stem.display(), command.ending);
        self.open_as_file(&name, &answer.text);
        Ok(serde_json::to_value(answer).ok())
    }

    fn open_as_file(&self, name: &str, text: &str) {
        if !self.shared.abilities().shows_documents {
            return;
        }
        let Some(uri) = library::temporary_file(name.as_ref(), text) else {
            return;
        };

        let params = ShowDocumentParams {
            uri,
            external: Some(false),
            take_focus: Some(true),
            selection: None,
        };
        let client = self.shared.client.clone();
        tokio::spawn(async move { client.show_document(params).await });
    }
}

/// The arguments are `[{textDocument, position?}]`, or else `[uri, position?]`.
fn read_arguments(arguments: &[Value]) -> Result<ViewParams> {
    let argument = match arguments {
        [uri @ Value::String(_), rest @ ..] => {
            json!({ "textDocument": { "uri": uri }, "position": rest.first() })
        }
        _ => arguments.first().cloned().unwrap_or_default(),
    };

    ViewParams::deserialize(argument).map_err(|cause| {
        let message = format!("the argument is `{{textDocument, position?}}`: {cause}");
        Error::invalid_params(message)
    })
}

impl Snapshot {
    /// The commands that an editor shows above each function.
    pub(crate) fn lenses(&self) -> Vec<CodeLens> {
        let file = self.file();
        let mut lenses = Vec::new();

        for function in glassc_hir::functions(file.db, file.unit) {
            if function.in_header(file.db) {
                continue;
            }
            let range = self.range(FileRange::empty(function.span(file.db).range.start));
            let lens = |title, name| CodeLens {
                range,
                command: Some(self.command(title, name, range.start)),
                data: None,
            };

            lenses.extend(VIEW_COMMANDS.map(|command| lens(command.title, command.name)));
            if function.name(file.db) == "main" && self.shared.abilities().has_commands {
                lenses.push(lens("Run", "glassc.run"));
            }
        }
        lenses
    }

    pub(crate) fn command(&self, title: &str, name: &str, position: Position) -> Command {
        let argument =
            json!({ "textDocument": { "uri": self.document.uri }, "position": position });
        Command::new(title.into(), name.into(), Some(vec![argument]))
    }
}
