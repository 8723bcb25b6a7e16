//! Which names are the names of types. C cannot be parsed without knowing that:
//!
//! ```text
//! typedef int T;
//! void f() { T * x; }             declares x
//! void g(int T, int x) { T * x; } multiplies, because the parameter hides the type
//! ```

use rustc_hash::FxHashMap;

use super::Parser;
use crate::{Name, SyntaxKind};

/// What a declaration makes of a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Type,
    /// A variable, a function or an enumerator.
    Value,
}

/// The names in the current item that are typedef names or hide one.
#[derive(Default)]
pub(super) struct LocalNames {
    /// For each name, the innermost declaration is the last.
    meanings: FxHashMap<Name, Vec<Meaning>>,
    /// The names in the order of their declarations.
    declared: Vec<Name>,
}

impl LocalNames {
    fn add(&mut self, name: &Name, meaning: Meaning) {
        self.meanings.entry(name.clone()).or_default().push(meaning);
        self.declared.push(name.clone());
    }

    fn meaning(&self, name: &str) -> Option<Meaning> {
        self.meanings.get(name)?.last().copied()
    }

    pub(super) fn count(&self) -> usize {
        self.declared.len()
    }

    /// Forgets all but the first `count` declarations.
    pub(super) fn truncate(&mut self, count: usize) {
        for name in self.declared.drain(count.min(self.declared.len())..) {
            if let Some(meanings) = self.meanings.get_mut(&name) {
                meanings.pop();
            }
        }
    }
}

impl Parser<'_> {
    /// Whether the token that is `ahead` tokens after the current one is a typedef name.
    pub(crate) fn is_typedef_name(&mut self, ahead: usize) -> bool {
        let token = self.token(self.position + ahead);
        token.kind == SyntaxKind::Ident && self.is_typedef(self.spelling(token))
    }

    /// Whether a type can start `ahead` tokens after the current one.
    pub(crate) fn starts_type(&mut self, ahead: usize) -> bool {
        self.nth(ahead).is_specifier()
            || self.is_typedef_name(ahead)
            || self.starts_standard_attribute(ahead)
    }

    /// Whether there is a `[[`, which in C can start nothing else.
    pub(crate) fn starts_standard_attribute(&mut self, ahead: usize) -> bool {
        self.nth(ahead) == SyntaxKind::LBracket && self.nth(ahead + 1) == SyntaxKind::LBracket
    }

    pub(super) fn is_typedef(&self, name: &str) -> bool {
        match self.local_names.meaning(name) {
            Some(meaning) => meaning == Meaning::Type,
            None => self.typedefs.get(name).is_some(),
        }
    }

    /// Declares `name` in the innermost scope.
    pub(crate) fn declare(&mut self, name: &Name, meaning: Meaning) {
        self.visible.add(name.clone());
        if meaning == Meaning::Type || self.is_typedef(name) {
            self.local_names.add(name, meaning);
        }
    }

    /// Runs `rule` in a scope of its own.
    pub(crate) fn scoped<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        let outer_local_names = self.local_names.count();
        let outer_visible_names = self.visible.count();

        let result = rule(self);

        self.local_names.truncate(outer_local_names);
        self.visible.truncate(outer_visible_names);
        result
    }

    /// Ends an item. The typedef names that are still in scope hold for the rest of the file.
    pub(super) fn keep_typedefs_of_item(&mut self) {
        for name in self.local_names.declared.drain(..) {
            if let Some(meanings) = self.local_names.meanings.remove(&name)
                && meanings.contains(&Meaning::Type)
            {
                self.typedefs.push(name, ());
            }
        }
    }
}
