//! Finds the atoms to format for a selection.
//!
//! A selection grows to whole statements, since the columns of a statement's lines depend on one
//! another.

use std::ops::Range;

use glassc_syntax::{FileRange, Text};

use super::plan::{Atom, Gap};

/// The positions of the atoms of the statements on the lines that `selection` touches.
pub(super) fn atoms_at(selection: FileRange, atoms: &[Atom], text: &Text) -> Range<usize> {
    // A selection of whole lines ends at the start of the next line, which is not meant.
    let last_byte = selection.end.saturating_sub(1).max(selection.start);
    let first_line = text.line(text.line_of(selection.start));
    let last_line = text.line(text.line_of(last_byte));

    let touched_start = atoms.partition_point(|atom| atom.range.end <= first_line.start);
    let touched_end = atoms.partition_point(|atom| atom.range.start < last_line.end);
    if touched_start >= touched_end {
        return 0..0;
    }

    let starts_statement = |&index: &usize| {
        matches!(atoms[index].gap, Gap::Line | Gap::Outdent) && atoms[index].group.is_none()
    };
    let start = (0..=touched_start).rfind(starts_statement).unwrap_or(0);
    let end = (touched_end..atoms.len())
        .find(starts_statement)
        .unwrap_or(atoms.len());

    // The last atom is the end of the file. Its gap is the last line break.
    let reaches_end_of_file = end + 1 == atoms.len() && selection.end as usize == text.len();
    if reaches_end_of_file {
        start..atoms.len()
    } else {
        start..end
    }
}
