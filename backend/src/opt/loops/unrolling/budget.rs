//! Offers each loop that has a counter to an unrolling pass, and limits how much code it adds.

use std::cmp::Reverse;

use crate::analysis::LoopId;
use crate::ir::Function;
use crate::opt::loops::counter::Counter;
use crate::opt::loops::nest::Nest;
use crate::opt::loops::variables::BasicVariable;
use crate::opt::{Context, ssa};

/// One pass may double a function's size, and add this many instructions more.
const ALLOWANCE: usize = 3000;

/// An innermost loop that has a counter.
pub(super) struct CountedLoop<'a> {
    pub(super) nest: &'a Nest,
    pub(super) id: LoopId,
    pub(super) counter: Counter,
}

/// How many more instructions the pass may add.
pub(super) struct Budget(usize);

impl Budget {
    pub(super) fn allows(&self, size: usize) -> bool {
        size <= self.0
    }

    pub(super) fn spend(&mut self, size: usize) {
        self.0 = self.0.saturating_sub(size);
    }
}

/// Calls `unroll` for each counted loop, and mends SSA form afterwards.
pub(super) fn offer_loops(
    function: &mut Function,
    context: &mut Context<'_>,
    unroll: fn(&mut Function, &mut Context<'_>, &CountedLoop<'_>, &mut Budget),
) {
    let Some(nest) = &Nest::new(function) else {
        return;
    };

    let mut counted_loops = Vec::new();
    for id in nest.innermost() {
        let variables = BasicVariable::find_all(function, nest, id);
        if let Some(counter) = Counter::find(function, nest, id, &variables) {
            counted_loops.push(CountedLoop { nest, id, counter });
        }
    }

    // The deepest loops probably run most often, so they spend first.
    counted_loops.sort_by_key(|counted| Reverse(nest.loops[counted.id].depth));

    let old_block_count = function.blocks.len();
    let mut budget = Budget(ALLOWANCE + function.size());
    for counted in &counted_loops {
        unroll(function, context, counted, &mut budget);
    }

    if function.blocks.len() > old_block_count {
        ssa::construct(function);
    }
}
