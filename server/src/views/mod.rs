//! The views: what the compiler makes of a function, as lines that each know their source.
//!
//! The command line and the language server print the same text from this code.

mod answer;
mod course;
mod diff;
mod flow;
mod front;
mod machine;
mod render;

use glassc_backend::{Level, ir};
use glassc_hir::{Db, Item, NodeId, Unit};
use glassc_syntax::FileRange;

pub(crate) use self::answer::{Answer, Heading};
pub(crate) use self::diff::diff;
pub(crate) use self::machine::explain;
pub(crate) use self::render::{Format, Rendered, find, function_at, function_called};
use crate::graph::Graph;

pub(crate) struct View {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// How editors colour the text form: "asm", "ir", "c", "diff" or "text".
    pub(crate) language: &'static str,
    /// Whether its output has a [`Output::graph`].
    pub(crate) is_graph: bool,
    /// Whether it shows the IR after the pass that [`Request::pass`] names.
    pub(crate) takes_pass: bool,
    render: Render,
}

enum Render {
    /// For the whole file, each function is shown in turn.
    Function(for<'db> fn(&Request<'db>, Item<'db>) -> Result<Output, Refusal>),
    /// The view looks at [`Request::function`] itself.
    File(fn(&Request<'_>) -> Result<Output, Refusal>),
}

pub(crate) fn all() -> impl Iterator<Item = &'static View> {
    [front::VIEWS, flow::VIEWS, machine::VIEWS, course::VIEWS]
        .into_iter()
        .flatten()
}

#[derive(Clone)]
pub(crate) struct Request<'db> {
    pub(crate) db: &'db glassc_hir::Database,
    pub(crate) unit: Unit,
    pub(crate) function: Option<Item<'db>>,
    pub(crate) level: Level,
    pub(crate) pass: Option<&'db str>,
    /// Interleave source lines, and name the variables in registers.
    pub(crate) source: bool,
    /// How many registers of each class the allocator may use.
    pub(crate) registers: Option<u8>,
    /// Show the dataflow solver's rounds.
    pub(crate) rounds: bool,
    /// The dataflow view whose facts are drawn on the CFG.
    pub(crate) overlay: Option<&'db str>,
    /// The counts of a run, to draw on the CFG.
    pub(crate) profile: Option<&'db crate::run::Profile>,
}

impl<'db> Request<'db> {
    /// The whole file, with no options.
    pub(crate) fn new(db: &'db glassc_hir::Database, unit: Unit, level: Level) -> Self {
        Self {
            db,
            unit,
            function: None,
            level,
            pass: None,
            source: false,
            registers: None,
            rounds: false,
            overlay: None,
            profile: None,
        }
    }
}

#[derive(Debug)]
pub(crate) enum Refusal {
    /// The request names something that does not exist.
    BadRequest(String),
    /// The program has errors, or says something that the view cannot.
    Program(String),
}

#[derive(Default)]
pub(crate) struct Output {
    pub(crate) lines: Vec<Line>,
    pub(crate) graph: Option<Graph>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) text: String,
    pub(crate) source: Option<FileRange>,
}

impl Output {
    pub(crate) fn push(&mut self, text: impl Into<String>, source: Option<FileRange>) {
        self.lines.push(Line {
            text: text.into(),
            source,
        });
    }
}

impl Refusal {
    pub(crate) fn has_errors(db: &dyn Db, function: Item<'_>) -> Self {
        Self::Program(format!(
            "`{}` has errors, or uses a declaration that has",
            function.name(db)
        ))
    }
}

/// Turns the origins of one function's instructions into places in the file.
pub(crate) struct Origins<'db> {
    /// The function's own map, then that of each inlined function.
    maps: Vec<Option<glassc_hir::SourceMap<'db>>>,
}

impl<'db> Origins<'db> {
    /// `inlined` is [`ir::Function::inlined`].
    pub(crate) fn new(
        db: &'db dyn Db,
        function: Item<'db>,
        inlined: &[glassc_syntax::Name],
    ) -> Self {
        let callees = inlined
            .iter()
            .map(|name| glassc_hir::function_named(db, function.unit(db), name));
        Self {
            maps: std::iter::once(Some(function))
                .chain(callees)
                .map(|item| Some(glassc_hir::source_map(db, item?)))
                .collect(),
        }
    }

    pub(crate) fn range(&self, origin: ir::Origin) -> Option<FileRange> {
        Some(
            self.maps
                .get(origin.inlined as usize)?
                .as_ref()?
                .span(origin.node)
                .range,
        )
    }

    /// The line on which an origin stands, counted from 1.
    pub(crate) fn line_number(&self, text: &glassc_syntax::Text, origin: ir::Origin) -> u32 {
        self.range(origin)
            .map_or(0, |range| text.line_of(range.start) + 1)
    }

    pub(crate) fn node(&self, node: NodeId) -> Option<FileRange> {
        self.range(ir::Origin { node, inlined: 0 })
    }
}
