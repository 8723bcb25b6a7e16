//! The limits of a test's run, and what its end means.

use std::time::Duration;

use indicatif::HumanCount;

use super::{Finding, Step, transcript};
use crate::run::{Capture, Outcome, Problem};

/// A program that prints without end must not use up the memory.
pub(crate) const MAX_OUTPUT_BYTES: usize = 256 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// For the compiler, and again for the run.
    pub(crate) time: Duration,
    /// Where the program is known to be short, this ends an endless loop much sooner.
    pub(crate) instructions: u64,
}

impl Limits {
    pub(crate) fn of_time(time: Duration) -> Self {
        Self {
            time,
            instructions: u64::MAX,
        }
    }

    pub(crate) fn out_of_time(self, step: Step) -> Finding {
        let seconds = self.time.as_secs();
        let message = format!("it did not end in {seconds} s; --timeout gives it longer");
        Finding::new(step, "timeout", message)
    }

    pub(super) fn out_of_instructions(self) -> Finding {
        let count = HumanCount(self.instructions);
        let message = format!("it did not end in {count} instructions, far more than it needs");
        Finding::new(Step::Run, "timeout", message)
    }

    pub(crate) fn out_of_room(step: Step) -> Finding {
        let message = format!("it printed more than {} MiB", MAX_OUTPUT_BYTES >> 20);
        Finding::new(step, "flood", message)
    }
}

/// What is left of any run.
pub(crate) struct Ending {
    pub(crate) outcome: Outcome,
    pub(crate) output: Capture,
    /// The warnings, and after [`Outcome::Fault`], the error.
    pub(crate) problems: Vec<Problem>,
}

/// A run that ended normally.
pub(crate) struct Run {
    pub(crate) transcript: Vec<u8>,
    pub(crate) warnings: String,
    /// Only the simulator has this.
    pub(crate) cost: Option<Cost>,
}

pub(crate) struct Cost {
    pub(crate) cycles: u64,
    pub(crate) machine: glassc_hir::Machine,
}

impl Ending {
    /// `headline` stands above the report of a fault.
    pub(crate) fn judge(self, headline: &str, limits: Limits) -> Result<Run, Finding> {
        match self.outcome {
            _ if self.output.is_full => Err(Limits::out_of_room(Step::Run)),
            Outcome::OutputClosed => Err(Limits::out_of_room(Step::Run)),
            Outcome::Stopped => Err(limits.out_of_time(Step::Run)),
            Outcome::Fault => Err(Finding::of_problems(Step::Run, headline, &self.problems)),
            Outcome::Exit(status) => Ok(Run {
                transcript: transcript::of_run(self.output.bytes, status),
                warnings: self.problems.iter().map(Problem::render).collect(),
                cost: None,
            }),
        }
    }
}
