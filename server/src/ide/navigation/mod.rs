//! Going from a name to other places: its definition, its declaration, its type and its uses.

mod calls;
mod counterpart;
#[cfg(test)]
mod tests;

use std::iter::successors;
use std::sync::Arc;

use glassc_hir::{Location, Role, Symbol, SymbolKind, Ty, TyKind};
use glassc_syntax::FileRange;

pub(crate) use self::calls::{Calls, callees, callers, function_at};
pub(crate) use self::counterpart::counterpart;
use super::File;
use super::location::path_of;
use super::references::{Subject, Use, subject_at};
use super::workspace::Workspace;

pub(crate) fn definition(file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Location>> {
    if let Some(target) = preprocessor_target(file, offset) {
        return Some(vec![target]);
    }

    let subject = with_definition(subject_at(file, offset)?, file, workspace);
    Some(preferring(&subject, Role::Definition, Role::Declaration))
}

pub(crate) fn declaration(file: File, offset: u32) -> Option<Vec<Location>> {
    if let Some(target) = preprocessor_target(file, offset) {
        return Some(vec![target]);
    }

    let subject = subject_at(file, offset)?;
    Some(preferring(&subject, Role::Declaration, Role::Definition))
}

/// The typedef or the tag that the symbol's type is made from: `struct node` for `struct node **`.
pub(crate) fn type_definition(file: File, offset: u32) -> Option<Vec<Location>> {
    let symbol = file.occurrence_at(offset)?.symbol;
    let ty = if symbol.kind == SymbolKind::Typedef {
        symbol.ty.unaliased()
    } else {
        symbol.ty.clone()
    };

    let visible = file.visible_after(file.token_before(offset).as_ref());
    let named = successors(Some(ty), derived_from).find_map(|ty| symbol_of_type(&ty, &visible))?;

    let subject = Subject::of_symbol(file, named);
    Some(preferring(&subject, Role::Definition, Role::Declaration))
}

pub(crate) fn references(file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Use>> {
    let mut subject = subject_at(file, offset)?;
    subject.widen(file, workspace);
    Some(subject.uses)
}

/// The places in this file that spell the name at `offset`.
pub(crate) fn highlights(file: File, offset: u32) -> Option<Vec<(FileRange, Role)>> {
    let uses = subject_at(file, offset)?.uses;
    let spelled_here = uses
        .iter()
        .filter(|used| used.spelled_by.is_none() && path_of(&used.location) == file.path())
        .map(|used| (used.location.range, used.role));
    Some(spelled_here.collect())
}

/// The definition of a macro that holds at `offset`, or the header of an `#include`.
fn preprocessor_target(file: File, offset: u32) -> Option<Location> {
    if let Some((_, id)) = file.macro_at(offset) {
        let (_, site) = file.parse().macro_definition(id)?;
        return Some(site.into());
    }

    let mut headers = file.parse().headers();
    let (_, header, _) =
        headers.find(|&(directive, _, is_direct)| is_direct && directive.touches(offset))?;
    Some(Location {
        header: Some(header.clone()),
        range: FileRange::default(),
    })
}

/// Searches the other files, but only for a definition that this file lacks.
fn with_definition(mut subject: Subject, file: File, workspace: &Workspace) -> Subject {
    if !subject.is_defined() && !subject.is_from_library() {
        subject.widen(file, workspace);
    }
    subject
}

/// The uses with the role `wanted`. If there are none, those with the role `fallback`.
fn preferring(subject: &Subject, wanted: Role, fallback: Role) -> Vec<Location> {
    let has_wanted = subject.uses.iter().any(|used| used.role == wanted);
    let role = if has_wanted { wanted } else { fallback };

    let uses = subject.uses.iter().filter(|used| used.role == role);
    uses.map(|used| used.location.clone()).collect()
}

/// What a pointer points to, an array holds, or a function returns.
fn derived_from(ty: &Ty) -> Option<Ty> {
    match ty.kind() {
        TyKind::Pointer(inner) | TyKind::Array(inner, _) => Some(inner.clone()),
        TyKind::Function(signature) => Some(signature.result.clone()),
        _ => None,
    }
}

/// The tag or typedef that the type's text ends in, as in `const struct node` or `size_t`.
fn symbol_of_type<'db>(ty: &Ty, visible: &[&'db Arc<Symbol>]) -> Option<&'db Arc<Symbol>> {
    let text = ty.to_string();
    let (before, name) = text.rsplit_once(' ').unwrap_or(("", &text));

    let is_tag = ["struct", "union", "enum"]
        .iter()
        .any(|keyword| before.ends_with(keyword));
    let kind = if is_tag {
        SymbolKind::Tag
    } else {
        SymbolKind::Typedef
    };

    let mut symbols = visible.iter().copied();
    symbols.find(|symbol| symbol.name == name && symbol.kind == kind)
}
