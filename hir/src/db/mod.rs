//! The salsa database and its inputs.
//!
//! - `unit`: a source file with its options.
//! - `files`: the paths that `#include`s have tried, and the texts that an editor has open.
//!
//! This folder only holds the inputs. `incremental` decides how they change. Its files name each
//! other, because salsa reads every input through the database that stores it.

mod files;
mod unit;

use std::sync::Arc;

pub(crate) use files::{Content, Files, HeaderFile, Tried};
pub use files::{OpenTexts, TriedPaths};
pub use unit::Unit;
pub(crate) use unit::{GivenPaths, Settled};

/// What a query needs of the database.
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
    /// A database that calls `observer` with the name and key of each query that it looks at. The
    /// second argument is `true` if the query runs, and `false` if its old result still holds.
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

    /// A database that reads a header from `open` if it is there, and from the disk if not.
    pub fn with_open_texts(open: OpenTexts) -> Self {
        Self {
            storage: salsa::Storage::default(),
            files: Arc::new(Files::with_open_texts(open)),
        }
    }
}
