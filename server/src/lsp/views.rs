//! `glassc/view` and the requests and commands around it.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use super::reader::{Snapshot, error};
use super::workspace::Key;
use super::{Server, library};
use crate::config::{DialectName, Opt, RegisterLimit, TargetName};
use crate::views::{self, Answer, Diff, Format, Heading, Line, Refusal, Request, View};

/// The commands that show a view, with their titles and views.
pub(super) const COMMANDS: [(&str, &str, &str); 2] = [
    ("glassc.showAssembly", "Show assembly", "asm"),
    ("glassc.showCfg", "Show CFG", "cfg"),
];

#[derive(Clone, Copy, Default, Deserialize)]
struct Variant {
    opt: Option<Opt>,
    target: Option<TargetName>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ViewParams {
    text_document: TextDocumentIdentifier,
    #[serde(default)]
    view: String,
    position: Option<Position>,
    function: Option<String>,
    #[serde(flatten)]
    variant: Variant,
    pass: Option<String>,
    format: Option<Format>,
    source: Option<bool>,
    registers: Option<RegisterLimit>,
    rounds: Option<bool>,
    overlay: Option<String>,
    compare: Option<Variant>,
    against: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DocumentParams {
    text_document: TextDocumentIdentifier,
}

#[derive(Deserialize)]
pub(super) struct ExplainParams {
    #[serde(flatten)]
    view: ViewParams,
    line: usize,
    character: usize,
}

impl ViewParams {
    fn request<'s>(
        &'s self,
        snapshot: &'s Snapshot,
        variant: Variant,
    ) -> std::result::Result<Request<'s>, Refusal> {
        let (db, unit) = (
            &snapshot.db,
            snapshot
                .document
                .unit(variant.target.or(self.variant.target).map(Into::into)),
        );
        let level = variant
            .opt
            .or(self.variant.opt)
            .map_or(snapshot.document.settings.level(), |opt| opt.0);
        let function = match &self.function {
            Some(name) => Some(views::function_called(db, unit, name)?),
            None => self
                .position
                .and_then(|position| views::function_at(db, unit, snapshot.offset(position))),
        };
        let (source, rounds) = (
            self.source.unwrap_or_default(),
            self.rounds.unwrap_or_default(),
        );
        Ok(Request {
            function,
            pass: self.pass.as_deref(),
            source,
            registers: self.registers.or(snapshot.document.settings.registers),
            rounds,
            overlay: self.overlay.as_deref(),
            profile: snapshot.document.profile.as_deref(),
            ..Request::new(db, unit, level)
        })
    }

    /// The version that a diff starts from, if the request is for one.
    fn old_lines(
        &self,
        snapshot: &Snapshot,
        view: &View,
    ) -> std::result::Result<Option<Vec<Line>>, Refusal> {
        if let Some(variant) = self.compare {
            let old = view.output(&self.request(snapshot, variant)?, Format::Text)?;
            return Ok(Some(old.lines));
        }

        let lines = |text: &str| text.lines().map(|line| Line::new(line, None)).collect();
        Ok(self.against.as_deref().map(lines))
    }

    /// Markdown on a place in the assembly, or in a diff of it.
    fn explain(&self, snapshot: &Snapshot, line: usize, character: usize) -> Option<String> {
        let request = self.request(snapshot, Variant::default()).ok()?;
        let Some(old_lines) = self.old_lines(snapshot, views::find("asm").ok()?).ok()? else {
            return views::explain(&request, line, character);
        };

        let old = self
            .compare
            .and_then(|variant| self.request(snapshot, variant).ok());
        views::explain_diff(&request, old.as_ref(), &old_lines, line, character)
    }

    /// Does what needs the database, and returns the rest of the work: a large graph takes long to lay out.
    fn prepare(&self, snapshot: &Snapshot) -> Result<Box<dyn FnOnce() -> Answer>> {
        let invalid = |(Refusal::BadRequest(message) | Refusal::Program(message))| {
            error(ErrorCode::InvalidParams, message)
        };
        let (view, format) = (
            views::find(&self.view).map_err(invalid)?,
            self.format.unwrap_or_default(),
        );
        let request = self
            .request(snapshot, Variant::default())
            .map_err(invalid)?;
        let outputs = view
            .output(&request, format)
            .and_then(|new| Ok((new, self.old_lines(snapshot, view)?)));
        let outputs = match outputs {
            Err(Refusal::Program(problem)) => Err(problem),
            other => Ok(other.map_err(invalid)?),
        };
        let (text, encoding) = (snapshot.document.text.clone(), snapshot.encoding());
        let mut heading = Heading::new(view, &request, encoding);
        heading.version = Some(snapshot.document.version);
        Ok(Box::new(move || {
            let outcome = outputs.map(|(new, old)| match (view.draw(new, format), old) {
                (new, Some(old)) => Diff::new(&old, &new.lines, new.language).rendered(),
                (new, None) => new,
            });
            Answer::new(heading, &text, outcome, encoding)
        }))
    }
}

