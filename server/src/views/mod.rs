//! The views: what the compiler makes of a function, as lines that each know their source.
//!
//! A view is a function from a [`Request`] to an [`Output`]. To add one, write that function and
//! add a line to the table `VIEWS` of its group:
//!
//! - `front`: tokens, the syntax trees, the symbol table and the typed tree.
//! - `flow`: the IR and its analyses.
//! - `machine`: registers, the frame and the assembly.
//! - `course`: the forms that compiler courses use.
//! - `tree`: the tree IR of the Tiger book, and its stages.
//! - `grammar`: a grammar's sets, tables and parses.
//!
//! The views of a lexer have the same types, and are in its folder of `languages`.
//!
//! The command line and the language server then take the same steps. `lookup` and `subject` find the
//! function or the rule, `render` runs the view, and `answer` turns the result into JSON. `diff` compares
//! two results. `origins` and `columns` help the views to write their lines.

mod answer;
pub(crate) mod columns;
mod course;
mod diff;
mod flow;
mod front;
pub(crate) mod grammar;
pub(crate) mod lexer;
mod lookup;
mod machine;
mod origins;
mod render;
mod sample;
mod subject;
mod tree;

use std::collections::BTreeMap;

use glassc_backend::Level;
use glassc_hir::{Database, Db, Item, Severity, Unit};
use glassc_syntax::FileRange;

pub(crate) use self::answer::{Answer, Heading};
pub(crate) use self::diff::Diff;
pub(crate) use self::flow::OF_ASSEMBLY;
pub(crate) use self::lookup::{function_at, function_called};
pub(crate) use self::machine::{explain, explain_diff};
pub(crate) use self::origins::Origins;
pub(crate) use self::render::{Format, Rendered};
pub(crate) use self::sample::Sample;
pub(crate) use self::subject::{Focus, Subject};
use crate::config::{Opt, RegisterLimit, Settings};
use crate::graph::Graph;
pub(crate) use crate::graph::Line;
use crate::ide::File;
use crate::ide::file_system::FileSystem;
use crate::run::Profile;

/// The views of C and SysY.
pub(crate) fn all() -> impl Iterator<Item = &'static View> {
    [
        front::VIEWS,
        flow::VIEWS,
        machine::VIEWS,
        course::VIEWS,
        tree::VIEWS,
    ]
    .into_iter()
    .flatten()
}

pub(crate) struct View {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// How editors colour the text form: "asm", "ir", "c", "diff" or "text".
    pub(crate) language: &'static str,
    /// Whether its output has a [`Output::graph`].
    pub(crate) is_graph: bool,
    /// Whether it shows the IR after the pass that [`Request::pass`] names.
    pub(crate) takes_pass: bool,
    /// Whether that pass may also be a stage of the code generator.
    takes_stage: bool,
    /// Whether it can pick out the node that [`Request::node`] names.
    takes_node: bool,
    /// Whether it can show the one step that [`Request::step`] names.
    takes_step: bool,
    /// Whether it works on the text in [`Request::sample`].
    pub(crate) takes_sample: bool,
    /// Whether it changes with each move of [`Request::cursor`], even inside one subject.
    pub(crate) follows_cursor: bool,
    /// What [`Request::method`] may be.
    pub(crate) methods: &'static [&'static str],
    show: Show,
}

type ShowFunction = for<'db> fn(&Request<'db>, Item<'db>) -> Result<Output, Refusal>;
type ShowFile = fn(&Request<'_>) -> Result<Output, Refusal>;

enum Show {
    Function(ShowFunction),
    File(ShowFile),
}

impl View {
    /// A view of one function. For a whole file, it is run on each function in turn.
    const fn of_function(name: &'static str, title: &'static str, show: ShowFunction) -> Self {
        Self::new(name, title, Show::Function(show))
    }

    /// A view that can show a whole file. It looks at [`Request::subject`] itself.
    pub(crate) const fn of_file(name: &'static str, title: &'static str, show: ShowFile) -> Self {
        Self::new(name, title, Show::File(show))
    }

    const fn new(name: &'static str, title: &'static str, show: Show) -> Self {
        Self {
            name,
            title,
            language: "text",
            is_graph: false,
            takes_pass: false,
            takes_stage: false,
            takes_node: false,
            takes_step: false,
            takes_sample: false,
            follows_cursor: false,
            methods: &[],
            show,
        }
    }

    pub(crate) const fn in_language(self, language: &'static str) -> Self {
        Self { language, ..self }
    }

    pub(crate) const fn with_graph(self) -> Self {
        Self {
            is_graph: true,
            ..self
        }
    }

    pub(crate) const fn taking_sample(self) -> Self {
        Self {
            takes_sample: true,
            ..self
        }
    }

    pub(crate) const fn taking_methods(self, methods: &'static [&'static str]) -> Self {
        Self { methods, ..self }
    }

    const fn following_cursor(self) -> Self {
        Self {
            follows_cursor: true,
            ..self
        }
    }

    const fn taking_pass(self) -> Self {
        Self {
            takes_pass: true,
            ..self
        }
    }

    const fn taking_stage(self) -> Self {
        Self {
            takes_stage: true,
            ..self
        }
    }

    const fn taking_node(self) -> Self {
        Self {
            takes_node: true,
            ..self
        }
    }

    const fn taking_step(self) -> Self {
        Self {
            takes_step: true,
            ..self
        }
    }
}

