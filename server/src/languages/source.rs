//! [`Source`], the key of a query on a text: the document itself, or a file beside it.
//!
//! ```ignore
//! #[salsa::tracked]
//! fn parse<'db>(db: &'db dyn Db, source: Source<'db>) -> Tree { ... source.text(db) ... }
//!
//! let grammar = parse(file.db, file.source());
//! let lexer = file.beside(&["l", "lex"]).map(|lexer| parse(file.db, lexer));
//! ```
//!
//! A file beside the document is read as a header is. So it has the editor's unsaved text, and a
//! change of it sends the document's diagnostics again.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use glassc_hir::{Db, Location, Unit};
use glassc_syntax::{FileRange, Header, Text};

use crate::ide::File;

/// The text of a file that has been deleted.
static NO_TEXT: LazyLock<Arc<Text>> = LazyLock::new(|| Arc::new(Text::new(String::new())));

#[salsa::interned(debug)]
pub(crate) struct Source<'db> {
    origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Document(Unit),
    Beside(PathBuf),
}

impl<'db> Source<'db> {
    pub(crate) fn of(db: &'db dyn Db, document: Unit) -> Self {
        Self::new(db, Origin::Document(document))
    }

    pub(crate) fn text(self, db: &'db dyn Db) -> &'db Arc<Text> {
        match self.origin(db) {
            Origin::Document(unit) => unit.text(db),
            Origin::Beside(_) => self.header(db).map_or(&NO_TEXT, |header| &header.text),
        }
    }

    /// A buffer that was never saved has no path.
    pub(crate) fn path(self, db: &'db dyn Db) -> Option<&'db Path> {
        match self.origin(db) {
            Origin::Document(unit) => unit.options(db).path.as_deref(),
            Origin::Beside(path) => Some(path),
        }
    }

    /// The real path of a file beside the document.
    pub(super) fn real_path(self, db: &'db dyn Db) -> Option<Arc<Path>> {
        Some(self.header(db)?.path.clone())
    }

    /// A range of this text, as an answer about the document names it.
    pub(crate) fn locate(self, db: &'db dyn Db, range: FileRange) -> Location {
        let header = self.header(db).cloned();
        Location { header, range }
    }

    fn header(self, db: &'db dyn Db) -> Option<&'db Arc<Header>> {
        match self.origin(db) {
            Origin::Document(_) => None,
            Origin::Beside(path) => glassc_hir::file_at(db, path),
        }
    }
}

impl<'db> File<'db> {
    pub(crate) fn source(self) -> Source<'db> {
        Source::of(self.db, self.unit)
    }

    /// The file with one of `endings` that belongs to this one. That is `calc.l` for `calc.y`. It
    /// is also `scanner.l` for `parser.y`, if their folder has only one file of each kind.
    pub(crate) fn beside(self, endings: &[&str]) -> Option<Source<'db>> {
        let own = self.path()?;
        let exists = |path: &PathBuf| glassc_hir::file_at(self.db, path).is_some();

        let mut namesakes = endings.iter().map(|ending| own.with_extension(ending));
        let path = namesakes
            .find(exists)
            .or_else(|| self.only_partner(endings).filter(exists))?;
        Some(Source::new(self.db, Origin::Beside(path)))
    }

    fn only_partner(self, endings: &[&str]) -> Option<PathBuf> {
        let own = self.path()?;
        let children = self.files.children(own.parent()?);
        let paths = || children.iter().map(|child| &child.path);

        let has_rival = paths().any(|path| path != own && path.extension() == own.extension());
        let is_partner = |path: &&PathBuf| {
            let ending = path.extension().unwrap_or_default();
            endings.iter().any(|wanted| ending == *wanted)
        };
        match paths().filter(is_partner).collect::<Vec<_>>()[..] {
            [partner] if !has_rival => Some(partner.clone()),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::ide::fixture::Fixture;

    /// The first of the files is the grammar. Each holds its own name.
    fn lexer_of(names: &[&str]) -> Option<String> {
        let files = names.iter().map(|name| format!("//- {name}\n{name}\n"));
        let fixture = Fixture::new(&files.collect::<String>());

        let file = fixture.file();
        let lexer = file.beside(&["l", "lex"])?;
        Some(lexer.text(file.db).trim().into())
    }

    #[test]
    fn a_namesake_belongs_to_the_file() {
        let lexer = lexer_of(&["calc.y", "other.y", "a.l", "calc.lex"]);
        assert_eq!(lexer.as_deref(), Some("calc.lex"));
    }

    #[test]
    fn another_name_belongs_to_it_only_if_there_is_no_choice() {
        let lexer = lexer_of(&["parser.y", "scanner.l", "main.c"]);
        assert_eq!(lexer.as_deref(), Some("scanner.l"));

        assert_eq!(lexer_of(&["parser.y", "a.l", "b.l"]), None);
        assert_eq!(lexer_of(&["parser.y", "calc.y", "calc.l"]), None);
    }
}
