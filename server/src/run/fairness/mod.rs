//! Runs a program, and tells whether the run is *fair*: whether every correct compiler gives the
//! same output and the same exit status.
//!
//! 1. The program runs as strict code. Any fault makes it unfair, even one that is usually only a
//!    warning.
//! 2. [`orders`] runs it again, with the operands of some expressions in other orders.

mod orders;

use std::io::{self, ErrorKind, Write};
use std::time::{Duration, Instant};

use glassc_backend::fairness::{self, Ambiguity, Leniency, Order};
use glassc_backend::interpret::{Site, Streams};
use glassc_backend::ir::Function;
use glassc_hir::typed::Procedure;
use glassc_hir::{Dialect, procedure};
use rustc_hash::FxHashSet;

use super::files::Source;
use super::problem::Problem;
use super::session::{Outcome, SLICE, Session};

/// What a run may use, and what counts against it.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    /// For each of the runs.
    pub(crate) time: Duration,
    /// How many basic blocks each may enter.
    pub(crate) steps: u64,
    pub(crate) output_bytes: usize,
    /// For SysY. C gets none.
    pub(crate) leniency: Leniency,
}

/// A run that ended normally, and met no undefined behaviour.
pub(crate) struct FairRun {
    pub(crate) output: Vec<u8>,
    pub(crate) status: u8,
    /// How many basic blocks it entered, rounded up.
    pub(crate) steps: u64,
    /// False if there were too many orders to try them all.
    pub(crate) tried_all_orders: bool,
}

pub(crate) enum Objection {
    /// The interpreter lacks something that the program needs.
    CannotRun(Vec<Problem>),
    Unfair(Problem),
    TooLong,
    TooMuchOutput,
}

/// `source` is a whole program, with no errors.
pub(crate) fn run_fairly(
    source: Source<'_>,
    input: &[u8],
    rules: Rules,
) -> Result<FairRun, Objection> {
    let mut referee = Referee::new(source, input, rules)?;

    let mut executed = FxHashSet::default();
    let mut run = referee.run(&[], Some(&mut executed))?;
    run.tried_all_orders = orders::compare(&mut referee, &run, &executed)?;
    Ok(run)
}

/// An order for one ambiguity.
type Choice<'a> = (&'a Ambiguity, &'a Order);

struct Referee<'db> {
    session: Session<'db>,
    procedures: Vec<Procedure<'db>>,
    /// The strict code of each procedure, with its operands in glassc's own order.
    functions: Vec<Function>,
    input: &'db [u8],
    rules: Rules,
}

impl<'db> Referee<'db> {
    fn new(source: Source<'db>, input: &'db [u8], rules: Rules) -> Result<Self, Objection> {
        let db = source.db;
        let advice = "`glassc test` takes each file for a whole program";
        let session = Session::link([source], advice).map_err(Objection::CannotRun)?;

        let items = &session.files.0[0].parts.items;
        let mut referee = Self {
            procedures: items
                .iter()
                .map(|&item| procedure(db, item).expect("it has IR"))
                .collect(),
            session,
            functions: Vec::new(),
            input,
            rules,
        };
        referee.functions = (0..referee.procedures.len())
            .map(|function| referee.lower(function, &[]))
            .collect();
        Ok(referee)
    }

    fn lower(&self, function: usize, choices: &[Choice<'_>]) -> Function {
        let Source { db, unit, .. } = self.session.files.0[0].source;
        let leniency = match unit.options(db).dialect {
            Dialect::SysY => self.rules.leniency,
            _ => Leniency::None,
        };

        let procedure = self.procedures[function];
        fairness::lower(procedure, unit.code_options(db), leniency, choices)
            .expect("a function that has IR has strict IR")
    }

    /// Links strict code that takes these orders.
    fn link(&mut self, choices: &[Choice<'_>]) -> Result<(), Objection> {
        let mut changed = Vec::new();
        for own in choices.chunk_by(|first, second| first.0.function == second.0.function) {
            let function = own[0].0.function;
            changed.push((function, self.lower(function, own)));
        }

        let mut functions: Vec<_> = self.functions.iter().collect();
        for (position, function) in &changed {
            functions[*position] = function;
        }
        (self.session.link_strictly(&functions)).map_err(Objection::CannotRun)
    }

    /// One run. `choices` are sorted by their functions. `executed` gets the sites that ran.
    fn run(
        &mut self,
        choices: &[Choice<'_>],
        mut executed: Option<&mut FxHashSet<Site>>,
    ) -> Result<FairRun, Objection> {
        self.link(choices)?;

        let mut output = Capture::new(self.rules.output_bytes);
        let streams = Streams {
            input: &mut { self.input },
            output: &mut output,
            errors: &mut io::sink(),
        };

        let start = Instant::now();
        let mut steps = 0;
        let mut fault = None;
        let outcome = self.session.run(streams, |process, problems, has_ended| {
            if has_ended && let Some(sites) = &mut executed {
                let counts = process.instruction_counts();
                sites.extend(counts.filter(|&(_, count)| count > 0).map(|(site, _)| site));
            }

            steps += SLICE;
            fault = problems.into_iter().next();
            fault.is_none() && steps < self.rules.steps && start.elapsed() < self.rules.time
        });

        match (fault, outcome) {
            (Some(problem), _) => Err(objection(problem)),
            (None, Outcome::Exit(status)) => Ok(FairRun {
                output: output.bytes,
                status,
                steps,
                tried_all_orders: false,
            }),
            (None, Outcome::OutputClosed) => Err(Objection::TooMuchOutput),
            (None, _) => Err(Objection::TooLong),
        }
    }
}

fn objection(mut problem: Problem) -> Objection {
    problem.is_error = true;
    match problem.code.as_str() {
        "unsupported" => return Objection::CannotRun(vec![problem]),
        // The checks of strict code fail as a misused function of the library does.
        "library" => problem.code = "undefined".into(),
        _ => {}
    }
    Objection::Unfair(problem)
}

/// A program's output, up to a limit.
pub(crate) struct Capture {
    pub(crate) bytes: Vec<u8>,
    pub(crate) is_full: bool,
    limit: usize,
}

impl Capture {
    pub(crate) fn new(limit: usize) -> Self {
        Self {
            bytes: Vec::new(),
            is_full: false,
            limit,
        }
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_full |= self.bytes.len() + bytes.len() > self.limit;
        if self.is_full {
            Err(ErrorKind::StorageFull.into())
        } else {
            self.bytes.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
