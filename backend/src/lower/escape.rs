//! Escape analysis: which locals need a place in the frame.
//!
//! A local escapes if its address is taken, for then any store or call may change it, or if it is `volatile`. After
//! `longjmp` the registers are stale, so in a function that calls `setjmp` every local escapes.

use fixedbitset::FixedBitSet;
use glassc_hir::typed::{Body, ExprKind};

use crate::ir::returns_twice;

/// The set is indexed by `LocalId`.
pub(super) fn escaping_locals(body: &Body) -> FixedBitSet {
    let mut escapes = FixedBitSet::with_capacity(body.locals.len());
    escapes.extend(
        body.local_ids()
            .filter(|&local| body[local].ty.is_volatile())
            .map(|local| local.index()),
    );
    for (_, expr) in body.exprs() {
        match expr.kind {
            ExprKind::AddressOf { place, .. } => {
                if let ExprKind::Local(local) | ExprKind::CompoundLiteral(local, _) =
                    body[place].kind
                {
                    escapes.insert(local.index());
                }
            }
            ExprKind::Global(symbol)
                if body.facts[symbol]
                    .linked()
                    .is_some_and(|it| returns_twice(&it.link)) =>
            {
                escapes.insert_range(..);
                break;
            }
            _ => {}
        }
    }
    escapes
}
