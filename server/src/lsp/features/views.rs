//! `glassc/view`, and the small requests around it. `docs/protocol.md` lists their parameters.

use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use crate::config::{DialectName, Opt, RegisterLimit, TargetName};
use crate::languages;
use crate::lsp::convert::error;
use crate::lsp::state::reader::Snapshot;
use crate::lsp::state::workspace::Key;
use crate::lsp::{Server, library};
use crate::views::{
    self, Answer, Diff, Focus, Format, Heading, Line, Refusal, Request, Sample, View,
};

/// The part of an answer that needs no database. Laying out a large graph takes long, and no edit
/// should have to wait for it.
type Drawing = Box<dyn FnOnce() -> Answer>;

/// Which compilation to look at. What is left out comes from the settings.
#[derive(Clone, Default, Deserialize)]
struct Variant {
    opt: Option<Opt>,
    target: Option<TargetName>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ViewParams {
    pub(crate) text_document: TextDocumentIdentifier,
    #[serde(default)]
    pub(crate) view: String,
    position: Option<Position>,
    #[serde(alias = "rule")]
    function: Option<String>,
    input: Option<Sample>,
    method: Option<String>,
    #[serde(flatten)]
    variant: Variant,
    pass: Option<String>,
    node: Option<String>,
    step: Option<usize>,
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
pub(crate) struct DocumentParams {
    text_document: TextDocumentIdentifier,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ViewsParams {
    text_document: Option<TextDocumentIdentifier>,
}

#[derive(Deserialize)]
pub(crate) struct ExplainParams {
    #[serde(flatten)]
    view: ViewParams,
    line: usize,
    character: usize,
}

impl ViewParams {
    /// Does the work that needs the database, and returns the rest.
    pub(crate) fn prepare(&self, snapshot: &Snapshot) -> Result<Drawing> {
        let view = languages::find_view(snapshot.language(), &self.view).map_err(invalid_params)?;
        let format = self.format.unwrap_or_default();
        let request = self
            .request(snapshot, view, Variant::default())
            .map_err(invalid_params)?;

        // A fault in the request is an error. A fault in the program is part of the answer.
        let outputs = view
            .output(&request, format)
            .and_then(|new| Ok((new, self.old_lines(snapshot, view)?)));
        let outputs = match outputs {
            Ok(outputs) => Ok(outputs),
            Err(Refusal::Program(problem)) => Err(problem),
            Err(refusal) => return Err(invalid_params(refusal)),
        };

        let text = snapshot.document.text.clone();
        let encoding = snapshot.encoding();
        let mut heading = Heading::new(view, &request, snapshot.language().is_compiled(), encoding);
        heading.version = Some(snapshot.document.version);

        Ok(Box::new(move || {
            let outcome = outputs.map(|(output, old_lines)| {
                let new = view.draw(output, format);
                match old_lines {
                    Some(old) => Diff::new(&old, &new.lines, new.language).rendered(),
                    None => new,
                }
            });
            Answer::new(heading, &text, outcome, encoding)
        }))
    }

    fn request<'s>(
        &'s self,
        snapshot: &'s Snapshot,
        view: &View,
        variant: Variant,
    ) -> std::result::Result<Request<'s>, Refusal> {
        let document = &snapshot.document;
        let target = variant.target.or(self.variant.target.clone());
        let opt = variant.opt.or(self.variant.opt);
        let opt = opt.unwrap_or(document.settings.opt());
        let unit = document.unit_for(&snapshot.db, target, opt.goal());

        let whole_file = Request {
            sample: self.input.as_ref().map(Sample::text),
            method: self.method.as_deref(),
            pass: self.pass.as_deref(),
            node: self.node.as_deref(),
            step: self.step,
            source: self.source.unwrap_or_default(),
            registers: self.registers.or(document.settings.registers),
            rounds: self.rounds.unwrap_or_default(),
            overlay: self.overlay.as_deref(),
            profile: document.profile.as_deref(),
            unit,
            level: opt.level(),
            ..Request::new(snapshot.file())
        };

        // A sample goes through the whole grammar or lexer, wherever the cursor is.
        let position = self.position.filter(|_| !view.takes_sample);
        let focus = match (&self.function, position) {
            (Some(name), _) => Focus::Name(name),
            (None, Some(position)) => Focus::Cursor(snapshot.offset(position)),
            (None, None) => return Ok(whole_file),
        };
        snapshot.language().focus(whole_file, focus)
    }

    /// The version that a diff starts from, if the request is for one.
    fn old_lines(
        &self,
        snapshot: &Snapshot,
        view: &View,
    ) -> std::result::Result<Option<Vec<Line>>, Refusal> {
        if let Some(variant) = self.compare.clone() {
            let old = view.output(&self.request(snapshot, view, variant)?, Format::Text)?;
            return Ok(Some(old.lines));
        }

        let lines = |text: &str| text.lines().map(|line| Line::new(line, None)).collect();
        Ok(self.against.as_deref().map(lines))
    }

    /// Markdown on a place in the assembly, or in a diff of it.
    fn explain(&self, snapshot: &Snapshot, line: usize, character: usize) -> Option<String> {
        let assembly = languages::find_view(snapshot.language(), "asm").ok()?;
        let request = self.request(snapshot, assembly, Variant::default()).ok()?;
        let Some(old_lines) = self.old_lines(snapshot, assembly).ok()? else {
            return views::explain(&request, line, character);
        };

        let old = self
            .compare
            .clone()
            .and_then(|variant| self.request(snapshot, assembly, variant).ok());
        views::explain_diff(&request, old.as_ref(), &old_lines, line, character)
    }
}

/// An entry of the answer to `glassc/views`.
fn describe(view: &View) -> Value {
    let languages = languages::with_view(view.name).map(|language| language.name());
    json!({
        "name": view.name,
        "title": view.title,
        "graph": view.is_graph,
        "languages": languages.collect::<Vec<_>>(),
        "takesInput": view.takes_sample,
        "methods": view.methods,
    })
}

fn invalid_params(refusal: Refusal) -> Error {
    let (Refusal::BadRequest(message) | Refusal::Program(message)) = refusal;
    Error::invalid_params(message)
}

impl Server {
    /// Gives the answer as the text of its JSON, which `transport::direct` sends as it is.
    pub(crate) async fn view(&self, params: ViewParams) -> Result<String> {
        let key = Key::of(&params.text_document.uri);
        let version = || Some(self.shared.workspace.document(&key)?.version);
        let asked_at = version();

        let prepare = move |snapshot: &Snapshot| params.prepare(snapshot);
        let finish = |drawing: Result<Drawing>| {
            let answer = drawing?();
            Ok(serde_json::to_string(&answer).unwrap_or_default())
        };
        let json = self.shared.read_then(&key, prepare, finish).await?;

        // A slow answer must not arrive after the answer for a newer text.
        if version() != asked_at {
            return Err(Error::content_modified());
        }
        json
    }

