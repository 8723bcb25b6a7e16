//! What the linker is told about a function or a variable, and what it may do to one.
//!
//! ```c
//! int hook(void);
//! int use(void) { return hook(); }
//! __attribute__((weak)) int hook(void) { return 0; }
//! ```
//!
//! `hook` is weak in `use` too, though the attribute comes later. So these facts are not a part of
//! the symbol that a name means at some place. They are gathered for the whole file, and asked for
//! by the name in the assembly.

use glassc_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::db::{Db, Unit};
use crate::file_scope::{declared_link, file_scope, linkage_of};
use crate::incremental::settled_parse;
use crate::symbol::{Alias, DeclaredLink, LinkAttributes, Linkage, Visibility};
use crate::typed::Object;
use crate::{item_by_id, typeck};

/// The attributes of the function or variable whose name in the assembly is `link`.
pub fn link_attributes(db: &dyn Db, unit: Unit, link: &Name) -> LinkAttributes {
    link_of(db, unit, link.clone()).attributes
}

/// Whether the program may end up using another definition of `link` than this file's.
///
/// The linker replaces a weak or a common definition. In a shared object, the loader may replace any
/// definition that is exported.
pub fn may_be_replaced(db: &dyn Db, unit: Unit, link: &Name) -> bool {
    let DeclaredLink {
        linkage,
        attributes,
        ..
    } = *link_of(db, unit, link.clone());

    let is_exported = linkage == Linkage::External && attributes.visibility == Visibility::Default;
    let is_interposable = is_exported && unit.is_position_independent(db);
    attributes.is_weak || is_interposable || is_common(db, unit, link)
}

/// Whether `-fcommon` lets other files define the variable `link` too, and give it a value.
pub fn is_common(db: &dyn Db, unit: Unit, link: &Name) -> bool {
    unit.code_options(db).has_common_variables && common_variables(db, unit).contains(link)
}

/// The exported variables that have no initialiser, and ask for no other treatment.
#[salsa::tracked]
fn common_variables(db: &dyn Db, unit: Unit) -> FxHashSet<Name> {
    let scope = file_scope(db, unit);
    let is_ordinary = |object: &&Object| {
        object.linkage == Linkage::External
            && !link_attributes(db, unit, &object.link).is_weak
            && section_of(db, unit, &object.link).is_none()
            && !is_thread_local(db, unit, object)
    };

    let tentative = scope
        .definitions
        .values()
        .filter(|definition| definition.is_tentative);
    let objects = tentative.filter_map(|definition| Some(&scope.objects[definition.object?]));
    objects
        .filter(is_ordinary)
        .map(|object| object.link.clone())
        .collect()
}

/// The section that an attribute gives the function or the variable at file scope named `link`.
pub fn section_of<'db>(db: &'db dyn Db, unit: Unit, link: &Name) -> Option<&'db Name> {
    sections(db, unit).get(link)
}

/// Whether each thread has its own copy of a variable, at file scope or in a function.
pub fn is_thread_local(db: &dyn Db, unit: Unit, object: &Object) -> bool {
    if object.linkage != Linkage::None {
        return link_attributes(db, unit, &object.link).is_thread_local;
    }

    let function = item_by_id(db, unit, object.place.item);
    function.is_some_and(|function| typeck(db, function).thread_locals.contains(&object.link))
}

/// Whether a section of this name takes no room in the file, and so starts as zeros.
pub fn holds_only_zeros(section: &str) -> bool {
    let is_in_family = |family: &str| {
        let rest = section.strip_prefix(family);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    [".bss", ".sbss", ".tbss"].into_iter().any(is_in_family) || section == ".noinit"
}

#[salsa::tracked]
fn sections(db: &dyn Db, unit: Unit) -> FxHashMap<Name, Name> {
    file_scope(db, unit).sections.clone()
}

/// The aliases that the file defines, in order.
#[salsa::tracked(returns(deref))]
pub fn aliases(db: &dyn Db, unit: Unit) -> Vec<Alias> {
    file_scope(db, unit).aliases.clone()
}

/// A firewall: a function depends only on the names that it uses.
#[salsa::tracked]
fn link_of(db: &dyn Db, unit: Unit, link: Name) -> DeclaredLink {
    let mut declared = declared_link(db, unit, &link).unwrap_or(DeclaredLink::new(Linkage::None));

    let may_be_weak = declared.linkage != Linkage::Internal;
    declared.attributes.is_weak |= may_be_weak && weak_by_pragma(db, unit).contains(&link);
    declared
}

/// The names in the assembly of what `#pragma weak` mentions.
#[salsa::tracked]
fn weak_by_pragma(db: &dyn Db, unit: Unit) -> FxHashSet<Name> {
    let link = |name: &str| {
        let name = Name::new(name);
        linkage_of(db, unit, &name).map_or(name, |linked| linked.link.clone())
    };
    settled_parse(db, unit).weak_symbols().map(link).collect()
}

/// Whether `#pragma weak` mentions `name`. Unlike [`link_attributes`], this does not need the file
/// scope.
#[salsa::tracked]
pub(crate) fn has_weak_pragma(db: &dyn Db, unit: Unit, name: Name) -> bool {
    settled_parse(db, unit)
        .weak_symbols()
        .any(|weak| weak == name)
}

/// Whether a call of the library function `name` may return a second time, as `setjmp` does.
pub fn returns_twice(name: &str) -> bool {
    let name = name.trim_start_matches("__builtin").trim_start_matches('_');
    matches!(
        name,
        "setjmp" | "sigsetjmp" | "savectx" | "vfork" | "getcontext"
    )
}
