//! Which bits of a value were never set, and how that spreads through arithmetic.
//!
//! Correct code often moves unset bits: it saves a register that it may not have used, copies a
//! struct with its padding, or sets one bit-field of a new word. So reading them is no fault yet.
//! They are followed bit by bit, as in Valgrind's Memcheck (Seward and Nethercote, 2005), until a
//! branch, an address or the library depends on them:
//!
//! ```text
//! lw   t0, 8(sp)      ????????    the slot was never written
//! andi t0, t0, -16    ????0000
//! ori  t0, t0, 5      ????0101
//! andi t1, t0, 15     00000101    t1 is set, and t0 is not
//! ```

use super::integer::{Condition, IntegerOp};
use super::registers::Register;

/// The contents of a register, or of up to eight bytes of memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Word {
    pub bits: u64,
    /// A one for each bit that has no value.
    pub(super) unset: u64,
    pub(super) origin: Origin,
}

/// Where unset bits came from. The code lies below 4 GiB, so an address fits in 32 bits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Origin {
    pub(super) source: Source,
    /// The first instruction that read them, or 0.
    pub(super) read_at: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Source {
    #[default]
    Stack,
    Heap,
    /// Nothing has written the register.
    Register(Register),
    /// The call at this address has changed the register, as it may.
    Call(Register, u32),
}

impl From<u64> for Word {
    fn from(bits: u64) -> Self {
        Self {
            bits,
            ..Self::default()
        }
    }
}

impl Word {
    pub(super) fn unset(origin: Origin) -> Self {
        Self {
            bits: 0,
            unset: u64::MAX,
            origin,
        }
    }

    pub fn is_set(self) -> bool {
        self.unset == 0
    }

    /// The lowest bytes, which are from one to eight, extended with zeros.
    pub fn lowest(self, bytes: usize) -> Self {
        let mask = u64::MAX >> (64 - 8 * bytes);
        Self {
            bits: self.bits & mask,
            unset: self.unset & mask,
            ..self
        }
    }

    /// The bits that are known to be 1.
    fn ones(self) -> u64 {
        self.bits & !self.unset
    }

    /// The bits that are 1, or may be.
    fn possible_ones(self) -> u64 {
        self.bits | self.unset
    }

    fn map(self, change: impl FnOnce(u64) -> u64) -> Self {
        let bits = change(self.bits);
        Self { bits, ..self }
    }
}

impl Origin {
    pub(super) fn of(source: Source) -> Self {
        Self { source, read_at: 0 }
    }

    /// That of the first operand that has unset bits.
    pub(super) fn among(operands: &[Word]) -> Self {
        let unset = operands.iter().find(|operand| !operand.is_set());
        unset.map_or_else(Self::default, |operand| operand.origin)
    }

    pub(super) fn register(self) -> Option<Register> {
        match self.source {
            Source::Register(register) | Source::Call(register, _) => Some(register),
            Source::Stack | Source::Heap => None,
        }
    }
}

pub(super) fn compute(op: IntegerOp, a: Word, b: Word) -> Word {
    Word {
        bits: op.apply(a.bits, b.bits),
        unset: unset_bits(op, a, b),
        origin: Origin::among(&[a, b]),
    }
}

fn unset_bits(op: IntegerOp, a: Word, b: Word) -> u64 {
    use IntegerOp::*;

    let either = a.unset | b.unset;
    let not = |word: Word| word.map(|bits| !bits);
    match op {
        _ if either == 0 => 0,
        And => either & a.possible_ones() & b.possible_ones(),
        Or => either & !a.ones() & !b.ones(),
        Andn => unset_bits(And, a, not(b)),
        Orn => unset_bits(Or, a, not(b)),
        Xor | Xnor => either,

        // A carry differs only if it does between the least and the greatest operands.
        Add | Addw | AddUw => {
            let least = op.apply(a.ones(), b.ones());
            let greatest = op.apply(a.possible_ones(), b.possible_ones());
            op.apply(a.unset, 0) | op.apply(0, b.unset) | least ^ greatest
        }

        // A bit of the result depends only on the bits at and below it.
        Sub | Mul | Sh1add | Sh2add | Sh3add => either | either.wrapping_neg(),
        Subw | Mulw | Sh1add32 | Sh2add32 | Sh3add32 => {
            Addw.apply(either | either.wrapping_neg(), 0)
        }

        // These only move bits.
        Sll | Sllw | Srl | Srlw | Sra | Sraw | SlliUw | Rol | Rolw | Ror | Rorw | SextB | SextH
        | ZextH | Rev8 | Rev832
            if b.is_set() =>
        {
            op.apply(a.unset, b.bits)
        }

        Slt => (!is_decided(Condition::Lt, a, b)).into(),
        Sltu => (!is_decided(Condition::Ltu, a, b)).into(),
        _ => u64::MAX,
    }
}

/// Whether a comparison gives the same, whatever the unset bits are.
pub(super) fn is_decided(condition: Condition, a: Word, b: Word) -> bool {
    let either = a.unset | b.unset;
    match condition {
        _ if either == 0 => true,
        Condition::Eq | Condition::Ne => (a.bits ^ b.bits) & !either != 0,
        Condition::Ltu | Condition::Geu => {
            a.possible_ones() < b.ones() || a.ones() >= b.possible_ones()
        }
        // With their signs flipped, signed numbers are in the order of unsigned ones.
        Condition::Lt | Condition::Ge => {
            let flipped = |word: Word| word.map(|bits| bits ^ 1 << 63);
            is_decided(Condition::Ltu, flipped(a), flipped(b))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::IntegerOp::*;
    use super::{Word, compute};

    #[test]
    fn a_bit_that_counts_as_set_does_not_depend_on_unset_ones() {
        let ops = [
            And, Or, Andn, Orn, Xor, Add, Addw, AddUw, Sub, Subw, Mul, Mulw, Sh2add, Sh3add32, Sll,
            Sraw, Rorw, SextH, Slt, Sltu, Div,
        ];
        let mut random = fastrand::Rng::with_seed(1);

        for op in ops.into_iter().cycle().take(20_000) {
            let [a, b] = [(); 2].map(|()| Word {
                unset: random.u64(..4) << random.u32(..64),
                ..Word::from((random.i64(..) >> random.u32(..64)) as u64)
            });
            let result = compute(op, a, b);

            let [other_a, other_b] = [a, b].map(|word| word.bits ^ word.unset & random.u64(..));
            let difference = op.apply(other_a, other_b) ^ result.bits;
            assert_eq!(difference & !result.unset, 0, "{op:?} {a:x?} {b:x?}");
        }
    }
}
