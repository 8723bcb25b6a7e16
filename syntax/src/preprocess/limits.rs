//! The limits on the preprocessor's work.
//!
//! A few lines can ask for any amount of work: 40 macros that each call the next twice, or 40
//! headers that each include the next twice. So work is counted, in tokens. Past a limit, the
//! directive or the macro call in the file is abandoned with one error.

use super::{Note, Preprocessor};
use crate::{ErrorKind, Span};

/// The most for one macro call.
const MAX_CALL_WORK: usize = 1 << 20;
/// The most for the headers that one `#include` in the file reads more than once.
const MAX_REPEATED_WORK: usize = 1 << 22;
/// The most for the whole file, with its headers.
pub(crate) const MAX_FILE_WORK: usize = 1 << 24;
/// How much is done between two chances to cancel.
const CHECKPOINT_INTERVAL: usize = 1 << 12;

#[derive(Default)]
pub(super) struct Work {
    /// For the text before the current directive or call in the file.
    earlier: usize,
    /// For that directive or call.
    current: usize,
    /// The part of `current` for the last token that a file or a header spelled, with all that it
    /// expands to.
    call: usize,
    /// The part of `current` in headers that were read before.
    repeated: usize,
    /// Whether a limit has been reached.
    is_exhausted: bool,
}

impl Work {
    pub(super) fn after(earlier: usize) -> Self {
        Self {
            earlier,
            ..Self::default()
        }
    }

    pub(super) fn start_call(&mut self) {
        self.call = 0;
    }
}

impl Preprocessor<'_> {
    pub(super) fn is_exhausted(&self) -> bool {
        self.work.is_exhausted
    }

    /// Abandons the directive or the call in the file, with one error.
    pub(super) fn give_up(&mut self, message: String) {
        if !self.is_exhausted() {
            self.report(ErrorKind::TooLarge, &Span::plain(self.anchor), message);
            self.work.is_exhausted = true;
        }
    }

    /// Counts tokens that a macro call handles.
    pub(super) fn spend_on_call(&mut self, tokens: usize) {
        self.work.call += tokens;
        if self.work.call > MAX_CALL_WORK && !self.is_exhausted() {
            self.give_up(format!("this macro expands to over {MAX_CALL_WORK} tokens"));
        }
        self.spend(tokens);
    }

    /// Counts work, and gives up past a limit.
    pub(super) fn spend(&mut self, tokens: usize) {
        if self.is_exhausted() {
            return;
        }

        let before = self.work.current;
        self.work.current += tokens;
        if before / CHECKPOINT_INTERVAL != self.work.current / CHECKPOINT_INTERVAL {
            self.includes.checkpoint();
        }
        if self.source().is_repeated {
            self.work.repeated += tokens;
        }

        if self.work.earlier + self.work.current > MAX_FILE_WORK {
            self.unrepeatable = true;
            self.give_up(format!(
                "this file's macros and headers expand to over {MAX_FILE_WORK} tokens"
            ));
        } else if self.work.repeated > MAX_REPEATED_WORK {
            self.give_up(format!(
                "this reads the same headers again and again, for over {MAX_REPEATED_WORK} tokens; \
                 give each header an include guard"
            ));
        }
    }

    /// Ends a directive or a call in the file. Its chunk keeps the count, for a later parse that
    /// does not read it again.
    pub(super) fn settle_work(&mut self) {
        let Work {
            earlier, current, ..
        } = self.work;
        if current > 0 {
            self.notes.push((self.anchor, Note::Work(current)));
        }
        self.work = Work::after(earlier + current);
    }
}
