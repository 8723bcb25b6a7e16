//! Finds the calls in tail position: those whose result the function returns at once.
//!
//! ```text
//! return f(x);            a tail call
//! return n * f(x);        a tail call, with `n *` pending
//! return f(x) / n;        not one, since a division cannot be done ahead of the call
//! ```

use std::slice;

use smallvec::SmallVec;

use crate::ir::{BasicBlock, BinaryOp, Block, Call, Exit, Function, Op, Operand, Reg};
use crate::opt::facts::alias::{Aliases, Root};
use crate::opt::facts::program::Isolated;
use crate::opt::rewrite::edges;

/// The most blocks on the path from a call to the `return`.
const LONGEST_PATH: usize = 8;

/// A call in tail position, which is the last call of its block.
pub(super) struct TailCall {
    pub(super) block: Block,
    pub(super) call: Box<Call>,
    pub(super) pending: Option<Pending>,
}

/// What is done to a call's result before it is returned: an integer addition or multiplication.
#[derive(Clone, Copy)]
pub(super) struct Pending {
    pub(super) op: BinaryOp,
    /// The operand that is not the call's result.
    pub(super) operand: Operand,
    dst: Reg,
}

/// The tail calls that a pass wants. There are none if a callee might still need the frame.
pub(super) fn find(function: &Function, is_wanted: impl Fn(&TailCall) -> bool) -> Vec<TailCall> {
    let calls: Vec<_> = function
        .blocks
        .keys()
        .filter_map(|block| TailCall::at_end_of(function, block))
        .filter(is_wanted)
        .collect();

    if calls.is_empty() || frame_may_be_needed(function) {
        return Vec::new();
    }
    calls
}

/// Whether a callee might be handed a pointer into the frame.
fn frame_may_be_needed(function: &Function) -> bool {
    let aliases = Aliases::new(function, &Isolated);
    let mut slots = function.slots.keys();
    slots.any(|slot| aliases.escapes(Root::Slot(slot))) || !function.has_fixed_frame()
}

impl TailCall {
    fn at_end_of(function: &Function, block: Block) -> Option<Self> {
        let (last, earlier) = function.blocks[block].insts.split_last()?;
        let (call, mut pending) = match (&last.op, earlier.last().map(|inst| &inst.op)) {
            (Op::Call(call), _) => (call, None),
            (op, Some(Op::Call(call))) => (call, Some(Pending::after(call, op, function)?)),
            _ => return None,
        };

        let returned = returned_after(function, block)?;
        let results = match &pending {
            Some(pending) => slice::from_ref(&pending.dst),
            None => &call.results[..],
        };
        let results = results.iter().map(|&reg| Operand::Reg(reg));

        if returned.is_empty() {
            // The result is dropped, so what is done to it does not matter.
            pending = None;
        } else if !results.eq(returned) {
            return None;
        }

        Some(Self {
            block,
            call: call.clone(),
            pending,
        })
    }

    /// Takes the call and what follows it out of the block, which then ends with `exit`.
    pub(super) fn replace_with(&self, exit: Exit, function: &mut Function) {
        let block = &mut function.blocks[self.block];
        block.exit = exit;

        while let Some(inst) = block.insts.pop() {
            if matches!(inst.op, Op::Call(_)) {
                block.exit_origin = inst.origin;
                break;
            }
        }
    }
}

impl Pending {
    /// `next` is the instruction after the call.
    fn after(call: &Call, next: &Op, function: &Function) -> Option<Self> {
        let Op::Binary {
            dst,
            op: op @ (BinaryOp::Add | BinaryOp::Mul),
            left,
            right,
        } = *next
        else {
            return None;
        };

        // Floats round differently when their operations are done in another order.
        if function.regs[dst].ty.is_float() {
            return None;
        }

        let result = Operand::Reg(*call.results.first()?);
        let operand = match (left == result, right == result) {
            (true, false) => right,
            (false, true) => left,
            _ => return None,
        };
        Some(Self { op, operand, dst })
    }
}

/// What the function returns, if it does nothing else after this block. Blocks of nothing but phis
/// may lie on the way.
fn returned_after(function: &Function, block: Block) -> Option<SmallVec<[Operand; 2]>> {
    let has_only_phis = |code: &BasicBlock| code.phi_count() == code.insts.len();

    let mut path = vec![block];
    let mut last = block;
    while let Exit::Jump(next) = function.blocks[last].exit {
        if path.len() == LONGEST_PATH || !has_only_phis(&function.blocks[next]) {
            return None;
        }
        path.push(next);
        last = next;
    }
    let Exit::Return(values) = &function.blocks[last].exit else {
        return None;
    };

    // Follow each value back through the phis on the path.
    let mut values = values.clone();
    for edge in path.windows(2).rev() {
        for value in &mut values {
            *value = value_before_edge(*value, edge[0], &function.blocks[edge[1]])?;
        }
    }
    Some(values)
}

/// What `value`, as it is read in `to`, was at the end of `from`.
fn value_before_edge(value: Operand, from: Block, to: &BasicBlock) -> Option<Operand> {
    for inst in &to.insts {
        if let Op::Phi { dst, ref sources } = inst.op
            && value == dst.into()
        {
            return edges::source_from(sources, from);
        }
    }
    Some(value)
}
