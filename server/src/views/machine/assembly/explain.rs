//! Hover in the `asm` view: what an instruction does, or what a register holds there.

use glassc_backend::driver::{self, Choices, Piece};
use glassc_backend::emit;
use glassc_backend::machine::Reg;
use glassc_hir::{Database, Item};

use super::listing::Listing;
use super::{Subject, paragraphs, show};
use crate::config::RegisterLimit;
use crate::views::diff::Place;
use crate::views::{Diff, Line, Request};

/// Markdown on the register at this place in the view, or else on the line's instruction.
pub(crate) fn explain(request: &Request<'_>, line: usize, character: usize) -> Option<String> {
    let (item, line) = match request.function {
        Some(item) => (item, line),
        None => function_at(request, line)?,
    };

    let choices = Choices::new(request.level, RegisterLimit::allowed(request.registers));
    let with_source = request.source.then_some(choices);
    let explanations = driver::function(request.db, item, choices, |db, piece| {
        explain_piece(db, piece, with_source, line, character)
    });
    explanations.into_iter().next()?
}

/// The function on a line of the whole file's view, and the line's number within that function.
fn function_at<'db>(request: &Request<'db>, mut line: usize) -> Option<(Item<'db>, usize)> {
    for paragraph in paragraphs(request).ok()? {
        let length_with_blank = paragraph.lines.len() + 1;
        if line >= length_with_blank {
            line -= length_with_blank;
            continue;
        }

        let Subject::Function(id) = paragraph.subject else {
            return None;
        };
        return Some((glassc_hir::item_by_id(request.db, request.unit, id)?, line));
    }
    None
}

fn explain_piece<'a>(
    db: &'a Database,
    piece: Piece<'a>,
    with_source: Option<Choices>,
    line: usize,
    character: usize,
) -> Option<String> {
    let Piece::Function { item, code, lines } = piece else {
        return None;
    };
    let rows = Listing::new(db, item, code, with_source).rows(lines);
    let row = rows.get(line)?;
    let inst = row.inst?;
    let text = without_comment(&row.line.text);

    if let Some(reg) = register_at(text, character)
        && inst.names(reg)
    {
        return Some(emit::describe_register(code, inst, reg));
    }
    let line_numbers = |origin| driver::line_number(db, item, code, origin);
    Some(titled(
        text,
        &emit::describe_instruction(code, inst, &line_numbers),
    ))
}

/// The same as [`explain`], for a place in the diff from `old_lines` to the view.
/// `old` made those lines, unless they are a saved text.
pub(crate) fn explain_diff(
    request: &Request<'_>,
    old: Option<&Request<'_>>,
    old_lines: &[Line],
    row: usize,
    character: usize,
) -> Option<String> {
    let diff = Diff::new(old_lines, &show(request).ok()?.lines, "asm");
    let (place, shown) = diff.rows.get(row)?;
    // The row starts with its mark.
    let character = character.saturating_sub(1);

    match (*place, old) {
        (Place::Added { new } | Place::Kept { new }, _) => explain(request, new, character),
        (Place::Removed { old: line }, Some(old)) if old_lines[line] == *shown => {
            explain(old, line, character)
        }
        (Place::Removed { .. }, _) => {
            let instruction = without_comment(&shown.text);
            Some(titled(instruction, &emit::describe_text(instruction)?))
        }
    }
}

fn without_comment(line: &str) -> &str {
    let code = line.split_once('#').map_or(line, |(code, _)| code);
    code.trim_end()
}

fn titled(instruction: &str, description: &str) -> String {
    let words: Vec<_> = instruction.split_whitespace().collect();
    format!("`{}`\n\n{description}", words.join(" "))
}

/// Only ASCII stands before a register, so every encoding counts the same characters.
fn register_at(text: &str, character: usize) -> Option<Reg> {
    const SEPARATORS: [char; 4] = [' ', ',', '(', ')'];

    let (before, after) = text.split_at_checked(character)?;
    let start = before.rsplit(SEPARATORS).next()?;
    let end = after.split(SEPARATORS).next()?;
    Reg::named(&[start, end].concat())
}
