//! Loop-invariant code motion in SSA form, which moves loads, divisions and pure calls as well as
//! arithmetic (Muchnick, *Advanced Compiler Design and Implementation*, chapter 13).
//!
//! - A load or a pure call is invariant only if the loop writes nothing that it reads.
//! - What could fail moves only if the first iteration was sure to run it anyway.
//!
//! Here `@scale` is loaded once. `@sum` is not, since the loop stores to it.
//!
//! ```before
//! function f(n) {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: next)
//!   scale = load [@scale]
//!   share = div scale, n
//!   old = load [@sum]
//!   new = add old, share
//!   store [@sum], new
//!   next = add i, 1
//!   if next < n goto B1 else B2
//! B2:
//!   return
//! }
//! ```
//! ```after
//! function f(n) {
//! B0:
//!   scale = load [@scale]
//!   share = div scale, n
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: next)
//!   old = load [@sum]
//!   new = add old, share
//!   store [@sum], new
//!   next = add i, 1
//!   if next < n goto B1 else B2
//! B2:
//!   return
//! }
//! ```

use cranelift_entity::SecondaryMap;

use super::hoist::{Candidate, hoist};
use crate::analysis::LoopId;
use crate::ir::{Block, Function, Op};
use crate::opt::facts::alias::{Aliases, Place};
use crate::opt::facts::writes::Writes;
use crate::opt::loops::nest::Nest;
use crate::opt::{Context, Pass};

pub(crate) const INVARIANT_CODE_MOTION: Pass = Pass::new("invariant-code-motion", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };

    let aliases = Aliases::new(function, context.program);
    let rule = Rule {
        writes: Writes::new(function, &nest.loops, &aliases),
        last_sure_blocks: last_sure_blocks(function, &nest, &aliases),
        aliases,
    };
    hoist(function, nest, context, |candidate| rule.allows(candidate));
}

/// What decides whether an instruction may leave a loop.
struct Rule<'a> {
    aliases: Aliases<'a>,
    writes: Writes,
    /// The last block that each loop is sure to reach. `None` if it has a call that may not return.
    last_sure_blocks: SecondaryMap<LoopId, Option<Block>>,
}

impl Rule<'_> {
    fn allows(&self, candidate: &Candidate<'_>) -> bool {
        let op = candidate.op;

        if self.aliases.is_plain_read(op) {
            let is_safe = self.is_sure_to_run(candidate) || self.reads_what_exists(candidate);
            return is_safe && !self.writes.disturb(candidate.id, op, &self.aliases);
        }

        let is_safe = candidate.is_harmless()
            || (matches!(op, Op::Binary { .. }) && self.is_sure_to_run(candidate));
        is_safe && candidate.is_worth_a_register()
    }

    fn is_sure_to_run(&self, candidate: &Candidate<'_>) -> bool {
        let dominators = &candidate.nest.dominators;
        let last_sure = self.last_sure_blocks[candidate.id];
        last_sure.is_some_and(|last| dominators.dominates(candidate.block, last))
    }

    /// Whether it loads from inside a global or a slot, which cannot fail.
    fn reads_what_exists(&self, candidate: &Candidate<'_>) -> bool {
        Place::read_by(candidate.op)
            .is_some_and(|place| self.aliases.surely_exists(candidate.function, place))
    }
}

fn last_sure_blocks(
    function: &Function,
    nest: &Nest,
    aliases: &Aliases<'_>,
) -> SecondaryMap<LoopId, Option<Block>> {
    let may_not_return = |op: &Op| match op {
        Op::Call(call) => aliases.effects(call).may_not_return,
        Op::Asm(_) => op.has_effect(),
        _ => false,
    };

    let mut blocks = SecondaryMap::new();
    for id in nest.outside_in() {
        if !nest.ops(function, id).any(|(_, op)| may_not_return(op)) {
            blocks[id] = Some(nest.last_sure_block(id));
        }
    }
    blocks
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::opt::testing::{check, check_unchanged};

    /// The store is to a slot, which the caller's pointer cannot reach.
    const THROUGH_POINTER: &str = "function f(p: i64, n) {
          slot local, 4 align 4
        B0:
          goto B1
        B1:
          i = phi(B0: 0, B3: next)
          goto B2
        B2:
          x = load [p]
          store [local], x
          goto B3
        B3:
          next = add i, 1
          if next < n goto B1 else B4
        B4:
          return
        }

        function square(a) -> i32 {
        B0:
          b = mul a, a
          return b
        }";

    #[track_caller]
    fn check_nothing_moves(text: &str) {
        check_unchanged(INVARIANT_CODE_MOTION, text);
    }

    fn in_some_iterations(text: &str) -> String {
        text.replace("goto B2", "if i == 5 goto B2 else B3")
    }

    #[test]
    fn a_load_through_a_pointer_moves() {
        check(
            INVARIANT_CODE_MOTION,
            THROUGH_POINTER,
            expect![[r#"
            function f(p: i64, n) {
              slot local, 4 align 4
            B0:
              x = load [p]
              goto B1
            B1:
              i = phi(B0: 0, B3: next)
              goto B2
            B2:
              store [local], x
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
    fn a_load_that_a_store_may_reach_stays() {
        check_nothing_moves(&THROUGH_POINTER.replace("[local]", "[@g]"));
    }

    #[test]
    fn a_volatile_load_stays() {
        check_nothing_moves(&THROUGH_POINTER.replace("load", "load volatile"));
    }

    #[test]
    fn what_could_fail_stays_if_it_might_not_have_run() {
        let text = in_some_iterations(THROUGH_POINTER);
        check_nothing_moves(&text);
        check_nothing_moves(&text.replace("load [p]", "div 100, n"));
    }

    #[test]
    fn a_call_moves_only_if_it_is_pure() {
        let text = THROUGH_POINTER.replace("load [p]", "call @square(n)");
        check(
            INVARIANT_CODE_MOTION,
            &text,
            expect![[r#"
            function f(p: i64, n) {
              slot local, 4 align 4
            B0:
              x = call @square(n)
              goto B1
            B1:
              i = phi(B0: 0, B3: next)
              goto B2
            B2:
              store [local], x
              goto B3
            B3:
              next = add i, 1
              if next < n goto B1 else B4
            B4:
              return
            }
        "#]],
        );
        check_nothing_moves(&text.replace("return b", "store [@g], b\n return b"));
    }
}
