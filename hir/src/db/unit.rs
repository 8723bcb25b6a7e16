//! The input that stands for one source file.

use std::path::PathBuf;
use std::sync::Arc;

use glassc_syntax::{Header, Text};
use salsa::Durability;

use super::{Database, Db};
use crate::code_options::CodeOptions;
use crate::options::Options;

/// A file as one compilation sees it.
#[salsa::input(debug)]
pub struct Unit {
    // The first five fields must change together, as `incremental` explains.
    pub(crate) stored_text: Arc<Text>,
    pub(crate) stored_options: Options,
    pub(crate) settled: Settled,
    #[default]
    pub(crate) stored_includer: Option<Arc<Header>>,
    /// `None` stands for the usual ones of the target.
    #[default]
    pub(crate) stored_code_options: Option<CodeOptions>,
    /// See [`Unit::create_spelled`].
    #[default]
    pub(crate) spelling: Option<PathBuf>,
    #[default]
    pub(crate) given_paths: GivenPaths,
}

/// An earlier text of a unit, which most queries read. `incremental` explains why.
#[derive(Clone, Debug)]
pub struct Settled {
    pub(crate) text: Arc<Text>,
    /// The position among the items of the function whose body may be out of date in `text`.
    pub(crate) edited: Option<usize>,
}

/// The paths of a command line, letter for letter. An editor gives none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GivenPaths {
    pub(crate) file: Option<PathBuf>,
    /// The first of the unit's include paths, in the same order.
    pub(crate) folders: Vec<PathBuf>,
}

impl Unit {
    pub fn create(db: &dyn Db, text: Arc<Text>, options: Options) -> Self {
        Self::create_spelled(db, text, options, None)
    }

    /// `spelling` is the path by which the user named the file. `#include "…"` looks in the folder
    /// of that path, even if the path is a symbolic link.
    pub fn create_spelled(
        db: &dyn Db,
        text: Arc<Text>,
        options: Options,
        spelling: Option<PathBuf>,
    ) -> Self {
        let code_options = CodeOptions::of(options.target).clone();
        Self::create_for(db, text, options, code_options, spelling)
    }

    /// A unit for the machine and the flags of a build. That machine decides the target.
    pub fn create_for(
        db: &dyn Db,
        text: Arc<Text>,
        options: Options,
        code_options: CodeOptions,
        spelling: Option<PathBuf>,
    ) -> Self {
        Self::assemble(db, text, options, code_options, spelling, None)
    }

    /// A new unit like this one, for another machine or with other flags.
    pub fn copy_for(self, db: &dyn Db, code_options: CodeOptions) -> Self {
        let text = self.text(db).clone();
        let options = self.options(db).clone();
        let spelling = self.spelling(db).clone();
        let includer = self.stored_includer(db).clone();
        Self::assemble(db, text, options, code_options, spelling, includer)
    }

    /// A unit like this one with another text, in a new database that sees the same files. A unit is
    /// never freed, so a trial must not stay in the database of an open document.
    pub fn trial(self, db: &dyn Db, text: Arc<Text>) -> (Database, Self) {
        let trial_db = Database::with_open_texts(db.files().open.clone());
        let unit = Self::assemble(
            &trial_db,
            text,
            self.options(db).clone(),
            self.code_options(db).clone(),
            self.spelling(db).clone(),
            self.stored_includer(db).clone(),
        );
        (trial_db, unit)
    }

    fn assemble(
        db: &dyn Db,
        text: Arc<Text>,
        mut options: Options,
        code_options: CodeOptions,
        spelling: Option<PathBuf>,
        includer: Option<Arc<Header>>,
    ) -> Self {
        options.target = code_options.machine.target();
        let settled = Settled {
            text: text.clone(),
            edited: None,
        };

        // Only the present text changes at every keystroke.
        Self::builder(text, options, settled)
            .stored_code_options(Some(code_options))
            .stored_includer(includer)
            .spelling(spelling)
            .durability(Durability::MEDIUM)
            .stored_text_durability(Durability::LOW)
            .new(db)
    }

    pub fn text(self, db: &dyn Db) -> &Arc<Text> {
        self.stored_text(db)
    }

    pub fn options(self, db: &dyn Db) -> &Options {
        self.stored_options(db)
    }

    /// The machine, and the flags that change the code.
    pub fn code_options(self, db: &dyn Db) -> &CodeOptions {
        let target = self.options(db).target;
        let stored = self.stored_code_options(db).as_ref();
        stored
            .filter(|stored| stored.machine.target() == target)
            .unwrap_or_else(|| CodeOptions::of(target))
    }

    /// Whether its code may go into a shared object, as with gcc's `-fPIC`.
    pub fn is_position_independent(self, db: &dyn Db) -> bool {
        self.code_options(db).is_position_independent
    }
}
