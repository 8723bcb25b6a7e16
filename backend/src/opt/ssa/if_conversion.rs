//! If-conversion (Allen, Kennedy, Porterfield and Warren, 1983): a branch that only chooses between
//! two constants becomes arithmetic on its condition, which is 1 or 0.
//!
//! ```before
//! function f(a, b) -> i32 {
//! B0:
//!   if a < b goto B1 else B2
//! B1:
//!   goto B2
//! B2:
//!   flag = phi(B0: 0, B1: 8)
//!   return flag
//! }
//! ```
//! ```after
//! function f(a, b) -> i32 {
//! B0:
//!   %3 = a < b
//!   %4 = mul %3, 8
//!   goto B1
//! B1:
//!   flag = phi(B0: %4)
//!   return flag
//! }
//! ```
//!
//! RISC-V has no conditional move, so any other choice is cheaper with its branch.

use super::arms::Arm;
use super::condition::{Branch, Condition};
use crate::ir::{BinaryOp, Block, Function, Operand, Type, UnaryOp};
use crate::opt::rewrite::edges;
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::{Context, Pass};

pub(crate) const IF_CONVERSION: Pass = Pass::new("if-conversion", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    let mut has_changed = false;

    // Backwards, so that an arm may have lost its own branch already.
    for block in function.blocks.keys().rev() {
        if convert(function, block).is_some() {
            context.remark(function.blocks[block].exit_origin, "done without a branch");
            has_changed = true;
        }
    }

    if has_changed {
        edges::prune(function);
    }
}

fn convert(function: &mut Function, block: Block) -> Option<()> {
    let branch = Branch::of(&function.blocks[block].exit)?;
    let mut then = Arm::follow(function, block, branch.then);
    let otherwise = Arm::follow(function, block, branch.otherwise);
    if !then.meets(&otherwise) {
        return None;
    }

    let mut differing =
        (0..then.values.len()).filter(|&at| then.values[at] != otherwise.values[at]);
    let position = differing.next();
    if differing.next().is_some() {
        return None;
    }

    if let Some(position) = position {
        let choice = Choice::new(then.values[position], otherwise.values[position])?;
        let mut code = Emitter::new(function, function.blocks[block].exit_origin);
        then.values[position] = choice.emit(&mut code, branch.condition);
        code.append_to(block);
    }
    then.replace_exit_of(block, function);
    Some(())
}

/// `condition * scale + base`, where one of the two operations is needless.
struct Choice {
    ty: Type,
    /// Whether it takes the opposite of the branch's condition.
    is_negated: bool,
    scale: i64,
    base: i64,
}

impl Choice {
    fn new(then: Operand, otherwise: Operand) -> Option<Self> {
        let ty = then.as_const()?.ty;
        let (then, otherwise) = (then.as_int()?, otherwise.as_int()?);

        let with = |is_negated, chosen: i64, base: i64| {
            let scale = chosen.checked_sub(base)?;
            let is_one_operation =
                scale == 1 || (base == 0 && (scale == -1 || scale.count_ones() == 1));
            is_one_operation.then_some(Self {
                ty,
                is_negated,
                scale,
                base,
            })
        };
        with(false, then, otherwise).or(with(true, otherwise, then))
    }

    fn emit(&self, code: &mut Emitter<'_>, condition: Condition) -> Operand {
        let Condition { test, left, right } = condition;

        // With a NaN, a test and its opposite are both false.
        let mut holds = if !self.is_negated {
            code.compare(test, left, right)
        } else if code.function.type_of(left).is_float() {
            let original = code.compare(test, left, right);
            code.immediate(BinaryOp::Xor, original, 1)
        } else {
            code.compare(test.negated(), left, right)
        };

        if self.ty == Type::I64 {
            holds = code.unary(UnaryOp::SignExtend, holds, self.ty);
        }
        let scaled = code.immediate(BinaryOp::Mul, holds, self.scale);
        code.immediate(BinaryOp::Add, scaled, self.base)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::IF_CONVERSION;
    use crate::opt::testing::{check, check_prevented};

    const IS_NOT_LESS: &str = "
        function f(a: f32, b: f32) -> i32 {
        B0:
          if a < b goto B1 else B2
        B1:
          return 0
        B2:
          return 1
        }";

    #[test]
    fn a_test_of_floats_is_not_turned_round() {
        check(
            IF_CONVERSION,
            IS_NOT_LESS,
            expect![[r#"
            function f(a: f32, b: f32) -> i32 {
            B0:
              %2 = a < b
              %3 = xor %2, 1
              return %3
            }
        "#]],
        );
    }

    #[test]
    fn a_choice_that_takes_more_arithmetic_keeps_its_branch() {
        check_prevented(IF_CONVERSION, IS_NOT_LESS, "return 0", "return 7");
    }

    #[test]
    fn an_arm_with_an_effect_keeps_its_branch() {
        check_prevented(
            IF_CONVERSION,
            IS_NOT_LESS,
            "return 0",
            "call @g()\nreturn 0",
        );
    }
}
