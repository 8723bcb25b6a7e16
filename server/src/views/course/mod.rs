//! The forms that compiler courses use.
//!
//! `glassc_backend::course` writes them. `typed` and `untyped` give it the functions, and `subject`
//! links each of its lines to the source.

mod subject;
mod typed;
mod untyped;

use glassc_backend::course::Format::{Eeyore, Stack, Tigger};
use glassc_backend::course::typed::Format::{Koopa, Llvm};

use self::subject::Subject;
use super::View;

pub(super) const VIEWS: &[View] = &[
    View::of_file("koopa", "Koopa IR", |request| {
        typed::show(request, Koopa, "Koopa IR")
    }),
    View::of_file("llvm", "LLVM IR", |request| {
        typed::show(request, Llvm, "this view of LLVM IR")
    }),
    View::of_file("stack", "Stack machine", |request| {
        untyped::show(request, Stack, "the stack machine")
    }),
    View::of_file("eeyore", "Eeyore", |request| {
        untyped::show(request, Eeyore, "Eeyore")
    }),
    View::of_file("tigger", "Tigger", |request| {
        untyped::show(request, Tigger, "Tigger")
    }),
];
