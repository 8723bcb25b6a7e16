//! A loop's basic induction variables, and the one among them that counts its iterations.

use super::nest::Nest;
use crate::analysis::LoopId;
use crate::ir::{BinaryOp, Block, Const, Exit, Function, Op, Operand, Reg, Test, Type};
use crate::opt::facts::interval::Interval;
use crate::opt::rewrite::edges;

/// How many of a header's phis are looked at.
const MOST_PHIS: usize = 64;
/// How many dominators are searched for the test that guards a loop.
const FARTHEST_GUARD: usize = 32;

/// `current = phi(start, next)` with `next = current + step`, where the step is invariant.
#[derive(Clone, Copy)]
pub(super) struct Basic {
    pub(super) current: Reg,
    pub(super) next: Reg,
    pub(super) start: Operand,
    pub(super) step: Operand,
    /// `Add`, or `Offset` for a pointer.
    pub(super) op: BinaryOp,
}

/// The latch goes round again while `variable.next test bound`, and otherwise leads to `exit`.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub(super) variable: Basic,
    pub(super) step: i64,
    /// `Ne`, or an order that the step moves against.
    pub(super) test: Test,
    pub(super) bound: Operand,
    pub(super) exit: Block,
    /// Whether the start is known to pass the test.
    pub(super) is_guarded: bool,
}

impl Nest {
    pub(super) fn basics(&self, function: &Function, id: LoopId) -> Vec<Basic> {
        let basic = |phi: &Op| {
            let &Op::Phi {
                dst: current,
                ref sources,
            } = phi
            else {
                return None;
            };
            let (start, next) = (
                edges::source_from(sources, self.preheader(id))?,
                edges::source_from(sources, self.latch(id))?.as_reg()?,
            );
            let step = match *self
                .definition(function, next)
                .filter(|_| !function.regs[next].ty.is_float())?
            {
                Op::Binary {
                    op: op @ (BinaryOp::Add | BinaryOp::Offset),
                    left,
                    right,
                    ..
                } if left == current.into() => (op, right),
                Op::Binary {
                    op: op @ BinaryOp::Add,
                    left,
                    right,
                    ..
                } if right == current.into() => (op, left),
                _ => return None,
            };
            self.is_invariant(id, step.1).then_some(Basic {
                current,
                next,
                start,
                step: step.1,
                op: step.0,
            })
        };
        function.blocks[self.loops[id].header]
            .insts
            .iter()
            .take(MOST_PHIS)
            .filter_map(|inst| basic(&inst.op))
            .collect()
    }

    pub(super) fn counter(
        &self,
        function: &Function,
        id: LoopId,
        basics: &[Basic],
    ) -> Option<Counter> {
        let header = self.loops[id].header;
        let Exit::Branch {
            test,
            left,
            right,
            then,
            otherwise,
        } = function.blocks[self.latch(id)].exit
        else {
            return None;
        };
        let (test, exit) = if then == header {
            (test, otherwise)
        } else {
            (test.negated(), then)
        };
        let (test, counted, bound) = if self.is_invariant(id, right) {
            (test, left, right)
        } else {
            (test.swapped(), right, left)
        };
        let &variable = basics.iter().find(|it| counted == it.next.into())?;
        let step = variable
            .step
            .as_int()
            .filter(|step| (1..1 << 24).contains(&step.unsigned_abs()))?;
        let approaches = test.accepts(Some(0.cmp(&step)))
            && (test == Test::Ne || !test.accepts(Some(step.cmp(&0))));
        // Another pass may have added blocks since the loops were found, but none inside this one.
        let leaves = !self.loops.blocks(id).contains(&exit);
        let is_guarded = self.holds_before(function, header, (test, variable.start, bound));
        (approaches && leaves && self.is_invariant(id, bound)).then_some(Counter {
            variable,
            step,
            test,
            bound,
            exit,
            is_guarded,
        })
    }

    fn holds_before(
        &self,
        function: &Function,
        block: Block,
        (test, left, right): (Test, Operand, Operand),
    ) -> bool {
        if let (Some(left), Some(right)) = (left.as_const(), right.as_const()) {
            return test.evaluate(left, right);
        }
        std::iter::successors(Some(block), |&block| self.dominators.immediate(block))
            .take(FARTHEST_GUARD)
            .any(|block| {
                let &[from] = self.cfg.predecessors(block) else {
                    return false;
                };
                let Exit::Branch {
                    test: made,
                    left: a,
                    right: b,
                    then,
                    otherwise,
                } = function.blocks[from].exit
                else {
                    return false;
                };
                let made = match (then == block, otherwise == block) {
                    (true, false) => made,
                    (false, true) => made.negated(),
                    _ => return false,
                };
                [(made, a, b), (made.swapped(), b, a)].contains(&(test, left, right))
            })
    }
}

impl Counter {
    pub(super) fn is_strict(&self) -> bool {
        !self.test.accepts(Some(std::cmp::Ordering::Equal))
    }

    /// An order that implies the test.
    pub(super) fn order(&self) -> Test {
        match self.test {
            Test::Ne if self.step > 0 => Test::Lt,
            Test::Ne => Test::Gt,
            order => order,
        }
    }

    /// Whether the bound, if it is an offset from the start, is that far from it in the test's order too. A pointer
    /// does not wrap round the address space, but an integer may, and on rv32 a buffer may span a change of sign.
    fn is_offset_a_distance(&self, ty: Type) -> bool {
        let is_pointer = self.variable.op == BinaryOp::Offset;
        self.test == Test::Ne || (is_pointer && (self.test.is_unsigned() || ty == Type::I64))
    }

    /// Whether the variable is sure to fail the test before it wraps.
    pub(super) fn never_wraps(&self, function: &Function) -> bool {
        let all = Interval::all(function.type_of(self.bound));
        let (low, high) = (if self.test.is_unsigned() { 0 } else { all.low }, all.high);
        let has_room = |value: Operand| {
            value.as_int().is_some_and(|it| {
                (low + self.step.min(0).abs()..=high - self.step.max(0)).contains(&it)
            })
        };
        let stops_in_time = (self.is_strict() && self.step.abs() == 1) || has_room(self.bound);
        self.test != Test::Ne && stops_in_time && (self.is_guarded || has_room(self.variable.start))
    }

    /// How many times the latch is reached, if that is a constant.
    pub(super) fn trips(&self, function: &Function, nest: &Nest) -> Option<i64> {
        let (start, ty) = (self.variable.start, function.type_of(self.bound));
        let distance = match (start.as_const(), self.bound) {
            (Some(start), Operand::Const(bound)) if self.test == Test::Ne => {
                Const::new(ty, bound.bits.wrapping_sub(start.bits)).bits
            }
            (Some(start), Operand::Const(bound))
                if self.is_guarded && self.never_wraps(function) =>
            {
                bound.bits.checked_sub(start.bits)?
            }
            (None, Operand::Reg(bound)) if self.is_offset_a_distance(ty) => {
                match *nest.definition(function, bound)? {
                    Op::Binary {
                        op: BinaryOp::Offset,
                        left,
                        right,
                        ..
                    } if left == start => right.as_int()?,
                    _ => return None,
                }
            }
            _ => return None,
        };
        let (whole, is_exact) = (distance.checked_div(self.step)?, distance % self.step == 0);
        let trips = whole.checked_add((!is_exact || !self.is_strict()).into())?;
        (distance.signum() != -self.step.signum()
            && trips > 0
            && (is_exact || self.test != Test::Ne))
            .then_some(trips)
    }
}
