//! The file scope: checks the declarations and function headers in order, and tells each item what
//! it can see of them.
//!
//! ```c
//! int limit;
//! int f(void) { return limit; }   // lookup(f, "limit") is the variable
//! int g(void) { return 0; }       // lookup(f, "g") is nothing: `g` comes later
//! ```
//!
//! C declares a name before its use, so one pass is enough and no query waits for itself. That pass
//! reads no function's body. A body reads the result only through small queries such as [`lookup`],
//! which are firewalls: if `limit` becomes a `long`, `f` is checked again, but `g` is not.
//!
//! - `table`: the result, and the effects that an item may have on it.
//! - `builder`: what the checker sees of it during that pass.
//! - `update`: the pass itself, which skips the items that a change cannot have affected.
//! - `aliases`: the one job that must wait for the end of the file.

mod aliases;
mod builder;
mod table;
mod update;

use std::sync::Arc;

pub(crate) use builder::ScopeBuilder;
use glassc_syntax::Name;
pub(crate) use table::{Effect, FileScope, Variable};
pub(crate) use update::MadeScope;

use crate::check::{complete_tentative, typeck};
use crate::db::{Db, Unit};
use crate::incremental::{Item, items, positions, settled_lineup};
use crate::symbol::{DeclaredLink, Facts, Linked, Namespace, Symbol, SymbolKind};
use crate::ty::layout::Record;
use crate::ty::{RecordId, Ty};
use crate::typed::Object;

/// A position after every item.
const END_OF_FILE: usize = usize::MAX;

pub(crate) fn file_scope(db: &dyn Db, unit: Unit) -> &FileScope {
    &shared_scope(db, unit).0
}

pub(crate) fn made_scope(db: &dyn Db, unit: Unit) -> MadeScope {
    MadeScope {
        lineup: settled_lineup(db, unit).clone(),
        scope: shared_scope(db, unit).0.clone(),
    }
}

/// It is equal only to itself, so comparing two costs nothing.
struct SharedScope(Arc<FileScope>);

impl PartialEq for SharedScope {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// As with parses, the last result is kept outside salsa, and only saves work.
#[salsa::tracked]
fn shared_scope(db: &dyn Db, unit: Unit) -> SharedScope {
    let lineup = settled_lineup(db, unit).clone();
    let last_scopes = &db.files().last_scopes;
    let last = last_scopes.get(&unit).map(|last| last.clone());
    let last = last.filter(|last| lineup.has_rules_of(&last.lineup));

    let builder = update::add_items(db, unit, &lineup, last.as_ref());
    let scope = match last {
        Some(last) if builder.scope.has_outcomes_of(&last.scope) => last.scope,
        _ => Arc::new(finish(db, unit, builder)),
    };

    let made = MadeScope {
        lineup,
        scope: scope.clone(),
    };
    last_scopes.insert(unit, made);
    SharedScope(scope)
}

/// Does what waits for the end of the file.
fn finish(db: &dyn Db, unit: Unit, mut builder: ScopeBuilder) -> FileScope {
    complete_tentative_definitions(db, unit, &mut builder);
    aliases::resolve(db, unit, &mut builder.scope);
    builder.scope
}

/// A tentative definition, such as `int a[];`, takes its size from the whole file (C17 6.9.2).
fn complete_tentative_definitions(db: &dyn Db, unit: Unit, builder: &mut ScopeBuilder) {
    for index in 0..builder.scope.objects.len() {
        if builder.scope.objects[index].ty.is_complete() {
            continue;
        }

        let mut object = builder.scope.objects[index].clone();
        let position = positions(db, unit)[&object.place.item];
        for finding in complete_tentative(db, items(db, unit)[position], &mut object, builder) {
            builder.scope.add_late_finding(position, finding);
        }
        builder.scope.objects[index] = object;
    }
}

/// What the checker found in a declaration, or in a function's header.
#[salsa::tracked(returns(deref))]
pub fn declared<'db>(db: &'db dyn Db, item: Item<'db>) -> Arc<Facts> {
    file_scope(db, item.unit(db))
        .facts(item.position(db))
        .clone()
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
    let symbol = scope.visible(namespace, &name, item.position(db))?;
    Some(scope.with_later_definition(symbol))
}

/// What a name means at the end of the file.
#[salsa::tracked]
pub(crate) fn last_meaning(db: &dyn Db, unit: Unit, name: Name) -> Option<Arc<Symbol>> {
    let scope = file_scope(db, unit);
    let symbol = scope.visible(Namespace::Ordinary, &name, END_OF_FILE)?;
    Some(scope.with_later_definition(symbol))
}

/// How the function or variable called `name` is linked, once all its declarations have been seen.
pub fn linkage_of<'db>(db: &'db dyn Db, unit: Unit, name: &Name) -> Option<&'db Linked> {
    last_meaning(db, unit, name.clone()).as_ref()?.linked()
}

/// What the declarations say of the symbol whose name in the assembly is `link`.
pub(crate) fn declared_link(db: &dyn Db, unit: Unit, link: &Name) -> Option<DeclaredLink> {
    file_scope(db, unit).links.get(link).copied()
}

/// The definition of a file-scope struct or union, if it comes before the end of `item`.
#[salsa::tracked]
pub(crate) fn record_definition<'db>(db: &'db dyn Db, item: Item<'db>, id: RecordId) -> Option<Ty> {
    let (defined_at, record) = file_scope(db, item.unit(db)).records.get(&id)?;
    (*defined_at <= item.position(db)).then(|| record.clone())
}

/// The definition of any struct or union that `item` can name.
pub fn record_seen_by<'db>(db: &'db dyn Db, item: Item<'db>, id: &RecordId) -> Option<Arc<Record>> {
    let ty = if id.is_local {
        typeck(db, item).records.get(id)?
    } else {
        let (_, ty) = file_scope(db, item.unit(db)).records.get(id)?;
        ty
    };
    ty.definition().cloned()
}

/// The variables that the file defines at file scope, in order.
pub fn objects(db: &dyn Db, unit: Unit) -> &[Object] {
    &file_scope(db, unit).objects
}

/// The text of each `asm` outside the functions, in order.
pub fn file_assembly(db: &dyn Db, unit: Unit) -> &[String] {
    &file_scope(db, unit).assembly
}

/// The file-scope names that `item` can see. With `None`, the names that exist before the first
/// item, which are those of the SysY library.
pub fn globals_visible_at<'db>(
    db: &'db dyn Db,
    unit: Unit,
    item: Option<Item<'db>>,
) -> impl Iterator<Item = &'db Arc<Symbol>> {
    let position = item.map_or(0, |item| item.position(db));
    let only_library = item.is_none();

    file_scope(db, unit)
        .all_visible(position)
        .filter(|symbol| symbol.kind != SymbolKind::Undeclared)
        .filter(move |symbol| !only_library || symbol.place.is_none())
}
