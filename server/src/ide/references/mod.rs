//! Finds every use of a symbol or a macro. Most of `navigation` is built on this.
//!
//! [`subject_at`] finds the uses in one file and its headers, and [`Subject::widen`] adds those in
//! the rest of the workspace, which it gets from `index`.

mod macros;
mod other_files;

use std::sync::Arc;

use glassc_hir::typed::{Body, Procedure};
use glassc_hir::{Item, Linkage, Location, NodeId, Role, Symbol};
use glassc_syntax::{FileRange, Name};
use rustc_hash::FxHashMap;

pub(super) use self::macros::spellings as macro_spellings;
use super::location::{is_built_in, key};
use super::symbols::Occurrence;
use super::{File, hover};

/// A symbol or a macro, with its uses.
pub(crate) struct Subject {
    pub(crate) name: Name,
    /// `None` for a macro.
    pub(crate) symbol: Option<Arc<Symbol>>,
    /// With the declarations, sorted by their locations.
    pub(crate) uses: Vec<Use>,
}

#[derive(Clone)]
pub(crate) struct Use {
    /// Absolute. If a macro's body spells the name, this is the macro's call.
    pub(crate) location: Location,
    pub(crate) role: Role,
    /// The name of that macro, in its `#define`.
    pub(crate) spelled_by: Option<Location>,
    /// The function that the use is in.
    pub(crate) function: Option<Arc<Function>>,
}

/// A function's definition, or else a declaration of it.
#[derive(Clone, PartialEq)]
pub(crate) struct Function {
    pub(crate) name: Name,
    /// Its declaration, as text.
    pub(crate) detail: String,
    /// The absolute location of its name.
    pub(crate) location: Location,
    pub(crate) whole: FileRange,
}

/// What the name at `offset` means.
pub(crate) fn subject_at(file: File, offset: u32) -> Option<Subject> {
    if let Some(occurrence) = file.occurrence_at(offset) {
        return Some(Subject::of_symbol(file, occurrence.symbol));
    }

    let word = file.word_around(offset);
    let subject = Subject::of_macro(file, &file.text()[word])?;

    // The word may only look like the macro: it may be in a comment, or be a macro's parameter.
    let here = key(&file.locate(word));
    let is_use = subject.uses.iter().any(|used| key(&used.location) == here);
    is_use.then_some(subject)
}

impl Subject {
    pub(crate) fn of_symbol(file: File, symbol: &Arc<Symbol>) -> Self {
        let mut uses = Vec::new();

        let occurrences = file.occurrences_of(symbol);
        for in_one_item in occurrences.chunk_by(|left, right| left.item == right.item) {
            let functions = Functions::defined_by(file, in_one_item[0].item);
            for occurrence in in_one_item {
                uses.push(Use::of_occurrence(
                    file,
                    occurrence,
                    functions.around(occurrence.node),
                ));
            }
        }

        if let Some(location) = in_sysy_library(file, symbol) {
            uses.push(Use::plain(location, Role::Declaration));
        }
        Self {
            name: symbol.name.clone(),
            symbol: Some(symbol.clone()),
            uses: in_order(uses),
        }
    }

    /// All definitions of one name count as one macro, as the branches of an `#if` mean them to.
    fn of_macro(file: File, name: &str) -> Option<Self> {
        let mut uses = Vec::new();
        for site in file.parse().macro_definitions(name) {
            uses.push(Use::plain(file.absolute(site.into()), Role::Definition));
        }
        if uses.is_empty() {
            return None;
        }

        for range in macro_spellings(file, |word| word == name) {
            uses.push(Use::plain(file.locate(range), Role::Read));
        }
        Some(Self {
            name: name.into(),
            symbol: None,
            uses: in_order(uses),
        })
    }

    pub(crate) fn is_defined(&self) -> bool {
        self.uses.iter().any(|used| used.role == Role::Definition)
    }

    pub(crate) fn is_from_library(&self) -> bool {
        self.uses.iter().any(|used| is_built_in(&used.location))
    }

    pub(crate) fn declarations(&self) -> impl Iterator<Item = &Use> {
        self.uses.iter().filter(|used| used.declares())
    }

    pub(super) fn is_external(&self) -> bool {
        let linked = self.symbol.as_ref().and_then(|symbol| symbol.linked());
        linked.is_some_and(|linked| linked.linkage == Linkage::External)
    }
}

impl Use {
    fn plain(location: Location, role: Role) -> Self {
        Self {
            location,
            role,
            spelled_by: None,
            function: None,
        }
    }

    fn of_occurrence(file: File, occurrence: &Occurrence, function: Option<Arc<Function>>) -> Self {
        let span = occurrence.span();
        let definition = span
            .expansion
            .and_then(|id| file.parse().macro_definition(id));

        Self {
            location: file.absolute(span.into()),
            role: occurrence.role,
            spelled_by: definition.map(|(_, site)| file.absolute(site.into())),
            function,
        }
    }

    pub(crate) fn declares(&self) -> bool {
        matches!(self.role, Role::Declaration | Role::Definition)
    }
}

/// The function that an item defines, and those that are nested in it.
pub(super) struct Functions<'db> {
    body: &'db Body,
    by_node: FxHashMap<NodeId, Arc<Function>>,
}

impl<'db> Functions<'db> {
    pub(super) fn defined_by(file: File<'db>, item: Item<'db>) -> Self {
        let body = glassc_hir::typeck(file.db, item);
        let describe = |procedure: Procedure| {
            (
                procedure.node(),
                Arc::new(Function::new(file, item, procedure)),
            )
        };
        Self {
            body,
            by_node: body.procedures().map(describe).collect(),
        }
    }

    /// The innermost one that holds the node.
    pub(super) fn around(&self, node: NodeId) -> Option<Arc<Function>> {
        let procedure = self.body.procedure_around(node)?;
        self.by_node.get(&procedure.node()).cloned()
    }
}

impl Function {
    fn new<'db>(file: File<'db>, item: Item<'db>, procedure: Procedure) -> Self {
        let function = procedure.function();
        let map = glassc_hir::source_map(file.db, item);
        let location = file.absolute(map.span(function.name).into());
        let whole = Location::from(map.span(procedure.node())).range;

        Self {
            name: function.symbol.name.clone(),
            detail: hover::declaration(&function.symbol),
            whole: whole.cover(location.range),
            location,
        }
    }
}

/// SysY declares its library without a header. There is one for reading, and this finds the
/// function in it.
pub(super) fn in_sysy_library(file: File, symbol: &Symbol) -> Option<Location> {
    if symbol.place.is_some() || !file.is_sysy() {
        return None;
    }
    glassc_hir::library::find(&symbol.name)?;

    let header = glassc_hir::library::header();
    let space_before = header.text.find(&format!(" {}(", symbol.name));
    let start = space_before.map_or(0, |offset| offset as u32 + 1);
    Some(Location {
        header: Some(Arc::new(header)),
        range: FileRange::new(start, start + symbol.name.len() as u32),
    })
}

/// Sorts the uses, and keeps the first of those at one place.
fn in_order(mut uses: Vec<Use>) -> Vec<Use> {
    let place = |used: &Use| (key(&used.location), used.spelled_by.as_ref().map(key));
    uses.sort_by_cached_key(place);
    uses.dedup_by_key(|used| place(used));
    uses
}
