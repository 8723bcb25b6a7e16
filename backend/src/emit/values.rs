//! Writes values as data directives, in the form that is easiest to read:
//!
//! ```text
//!     .word   2, 3, -5
//!     .word   0x3f000000  # 0.5
//!     .zero   400
//!     .string "hello\n"
//! ```

use glassc_hir::Target;

use super::directives::directive;

const NUMBERS_IN_A_LINE: usize = 8;
const CHARACTERS_IN_A_LINE: usize = 96;

/// Fewer bytes than this are written as numbers, even if they could be text.
const SHORTEST_TEXT: usize = 4;

/// Defines `name` as bytes without a type, such as a string or the first value of a local array.
pub(super) fn constant(name: &str, bytes: &[u8], lines: &mut Vec<String>) {
    // The size is a multiple of the alignment that the bytes need. This gives 4, 8 or 16.
    let align = 1 << bytes.len().trailing_zeros().clamp(2, 4);
    lines.push(directive(".balign", align));
    lines.push(format!("{name}:"));

    match bytes.strip_suffix(&[0]) {
        Some(text) if is_text(text) => string(text, ".string", lines),
        _ => words(bytes, lines),
    }
}

/// Writes the bytes four at a time, and any that are left singly.
fn words(bytes: &[u8], lines: &mut Vec<String>) {
    let (words, rest) = bytes.as_chunks::<4>();
    let words: Vec<u64> = words
        .iter()
        .map(|&word| u32::from_le_bytes(word).into())
        .collect();

    for run in words.chunk_by(|&word, &next| (word == 0) == (next == 0)) {
        if run[0] == 0 {
            zeros(4 * run.len() as u64, lines);
        } else {
            integers(4, run, lines);
        }
    }

    let rest: Vec<u64> = rest.iter().map(|&byte| byte.into()).collect();
    integers(1, &rest, lines);
}

pub(super) fn zeros(count: u64, lines: &mut Vec<String>) {
    if count > 0 {
        lines.push(directive(".zero", count));
    }
}

/// Writes integers of `bytes` each.
pub(super) fn integers(bytes: u8, values: &[u64], lines: &mut Vec<String>) {
    if bytes == 1 && values.len() >= SHORTEST_TEXT {
        let text: Vec<_> = values.iter().map(|&value| value as u8).collect();
        if is_text(&text) {
            string(&text, ".ascii", lines);
            return;
        }
    }

    for row in values.chunks(NUMBERS_IN_A_LINE) {
        let row: Vec<_> = row.iter().map(|&bits| decimal(bytes, bits)).collect();
        lines.push(directive(directive_for_size(bytes), row.join(", ")));
    }
}

/// A byte is shown without a sign, and anything wider with one.
fn decimal(bytes: u8, bits: u64) -> String {
    match bytes {
        2 => (bits as i16).to_string(),
        4 => (bits as i32).to_string(),
        _ => (bits as i64).to_string(),
    }
}

/// The bits are exact, and the comment is for the reader.
pub(super) fn float(bytes: u8, bits: u64) -> String {
    if bytes == 4 {
        let value = f32::from_bits(bits as u32);
        directive(".word", format_args!("{bits:#010x}  # {value:?}"))
    } else {
        let value = f64::from_bits(bits);
        directive(".dword", format_args!("{bits:#018x}  # {value:?}"))
    }
}

pub(super) fn address(label: &str, offset: i64, target: Target) -> String {
    let name = directive_for_size(target.word_bytes() as u8);
    if offset == 0 {
        directive(name, label)
    } else {
        directive(name, format_args!("{label}{offset:+}"))
    }
}

fn directive_for_size(bytes: u8) -> &'static str {
    match bytes {
        1 => ".byte",
        2 => ".half",
        4 => ".word",
        8 => ".dword",
        _ => unreachable!("no number has {bytes} bytes"),
    }
}

/// Whether the bytes are UTF-8, with only the control characters that are usual in text.
fn is_text(bytes: &[u8]) -> bool {
    let is_usual = |character: char| !character.is_control() || "\n\t\r\x1b".contains(character);
    str::from_utf8(bytes).is_ok_and(|text| text.chars().all(is_usual))
}

/// `last_directive` starts the last line. It is `.string` if a zero byte should follow the text.
fn string(mut text: &[u8], last_directive: &str, lines: &mut Vec<String>) {
    while text.len() > CHARACTERS_IN_A_LINE {
        let (row, rest) = text.split_at(CHARACTERS_IN_A_LINE);
        lines.push(directive(".ascii", quoted(row)));
        text = rest;
    }
    lines.push(directive(last_directive, quoted(text)));
}

/// A string as the assembler reads it.
pub(crate) fn quoted(text: &[u8]) -> String {
    let mut quoted = String::from('"');
    for &byte in text {
        match byte {
            b'"' | b'\\' => quoted.extend(['\\', byte.into()]),
            b'\n' => quoted += "\\n",
            b'\t' => quoted += "\\t",
            b' '..=b'~' => quoted.push(byte.into()),
            _ => quoted += &format!("\\{byte:03o}"),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    fn constant(bytes: &[u8]) -> String {
        let mut lines = Vec::new();
        super::constant("name", bytes, &mut lines);
        lines.join("\n") + "\n"
    }

    #[test]
    fn a_string_is_escaped() {
        expect![[r#"
                .balign 4
            name:
                .string "\"a\\b\"\t\303\2511\n"
        "#]]
        .assert_eq(&constant("\"a\\b\"\té1\n\0".as_bytes()));
    }

    #[test]
    fn only_the_last_line_of_a_long_string_ends_it() {
        let full_line = "x".repeat(super::CHARACTERS_IN_A_LINE);
        assert!(!constant(format!("{full_line}\0").as_bytes()).contains(".ascii"));

        let longer = constant(format!("{full_line}y\0").as_bytes());
        expect![[r#"
                .balign 4
            name:
                .ascii  "xxx"
                .string "y"
        "#]]
        .assert_eq(&longer.replace(&full_line, "xxx"));
    }

    #[test]
    fn other_bytes_are_words() {
        expect![[r#"
                .balign 4
            name:
                .word   -1
                .zero   8
                .byte   200, 1
        "#]]
        .assert_eq(&constant(&[
            255, 255, 255, 255, 0, 0, 0, 0, 0, 0, 0, 0, 200, 1,
        ]));
    }
}
