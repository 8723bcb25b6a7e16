//! Division by an invariant: one division before the loop gives a reciprocal, and each iteration
//! multiplies by it. The idea is from Granlund and Montgomery, "Division by invariant integers
//! using multiplication" (1994).
//!
//! Let `m` be `2⁶² / d`, truncated and then moved one further from zero. For any two `int`s, the
//! upper half of the 128-bit product `4x · m` is then `x / d`, or one less if it is negative. This
//! needs 64-bit registers, so it is done only on rv64.
//!
//! ```before
//! function f(d) -> i32 {
//! B0:
//!   goto B1
//! B1:
//!   x = phi(B0: 1000, B1: quotient)
//!   quotient = div x, d
//!   if quotient > 9 goto B1 else B2
//! B2:
//!   return quotient
//! }
//! ```
//! ```after
//! function f(d) -> i32 {
//! B0:
//!   %3 = d == 0
//!   %4 = or d, %3
//!   %5: i64 = sext %4
//!   %6: i64 = div 4611686018427387904L, %5
//!   %7: i64 = shr %5, 63L
//!   %8: i64 = or %7, 1L
//!   %9: i64 = add %6, %8
//!   goto B1
//! B1:
//!   x = phi(B0: 1000, B1: quotient)
//!   %10: i64 = sext x
//!   %11: i64 = shl %10, 2L
//!   %12: i64 = mulh %11, %9
//!   %13: i64 = shru %12, 63L
//!   %14 = trunc %12
//!   %15 = trunc %13
//!   quotient = add %14, %15
//!   if quotient > 9 goto B1 else B2
//! B2:
//!   return quotient
//! }
//! ```

use rustc_hash::FxHashMap;

use super::nest::Nest;
use crate::analysis::LoopId;
use crate::ir::{BinaryOp, Block, Function, Op, Operand, Test, Type, UnaryOp};
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const INVARIANT_DIVISION: Pass = Pass::new("invariant-division", run);

/// The reciprocal is scaled by 2 to this power.
const SCALE_BITS: i64 = 62;
/// The position of the sign in an `i64`.
const SIGN_BIT: i64 = 63;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let is_rv64 = Type::word(function.target) == Type::I64;
    if !is_rv64 || !context.options.machine.can_multiply() || !has_division(function) {
        return;
    }
    let Some(nest) = Nest::new(function) else {
        return;
    };

    let mut reciprocals = Reciprocals::default();
    for block in function.blocks.keys() {
        Emitter::rewrite(function, block, |code, op| {
            let division = Division::of(op)?;
            if code.function.type_of(division.dividend) != Type::I32 {
                return None;
            }
            let id = loop_to_precede(&nest, block, division.divisor)?;

            context.remark(code.origin, "multiplies by a reciprocal");
            let reciprocal = reciprocals.before_loop(code, &nest, id, division.divisor);
            Some(division.emit_with(reciprocal, code))
        });
    }
}

fn has_division(function: &Function) -> bool {
    let mut insts = function.insts();
    insts.any(|inst| Division::of(&inst.op).is_some())
}

/// The outermost loop around `block` in which the divisor is invariant, if a reciprocal there is
/// likely to pay for its own division.
fn loop_to_precede(nest: &Nest, block: Block, divisor: Operand) -> Option<LoopId> {
    let loops = nest.around(block);
    let outermost = loops
        .take_while(|&id| nest.is_invariant(id, divisor))
        .last()?;

    let leaves_several_loops = nest.loops.innermost(block) != Some(outermost);
    (leaves_several_loops || nest.is_in_every_iteration(outermost, block)).then_some(outermost)
}

/// A signed `div` or `rem` by a register. Those by constants are left to `strength-reduction`.
struct Division {
    op: BinaryOp,
    dividend: Operand,
    divisor: Operand,
}

impl Division {
    fn of(op: &Op) -> Option<Self> {
        match *op {
            Op::Binary {
                op: op @ (BinaryOp::Div | BinaryOp::Rem),
                left: dividend,
                right: divisor @ Operand::Reg(_),
                ..
            } => Some(Self {
                op,
                dividend,
                divisor,
            }),
            _ => None,
        }
    }

