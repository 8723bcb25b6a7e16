//! The ranges that follow the text's structure: those that an editor can fold, and those that
//! "expand selection" steps through.

use glassc_syntax::{FileRange, SyntaxElement, SyntaxKind, Text};

use super::File;

/// The protocol nests one level of JSON for each selection, and a client's parser has a limit.
const MAX_SELECTIONS: usize = 64;

/// The lines after `first`, up to and with `last`, can be hidden.
pub(crate) struct Fold {
    pub(crate) first: u32,
    pub(crate) last: u32,
    pub(crate) kind: FoldKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FoldKind {
    Code,
    Comment,
    Includes,
}

/// Sorted, and at most one for each first line.
pub(crate) fn folds(file: File) -> Vec<Fold> {
    let text = file.text();
    let mut folds = Vec::new();
    // Comments or `#include`s on neighbouring lines fold together. This is the latest such run.
    let mut run: Option<Fold> = None;

    for element in file.parse().syntax().descendants_with_tokens() {
        let Some(kind) = fold_kind(&element) else {
            continue;
        };
        let span = file.parse().span(element.text_range());
        if span.header.is_some() {
            continue;
        }

        let fold = fold_of(text, span.range, kind, element.kind());
        if kind == FoldKind::Code {
            folds.push(fold);
        } else if starts_line(text, span.range.start) {
            match &mut run {
                Some(run) if run.kind == kind && run.last + 1 == fold.first => run.last = fold.last,
                _ => folds.extend(run.replace(fold)),
            }
        }
    }
    folds.extend(run);

    folds.retain(|fold| fold.first < fold.last);
    folds.sort_by_key(|fold| fold.first);
    folds.dedup_by_key(|fold| fold.first);
    folds
}

fn fold_kind(element: &SyntaxElement) -> Option<FoldKind> {
    use SyntaxKind::*;

    match element.kind() {
        Block | FieldList | EnumeratorList | InitList | Inactive => Some(FoldKind::Code),
        Comment => Some(FoldKind::Comment),
        Directive if is_include(&element.to_string()) => Some(FoldKind::Includes),
        _ => None,
    }
}

fn is_include(directive: &str) -> bool {
    let name = directive.trim_start_matches(['#', ' ', '\t']);
    name.starts_with("include")
}

fn fold_of(text: &Text, range: FileRange, kind: FoldKind, syntax: SyntaxKind) -> Fold {
    let content = text[range].trim_end();
    let mut first = text.line_of(range.start);
    let mut last = text.line_of(range.start + content.len() as u32);

    if syntax == SyntaxKind::Inactive {
        // The fold starts at the directive above the skipped lines.
        let end_of_directive = text[..range.start as usize].trim_end().len();
        first = text.line_of(end_of_directive as u32);
    } else if kind == FoldKind::Code && content.ends_with('}') {
        // The closing brace stays in sight.
        last = last.saturating_sub(1);
    }
    Fold { first, last, kind }
}

fn starts_line(text: &Text, offset: u32) -> bool {
    let line = text.line(text.line_of(offset));
    let before = &text[FileRange::new(line.start, offset)];

    // Backwards, so that many comments on one long line cost little.
    before.bytes().rev().all(|byte| byte.is_ascii_whitespace())
}

/// The ranges around `offset`, the smallest first. Each holds the one before it.
pub(crate) fn selections(file: File, offset: u32) -> Vec<FileRange> {
    let word = file.word_around(offset);
    let mut ranges = vec![word];

    if let Some(token) = file.token_at(offset) {
        if token.kind() != SyntaxKind::Whitespace {
            ranges.push(file.range_of(token.text_range()));
        }
        for node in token.parent_ancestors() {
            if node.kind() != SyntaxKind::Root {
                ranges.push(file.range_of(node.text_range()));
            }
        }
    }
    ranges.push(file.whole_range());

    ranges.dedup_by(|outer, inner| outer == inner || !outer.contains(*inner));
    ranges.truncate(MAX_SELECTIONS);
    if word.start == word.end && ranges.len() > 1 {
        ranges.remove(0);
    }
    ranges
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::{folds, selections};
    use crate::ide::fixture::Fixture;

    #[test]
    fn neighbouring_lines_fold_together_and_a_closing_brace_stays() {
        let fixture = Fixture::new(
            "
            #include <stdio.h>
            #include <string.h>
            // one
            // two
            int main(void) {
            #if 0
                skipped();
            #endif
            }
            ",
        );

        let lines: String = folds(fixture.file())
            .iter()
            .map(|fold| format!("{:?} {}..={}\n", fold.kind, fold.first, fold.last))
            .collect();
        expect![[r#"
            Includes 0..=1
            Comment 2..=3
            Code 4..=7
            Code 5..=6
        "#]]
        .assert_eq(&lines);
    }

    #[test]
    fn a_selection_grows_along_the_tree() {
        let fixture = Fixture::new("int f(int a) { return 1 + 2 * $0a; }");
        let file = fixture.file();

        let ranges = selections(file, fixture.cursor());
        let texts: Vec<_> = ranges.iter().map(|&range| &file.text()[range]).collect();
        expect![[r#"
            a
            2 * a
            1 + 2 * a
            return 1 + 2 * a;
            { return 1 + 2 * a; }
            int f(int a) { return 1 + 2 * a; }"#]]
        .assert_eq(&texts.join("\n"));
    }
}
