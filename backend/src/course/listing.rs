//! The lines of a program in one of the formats, as they are written.

use super::{Line, Source};

#[derive(Default)]
pub(super) struct Listing {
    pub(super) lines: Vec<Line>,
    labels_used: usize,
}

impl Listing {
    pub(super) fn push(&mut self, text: String, source: Source) {
        let source = Some(source);
        self.lines.push(Line { text, source });
    }

    /// Parts the next function from what came before, with a blank line.
    pub(super) fn start_function(&mut self) {
        if !self.lines.is_empty() {
            self.lines.push(Line {
                text: String::new(),
                source: None,
            });
        }
    }

    /// Takes `count` numbers for labels, and returns the first. A label is unique in the program.
    pub(super) fn new_labels(&mut self, count: usize) -> usize {
        let first = self.labels_used;
        self.labels_used += count;
        first
    }
}
