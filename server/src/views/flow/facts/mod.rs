//! Solves a dataflow problem, and writes its facts as text.
//!
//! The analyses are those of `glassc_backend::analysis`. Here they are only put into words:
//!
//! - `solver` runs an analysis, and records its steps.
//! - `bit_sets` describes the four problems whose facts are the members of a bit set.
//! - `constants` describes constant propagation.

mod bit_sets;
mod constants;
mod solver;

use salsa::Database;

use self::solver::Solver;
pub(super) use self::solver::Steps;
use super::blocks::{BlockText, Flow};
use super::problem::Problem;
use crate::views::Request;

pub(super) struct Facts {
    /// In the order of the function's blocks.
    pub(super) blocks: Vec<BlockFacts>,
    pub(super) steps: Steps,
}

pub(super) struct BlockFacts {
    /// Rows that say how the sets come about: `gen` and `kill`, or the meets.
    working: Vec<String>,
    at_entry: String,
    at_exit: String,
    /// For each instruction, and then for the exit.
    pub(super) beside: Vec<String>,
    /// For each instruction, the name by which facts refer to it, such as `d3: `. The list is empty
    /// if the facts do not refer to instructions.
    labels: Vec<String>,
    is_reached: bool,
}

/// Which sets of a block are shown.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    InAndOut,
    WithWorking,
}

impl Facts {
    pub(super) fn solve(problem: Problem, flow: &Flow<'_>, request: &Request<'_>) -> Self {
        let solver = Solver {
            flow,
            records_steps: request.rounds,
            checkpoint: &|| request.db.unwind_if_revision_cancelled(),
        };

        match problem {
            Problem::Live => bit_sets::live(&solver),
            Problem::Reaching => bit_sets::reaching(&solver),
            Problem::Available => bit_sets::available(&solver),
            Problem::Copies => bit_sets::copies(&solver),
            Problem::Constants => constants::describe(&solver),
        }
    }

    pub(super) fn add_to(&self, blocks: &mut [BlockText], detail: Detail) {
        for (block, facts) in blocks.iter_mut().zip(&self.blocks) {
            if detail == Detail::WithWorking {
                block.working.clone_from(&facts.working);
            }
            block.above.push(format!("in   {}", facts.at_entry));
            block.below.push(format!("out  {}", facts.at_exit));
            block.is_reached = facts.is_reached;

            for (line, label) in block.code.iter_mut().zip(&facts.labels) {
                line.text.insert_str(0, label);
            }
        }
    }
}
