//! Loops of `lr` (load reserved) and `sc` (store conditional). `sc` fails if another hart has
//! stored in between, and then the loop tries again.
//!
//! The manual promises progress only to a short loop with no other load or store in it.
//!
//! ```before
//! function f(p: i64, expected: i64, desired) -> i32 {
//! B0:
//!   has_stored = call @__atomic_compare_exchange_4(p, expected, desired, 5, 5)
//!   return has_stored
//! }
//! ```
//! ```after
//! B0:
//!   mv      p, a0
//!   mv      expected, a1
//!   mv      desired, a2
//!   lw      v0, 0(expected)
//!   mv      t0, expected
//!   mv      t1, v0
//!   mv      t2, desired
//!   mv      t3, p
//!   asm.in  t0, t1, t2, t3
//!   1:
//!   lr.w.aqrl t4, (t3)
//!   bne     t4, t1, 2f
//!   sc.w.rl t5, t2, (t3)
//!   bnez    t5, 1b
//!   j       3f
//!   2:
//!   sw      t4, 0(t0)
//!   3:
//!   asm.out t4, t5
//!   mv      v1, t4
//!   xor     v2, v1, v0
//!   seqz    v3, v2
//!   mv      has_stored, v3
//!   mv      a0, has_stored
//!   ret
//! ```

use glassc_hir::atomic::{Order, Update};

use super::sequence::Sequence;
use super::{Cell, store_opcode};
use crate::isel::{Selector, ZERO};
use crate::machine::{Opcode, Reg};

/// The two ends of a loop.
pub(super) struct Reservation {
    cell: Cell,
    address: Reg,
    /// What `lr` has loaded.
    pub(super) old: Reg,
    /// The body leaves here what `sc` is to store. `sc` then puts its status here.
    pub(super) new: Reg,
}

impl Reservation {
    /// Starts a loop with its `lr`.
    pub(super) fn open(sequence: &mut Sequence, cell: Cell) -> Self {
        let ordering = match cell.order {
            Order::Relaxed | Order::Release => "",
            Order::Acquire | Order::AcquireRelease => ".aq",
            Order::SequentiallyConsistent => ".aqrl",
        };
        let address = sequence.input(cell.address);
        let old = sequence.scratch();
        let new = sequence.scratch();

        sequence.push("1:");
        sequence.push(&format!("lr.{}{ordering} {old}, ({address})", cell.width()));
        Self {
            cell,
            address,
            old,
            new,
        }
    }

    /// Ends the loop with an `sc` of `value`.
    pub(super) fn close(&self, sequence: &mut Sequence, value: Reg) {
        let ordering = match self.cell.order {
            Order::Relaxed | Order::Acquire => "",
            _ => ".rl",
        };
        let Self { address, new, .. } = self;

        let width = self.cell.width();
        sequence.push(&format!("sc.{width}{ordering} {new}, {value}, ({address})"));
        sequence.push(&format!("bnez {new}, 1b"));
    }
}

impl Selector<'_> {
    /// An update, or with `None` an exchange, of the bits in `mask`. It gives the whole old value.
    pub(super) fn update_in_loop(
        &mut self,
        cell: Cell,
        update: Option<Update>,
        operand: Reg,
        mask: Option<Reg>,
    ) -> Reg {
        let mut sequence = Sequence::default();
        let operand = sequence.input(operand);
        let mask = mask.map(|mask| sequence.input(mask));
        let reservation = Reservation::open(&mut sequence, cell);
        let Reservation { old, new, .. } = reservation;

        sequence.push(&match update {
            None => format!("mv {new}, {operand}"),
            Some(Update::Add) => format!("add {new}, {old}, {operand}"),
            Some(Update::Subtract) => format!("sub {new}, {old}, {operand}"),
            Some(Update::And | Update::Nand) => format!("and {new}, {old}, {operand}"),
            Some(Update::Or) => format!("or {new}, {old}, {operand}"),
            Some(Update::Xor) => format!("xor {new}, {old}, {operand}"),
        });
        if update == Some(Update::Nand) {
            sequence.push(&format!("not {new}, {new}"));
        }

        // `old ^ ((old ^ new) & mask)` has the new bits inside the mask, and the old ones outside.
        if let Some(mask) = mask {
            sequence.push(&format!("xor {new}, {old}, {new}"));
            sequence.push(&format!("and {new}, {new}, {mask}"));
            sequence.push(&format!("xor {new}, {old}, {new}"));
        }
        reservation.close(&mut sequence, new);

        self.emit_sequence(sequence);
        self.take_output(old)
    }

    /// Gives 1 if it has stored, and 0 if not.
    pub(super) fn compare_exchange(&mut self, cell: Cell, expected_at: Reg, desired: Reg) -> Reg {
        let expected = self.load_unsigned(expected_at, cell.bytes);

        let mut sequence = Sequence::default();
        let expected_at = sequence.input(expected_at);
        let wanted = sequence.input(expected);
        let desired = sequence.input(desired);
        let reservation = Reservation::open(&mut sequence, cell);
        let old = reservation.old;

        sequence.push(&format!("bne {old}, {wanted}, 2f"));
        reservation.close(&mut sequence, desired);
        sequence.push("j 3f");

        // After a success the expected value is left alone, since another thread may own it now.
        let store = store_opcode(cell.bytes).mnemonic();
        sequence.push("2:");
        sequence.push(&format!("{store} {old}, 0({expected_at})"));
        sequence.push("3:");

        self.emit_sequence(sequence);
        let old = self.take_output(old);
        self.are_equal(old, expected)
    }

    pub(super) fn are_equal(&mut self, left: Reg, right: Reg) -> Reg {
        let difference = self.compute(Opcode::Xor, left, right);
        self.compute(Opcode::Seqz, difference, ZERO)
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
