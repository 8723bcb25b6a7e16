//! A transcript is a program's output, and then its exit status on a line of its own.
//! For `putint(42); return 3;` it is:
//!
//! ```text
//! 42
//! 3
//! ```
//!
//! Blanks at the end of a line and around the whole output count only in a strict comparison.

use similar::{Algorithm, TextDiff};

use super::{Finding, Step};

/// How many lines of two outputs are compared, from their first difference on.
const COMPARED_LINES: usize = 500;
/// How much of the diff is shown.
const SHOWN_LINES: usize = 30;
const SHOWN_COLUMNS: usize = 160;
/// How many equal lines are shown around a difference.
const CONTEXT_LINES: usize = 2;

pub(crate) fn of_run(mut output: Vec<u8>, status: u8) -> Vec<u8> {
    if output.last().is_some_and(|&last| last != b'\n') {
        output.push(b'\n');
    }
    output.extend(format!("{status}\n").bytes());
    output
}

/// The transcript that a program should give.
pub(crate) struct Expected {
    pub(crate) transcript: Vec<u8>,
    /// Whether it is that of a `.out` file, and not of the interpreter.
    pub(crate) is_written: bool,
}

impl Expected {
    /// Fails with a description of how `actual` differs, if it does.
    pub(crate) fn compare(&self, actual: &[u8], is_strict: bool) -> Result<(), Finding> {
        if let Some(difference) = self.difference(actual) {
            return Err(Finding::new(Step::Compare, "wrong-answer", difference));
        }
        if is_strict && let Some(difference) = difference_in_blanks(&self.transcript, actual) {
            return Err(Finding::new(Step::Compare, "blanks", difference));
        }
        Ok(())
    }

    fn difference(&self, actual: &[u8]) -> Option<String> {
        let expected = Transcript::parse(&self.transcript);
        let actual = Transcript::parse(actual);
        if expected == actual {
            return None;
        }

        let mut text = String::new();
        if expected.lines != actual.lines {
            text += &output_difference(&expected.lines, &actual.lines);
        }
        if expected.status != actual.status {
            let status = printable(actual.status);
            let wanted = shortened(&printable(expected.status));
            text += &if self.is_written {
                format!("the exit status is {status}, and the .out file ends with `{wanted}`")
            } else {
                format!("the exit status is {status}, but should be {wanted}")
            };
        }
        Some(text)
    }
}

/// Quotes the first line that differs, so that its blanks can be seen.
fn difference_in_blanks(expected: &[u8], actual: &[u8]) -> Option<String> {
    if expected == actual {
        return None;
    }

    let equal_bytes = expected
        .iter()
        .zip(actual)
        .take_while(|(a, b)| a == b)
        .count();
    let before = &expected[..equal_bytes];
    let number = before.split(|&byte| byte == b'\n').count();
    let column = before
        .iter()
        .rev()
        .take_while(|&&byte| byte != b'\n')
        .count();

    let start = equal_bytes - column.min(SHOWN_COLUMNS / 2);
    let quoted = |transcript: &[u8]| {
        let line = transcript[start..]
            .split_inclusive(|&byte| byte == b'\n')
            .next();
        shortened(&line.unwrap_or_default().escape_ascii().to_string())
    };
    Some(format!(
        "the output differs only in its blanks, from line {number} on (- expected, + printed):\n\
         -\"{}\"\n+\"{}\"",
        quoted(expected),
        quoted(actual)
    ))
}

/// The parts of a transcript that count.
#[derive(PartialEq)]
struct Transcript<'a> {
    lines: Vec<&'a [u8]>,
    status: &'a [u8],
}

impl<'a> Transcript<'a> {
    fn parse(bytes: &'a [u8]) -> Self {
        let without_mark = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let bytes = without_mark.trim_ascii();
        let last_newline = bytes.iter().rposition(|&byte| byte == b'\n');
        let (output, status) = bytes.split_at(last_newline.unwrap_or(0));

        let lines = output.trim_ascii().split_inclusive(|&byte| byte == b'\n');
        Self {
            lines: lines.map(|line| line.trim_ascii_end()).collect(),
            status: status.trim_ascii(),
        }
    }
}

fn output_difference(expected: &[&[u8]], actual: &[&[u8]]) -> String {
    let equal_lines = expected
        .iter()
        .zip(actual)
        .take_while(|(expected, actual)| expected == actual)
        .count();
    let start = equal_lines.saturating_sub(CONTEXT_LINES);
    let diff = unified_diff(&excerpt(expected, start), &excerpt(actual, start));

    let mut text = format!(
        "the output differs from line {} on (- expected, + printed):\n",
        equal_lines + 1
    );

    // A line with `@@` starts each part of the diff. The first says nothing new.
    for (shown, line) in diff.lines().skip(1).enumerate() {
        if shown == SHOWN_LINES {
            text += "...\n";
            break;
        }
        let line = if line.starts_with("@@") { "..." } else { line };
        text += &shortened(line);
        text.push('\n');
    }
    text
}

fn excerpt(lines: &[&[u8]], start: usize) -> String {
    let compared = lines.iter().skip(start).take(COMPARED_LINES);
    compared.map(|line| printable(line) + "\n").collect()
}

fn unified_diff(old: &str, new: &str) -> String {
    TextDiff::configure()
        .algorithm(Algorithm::Myers)
        .diff_lines(old, new)
        .unified_diff()
        .context_radius(CONTEXT_LINES)
        .to_string()
}

/// A program's control characters must not reach the terminal.
pub(super) fn printable(line: &[u8]) -> String {
    let mut text = String::new();
    for chunk in line.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_control() {
                text.extend(character.escape_default());
            } else {
                text.push(character);
            }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

pub(super) fn shortened(line: &str) -> String {
    match line.char_indices().nth(SHOWN_COLUMNS) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.into(),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    fn difference(expected: &[u8], actual: &[u8], is_strict: bool) -> Option<String> {
        let expected = Expected {
            transcript: expected.into(),
            is_written: true,
        };
        Some(expected.compare(actual, is_strict).err()?.message)
    }

    #[test]
    fn a_strict_comparison_shows_the_blanks() {
        assert_eq!(difference(b"1\n2\n0\n", b"1\n2\n0\n", true), None);

        let text = difference(b"1\n2\r\n0\n", b"1\n2 \n0\n", true).unwrap();
        expect![[r#"
            the output differs only in its blanks, from line 2 on (- expected, + printed):
            -"2\r\n"
            +"2 \n""#]]
        .assert_eq(&text);
    }

    #[test]
    fn blanks_and_line_endings_do_not_count() {
        let actual = of_run(b"1\n2".to_vec(), 3);
        assert_eq!(
            difference(b"\xef\xbb\xbf1 \r\n2\r\n\r\n3", &actual, false),
            None
        );
    }

    #[test]
    fn a_difference_names_the_line_and_the_status() {
        let text = difference(b"1\n2\n0\n", b"1\n\x07\n3\n", false).unwrap();
        expect![[r#"
            the output differs from line 2 on (- expected, + printed):
             1
            -2
            +\u{7}
            the exit status is 3, and the .out file ends with `0`"#]]
        .assert_eq(&text);
    }
}
