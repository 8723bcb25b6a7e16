//! Atomic operations on a byte or a half. The A extension has none, so they work on the aligned
//! word that holds the object, and leave its other bytes as they are.
//!
//! ```before
//! function f(p: i64, n) -> i32 {
//! B0:
//!   old = call @__atomic_fetch_add_1(p, n, 0)
//!   return old
//! }
//! ```
//! ```after
//! B0:
//!   mv      p, a0
//!   mv      n, a1
//!   andi    v0, p, -4
//!   andi    v1, p, 3
//!   slli    v2, v1, 3
//!   li      v3, 255
//!   sll     v4, v3, v2
//!   sll     v5, n, v2
//!   and     v6, v5, v4
//!   mv      t0, v6
//!   mv      t1, v4
//!   mv      t2, v0
//!   asm.in  t0, t1, t2
//!   1:
//!   lr.w    t3, (t2)
//!   add     t4, t3, t0
//!   xor     t4, t3, t4
//!   and     t4, t4, t1
//!   xor     t4, t3, t4
//!   sc.w    t4, t4, (t2)
//!   bnez    t4, 1b
//!   asm.out t3, t4
//!   mv      v7, t3
//!   and     v8, v7, v4
//!   srl     v9, v8, v2
//!   mv      old, v9
//!   mv      a0, old
//!   ret
//! ```

use glassc_hir::atomic::Update;

use super::loops::Reservation;
use super::sequence::Sequence;
use super::{Cell, store_opcode};
use crate::isel::{Selector, ZERO};
use crate::machine::Opcode::*;
use crate::machine::Reg;

/// Where an object lies in its word.
#[derive(Clone, Copy)]
struct Field {
    word: Cell,
    /// The number of bits below the object.
    shift: Reg,
    /// The object's bits.
    mask: Reg,
}

impl Selector<'_> {
    fn field_of(&mut self, object: Cell) -> Field {
        let address = self.compute_immediate(Andi, object.address, -4);
        let byte = self.compute_immediate(Andi, object.address, 3);
        let shift = self.compute_immediate(Slli, byte, 3);

        let ones = self.integer((1 << (8 * object.bytes)) - 1);
        Field {
            word: Cell {
                address,
                bytes: 4,
                ..object
            },
            shift,
            mask: self.compute(Sll, ones, shift),
        }
    }

    /// An update, or with `None` an exchange. It gives the old value.
    pub(super) fn update_subword(
        &mut self,
        object: Cell,
        update: Option<Update>,
        operand: Reg,
    ) -> Reg {
        let Field { word, shift, mask } = self.field_of(object);
        let shifted = self.compute(Sll, operand, shift);
        let operand = self.compute(And, shifted, mask);

        // An AMO leaves the other bytes alone if the operand has neutral bits there.
        let old_word = match update {
            Some(Update::Or) => self.amo(word, "or", operand),
            Some(Update::Xor) => self.amo(word, "xor", operand),
            Some(Update::And) => {
                let others = self.compute(Not, mask, ZERO);
                let operand = self.compute(Or, operand, others);
                self.amo(word, "and", operand)
            }
            _ => self.update_in_loop(word, update, operand, Some(mask)),
        };

        let old = self.compute(And, old_word, mask);
        self.compute(Srl, old, shift)
    }

    /// Gives 1 if it has stored, and 0 if not.
    pub(super) fn compare_exchange_subword(
        &mut self,
        object: Cell,
        expected_at: Reg,
        desired: Reg,
    ) -> Reg {
        let field = self.field_of(object);
        let expected = self.load_unsigned(expected_at, object.bytes);
        let expected = self.compute(Sll, expected, field.shift);
        let desired = self.compute(Sll, desired, field.shift);

        // If the object is as expected, flipping these bits makes it as desired.
        let flips = self.compute(Xor, expected, desired);
        let flips = self.compute(And, flips, field.mask);

        let mut sequence = Sequence::default();
        let expected_at = sequence.input(expected_at);
        let wanted = sequence.input(expected);
        let flips = sequence.input(flips);
        let mask = sequence.input(field.mask);
        let shift = sequence.input(field.shift);
        let reservation = Reservation::open(&mut sequence, field.word);
        let Reservation { old, new, .. } = reservation;

        sequence.push(&format!("and {new}, {old}, {mask}"));
        sequence.push(&format!("bne {new}, {wanted}, 2f"));
        sequence.push(&format!("xor {new}, {old}, {flips}"));
        reservation.close(&mut sequence, new);
        sequence.push("j 3f");

        let store = store_opcode(object.bytes).mnemonic();
        sequence.push("2:");
        sequence.push(&format!("srl {new}, {new}, {shift}"));
        sequence.push(&format!("{store} {new}, 0({expected_at})"));
        sequence.push("3:");

        self.emit_sequence(sequence);
        let old_word = self.take_output(old);
        let old = self.compute(And, old_word, field.mask);
        self.are_equal(old, expected)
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
