//! Turns the atoms' places into edits: one for each gap that differs from the file's.

use std::ops::Range;

use glassc_syntax::{Edit, FileRange, SyntaxKind};

use super::comments;
use super::options::Options;
use super::plan::{Atom, Place, has_newline, last_line};

/// The edits for the atoms at the positions `chosen`.
pub(super) fn edits(
    atoms: &[Atom],
    places: &[Place],
    chosen: Range<usize>,
    text: &str,
    options: Options,
) -> Vec<Edit> {
    let usual_ending = line_ending(text).unwrap_or("\n");
    let mut edits = Vec::new();

    for index in chosen.clone().filter(|&index| !atoms[index].is_frozen) {
        let atom = &atoms[index];
        let place = places[index];
        let old_gap = &text[atom.before];

        let starts_line = place.newlines > 0 || index == 0;
        let blanks = if starts_line {
            options.indentation(place.column)
        } else {
            " ".repeat(place.spaces)
        };

        let starts_selection = index == chosen.start && index > 0;
        let edit = if starts_selection && has_newline(old_gap) {
            // The lines above a selection are not in it.
            indent(atom, last_line(old_gap), &blanks)
        } else {
            let ending = line_ending(old_gap).unwrap_or(usual_ending);
            Edit {
                range: atom.before,
                text: ending.repeat(place.newlines) + &blanks,
            }
        };
        if text[edit.range] != edit.text {
            edits.push(edit);
        }

        // Two kinds of atom also change inside.
        let started_line = index == 0 || has_newline(old_gap);
        if atom.kind == SyntaxKind::Comment && starts_line && started_line {
            edits.extend(comments::shift(
                atom.range,
                text,
                last_line(old_gap),
                &blanks,
            ));
        } else if atom.kind == SyntaxKind::Directive {
            edits.extend(space_after_include(atom.range, text));
        }
    }
    edits
}

/// Replaces the indentation of the line that the atom starts.
fn indent(atom: &Atom, old: &str, new: &str) -> Edit {
    let end = atom.range.start;
    Edit {
        range: FileRange::new(end - old.len() as u32, end),
        text: new.into(),
    }
}

/// The first line ending in `text`.
fn line_ending(text: &str) -> Option<&'static str> {
    let rest = &text[text.find(['\n', '\r'])?..];
    ["\r\n", "\n", "\r"]
        .into_iter()
        .find(|ending| rest.starts_with(ending))
}

/// Turns `#include<a.h>` into `#include <a.h>`.
fn space_after_include(directive: FileRange, text: &str) -> Option<Edit> {
    const INCLUDE: &str = "#include";

    let operand = text[directive].strip_prefix(INCLUDE)?;
    operand.starts_with(['<', '"']).then(|| Edit {
        range: FileRange::empty(directive.start + INCLUDE.len() as u32),
        text: " ".into(),
    })
}
