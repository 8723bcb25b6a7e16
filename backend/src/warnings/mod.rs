//! Warnings that need the flow of control. They read the checked IR, so they are the same at every
//! level of optimisation.
//!
//! Each warning has a file, and a line in `CHECKS`. The file opens with a function that gets the
//! warning and one that does not. The other files serve them:
//!
//! - `source` finds the text that an instruction came from.
//! - `paths`, `conditions`, `values` and `possible_values` look for a path whose conditions agree.
//! - `doubt` tells whether a run plainly can take such a path.
//! - `calls` cuts paths at calls that never return.
//! - `known_values` spells constants for messages.
//!
//! A false alarm costs more than a missed fault. So:
//!
//! - An edge counts only if constant propagation cannot rule it out.
//! - A warning about some path is given only if `paths` finds one.
//! - An analysis that runs out of its budget says nothing.

mod calls;
mod conditions;
mod constant_condition;
mod dead_store;
mod division_by_zero;
mod doubt;
mod infinite_recursion;
mod known_values;
mod missing_return;
mod naked_frame;
mod out_of_bounds;
mod paths;
mod possible_values;
pub(crate) mod source;
#[cfg(test)]
mod tests;
mod uninitialized;
mod unreachable;
mod values;

use std::cell::OnceCell;

use glassc_hir::typed::{self, Body, Procedure};
use glassc_hir::{Finding, ItemId, NodeId, Place};
use smallvec::smallvec;

pub(crate) use self::calls::{can_return, end_at_calls};
pub(crate) use self::known_values::spelled;
use self::paths::PathFinder;
use self::source::Source;
use crate::Checkpoint;
use crate::analysis::{Cfg, ConstantPropagation, Constants, Solution, try_solve};
use crate::ir::Function;

const CHECKS: [fn(&Flow<'_>, &mut Vec<Finding>); 7] = [
    unreachable::check,
    check_known_values,
    uninitialized::check,
    dead_store::check,
    missing_return::check,
    infinite_recursion::check,
    naked_frame::check,
];

/// What the checks share.
struct Flow<'a> {
    item: ItemId,
    body: &'a Body,
    header: &'a typed::Function,
    function: &'a Function,
    cfg: Cfg,
    /// The graph without the edges that constants rule out.
    feasible: Cfg,
    /// `None` if the analysis ran out of its budget.
    constants: Option<Solution<Option<Constants>>>,
    checkpoint: Checkpoint<'a>,
    // Most functions have nothing to warn about, and never need these.
    source: OnceCell<Source<'a>>,
    paths: OnceCell<PathFinder<'a>>,
}

/// `function` is the checked IR of `procedure`.
pub(crate) fn check(
    item: ItemId,
    procedure: Procedure<'_>,
    function: &Function,
    checkpoint: Checkpoint<'_>,
) -> Vec<Finding> {
    let cfg = Cfg::new(function);
    let constants = try_solve(&cfg, &ConstantPropagation::new(function), checkpoint);
    let feasible = feasible_edges(function, constants.as_ref());
    let flow = Flow {
        item,
        body: procedure.body(),
        header: procedure.function(),
        function,
        cfg,
        feasible,
        constants,
        checkpoint,
        source: OnceCell::new(),
        paths: OnceCell::new(),
    };

    let mut findings = Vec::new();
    for check in CHECKS {
        check(&flow, &mut findings);
    }
    findings.sort_by_key(|finding| finding.node);
    findings
}

/// Runs the three checks that need the constants at each instruction, in one walk.
fn check_known_values(flow: &Flow<'_>, findings: &mut Vec<Finding>) {
    let Some(constants) = &flow.constants else {
        return;
    };
    let written_tests = OnceCell::new();

    for (id, block) in &flow.function.blocks {
        let Some(mut known) = constants.at_entry(id).clone() else {
            continue;
        };

        for inst in &block.insts {
            findings.extend(out_of_bounds::check(flow, inst, &known));
            findings.extend(division_by_zero::check(flow, inst, &known));
            known.step(flow.function, &inst.op);
        }
        findings.extend(constant_condition::check(
            flow,
            block,
            &known,
            &written_tests,
        ));
    }
}

fn feasible_edges(function: &Function, constants: Option<&Solution<Option<Constants>>>) -> Cfg {
    Cfg::from_successors(function.blocks.len(), |block| {
        let exit = &function.blocks[block].exit;
        if let Some(constants) = constants
            && let Some(known) = constants.at_exit(block)
            && let Some(taken) = known.taken(exit)
        {
            return smallvec![taken];
        }
        exit.successors()
    })
}

impl<'a> Flow<'a> {
    fn source(&self) -> &Source<'a> {
        self.source
            .get_or_init(|| Source::new(self.body, self.function))
    }

    fn paths(&self) -> &PathFinder<'a> {
        self.paths.get_or_init(|| PathFinder::new(self.function))
    }

    fn place(&self, node: NodeId) -> Option<Place> {
        Some(Place {
            item: self.item,
            node,
        })
    }
}
