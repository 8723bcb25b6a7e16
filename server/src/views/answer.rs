//! A view as JSON: the answer to `glassc/view`, and what `glassc show --format json` prints.

use glassc_syntax::{Encoding, FileRange};
use serde::Serialize;

use super::{Line, Rendered, Request, View};
use crate::config::{Opt, TargetName};

#[derive(Serialize)]
pub(crate) struct Answer {
    pub(crate) text: String,
    sources: Vec<Option<Range>>,
    pub(crate) language: &'static str,
    function: Option<Function>,
    opt: Opt,
    target: TargetName,
    pub(crate) version: Option<i32>,
    problem: Option<String>,
    notice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<Vec<Node>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    passes: Option<Vec<&'static str>>,
}

#[derive(Clone, Copy, Serialize)]
struct Position {
    line: u32,
    character: u32,
}

#[derive(Clone, Copy, Serialize)]
struct Range {
    start: Position,
    end: Position,
}

#[derive(Serialize)]
struct Function {
    name: String,
    range: Range,
}

#[derive(Serialize)]
struct Node {
    id: String,
    line: usize,
    source: Option<Range>,
    sources: Vec<Option<Range>>,
    edges: Vec<Edge>,
}

#[derive(Serialize)]
struct Edge {
    to: String,
    label: String,
}

impl Answer {
    /// `outcome` is the view, or why the program has none.
    pub(crate) fn new(view: &View, request: &Request, outcome: Result<Rendered, String>, encoding: Encoding) -> Self {
        let (db, text) = (request.db, request.unit.text(request.db));
        let position = |offset| {
            let at = text.position(offset, encoding);
            Position { line: at.line, character: at.column }
        };
        let range = |range: FileRange| Range { start: position(range.start), end: position(range.end) };
        let sources = |lines: &[Line]| lines.iter().map(|line| line.source.map(range)).collect();
        let problem = outcome.as_ref().err().cloned();
        let rendered = outcome.unwrap_or_else(|text| Rendered {
            lines: vec![Line { text, source: None }],
            language: "text",
            notice: None,
            graph: None,
        });
        let nodes = rendered.graph.as_ref().map(|graph| {
            let node = |it: &crate::graph::Node| Node {
                id: it.id.clone(),
                line: it.line,
                source: it.source.map(range),
                sources: sources(&it.rows),
                edges: Vec::new(),
            };
            let mut nodes: Vec<_> = graph.nodes.iter().map(node).collect();
            graph.edges.iter().for_each(|it| {
                nodes[it.from].edges.push(Edge { to: graph.nodes[it.to].id.clone(), label: it.label.clone() })
            });
            nodes
        });
        Self {
            text: rendered.text(),
            sources: sources(&rendered.lines),
            language: rendered.language,
            function: request
                .function
                .map(|it| Function { name: it.name(db).to_string(), range: range(it.span(db).range) }),
            opt: Opt(request.level),
            target: request.unit.options(db).target.into(),
            version: None,
            problem,
            notice: rendered.notice,
            nodes,
            passes: view.takes_pass.then(|| glassc_backend::opt::pass_names(request.level).into_iter().collect()),
        }
    }
}
