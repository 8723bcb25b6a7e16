//! The difference between two versions of a view, in which a label that only has another number is no change.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{Line, Rendered};

/// The line without the numbers of its labels, blocks and, in the IR, temporaries.
fn without_numbering(line: &str, is_ir: bool) -> String {
    let is_numbered = |word: &str| {
        let stem = word.trim_end_matches(|next: char| next.is_ascii_digit());
        stem.starts_with(".L") || stem == "B" || (is_ir && stem == "t")
    };
    let words = line.split_inclusive(|next: char| !next.is_alphanumeric() && !"._$".contains(next));
    let strip = |piece: &str| {
        let word = piece.trim_end_matches(|next: char| !next.is_alphanumeric());
        if is_numbered(word) {
            word.trim_end_matches(|next: char| next.is_ascii_digit())
                .to_owned()
                + &piece[word.len()..]
        } else {
            piece.into()
        }
    };
    words.map(strip).collect()
}

/// Every line of both, marked with `-`, `+` or a space. Lines of `new` keep their sources.
pub(crate) fn diff(old: &[Line], new: Rendered) -> Rendered {
    let keys = |lines: &[Line]| -> Vec<_> {
        lines
            .iter()
            .map(|line| without_numbering(&line.text, new.language == "ir"))
            .collect()
    };
    let marked = |mark: char| {
        move |line: &Line| Line {
            text: format!("{mark}{}", line.text),
            source: line.source,
        }
    };
    let mut lines = Vec::new();
    for change in capture_diff_slices(Algorithm::Patience, &keys(old), &keys(&new.lines)) {
        let (tag, removed, added) = change.as_tag_tuple();
        if tag != DiffTag::Equal {
            lines.extend(old[removed].iter().map(marked('-')));
        }
        lines.extend(
            new.lines[added]
                .iter()
                .map(marked(if tag == DiffTag::Equal { ' ' } else { '+' })),
        );
    }
    Rendered {
        lines,
        language: "diff",
        notice: None,
        graph: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renumbered_labels_are_no_change() {
        let lines = |text: &str| -> Vec<_> {
            text.lines()
                .map(|text| Line {
                    text: text.into(),
                    source: None,
                })
                .collect()
        };
        let new = Rendered {
            lines: lines(".Lf.7:\n  li t1, 2\n  j .Lf.7"),
            language: "asm",
            notice: None,
            graph: None,
        };
        assert_eq!(
            diff(&lines(".Lf.3:\n  li t0, 2\n  j .Lf.3"), new).text(),
            " .Lf.7:\n-  li t0, 2\n+  li t1, 2\n   j .Lf.7\n"
        );
    }
}
