//! Interval analysis: bounds for each integer, narrowed by the branches that dominate each use.
//!
//! A walk down the dominator tree computes each instruction's interval from those of its operands.
//! A loop's phi is passed before its back edge is, so the walks repeat until no such phi grows. An
//! interval that keeps growing is *widened*, so that this takes only a few walks.
//!
//! ```text
//! B1: i = phi(B0: 0, B2: next)        i: 0..=0, then 0..=1, then widened
//!     if i < 10 goto B2 else B3
//! B2: next = add i, 1                 here i is 0..=9, so next is 1..=10
//! ```

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::orders::Orders;
use crate::analysis::{Cfg, Dominators};
use crate::ir::{Block, Function, Op, Operand, Reg, Test, Type};
use crate::opt::facts::interval::Interval;
use crate::opt::rewrite::edges::{self, PhiMove};
use crate::opt::ssa::condition::{Branch, Condition};

/// If a phi still grows after this many walks, every phi may be anything.
const MOST_WALKS: usize = 8;

/// What is known at one point of a walk. To walk, call [`Self::enter`] for each block in the
/// dominator tree's preorder, and [`Self::define`] for each of its instructions.
pub(super) struct Ranges<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    /// `None` stands for any value of the register's type.
    intervals: SecondaryMap<Reg, Option<Interval>>,
    /// What the branches above have shown of pairs of operands.
    orders: FxHashMap<(Operand, Operand), Orders>,
    undo_log: Vec<Undo>,
    /// All that has reached each phi, in this walk and the earlier ones.
    phis: SecondaryMap<Reg, Option<Interval>>,
}

/// What was known before a branch was taken. It is put back when the walk leaves that arm.
struct Undo {
    /// The depth of the arm in the dominator tree.
    depth: usize,
    fact: Fact,
}

enum Fact {
    Interval(Reg, Option<Interval>),
    Orders((Operand, Operand), Orders),
}

/// What to do with a phi that grows round a loop.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Growth {
    Exact,
    Widened,
}

/// Finding the intervals of the phis.
impl<'a> Ranges<'a> {
    pub(super) fn solve(function: &Function, cfg: &'a Cfg, dominators: &'a Dominators) -> Self {
        let moves = edges::phi_moves(function);
        let mut ranges = Self {
            cfg,
            dominators,
            intervals: SecondaryMap::with_capacity(function.regs.len()),
            orders: FxHashMap::default(),
            undo_log: Vec::new(),
            phis: SecondaryMap::new(),
        };

        let mut growth = Growth::Exact;
        for _ in 0..MOST_WALKS {
            let has_grown = ranges.walk(function, &moves, growth);
            if !has_grown {
                return ranges;
            }
            growth = Growth::Widened;
        }

        ranges.phis.clear();
        ranges
    }

    /// Tells whether a phi grew after the walk had passed it.
    fn walk(
        &mut self,
        function: &Function,
        moves: &SecondaryMap<Block, Vec<PhiMove>>,
        growth: Growth,
    ) -> bool {
        let mut passed = EntitySet::new();
        let mut has_grown = false;

        for &block in self.dominators.preorder() {
            passed.insert(block);
            self.enter(function, block);
            for inst in &function.blocks[block].insts {
                self.define(function, &inst.op);
            }

            for phi_move in &moves[block] {
                let arriving = self.on_edge(function, block, phi_move);
                let old = self.phis[phi_move.dst];
                let mut new = old.map_or(arriving, |old| old.hull(arriving));

                if passed.contains(phi_move.to) && Some(new) != old {
                    has_grown = true;
                    if growth == Growth::Widened
                        && let Some(old) = old
                    {
                        new = old.widened(new, function.regs[phi_move.dst].ty);
                    }
                }
                self.phis[phi_move.dst] = Some(new);
            }
        }
        has_grown
    }

    /// The interval of a phi's source, given that its edge is taken.
    fn on_edge(&self, function: &Function, from: Block, phi_move: &PhiMove) -> Interval {
        let mut interval = self.of(function, phi_move.source);
        let Some(condition) = condition_on_edge(function, from, phi_move.to) else {
            return interval;
        };

        for Condition { test, left, right } in [condition, condition.swapped()] {
            if left == phi_move.source {
                interval = interval.given(test, self.of(function, right));
            }
        }
        interval
    }
}

