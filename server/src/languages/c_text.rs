//! Just enough of C's lexical rules to find a way through an action.
//!
//! ```text
//! { puts("}"); /* $1 */ return NUM; }
//! ```
//!
//! Here the first `}` does not end the action, `$1` is no value, and `NUM` is a word.

use glassc_syntax::FileRange;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    /// A name, a keyword or a number.
    Word,
    Comment,
    /// A string or a character.
    Literal,
    /// A quote that nothing closes on its line. The piece is only the quote.
    UnclosedLiteral,
    /// It runs to the end of the text.
    UnclosedComment,
    /// Any other byte, which may be white space.
    Sign(u8),
}

/// The piece that starts at `start`, and where it ends. `None` at the end of the text.
pub(crate) fn piece_at(text: &str, start: usize) -> Option<(Piece, usize)> {
    let bytes = text.as_bytes();
    let piece = match bytes[start..] {
        [] => return None,
        [b'/', b'*', ..] => match text[start + 2..].find("*/") {
            Some(length) => (Piece::Comment, start + length + 4),
            None => (Piece::UnclosedComment, text.len()),
        },
        [b'/', b'/', ..] => (Piece::Comment, find_in_line(bytes, start, b'\n')),
        [quote @ (b'"' | b'\''), ..] => {
            let end = find_in_line(bytes, start + 1, quote);
            if bytes.get(end) == Some(&quote) {
                (Piece::Literal, end + 1)
            } else {
                (Piece::UnclosedLiteral, start + 1)
            }
        }
        [b'\\', b'"' | b'\'', ..] => (Piece::Sign(b'\\'), start + 2),
        [first, ..] if is_word_byte(first) => {
            let word = bytes[start..]
                .iter()
                .take_while(|&&byte| is_word_byte(byte));
            (Piece::Word, start + word.count())
        }
        [sign, ..] => (Piece::Sign(sign), start + 1),
    };
    Some(piece)
}

/// The pieces of the C code in `range`.
pub(crate) fn pieces(text: &str, range: FileRange) -> impl Iterator<Item = (Piece, FileRange)> {
    let text = &text[..range.end as usize];
    let mut start = range.start;

    std::iter::from_fn(move || {
        let (piece, end) = piece_at(text, start as usize)?;
        let range = FileRange::new(start, end as u32);
        start = range.end;
        Some((piece, range))
    })
}

/// The words of the C code in `range`, without those in comments and literals.
pub(crate) fn words(text: &str, range: FileRange) -> impl Iterator<Item = FileRange> {
    pieces(text, range).filter_map(|(piece, range)| (piece == Piece::Word).then_some(range))
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The offset of the first `wanted` that no backslash escapes, or else of the end of the line.
fn find_in_line(bytes: &[u8], mut offset: usize, wanted: u8) -> usize {
    loop {
        match bytes[offset..] {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => return offset,
            [b'\\', b'\r', b'\n', ..] => offset += 3,
            [b'\\', _, ..] => offset += 2,
            [byte, ..] if byte == wanted => return offset,
            _ => offset += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_literals_hold_no_words() {
        let text = "a \"b\\\"c\" 'd' /* e */ f // g \\\r\n h\n i's";
        let all = FileRange::new(0, text.len() as u32);

        let found: Vec<&str> = words(text, all).map(|word| &text[word]).collect();
        assert_eq!(found, ["a", "f", "i", "s"]);
    }
}
