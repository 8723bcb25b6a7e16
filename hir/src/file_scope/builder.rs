//! The file scope as the checker sees it while it checks one declaration or function's header.
//!
//! **The checker reads and changes the table through these methods alone.** They note each name
//! that it asks about, and each change. That record is what lets `update` skip the item next time.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use glassc_syntax::{Name, NameHash};

use super::END_OF_FILE;
use super::table::{Definition, Effect, FileScope, Outcome, VISIBILITY};
use crate::symbol::{DeclaredLink, Facts, Namespace, Symbol, Visibility};
use crate::ty::{RecordId, Ty};

pub(crate) struct ScopeBuilder {
    pub(super) scope: FileScope,
    asked: RefCell<Vec<NameHash>>,
    effects: Vec<Effect>,
    used_position: Cell<Option<usize>>,
}

impl ScopeBuilder {
    pub(super) fn new(scope: FileScope) -> Self {
        Self {
            scope,
            asked: RefCell::default(),
            effects: Vec::new(),
            used_position: Cell::default(),
        }
    }

    /// Ends the item that was being checked.
    pub(super) fn take_outcome(&mut self, facts: Facts) -> Outcome {
        Outcome {
            facts: Arc::new(facts),
            effects: self.effects.drain(..).collect(),
            asked: self.asked.get_mut().drain(..).collect(),
            used_position: self.used_position.take(),
        }
    }

    pub(crate) fn apply(&mut self, effect: Effect) {
        self.scope.apply(&effect);
        self.effects.push(effect);
    }

    /// The table, for a question about `name`.
    fn asking(&self, name: &str) -> &FileScope {
        self.asked.borrow_mut().push(NameHash::of(name));
        &self.scope
    }

    pub(crate) fn visible(&self, namespace: Namespace, name: &Name) -> Option<&Arc<Symbol>> {
        self.asking(name).visible(namespace, name, END_OF_FILE)
    }

    pub(crate) fn definition(&self, name: &Name) -> Option<&Definition> {
        self.asking(name).definitions.get(name)
    }

    pub(crate) fn record(&self, id: &RecordId) -> Option<&Ty> {
        let (_, ty) = self.asking(&id.name).records.get(id)?;
        Some(ty)
    }

    /// The number for one more record with this name.
    pub(crate) fn next_record_number(&mut self, name: &Name) -> u32 {
        let count = self.asking(name).record_counts.get(name).copied();
        self.apply(Effect::CountRecord(name.clone()));
        count.unwrap_or(0)
    }

    /// `link` is a name in the assembly.
    pub(crate) fn link(&self, link: &Name) -> Option<DeclaredLink> {
        self.asking(link).links.get(link).copied()
    }

    /// `link` is a name in the assembly.
    pub(crate) fn section(&self, link: &Name) -> Option<&Name> {
        self.asking(link).sections.get(link)
    }

    /// What the innermost `#pragma GCC visibility push` says.
    pub(crate) fn visibility(&self) -> Option<Visibility> {
        self.asking(VISIBILITY).visibilities.last().copied()
    }

    /// The position of the item being checked.
    pub(crate) fn position(&self) -> usize {
        let position = self.scope.position();
        self.used_position.set(Some(position));
        position
    }
}
