//! Views of the machine code.

mod allocation;
mod assembly;
mod frame;
mod interference;
mod regalloc;

use glassc_backend::codegen::Code;
use glassc_backend::queries::code;
use glassc_hir::Item;

pub(crate) use self::assembly::{explain, explain_diff};
use super::{Refusal, Render, Request, View};
use crate::config::RegisterLimit;

const fn view(
    name: &'static str,
    title: &'static str,
    language: &'static str,
    render: Render,
) -> View {
    View {
        name,
        title,
        language,
        is_graph: false,
        takes_pass: false,
        render,
    }
}

pub(super) const VIEWS: &[View] = &[
    View {
        is_graph: true,
        ..view(
            "interference",
            "Interference graph",
            "text",
            Render::Function(interference::show),
        )
    },
    view(
        "regalloc",
        "Register allocation, step by step",
        "text",
        Render::Function(regalloc::show),
    ),
    view(
        "frame",
        "Stack frame",
        "text",
        Render::Function(frame::show),
    ),
    view(
        "asm",
        "RISC-V assembly",
        "asm",
        Render::File(assembly::show),
    ),
];

fn with_code<'db, T>(
    request: &Request<'db>,
    item: Item<'db>,
    show: impl FnOnce(&Code) -> T,
) -> Result<T, Refusal> {
    let &Request { db, level, .. } = request;
    let registers = RegisterLimit::allowed(request.registers);
    match code::machine_for(db, item, level, registers) {
        Some(code) => Ok(show(&code)),
        None => Err(Refusal::has_errors(db, item)),
    }
}
