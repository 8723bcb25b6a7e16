//! The call hierarchy: which functions call this one, and which it calls.

use std::collections::BTreeMap;

use glassc_hir::{Location, Role, SymbolKind};

use super::{references, with_definition};
use crate::ide::location::key;
use crate::ide::references::{Function, Subject, subject_at};
use crate::ide::symbols::is_same;
use crate::ide::workspace::Workspace;
use crate::ide::{File, hover};

/// A function, and the places of the calls that it makes or receives.
pub(crate) type Calls = (Function, Vec<Location>);

/// The function that is named at `offset`.
pub(crate) fn function_at(file: File, workspace: &Workspace, offset: u32) -> Option<Function> {
    let subject = with_definition(subject_at(file, offset)?, file, workspace);
    as_function(&subject)
}

/// The functions that call the one named at `offset`.
pub(crate) fn callers(file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Calls>> {
    let mut callers = Vec::<Calls>::new();
    let mut positions = BTreeMap::new();

    for used in references(file, workspace, offset)? {
        let (Role::Call, Some(caller)) = (used.role, used.function) else {
            continue;
        };
        let position = *positions.entry(key(&caller.location)).or_insert_with(|| {
            callers.push((Function::clone(&caller), Vec::new()));
            callers.len() - 1
        });
        callers[position].1.push(used.location);
    }
    Some(callers)
}

/// The functions that the one named at `offset` calls, sorted by name.
pub(crate) fn callees(file: File, workspace: &Workspace, offset: u32) -> Option<Vec<Calls>> {
    let caller = file.definition_of(file.occurrence_at(offset)?.symbol)?;
    let procedure = glassc_hir::procedure(file.db, caller)?;

    let mut all_calls: Vec<_> = file
        .occurrences_in(caller.outermost(file.db))
        .filter(|occurrence| occurrence.role == Role::Call)
        .filter(|call| procedure.body().procedure_around(call.node) == Some(procedure))
        .collect();
    all_calls.sort_by_key(|call| {
        (
            &call.symbol.name,
            call.symbol.linked().map(|linked| &linked.link),
        )
    });

    let mut callees = Vec::new();
    for calls in all_calls.chunk_by(|left, right| is_same(left.symbol, right.symbol)) {
        let subject = Subject::of_symbol(file, calls[0].symbol);
        if let Some(callee) = as_function(&with_definition(subject, file, workspace)) {
            let places = calls.iter().map(|call| file.absolute(call.span().into()));
            callees.push((callee, places.collect()));
        }
    }
    Some(callees)
}

/// The subject's definition or else its first declaration, if it is a function.
fn as_function(subject: &Subject) -> Option<Function> {
    let symbol = subject.symbol.as_ref()?;
    if !matches!(symbol.kind, SymbolKind::Function(_)) {
        return None;
    }

    let mut uses = subject.uses.iter();
    if let Some(definition) = uses.find(|used| used.role == Role::Definition)
        && let Some(function) = &definition.function
    {
        return Some(Function::clone(function));
    }

    let location = subject.declarations().next()?.location.clone();
    Some(Function {
        name: subject.name.clone(),
        detail: hover::declaration(symbol),
        whole: location.range,
        location,
    })
}
