//! Looks for a path that a run could take, as far as its conditions tell.
//!
//! Dataflow facts merge all paths, so `if (c) x = 1; … if (c) use(x);` looks like a fault. This
//! search walks back from the suspect place and gathers the conditions of the branches. It drops a
//! path when they contradict each other, as `c != 0` and `c == 0` do here.
//!
//! After a few visits, a block keeps only the conditions that the visits have in common. So the
//! search ends in polynomial time.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::conditions::{Conditions, Contradiction};
use super::values::Values;
use crate::analysis::{Cfg, Point};
use crate::ir::{Block, Exit, Function, Op, Reg};

/// So many visits to a block keep all of their conditions.
const DISTINCT_VISITS: usize = 4;
/// All searches in a function together may look at each instruction this often, beyond the steps
/// that are free.
const STEPS_PER_INSTRUCTION: usize = 8;
const FREE_STEPS: usize = 50_000;

pub(super) struct PathFinder<'a> {
    function: &'a Function,
    values: Values<'a>,
    steps_left: Cell<usize>,
}

/// A path from `start` to the suspect place. The search makes it longer at its start.
struct Path {
    start: Point,
    /// The variable that the path must not assign. It is `None` once the path is back past the
    /// declaration, when only the conditions are left to meet.
    unassigned: Option<Reg>,
    /// What must hold at `start`.
    conditions: Conditions,
}

/// The conditions of the paths that have come to a block, by their `unassigned`.
type Visits = FxHashMap<(Block, Option<Reg>), Vec<Conditions>>;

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

    /// A depth-first search from `end` back to the function's entry.
    fn search(&self, cfg: &Cfg, end: Point, unassigned: Option<Reg>) -> bool {
        let mut stack = vec![Path {
            start: end,
            unassigned,
            conditions: Conditions::default(),
        }];
        let mut visits = Visits::default();

        while let Some(path) = stack.pop() {
            let block = path.start.block;
            if !self.spend(cfg.predecessors(block).len()) {
                return false;
            }
            let Some(path) = self.back_through_block(path) else {
                continue;
            };
            if block == Function::ENTRY {
                return true;
            }

            // The earliest predecessor is tried first: it is the shortest way back.
            for &from in cfg.predecessors(block).iter().rev() {
                if cfg.is_reachable(from)
                    && let Ok(mut longer) = self.back_along_edge(&path, from)
                    && visit(&mut visits, &mut longer)
                {
                    stack.push(longer);
                }
            }
        }
        false
    }

    /// Extends the path to the top of its first block, if that is possible and within the budget.
    fn back_through_block(&self, mut path: Path) -> Option<Path> {
        let Point { block, index } = path.start;

        for inst in self.function.blocks[block].insts[..index].iter().rev() {
            let is_settled = path.unassigned.is_none() && path.conditions.is_empty();
            if is_settled && block == Function::ENTRY {
                break;
            }

            if let Some(reg) = path.unassigned
                && inst.op.defs().contains(&reg)
            {
                let Op::Forget(_) = inst.op else {
                    return None;
                };
                path.unassigned = None;
            } else if self.spend(1) {
                path.conditions.step_back(&self.values, &inst.op).ok()?;
            } else {
                return None;
            }
        }

        path.start.index = 0;
        Some(path)
    }

    /// Extends the path to the exit of `from`, which adds the condition of a branch.
    fn back_along_edge(&self, path: &Path, from: Block) -> Result<Path, Contradiction> {
        let block = &self.function.blocks[from];
        let mut conditions = path.conditions.clone();
        if let Exit::Branch {
            test,
            left,
            right,
            then,
            otherwise,
        } = block.exit
            && then != otherwise
        {
            let test = if path.start.block == then {
                test
            } else {
                test.negated()
            };
            conditions.require(&self.values, left, test, right)?;
        }

        Ok(Path {
            start: Point {
                block: from,
                index: block.insts.len(),
            },
            unassigned: path.unassigned,
            conditions,
        })
    }

    /// Takes steps from the budget, and tells whether any are left.
    fn spend(&self, steps: usize) -> bool {
        let left = self.steps_left.get().saturating_sub(steps);
        self.steps_left.set(left);
        left > 0
    }
}

/// Records that a path has come to its first block, and tells whether it is worth following. It is
/// not if an earlier one asked for no more.
fn visit(visits: &mut Visits, path: &mut Path) -> bool {
    let earlier = visits
        .entry((path.start.block, path.unassigned))
        .or_default();
    if earlier.len() >= DISTINCT_VISITS {
        for other in earlier.iter() {
            path.conditions.keep_common(other);
        }
    }

    if earlier
        .iter()
        .any(|other| other.is_subset_of(&path.conditions))
    {
        return false;
    }
    earlier.push(path.conditions.clone());
    true
}
