//! The ranges that an editor can fold, and those that "expand selection" steps through.

use glassc_syntax::FileRange;

use super::GrammarFile;
use super::tree::{Kind, Token, range_of};
use crate::ide::structure::{Fold, FoldKind};

pub(in crate::languages) fn folds(file: GrammarFile) -> Vec<Fold> {
    let text = file.text();
    let fold = |range: FileRange, kind| {
        let content = text[range].trim_end();
        let last = text.line_of(range.start + content.len() as u32);

        // A closing brace on a line of its own stays in sight.
        let is_closing_line = matches!(text[text.line(last)].trim_start(), "}" | "%}");
        Fold {
            first: text.line_of(range.start),
            last: last.saturating_sub(is_closing_line.into()),
            kind,
        }
    };
    let is_long = |range: &FileRange| text.line_of(range.start) < text.line_of(range.end);

    let nodes = file
        .tree()
        .root()
        .children()
        .filter(|node| node.kind() != Kind::Skipped);
    let ranges = nodes.map(|node| range_of(&node)).filter(is_long);
    let mut folds: Vec<Fold> = ranges.map(|range| fold(range, FoldKind::Code)).collect();

    for token in file.tree().tokens().filter(|token| is_long(&token.range)) {
        if token.kind.is_c_code() {
            folds.push(fold(token.range, FoldKind::Code));
        } else if token.kind == Kind::Comment {
            folds.push(fold(token.range, FoldKind::Comment));
        }
    }

    folds.retain(|fold| fold.first < fold.last);
    folds.sort_by_key(|fold| fold.first);
    folds.dedup_by_key(|fold| fold.first);
    folds
}

/// The token at `offset`, its alternative, its rule, and the file.
pub(in crate::languages) fn selections(file: GrammarFile, offset: u32) -> Vec<FileRange> {
    let touching = file.tree().root().token_at_offset(offset.into());
    let Some(token) = touching.max_by_key(|token| token.kind() != Kind::Whitespace) else {
        return vec![FileRange::empty(offset)];
    };

    let mut ranges: Vec<FileRange> = token
        .parent_ancestors()
        .map(|node| range_of(&node))
        .collect();
    if token.kind() != Kind::Whitespace {
        ranges.insert(0, Token::from(token).range);
    }
    ranges.dedup();
    ranges
}
