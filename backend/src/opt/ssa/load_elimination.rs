//! Redundant-load elimination: removes a load whose value is known from an earlier load or store.
//! It is value numbering that also remembers what memory holds (see `values/memory.rs`).
//!
//! Where the paths into a block know different values, a phi takes the place of the load:
//!
//! ```before
//! function f(p: i64) -> i32 {
//! B0:
//!   old = load [p]
//!   if old < 0 goto B1 else B2
//! B1:
//!   store [p], 0
//!   goto B2
//! B2:
//!   new = load [p]
//!   return new
//! }
//! ```
//! ```after
//! function f(p: i64) -> i32 {
//! B0:
//!   old = load [p]
//!   if old < 0 goto B1 else B2
//! B1:
//!   store [p], 0
//!   goto B2
//! B2:
//!   new.1 = phi(B0: old, B1: 0)
//!   return new.1
//! }
//! ```
//!
//! It also removes a repeated call of a pure function, a load from a variable that never changes,
//! and a store of the value that is there already.

use super::values::{self, Shape};
use crate::ir::Function;
use crate::opt::{Context, Pass};

pub(crate) const LOAD_ELIMINATION: Pass = Pass::new("load-elimination", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    values::number(function, Shape::NormalForm, Some(context.program));
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::LOAD_ELIMINATION;
    use crate::opt::testing::{check, check_prevented};

    const RELOAD: &str = "
        function f(p: i64, q: i64) -> i32 {
        B0:
          first = load [p]
          store [p + 4], 1
          second = load [p]
          return second
        }";

    #[test]
    fn a_store_through_another_pointer_may_change_the_value() {
        check_prevented(LOAD_ELIMINATION, RELOAD, "[p + 4]", "[q + 4]");
    }

    #[test]
    fn an_unknown_function_may_change_the_value() {
        check_prevented(LOAD_ELIMINATION, RELOAD, "store [p + 4], 1", "call @g()");
    }

    #[test]
    fn a_volatile_load_stays() {
        check_prevented(LOAD_ELIMINATION, RELOAD, "load", "load volatile");
    }

    #[test]
    fn a_store_later_in_the_loop_may_change_the_value() {
        let text = "function f(p: i64, q: i64) {
            B0:
              first = load [p]
              goto B1
            B1:
              again = load [p]
              store [p + 4], again
              if again != 0 goto B1 else B2
            B2:
              return
            }";
        check_prevented(LOAD_ELIMINATION, text, "[p + 4]", "[q + 4]");
    }

    #[test]
    fn a_pure_call_is_repeated_after_a_store_to_what_it_reads() {
        let text = "function f() -> i32 {
            B0:
              first = call @get()
              store [@other], 1
              second = call @get()
              return second
            }
            function get() -> i32 {
            B0:
              x = load [@count]
              return x
            }";
        check_prevented(LOAD_ELIMINATION, text, "@other", "@count");
    }

    #[test]
    fn a_narrow_store_keeps_only_the_low_bits() {
        check(
            LOAD_ELIMINATION,
            "function f(p: i64, x) -> i32 {
            B0:
              store.u8 [p], x
              byte = load.i8 [p]
              return byte
            }",
            expect![[r#"
                function f(p: i64, x) -> i32 {
                B0:
                  store.u8 [p], x
                  byte = sext8 x
                  return byte
                }
            "#]],
        );
    }
}
