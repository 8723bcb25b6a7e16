//! Estimates how many machine instructions a piece of IR becomes. The passes that copy code weigh
//! this against what they gain.
//!
//! ```text
//! i = phi(B0: 0, B1: next)        0   the allocator gives the three one register
//! x = load [@limit]               2   one for the address, and one for the load
//! y = call @f(x, i)               4   one for each argument, and two for the call
//! if y < 10 goto B1 else B2       2   a branch needs its constant in a register
//! ```

use crate::ir::{Address, Base, BasicBlock, Call, Exit, Function, Op, UnaryOp};

/// A block move takes a few words one by one, and becomes a loop of about this size for more.
const BLOCK_MOVE: usize = 8;

pub(crate) fn of_function(function: &Function) -> usize {
    function.blocks.values().map(of_block).sum()
}

pub(crate) fn of_block(block: &BasicBlock) -> usize {
    let insts: usize = block.insts.iter().map(|inst| of_op(&inst.op)).sum();
    insts + of_exit(&block.exit)
}

pub(crate) fn of_op(op: &Op) -> usize {
    match *op {
        Op::Phi { .. } | Op::Copy { .. } | Op::Forget(_) => 0,
        Op::Unary {
            op: UnaryOp::SignExtend,
            ..
        } => 0,
        Op::AddressOf { address, .. } | Op::Load { address, .. } | Op::Store { address, .. } => {
            of_access(address)
        }
        Op::Clear { .. } | Op::CopyMemory { .. } => BLOCK_MOVE,
        Op::Call(ref call) => of_call(call),
        _ => 1,
    }
}

pub(crate) fn of_call(call: &Call) -> usize {
    2 + call.arguments.len()
}

fn of_access(address: Address) -> usize {
    match address.base {
        Base::Global(_) => 2,
        Base::Reg(_) | Base::Slot(_) => 1,
    }
}

fn of_exit(exit: &Exit) -> usize {
    match exit {
        // Most jumps lead to the block that is placed next.
        Exit::Jump(_) | Exit::Unreachable => 0,
        Exit::Branch { right, .. } if right.as_int().is_some_and(|bound| bound != 0) => 2,
        Exit::Branch { .. } | Exit::Return(_) | Exit::Trap => 1,
        Exit::Table { .. } => 6,
        Exit::TailCall(call) => of_call(call),
    }
}
