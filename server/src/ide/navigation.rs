//! Definition, declaration, type definition, highlights and the call hierarchy.

use glassc_hir::{Location, Role, SymbolKind, Ty, TyKind};
use glassc_syntax::FileRange;

use super::File;
use super::location::key;
use super::references::{Function, Subject, Use, is_built_in, subject_at};
use super::workspace::Workspace;

fn places(subject: &Subject, role: Role) -> Vec<Location> {
    subject
        .uses
        .iter()
        .filter(|it| it.role == role)
        .map(|it| it.location.clone())
        .collect()
}

fn preferring(subject: &Subject, first: Role, second: Role) -> Vec<Location> {
    Some(places(subject, first))
        .filter(|found| !found.is_empty())
        .unwrap_or_else(|| places(subject, second))
}

/// Only a definition that this file lacks is worth a search of the others.
fn with_definition(mut subject: Subject, file: File, workspace: &Workspace) -> Subject {
    if !subject.is_defined() && !subject.uses.iter().any(|it| is_built_in(&it.location)) {
        subject.widen(file, workspace);
    }
    subject
}

/// The header of an `#include`, or the definition of a macro that holds here.
fn preprocessor_target(file: File, offset: u32) -> Option<Location> {
    if let Some((_, id)) = file.macro_at(offset) {
        return Some(file.parse().macro_definition(id)?.1.into());
    }
    let (_, header, _) = file
        .parse()
        .headers()
        .find(|&(range, _, is_direct)| is_direct && range.touches(offset))?;
    Some(Location {
        header: Some(header.clone()),
        range: FileRange::default(),
    })
}

pub(crate) fn definition(file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Location>> {
    preprocessor_target(file, offset)
        .map(|it| vec![it])
        .or_else(|| {
            let subject = with_definition(subject_at(file, offset)?.1, file, workspace);
            Some(preferring(&subject, Role::Definition, Role::Declaration))
        })
}

pub(crate) fn declaration(file: File, offset: u32) -> Option<Vec<Location>> {
    let declarations = || {
        Some(preferring(
            &subject_at(file, offset)?.1,
            Role::Declaration,
            Role::Definition,
        ))
    };
    preprocessor_target(file, offset)
        .map(|it| vec![it])
        .or_else(declarations)
}

/// The typedef or the tag that the symbol's type is made from.
pub(crate) fn type_definition(file: File, offset: u32) -> Option<Vec<Location>> {
    let symbol = file.occurrence_at(offset)?.symbol;
    let own = if symbol.kind == SymbolKind::Typedef {
        symbol.ty.unaliased()
    } else {
        symbol.ty.clone()
    };
    let visible = file.visible_after(file.token_before(offset).as_ref());
    let named = |ty: &Ty| {
        let spelled = ty.to_string();
        let (keyword, name) = spelled.rsplit_once(' ').unwrap_or(("", &spelled));
        let is_tag = ["struct", "union", "enum"]
            .iter()
            .any(|it| keyword.ends_with(it));
        visible.iter().find(|it| {
            it.name == name
                && it.kind
                    == if is_tag {
                        SymbolKind::Tag
                    } else {
                        SymbolKind::Typedef
                    }
        })
    };
    let inner = |ty: &Ty| match ty.kind() {
        TyKind::Pointer(inner) | TyKind::Array(inner, _) => Some(inner.clone()),
        TyKind::Function(signature) => Some(signature.result.clone()),
        _ => None,
    };
    let found = std::iter::successors(Some(own), inner).find_map(|ty| named(&ty))?;
    Some(preferring(
        &Subject::of_symbol(file, found),
        Role::Definition,
        Role::Declaration,
    ))
}

pub(crate) fn references(file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Use>> {
    let (_, mut subject) = subject_at(file, offset)?;
    subject.widen(file, workspace);
    Some(subject.uses)
}

/// The places in this file that spell the name at `offset`.
pub(crate) fn highlights(file: File, offset: u32) -> Option<Vec<(FileRange, Role)>> {
    let is_here = |it: &&Use| {
        it.spelled_by.is_none() && it.location.header.as_ref().map(|it| &*it.path) == file.path()
    };
    Some(
        subject_at(file, offset)?
            .1
            .uses
            .iter()
            .filter(is_here)
            .map(|it| (it.location.range, it.role))
            .collect(),
    )
}

fn as_function(subject: &Subject) -> Option<Function> {
    let symbol = subject
        .symbol
        .as_ref()
        .filter(|it| matches!(it.kind, SymbolKind::Function(_)))?;
    let definition = subject
        .uses
        .iter()
        .find(|it| it.role == Role::Definition)
        .and_then(|it| it.function.clone());
    definition.or_else(|| {
        let location = subject
            .uses
            .iter()
            .find(|it| it.declares())?
            .location
            .clone();
        Some(Function {
            name: subject.name.clone(),
            detail: super::hover::declaration(symbol),
            whole: location.range,
            location,
        })
    })
}

pub(crate) fn function_at(file: File, workspace: &Workspace, offset: u32) -> Option<Function> {
    as_function(&with_definition(
        subject_at(file, offset)?.1,
        file,
        workspace,
    ))
}

/// The functions that call the one named at `offset`, each with its calls.
pub(crate) fn callers(
    file: File,
    workspace: &Workspace,
    offset: u32,
) -> Option<Vec<(Function, Vec<Location>)>> {
    let calls = references(file, workspace, offset)?
        .into_iter()
        .filter(|it| it.role == Role::Call);
    let mut grouped = Vec::<(Function, Vec<Location>)>::new();
    for (function, call) in calls.filter_map(|it| Some((it.function?, it.location))) {
        match grouped
            .last_mut()
            .filter(|(last, _)| key(&last.location) == key(&function.location))
        {
            Some((_, calls)) => calls.push(call),
            None => grouped.push((function, vec![call])),
        }
    }
    Some(grouped)
}

/// The functions that the one named at `offset` calls, each with its calls.
pub(crate) fn callees(
    file: File,
    workspace: &Workspace,
    offset: u32,
) -> Option<Vec<(Function, Vec<Location>)>> {
    let caller =
        glassc_hir::function_named(file.db, file.unit, &file.occurrence_at(offset)?.symbol.name)?;
    let mut calls: Vec<_> = file
        .occurrences_in(caller)
        .filter(|it| it.role == Role::Call)
        .collect();
    calls.sort_by_key(|it| &it.symbol.name);
    let describe = |calls: &[super::symbols::Occurrence]| {
        let function = as_function(&with_definition(
            Subject::of_symbol(file, calls[0].symbol),
            file,
            workspace,
        ))?;
        Some((
            function,
            calls
                .iter()
                .map(|it| file.absolute(it.span().into()))
                .collect(),
        ))
    };
    Some(
        calls
            .chunk_by(|a, b| a.symbol.name == b.symbol.name)
            .filter_map(describe)
            .collect(),
    )
}