    pub(crate) async fn explain(&self, params: ExplainParams) -> Result<Option<Value>> {
        let key = Key::of(&params.view.text_document.uri);
        let explain = move |snapshot: &Snapshot| {
            let markdown = params
                .view
                .explain(snapshot, params.line, params.character)?;
            Some(json!({ "markdown": markdown }))
        };
        self.shared.read(&key, explain).await
    }

    /// Without an open document, these are the views of C and SysY.
    pub(crate) async fn views(&self, params: ViewsParams) -> Result<Value> {
        let key = params.text_document.map(|document| Key::of(&document.uri));
        let document = key.and_then(|key| self.shared.workspace.document(&key));
        let language = document.map_or(languages::DEFAULT, |document| document.language());
        Ok(language.views().into_iter().map(describe).collect())
    }

    pub(crate) async fn options(&self, params: DocumentParams) -> Result<Value> {
        let options = |snapshot: &Snapshot| {
            let language = snapshot.language();
            if !language.is_compiled() {
                return json!({ "language": language.name() });
            }

            let options = snapshot.file().unit.options(&snapshot.db);
            let dialect = if options.dialect == glassc_hir::Dialect::C {
                DialectName::C
            } else {
                DialectName::Sysy
            };
            let settings = &snapshot.document.settings;
            json!({
                "opt": settings.opt(),
                "target": snapshot.document.settings.target.clone().unwrap_or_default(),
                "registers": settings.registers,
                "dialect": dialect,
            })
        };
        self.shared
            .read(&Key::of(&params.text_document.uri), options)
            .await
    }

    pub(crate) async fn library_text(&self, params: TextDocumentIdentifier) -> Result<Value> {
        let text = library::text(&params.uri)
            .ok_or_else(|| error(ErrorCode::InvalidParams, "there is no such built-in file"))?;
        Ok(json!({ "text": text }))
    }
}
