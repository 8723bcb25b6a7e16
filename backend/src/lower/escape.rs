//! Escape analysis: which locals need a place in the frame.
//!
//! A local escapes if it is `volatile` or atomic, or if its address is taken, for then any store or
//! call may change it. After `longjmp` the registers are stale, so in a function that calls
//! `setjmp` every local escapes.
//!
//! ```before
//! void fill(int *);
//! int f(void) { int stays = 1, escapes = 2; fill(&escapes); return stays + escapes; }
//! ```
//! ```after
//! function f() -> i32 {
//!   slot escapes, 4 align 4
//! B0:
//!   stays = 1
//!   store [escapes], 2
//!   %1: i64 = address [escapes]
//!   call @fill(%1)
//!   %2 = load [escapes]
//!   %3 = add stays, %2
//!   return %3
//! }
//! ```

use fixedbitset::FixedBitSet;
use glassc_hir::typed::{Body, ExprKind};

use crate::ir::returns_twice;

/// The set is indexed by `LocalId`.
pub(crate) fn escaping_locals(body: &Body) -> FixedBitSet {
    let mut escaping = FixedBitSet::with_capacity(body.locals.len());
    for local in body.local_ids() {
        escaping.set(local.index(), body[local].ty.is_shared());
    }

    for (_, expr) in body.exprs() {
        if let ExprKind::AddressOf { place, .. } = expr.kind
            && let ExprKind::Local(local) | ExprKind::CompoundLiteral(local, _) = body[place].kind
        {
            escaping.insert(local.index());
        }

        if let ExprKind::Global(symbol) = expr.kind
            && let Some(linked) = body.facts[symbol].linked()
            && returns_twice(&linked.link)
        {
            escaping.insert_range(..);
            break;
        }
    }
    escaping
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
