//! The formatter. It changes only white space, in the style of clang-format's defaults.
//!
//! `structure` and `stream` turn the tree into a `plan` of atoms and gaps, and `wrap` gives each atom its place. Each
//! gap that differs from the file's is one edit, so formatting a range is leaving out the other edits.

mod comments;
mod macro_call;
mod plan;
mod protect;
mod stream;
mod structure;
#[cfg(test)]
mod tests;
mod wrap;

use glassc_syntax::{Edit, ErrorKind, FileRange, Parse, SyntaxKind, SyntaxNode};
use unicode_width::UnicodeWidthStr;

use self::plan::{Atom, Gap, has_newline, last_line};
use self::protect::Protection;
use self::wrap::Place;
use super::File;
use crate::config::FormatSettings;

#[derive(Clone, Copy)]
struct Options {
    indent: usize,
    tabs: bool,
    width: usize,
}

impl Options {
    fn new(own: FormatSettings, editor: FormatSettings) -> Self {
        let FormatSettings {
            indent,
            tabs,
            width,
        } = own.or(editor);
        let width = match width.unwrap_or(100) {
            0 => u32::MAX as usize,
            columns => columns.into(),
        };
        Self {
            indent: indent.unwrap_or(4).max(1).into(),
            tabs: tabs.unwrap_or(false),
            width,
        }
    }

    /// How much deeper than its start the rest of a statement is indented.
    fn continuation(self) -> usize {
        self.indent.max(4)
    }

    /// The column after `text`, which starts at `column` and has no line break.
    fn advance(self, column: usize, text: &str) -> usize {
        let stop = if self.tabs { self.indent } else { 8 };
        let mut parts = text.split('\t').map(|part| {
            if part.is_ascii() {
                part.len()
            } else {
                part.width()
            }
        });
        let first = column + parts.next().unwrap_or(0);
        parts.fold(first, |column, width| (column / stop + 1) * stop + width)
    }

    fn indentation(self, column: usize) -> String {
        let tabs = if self.tabs { column / self.indent } else { 0 };
        "\t".repeat(tabs) + &" ".repeat(column - tabs * self.indent)
    }
}

/// The edits, in order, that format the file, or the statements on the lines that `range` touches. `editor` counts
/// where the file's settings are silent.
pub(crate) fn edits(file: File, range: Option<FileRange>, editor: FormatSettings) -> Vec<Edit> {
    let (options, text): (_, &str) = (Options::new(file.settings.format, editor), file.text());
    let mut plan = stream::plan(file.parse());
    freeze(&mut plan.atoms, damage(file.parse()), text);
    let protection = Protection::of(file);
    protection.constrain(&mut plan.atoms, text);

    let mut places = wrap::places(&plan, text, options);
    protection.restore(&plan.atoms, &mut places, text);
    comments::align(&plan.atoms, &mut places, text, options);

    let (chosen, usual_ending) = (
        chosen(file, &plan.atoms, range),
        line_ending(text).unwrap_or("\n"),
    );
    let mut edits = Vec::new();
    for index in chosen.clone().filter(|&index| !plan.atoms[index].is_frozen) {
        let (
            atom,
            Place {
                newlines,
                column,
                spaces,
            },
        ) = (&plan.atoms[index], places[index]);
        let before = &text[atom.before];
        let starts_line = newlines > 0 || index == 0;
        let indentation = if starts_line {
            options.indentation(column)
        } else {
            " ".repeat(spaces)
        };
        if range.is_some() && index == chosen.start && index > 0 && has_newline(before) {
            // The lines above a range are not in it.
            let start = atom.range.start - last_line(before).len() as u32;
            edits.push(Edit {
                range: FileRange::new(start, atom.range.start),
                text: indentation.clone(),
            });
        } else {
            let ending = line_ending(before).unwrap_or(usual_ending);
            edits.push(Edit {
                range: atom.before,
                text: ending.repeat(newlines) + &indentation,
            });
        }
        edits.pop_if(|edit| text[edit.range] == edit.text);
        match atom.kind {
            SyntaxKind::Comment if starts_line && (index == 0 || has_newline(before)) => {
                edits.extend(comments::shift(
                    atom.range,
                    text,
                    last_line(before),
                    &indentation,
                ));
            }
            SyntaxKind::Directive => edits.extend(space_after_include(atom.range, text)),
            _ => {}
        }
    }
    edits
}

pub(crate) fn apply(text: &str, edits: &[Edit]) -> String {
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        result.extend([&text[done..edit.range.start as usize], &edit.text]);
        done = edit.range.end as usize;
    }
    result + &text[done..]
}

