//! Division by an invariant: one division before the loop gives a reciprocal, and each iteration multiplies by it.
//!
//! With `m = 2⁶² / d` rounded away from zero, the top of `4x · m` is `x / d` rounded down, for any two `int`s.

use rustc_hash::FxHashMap;

use super::nest::Nest;
use crate::ir::BinaryOp::*;
use crate::ir::{Function, Op, Operand, Test, Type, UnaryOp};
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const INVARIANT_DIVISION: Pass = Pass::new("invariant-division", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    let is_candidate = |op: &Op| {
        matches!(
            op,
            Op::Binary {
                op: Div | Rem,
                right: Operand::Reg(_),
                ..
            }
        )
    };
    if Type::word(function.target) != Type::I64
        || !function.insts().any(|inst| is_candidate(&inst.op))
    {
        return;
    }
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let mut reciprocals = FxHashMap::default();
    for block in function.blocks.keys() {
        Emitter::rewrite(function, block, |code, op| {
            let &Op::Binary {
                op: kind,
                left,
                right,
                ..
            } = op
            else {
                return None;
            };
            let unchanged = || {
                nest.around(block)
                    .take_while(|&id| nest.is_invariant(id, right))
            };
            let outermost = unchanged()
                .last()
                .filter(|_| is_candidate(op) && code.function.type_of(left) == Type::I32)?;
            (unchanged().count() > 1 || nest.is_in_every_iteration(outermost, block))
                .then_some(())?;
            context.remark(code.origin, "multiplies by a reciprocal");
            let &mut reciprocal = reciprocals.entry((outermost, right)).or_insert_with(|| {
                let mut before = Emitter::new(code.function, code.origin);
                let reciprocal = reciprocal(&mut before, right);
                before.append_to(nest.preheader(outermost));
                reciprocal
            });
            let wide = code.unary(UnaryOp::SignExtend, left, Type::I64);
            let scaled = code.immediate(Shl, wide, 2);
            let floor = code.binary(MulHigh, scaled, reciprocal);
            let is_negative = code.immediate(ShrUnsigned, floor, 63);
            let [floor, is_negative] =
                [floor, is_negative].map(|it| code.unary(UnaryOp::Truncate, it, Type::I32));
            let quotient = code.binary(Add, floor, is_negative);
            if kind == Div {
                return Some(quotient);
            }
            let multiple = code.binary(Mul, quotient, right);
            Some(code.binary(Sub, left, multiple))
        });
    }
}

fn reciprocal(code: &mut Emitter<'_>, divisor: Operand) -> Operand {
    // The loop may never get as far as dividing by zero.
    let is_zero = code.compare(Test::Eq, divisor, Operand::int(Type::I32, 0));
    let divisor = code.binary(Or, divisor, is_zero);
    let wide = code.unary(UnaryOp::SignExtend, divisor, Type::I64);
    let truncated = code.binary(Div, Operand::int(Type::I64, 1 << 62), wide);
    let negative = code.immediate(Shr, wide, 63);
    let sign = code.immediate(Or, negative, 1);
    code.binary(Add, truncated, sign)
}
