//! The views `koopa` and `llvm`, which `glassc_backend::course::typed` writes from the typed bodies.

use glassc_backend::course::Source;
use glassc_backend::course::typed::{self, Format, Input};
use glassc_backend::driver::is_whole_program;
use glassc_backend::ir::Origin;
use glassc_hir::procedure;
use salsa::Database;

use super::Subject;
use crate::views::{Output, Refusal, Request};

/// `name` is what a message calls the format.
pub(super) fn show(request: &Request<'_>, format: Format, name: &str) -> Result<Output, Refusal> {
    let Request { db, unit, .. } = *request;
    let subject = Subject::new(request, name)?;

    let with_body = |&item| procedure(db, item).expect("a function that has IR has a body");
    let functions: Vec<_> = subject.parts.items.iter().map(with_body).collect();
    let line_of = |function, node| {
        let origin = Origin { node, inlined: 0 };
        subject.line_of(Source::Code(function, origin))
    };

    let input = Input {
        functions: &functions,
        objects: &subject.parts.objects,
        only: subject.only(),
        target: unit.code_options(db).machine.target(),
        exports_only_main: is_whole_program(db, unit),
        line_of: &line_of,
        checkpoint: &|| db.unwind_if_revision_cancelled(),
    };
    subject.present(typed::write(format, &input))
}
