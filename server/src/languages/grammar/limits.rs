//! The size of a grammar. Each production has a set of terminals, so their product must be small.

use glassc_hir::Code;

use super::reading::{Class, Reading};
use crate::languages::Diagnostic;

const MAX_TOKENS: usize = 10_000;
const MAX_PRODUCTIONS: usize = 50_000;

/// Past a limit, that is the only diagnostic.
pub(super) fn enforce(reading: &mut Reading) {
    let mut tokens = reading
        .symbols
        .iter()
        .filter(|symbol| symbol.class == Class::Token);

    let (range, limit, what) = if let Some(token) = tokens.nth(MAX_TOKENS) {
        (token.range, MAX_TOKENS, "tokens")
    } else if let Some(alternative) = reading.alternatives.get(MAX_PRODUCTIONS) {
        (alternative.range, MAX_PRODUCTIONS, "productions")
    } else {
        return;
    };

    let message = format!("the grammar has more than {limit} {what}, which is the limit");
    reading.diagnostics.clear();
    reading.refuse(Diagnostic::new(Code::TooLarge, range, message));
}
