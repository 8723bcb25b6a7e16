//! The tiles of `BINOP` and `UNOP`. On rv64, a register holds an `int` extended by its sign, and
//! the instructions that end in `w` keep it so.
//!
//! A small constant becomes an immediate, and a multiplication by a constant may become shifts:
//!
//! ```before
//! int f(int n) { return (n - 1) * 10; }
//! ```
//! ```after
//! function f(n)
//! LABEL L1
//!   MOVE(TEMP %RV, BINOP(MUL, BINOP(MINUS, TEMP n, CONST 1), CONST 10))
//!     both methods, cost 4:
//!       addi %1, n, -1            # BINOP(MINUS, _, CONST)
//!       slli %2, %1, 1            # MOVE(TEMP, BINOP(MUL, _, CONST))
//!       slli %3, %1, 3
//!       add %RV, %2, %3
//! LABEL done
//! total cost: 4 by maximal munch, 4 by dynamic programming
//! ```

use smol_str::{SmolStr, format_smolstr};

use super::instruction::{Operand, fits_12_bits};
use super::patterns::{Matcher, float_letter};
use super::tile::{Tile, Value};
use crate::ir::{BinaryOp, Type, UnaryOp};
use crate::tree::nodes::Position;

/// A constant factor with up to this many bits set has a tile of shifts and additions.
const MOST_SHIFTS: u32 = 3;

impl Matcher<'_> {
    pub(super) fn binop(&self, at: Position, op: BinaryOp, ty: Type) -> Vec<Tile> {
        let mnemonic = if ty.is_float() {
            format_smolstr!("f{}.{}", stem(op), float_letter(ty))
        } else {
            self.mnemonic(op, "", ty)
        };

        let mut tiles = vec![Tile::covering(&[at]).then(mnemonic, ty, self.operands(at))];
        tiles.extend(self.with_immediate(at, op, ty));
        tiles.extend(self.shifts_and_additions(at, ty));
        tiles
    }

    /// Such as `add`, `addi` or `addiw`. `form` is the `i`, or empty.
    fn mnemonic(&self, op: BinaryOp, form: &str, ty: Type) -> SmolStr {
        let is_bitwise = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        let width = if ty == self.word || is_bitwise {
            ""
        } else {
            "w"
        };
        format_smolstr!("{}{form}{width}", stem(op))
    }

    fn with_immediate(&self, at: Position, op: BinaryOp, ty: Type) -> Option<Tile> {
        let found = self.with_constant(at, op)?;
        let (op, immediate) = match op {
            BinaryOp::Add | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => (op, found.constant),
            BinaryOp::Sub => (BinaryOp::Add, found.constant.wrapping_neg()),
            BinaryOp::Shl | BinaryOp::Shr | BinaryOp::ShrUnsigned => {
                (op, found.constant.rem_euclid(ty.bits().into()))
            }
            _ => return None,
        };

        let inputs = [Value::Subtree(found.other), Value::immediate(immediate)];
        let tile = Tile::covering(&found.covered).then(self.mnemonic(op, "i", ty), ty, inputs);
        fits_12_bits(immediate).then_some(tile)
    }

    /// `n * 10` is `(n << 1) + (n << 3)`.
    fn shifts_and_additions(&self, at: Position, ty: Type) -> Option<Tile> {
        let found = self.with_constant(at, BinaryOp::Mul)?;
        let factor = found.constant;
        if factor < 2 || factor.count_ones() > MOST_SHIFTS {
            return None;
        }

        let mut tile = Tile::covering(&found.covered);
        let mut sum = None;
        for bit in (0..63).filter(|bit| (factor >> bit) & 1 == 1) {
            let mut term = Value::Subtree(found.other);
            if bit > 0 {
                let shift = self.mnemonic(BinaryOp::Shl, "i", ty);
                tile = tile.then(shift, ty, [term, Value::immediate(bit)]);
                term = tile.value.clone()?;
            }
            if let Some(earlier) = sum {
                tile = tile.then(self.mnemonic(BinaryOp::Add, "", ty), ty, [earlier, term]);
                term = tile.value.clone()?;
            }
            sum = Some(term);
        }
        Some(tile)
    }

    pub(super) fn unop(&self, at: Position, op: UnaryOp, from: Type, to: Type) -> Tile {
        let tile = Tile::covering(&[at]);
        let operand = Value::Subtree(self.child(at, 0));

        match op {
            UnaryOp::SignExtend => tile.standing_for(operand),
            UnaryOp::Truncate => tile.then("addiw", to, [operand, Value::immediate(0)]),
            UnaryOp::ZeroExtend => self.extension(at, 32, "srli"),
            UnaryOp::SignExtend8 => self.extension(at, 8, "srai"),
            UnaryOp::SignExtend16 => self.extension(at, 16, "srai"),
            UnaryOp::Neg => tile.then(format_smolstr!("fneg.{}", float_letter(to)), to, [operand]),
            _ => {
                let mut inputs = vec![operand];
                if !to.is_float() {
                    inputs.push(Value::Known(Operand::TowardZero));
                }
                tile.then(conversion(op, from, to), to, inputs)
            }
        }
    }

    /// Shifts the low `bits` to the top of the register, and back.
    fn extension(&self, at: Position, bits: u32, shift_back: &str) -> Tile {
        let count = Value::immediate((self.word.bits() - bits).into());
        let operand = Value::Subtree(self.child(at, 0));

        Tile::covering(&[at])
            .then("slli", self.word, [operand, count.clone()])
            .then(shift_back, self.word, [Value::Step(0), count])
    }
}

/// Such as `fcvt.s.wu`, which makes a `float` of an `unsigned`.
fn conversion(op: UnaryOp, from: Type, to: Type) -> SmolStr {
    let is_unsigned = matches!(op, UnaryOp::UnsignedToFloat | UnaryOp::FloatToUnsigned);
    let letters = |ty| match (ty, is_unsigned) {
        (Type::I32, false) => "w",
        (Type::I32, true) => "wu",
        (Type::I64, false) => "l",
        (Type::I64, true) => "lu",
        _ => float_letter(ty),
    };
    format_smolstr!("fcvt.{}.{}", letters(to), letters(from))
}

fn stem(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Shl => "sll",
        BinaryOp::Shr => "sra",
        BinaryOp::ShrUnsigned => "srl",
        // The IR has RISC-V's names for the others.
        _ => op.spelling(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tiles);
    }
}
