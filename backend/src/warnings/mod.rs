//! Warnings that need the flow of control. They read the checked IR, so they are the same at every level.
//!
//! A false alarm costs more than a missed fault. So only edges that constant propagation cannot rule out count, a
//! warning about some path is given only if [`paths`] finds one whose conditions agree, and an analysis that runs out of
//! its budget says nothing.

mod conditions;
mod dead_store;
mod known_values;
mod paths;
mod returns;
pub(crate) mod source;
#[cfg(test)]
mod tests;
mod uninitialized;
mod unreachable;

use std::cell::OnceCell;

use glassc_hir::typed::{self, Body};
use glassc_hir::{Finding, ItemId, NodeId, Place};

pub(crate) use self::known_values::spelled;
use self::paths::PathFinder;
pub(crate) use self::returns::{can_return, end_at_calls};
use self::source::Source;
use crate::Checkpoint;
use crate::analysis::{Cfg, ConstantPropagation, Constants, Solution, try_solve};
use crate::ir::Function;

const CHECKS: [fn(&Flow<'_>, &mut Vec<Finding>); 6] = [
    unreachable::check,
    known_values::check,
    uninitialized::check,
    dead_store::check,
    returns::check_missing_return,
    returns::check_recursion,
];

/// What the checks share.
struct Flow<'a> {
    item: ItemId,
    body: &'a Body,
    header: &'a typed::Function,
    function: &'a Function,
    cfg: Cfg,
    /// Without the edges that constants rule out.
    feasible: Cfg,
    constants: Option<Solution<Option<Constants>>>,
    checkpoint: Checkpoint<'a>,
    // Most functions have nothing to warn about, and never need these.
    source: OnceCell<Source<'a>>,
    paths: OnceCell<PathFinder<'a>>,
}

/// `function` is the checked IR of `body`.
pub(crate) fn check(
    item: ItemId,
    body: &Body,
    function: &Function,
    checkpoint: Checkpoint<'_>,
) -> Vec<Finding> {
    let Some(header) = &body.function else {
        return Vec::new();
    };
    let cfg = Cfg::new(function);
    let constants = try_solve(&cfg, &ConstantPropagation::new(function), checkpoint);
    let feasible = feasible_edges(function, constants.as_ref());
    let (source, paths) = Default::default();
    let flow = Flow {
        item,
        body,
        header,
        function,
        cfg,
        feasible,
        constants,
        checkpoint,
        source,
        paths,
    };
    let mut findings = Vec::new();
    CHECKS.iter().for_each(|check| check(&flow, &mut findings));
    findings.sort_by_key(|finding| finding.node);
    findings
}

fn feasible_edges(function: &Function, constants: Option<&Solution<Option<Constants>>>) -> Cfg {
    Cfg::from_successors(function.blocks.len(), |block| {
        let exit = &function.blocks[block].exit;
        let taken = constants.and_then(|constants| constants.at_exit(block).as_ref()?.taken(exit));
        taken.map_or_else(|| exit.successors(), |taken| smallvec::smallvec![taken])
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
