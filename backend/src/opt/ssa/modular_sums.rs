//! Modular addition without a division (Knuth, *The Art of Computer Programming*, section 4.3.2).
//!
//! In `(a + b) % m`, both terms are most often below `m` already, as in a checksum or the index of
//! a ring buffer. Then the remainder is the sum, or the sum less `m`. A test tries each of those first.
//!
//! ```before
//! function f(a, b) -> i32 {
//! B0:
//!   sum = add a, b
//!   rest = rem sum, 65521
//!   return rest
//! }
//! ```
//! ```after
//! function f(a, b) -> i32 {
//! B0:
//!   sum = add a, b
//!   if sum <u 65521 goto B1 else B2
//! B1:
//!   rest = phi(B0: sum, B2: %4, B3: sum, B4: rest.1)
//!   return rest
//! B2:
//!   %4 = sub sum, 65521
//!   if %4 <u 65521 goto B1 else B3
//! B3:
//!   %5 = neg sum
//!   if %5 <u 65521 goto B1 else B4
//! B4:
//!   rest.1 = rem sum, 65521
//!   goto B1
//! }
//! ```
//!
//! The tests are unsigned, so a negative sum fails the first two. The third is for that case.

use cranelift_entity::EntitySet;

use crate::ir::{
    BasicBlock, BinaryOp, Block, Exit, Function, Inst, Op, Operand, Reg, Test, Type, UnaryOp,
};
use crate::opt::rewrite::edges;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const MODULAR_SUMS: Pass = Pass::new("modular-sums", run);

/// A smaller constant more often takes a digit or a bucket out of a large number.
const SMALLEST_MODULUS: i64 = 1000;
/// Twice this is still no negative number, read as unsigned.
const LARGEST_MODULUS: i64 = 1 << 30;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let sums = sums_without_products(function);

    // Backwards, so that the instructions which are still to come stay where they are.
    for block in function.blocks.keys() {
        for index in (0..function.blocks[block].insts.len()).rev() {
            let inst = &function.blocks[block].insts[index];

            if let Some(remainder) = Remainder::of(&inst.op)
                && sums.contains(remainder.sum)
            {
                context.remark(inst.origin, "tries a subtraction before it divides");
                remainder.add_guesses(function, block, index);
            }
        }
    }
}

/// The results of additions. A sum with a product in it is likely to be far above its modulus.
fn sums_without_products(function: &Function) -> EntitySet<Reg> {
    let mut large = EntitySet::new();
    let mut sums = EntitySet::new();

    for inst in function.insts() {
        let Op::Binary { dst, op, .. } = inst.op else {
            continue;
        };

        let has_large_term = || inst.op.uses().into_iter().any(|term| large.contains(term));
        match op {
            BinaryOp::Mul | BinaryOp::Shl => large.insert(dst),
            BinaryOp::Add | BinaryOp::Sub if has_large_term() => large.insert(dst),
            BinaryOp::Add => sums.insert(dst),
            _ => false,
        };
    }
    sums
}

/// Where the sum may lie.
#[derive(Clone, Copy)]
enum Guess {
    /// In `0..m`.
    Small,
    /// In `m..2 * m`.
    Wrapped,
    /// In `1 - m..=0`.
    Negative,
}

impl Guess {
    /// Gives the remainder, and a number that is below `modulus` if the guess is right.
    fn emit(self, code: &mut Emitter<'_>, sum: Operand, modulus: Operand) -> (Operand, Operand) {
        match self {
            Self::Small => (sum, sum),
            Self::Wrapped => {
                let difference = code.binary(BinaryOp::Sub, sum, modulus);
                (difference, difference)
            }
            Self::Negative => {
                let ty = code.function.type_of(sum);
                (sum, code.unary(UnaryOp::Neg, sum, ty))
            }
        }
    }
}

struct Remainder {
    sum: Reg,
    modulus: Operand,
    guesses: &'static [Guess],
}

impl Remainder {
    fn of(op: &Op) -> Option<Self> {
        let Op::Binary {
            op,
            left: Operand::Reg(sum),
            right: modulus,
            ..
        } = *op
        else {
            return None;
        };

        let guesses: &[_] = match op {
            BinaryOp::Rem => &[Guess::Small, Guess::Wrapped, Guess::Negative],
            BinaryOp::RemUnsigned => &[Guess::Small, Guess::Wrapped],
            _ => return None,
        };

        let is_likely = |m: i64| (SMALLEST_MODULUS..=LARGEST_MODULUS).contains(&m);
        let suits = modulus
            .as_int()
            .is_none_or(|m| is_likely(m) && m.count_ones() > 1);
        suits.then_some(Self {
            sum,
            modulus,
            guesses,
        })
    }

    /// The remainder is the instruction at `index`. Each guess gets a block, which leads to the
    /// rest of the code if it is right, and otherwise to the next guess.
    fn add_guesses(&self, function: &mut Function, mut block: Block, index: usize) {
        let rest = edges::split_block(function, block, index + 1);
        let Inst { mut op, origin } = function.blocks[block].insts.remove(index);
        function.blocks[block].exit_origin = origin;

        let mut code = Emitter::new(function, origin);
        let limit = self.emit_limit(&mut code);
        code.append_to(block);

        let mut sources = Vec::new();
        for &guess in self.guesses {
            let mut code = Emitter::new(function, origin);
            let (result, magnitude) = guess.emit(&mut code, self.sum.into(), limit);
            code.append_to(block);

            let next = BasicBlock::empty(Exit::Jump(rest), origin);
            let next = function.blocks.push(next);
            function.blocks[block].exit = Exit::Branch {
                test: Test::LtUnsigned,
                left: magnitude,
                right: limit,
                then: rest,
                otherwise: next,
            };
            sources.push((block, result));
            block = next;
        }

        let dst = op.defs()[0];
        let divided = function.version_of(dst);
        op.defs_mut()[0] = divided;
        function.blocks[block].insts.push(Inst { op, origin });
        sources.push((block, divided.into()));

        let op = Op::Phi { dst, sources };
        function.blocks[rest].insts.insert(0, Inst { op, origin });
    }

    /// The modulus, or 0 if that is negative or too large. No sum is below 0, so that one divides.
    fn emit_limit(&self, code: &mut Emitter<'_>) -> Operand {
        let ty = code.function.type_of(self.modulus);
        let largest = Operand::int(ty, LARGEST_MODULUS);
        let fits = code.compare(Test::LeUnsigned, self.modulus, largest);

        let mut mask = code.unary(UnaryOp::Neg, fits, Type::I32);
        if ty == Type::I64 {
            mask = code.unary(UnaryOp::SignExtend, mask, ty);
        }
        code.binary(BinaryOp::And, self.modulus, mask)
    }
}

#[cfg(test)]
mod tests {
    use super::MODULAR_SUMS;
    use crate::opt::testing::check_prevented;

    const HASH: &str = "
        function f(h, c) -> i32 {
        B0:
          mixed = xor h, 31
          sum = add mixed, c
          rest = rem sum, 10007
          return rest
        }";

    #[test]
    fn a_sum_with_a_product_divides_at_once() {
        check_prevented(MODULAR_SUMS, HASH, "xor", "mul");
    }

    #[test]
    fn a_constant_modulus_must_be_neither_small_nor_huge_nor_a_power_of_two() {
        for modulus in ["10", "-10007", "1073741825", "4096"] {
            check_prevented(MODULAR_SUMS, HASH, "10007", modulus);
        }
    }
}
