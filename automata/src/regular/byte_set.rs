//! A set of bytes, such as `[a-z]`, and the way that bytes are shown to people.

use std::fmt;
use std::ops::{BitAnd, BitOr, Not, RangeInclusive, Sub};

/// One bit for each byte.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ByteSet([u64; 4]);

impl ByteSet {
    pub const EMPTY: Self = Self([0; 4]);
    pub const ALL: Self = Self([u64::MAX; 4]);

    pub fn of(byte: u8) -> Self {
        Self::from_iter([byte])
    }

    pub fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte / 64)] |= 1 << (byte % 64);
    }

    pub fn contains(self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] & (1 << (byte % 64)) != 0
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// In increasing order.
    pub fn bytes(self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(move |&byte| self.contains(byte))
    }

    /// The member that is easiest to read in an example.
    pub fn example(self) -> Option<u8> {
        self.bytes().min_by_key(|&byte| unreadability(byte))
    }

    /// The longest runs of consecutive bytes.
    fn runs(self) -> Vec<RangeInclusive<u8>> {
        let bytes: Vec<_> = self.bytes().collect();
        let runs = bytes.chunk_by(|byte, next| byte + 1 == *next);
        runs.map(|run| run[0]..=run[run.len() - 1]).collect()
    }
}

/// Less is easier to read.
pub(super) fn unreadability(byte: u8) -> u8 {
    match byte {
        b'a'..=b'z' => 0,
        b'0'..=b'9' => 1,
        b'A'..=b'Z' => 2,
        b'!'..=b'~' => 3,
        b' ' => 4,
        b'\t' | b'\n' => 5,
        _ => 6,
    }
}

impl FromIterator<u8> for ByteSet {
    fn from_iter<Bytes: IntoIterator<Item = u8>>(bytes: Bytes) -> Self {
        let mut set = Self::EMPTY;
        for byte in bytes {
            set.insert(byte);
        }
        set
    }
}

impl BitOr for ByteSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for ByteSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Not for ByteSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

impl Sub for ByteSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self & !other
    }
}

/// One byte stands alone. More are written as a class of lex, such as `[0-9_]` or `[^\n]`.
impl fmt::Display for ByteSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.len() {
            1 if self.contains(b' ') => write!(f, "[ ]"),
            1 => write!(f, "{}", escape(&Vec::from_iter(self.bytes()))),
            256 => write!(f, "[\\x00-\\xff]"),
            0..=128 => write!(f, "[{}]", class_members(*self)),
            _ => write!(f, "[^{}]", class_members(!*self)),
        }
    }
}

impl fmt::Debug for ByteSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// What stands between the brackets of a class.
fn class_members(set: ByteSet) -> String {
    let member = |byte: u8| match byte {
        b']' | b'-' | b'^' => format!("\\{}", char::from(byte)),
        _ => escape(&[byte]),
    };

    let mut text = String::new();
    for run in set.runs() {
        if run.len() > 2 {
            text += &format!("{}-{}", member(*run.start()), member(*run.end()));
        } else {
            text.extend(run.map(member));
        }
    }
    text
}

/// Bytes as text on one line. Control characters, and bytes that are not UTF-8, get C's escapes.
pub fn escape(bytes: &[u8]) -> String {
    let hexadecimal = |byte: &u8| format!("\\x{byte:02x}");

    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' | '\t' | '\r' | '\\' => text.extend(character.escape_default()),
                _ if character.is_control() => {
                    text.extend(character.to_string().as_bytes().iter().map(hexadecimal));
                }
                _ => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().map(hexadecimal));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::{ByteSet, escape};

    #[test]
    fn a_set_is_written_as_in_lex() {
        let digits = ByteSet::from_iter(b'0'..=b'9');
        let sets = [
            ByteSet::of(b'a'),
            ByteSet::of(b' '),
            digits | ByteSet::of(b'_'),
            digits - ByteSet::of(b'2'),
            !ByteSet::of(b'\n'),
            ByteSet::from_iter(*b"]-\xff"),
        ];
        assert_eq!(
            sets.map(|set| set.to_string()).join(" "),
            r"a [ ] [0-9_] [013-9] [^\n] [\-\]\xff]"
        );
    }

    #[test]
    fn whole_characters_stay_and_other_bytes_are_escaped() {
        assert_eq!(escape("数\t\0\\".as_bytes()), r"数\t\x00\\");
        assert_eq!(escape(&"数".as_bytes()[..2]), r"\xe6\x95");
    }
}
