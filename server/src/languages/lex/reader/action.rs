//! Finds the end of an action: the first line break outside all braces.
//!
//! ```text
//! "{"   { puts("}");  /* } */
//!         return '}'; }            <- it ends here
//! ```
//!
//! flex knows strings, characters and `/* */`, but not `//`. A brace or a quote after `//`
//! counts.

use super::{first_line, indentation};

/// What an action starts and never ends, as an offset into its text.
pub(super) enum Unclosed {
    Brace(usize),
    Comment(usize),
    /// On the last line of the action. On an earlier line, flex takes it.
    Quote(usize),
}

/// The length of the action that `text` starts with, without the last line break.
pub(super) fn length(text: &str) -> Result<usize, Unclosed> {
    let bytes = text.as_bytes();
    let mut depth = 0;
    let mut outer_brace = 0;
    let mut offset = 0;

    loop {
        match bytes[offset..] {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] if depth <= 0 => return Ok(offset),
            [] => return Err(Unclosed::Brace(outer_brace)),
            [b'{', ..] => {
                if depth == 0 {
                    outer_brace = offset;
                }
                depth += 1;
            }
            [b'}', ..] => depth -= 1,
            [b'/', b'*', ..] => {
                let length = text[offset + 2..].find("*/");
                offset += length.ok_or(Unclosed::Comment(offset))? + 3;
            }
            [b'"' | b'\'', ..] => match closing_quote(bytes, offset) {
                Ok(closing) => offset = closing,
                Err(_) if depth <= 0 => return Err(Unclosed::Quote(offset)),
                Err(last_of_line) => offset = last_of_line,
            },
            _ => {}
        }
        offset += 1;
    }
}

/// With no closing quote, the error is the offset of the last byte of the line.
fn closing_quote(bytes: &[u8], opening: usize) -> Result<usize, usize> {
    let mut last = opening;
    loop {
        match bytes[last + 1..] {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => return Err(last),
            [b'\\', b'\r', b'\n', ..] => last += 3,
            [b'\\', _, ..] => last += 2,
            [byte, ..] if byte == bytes[opening] => return Ok(last + 1),
            _ => last += 1,
        }
    }
}

/// A guess for an action with no end: its first line, and the lines that are indented below it.
pub(super) fn guessed_length(text: &str, rule_indentation: usize) -> usize {
    let mut length = 0;
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        let depth = indentation(line);
        let closes = depth == rule_indentation && line[depth..].starts_with('}');

        if line_start == 0 || depth > rule_indentation || closes {
            length = line_start + first_line(line).len();
        } else if !line.trim().is_empty() {
            break;
        }
        line_start += line.len();
    }
    length
}
