//! Passes a long run of numbers to the parser as if it were one number.
//!
//! ```text
//! {0x7f, 0x45, 0x4c, 0x46, 0x01, 0x00}
//!        ^^^^^^^^^^^^^^^^^^^^^^            one piece, if it were longer
//! ```
//!
//! Wherever C allows a number between two commas, it allows many. So the parser need not see them,
//! and a table of a million bytes takes it no memory. `file::green` takes the run apart again.

use super::Preprocessor;
use crate::{FileRange, SyntaxKind};

/// Fewer numbers stay apart, so that the repair of a mistake among them can see each one.
const SHORTEST_RUN: usize = 64;
/// A syntax error at a run underlines all of it.
const LONGEST_RUN: usize = 256;

impl Preprocessor<'_> {
    /// Appends the run that follows the comma which was just passed, if there is one.
    pub(super) fn push_number_run(&mut self) {
        let file = &mut self.sources[0];
        let after_comma = file.at;
        if self.output.is_some() || after_comma < self.no_run_before {
            return;
        }

        let found = scan(file.text.as_bytes(), after_comma as usize);
        file.note_peeked(found.looked_to);
        if found.count < SHORTEST_RUN {
            self.no_run_before = found.range.end;
            return;
        }

        file.at = found.range.end;
        if found.range.start > after_comma {
            let blanks = FileRange::new(after_comma, found.range.start);
            self.push(SyntaxKind::Whitespace, blanks);
        }
        self.push(SyntaxKind::Number, found.range);
        if let Some(piece) = self.pieces.last_mut() {
            piece.is_number_run = true;
        }
    }
}

/// Numbers that each have a comma right behind them.
struct Numbers {
    /// From the first number to the last, without its comma.
    range: FileRange,
    count: usize,
    looked_to: u32,
}

fn scan(text: &[u8], from: usize) -> Numbers {
    let skip = |at: usize, is_skipped: fn(&u8) -> bool| {
        at + text[at..]
            .iter()
            .take_while(|byte| is_skipped(byte))
            .count()
    };

    let first = skip(from, u8::is_ascii_whitespace);
    let mut found = Numbers {
        range: FileRange::empty(first as u32),
        count: 0,
        looked_to: first as u32,
    };

    let mut start = first;
    while found.count < LONGEST_RUN && text.get(start).is_some_and(u8::is_ascii_digit) {
        let end = skip(start, |byte| byte.is_ascii_alphanumeric() || *byte == b'.');
        found.looked_to = end as u32;
        if text.get(end) != Some(&b',') {
            break;
        }

        found.range.end = end as u32;
        found.count += 1;
        start = skip(end + 1, u8::is_ascii_whitespace);
        found.looked_to = start as u32;
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::SyntaxKind;
    use crate::tests::parse;

    /// A comment after each comma keeps the numbers apart.
    #[test]
    fn a_run_gives_the_tree_of_its_numbers() {
        let shape = |text: String| {
            let parse = parse(&text);
            assert_eq!(parse.syntax().to_string(), text);
            assert_eq!(parse.errors().count(), 0);

            let elements = parse.syntax().descendants_with_tokens();
            let kinds = elements.map(|element| element.kind());
            kinds
                .filter(|&kind| kind != SyntaxKind::Comment)
                .collect::<Vec<_>>()
        };

        let numbers: Vec<_> = (0..600).map(|number| format!("{number:#x}")).collect();
        for program in [
            "int t[] = {-@ + 1};",
            "int t[] = {@,};",
            "void f() { g(@); @; }",
        ] {
            for blanks in ["", " ", "\r\n\t"] {
                let with =
                    |comma: &str| program.replace('@', &numbers.join(&[comma, blanks].concat()));
                assert_eq!(shape(with(",")), shape(with(",/**/")), "{program}");
            }
        }
    }

    #[test]
    fn a_run_in_the_wrong_place_loses_no_text() {
        let numbers = "1, ".repeat(100);
        for program in [
            "@",
            "int a, @;",
            "enum { A, @ };",
            "int t[] = {1 @};",
            "int f(int, @);",
        ] {
            let text = program.replace('@', &numbers);
            let parse = parse(&text);

            assert_eq!(parse.syntax().to_string(), text);
            assert!(parse.errors().count() > 0, "{program}");
            assert!(
                parse.errors().all(|error| error.message.len() < 200),
                "{program}"
            );
        }
    }
}
