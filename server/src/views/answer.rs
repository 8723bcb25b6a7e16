//! A view as JSON: the answer to `glassc/view`, and what `glassc show --format json` prints.
//!
//! `docs/protocol.md` describes the fields.

use glassc_hir::BUILT_IN_FOLDER;
use glassc_syntax::{Encoding, FileRange, Text};
use serde::Serialize;

use super::{Line, Offers, Rendered, Request, Summary, View, flow};
use crate::config::{Opt, RegisterLimit, TargetName};
use crate::graph::{EdgeKind, Graph};

#[derive(Serialize)]
pub(crate) struct Answer {
    pub(crate) text: String,
    sources: Vec<Option<Range>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    calls: Option<Vec<Option<Range>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    headers: Option<Vec<Option<HeaderPlace>>>,
    pub(crate) language: &'static str,
    #[serde(flatten)]
    heading: Heading,
    problem: Option<String>,
    notice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<Vec<Node>>,
    #[serde(skip_serializing_if = "Summary::is_empty")]
    summary: Summary,
    #[serde(flatten)]
    offers: Offers,
}

/// The part of an answer that needs the database.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Heading {
    function: Option<Function>,
    #[serde(flatten)]
    build: Option<Build>,
    pub(crate) version: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    passes: Option<Vec<&'static str>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    takes_input: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    follows_cursor: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    methods: &'static [&'static str],
}

/// What the file is compiled for.
#[derive(Serialize)]
struct Build {
    opt: Opt,
    target: TargetName,
    registers: Option<RegisterLimit>,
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
struct HeaderPlace {
    path: String,
    range: Range,
}

#[derive(Serialize)]
struct Node {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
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

impl Heading {
    pub(crate) fn new(
        view: &View,
        request: &Request,
        is_compiled: bool,
        encoding: Encoding,
    ) -> Self {
        let db = request.db;
        let converter = Converter {
            text: request.unit.text(db),
            encoding,
        };

        let function = request.subject.as_ref().map(|subject| Function {
            name: subject.name.clone(),
            range: converter.range(subject.range),
        });
        let build = || Build {
            opt: request.opt(),
            target: TargetName(request.unit.code_options(db).machine.clone()),
            registers: request.registers,
        };
        let passes = || match view.takes_stage {
            true => flow::pass_and_stage_names(request),
            false => flow::pass_names(request.level),
        };

        Self {
            function,
            build: is_compiled.then(build),
            version: None,
            passes: view.takes_pass.then(passes),
            takes_input: view.takes_sample,
            follows_cursor: view.follows_cursor,
            methods: view.methods,
        }
    }
}

impl Answer {
    /// `outcome` is the view of `text`, or the reason why the program has none.
    pub(crate) fn new(
        heading: Heading,
        text: &Text,
        outcome: Result<Rendered, String>,
        encoding: Encoding,
    ) -> Self {
        let problem = outcome.as_ref().err().cloned();
        let rendered = outcome.unwrap_or_else(|reason| Rendered {
            lines: vec![Line::new(reason, None)],
            language: "text",
            notice: None,
            graph: None,
            summary: Summary::new(),
            offers: Offers::default(),
        });

        let converter = Converter { text, encoding };
        Self {
            text: rendered.text(),
            sources: converter.sources(&rendered.lines),
            calls: converter.calls(&rendered.lines),
            headers: converter.headers(&rendered.lines),
            language: rendered.language,
            heading,
            problem,
            notice: rendered.notice,
            summary: rendered.summary,
            offers: rendered.offers,
            nodes: rendered.graph.map(|graph| converter.nodes(&graph)),
        }
    }
}

/// Turns offsets in the file into the protocol's lines and characters.
struct Converter<'a> {
    text: &'a Text,
    encoding: Encoding,
}

impl Converter<'_> {
    fn position(&self, offset: u32) -> Position {
        let position = self.text.position(offset, self.encoding);
        Position {
            line: position.line,
            character: position.column,
        }
    }

    fn range(&self, range: FileRange) -> Range {
        Range {
            start: self.position(range.start),
            end: self.position(range.end),
        }
    }

    fn optional_range(&self, range: Option<FileRange>) -> Option<Range> {
        range.map(|range| self.range(range))
    }

    fn sources(&self, lines: &[Line]) -> Vec<Option<Range>> {
        let source = |line: &Line| self.optional_range(line.source);
        lines.iter().map(source).collect()
    }

    /// `None` if no line is inlined code.
    fn calls(&self, lines: &[Line]) -> Option<Vec<Option<Range>>> {
        if lines.iter().all(|line| line.call.is_none()) {
            return None;
        }
        let call = |line: &Line| self.optional_range(line.call);
        Some(lines.iter().map(call).collect())
    }

    /// `None` if no line comes from a header.
    fn headers(&self, lines: &[Line]) -> Option<Vec<Option<HeaderPlace>>> {
        if lines.iter().all(|line| line.header.is_none()) {
            return None;
        }
        Some(lines.iter().map(|line| self.header_place(line)).collect())
    }

    /// A built-in header has no path that an editor could open.
    fn header_place(&self, line: &Line) -> Option<HeaderPlace> {
        let location = line.header.as_ref()?;
        let header = location.header.as_ref()?;
        if header.path.starts_with(BUILT_IN_FOLDER) {
            return None;
        }

        let in_header = Converter {
            text: &header.text,
            encoding: self.encoding,
        };
        Some(HeaderPlace {
            path: header.path.to_str()?.into(),
            range: in_header.range(location.range),
        })
    }

    fn nodes(&self, graph: &Graph) -> Vec<Node> {
        let mut nodes = Vec::new();
        for node in &graph.nodes {
            nodes.push(Node {
                id: node.id.clone(),
                name: node.name.clone(),
                line: node.line,
                source: self.optional_range(node.source),
                sources: self.sources(&node.rows),
                calls: self.calls(&node.rows),
                edges: Vec::new(),
            });
        }

        for edge in graph.edges.iter().filter(|it| it.kind != EdgeKind::Faint) {
            nodes[edge.from].edges.push(Edge {
                to: graph.nodes[edge.to].id.clone(),
                label: edge.label.clone(),
            });
        }
        nodes
    }
}
