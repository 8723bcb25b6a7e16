//! Regular expressions over bytes.

use super::ByteSet;

/// The algorithms walk it by recursion, so whoever builds one limits its depth.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Regex {
    /// `ε`
    Empty,
    /// `a` or `[a-z]`: one byte of the set.
    Set(ByteSet),
    /// `rs`
    Concatenation(Vec<Regex>),
    /// `r|s`, with at least one alternative.
    Union(Vec<Regex>),
    /// `r*`
    Star(Box<Regex>),
    /// `r+`
    Plus(Box<Regex>),
    /// `r{2,5}`, and `r?` as `r{0,1}`. With no `max`, it is `r{2,}`.
    Repeat {
        inner: Box<Regex>,
        min: usize,
        max: Option<usize>,
    },
}

impl Regex {
    pub fn byte(byte: u8) -> Self {
        Self::Set(ByteSet::of(byte))
    }

    /// The length of every match, if the expression is only a sequence of bytes and sets.
    pub fn fixed_length(&self) -> Option<usize> {
        match self {
            Self::Empty => Some(0),
            Self::Set(_) => Some(1),
            Self::Concatenation(parts) => parts.iter().map(Self::fixed_length).sum(),
            Self::Union(_) | Self::Star(_) | Self::Plus(_) | Self::Repeat { .. } => None,
        }
    }
}
