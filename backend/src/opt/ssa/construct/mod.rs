//! SSA construction (Cytron, Ferrante, Rosen, Wegman and Zadeck, "Efficiently computing static
//! single assignment form and the control dependence graph", 1991).
//!
//! ```before
//! function f(n) -> i32 {
//! B0:
//!   i = 0
//!   goto B1
//! B1:
//!   i = add i, 1
//!   if i < n goto B1 else B2
//! B2:
//!   return i
//! }
//! ```
//! ```after
//! function f(n) -> i32 {
//! B0:
//!   i = 0
//!   goto B1
//! B1:
//!   i.1 = phi(B0: i, B1: i.2)
//!   i.2 = add i.1, 1
//!   if i.2 < n goto B1 else B2
//! B2:
//!   return i.2
//! }
//! ```
//!
//! 1. `placement` puts phis where the definitions of a variable meet.
//! 2. `renaming` gives each definition a register of its own.
//! 3. The phis that nothing needs are removed, which leaves *pruned* SSA form.
//!
//! The function may have phis already, and a register that is in SSA form is left alone. So a pass
//! may copy blocks or assign a register twice, and then come here to have the form repaired. In
//! this folder, a *variable* is a register that needs such repair.

mod frame;
mod placement;
mod renaming;

use crate::analysis::{Cfg, Dominators};
use crate::ir::{Base, Function, Inst, Op, Reg};
use crate::opt::Pass;
use crate::opt::facts::definitions::Definitions;
use crate::opt::rewrite::edges;
use crate::opt::rewrite::sweep::sweep;

pub(crate) const ENTER_SSA: Pass = Pass::new("ssa", |function, _| construct(function));

/// Puts the function in pruned SSA form.
pub fn construct(function: &mut Function) {
    edges::prune(function);
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let definitions = Definitions::new(function, &dominators);

    let maybe_unassigned = placement::place_phis(function, &cfg, &dominators, &definitions);
    define_at_entry(function, &maybe_unassigned);
    renaming::rename(function, &dominators, &definitions);

    sweep(function, |op| matches!(op, Op::Phi { .. } | Op::Forget(_)));
}

/// Every use needs a definition above it. `forget` is one that gives no particular value.
fn define_at_entry(function: &mut Function, variables: &[Reg]) {
    let origin = function.origin;
    let definitions = variables.iter().map(|&variable| Inst {
        op: Op::Forget(Base::Reg(variable)),
        origin,
    });

    let entry = &mut function.blocks[Function::ENTRY];
    entry.insts.splice(0..0, definitions);
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::ENTER_SSA;
    use crate::opt::testing::{check, check_prevented};

    const ONE_ARM_ASSIGNS: &str = "
        function f(c) -> i32 {
        B0:
          x = 1
          if c != 0 goto B1 else B2
        B1:
          x = 2
          goto B2
        B2:
          return x
        }";

    #[test]
    fn registers_that_are_assigned_once_are_left_alone() {
        check_prevented(ENTER_SSA, ONE_ARM_ASSIGNS, "x = 2", "y = 2");
    }

    #[test]
    fn a_variable_that_is_dead_at_the_join_gets_no_phi() {
        let text = ONE_ARM_ASSIGNS.replace("return x", "return c");
        check(
            ENTER_SSA,
            &text,
            expect![[r#"
            function f(c) -> i32 {
            B0:
              x = 1
              if c != 0 goto B1 else B2
            B1:
              x.1 = 2
              goto B2
            B2:
              return c
            }
        "#]],
        );
    }

    #[test]
    fn a_variable_that_may_be_unassigned_is_defined_at_the_entry() {
        let text = ONE_ARM_ASSIGNS.replace("x = 1", "");
        check(
            ENTER_SSA,
            &text,
            expect![[r#"
            function f(c) -> i32 {
            B0:
              forget x
              if c != 0 goto B1 else B2
            B1:
              x.1 = 2
              goto B2
            B2:
              x.2 = phi(B0: x, B1: x.1)
              return x.2
            }
        "#]],
        );
    }
}
