//! Finds a loop's basic induction variables: those that grow by the same amount in each iteration.
//!
//! In SSA form, one is a phi in the header and an addition:
//!
//! ```text
//! current = phi(preheader: start, latch: next)
//! next = add current, step
//! ```

use cranelift_entity::SecondaryMap;

use super::nest::Nest;
use crate::analysis::LoopId;
use crate::ir::{BinaryOp, Function, Op, Operand, Reg};
use crate::opt::rewrite::edges;

/// How many of a header's phis are looked at.
const MOST_PHIS: usize = 64;

/// A basic induction variable. The fields are named as in the example above.
#[derive(Clone, Copy)]
pub(super) struct BasicVariable {
    pub(super) current: Reg,
    pub(super) next: Reg,
    pub(super) start: Operand,
    /// It is invariant, but need not be a constant.
    pub(super) step: Operand,
    /// `Add`, or `Offset` for a pointer.
    pub(super) op: BinaryOp,
}

impl BasicVariable {
    pub(super) fn find_all(function: &Function, nest: &Nest, id: LoopId) -> Vec<Self> {
        let insts = function.blocks[nest.header(id)].insts.iter();
        insts
            .take(MOST_PHIS)
            .filter_map(|inst| Self::of_phi(function, nest, id, &inst.op))
            .collect()
    }

    fn of_phi(function: &Function, nest: &Nest, id: LoopId, phi: &Op) -> Option<Self> {
        let Op::Phi { dst, ref sources } = *phi else {
            return None;
        };
        let start = edges::source_from(sources, nest.preheader(id))?;
        let next = edges::source_from(sources, nest.latch(id))?.as_reg()?;

        // A float is rounded at each step, so it does not grow evenly.
        if function.regs[next].ty.is_float() {
            return None;
        }

        let Op::Binary {
            op, left, right, ..
        } = *nest.definition(function, next)?
        else {
            return None;
        };
        let step = match op {
            BinaryOp::Add | BinaryOp::Offset if left == dst.into() => right,
            BinaryOp::Add if right == dst.into() => left,
            _ => return None,
        };

        nest.is_invariant(id, step).then_some(Self {
            current: dst,
            next,
            start,
            step,
            op,
        })
    }

    /// Whether nothing reads a counter but its step, its phi and its test.
    pub(super) fn only_counts(&self, use_counts: &SecondaryMap<Reg, u32>) -> bool {
        use_counts[self.current] == 1 && use_counts[self.next] == 2
    }

    pub(super) fn is_pointer(&self) -> bool {
        self.op == BinaryOp::Offset
    }
}