/// The steps of a walk.
impl Ranges<'_> {
    pub(super) fn enter(&mut self, function: &Function, block: Block) {
        // Forget the branches that do not dominate this block.
        let depth = self.dominators.depth(block);
        while let Some(undo) = self.undo_log.pop_if(|undo| undo.depth >= depth) {
            match undo.fact {
                Fact::Interval(reg, interval) => self.intervals[reg] = interval,
                Fact::Orders(pair, orders) => {
                    self.orders.insert(pair, orders);
                }
            }
        }

        if let &[from] = self.cfg.predecessors(block)
            && let Some(condition) = condition_on_edge(function, from, block)
        {
            self.assume(function, condition, depth);
            self.assume(function, condition.swapped(), depth);
        }
    }

    /// Learns what a condition that holds says of its left operand.
    fn assume(&mut self, function: &Function, condition: Condition, depth: usize) {
        let Condition { test, left, right } = condition;
        let Operand::Reg(reg) = left else {
            return;
        };

        let fact = Fact::Interval(reg, self.intervals[reg]);
        self.undo_log.push(Undo { depth, fact });
        let narrowed = self
            .of(function, left)
            .given(test, self.of(function, right));
        self.intervals[reg] = Some(narrowed);

        // The orders are those of signed numbers.
        if !test.is_unsigned() {
            let orders = self.orders.entry((left, right)).or_insert(Orders::ANY);
            let fact = Fact::Orders((left, right), *orders);
            self.undo_log.push(Undo { depth, fact });
            *orders = orders.intersection(Orders::accepted_by(test));
        }
    }

    /// Computes the interval of the instruction's result.
    pub(super) fn define(&mut self, function: &Function, op: &Op) {
        let &[dst] = op.defs() else {
            return;
        };
        let ty = function.regs[dst].ty;
        let of = |operand| self.of(function, operand);

        let interval = match *op {
            _ if ty.is_float() => None,
            Op::Phi { .. } => self.phis[dst],
            Op::Copy { src, .. } => Some(of(src)),
            Op::Unary { op, src, .. } => of(src).unary(op),
            Op::Binary {
                op, left, right, ..
            } => of(left).binary(op, of(right), ty),
            Op::Compare {
                test, left, right, ..
            } => match self.decide(function, Condition { test, left, right }) {
                Some(holds) => Some(Interval::only(holds.into())),
                None => Some(Interval { low: 0, high: 1 }),
            },
            Op::Load { access, .. } => Some(Interval::loaded(access)),
            _ => None,
        };

        // A result that may not fit its type may wrap round to anything.
        self.intervals[dst] = interval.filter(|interval| interval.is_within(Interval::all(ty)));
    }
}

/// Questions about the point that the walk has reached.
impl Ranges<'_> {
    pub(super) fn known(&self, reg: Reg) -> Option<Interval> {
        self.intervals[reg]
    }

    pub(super) fn of(&self, function: &Function, operand: Operand) -> Interval {
        let known = match operand {
            Operand::Reg(reg) => self.known(reg),
            Operand::Const(_) => operand.as_int().map(Interval::only),
        };
        known.unwrap_or_else(|| Interval::all(function.type_of(operand)))
    }

    /// Whether the condition holds, if that is certain.
    pub(super) fn decide(&self, function: &Function, condition: Condition) -> Option<bool> {
        let Condition { test, left, right } = condition;
        if function.type_of(left).is_float() {
            return None;
        }

        // An unsigned test agrees with the signed orders only if neither side is negative.
        let left_interval = self.of(function, left);
        let right_interval = self.of(function, right);
        if test.is_unsigned() && (left_interval.low < 0 || right_interval.low < 0) {
            return None;
        }

        Orders::between(left_interval, right_interval)
            .intersection(self.tested_orders(left, right))
            .decide(test)
    }

    /// Whether a branch above has found the register to be zero. Unlike an interval, that also
    /// shows that the register's definition has run.
    pub(super) fn has_tested_zero(&self, reg: Reg) -> bool {
        [Type::I32, Type::I64].into_iter().any(|ty| {
            self.tested_orders(reg.into(), Operand::int(ty, 0)) == Orders::accepted_by(Test::Eq)
        })
    }

    fn tested_orders(&self, left: Operand, right: Operand) -> Orders {
        let orders = self.orders.get(&(left, right));
        orders.copied().unwrap_or(Orders::ANY)
    }
}

/// What holds of two integers whenever the edge is taken.
fn condition_on_edge(function: &Function, from: Block, to: Block) -> Option<Condition> {
    let branch = Branch::of(&function.blocks[from].exit)?;

    if branch.then == branch.otherwise || function.type_of(branch.condition.left).is_float() {
        None
    } else if to == branch.then {
        Some(branch.condition)
    } else {
        Some(branch.condition.negated())
    }
}
