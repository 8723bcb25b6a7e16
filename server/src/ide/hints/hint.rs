//! One inlay hint.

use crate::config::HintKind;

pub(crate) struct Hint {
    pub(crate) kind: HintKind,
    pub(crate) offset: u32,
    pub(crate) label: String,
    pub(crate) tooltip: Option<String>,
    pub(crate) padding: Padding,
}

/// On which side a hint keeps its distance from the text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Padding {
    Before,
    After,
    Neither,
}

impl Hint {
    /// A note on the text that ends at `offset`.
    pub(crate) fn after(kind: HintKind, offset: u32, label: String) -> Self {
        Self::new(kind, offset, label, Padding::Before)
    }

    pub(super) fn new(kind: HintKind, offset: u32, label: String, padding: Padding) -> Self {
        Self {
            kind,
            offset,
            label,
            tooltip: None,
            padding,
        }
    }
}
