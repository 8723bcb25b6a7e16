//! Looks for a path that a run could take, as far as its conditions tell.
//!
//! Dataflow facts merge all paths, so `if (c) x = 1; … if (c) use(x);` looks like a fault. This search walks back from
//! the suspect place, gathers the conditions of the branches, and drops a path when they contradict each other. After a
//! few visits, a block keeps only the conditions that they have in common, so the search ends in polynomial time.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::conditions::{Conditions, Contradiction, Values};
use crate::analysis::{Cfg, Point};
use crate::ir::{Block, Exit, Function, Op, Reg};

const DISTINCT_VISITS: usize = 4;
/// All searches in a function together may look at each instruction this often, beyond the work that is free.
const STEPS_PER_INSTRUCTION: usize = 8;
const FREE_STEPS: usize = 50_000;

pub(super) struct PathFinder<'a> {
    function: &'a Function,
    values: Values<'a>,
    steps_left: Cell<usize>,
}

impl<'a> PathFinder<'a> {
    pub(super) fn new(function: &'a Function) -> Self {
        let steps_left = Cell::new(FREE_STEPS + STEPS_PER_INSTRUCTION * function.size());
        Self {
            function,
            values: Values::new(function),
            steps_left,
        }
    }

    pub(super) fn reaches(&self, cfg: &Cfg, block: Block) -> bool {
        self.search(cfg, Point { block, index: 0 }, None)
    }

    /// Whether a path gets to `point` with no assignment to `reg` since its declaration.
    pub(super) fn reaches_unassigned(&self, cfg: &Cfg, point: Point, reg: Reg) -> bool {
        self.search(cfg, point, Some(reg))
    }

    fn search(&self, cfg: &Cfg, end: Point, unassigned: Option<Reg>) -> bool {
        // Once a path is back past the declaration, only its conditions are left to meet.
        let mut stack = vec![(end, unassigned, Conditions::default())];
        let mut visits = FxHashMap::<(Block, bool), Vec<Conditions>>::default();
        'paths: while let Some((Point { block, index }, mut unassigned, mut conditions)) =
            stack.pop()
        {
            if !self.spend(cfg.predecessors(block).len()) {
                return false;
            }
            for inst in self.function.blocks[block].insts[..index].iter().rev() {
                if unassigned.is_none() && conditions.is_empty() && block == Function::ENTRY {
                    break;
                }
                let assigns = unassigned.is_some_and(|reg| inst.op.defs().contains(&reg));
                if assigns && matches!(inst.op, Op::Forget(_)) {
                    unassigned = None;
                } else if assigns
                    || !self.spend(1)
                    || conditions.step_back(&self.values, &inst.op).is_err()
                {
                    continue 'paths;
                }
            }
            if block == Function::ENTRY {
                return true;
            }
            // The earliest predecessor is tried first: it is the shortest way back.
            for &from in cfg
                .predecessors(block)
                .iter()
                .rev()
                .filter(|&&from| cfg.is_reachable(from))
            {
                let Ok(mut conditions) = self.along_edge(from, block, conditions.clone()) else {
                    continue;
                };
                let earlier = visits.entry((from, unassigned.is_some())).or_default();
                if earlier.len() >= DISTINCT_VISITS {
                    earlier
                        .iter()
                        .for_each(|other| conditions.keep_common(other));
                }
                if !earlier.iter().any(|other| other.is_subset_of(&conditions)) {
                    earlier.push(conditions.clone());
                    stack.push((
                        Point {
                            block: from,
                            index: self.function.blocks[from].insts.len(),
                        },
                        unassigned,
                        conditions,
                    ));
                }
            }
        }
        false
    }

    fn along_edge(
        &self,
        from: Block,
        to: Block,
        mut conditions: Conditions,
    ) -> Result<Conditions, Contradiction> {
        if let Exit::Branch {
            test,
            left,
            right,
            then,
            otherwise,
        } = self.function.blocks[from].exit
            && then != otherwise
        {
            conditions.require(
                &self.values,
                left,
                if to == then { test } else { test.negated() },
                right,
            )?;
        }
        Ok(conditions)
    }

    fn spend(&self, steps: usize) -> bool {
        self.steps_left
            .set(self.steps_left.get().saturating_sub(steps));
        self.steps_left.get() > 0
    }
}
