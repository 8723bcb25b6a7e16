//! Dead-code elimination in SSA form (Appel, section 19.3). Each register has one definition, so
//! mark and sweep finds all that is dead, even a counter that only counts.
//!
//! ```before
//! function f(n) -> i32 {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: next)
//!   count = phi(B0: 0, B1: more)
//!   more = add count, 1
//!   next = add i, 2
//!   if next < n goto B1 else B2
//! B2:
//!   return next
//! }
//! ```
//! ```after
//! function f(n) -> i32 {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: next)
//!   next = add i, 2
//!   if next < n goto B1 else B2
//! B2:
//!   return next
//! }
//! ```

use cranelift_entity::EntitySet;

use crate::ir::{Base, Function, Op};
use crate::opt::facts::callees::Callees;
use crate::opt::rewrite::sweep::sweep;
use crate::opt::{Context, Pass};

pub(crate) const DEAD_CODE: Pass = Pass::new("dead-code", run);

fn run(function: &mut Function, context: &mut Context<'_>) {
    // A call of a function that changes nothing is as dead as any other instruction.
    let callees = Callees::new(function, context.program);
    sweep(function, |op| match op {
        Op::Call(call) => callees.effects(call).is_pure(),
        _ => !op.has_effect(),
    });

    empty_unused_slots(function);
}

/// A slot that no instruction mentions keeps its number, but takes no room in the frame.
fn empty_unused_slots(function: &mut Function) {
    let mut used = EntitySet::new();
    for block in function.blocks.values_mut() {
        for inst in &mut block.insts {
            inst.op.for_each_address_mut(|address| {
                if let Base::Slot(slot) = address.base {
                    used.insert(slot);
                }
            });
        }
    }

    for (slot, info) in &mut function.slots {
        if !used.contains(slot) {
            info.size = 0;
            info.variable = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::DEAD_CODE;
    use crate::opt::testing::check_unchanged;

    #[test]
    fn a_call_that_writes_memory_stays() {
        check_unchanged(
            DEAD_CODE,
            "function f() {
            B0:
              call @reset()
              return
            }
            function reset() {
            B0:
              store [@count], 0
              return
            }",
        );
    }
}
