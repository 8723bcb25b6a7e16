//! Value-range propagation: finds an interval for each integer, and removes the work that the
//! intervals make needless. The `analysis` is abstract interpretation with widening (Cousot and
//! Cousot, 1977).
//!
//! Here `n` is at least 10 in `B1`. So its division needs no correction for a negative sign, and
//! the second test always holds:
//!
//! ```before
//! function f(n) -> i32 {
//! B0:
//!   if n >= 10 goto B1 else B3
//! B1:
//!   quarter = div n, 4
//!   if quarter > 0 goto B2 else B3
//! B2:
//!   return quarter
//! B3:
//!   return 0
//! }
//! ```
//! ```after
//! function f(n) -> i32 {
//! B0:
//!   if n >= 10 goto B1 else B3
//! B1:
//!   quarter = shr n, 2
//!   goto B2
//! B2:
//!   return quarter
//! B3:
//!   return 0
//! }
//! ```
//!
//! Masks, remainders and sign extensions that cannot change their operand go too.

mod analysis;
mod orders;
mod range_tests;

use rustc_hash::FxHashMap;

use self::analysis::Ranges;
pub(crate) use self::range_tests::RANGE_TESTS;
use super::condition::Branch;
use crate::analysis::{Cfg, Dominators};
use crate::ir::{BinaryOp, Block, Exit, Function, Op, Operand, Reg, UnaryOp};
use crate::opt::Pass;
use crate::opt::facts::interval::Interval;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::rewrite::{edges, reciprocal};

pub(crate) const VALUE_RANGES: Pass = Pass::new("value-ranges", |function, context| {
    run(function, context.prefers_reciprocals());
});

/// It makes no division into a product, which would hide the result's range from later passes.
pub(crate) const EARLY_VALUE_RANGES: Pass = Pass::new("value-ranges", |function, _| {
    run(function, false);
});

fn run(function: &mut Function, prefers_reciprocals: bool) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let mut simplifier = Simplifier {
        ranges: Ranges::solve(function, &cfg, &dominators),
        masked: FxHashMap::default(),
        prefers_reciprocals,
    };

    for &block in dominators.preorder() {
        simplifier.visit(function, block);
    }
    edges::prune(function);
}

struct Simplifier<'a> {
    ranges: Ranges<'a>,
    /// The register that holds `and value, mask`, under the value and the mask.
    masked: FxHashMap<(Operand, i64), Reg>,
    prefers_reciprocals: bool,
}

