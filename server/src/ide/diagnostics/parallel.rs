//! Checks the items of one file on several threads.
//!
//! Nothing is returned. The results stay in the database, where the caller then finds them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};

use glassc_hir::{Database, Item, ItemId, Unit, item_by_id};

/// How many items a thread takes at a time.
const BATCH: usize = 16;

/// What is done for each item.
type Check = for<'db> fn(&'db Database, Item<'db>);

/// Some items of one file, which the threads take in turn.
struct Queue {
    /// Each helper clones this. It is locked, since a database is for one thread at a time.
    db: Mutex<Database>,
    unit: Unit,
    items: Vec<ItemId>,
    check: Check,
    /// The index of the first item that no thread has taken.
    next: AtomicUsize,
}

/// Checks the items on this thread, and lets the pool's threads help if they have time. It never
/// waits for one to be free, since another file may keep the pool busy for long.
pub(super) fn check_items(db: &Database, unit: Unit, items: &[Item], check: Check) {
    let queue = Arc::new(Queue {
        db: Mutex::new(db.clone()),
        unit,
        items: items.iter().map(|item| item.id()).collect(),
        check,
        next: AtomicUsize::new(0),
    });

    for _ in 1..rayon::current_num_threads() {
        let queue = Arc::downgrade(&queue);
        rayon::spawn(move || {
            // The caller meets the same panic or cancellation when it asks for that item.
            catch_unwind(AssertUnwindSafe(|| help(&queue))).ok();
        });
    }

    while queue.check_batch(db) {}
}

/// The reference is weak, because a clone of the database holds up the next edit. A helper that
/// has not started holds no clone, and one that has started stops when the caller does.
fn help(queue: &Weak<Queue>) {
    let Some(db) = queue.upgrade().and_then(|queue| queue.clone_database()) else {
        return;
    };
    while queue.upgrade().is_some_and(|queue| queue.check_batch(&db)) {}
}

impl Queue {
    fn clone_database(&self) -> Option<Database> {
        Some(self.db.lock().ok()?.clone())
    }

    /// Checks some more items, and returns whether there were any.
    fn check_batch(&self, db: &Database) -> bool {
        let first = self.next.fetch_add(BATCH, Ordering::Relaxed);

        let ids = self.items.iter().skip(first).take(BATCH);
        for item in ids.filter_map(|&id| item_by_id(db, self.unit, id)) {
            (self.check)(db, item);
        }
        first < self.items.len()
    }
}
