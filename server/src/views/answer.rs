//! A view as JSON: the answer to `glassc/view`, and what `glassc show --format json` prints.

use glassc_syntax::{Encoding, FileRange, Text};
use serde::Serialize;

use super::{Line, Rendered, Request, View};
use crate::config::{Opt, RegisterLimit, TargetName};

#[derive(Serialize)]
pub(crate) struct Answer {
    pub(crate) text: String,
    sources: Vec<Option<Range>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    calls: Option<Vec<Option<Range>>>,
    pub(crate) language: &'static str,
    #[serde(flatten)]
    heading: Heading,
    problem: Option<String>,
    notice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<Vec<Node>>,
}

/// The part of an answer that needs the database.
#[derive(Serialize)]
pub(crate) struct Heading {
    function: Option<Function>,
    opt: Opt,
    target: TargetName,
    registers: Option<RegisterLimit>,
    pub(crate) version: Option<i32>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    calls: Option<Vec<Option<Range>>>,
    edges: Vec<Edge>,
}

#[derive(Serialize)]
struct Edge {
    to: String,
    label: String,
}

impl Range {
    fn new(text: &Text, range: FileRange, encoding: Encoding) -> Self {
        let [start, end] = [range.start, range.end].map(|offset| {
            let at = text.position(offset, encoding);
            Position {
                line: at.line,
                character: at.column,
            }
        });
        Self { start, end }
    }
}

impl Heading {
    pub(crate) fn new(view: &View, request: &Request, encoding: Encoding) -> Self {
        let &Request {
            db,
            unit,
            function,
            level,
            ..
        } = request;
        let range = |range| Range::new(unit.text(db), range, encoding);
        Self {
            function: function.map(|it| Function {
                name: it.name(db).to_string(),
                range: range(it.span(db).range),
            }),
            opt: Opt(level),
            target: unit.options(db).target.into(),
            registers: request.registers,
            version: None,
            passes: view
                .takes_pass
                .then(|| glassc_backend::opt::pass_names(level)),
        }
    }
}

impl Answer {
    /// `outcome` is the view of `text`, or why the program has none.
    pub(crate) fn new(
        heading: Heading,
        text: &Text,
        outcome: Result<Rendered, String>,
        encoding: Encoding,
    ) -> Self {
        let range = |range| Range::new(text, range, encoding);
        let sources = |lines: &[Line]| lines.iter().map(|line| line.source.map(range)).collect();
        let calls = |lines: &[Line]| {
            let has_any = lines.iter().any(|line| line.call.is_some());
            has_any.then(|| lines.iter().map(|line| line.call.map(range)).collect())
        };
        let problem = outcome.as_ref().err().cloned();
        let rendered = outcome.unwrap_or_else(|text| Rendered {
            lines: vec![Line::new(text, None)],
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
                calls: calls(&it.rows),
                edges: Vec::new(),
            };
            let mut nodes: Vec<_> = graph.nodes.iter().map(node).collect();
            graph.edges.iter().for_each(|it| {
                nodes[it.from].edges.push(Edge {
                    to: graph.nodes[it.to].id.clone(),
                    label: it.label.clone(),
                })
            });
            nodes
        });
        Self {
            text: rendered.text(),
            sources: sources(&rendered.lines),
            calls: calls(&rendered.lines),
            language: rendered.language,
            heading,
            problem,
            notice: rendered.notice,
            nodes,
        }
    }
}
