//! The views `stack`, `eeyore` and `tigger`, which `glassc_backend::course` writes from the
//! unoptimised IR.

use glassc_backend::course::{self, Format, Input, Source};
use glassc_hir::typeck;
use glassc_hir::typed::{Body, ExprKind};
use salsa::Database;

use super::Subject;
use crate::views::{Output, Refusal, Request};

/// `name` is what a message calls the format.
pub(super) fn show(request: &Request<'_>, format: Format, name: &str) -> Result<Output, Refusal> {
    let db = request.db;
    let subject = Subject::new(request, name)?;
    let parts = &subject.parts;

    let mut bodies = parts.items.iter().map(|&item| typeck(db, item));
    let input = Input {
        functions: &parts.functions,
        objects: &parts.objects,
        only: subject.only(),
        has_pointers: bodies.any(has_pointers),
        line_of: &|function, origin| subject.line_of(Source::Code(function, origin)),
        checkpoint: &|| db.unwind_if_revision_cancelled(),
    };
    subject.present(course::write(format, &input))
}

/// Whether there is a pointer that is neither an array which decays nor an array parameter.
fn has_pointers(body: &Body) -> bool {
    body.exprs().any(|(_, expr)| match expr.kind {
        ExprKind::AddressOf { implicit: true, .. } => false,
        _ => expr.ty.pointee().is_some() && !expr.ty.is_array_parameter(),
    })
}
