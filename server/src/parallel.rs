//! Threads. Trees are walked by recursion as deep as the nesting limit, so every thread gets a large stack.

use std::panic::resume_unwind;

use glassc_hir::{Database, Item};
use glassc_syntax::STACK_BYTES;
use rayon::prelude::*;
use salsa::Database as _;

pub(crate) fn with_large_stacks<T: Send + 'static>(main: fn() -> T) -> T {
    _ = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build_global();
    let thread = std::thread::Builder::new()
        .name("main".into())
        .stack_size(STACK_BYTES)
        .spawn(main);
    thread
        .expect("the system starts a thread")
        .join()
        .unwrap_or_else(|panic| resume_unwind(panic))
}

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
