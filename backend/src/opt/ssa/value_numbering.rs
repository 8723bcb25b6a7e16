//! Dominator-based value numbering (Briggs, Cooper and Simpson, "Value numbering", 1997): removes
//! an instruction whose value a dominating one has computed already.
//!
//! ```before
//! function f(a, b) -> i32 {
//! B0:
//!   sum = add a, b
//!   if sum > 0 goto B1 else B2
//! B1:
//!   copy = a
//!   again = add b, copy
//!   square = mul sum, again
//!   return square
//! B2:
//!   return 0
//! }
//! ```
//! ```after
//! function f(a, b) -> i32 {
//! B0:
//!   sum = add a, b
//!   if sum > 0 goto B1 else B2
//! B1:
//!   square = mul sum, sum
//!   return square
//! B2:
//!   return 0
//! }
//! ```
//!
//! Copies go too, and so do phis whose sources are all the same. The walk is in `values`.

use super::values::{self, Shape};
use crate::ir::Function;
use crate::opt::{Context, Pass};

pub(crate) const VALUE_NUMBERING: Pass = Pass::new("value-numbering", run);

fn run(function: &mut Function, _: &mut Context<'_>) {
    values::number(function, Shape::NormalForm, None);
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::VALUE_NUMBERING;
    use crate::opt::testing::{check, check_prevented, check_unchanged};

    const TWICE: &str = "
        function f(a, b) -> i32 {
        B0:
          goto B1
        B1:
          x = add a, b
          goto B2
        B2:
          y = add b, a
          return y
        }";

    #[test]
    fn a_value_from_a_block_that_may_be_skipped_is_not_reused() {
        check_prevented(
            VALUE_NUMBERING,
            TWICE,
            "goto B1",
            "if a > 0 goto B1 else B2",
        );
    }

    #[test]
    fn the_operands_of_a_subtraction_are_not_swapped() {
        check_prevented(VALUE_NUMBERING, TWICE, "add", "sub");
    }

    #[test]
    fn constants_are_merged_for_integers_but_not_for_floats() {
        let text = "function f(a: i32) -> i32 {
            B0:
              x: i32 = mul a, 3
              y: i32 = mul x, 3
              return y
            }";
        check(
            VALUE_NUMBERING,
            text,
            expect![[r#"
            function f(a) -> i32 {
            B0:
              x = mul a, 3
              y.1 = mul a, 9
              return y.1
            }
        "#]],
        );

        let with_floats = text.replace("i32", "f64").replace(", 3", ", 3.0");
        check_unchanged(VALUE_NUMBERING, &with_floats);
    }

    #[test]
    fn a_branch_on_a_comparison_makes_that_comparison_itself() {
        check(
            VALUE_NUMBERING,
            "function f(a, b) -> i32 {
            B0:
              less = a < b
              if less == 0 goto B1 else B2
            B1:
              return a
            B2:
              return b
            }",
            expect![[r#"
                function f(a, b) -> i32 {
                B0:
                  less = a < b
                  if a < b goto B2 else B1
                B1:
                  return a
                B2:
                  return b
                }
            "#]],
        );
    }

    #[test]
    fn only_a_symbol_that_the_file_defines_is_not_null() {
        let text = "
            function f() -> i32 {
            B0:
              p: i64 = address [@table]
              is_null = p == 0L
              return is_null
            }";
        check_prevented(VALUE_NUMBERING, text, "@table", "@memcpy");
    }

    #[test]
    fn bits_are_selected_only_by_a_mask_and_its_own_opposite() {
        let text = "
            function f(mask, a, b) -> i32 {
            B0:
              opposite = not mask
              ones = and mask, a
              zeros = and b, opposite
              both = or ones, zeros
              return both
            }";
        check_prevented(VALUE_NUMBERING, text, "not mask", "not b");
    }
}
