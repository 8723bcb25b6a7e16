//! The formatter's settings, and how they turn text into columns.

use unicode_width::UnicodeWidthStr;

use crate::config::FormatSettings;

const DEFAULT_INDENT: u8 = 4;
const DEFAULT_WIDTH: u16 = 100;
const LEAST_CONTINUATION: usize = 4;
/// The distance between tab stops in a file that is indented with spaces.
const USUAL_TAB_STOP: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Options {
    /// Columns for each level.
    pub(super) indent: usize,
    /// Columns in a line.
    pub(super) width: usize,
    tabs: bool,
    /// The distance between tab stops.
    tab_width: usize,
}

impl Options {
    /// Without a `tab_width`, a tab that indents is one level wide.
    pub(super) fn new(settings: FormatSettings, tab_width: Option<u8>) -> Self {
        let width = match settings.width.unwrap_or(DEFAULT_WIDTH) {
            // No limit.
            0 => u32::MAX as usize,
            columns => columns.into(),
        };

        let indent = settings.indent.unwrap_or(DEFAULT_INDENT).max(1).into();
        let tabs = settings.tabs.unwrap_or(false);
        let tab_width = match tab_width {
            Some(columns) => columns.max(1).into(),
            None if tabs => indent,
            None => USUAL_TAB_STOP,
        };

        Self {
            indent,
            width,
            tabs,
            tab_width,
        }
    }

    /// How much deeper than its first line the rest of a statement is indented.
    pub(super) fn continuation(self) -> usize {
        self.indent.max(LEAST_CONTINUATION)
    }

    /// The column after `text`, which starts at `start` and has no line break.
    pub(super) fn advance(self, start: usize, text: &str) -> usize {
        let mut parts = text.split('\t');
        let mut column = start + parts.next().map_or(0, width_of);
        for part in parts {
            let next_stop = (column / self.tab_width + 1) * self.tab_width;
            column = next_stop + width_of(part);
        }
        column
    }

    /// The white space that reaches from the margin to `column`.
    pub(super) fn indentation(self, column: usize) -> String {
        let tabs = if self.tabs {
            column / self.tab_width
        } else {
            0
        };
        "\t".repeat(tabs) + &" ".repeat(column - tabs * self.tab_width)
    }
}

/// A Chinese character takes two columns.
fn width_of(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.width()
    }
}