impl Server {
    /// The answer as JSON, for [`super::direct`].
    pub(super) async fn view(&self, params: ViewParams) -> Result<String> {
        let key = Key::of(&params.text_document.uri);
        let version = || {
            self.0
                .workspace
                .document(&key)
                .map(|document| document.version)
        };
        let (asked_at, prepare) = (version(), move |snapshot: &Snapshot| {
            params.prepare(snapshot)
        });
        let json = self
            .0
            .read_then(&key, prepare, |rest| {
                Ok(serde_json::to_string(&rest?()).unwrap_or_default())
            })
            .await?;
        // A slow answer must not follow that for a newer text.
        if version() == asked_at {
            json
        } else {
            Err(Error::content_modified())
        }
    }

    pub(super) async fn explain(&self, params: ExplainParams) -> Result<Option<Value>> {
        let key = Key::of(&params.view.text_document.uri);
        let explain = move |snapshot: &Snapshot| {
            let markdown = params
                .view
                .explain(snapshot, params.line, params.character)?;
            Some(json!({ "markdown": markdown }))
        };
        self.0.read(&key, explain).await
    }

    pub(super) async fn views(&self) -> Result<Value> {
        Ok(views::all()
            .map(|view| json!({ "name": view.name, "title": view.title, "graph": view.is_graph }))
            .collect())
    }

    pub(super) async fn options(&self, params: DocumentParams) -> Result<Value> {
        let options = |snapshot: &Snapshot| {
            let options = snapshot.file().unit.options(&snapshot.db);
            let dialect = if options.dialect == glassc_hir::Dialect::C {
                DialectName::C
            } else {
                DialectName::Sysy
            };
            let settings = &snapshot.document.settings;
            json!({
                "opt": Opt(settings.level()),
                "target": TargetName::from(options.target),
                "registers": settings.registers,
                "dialect": dialect,
            })
        };
        self.0
            .read(&Key::of(&params.text_document.uri), options)
            .await
    }

    pub(super) async fn library_text(&self, params: TextDocumentIdentifier) -> Result<Value> {
        let text = library::text(&params.uri)
            .ok_or_else(|| error(ErrorCode::InvalidParams, "there is no such built-in file"))?;
        Ok(json!({ "text": text }))
    }

    /// Serves a client that knows nothing of glassc: the view opens as a file.
    pub(super) async fn show(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let invalid = |message: String| error(ErrorCode::InvalidParams, message);
        let (.., view) = COMMANDS
            .iter()
            .find(|(name, ..)| *name == params.command)
            .ok_or_else(|| invalid(format!("there is no command `{}`", params.command)))?;
        let argument = match &params.arguments[..] {
            [uri @ Value::String(_), rest @ ..] => {
                json!({ "textDocument": { "uri": uri }, "position": rest.first() })
            }
            arguments => arguments.first().cloned().unwrap_or_default(),
        };
        let request = ViewParams::deserialize(argument).map_err(|error| {
            invalid(format!(
                "the argument is `{{textDocument, position?}}`: {error}"
            ))
        })?;
        let stem = Key::of(&request.text_document.uri)
            .path()
            .and_then(Path::file_stem)
            .unwrap_or("untitled".as_ref())
            .to_owned();
        let (key, params) = (
            Key::of(&request.text_document.uri),
            ViewParams {
                view: (*view).into(),
                ..request
            },
        );
        let answer = self
            .0
            .read_then(
                &key,
                move |it| params.prepare(it),
                |rest| rest.map(|rest| rest()),
            )
            .await??;
        let name = format!(
            "{}.{}",
            stem.display(),
            if *view == "asm" { "s" } else { "cfg.txt" }
        );
        if let Some(uri) = self
            .0
            .abilities()
            .shows_documents
            .then(|| library::temporary_file(name.as_ref(), &answer.text))
            .flatten()
        {
            let client = self.0.client.clone();
            tokio::spawn(async move {
                client
                    .show_document(ShowDocumentParams {
                        uri,
                        external: Some(false),
                        take_focus: Some(true),
                        selection: None,
                    })
                    .await
            });
        }
        Ok(serde_json::to_value(answer).ok())
    }
}
