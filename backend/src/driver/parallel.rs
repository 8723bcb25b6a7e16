//! Shares work on the items of a file among the cores.

use std::panic::resume_unwind;

use glassc_hir::{Database, Item};
use rayon::prelude::*;
use salsa::Database as _;

/// Functions differ widely in size, so a core takes only this many at a time.
const LONGEST_SHARE: usize = 32;

/// Applies `work` to each item on all cores, and gives the results in order.
/// Call it outside any query.
pub fn map_items<'db, R: Send>(
    db: &'db Database,
    items: &[Item<'db>],
    work: impl for<'a> Fn(&'a Database, Item<'a>) -> R + Sync,
) -> Vec<R> {
    // The workers' handles have tokens of their own, which nobody else can cancel.
    let token = db.cancellation_token();
    let work_unless_cancelled = |db: &mut Database, &item: &Item<'db>| {
        if token.is_cancelled() {
            resume_unwind(Box::new(salsa::Cancelled::Local));
        }
        work(db, item)
    };

    items
        .par_iter()
        .with_max_len(LONGEST_SHARE)
        .map_with(db.clone(), work_unless_cancelled)
        .collect()
}
