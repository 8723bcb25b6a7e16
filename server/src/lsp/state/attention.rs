//! Guesses which lines of a document are on the screen. The protocol does not say.
//!
//! The user sees the place of the last edit, and that of the last hover or highlight. An editor also
//! asks for inlay hints only near the lines that it shows.

use std::ops::RangeInclusive;

use glassc_syntax::{FileRange, Text};
use tower_lsp::lsp_types::{Position, Range};

use super::workspace::Key;
use crate::lsp::Shared;

/// So many lines above and below a place may be on the screen with it.
const NEARBY_LINES: u32 = 40;
/// An editor that asks for more lines than this wants the whole file, whatever it shows.
const MOST_SHOWN_LINES: u32 = 400;

#[derive(Clone, Default)]
pub(crate) struct Attention {
    edited: Option<RangeInclusive<u32>>,
    pointed_at: Option<RangeInclusive<u32>>,
    shown: Option<RangeInclusive<u32>>,
}

impl Attention {
    pub(super) fn visible_in(&self, text: &Text) -> Vec<FileRange> {
        let all = [&self.edited, &self.pointed_at, &self.shown].into_iter();
        all.flatten()
            .map(|lines| text.line(*lines.start()).cover(text.line(*lines.end())))
            .collect()
    }
}

impl Shared {
    pub(super) fn note_edited(&self, key: &Key, place: Position) {
        self.attend(key, |attention| attention.edited = Some(lines_near(place)));
    }

    pub(crate) fn note_pointed_at(&self, key: &Key, place: Position) {
        self.attend(key, |attention| {
            attention.pointed_at = Some(lines_near(place))
        });
    }

    pub(crate) fn note_shown(&self, key: &Key, Range { start, end }: Range) {
        if end.line.saturating_sub(start.line) <= MOST_SHOWN_LINES {
            self.attend(key, |attention| {
                attention.shown = Some(start.line..=end.line)
            });
        }
    }

    fn attend(&self, key: &Key, change: impl FnOnce(&mut Attention)) {
        if self.workspace.documents.contains_key(key) {
            change(&mut self.attention.entry(key.clone()).or_default());
        }
    }
}

fn lines_near(place: Position) -> RangeInclusive<u32> {
    place.line.saturating_sub(NEARBY_LINES)..=place.line.saturating_add(NEARBY_LINES)
}
