//! The database and its inputs.

use std::path::PathBuf;
use std::sync::Arc;

use glassc_syntax::Text;
use salsa::Durability;

use crate::edit::Settled;
use crate::file_names::GivenPaths;
use crate::files::{Files, OpenTexts};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    #[default]
    SysY,
    C,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    /// RV64GC with the lp64d convention.
    #[default]
    Rv64,
    /// RV32IMFD with the ilp32d convention.
    Rv32,
}

impl Target {
    /// The size of a register, a pointer and a `long`.
    pub fn word_bytes(self) -> u64 {
        match self {
            Self::Rv64 => 8,
            Self::Rv32 => 4,
        }
    }
}

/// What decides the meaning of a file, beside its text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub dialect: Dialect,
    pub target: Target,
    /// The file's own path. An unsaved buffer has none.
    pub path: Option<PathBuf>,
    pub include_paths: Vec<PathBuf>,
    pub sysroot: Option<PathBuf>,
    /// Each is `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
}

/// A file as one compilation sees it.
#[salsa::input(debug)]
pub struct Unit {
    // The setters must stay private: the three change together.
    pub(crate) stored_text: Arc<Text>,
    pub(crate) stored_options: Options,
    pub(crate) settled: Settled,
    pub(crate) spelling: Option<PathBuf>,
    #[default]
    pub(crate) given_paths: GivenPaths,
    /// Whether its code may go into a shared object, as with gcc's `-fPIC`.
    #[default]
    #[returns(copy)]
    pub is_position_independent: bool,
}

impl Unit {
    pub fn create(db: &dyn Db, text: Arc<Text>, options: Options) -> Self {
        Self::create_spelled(db, text, options, None)
    }

    /// `spelling` is the path by which the user named the file. `#include "…"` looks beside that, also if it is a link.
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
        Self::builder(text, options, settled, spelling)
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

#[salsa::db]
pub trait Db: salsa::Database {
    fn files(&self) -> &Files;
}

#[salsa::db]
#[derive(Clone, Default)]
pub struct Database {
    storage: salsa::Storage<Self>,
    files: Arc<Files>,
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn files(&self) -> &Files {
        &self.files
    }
}

impl Database {
    /// A database that tells `observer` the name and key of every query that it runs (`true`) or finds unchanged.
    pub fn observed(observer: impl Fn(String, bool) + Send + Sync + 'static) -> Self {
        let callback = move |event: salsa::Event| match event.kind {
            salsa::EventKind::WillExecute { database_key } => {
                observer(format!("{database_key:?}"), true)
            }
            salsa::EventKind::DidValidateMemoizedValue { database_key } => {
                observer(format!("{database_key:?}"), false)
            }
            _ => {}
        };
        Self {
            storage: salsa::Storage::new(Some(Box::new(callback))),
            files: Arc::default(),
        }
    }

    /// A database whose headers are these texts, where there is one.
    pub fn with_open_texts(open: OpenTexts) -> Self {
        Self {
            storage: salsa::Storage::default(),
            files: Arc::new(Files::with_open_texts(open)),
        }
    }
}
