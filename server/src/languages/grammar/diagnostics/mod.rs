//! A grammar's diagnostics: those of its reading, and those that need its tables.

mod conflicts;
mod expectations;
mod useless;

use glassc_automata::context_free::Usefulness;
use glassc_syntax::FileRange;

pub(in crate::languages) use self::conflicts::{Explained, parser_table, reported_conflicts};
use super::GrammarFile;
use super::numbering::Numbering;
use crate::languages::Diagnostic;

pub(in crate::languages) fn diagnostics(file: GrammarFile) -> Vec<Diagnostic> {
    let reading = file.reading();
    let mut found = reading.diagnostics.clone();

    if let (Some(numbering), Some(usefulness)) = (file.numbering(), file.usefulness()) {
        // A grammar without a sentence has no parser to speak of.
        let barren = useless::barren_starts(reading, numbering, usefulness);
        if barren.is_empty() {
            found.extend(useless::warnings(reading, numbering, usefulness));
            found.extend(conflicts::diagnostics(file));
        }
        found.extend(barren);
    } else if let Some(guess) = Numbering::guessed(reading, "$") {
        // A name that is not defined yet does not hide which other symbols are useless.
        let usefulness = Usefulness::new(&guess.grammar);
        if usefulness.is_productive(guess.grammar.start()) {
            found.extend(useless::warnings(reading, &guess, &usefulness));
        }
    }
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
