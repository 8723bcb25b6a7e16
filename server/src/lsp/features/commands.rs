//! The commands that show a view, and the code lenses that offer them.
//!
//! glassc's own clients carry out these commands themselves. For any other client the server
//! writes the view to a file, and asks the client to open it.

use std::path::Path;

use glassc_syntax::FileRange;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::views::ViewParams;
use crate::languages::{Lens, LensCommand};
use crate::lsp::state::reader::Snapshot;
use crate::lsp::state::uris::Key;
use crate::lsp::{Server, library};

/// Shows the view that its argument names.
const SHOW_VIEW: &str = "glassc.showView";

/// A command that always shows the same view.
struct ViewCommand {
    name: &'static str,
    view: &'static str,
}

const VIEW_COMMANDS: [ViewCommand; 2] = [
    ViewCommand {
        name: "glassc.showAssembly",
        view: "asm",
    },
    ViewCommand {
        name: "glassc.showCfg",
        view: "cfg",
    },
];

pub(crate) fn view_commands() -> impl Iterator<Item = &'static str> {
    VIEW_COMMANDS
        .iter()
        .map(|command| command.name)
        .chain([SHOW_VIEW])
}

pub(super) fn has_own_command(view: &str) -> bool {
    VIEW_COMMANDS.iter().any(|command| command.view == view)
}

impl Server {
    pub(crate) async fn show(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        if view_commands().all(|name| name != params.command) {
            let message = format!("there is no command `{}`", params.command);
            return Err(Error::invalid_params(message));
        }

        let mut request = read_arguments(&params.arguments)?;
        if let Some(command) = VIEW_COMMANDS
            .iter()
            .find(|command| command.name == params.command)
        {
            request.view = command.view.into();
        }
        let ending = match request.view.as_str() {
            "asm" => "s".into(),
            view => format!("{view}.txt"),
        };

        let key = Key::of(&request.text_document.uri);
        let prepare = move |snapshot: &Snapshot| request.prepare(snapshot);
        let answer = self
            .shared
            .read_then(&key, prepare, |drawing| drawing.map(|draw| draw()))
            .await??;

        let stem = key.path().and_then(Path::file_stem);
        let stem = stem.unwrap_or("untitled".as_ref());
        let name = format!("{}.{ending}", stem.display());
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
    pub(crate) fn lenses(&self) -> Vec<CodeLens> {
        let lenses = self.language().lenses(self.file());
        lenses
            .into_iter()
            .filter_map(|lens| self.code_lens(lens))
            .collect()
    }

    /// Only a client with its own commands can run a program.
    fn code_lens(&self, lens: Lens) -> Option<CodeLens> {
        let range = self.range(FileRange::empty(lens.offset));
        let command = match lens.command {
            LensCommand::Show(view) => self.view_command(&lens.title, view, range.start),
            LensCommand::Run if self.shared.abilities().has_commands => {
                let arguments = vec![self.place(range.start)];
                Command::new(lens.title, "glassc.run".into(), Some(arguments))
            }
            LensCommand::Run => return None,
        };

        Some(CodeLens {
            range,
            command: Some(command),
            data: None,
        })
    }

    pub(super) fn view_command(&self, title: &str, view: &str, position: Position) -> Command {
        let mut argument = self.place(position);
        let name = match VIEW_COMMANDS.iter().find(|command| command.view == view) {
            Some(command) => command.name,
            None => {
                argument["view"] = view.into();
                SHOW_VIEW
            }
        };
        Command::new(title.into(), name.into(), Some(vec![argument]))
    }

    fn place(&self, position: Position) -> Value {
        json!({ "textDocument": { "uri": self.document.uri }, "position": position })
    }
}
