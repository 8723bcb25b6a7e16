//! What a check gives: a warning, and perhaps the edit that mends it.
//!
//! Ranges count from the item's start. The report turns them into places in the file.

use glassc_syntax::{SyntaxToken, TreeRange};

use crate::diagnostic::{Code, Finding};
use crate::ids::NodeId;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Lint {
    pub(crate) range: TreeRange,
    pub(crate) finding: Finding,
    /// The token that looks like a slip. If a macro's body has it, there is no warning.
    pub(crate) slip: Option<TreeRange>,
    pub(crate) repair: Option<Repair>,
}

/// Replaces `range` with the pieces.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Repair {
    pub(crate) range: TreeRange,
    pub(crate) pieces: Vec<Piece>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    New(String),
    /// The text that the file has here, with its macros not expanded.
    Kept(TreeRange),
}

impl Lint {
    pub(super) fn new(code: Code, range: TreeRange, message: impl Into<String>) -> Self {
        Self {
            range,
            finding: Finding::new(code, NodeId::default(), message),
            slip: None,
            repair: None,
        }
    }

    pub(super) fn unless_macro_wrote(mut self, token: &SyntaxToken) -> Self {
        self.slip = Some(token.text_range());
        self
    }

    pub(super) fn with_repair(mut self, repair: Option<Repair>) -> Self {
        self.repair = repair;
        self
    }
}

impl Repair {
    pub(super) fn replace(range: TreeRange, text: impl Into<String>) -> Self {
        let pieces = vec![Piece::New(text.into())];
        Self { range, pieces }
    }

    pub(super) fn surround(before: &str, range: TreeRange, after: &str) -> Self {
        let pieces = vec![
            Piece::New(before.into()),
            Piece::Kept(range),
            Piece::New(after.into()),
        ];
        Self { range, pieces }
    }
}