    /// Emits code with the same result that does not divide.
    fn emit_with(&self, reciprocal: Operand, code: &mut Emitter<'_>) -> Operand {
        let wide = code.unary(UnaryOp::SignExtend, self.dividend, Type::I64);
        let scaled = code.immediate(BinaryOp::Shl, wide, 64 - SCALE_BITS);
        let upper_half = code.binary(BinaryOp::MulHigh, scaled, reciprocal);
        let is_negative = code.immediate(BinaryOp::ShrUnsigned, upper_half, SIGN_BIT);

        let upper_half = code.unary(UnaryOp::Truncate, upper_half, Type::I32);
        let is_negative = code.unary(UnaryOp::Truncate, is_negative, Type::I32);
        let quotient = code.binary(BinaryOp::Add, upper_half, is_negative);
        if self.op == BinaryOp::Div {
            return quotient;
        }

        let multiple = code.binary(BinaryOp::Mul, quotient, self.divisor);
        code.binary(BinaryOp::Sub, self.dividend, multiple)
    }
}

/// The reciprocals that have been emitted, by loop and divisor.
#[derive(Default)]
struct Reciprocals(FxHashMap<(LoopId, Operand), Operand>);

impl Reciprocals {
    /// Emits the reciprocal in the loop's preheader, unless it is there already.
    fn before_loop(
        &mut self,
        code: &mut Emitter<'_>,
        nest: &Nest,
        id: LoopId,
        divisor: Operand,
    ) -> Operand {
        *self.0.entry((id, divisor)).or_insert_with(|| {
            let mut preheader_code = Emitter::new(code.function, code.origin);
            let reciprocal = emit_reciprocal(&mut preheader_code, divisor);
            preheader_code.append_to(nest.preheader(id));
            reciprocal
        })
    }
}

fn emit_reciprocal(code: &mut Emitter<'_>, divisor: Operand) -> Operand {
    // The loop may never get as far as dividing by zero, so this must not either: 0 becomes 1.
    let is_zero = code.compare(Test::Eq, divisor, Operand::int(Type::I32, 0));
    let divisor = code.binary(BinaryOp::Or, divisor, is_zero);

    let wide = code.unary(UnaryOp::SignExtend, divisor, Type::I64);
    let scale = Operand::int(Type::I64, 1 << SCALE_BITS);
    let truncated = code.binary(BinaryOp::Div, scale, wide);

    // The sign is 1 or -1.
    let sign_mask = code.immediate(BinaryOp::Shr, wide, SIGN_BIT);
    let sign = code.immediate(BinaryOp::Or, sign_mask, 1);
    code.binary(BinaryOp::Add, truncated, sign)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::opt::testing::{check, check_unchanged};

    const REMAINDERS: &str = "function f(d, n) {
        B0:
          goto B1
        B1:
          i = phi(B0: 1, B3: next)
          goto B2
        B2:
          r = rem n, d
          store [@g], r
          goto B3
        B3:
          next = add i, 1
          if next < n goto B1 else B4
        B4:
          return
        }";

    #[test]
    fn a_remainder_is_found_from_the_quotient() {
        check(
            INVARIANT_DIVISION,
            REMAINDERS,
            expect![[r#"
            function f(d, n) {
            B0:
              %5 = d == 0
              %6 = or d, %5
              %7: i64 = sext %6
              %8: i64 = div 4611686018427387904L, %7
              %9: i64 = shr %7, 63L
              %10: i64 = or %9, 1L
              %11: i64 = add %8, %10
              goto B1
            B1:
              i = phi(B0: 1, B3: next)
              goto B2
            B2:
              %12: i64 = sext n
              %13: i64 = shl %12, 2L
              %14: i64 = mulh %13, %11
              %15: i64 = shru %14, 63L
              %16 = trunc %14
              %17 = trunc %15
              %18 = add %16, %17
              %19 = mul %18, d
              r = sub n, %19
              store [@g], r
              goto B3
            B3:
              next = add i, 1
              if next < n goto B1 else B4
            B4:
              return
            }
        "#]],
        );
    }

    #[test]
    fn a_divisor_that_varies_has_no_reciprocal() {
        let text = REMAINDERS.replace("rem n, d", "rem n, i");
        check_unchanged(INVARIANT_DIVISION, &text);
    }

    #[test]
    fn an_unsigned_division_stays() {
        check_unchanged(INVARIANT_DIVISION, &REMAINDERS.replace("rem", "remu"));
    }

    #[test]
    fn a_division_that_some_iterations_skip_stays() {
        let text = REMAINDERS.replace("goto B2", "if i == 5 goto B2 else B3");
        check_unchanged(INVARIANT_DIVISION, &text);
    }
}
