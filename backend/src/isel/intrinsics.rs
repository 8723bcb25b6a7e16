//! The calls that become a few instructions, and no call.
//!
//! `ra` is copied at the entry, before any call can change it:
//!
//! ```before
//! function f() -> i64 {
//! B0:
//!   call @g()
//!   caller: i64 = call @__builtin_return_address()
//!   return caller
//! }
//! ```
//! ```after
//! B0:
//!   addi    v0, ra, 0
//!   call    g
//!   mv      caller, v0
//!   mv      a0, caller
//!   ret
//! ```

use super::{Selector, ZERO};
use crate::ir::{self, Call, Intrinsic};
use crate::machine::{Function, Imm, Inst, Opcode, Reg};

impl Selector<'_> {
    /// `None` if the call must stay a call.
    pub(super) fn inline_intrinsic(&self, call: &Call) -> Option<Intrinsic> {
        match self.source.intrinsic(call)? {
            Intrinsic::Atomic(function) if !self.has_instructions_for(function) => None,
            intrinsic => Some(intrinsic),
        }
    }

    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, call: &Call) {
        let result = call.results.first().copied();

        match intrinsic {
            Intrinsic::Atomic(function) => self.atomic(function, &call.arguments, result),
            Intrinsic::ThreadFence => self.thread_fence(call.arguments[0]),
            // Its work is done: the optimiser has moved nothing across it.
            Intrinsic::SignalFence => {}
            Intrinsic::FrameAddress => self.frame_address(result),
            Intrinsic::ReturnAddress => self.return_address(result),
        }
    }

    fn frame_address(&mut self, result: Option<ir::Reg>) {
        self.function.has_frame_pointer = true;

        // A move could be coalesced with `s0`, which must keep its value.
        if let Some(result) = result {
            let rd = self.reg(result);
            self.set_immediate(Opcode::Addi, rd, Reg::FP, 0);
        }
    }

    fn return_address(&mut self, result: Option<ir::Reg>) {
        let Some(result) = result else { return };

        let saved = self.temporary(self.word);
        let copy = Inst::new(
            Opcode::Addi,
            [saved, Reg::RA, ZERO],
            Imm::Int(0),
            self.origin,
        );
        self.function.blocks[Function::ENTRY].insts.insert(0, copy);

        let rd = self.reg(result);
        self.move_reg(self.word, rd, saved);
    }
}

#[cfg(test)]
mod tests {
    use crate::isel::testing::check_example;

    #[test]
    fn example() {
        check_example(file!());
    }
}
