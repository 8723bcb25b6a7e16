//! The views: what the compiler makes of a function, as lines that each know their source.
//!
//! The command line and the language server print the same text from this code.

mod answer;
mod course;
mod diff;
mod flow;
mod front;
mod machine;
mod origins;
mod render;

use glassc_backend::Level;
use glassc_hir::{Db, Item, Severity, Unit};
use glassc_syntax::FileRange;

pub(crate) use self::answer::{Answer, Heading};
pub(crate) use self::diff::Diff;
pub(crate) use self::machine::{explain, explain_diff};
pub(crate) use self::origins::Origins;
pub(crate) use self::render::{Format, Rendered, find, function_at, function_called};
use crate::config::RegisterLimit;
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
    pub(crate) registers: Option<RegisterLimit>,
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
    /// For inlined code, whose source is in the callee, the call that it stands for.
    pub(crate) call: Option<FileRange>,
}

impl Line {
    pub(crate) fn new(text: impl Into<String>, source: Option<FileRange>) -> Self {
        Self {
            text: text.into(),
            source,
            call: None,
        }
    }

    /// Another text that comes from the same place.
    pub(crate) fn with_text(&self, text: String) -> Self {
        Self { text, ..*self }
    }
}

impl Output {
    pub(crate) fn push(&mut self, text: impl Into<String>, source: Option<FileRange>) {
        self.lines.push(Line::new(text, source));
    }
}

impl Refusal {
    pub(crate) fn has_errors(db: &dyn Db, function: Item<'_>) -> Self {
        let header = &glassc_hir::declared(db, function).findings;
        let body = &glassc_hir::typeck(db, function).facts.findings;
        let mut severities = header.iter().chain(body).map(|finding| finding.severity);
        let has_own = function.has_syntax_errors(db)
            || severities.any(|severity| severity == Severity::Error);

        let name = function.name(db);
        Self::Program(if has_own {
            format!("`{name}` has errors")
        } else {
            format!("`{name}` uses a declaration with errors")
        })
    }
}
