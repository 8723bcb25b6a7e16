//! A file's diagnostics: the front end's, and the warnings from each function's flow graph.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use glassc_hir::{Database, Db, Diagnostic, Digest, Item, Report, Severity, Unit};
use glassc_syntax::{FileRange, SyntaxKind};

use super::File;

/// When a parse has read more than this, enough functions are new to be worth several threads.
const PARALLEL_BYTES: usize = 16 << 10;
/// How many items a thread takes at a time.
const BATCH: usize = 16;

#[salsa::tracked(returns(clone))]
fn report<'db>(db: &'db dyn Db, item: Item<'db>) -> Arc<Report> {
    let has_flow = item.is_function(db) && !item.in_header(db);
    let warnings = if has_flow {
        glassc_backend::queries::flow::warnings(db, item)
    } else {
        &[]
    };
    Arc::new(glassc_hir::item_report(db, item, warnings))
}

#[salsa::tracked(no_eq)]
fn digest(db: &dyn Db, unit: Unit) -> Digest {
    Digest::new(db, unit, |item| report(db, item))
}

/// The items of one file, which threads take in turn.
struct Queue {
    /// Locked, since a database is for one thread at a time.
    db: Mutex<Database>,
    unit: Unit,
    next: AtomicUsize,
}

impl Queue {
    /// Checks some more items, and returns whether there were any.
    fn check_batch(&self, db: &Database) -> bool {
        let first = self.next.fetch_add(BATCH, Ordering::Relaxed);
        let items = glassc_hir::items(db, self.unit);
        for &item in items.iter().skip(first).take(BATCH) {
            report(db, item);
        }
        first < items.len()
    }
}

/// Checks the items on this thread, and lets the pool's threads help if they have time. It never waits for one to be
/// free, since another file may keep the pool busy for long.
fn check_in_parallel(db: &Database, unit: Unit) {
    let queue = Arc::new(Queue {
        db: Mutex::new(db.clone()),
        unit,
        next: AtomicUsize::new(0),
    });

    for _ in 1..rayon::current_num_threads() {
        // A helper that has not started holds no snapshot, and one that has stops when this thread does.
        let queue = Arc::downgrade(&queue);
        let help = move || {
            let db = queue.upgrade()?.db.lock().ok()?.clone();
            while queue.upgrade()?.check_batch(&db) {}
            Some(())
        };
        // This thread meets the same panic or cancellation when it asks for that item.
        rayon::spawn(move || _ = catch_unwind(AssertUnwindSafe(help)));
    }

    while queue.check_batch(db) {}
}

pub(crate) fn diagnostics(file: File) -> Vec<Diagnostic> {
    let File { db, unit, .. } = file;
    if file.parse().bytes_read() > PARALLEL_BYTES {
        check_in_parallel(db, unit);
    }
    let mut all = glassc_hir::file_diagnostics(db, unit, digest(db, unit), |item| report(db, item));
    all.retain_mut(|it| {
        file.settings
            .severity(it.code, it.severity)
            .map(|severity| it.severity = severity)
            .is_some()
    });
    all
}

pub(crate) fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics
        .iter()
        .any(|diagnostic| diagnostic.severity == Severity::Error)
}

/// Whether the file is a `.h` that uses C++ outside its inactive regions. C and C++ share that ending.
pub(crate) fn is_cplusplus(file: File) -> bool {
    let ending = file.path().and_then(|path| path.extension());
    if ending.is_none_or(|ending| !ending.eq_ignore_ascii_case("h")) {
        return false;
    }

    let root = file.parse().syntax();
    let tokens: Vec<_> = root
        .descendants_with_tokens()
        .filter_map(|element| element.into_token())
        .filter(|token| !token.kind().is_trivia())
        .collect();
    tokens.windows(3).any(|run| {
        let names = [&run[0], &run[1], &run[2]].map(|token| token.kind() == SyntaxKind::Ident);
        match [run[0].text(), run[1].text(), run[2].text()] {
            ["class" | "namespace", _, "{"] | ["class", _, ":"] | ["using", _, "="] => names[1],
            ["using", "namespace", _] | ["template", "<", "typename" | "class"] => true,
            ["extern", "\"C\"", _] => true,
            // `asm("" : : "r"(n))` is C, and has no name after its colons.
            [":", ":", _] => names[2],
            _ => false,
        }
    })
}

/// Whether the directive at `range` stands inside a declaration or a function, as the `#include` of a table does.
pub(crate) fn is_inside_item(file: File, range: FileRange) -> bool {
    let item = glassc_hir::item_at(file.db, file.unit, range.start);
    item.is_some_and(|item| {
        let around = item.span(file.db).range;
        around.start < range.start && range.end < around.end
    })
}

/// Keeps the `limit` gravest, in their order, and returns how many were dropped.
pub(crate) fn keep_gravest(diagnostics: &mut Vec<Diagnostic>, limit: usize) -> usize {
    let dropped = diagnostics.len().saturating_sub(limit);
    if dropped > 0 {
        diagnostics.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
        diagnostics.truncate(limit);
        diagnostics.sort_by_key(|diagnostic| diagnostic.range.start);
    }
    dropped
}
