//! Grammars as a textbook or a slide writes them.

use super::Language;

pub(super) struct Textbook;

impl Language for Textbook {
    fn name(&self) -> &'static str {
        "grammar"
    }

    fn noun(&self) -> &'static str {
        "a textbook grammar"
    }

    fn endings(&self) -> &'static [&'static str] {
        &["grammar"]
    }
}
