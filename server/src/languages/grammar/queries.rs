//! [`GrammarFile`], and the queries behind its methods.

use glassc_automata::context_free::{
    Classes, Grammar, LrMethod, LrTable, Sets, TooLarge, Usefulness,
};
use glassc_hir::Db;
use glassc_syntax::Text;

use super::limits;
use super::numbering::Numbering;
use super::reading::Reading;
use super::tree::Tree;
use crate::ide::File;
use crate::languages::{self, Source, textbook, yacc};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Notation {
    Yacc,
    Textbook,
}

impl Notation {
    fn parse(self, text: &str) -> Tree {
        match self {
            Self::Yacc => yacc::parse(text),
            Self::Textbook => textbook::parse(text),
        }
    }

    fn read_tree(self, text: &str, tree: &Tree) -> Reading {
        let mut reading = match self {
            Self::Yacc => yacc::read(text, tree),
            Self::Textbook => textbook::read(text, tree),
        };
        limits::enforce(&mut reading);
        reading
    }

    /// Reads a text that is in no database, such as the result of an edit that is being tried.
    pub(crate) fn read(self, text: &str) -> Reading {
        self.read_tree(text, &self.parse(text))
    }

    pub(crate) fn number(self, reading: &Reading) -> Option<Numbering> {
        let end_marker = match self {
            Self::Yacc => "$end",
            Self::Textbook => "$",
        };
        Numbering::new(reading, end_marker)
    }
}

#[salsa::interned(debug)]
pub(super) struct Key<'db> {
    #[returns(copy)]
    source: Source<'db>,
    #[returns(copy)]
    notation: Notation,
}

/// A grammar at one moment.
///
/// The methods that return an `Option` give `None` if a mistake leaves the productions in doubt.
/// They then run no query, so the tables outlast the moments in which the file is half typed.
#[derive(Clone, Copy)]
pub(crate) struct GrammarFile<'db> {
    pub(crate) db: &'db dyn Db,
    pub(super) key: Key<'db>,
}

impl<'db> GrammarFile<'db> {
    pub(crate) fn new(db: &'db dyn Db, source: Source<'db>, notation: Notation) -> Self {
        let key = Key::new(db, source, notation);
        Self { db, key }
    }

    /// The document, which is some grammar. If its name does not say which kind, a `%%` does.
    pub(crate) fn of(file: File<'db>) -> Self {
        let is_yacc = match file.path().and_then(languages::of) {
            Some(language) => language.name() == "yacc",
            None => file.text().lines().any(|line| line.starts_with("%%")),
        };

        let notation = if is_yacc {
            Notation::Yacc
        } else {
            Notation::Textbook
        };
        Self::new(file.db, file.source(), notation)
    }

    pub(crate) fn source(self) -> Source<'db> {
        self.key.source(self.db)
    }

    pub(crate) fn notation(self) -> Notation {
        self.key.notation(self.db)
    }

    pub(crate) fn text(self) -> &'db Text {
        self.source().text(self.db)
    }

    pub(in crate::languages) fn tree(self) -> &'db Tree {
        grammar_tree(self.db, self.key)
    }

    pub(crate) fn reading(self) -> &'db Reading {
        reading(self.db, self.key)
    }

    pub(crate) fn numbering(self) -> Option<&'db Numbering> {
        numbering(self.db, self.key).as_ref()
    }

    pub(crate) fn grammar(self) -> Option<&'db Grammar> {
        Some(&self.numbering()?.grammar)
    }

    pub(crate) fn sets(self) -> Option<&'db Sets> {
        self.numbering()?;
        sets(self.db, self.key).as_ref()
    }

    pub(crate) fn usefulness(self) -> Option<&'db Usefulness> {
        self.numbering()?;
        usefulness(self.db, self.key).as_ref()
    }

    pub(crate) fn lr_table(self, method: LrMethod) -> Option<&'db Result<LrTable, TooLarge>> {
        self.numbering()?;
        lr_table(self.db, self.key, method).as_ref()
    }

    /// The table of another text's reading, such as the result of an edit that is being tried.
    pub(in crate::languages) fn trial_table(
        self,
        reading: &Reading,
        method: LrMethod,
    ) -> Option<LrTable> {
        let numbering = self.notation().number(reading)?;
        let checkpoint = || self.db.unwind_if_revision_cancelled();
        LrTable::new(&numbering.grammar, method, &checkpoint).ok()
    }

    pub(crate) fn classes(self) -> Option<&'db Classes> {
        self.numbering()?;
        classes(self.db, self.key).as_ref()
    }
}

#[salsa::tracked(no_eq)]
fn grammar_tree<'db>(db: &'db dyn Db, key: Key<'db>) -> Tree {
    key.notation(db).parse(key.source(db).text(db))
}

#[salsa::tracked(no_eq)]
fn reading<'db>(db: &'db dyn Db, key: Key<'db>) -> Reading {
    let text = key.source(db).text(db);
    key.notation(db).read_tree(text, grammar_tree(db, key))
}

#[salsa::tracked(no_eq)]
fn numbering<'db>(db: &'db dyn Db, key: Key<'db>) -> Option<Numbering> {
    key.notation(db).number(reading(db, key))
}

/// The only way from the text to the queries below. They run again only if this result differs.
#[salsa::tracked]
pub(super) fn grammar<'db>(db: &'db dyn Db, key: Key<'db>) -> Option<Grammar> {
    Some(numbering(db, key).as_ref()?.grammar.clone())
}

#[salsa::tracked(no_eq)]
fn sets<'db>(db: &'db dyn Db, key: Key<'db>) -> Option<Sets> {
    grammar(db, key).as_ref().map(Sets::new)
}

#[salsa::tracked(no_eq)]
fn usefulness<'db>(db: &'db dyn Db, key: Key<'db>) -> Option<Usefulness> {
    grammar(db, key).as_ref().map(Usefulness::new)
}

#[salsa::tracked(no_eq)]
pub(super) fn lr_table<'db>(
    db: &'db dyn Db,
    key: Key<'db>,
    method: LrMethod,
) -> Option<Result<LrTable, TooLarge>> {
    let checkpoint = || db.unwind_if_revision_cancelled();
    Some(LrTable::new(
        grammar(db, key).as_ref()?,
        method,
        &checkpoint,
    ))
}

#[salsa::tracked(no_eq)]
fn classes<'db>(db: &'db dyn Db, key: Key<'db>) -> Option<Classes> {
    let checkpoint = || db.unwind_if_revision_cancelled();
    Some(Classes::new(grammar(db, key).as_ref()?, &checkpoint))
}
