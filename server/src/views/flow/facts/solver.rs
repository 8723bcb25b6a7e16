//! Runs the dataflow solver for a view, and records the steps that it takes.

use std::ops::ControlFlow;

use glassc_backend::Checkpoint;
use glassc_backend::analysis::{self, Analysis, Direction, Solution, Visit};
use glassc_backend::ir::{Block, Reg};

use crate::views::flow::blocks::Flow;

const MAX_STEPS_SHOWN: usize = 2000;

pub(super) struct Solver<'a> {
    pub(super) flow: &'a Flow<'a>,
    pub(super) records_steps: bool,
    /// Gives up the work if the file has changed.
    pub(super) checkpoint: Checkpoint<'a>,
}

pub(super) struct Solved<F> {
    pub(super) solution: Solution<F>,
    pub(super) steps: Steps,
}

#[derive(Default)]
pub(crate) struct Steps {
    /// The first steps, if they were asked for.
    pub(crate) shown: Vec<Step>,
    pub(crate) left_out: usize,
}

/// One visit to a block.
pub(crate) struct Step {
    pub(crate) round: usize,
    pub(crate) block: Block,
    /// Its `in` and `out`, or `None` if neither changed.
    pub(crate) sets: Option<String>,
}

impl Solver<'_> {
    /// `write` gives the text of a set.
    pub(super) fn solve<A: Analysis>(
        &self,
        analysis: &A,
        write: impl Fn(&A::Fact) -> String,
    ) -> Solved<A::Fact> {
        let mut steps = Steps::default();
        let solution = analysis::solve_watched(&self.flow.cfg, analysis, |visit| {
            (self.checkpoint)();
            if self.records_steps && steps.shown.len() < MAX_STEPS_SHOWN {
                steps.shown.push(step(&visit, analysis.direction(), &write));
            } else {
                steps.left_out += 1;
            }
            ControlFlow::Continue(())
        });

        Solved {
            solution: solution.expect("nothing stops the solver"),
            steps,
        }
    }

    /// A test for the registers that are worth showing: variables, and temporaries that are live
    /// at the end of a block. Facts about the other temporaries would bury the interesting ones.
    pub(super) fn notable_registers(&self) -> impl Fn(Reg) -> bool {
        let function = self.flow.function();
        let live = analysis::live_variables(function);
        let solution = analysis::solve(&self.flow.cfg, &live, self.checkpoint);

        let mut live_out = live.top();
        for block in self.flow.cfg.blocks() {
            live_out.union_with(solution.at_exit(block));
        }
        move |reg| function.regs[reg].variable.is_some() || live.holds(reg, &live_out)
    }
}

/// The two sets are written in the order in which the solver computes them.
fn step<F>(visit: &Visit<'_, F>, direction: Direction, write: impl Fn(&F) -> String) -> Step {
    let sets = visit.changed.then(|| {
        let at_entry = write(visit.at_entry);
        let at_exit = write(visit.at_exit);
        match direction {
            Direction::Forward => format!("in {at_entry}  out {at_exit}"),
            Direction::Backward => format!("out {at_exit}  in {at_entry}"),
        }
    });

    Step {
        round: visit.round,
        block: visit.block,
        sets,
    }
}
