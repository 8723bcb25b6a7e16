//! The input that stands for one source file.

use std::path::PathBuf;
use std::sync::Arc;

use glassc_syntax::{Header, Text};
use salsa::Durability;

use super::Db;
use crate::options::Options;

/// A file as one compilation sees it.
#[salsa::input(debug)]
pub struct Unit {
    // The first four fields must change together, as `incremental` explains.
    pub(crate) stored_text: Arc<Text>,
    pub(crate) stored_options: Options,
    pub(crate) settled: Settled,
    #[default]
    pub(crate) stored_includer: Option<Arc<Header>>,
    /// See [`Unit::create_spelled`].
    #[default]
    pub(crate) spelling: Option<PathBuf>,
    #[default]
    pub(crate) given_paths: GivenPaths,
    /// Whether its code may go into a shared object, as with gcc's `-fPIC`.
    #[default]
    #[returns(copy)]
    pub is_position_independent: bool,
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
        let settled = Settled {
            text: text.clone(),
            edited: None,
        };

        // Only the present text changes at every keystroke.
        Self::builder(text, options, settled)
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
}