impl Simplifier<'_> {
    fn visit(&mut self, function: &mut Function, block: Block) {
        self.ranges.enter(function, block);

        Emitter::rewrite(function, block, |code, op| {
            self.ranges.define(code.function, op);
            self.note_mask(op);
            self.simplify(code, op)
        });

        if let Some(branch) = Branch::of(&function.blocks[block].exit)
            && let Some(holds) = self.ranges.decide(function, branch.condition)
        {
            let target = if holds { branch.then } else { branch.otherwise };
            function.blocks[block].exit = Exit::Jump(target);
        }
    }

    fn note_mask(&mut self, op: &Op) {
        if let Op::Binary {
            dst,
            op: BinaryOp::And,
            left,
            right,
        } = *op
            && let Some(mask) = right.as_int()
        {
            self.masked.insert((left, mask), dst);
        }
    }

    /// Emits cheaper code for the instruction and returns its result, if there is such code.
    fn simplify(&self, code: &mut Emitter<'_>, op: &Op) -> Option<Operand> {
        let (Op::Unary { dst, .. } | Op::Binary { dst, .. } | Op::Compare { dst, .. }) = *op else {
            return None;
        };

        if let Some(result) = self.ranges.known(dst)
            && result.low == result.high
        {
            return Some(Operand::int(code.function.regs[dst].ty, result.low));
        }

        match *op {
            Op::Unary { op, src, .. } => self.simplify_extension(code, dst, op, src),
            Op::Binary {
                op, left, right, ..
            } => {
                let constant = right.as_int().filter(|&constant| constant > 0)?;
                self.simplify_with_constant(code, op, left, constant)
            }
            _ => None,
        }
    }

    fn simplify_extension(
        &self,
        code: &mut Emitter<'_>,
        dst: Reg,
        op: UnaryOp,
        src: Operand,
    ) -> Option<Operand> {
        let interval = self.ranges.of(code.function, src);

        match op {
            // RV64 keeps an `int` sign-extended in its register, so that extension is free.
            UnaryOp::ZeroExtend if interval.low >= 0 => {
                let ty = code.function.regs[dst].ty;
                Some(code.unary(UnaryOp::SignExtend, src, ty))
            }
            UnaryOp::SignExtend8 | UnaryOp::SignExtend16 => {
                let already_fits = self.ranges.known(dst) == Some(interval);
                already_fits.then_some(src)
            }
            _ => None,
        }
    }

    /// Simplifies `op value, constant`, where the constant is positive.
    fn simplify_with_constant(
        &self,
        code: &mut Emitter<'_>,
        op: BinaryOp,
        value: Operand,
        constant: i64,
    ) -> Option<Operand> {
        use BinaryOp::{And, Div, DivUnsigned, Mul, Rem, RemUnsigned, Shr, Sub};

        let ty = code.function.type_of(value);
        let interval = self.ranges.of(code.function, value);
        let lies_within = |low, high| interval.is_within(Interval { low, high });
        let is_non_negative = interval.low >= 0;

        let is_power_of_two = constant.count_ones() == 1;
        let is_all_ones = constant & constant.wrapping_add(1) == 0;
        let may_use_reciprocal = self.prefers_reciprocals
            && !is_power_of_two
            && is_non_negative
            && ty.bytes() <= code.function.target.word_bytes();

        match op {
            And if is_all_ones && lies_within(0, constant) => Some(value),
            Rem if lies_within(1 - constant, constant - 1) => Some(value),

            // A shift rounds down, and a division rounds toward zero. Here the two agree.
            Div if is_power_of_two && (is_non_negative || self.is_multiple(value, constant)) => {
                Some(code.immediate(Shr, value, constant.ilog2().into()))
            }
            Rem if is_power_of_two && is_non_negative => {
                Some(code.immediate(And, value, constant - 1))
            }

            Div | DivUnsigned if may_use_reciprocal => Some(reciprocal::divide_rounding_down(
                code,
                value,
                constant as u64,
                ty,
            )),
            Rem | RemUnsigned if may_use_reciprocal => {
                let quotient = reciprocal::divide_rounding_down(code, value, constant as u64, ty);
                let multiple = code.immediate(Mul, quotient, constant);
                Some(code.binary(Sub, value, multiple))
            }
            _ => None,
        }
    }

    /// Whether a branch above has found the low bits to be zero, as in `if (n % 2 == 0) n /= 2`.
    fn is_multiple(&self, value: Operand, power_of_two: i64) -> bool {
        let low_bits = self.masked.get(&(value, power_of_two - 1));
        low_bits.is_some_and(|&low_bits| self.ranges.has_tested_zero(low_bits))
    }
}

#[cfg(test)]
mod tests {
    use super::VALUE_RANGES;
    use crate::opt::testing::check_prevented;

    const GUARDED: &str = "
        function f(n) -> i32 {
        B0:
          if n >= 0 goto B1 else B2
        B1:
          half = div n, 2
          return half
        B2:
          return 0
        }";

    #[test]
    fn what_may_be_negative_is_not_shifted() {
        check_prevented(VALUE_RANGES, GUARDED, "n >= 0", "n >= -1");
    }

    #[test]
    fn a_test_tells_nothing_where_its_arms_meet() {
        check_prevented(VALUE_RANGES, GUARDED, "return 0", "goto B1");
    }

    #[test]
    fn only_a_known_multiple_is_shifted_whatever_its_sign() {
        let text = GUARDED.replace("if n >= 0", "low = and n, 1\n if low == 0");
        check_prevented(VALUE_RANGES, &text, "low == 0", "low != 0");
    }

    #[test]
    fn a_counter_that_may_wrap_may_be_negative() {
        let text = "function f(n) {
            B0:
              goto B1
            B1:
              i = phi(B0: 0, B2: next)
              if i < n goto B2 else B3
            B2:
              half = div i, 2
              next = add i, 1
              goto B1
            B3:
              return
            }";
        check_prevented(VALUE_RANGES, text, "i < n", "i != n");
    }
}
