//! A listing with bars beside it, such as code and the live ranges of its values.
//!
//! ```text
//!                x  p
//! mv    x, a0    ┳
//! li    p, 1     ┃  ┳
//! mulw  a0, p, x ┻  ┻
//! ```

use super::Tint;

pub(crate) struct Chart {
    pub(crate) rows: Vec<String>,
    pub(crate) bars: Vec<Bar>,
}

pub(crate) struct Bar {
    /// The two lines above it.
    pub(crate) heading: [String; 2],
    pub(crate) tint: Tint,
    /// For each row.
    pub(crate) covers: Vec<Cover>,
}

/// Which halves of a row a bar covers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Cover {
    pub(crate) upper: bool,
    pub(crate) lower: bool,
}

impl Cover {
    pub(crate) fn glyph(self) -> char {
        match (self.upper, self.lower) {
            (false, false) => ' ',
            (false, true) => '┳',
            (true, true) => '┃',
            (true, false) => '┻',
        }
    }
}
