//! Shares work on the items of a file among the cores.

use std::panic::resume_unwind;

use glassc_hir::{Database, Item};
use rayon::prelude::*;
use salsa::Database as _;

/// Applies `work` to each item on all cores, and gives the results in order. Call it outside any query.
pub(crate) fn for_each<'db, R: Send>(
    db: &'db Database,
    items: &[Item<'db>],
    work: impl for<'a> Fn(&'a Database, Item<'a>) -> R + Sync,
) -> Vec<R> {
    // The workers' handles have tokens of their own, which nobody else can cancel.
    let token = db.cancellation_token();
    let run = |db: &mut Database, &item: &Item<'db>| {
        if token.is_cancelled() {
            resume_unwind(Box::new(salsa::Cancelled::Local));
        }
        work(db, item)
    };
    items
        .par_iter()
        .with_max_len(32)
        .map_with(db.clone(), run)
        .collect()
}

/// Gives freed memory back to the system. The allocator would wait until the threads that once used it work again.
pub(crate) fn return_memory() {
    mimalloc::collect(true);
    rayon::spawn_broadcast(|_| mimalloc::collect(true));
}
