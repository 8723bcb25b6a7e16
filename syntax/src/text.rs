//! The text of a file, with the index that turns offsets into lines and columns.
//!
//! A line ends at LF, CRLF or a lone CR, as in the Language Server Protocol.

use std::ops::{Deref, Index, Range};

/// A larger file is refused with one error.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// Byte offsets in a file as it is saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileRange {
    pub start: u32,
    pub end: u32,
}

impl FileRange {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub fn empty(at: u32) -> Self {
        Self::new(at, at)
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn cover(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    /// Whether a cursor at `offset` is inside the range or at one of its ends.
    pub fn touches(self, offset: u32) -> bool {
        self.start <= offset && offset <= self.end
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// Moves the range. The addition wraps, so a negated distance moves it back.
    pub(crate) fn shifted(self, by: u32) -> Self {
        Self::new(self.start.wrapping_add(by), self.end.wrapping_add(by))
    }
}

impl Index<FileRange> for str {
    type Output = str;

    fn index(&self, range: FileRange) -> &str {
        &self[range.bytes()]
    }
}

/// The unit in which columns are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Characters,
}

impl Encoding {
    fn width(self, character: char) -> u32 {
        match self {
            Self::Utf8 => character.len_utf8() as u32,
            Self::Utf16 => character.len_utf16() as u32,
            Self::Characters => 1,
        }
    }
}

/// A position, counted from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineColumn {
    pub line: u32,
    pub column: u32,
}

/// The text of a file. It can be used as a `str`.
#[derive(Debug, PartialEq, Eq)]
pub struct Text {
    string: String,
    line_starts: Vec<u32>,
    /// The offsets of the characters beyond ASCII, so that a column in a long line needs no scan.
    wide: Vec<u32>,
}

impl Text {
    pub fn new(string: String) -> Self {
        let all = 0..string.len();
        let line_starts = std::iter::once(0)
            .chain(line_starts(&string, all.clone()))
            .collect();
        Self {
            wide: wide_characters(&string, all),
            line_starts,
            string,
        }
    }

    /// The text with `range` replaced. Only the replacement is scanned.
    pub fn edited(&self, range: FileRange, replacement: &str) -> Self {
        let before = &self[..range.start as usize];
        let after = &self[range.end as usize..];
        let string = [before, replacement, after].concat();

        let inserted = before.len()..before.len() + replacement.len();
        let growth = (inserted.end as u32).wrapping_sub(range.end);

        // The byte before the edit is scanned again: it may be a CR that gains or loses its LF.
        let new_starts = line_starts(&string, inserted.start.saturating_sub(1)..inserted.end);
        let stale_starts = range.start.max(1)..range.end + 1;
        let line_starts = replace_offsets(&self.line_starts, stale_starts, new_starts, growth);

        let new_wide = wide_characters(&string, inserted);
        let wide = replace_offsets(&self.wide, range.start..range.end, new_wide, growth);

        Self {
            string,
            line_starts,
            wide,
        }
    }

    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32 - 1
    }

    /// A line without its ending. A line past the last is empty and at the end of the text.
    pub fn line(&self, line: u32) -> FileRange {
        let start = self.line_start(line as usize);
        let next = self.line_start(line as usize + 1);
        let content = self[start..next].trim_end_matches(['\n', '\r']);
        FileRange::new(start as u32, (start + content.len()) as u32)
    }

    fn line_start(&self, line: usize) -> usize {
        match self.line_starts.get(line) {
            Some(&start) => start as usize,
            None => self.len(),
        }
    }

    pub fn position(&self, offset: u32, encoding: Encoding) -> LineColumn {
        let line = self.line_of(offset);
        let start = self.line_starts[line as usize];

        // The column is the count of bytes, less what characters beyond ASCII add to that.
        let first_wide = self.wide.partition_point(|&at| at < start);
        let extra_bytes: u32 = self.wide[first_wide..]
            .iter()
            .take_while(|&&at| at < offset)
            .filter_map(|&at| self[at as usize..].chars().next())
            .map(|character| character.len_utf8() as u32 - encoding.width(character))
            .sum();

        let column = (offset - start).saturating_sub(extra_bytes);
        LineColumn { line, column }
    }

    /// The offset of a position. One that is beyond its line, beyond the text or inside a
    /// character is moved back to fit.
    pub fn offset(&self, position: LineColumn, encoding: Encoding) -> u32 {
        let line = self.line(position.line);
        let mut column = 0;
        for (at, character) in self[line].char_indices() {
            column += encoding.width(character);
            if column > position.column {
                return line.start + at as u32;
            }
        }
        line.end
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.string
    }
}

/// The sorted `offsets` after an edit: `fresh` takes the place of those in `stale`, and the later
/// ones move by `growth`. The addition wraps, so they can move back too.
fn replace_offsets(
    offsets: &[u32],
    stale: Range<u32>,
    fresh: impl IntoIterator<Item = u32>,
    growth: u32,
) -> Vec<u32> {
    let before = &offsets[..offsets.partition_point(|&at| at < stale.start)];
    let after = &offsets[offsets.partition_point(|&at| at < stale.end)..];

    let moved = after.iter().map(|at| at.wrapping_add(growth));
    before.iter().copied().chain(fresh).chain(moved).collect()
}

/// The offsets just after each line ending whose last byte lies in `within`.
fn line_starts(text: &str, within: Range<usize>) -> impl Iterator<Item = u32> {
    let bytes = text.as_bytes();
    let base = within.start;
    let endings = memchr::memchr2_iter(b'\n', b'\r', &bytes[within]).map(move |at| base + at);
    endings
        .filter(move |&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'))
        .map(|at| at as u32 + 1)
}

/// The offsets of the characters beyond ASCII that lie in `within`.
fn wide_characters(text: &str, within: Range<usize>) -> Vec<u32> {
    let part = &text[within.clone()];
    if part.is_ascii() {
        return Vec::new();
    }
    part.char_indices()
        .filter(|(_, character)| !character.is_ascii())
        .map(|(at, _)| (within.start + at) as u32)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_follow_the_encoding() {
        let text = Text::new("a\r\n中😀x\ry".into());
        let x = text.find('x').unwrap() as u32;
        for (encoding, column) in [
            (Encoding::Utf8, 7),
            (Encoding::Utf16, 3),
            (Encoding::Characters, 2),
        ] {
            assert_eq!(text.position(x, encoding), LineColumn { line: 1, column });
            assert_eq!(text.offset(LineColumn { line: 1, column }, encoding), x);
        }
        assert_eq!(text.line_of(x + 2), 2);
    }

    #[test]
    fn positions_out_of_range_are_clamped() {
        let text = Text::new("😀b\r\nc".into());
        let offset = |line, column| text.offset(LineColumn { line, column }, Encoding::Utf16);
        assert_eq!(
            [offset(0, 1), offset(0, 99), offset(u32::MAX, 0)],
            [0, 5, 8]
        );
    }

    #[test]
    fn an_edited_index_equals_a_fresh_one() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = Text::new(String::new());
        for _ in 0..5000 {
            let mut ends =
                [0; 2].map(|_| text.floor_char_boundary(random.usize(..=text.len())) as u32);
            ends.sort_unstable();
            let new: String = (0..random.usize(..5))
                .map(|_| ['\r', '\n', 'a', '中'][random.usize(..4)])
                .collect();
            text = text.edited(FileRange::new(ends[0], ends[1]), &new);
            assert_eq!(text, Text::new(text.to_string()));
        }
    }
}
