//! Makes the file scope, and checks only the declarations that a change may have affected.
//!
//! Say that the `8` below becomes `9`:
//!
//! ```text
//! enum { N = 8 };             checked: its text has changed. It changes `N`.
//! int count;                  not checked: its effects are repeated
//! typedef int Row[N];         checked: it asked about `N`. It changes `Row`.
//! int sum(Row *rows);         checked: it asked about `Row`
//! ```
//!
//! **A name that is not among the changed ones means the same in every table as it did at the same
//! item last time.** So an item with the same text that asked about none of them would have the
//! same outcome.

use std::sync::Arc;

use glassc_syntax::NameHash;
use rustc_hash::FxHashSet;

use super::builder::ScopeBuilder;
use super::table::{Effect, FileScope, Outcome, changed_names};
use crate::check::check_header;
use crate::db::{Db, Unit};
use crate::incremental::{Lineup, items};
use crate::library;
use crate::options::Dialect;
use crate::surface::{self, Extent};
use crate::symbol::Namespace;

/// A file scope, and the items that it was made from.
#[derive(Clone)]
pub(crate) struct MadeScope {
    pub(crate) lineup: Arc<Lineup>,
    pub(crate) scope: Arc<FileScope>,
}

/// Adds all the items. The result is the same with and without `last`, which must have the same
/// rules.
pub(super) fn add_items(
    db: &dyn Db,
    unit: Unit,
    lineup: &Lineup,
    last: Option<&MadeScope>,
) -> ScopeBuilder {
    let mut builder = ScopeBuilder::new(before_first_item(db, unit, last));
    let mut changes = last.map(|last| Changes::new(last, lineup));

    for (position, &item) in items(db, unit).iter().enumerate() {
        let syntax = &lineup.syntax()[position];
        let kept = changes
            .as_mut()
            .and_then(|changes| changes.outcome_that_holds(position, syntax));

        if let Some(outcome) = kept {
            for effect in &outcome.effects {
                builder.scope.apply(effect);
            }
            builder.scope.outcomes.push(outcome.clone());
            continue;
        }

        db.unwind_if_revision_cancelled();
        let header = surface::lower(syntax, Extent::Header).item;
        let facts = check_header(db, item, &header, &mut builder);
        let outcome = builder.take_outcome(facts);

        let outcome = match &mut changes {
            Some(changes) => changes.compare(position, outcome),
            None => Arc::new(outcome),
        };
        builder.scope.outcomes.push(outcome);
    }
    builder
}

fn before_first_item(db: &dyn Db, unit: Unit, last: Option<&MadeScope>) -> FileScope {
    let with_room = last.map(|last| FileScope::with_room_of(&last.scope));
    let mut scope = with_room.unwrap_or_default();

    let options = unit.options(db);
    if options.dialect == Dialect::SysY {
        for function in library::FUNCTIONS {
            let symbol = Arc::new(function.symbol(options.target));
            scope.apply(&Effect::Bind(Namespace::Ordinary, symbol));
        }
    }
    scope
}

/// How the items so far differ from those of an old scope.
struct Changes<'a> {
    old: &'a MadeScope,
    origins: Vec<Option<usize>>,
    /// How many of the old items have been met again, or found to be gone.
    passed: usize,
    names: FxHashSet<NameHash>,
}

impl<'a> Changes<'a> {
    fn new(old: &'a MadeScope, lineup: &Lineup) -> Self {
        Self {
            old,
            origins: lineup.origins(&old.lineup),
            passed: 0,
            names: FxHashSet::default(),
        }
    }

    /// The old outcome of the item at `position`, if checking it would give that again.
    fn outcome_that_holds(
        &mut self,
        position: usize,
        syntax: &glassc_syntax::Item,
    ) -> Option<&'a Arc<Outcome>> {
        let origin = self.origins[position]?;
        self.pass_to(origin);

        let outcome = &self.old.scope.outcomes[origin];
        let holds = *syntax == self.old.lineup.syntax()[origin]
            && outcome.used_position.is_none_or(|used| used == position)
            && !outcome.asked.has_any_of(&self.names);
        holds.then_some(outcome)
    }

    /// Moves past the old item at `origin`. Those that are skipped on the way are gone.
    fn pass_to(&mut self, origin: usize) {
        for gone in &self.old.scope.outcomes[self.passed..origin] {
            self.names.extend(changed_names(Some(gone), None));
        }
        self.passed = origin + 1;
    }

    /// Notes what the item at `position` has changed. Gives the old outcome if it is equal, so that
    /// its address tells as much.
    fn compare(&mut self, position: usize, new: Outcome) -> Arc<Outcome> {
        let old = self.origins[position].map(|origin| &self.old.scope.outcomes[origin]);
        if let Some(old) = old.filter(|old| ***old == new) {
            return old.clone();
        }

        self.names
            .extend(changed_names(old.map(Arc::as_ref), Some(&new)));
        Arc::new(new)
    }
}

impl MadeScope {
    /// Every name about which some item may get another answer from this scope than from `old`.
    pub(crate) fn names_changed_since(&self, old: &Self) -> FxHashSet<NameHash> {
        let mut changes = Changes::new(old, &self.lineup);

        for (position, new) in self.scope.outcomes.iter().enumerate() {
            let origin = changes.origins[position];
            if let Some(origin) = origin {
                changes.pass_to(origin);
            }

            let old = origin.map(|origin| &old.scope.outcomes[origin]);
            if old.is_none_or(|old| !Arc::ptr_eq(old, new)) {
                changes
                    .names
                    .extend(changed_names(old.map(Arc::as_ref), Some(new)));
            }
        }
        changes.pass_to(old.scope.outcomes.len());

        // An alias keeps its target, which is no effect of any one item.
        if self.scope.aliases != old.scope.aliases {
            let aliases = self.scope.aliases.iter().chain(&old.scope.aliases);
            changes
                .names
                .extend(aliases.map(|alias| NameHash::of(&alias.target)));
        }
        changes.names
    }
}
