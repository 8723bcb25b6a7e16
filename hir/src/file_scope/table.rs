//! The symbol table of the file scope. It remembers which item gave each name its meaning, so one
//! table can answer for any point in the file.
//!
//! An item changes the table only through [`Effect`]s. So the table can be made again from the
//! effects alone, without checking the items.

use std::sync::Arc;

use glassc_syntax::{Name, NameHash, NameSet};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::END_OF_FILE;
use crate::diagnostic::Finding;
use crate::ids::Place;
use crate::symbol::{Alias, DeclaredLink, Facts, Namespace, Symbol, Visibility};
use crate::ty::{RecordId, Ty};
use crate::typed::Object;

/// Stands for the stack of `#pragma GCC visibility` among the names that change.
pub(super) const VISIBILITY: &str = "#visibility";

#[derive(Default)]
pub(crate) struct FileScope {
    /// The meanings that each name has had, in the order of the file.
    names: FxHashMap<(Namespace, Name), SmallVec<[Meaning; 2]>>,
    /// Each struct and union, with the position of the item that defines it.
    pub(crate) records: FxHashMap<RecordId, (usize, Ty)>,
    /// How many records have each name. It gives a new record its number.
    pub(super) record_counts: FxHashMap<Name, u32>,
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
    pub(super) visibilities: Vec<Visibility>,
    /// The text of each `asm` outside the functions, in order.
    pub(crate) assembly: Vec<String>,
    /// What came of the items so far.
    pub(super) outcomes: Vec<Arc<Outcome>>,
    /// The facts of the items that got more findings at the end of the file, by their positions.
    late_facts: FxHashMap<usize, Arc<Facts>>,
}

struct Meaning {
    /// The position of the item that gave the name this meaning.
    position: usize,
    symbol: Arc<Symbol>,
}

pub(crate) struct Definition {
    pub(crate) place: Place,
    /// A variable without an initialiser, which C lets a later definition replace.
    pub(crate) is_tentative: bool,
    /// Its position among the objects.
    pub(crate) object: Option<usize>,
}

/// What came of checking a declaration or a function's header.
#[derive(PartialEq, Eq)]
pub(super) struct Outcome {
    pub(super) facts: Arc<Facts>,
    pub(super) effects: Box<[Effect]>,
    /// Every name that it looked up in any of the tables.
    pub(super) asked: NameSet,
    /// The item's position, if that became a part of some name.
    pub(super) used_position: Option<usize>,
}

/// One change of the table. The rarer ones are boxed, to keep the others small.
#[derive(PartialEq, Eq)]
pub(crate) enum Effect {
    Bind(Namespace, Arc<Symbol>),
    /// Counts one more record with this name.
    CountRecord(Name),
    DefineRecord(Box<(RecordId, Ty)>),
    /// Defines a function or an alias, unless the name has a definition.
    Define(Box<(Name, Place)>),
    /// Defines a variable, in the place of its tentative definition if it has one.
    DefineVariable(Box<Variable>),
    /// Adds the object of a compound literal.
    AddLiteral(Box<Object>),
    SetLink(Box<(Name, DeclaredLink)>),
    /// The name in the assembly, and its section.
    SetSection(Box<(Name, Name)>),
    AddAlias(Box<Alias>),
    PushVisibility(Visibility),
    PopVisibility,
    AddAssembly(Box<str>),
}

#[derive(PartialEq, Eq)]
pub(crate) struct Variable {
    pub(crate) name: Name,
    pub(crate) object: Object,
    pub(crate) is_tentative: bool,
}

impl Effect {
    /// The name under which another item may see the change.
    fn name(&self) -> Option<&str> {
        match self {
            Self::Bind(_, symbol) => Some(&symbol.name),
            Self::CountRecord(name) => Some(name),
            Self::DefineRecord(record) => Some(&record.0.name),
            Self::Define(definition) => Some(&definition.0),
            Self::DefineVariable(variable) => Some(&variable.name),
            Self::SetLink(link) => Some(&link.0),
            Self::SetSection(section) => Some(&section.0),
            Self::PushVisibility(_) | Self::PopVisibility => Some(VISIBILITY),
            Self::AddLiteral(_) | Self::AddAlias(_) | Self::AddAssembly(_) => None,
        }
    }

    /// The name in the assembly that it gives to a name. `#pragma weak` reaches it through that.
    fn link(&self) -> Option<&str> {
        match self {
            Self::Bind(_, symbol) => Some(&symbol.linked()?.link),
            _ => None,
        }
    }
}

/// The names that may mean something else because an item has the outcome `new` in place of `old`.
pub(super) fn changed_names<'a>(
    old: Option<&'a Outcome>,
    new: Option<&'a Outcome>,
) -> impl Iterator<Item = NameHash> {
    let effects = |outcome: Option<&'a Outcome>| outcome.map_or(&[][..], |it| &it.effects);
    let (old, new) = (effects(old), effects(new));

    // A new enumerator leaves those before it as they were.
    let common = old
        .iter()
        .zip(new)
        .take_while(|(old, new)| old == new)
        .count();
    let differing = old[common..].iter().chain(&new[common..]);
    let names = differing.flat_map(|effect| [effect.name(), effect.link()]);
    names.flatten().map(NameHash::of)
}

