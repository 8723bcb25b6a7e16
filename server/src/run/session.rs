//! One run of a file on the interpreter.

use glassc_backend::interpret::{End, Fault, Process, Program, Streams};
use glassc_backend::queries::middle::checked_ir;
use glassc_hir::{Db, Unit};

use super::{Parts, Problem};

/// How many blocks run between two looks from outside.
const SLICE: u64 = 1 << 14;

pub(crate) struct Session<'db> {
    pub(super) parts: Parts<'db>,
    program: Program,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Exit(u8),
    Fault,
    OutputClosed,
    Stopped,
}

impl<'db> Session<'db> {
    /// The file must have no errors.
    pub(crate) fn link(db: &'db dyn Db, unit: Unit) -> Result<Self, Vec<Problem>> {
        let parts = Parts::gather(db, unit, checked_ir);
        match Program::link(&parts.functions, &parts.objects) {
            Ok(program) => Ok(Self { parts, program }),
            Err(missing) => Err(missing
                .iter()
                .map(|missing| Problem::missing(&parts, missing))
                .collect()),
        }
    }

    /// `watch` is called many times a second with the new problems, and with whether the program has ended.
    /// It answers whether to go on.
    pub(crate) fn run<'p>(
        &'p self,
        streams: Streams<'p>,
        mut watch: impl FnMut(&Process<'_>, Vec<Problem>, bool) -> bool,
    ) -> Outcome {
        let mut process = Process::new(&self.program, streams);
        if is_memory_limited() {
            process.expect_scarce_memory();
        }

        let problem = |report: &_, is_error| Problem::new(&self.parts, report, is_error);
        loop {
            let end = process.run_for(SLICE);
            let mut problems: Vec<_> = process
                .take_warnings()
                .iter()
                .map(|report| problem(report, false))
                .collect();
            let outcome = end.map(|end| match end {
                End::Exit(status) => Outcome::Exit(status as u8),
                End::Fault(report) if report.fault == Fault::OutputClosed => Outcome::OutputClosed,
                End::Fault(report) => {
                    problems.push(problem(&report, true));
                    Outcome::Fault
                }
            });
            let goes_on = watch(&process, problems, outcome.is_some());
            if let Some(outcome) = outcome.or((!goes_on).then_some(Outcome::Stopped)) {
                return outcome;
            }
        }
    }
}

/// Whether `ulimit` has limited the memory of this process.
#[cfg(unix)]
fn is_memory_limited() -> bool {
    use rustix::process::{Resource, getrlimit};

    [Resource::As, Resource::Data]
        .into_iter()
        .any(|resource| getrlimit(resource).current.is_some())
}

#[cfg(not(unix))]
fn is_memory_limited() -> bool {
    false
}
