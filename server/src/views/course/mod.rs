//! The forms that compiler courses use.

use glassc_backend::course::{self, Format, Input, Source};
use glassc_backend::queries::middle::ir;
use glassc_hir::typed::{Body, ExprKind};
use glassc_hir::{functions, typeck};
use salsa::Database;

use super::{Output, Refusal, Render, Request, View};
use crate::run::Parts;

const fn view(
    name: &'static str,
    title: &'static str,
    render: fn(&Request<'_>) -> Result<Output, Refusal>,
) -> View {
    View {
        name,
        title,
        language: "text",
        is_graph: false,
        takes_pass: false,
        render: Render::File(render),
    }
}

pub(super) const VIEWS: &[View] = &[
    view("stack", "Stack machine", |request| {
        render(request, Format::Stack, "the stack machine")
    }),
    view("eeyore", "Eeyore", |request| {
        render(request, Format::Eeyore, "Eeyore")
    }),
    view("tigger", "Tigger", |request| {
        render(request, Format::Tigger, "Tigger")
    }),
];

/// Whether there is a pointer that is neither an array which decays nor an array parameter.
fn has_pointers(body: &Body) -> bool {
    body.exprs().any(|(_, expr)| match expr.kind {
        ExprKind::AddressOf { implicit: true, .. } => false,
        _ => expr.ty.pointee().is_some() && !expr.ty.is_array_parameter(),
    })
}

fn render(request: &Request<'_>, format: Format, name: &str) -> Result<Output, Refusal> {
    let &Request {
        db, unit, function, ..
    } = request;
    let mut shown =
        functions(db, unit).filter(|&item| function.is_none_or(|function| function == item));
    if let Some(flawed) = shown.find(|&item| ir(db, item).is_none()) {
        return Err(Refusal::has_errors(db, flawed));
    }
    let parts = Parts::gather(db, unit, ir);
    let range = |source| match source {
        Source::Declaration(place) => place.span(db, unit).map(|span| span.range),
        Source::Code(function, origin) => Some(parts.span(function, origin).range),
    };
    let line = |source| range(source).map_or(0, |range| unit.text(db).line_of(range.start) + 1);
    let input = Input {
        functions: &parts.functions,
        objects: &parts.objects,
        only: function.and_then(|function| parts.items.iter().position(|&item| item == function)),
        has_pointers: parts
            .items
            .iter()
            .any(|&item| has_pointers(typeck(db, item))),
        line_of: &|function, origin| line(Source::Code(function, origin)),
        checkpoint: &|| db.unwind_if_revision_cancelled(),
    };
    let lines = course::write(format, &input).map_err(|refusal| {
        Refusal::Program(format!(
            "line {}: {name} cannot express {}",
            line(refusal.source),
            refusal.what
        ))
    })?;
    let mut output = Output::default();
    lines
        .into_iter()
        .for_each(|line| output.push(line.text, line.source.and_then(range)));
    Ok(output)
}
