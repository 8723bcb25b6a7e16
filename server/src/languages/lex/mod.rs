//! Lexers for lex, as flex 2.6 reads them.

use super::Language;

pub(super) struct Lex;

impl Language for Lex {
    fn name(&self) -> &'static str {
        "lex"
    }

    fn noun(&self) -> &'static str {
        "a lexer"
    }

    fn endings(&self) -> &'static [&'static str] {
        &["l", "lex"]
    }
}
