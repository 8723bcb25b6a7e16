//! The symbol table of the file scope. It remembers which item gave each name its meaning, so one
//! table can answer for any point in the file.

use std::sync::Arc;

use glassc_syntax::Name;
use rustc_hash::FxHashMap;

use crate::ids::Place;
use crate::symbol::{Alias, DeclaredLink, Facts, Namespace, Symbol, Visibility};
use crate::ty::{RecordId, Ty};
use crate::typed::Object;

#[derive(Default, PartialEq)]
pub(crate) struct FileScope {
    /// The meanings that each name has had, in the order of the file.
    names: FxHashMap<(Namespace, Name), Vec<Meaning>>,
    /// Each struct and union, with the position of the item that defines it.
    pub(crate) records: FxHashMap<RecordId, (usize, Ty)>,
    /// How many records have each name. It gives a new record its number.
    pub(crate) record_counts: FxHashMap<Name, u32>,
    /// The functions and variables that the file defines.
    pub(crate) definitions: FxHashMap<Name, Definition>,
    /// The variables that go into the program's image, in order.
    pub(crate) objects: Vec<Object>,
    /// What is defined or has attributes, by its name in the assembly.
    pub(crate) links: FxHashMap<Name, DeclaredLink>,
    /// The section that an attribute has chosen, by the name in the assembly.
    pub(crate) sections: FxHashMap<Name, Name>,
    pub(crate) aliases: Vec<Alias>,
    /// What `#pragma GCC visibility` has pushed, the latest last.
    pub(crate) visibilities: Vec<Visibility>,
    /// The text of each `asm` outside the functions, in order.
    pub(crate) assembly: Vec<String>,
    /// The facts of the items checked so far.
    pub(super) facts: Vec<Arc<Facts>>,
}

#[derive(PartialEq)]
struct Meaning {
    /// The position of the item that gave the name this meaning.
    position: usize,
    symbol: Arc<Symbol>,
}

#[derive(PartialEq)]
pub(crate) struct Definition {
    pub(crate) place: Place,
    /// A variable without an initialiser, which C lets a later definition replace.
    pub(crate) is_tentative: bool,
    /// Its position among the objects.
    pub(crate) object: Option<usize>,
}

impl FileScope {
    /// The position of the item being checked.
    pub(crate) fn position(&self) -> usize {
        self.facts.len()
    }

    /// Gives a name a meaning, from the item being checked on.
    pub(crate) fn bind(&mut self, namespace: Namespace, symbol: Arc<Symbol>) {
        let position = self.position();
        let key = (namespace, symbol.name.clone());
        self.names
            .entry(key)
            .or_default()
            .push(Meaning { position, symbol });
    }

    /// What `name` means at the end of the item at `position`.
    pub(crate) fn visible(
        &self,
        namespace: Namespace,
        name: &Name,
        position: usize,
    ) -> Option<&Arc<Symbol>> {
        let meanings = self.names.get(&(namespace, name.clone()))?;
        meaning_at(meanings, position)
    }

    /// What every name means at the end of the item at `position`.
    pub(super) fn all_visible(&self, position: usize) -> impl Iterator<Item = &Arc<Symbol>> {
        self.names
            .values()
            .filter_map(move |meanings| meaning_at(meanings, position))
    }

    /// The symbol, marked as defined if any item defines it, even a later one.
    pub(super) fn with_later_definition(&self, symbol: &Arc<Symbol>) -> Arc<Symbol> {
        let is_only_declared = symbol.linked().is_some_and(|linked| !linked.is_defined);

        let mut symbol = symbol.clone();
        if is_only_declared
            && self.definitions.contains_key(&symbol.name)
            && let Some(linked) = Arc::make_mut(&mut symbol).linked_mut()
        {
            linked.is_defined = true;
        }
        symbol
    }
}

/// The last meaning that was given at or before `position`.
fn meaning_at(meanings: &[Meaning], position: usize) -> Option<&Arc<Symbol>> {
    let count = meanings.partition_point(|meaning| meaning.position <= position);
    let last = meanings[..count].last()?;
    Some(&last.symbol)
}