#[derive(Clone)]
pub(crate) struct Request<'db> {
    pub(crate) db: &'db Database,
    pub(crate) unit: Unit,
    pub(crate) settings: &'db Settings,
    pub(crate) files: &'db dyn FileSystem,
    /// The part of the file to show. `None` for the whole file.
    pub(crate) subject: Option<Subject>,
    /// Where the user points, which may be outside any subject.
    pub(crate) cursor: Option<u32>,
    /// An input for the file's scanner or parser. It has no byte order mark and no CRLF.
    pub(crate) sample: Option<&'db str>,
    /// One of [`View::methods`]. With `None`, the view chooses.
    pub(crate) method: Option<&'db str>,
    /// The subject, if it is a function of C or SysY.
    pub(crate) function: Option<Item<'db>>,
    pub(crate) level: Level,
    /// Show the IR as it is after this pass.
    pub(crate) pass: Option<&'db str>,
    /// Show only this node of the graph, with its neighbours.
    pub(crate) node: Option<&'db str>,
    /// Show the state after this step, counted from 1.
    pub(crate) step: Option<usize>,
    /// Show the source lines among the instructions, and name the variables in registers.
    pub(crate) source: bool,
    /// How many registers of each class the allocator may use.
    pub(crate) registers: Option<RegisterLimit>,
    /// Show the dataflow solver's rounds.
    pub(crate) rounds: bool,
    /// The dataflow view whose facts are drawn on the CFG.
    pub(crate) overlay: Option<&'db str>,
    /// The counts of a run, to draw on the CFG.
    pub(crate) profile: Option<&'db Profile>,
}

impl<'db> Request<'db> {
    /// The level as users write it. Its goal is the unit's.
    pub(crate) fn opt(&self) -> Opt {
        Opt::new(self.level, self.unit.code_options(self.db).goal)
    }

    /// The whole file, with no options.
    pub(crate) fn new(file: File<'db>) -> Self {
        Self {
            db: file.db,
            unit: file.unit,
            settings: file.settings,
            files: file.files,
            subject: None,
            cursor: None,
            sample: None,
            method: None,
            function: None,
            level: file.settings.level(),
            pass: None,
            node: None,
            step: None,
            source: false,
            registers: None,
            rounds: false,
            overlay: None,
            profile: None,
        }
    }

    pub(crate) fn file(&self) -> File<'db> {
        File {
            db: self.db,
            unit: self.unit,
            settings: self.settings,
            files: self.files,
        }
    }
}

#[derive(Default)]
pub(crate) struct Output {
    /// The text form, which every view has.
    pub(crate) lines: Vec<Line>,
    pub(crate) graph: Option<Graph>,
    /// Figures for a program to read, each under its name in the JSON, such as `states`.
    pub(crate) summary: Summary,
    pub(crate) offers: Offers,
}

/// What a client needs to know to ask for another part of the same view.
#[derive(Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Offers {
    /// What [`Request::node`] may be.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    node_names: Vec<String>,
    /// The highest [`Request::step`].
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<usize>,
    /// Those of the passes shown that changed the code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changed_by: Vec<&'static str>,
}

pub(crate) type Summary = BTreeMap<&'static str, usize>;

impl Output {
    pub(crate) fn text(lines: Vec<Line>) -> Self {
        Self {
            lines,
            ..Self::default()
        }
    }

    pub(crate) fn push(&mut self, text: impl Into<String>, source: Option<FileRange>) {
        self.lines.push(Line::new(text, source));
    }

    pub(crate) fn push_blank(&mut self) {
        self.push("", None);
    }

    /// A blank line, and then a line that has no source.
    pub(crate) fn start_paragraph(&mut self, text: impl Into<String>) {
        self.push_blank();
        self.push(text, None);
    }
}

/// Why there is nothing to show.
#[derive(Debug)]
pub(crate) enum Refusal {
    /// The request names something that does not exist.
    BadRequest(String),
    /// The program has errors, or does something that the view cannot express.
    Program(String),
}

impl Refusal {
    /// For a function that has no code, because of errors in it or in what it uses.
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
