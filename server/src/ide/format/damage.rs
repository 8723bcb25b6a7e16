//! Freezes the white space where the tree is only the parser's guess.
//!
//! A function or declaration with a syntax error stays as it is. The rest of the file is formatted.

use std::iter::successors;

use glassc_syntax::SyntaxKind::{AssignExpr, ChainExpr, CommaExpr, ExprStmt, Star, StmtExpr};
use glassc_syntax::{ErrorKind, FileRange, Parse, SyntaxNode, ast};

use super::plan::Atom;

/// Freezes each gap that touches damaged text.
pub(super) fn freeze(atoms: &mut [Atom], parse: &Parse) {
    let mut ranges = damaged_ranges(parse);
    ranges.sort_unstable();
    let mut ranges = ranges.into_iter().peekable();

    // Where the ranges that have started so far end.
    let mut damage_end = None;
    for atom in atoms.iter_mut() {
        while let Some(range) = ranges.next_if(|range| range.start <= atom.before.end) {
            damage_end = damage_end.max(Some(range.end));
        }
        atom.is_frozen |= damage_end.is_some_and(|end| atom.before.start <= end);
    }

    if let [.., last, end_of_file] = atoms {
        end_of_file.is_frozen |= would_swallow_line_break(&parse.text()[last.range]);
    }
}

/// The places of the file's own syntax errors.
pub(crate) fn faults(parse: &Parse) -> impl Iterator<Item = FileRange> {
    let harms_tree = |kind| {
        !matches!(
            kind,
            ErrorKind::PreprocessorWarning | ErrorKind::MissingHeader
        )
    };

    parse
        .errors()
        .filter(move |error| harms_tree(error.kind) && error.span.header.is_none())
        .map(|error| error.span.range)
}

fn damaged_ranges(parse: &Parse) -> Vec<FileRange> {
    let mut ranges: Vec<_> = faults(parse).collect();

    for (position, item) in parse.items().enumerate() {
        if item.in_header {
            continue;
        }

        let whole = parse.item_range(position);
        if item.has_errors {
            ranges.push(parse.span(whole).range);
        }

        for statement in item.syntax().descendants().filter(declares_unknown_pointer) {
            // Without its two ends, so that the statement is still indented.
            let FileRange { start, end } = parse.span(statement.text_range() + whole.start()).range;
            if end - start > 2 {
                ranges.push(FileRange::new(start + 1, end - 1));
            }
        }
    }
    ranges
}

/// Without the header that declares `FILE`, the statement `FILE *f = 0;` parses as a product.
/// A real product is useless at the start of a statement, unless it is the value of a `({ … })`.
fn declares_unknown_pointer(node: &SyntaxNode) -> bool {
    if node.kind() != ExprStmt {
        return false;
    }
    let grandparent = node.ancestors().nth(2);
    if grandparent.is_some_and(|outer| outer.kind() == StmtExpr) {
        return false;
    }

    let leftmost = successors(node.first_child(), SyntaxNode::first_child)
        .find(|operand| !matches!(operand.kind(), AssignExpr | CommaExpr));
    leftmost.is_some_and(|operand| {
        operand.kind() == ChainExpr && ast::token_kinds(&operand).next() == Some(Star)
    })
}

/// Whether a line break after the atom would become a part of it: the atom ends in a backslash or
/// a line splice, or it is a comment that is never closed.
fn would_swallow_line_break(atom: &str) -> bool {
    let is_open_comment = atom
        .strip_prefix("/*")
        .is_some_and(|rest| !rest.ends_with("*/"));
    is_open_comment || atom.ends_with(['\\', '\n', '\r'])
}
