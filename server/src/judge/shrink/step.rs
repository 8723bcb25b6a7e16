//! A step: edits that are tried together.

use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};

use glassc_syntax::{Edit, FileRange};

use crate::ide::format;

/// How many bytes on each side of an edit belong to its fingerprint.
const CONTEXT_BYTES: usize = 16;

pub(super) struct Step {
    /// In order, and apart.
    pub(super) edits: Vec<Edit>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint(u64);

impl Fingerprint {
    pub(super) fn of(value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self(hasher.finish())
    }
}

pub(super) fn replacement(range: FileRange, text: impl Into<String>) -> Edit {
    Edit {
        range,
        text: text.into(),
    }
}

pub(super) fn deletion(range: FileRange) -> Edit {
    replacement(range, "")
}

impl Step {
    /// An edit inside another is dropped.
    pub(super) fn new(edits: impl IntoIterator<Item = Edit>) -> Self {
        let mut edits = Vec::from_iter(edits);
        edits.sort_by_key(|edit| (edit.range.start, Reverse(edit.range.end)));
        edits.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        Self { edits }
    }

    pub(super) fn replacing(range: FileRange, text: impl Into<String>) -> Self {
        Self::new([replacement(range, text)])
    }

    pub(super) fn deleting(range: FileRange) -> Self {
        Self::new([deletion(range)])
    }

    /// By how many bytes it shortens the text.
    pub(super) fn gain(&self) -> isize {
        let gain = |edit: &Edit| edit.range.bytes().len() as isize - edit.text.len() as isize;
        self.edits.iter().map(gain).sum()
    }

    pub(super) fn applied(&self, text: &str) -> String {
        format::apply(text, &self.edits)
    }

    /// It stays the same while the text changes only elsewhere.
    pub(super) fn fingerprint(&self, text: &str) -> Fingerprint {
        let parts = self.edits.iter().map(|edit| {
            let start = (edit.range.start as usize).saturating_sub(CONTEXT_BYTES);
            let end = (edit.range.end as usize + CONTEXT_BYTES).min(text.len());
            (&text.as_bytes()[start..end], &edit.text)
        });
        Fingerprint::of(Vec::from_iter(parts))
    }
}

/// The runs of a list that delta debugging tries: the whole, its halves, their halves, and so on.
pub(super) fn runs(length: usize) -> Vec<std::ops::Range<usize>> {
    let mut runs = Vec::new();
    let whole = 0..length;
    let mut pending = vec![whole];

    while let Some(run) = pending.pop() {
        let middle = run.start.midpoint(run.end);
        if run.len() > 1 {
            pending.extend([run.start..middle, middle..run.end]);
        }
        if !run.is_empty() {
            runs.push(run);
        }
    }
    runs
}

/// The text of a run of `items`, with the comma or the operator that would be left over.
pub(super) fn with_separator(items: &[FileRange], run: std::ops::Range<usize>) -> FileRange {
    let first = items[run.start];
    let last = items[run.end - 1];

    match (run.start.checked_sub(1), items.get(run.end)) {
        (Some(before), _) => FileRange::new(items[before].end, last.end.max(items[before].end)),
        (None, Some(after)) => FileRange::new(first.start, after.start.max(first.start)),
        (None, None) => first.cover(last),
    }
}
