//! Loop-invariant code motion for arithmetic, on three-address code (Appel, *Modern Compiler
//! Implementation*, chapter 18).
//!
//! The loop below may run no iteration, and the `mul` then runs where it did not before. That is
//! harmless. A load or a division could fail, so those stay.
//!
//! ```before
//! function f(a, b, n) -> i32 {
//! B0:
//!   i = 0
//!   goto B1
//! B1:
//!   if i < n goto B2 else B3
//! B2:
//!   stride = mul a, b
//!   i = add i, stride
//!   goto B1
//! B3:
//!   return i
//! }
//! ```
//! ```after
//! function f(a, b, n) -> i32 {
//! B0:
//!   i = 0
//!   stride = mul a, b
//!   goto B1
//! B1:
//!   if i < n goto B2 else B3
//! B2:
//!   i = add i, stride
//!   goto B1
//! B3:
//!   return i
//! }
//! ```

use super::hoist::hoist;
use crate::ir::Function;
use crate::opt::loops::nest::Nest;
use crate::opt::{Context, Pass};

pub(crate) const INVARIANT_ARITHMETIC: Pass = Pass::new("invariant-code-motion", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };

    hoist(function, nest, context, |candidate| {
        candidate.is_harmless() && candidate.is_worth_a_register()
    });
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::opt::testing::{check, check_unchanged};

    const STRIDES: &str = "function f(a, i, n) -> i32 {
        B0:
          goto B1
        B1:
          if i < n goto B2 else B3
        B2:
          third = div a, 3
          stride = add third, 1
          i = add i, stride
          goto B1
        B3:
          return i
        }";

    #[track_caller]
    fn check_nothing_moves(old: &str, new: &str) {
        check_unchanged(INVARIANT_ARITHMETIC, &STRIDES.replace(old, new));
    }

    #[test]
    fn what_depends_on_a_moved_value_follows_it() {
        check(
            INVARIANT_ARITHMETIC,
            STRIDES,
            expect![[r#"
            function f(a, i, n) -> i32 {
            B0:
              third = div a, 3
              stride = add third, 1
              goto B1
            B1:
              if i < n goto B2 else B3
            B2:
              i = add i, stride
              goto B1
            B3:
              return i
            }
        "#]],
        );
    }

    #[test]
    fn an_operand_must_not_be_assigned_in_the_loop() {
        check_nothing_moves("div a, 3", "div i, 3");
    }

    #[test]
    fn what_could_fail_stays() {
        check_nothing_moves("div a, 3", "div a, n");
        check_nothing_moves("div a, 3", "div a, 0");
        check_nothing_moves("div a, 3", "load [@g]");
    }

    #[test]
    fn the_result_must_have_no_other_definition() {
        check_nothing_moves("B0:", "B0:\n third = 0");
    }

    #[test]
    fn the_definition_must_dominate_every_use() {
        check_nothing_moves("return i", "return third");
    }
}
