//! A grammar's diagnostics: those of its reading, and those that need its tables.

mod conflicts;
mod expectations;
mod useless;

use glassc_syntax::FileRange;

pub(in crate::languages) use self::conflicts::{Explained, parser_table, reported_conflicts};
use super::GrammarFile;
use crate::languages::Diagnostic;

pub(in crate::languages) fn diagnostics(file: GrammarFile) -> Vec<Diagnostic> {
    let mut found = file.reading().diagnostics.clone();

    // A grammar without a sentence has no parser to speak of.
    let barren = useless::barren_starts(file);
    if barren.is_empty() {
        found.extend(useless::warnings(file));
        found.extend(conflicts::diagnostics(file));
    }
    found.extend(barren);
    found
}

/// Where a diagnostic about the whole grammar goes: at the start symbol.
fn anchor(file: GrammarFile) -> FileRange {
    let reading = file.reading();
    reading
        .start
        .map(|start| reading[start].range)
        .unwrap_or_default()
}
