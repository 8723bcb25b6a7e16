//! A name that may be offered. It is cheap to make: only the best ones are described in full.

use glassc_hir::{Place, Symbol, Ty};
use glassc_syntax::{MacroId, Name};

use super::templates::Template;
use crate::ide::File;
use crate::ide::outline::Kind;

pub(super) struct Candidate<'db> {
    pub(super) name: Name,
    pub(super) source: Source<'db>,
}

pub(super) enum Source<'db> {
    Symbol(&'db Symbol),
    Field(Ty, Place),
    Macro(MacroId),
    /// A keyword, a directive or the name of a header.
    Word(Kind),
    Template(Template),
}

/// How far from the cursor a candidate is declared. The nearest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Distance {
    /// A local name, or a member.
    Local,
    ThisFile,
    Keyword,
    /// From a header or the library.
    ForeignSymbol,
    ForeignMacro,
    Template,
}

impl<'db> Candidate<'db> {
    pub(super) fn new(name: impl Into<Name>, source: Source<'db>) -> Self {
        Self {
            name: name.into(),
            source,
        }
    }

    pub(super) fn keyword(word: &str) -> Self {
        Self::new(word, Source::Word(Kind::Keyword))
    }

    pub(super) fn distance(&self, file: File) -> Distance {
        match self.source {
            Source::Symbol(Symbol { scope: Some(_), .. }) | Source::Field(..) => Distance::Local,
            Source::Symbol(symbol) if symbol.place.is_some() && !symbol.in_header => {
                Distance::ThisFile
            }
            Source::Macro(id) if file.parse().is_own_macro(id) => Distance::ThisFile,
            Source::Word(_) => Distance::Keyword,
            Source::Symbol(_) => Distance::ForeignSymbol,
            Source::Macro(_) => Distance::ForeignMacro,
            Source::Template(_) => Distance::Template,
        }
    }
}

/// The macros that are defined at `offset`.
pub(super) fn macros(file: File, offset: u32) -> impl Iterator<Item = Candidate> {
    file.parse()
        .macros_at(offset)
        .map(|(id, definition)| Candidate::new(definition.name.clone(), Source::Macro(id)))
}
