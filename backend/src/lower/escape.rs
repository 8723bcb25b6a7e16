//! Escape analysis: which locals need a place in the frame.
//!
//! A local escapes if it is `volatile` or atomic, or if its address is taken, for then any store or
//! call may change it. So does one that a nested function uses. After `longjmp` the registers are
//! stale, so in a function that calls `setjmp` every local escapes.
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
use glassc_hir::typed::{Body, ExprKind, LocalId, Procedure};

use super::leaves::access;
use crate::ir::returns_twice;

/// Why a local can have no register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InMemory {
    /// A nested function uses it.
    Captured,
    Aggregate,
    /// A `long double` or an `__int128`.
    TooWide,
    AddressTaken,
    /// It is `volatile` or atomic.
    Shared,
    CallsSetjmp,
}

/// Which locals of one function must live in memory.
pub struct Residence<'b> {
    body: &'b Body,
    /// Indexed by `LocalId`.
    address_taken: FixedBitSet,
    calls_setjmp: bool,
}

impl<'b> Residence<'b> {
    pub fn of(procedure: Procedure<'b>) -> Self {
        let body = procedure.body();
        let mut address_taken = FixedBitSet::with_capacity(body.locals.len());
        let mut calls_setjmp = false;

        for (_, expr) in procedure.exprs() {
            if let ExprKind::AddressOf { place, .. } = expr.kind
                && let ExprKind::Local(local) | ExprKind::CompoundLiteral(local, _) =
                    body[place].kind
            {
                address_taken.insert(local.index());
            }

            if let ExprKind::Global(symbol) = expr.kind
                && let Some(linked) = body.facts[symbol].linked()
            {
                calls_setjmp |= returns_twice(&linked.link);
            }
        }

        Self {
            body,
            address_taken,
            calls_setjmp,
        }
    }

    /// The first reason that holds, or `None` for a local that may live in a register.
    pub fn in_memory(&self, local: LocalId) -> Option<InMemory> {
        let ty = &self.body[local].ty;
        let reasons = [
            (self.body.is_captured(local), InMemory::Captured),
            (!ty.is_scalar(), InMemory::Aggregate),
            (access(ty).is_none(), InMemory::TooWide),
            (self.address_taken[local.index()], InMemory::AddressTaken),
            (ty.is_shared(), InMemory::Shared),
            (self.calls_setjmp, InMemory::CallsSetjmp),
        ];
        (reasons.into_iter()).find_map(|(holds, reason)| holds.then_some(reason))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
