//! File scope: the declarations and function headers, checked in order, and what each item can see of them.
//!
//! C declares before use, so one pass needs no cycle recovery. No body is read here, and bodies read the result
//! only through the small queries below, so a changed declaration re-checks just the functions that use it.

use std::sync::Arc;

use glassc_syntax::Name;
use rustc_hash::FxHashMap;

use crate::check::{check_header, complete_tentative};
use crate::item::{header, positions};
use crate::linking::DeclaredLink;
use crate::symbol::Namespace;
use crate::typed::Object;
use crate::{
    Db, Dialect, Facts, Item, Linked, Place, Record, RecordId, Symbol, SymbolKind, Ty, Unit, items,
    library,
};

/// A meaning that a name has had, with the position of the item that gave it.
type Meaning = (usize, Arc<Symbol>);

#[derive(Default, PartialEq)]
pub(crate) struct FileScope {
    names: FxHashMap<(Namespace, Name), Vec<Meaning>>,
    pub(crate) records: FxHashMap<RecordId, (usize, Ty)>,
    pub(crate) record_counts: FxHashMap<Name, u32>,
    pub(crate) definitions: FxHashMap<Name, Definition>,
    pub(crate) objects: Vec<Object>,
    /// What is defined or has attributes, by its name in the assembly.
    pub(crate) links: FxHashMap<Name, DeclaredLink>,
    /// The facts of the items checked so far.
    facts: Vec<Arc<Facts>>,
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

    pub(crate) fn visible(
        &self,
        namespace: Namespace,
        name: &Name,
        position: usize,
    ) -> Option<&Arc<Symbol>> {
        last_before(self.names.get(&(namespace, name.clone()))?, position)
    }

    pub(crate) fn bind(&mut self, namespace: Namespace, symbol: Arc<Symbol>) {
        let position = self.position();
        self.names
            .entry((namespace, symbol.name.clone()))
            .or_default()
            .push((position, symbol));
    }

    /// The symbol with what only the whole file can tell: whether it is defined here.
    fn settled(&self, symbol: &Arc<Symbol>) -> Arc<Symbol> {
        let mut symbol = symbol.clone();
        if symbol.linked().is_some_and(|linked| !linked.is_defined)
            && self.definitions.contains_key(&symbol.name)
        {
            Arc::make_mut(&mut symbol)
                .linked_mut()
                .into_iter()
                .for_each(|linked| linked.is_defined = true);
        }
        symbol
    }
}

fn last_before(meanings: &[Meaning], position: usize) -> Option<&Arc<Symbol>> {
    Some(
        &meanings[..meanings.partition_point(|(given, _)| *given <= position)]
            .last()?
            .1,
    )
}

#[salsa::tracked(no_eq)]
fn file_scope(db: &dyn Db, unit: Unit) -> FileScope {
    let (mut scope, options) = (FileScope::default(), unit.options(db));
    if options.dialect == Dialect::SysY {
        library::FUNCTIONS
            .iter()
            .for_each(|it| scope.bind(Namespace::Ordinary, Arc::new(it.symbol(options.target))));
    }
    for &item in items(db, unit) {
        let facts = check_header(db, item, header(db, item), &mut scope);
        scope.facts.push(Arc::new(facts));
    }

    // A tentative definition takes its size from what the whole file says.
    for object in 0..scope.objects.len() {
        if !scope.objects[object].ty.is_complete() {
            let position = positions(db, unit)[&scope.objects[object].place.item];
            let findings = complete_tentative(db, items(db, unit)[position], object, &mut scope);
            Arc::make_mut(&mut scope.facts[position])
                .findings
                .extend(findings);
        }
    }
    scope
}

fn position(db: &dyn Db, item: Item<'_>) -> usize {
    positions(db, item.unit(db))[&item.id()]
}

/// What checking the declaration, or the function's header, found.
#[salsa::tracked(returns(deref))]
pub fn declared<'db>(db: &'db dyn Db, item: Item<'db>) -> Arc<Facts> {
    file_scope(db, item.unit(db)).facts[position(db, item)].clone()
}

/// What a name at file scope means inside a function.
#[salsa::tracked]
pub(crate) fn lookup<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    namespace: Namespace,
    name: Name,
) -> Option<Arc<Symbol>> {
    let scope = file_scope(db, item.unit(db));
    Some(scope.settled(scope.visible(namespace, &name, position(db, item))?))
}

/// What a name means at the end of the file.
#[salsa::tracked]
pub(crate) fn last_meaning(db: &dyn Db, unit: Unit, name: Name) -> Option<Arc<Symbol>> {
    let scope = file_scope(db, unit);
    Some(scope.settled(scope.visible(Namespace::Ordinary, &name, usize::MAX)?))
}

/// How the function or variable called `name` is linked, once all its declarations have been seen.
pub fn linkage_of<'db>(db: &'db dyn Db, unit: Unit, name: &Name) -> Option<&'db Linked> {
    last_meaning(db, unit, name.clone()).as_ref()?.linked()
}

pub(crate) fn declared_link(db: &dyn Db, unit: Unit, link: &Name) -> Option<DeclaredLink> {
    file_scope(db, unit).links.get(link).copied()
}

/// The definition of a file-scope struct or union, if it precedes the end of `item`.
#[salsa::tracked]
pub(crate) fn record_definition<'db>(db: &'db dyn Db, item: Item<'db>, id: RecordId) -> Option<Ty> {
    let (given, record) = file_scope(db, item.unit(db)).records.get(&id)?;
    (*given <= position(db, item)).then(|| record.clone())
}

/// The definition of any struct or union that `item` can name.
pub fn record_seen_by<'db>(db: &'db dyn Db, item: Item<'db>, id: &RecordId) -> Option<Arc<Record>> {
    if id.is_local {
        return crate::typeck(db, item)
            .records
            .get(id)?
            .definition()
            .cloned();
    }
    file_scope(db, item.unit(db))
        .records
        .get(id)
        .and_then(|(_, ty)| ty.definition().cloned())
}

/// Runs the queries on the whole file again. That deletes the items that are gone, with every result keyed by one.
pub(crate) fn refresh(db: &dyn Db, unit: Unit) {
    crate::parse(db, unit);
    file_scope(db, unit);
    positions(db, unit);
}

/// The variables that the file defines at file scope, in order.
pub fn objects(db: &dyn Db, unit: Unit) -> &[Object] {
    &file_scope(db, unit).objects
}

/// The file-scope names that `item` can see; with `None`, those that precede every item.
pub fn globals_visible_at<'db>(
    db: &'db dyn Db,
    unit: Unit,
    item: Option<Item<'db>>,
) -> impl Iterator<Item = &'db Arc<Symbol>> {
    let position = item.map(|item| position(db, item));
    let meanings = file_scope(db, unit)
        .names
        .values()
        .filter_map(move |meanings| last_before(meanings, position.unwrap_or(0)));
    meanings.filter(move |symbol| {
        symbol.kind != SymbolKind::Undeclared && (position.is_some() || symbol.place.is_none())
    })
}
