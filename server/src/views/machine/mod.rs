//! Views of the machine code.
//!
//! `interference`, `regalloc`, `frame` and `assembly` are the views. The first two are built on
//! `allocation`, the register allocator's record of its work, and on `network`, its graph as the
//! textbook draws it.

mod allocation;
mod assembly;
mod frame;
mod interference;
mod network;
mod regalloc;

pub(crate) use self::assembly::{explain, explain_diff};
use super::View;

pub(super) const VIEWS: &[View] = &[
    View::of_function("interference", "Interference graph", interference::show)
        .with_graph()
        .taking_node(),
    View::of_function(
        "regalloc",
        "Register allocation, step by step",
        regalloc::show,
    )
    .with_graph()
    .taking_step(),
    View::of_function("frame", "Stack frame", frame::show),
    View::of_file("asm", "RISC-V assembly", assembly::show).in_language("asm"),
];
