//! Grammars for yacc, as bison 3.8 reads them.

use super::Language;

pub(super) struct Yacc;

impl Language for Yacc {
    fn name(&self) -> &'static str {
        "yacc"
    }

    fn noun(&self) -> &'static str {
        "a yacc grammar"
    }

    fn endings(&self) -> &'static [&'static str] {
        &["y", "yy"]
    }
}