impl FileScope {
    /// An empty table that has room for as much as `other` holds.
    pub(super) fn with_room_of(other: &Self) -> Self {
        let mut scope = Self::default();
        scope.names.reserve(other.names.len());
        scope.definitions.reserve(other.definitions.len());
        scope.links.reserve(other.links.len());
        scope.outcomes.reserve(other.outcomes.len());
        scope
    }

    /// The position of the item being checked.
    pub(super) fn position(&self) -> usize {
        self.outcomes.len()
    }

    /// Whether each item has the very outcome that it has in `other`.
    pub(super) fn has_outcomes_of(&self, other: &Self) -> bool {
        let addresses = self.outcomes.iter().map(Arc::as_ptr);
        addresses.eq(other.outcomes.iter().map(Arc::as_ptr))
    }

    /// Makes a change, from the item being checked on.
    pub(super) fn apply(&mut self, effect: &Effect) {
        let position = self.position();
        match effect {
            Effect::Bind(namespace, symbol) => {
                let meanings = self.names.entry((*namespace, symbol.name.clone()));
                let symbol = symbol.clone();
                meanings.or_default().push(Meaning { position, symbol });
            }
            Effect::CountRecord(name) => *self.record_counts.entry(name.clone()).or_default() += 1,
            Effect::DefineRecord(record) => {
                let (id, ty) = (**record).clone();
                self.records.insert(id, (position, ty));
            }
            Effect::Define(definition) => {
                let (name, place) = (**definition).clone();
                self.definitions.entry(name).or_insert(Definition {
                    place,
                    is_tentative: false,
                    object: None,
                });
            }
            Effect::DefineVariable(variable) => self.define_variable(variable),
            Effect::AddLiteral(object) => self.objects.push((**object).clone()),
            Effect::SetLink(link) => {
                self.links.insert(link.0.clone(), link.1);
            }
            Effect::SetSection(section) => {
                self.sections.insert(section.0.clone(), section.1.clone());
            }
            Effect::AddAlias(alias) => self.aliases.push((**alias).clone()),
            Effect::PushVisibility(visibility) => self.visibilities.push(*visibility),
            Effect::PopVisibility => {
                self.visibilities.pop();
            }
            Effect::AddAssembly(text) => self.assembly.push(text.to_string()),
        }
    }

    fn define_variable(&mut self, variable: &Variable) {
        let earlier = self.definitions.get(&variable.name);
        let tentative = earlier.and_then(|earlier| earlier.object);

        let definition = Definition {
            place: variable.object.place,
            is_tentative: variable.is_tentative,
            object: Some(tentative.unwrap_or(self.objects.len())),
        };
        self.definitions.insert(variable.name.clone(), definition);

        match tentative {
            Some(position) => self.objects[position] = variable.object.clone(),
            None => self.objects.push(variable.object.clone()),
        }
    }

    /// What the checker found in the item at `position`.
    pub(crate) fn facts(&self, position: usize) -> &Arc<Facts> {
        let late = self.late_facts.get(&position);
        late.unwrap_or_else(|| &self.outcomes[position].facts)
    }

    /// Adds what only the end of the file shows to be wrong with an item.
    pub(super) fn add_late_finding(&mut self, position: usize, finding: Finding) {
        let early = || self.outcomes[position].facts.clone();
        let facts = self.late_facts.entry(position).or_insert_with(early);
        Arc::make_mut(facts).findings.push(finding);
    }

    /// Whether the item at `position` has the facts of the one at `origin` in `old`.
    pub(crate) fn has_facts_of(&self, position: usize, old: &Self, origin: usize) -> bool {
        let is_same_outcome = Arc::ptr_eq(&self.outcomes[position], &old.outcomes[origin]);
        let has_late_facts = !self.late_facts.is_empty() || !old.late_facts.is_empty();
        (is_same_outcome && !has_late_facts) || self.facts(position) == old.facts(origin)
    }

    /// What `name` means at the end of the item at `position`.
    pub(super) fn visible(
        &self,
        namespace: Namespace,
        name: &Name,
        position: usize,
    ) -> Option<&Arc<Symbol>> {
        let meanings = self.names.get(&(namespace, name.clone()))?;
        meaning_at(meanings, position)
    }

    /// Whether the function `name` is `inline`, or is always inlined.
    pub(crate) fn is_inline(&self, name: &Name) -> bool {
        let symbol = self.visible(Namespace::Ordinary, name, END_OF_FILE);
        symbol
            .and_then(|symbol| symbol.linked())
            .is_some_and(|linked| {
                let declared = self.links.get(&linked.link);
                linked.is_inline || declared.is_some_and(|link| link.attributes.is_always_inlined)
            })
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
