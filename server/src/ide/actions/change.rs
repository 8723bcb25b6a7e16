//! What an action gives: a title, and edits of the text.

use glassc_syntax::{Edit, FileRange};

pub(super) struct Change {
    pub(super) title: String,
    pub(super) edits: Vec<Edit>,
}

impl Change {
    pub(super) fn new(title: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self {
            title: title.into(),
            edits,
        }
    }
}

pub(super) fn replace(range: FileRange, text: impl Into<String>) -> Edit {
    Edit {
        range,
        text: text.into(),
    }
}

pub(super) fn insert(offset: u32, text: impl Into<String>) -> Edit {
    replace(FileRange::empty(offset), text)
}

pub(super) fn delete(range: FileRange) -> Edit {
    replace(range, "")
}
