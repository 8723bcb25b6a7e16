//! The forms that compiler courses use: code for a stack machine, Eeyore and Tigger.
//!
//! `glassc_backend::course` writes them from the unoptimised IR. This module gives it the
//! functions, and links each of its lines to the source.

use glassc_backend::course::{self, Format, Input, Source};
use glassc_backend::queries::middle::ir;
use glassc_hir::typed::{Body, ExprKind};
use glassc_hir::{Item, functions, nested_functions, typeck};
use salsa::Database;

use super::{Output, Refusal, Request, View};
use crate::run::Parts;

pub(super) const VIEWS: &[View] = &[
    View::of_file("stack", "Stack machine", |request| {
        show(request, Format::Stack, "the stack machine")
    }),
    View::of_file("eeyore", "Eeyore", |request| {
        show(request, Format::Eeyore, "Eeyore")
    }),
    View::of_file("tigger", "Tigger", |request| {
        show(request, Format::Tigger, "Tigger")
    }),
];

/// `name` is what a message calls the format.
fn show(request: &Request<'_>, format: Format, name: &str) -> Result<Output, Refusal> {
    let Request { db, unit, .. } = *request;
    refuse_errors(request)?;
    if request.function.is_none() && !glassc_hir::file_assembly(db, unit).is_empty() {
        let message = format!("{name} cannot express inline assembly");
        return Err(Refusal::Program(message));
    }

    refuse_nested_functions(request, name)?;

    let parts = Parts::gather(db, unit, ir);
    let range_of = |source| match source {
        Source::Declaration(place) => place.span(db, unit).map(|span| span.range),
        Source::Code(function, origin) => Some(parts.span(function, origin).range),
    };
    let line_of = |source| match range_of(source) {
        Some(range) => unit.text(db).line_of(range.start) + 1,
        None => 0,
    };

    let position_of = |function| parts.items.iter().position(|&item| item == function);
    let mut bodies = parts.items.iter().map(|&item| typeck(db, item));
    let input = Input {
        functions: &parts.functions,
        objects: &parts.objects,
        only: request.function.and_then(position_of),
        has_pointers: bodies.any(has_pointers),
        line_of: &|function, origin| line_of(Source::Code(function, origin)),
        checkpoint: &|| db.unwind_if_revision_cancelled(),
    };

    let lines = course::write(format, &input).map_err(|refusal| {
        let line = line_of(refusal.source);
        Refusal::Program(format!(
            "line {line}: {name} cannot express {}",
            refusal.what
        ))
    })?;

    let mut output = Output::default();
    for line in lines {
        output.push(line.text, line.source.and_then(range_of));
    }
    Ok(output)
}

/// Every function that is shown must be free of errors.
fn refuse_errors(request: &Request<'_>) -> Result<(), Refusal> {
    let db = request.db;
    let is_shown = |item: Item<'_>| request.function.is_none_or(|function| function == item);

    for item in functions(db, request.unit) {
        if is_shown(item) && ir(db, item).is_none() {
            return Err(Refusal::has_errors(db, item));
        }
    }
    Ok(())
}

/// These formats have no way to reach another function's frame.
fn refuse_nested_functions(request: &Request<'_>, name: &str) -> Result<(), Refusal> {
    let Request { db, unit, .. } = *request;
    let is_shown =
        |item: &Item<'_>| (request.function).is_none_or(|function| function.outermost(db) == *item);

    let mut shown = functions(db, unit).filter(is_shown);
    let Some(nested) = shown.find_map(|item| nested_functions(db, item).first()) else {
        return Ok(());
    };

    let line = unit.text(db).line_of(nested.span(db).range.start) + 1;
    let message = format!("line {line}: {name} cannot express a nested function");
    Err(Refusal::Program(message))
}

/// Whether there is a pointer that is neither an array which decays nor an array parameter.
fn has_pointers(body: &Body) -> bool {
    body.exprs().any(|(_, expr)| match expr.kind {
        ExprKind::AddressOf { implicit: true, .. } => false,
        _ => expr.ty.pointee().is_some() && !expr.ty.is_array_parameter(),
    })
}
