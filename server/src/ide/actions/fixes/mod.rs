//! The quick fixes of each diagnostic. A new fix is one file, and one line in [`for_diagnostic`].

mod add_return;
mod dead_store;
mod declare;
mod include_header;
mod initialise;
mod misspelling;
mod removal;
mod syntax_error;
mod unreachable;
mod unused_function;
mod unused_variable;

use glassc_hir::{Code, Diagnostic};

use super::change::Change;
use crate::ide::File;

type Fix = fn(File, &Diagnostic) -> Option<Change>;

/// The likeliest fix comes first.
pub(super) fn for_diagnostic(file: File, diagnostic: &Diagnostic) -> Vec<Change> {
    let fixes: &[Fix] = match diagnostic.code {
        _ if diagnostic.fix.is_some() => &[syntax_error::fix],
        Code::Undeclared => &[include_header::fix, misspelling::fix, declare::fix],
        Code::NoSuchMember => &[misspelling::fix],
        Code::Uninitialized => &[initialise::fix],
        Code::UnusedVariable => &[unused_variable::fix],
        Code::DeadStore => &[dead_store::fix],
        Code::Unreachable => &[unreachable::fix],
        Code::UnusedFunction => &[unused_function::fix],
        Code::MissingReturn => &[add_return::fix],
        _ => &[],
    };

    let changes = fixes.iter().filter_map(|fix| fix(file, diagnostic));
    changes.collect()
}