fn line_ending(text: &str) -> Option<&'static str> {
    let rest = &text[text.find(['\n', '\r'])?..];
    ["\r\n", "\n", "\r"]
        .into_iter()
        .find(|ending| rest.starts_with(ending))
}

fn space_after_include(directive: FileRange, text: &str) -> Option<Edit> {
    const INCLUDE: &str = "#include";
    let is_cramped = text[directive]
        .strip_prefix(INCLUDE)?
        .starts_with(['<', '"']);
    is_cramped.then(|| Edit {
        range: FileRange::empty(directive.start + INCLUDE.len() as u32),
        text: " ".into(),
    })
}

/// The places of the syntax errors. Their declarations and functions are not formatted.
pub(crate) fn faults(parse: &Parse) -> impl Iterator<Item = FileRange> {
    let is_fault = |kind| {
        !matches!(
            kind,
            ErrorKind::PreprocessorWarning | ErrorKind::MissingHeader
        )
    };
    parse
        .errors()
        .filter(move |error| is_fault(error.kind) && error.span.header.is_none())
        .map(|error| error.span.range)
}

/// Where the tree is only the parser's guess.
fn damage(parse: &Parse) -> Vec<FileRange> {
    let mut ranges: Vec<_> = faults(parse).collect();
    for (index, item) in parse
        .items()
        .enumerate()
        .filter(|(_, item)| !item.in_header)
    {
        let whole = parse.item_range(index);
        if item.has_errors {
            ranges.push(parse.span(whole).range);
        }
        let declarations = item.syntax().descendants().filter(declares_unknown_pointer);
        let inside = declarations.map(|node| parse.span(node.text_range() + whole.start()).range);
        ranges.extend(
            inside
                .filter(|it| it.end - it.start > 2)
                .map(|it| FileRange::new(it.start + 1, it.end - 1)),
        );
    }
    ranges
}

/// Without the header that declares `FILE`, the statement `FILE *f;` parses as a product.
fn declares_unknown_pointer(node: &SyntaxNode) -> bool {
    use SyntaxKind::*;
    let mut leftmost = std::iter::successors(Some(node.clone()), SyntaxNode::first_child).skip(1);
    let is_product = |chain: SyntaxNode| {
        glassc_syntax::ast::token_kinds(&chain).next() == Some(Star) && chain.kind() == ChainExpr
    };
    let gives_value = || {
        node.ancestors()
            .nth(2)
            .is_some_and(|it| it.kind() == StmtExpr)
    };
    node.kind() == ExprStmt
        && !gives_value()
        && leftmost
            .find(|it| !matches!(it.kind(), AssignExpr | CommaExpr))
            .is_some_and(is_product)
}

fn freeze(atoms: &mut [Atom], mut damage: Vec<FileRange>, text: &str) {
    damage.sort_unstable();
    let (mut damage, mut reach) = (damage.into_iter().peekable(), None);
    for atom in atoms.iter_mut() {
        while let Some(range) = damage.next_if(|range| range.start <= atom.before.end) {
            reach = reach.max(Some(range.end));
        }
        atom.is_frozen |= reach.is_some_and(|end| atom.before.start <= end);
    }
    // A last line break would become part of an open comment, or of what ends in a backslash.
    if let [.., last, end] = atoms {
        let last = &text[last.range];
        end.is_frozen |= last.ends_with(['\\', '\n', '\r'])
            || last
                .strip_prefix("/*")
                .is_some_and(|it| !it.ends_with("*/"));
    }
}

/// The atoms of whole statements, since the places of a statement's lines depend on one another.
fn chosen(file: File, atoms: &[Atom], range: Option<FileRange>) -> std::ops::Range<usize> {
    let (Some(range), text) = (range, file.text()) else {
        return 0..atoms.len();
    };
    // A selection of whole lines ends at the start of the next.
    let [first, last] = [range.start, range.end.saturating_sub(1).max(range.start)]
        .map(|at| text.line(text.line_of(at)));
    let start = atoms.partition_point(|atom| atom.range.end <= first.start);
    let end = atoms.partition_point(|atom| atom.range.start < last.end);
    if start >= end {
        return 0..0;
    }
    let opens = |atom: &Atom| matches!(atom.gap, Gap::Line | Gap::Outdent) && atom.group.is_none();
    let next = atoms[end..]
        .iter()
        .position(opens)
        .map_or(atoms.len(), |ahead| end + ahead);
    let is_at_end = next + 1 == atoms.len() && range.end as usize == text.len();
    atoms[..=start].iter().rposition(opens).unwrap_or(0)..next + usize::from(is_at_end)
}
