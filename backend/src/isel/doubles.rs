//! Moves the bits of a `double` to and from two integer registers. RV32 has no instruction for
//! that, so the bits go through a slot.
//!
//! ```before
//! ; rv32
//! function f(x: f64) -> i64 {
//! B0:
//!   n: i64 = bits x
//!   return n
//! }
//! ```
//! ```after
//! B0:
//!   fmv.d   x, fa0
//!   fsd     x, slot0(sp)
//!   lw      v0, slot0(sp)
//!   lw      v1, slot0+4(sp)
//!   mv      n.low, v0
//!   mv      n.high, v1
//!   mv      a0, n.low
//!   mv      a1, n.high
//!   ret
//! ```

use super::Selector;
use super::memory::AddressMode;
use super::pairs::{HALF_BYTES, Pair};
use crate::machine::{Opcode, Reg, SlotRole, Type};

impl Selector<'_> {
    pub(super) fn split_double(&mut self, double: Reg) -> Pair {
        let place = self.transfer_place();
        self.store_to(Opcode::Fsd, double, place);

        let low = self.temporary(Type::I32);
        let high = self.temporary(Type::I32);
        self.load_from(Opcode::Lw, low, place);
        self.load_from(Opcode::Lw, high, place.plus(HALF_BYTES));
        Pair { low, high }
    }

    pub(super) fn join_double(&mut self, rd: Reg, halves: Pair) {
        let place = self.transfer_place();
        self.store_to(Opcode::Sw, halves.low, place);
        self.store_to(Opcode::Sw, halves.high, place.plus(HALF_BYTES));
        self.load_from(Opcode::Fld, rd, place);
    }

    /// One slot serves the whole function. It is made at its first use.
    fn transfer_place(&mut self) -> AddressMode {
        let new_slot = || {
            self.function
                .new_slot(Type::F64.bytes(), SlotRole::Local, None)
        };
        let slot = *self.transfer_slot.get_or_insert_with(new_slot);
        AddressMode::slot(slot, 0)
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
