//! The text that `-E` prints. A *line marker* says where the lines after it come from:
//!
//! ```text
//! # 3 "list.h"
//! struct list;
//! # 2 "main.c"
//! int main(void);
//! ```

use glassc_syntax::Preprocessed;

/// Up to this many lines without tokens are written as blank lines, rather than as a marker.
const MOST_BLANK_LINES: i64 = 7;

#[derive(Default)]
pub(super) struct PreprocessorOutput {
    /// `-P`.
    lacks_markers: bool,
    /// `-dM`.
    lists_macros: bool,
}

impl PreprocessorOutput {
    /// Takes `flag` if it is one of these, and tells whether it was.
    pub(super) fn take(&mut self, flag: &str) -> bool {
        match flag {
            "-P" => self.lacks_markers = true,
            "-dM" => self.lists_macros = true,
            _ => return false,
        }
        true
    }

    /// `file` is the name of the file that was preprocessed.
    pub(super) fn text(&self, preprocessed: &Preprocessed, file: &str) -> String {
        if self.lists_macros {
            joined(preprocessed.definitions.iter())
        } else if self.lacks_markers {
            joined(preprocessed.lines.iter().map(|line| &line.text))
        } else {
            with_markers(preprocessed, file)
        }
    }
}

fn joined<'a>(lines: impl Iterator<Item = &'a String>) -> String {
    lines.flat_map(|line| [line, "\n"]).collect()
}

fn with_markers<'a>(preprocessed: &'a Preprocessed, mut file: &'a str) -> String {
    let mut text = marker(1, file);
    let mut next_number = 1;

    for line in &preprocessed.lines {
        let skipped = line.number - next_number;
        if line.file == file && (0..=MOST_BLANK_LINES).contains(&skipped) {
            text += &"\n".repeat(skipped as usize);
        } else {
            text += &marker(line.number, &line.file);
        }
        text += &line.text;
        text.push('\n');

        file = &line.file;
        next_number = line.number + 1;
    }
    text
}

fn marker(number: i64, file: &str) -> String {
    format!("# {number} {}\n", quoted(file))
}

/// A string as both C and the assembler read it.
pub(super) fn quoted(text: &str) -> String {
    let escaped = text
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('\n', "\\n")
        .replace('\r', "\\r");
    format!("\"{escaped}\"")
}
