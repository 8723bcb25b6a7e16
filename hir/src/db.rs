//! The database and its inputs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use glassc_syntax::{Header, Parse, Text};
use salsa::{Durability, Setter};

use crate::edit::Settled;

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
}

impl Unit {
    pub fn create(db: &dyn Db, text: Arc<Text>, options: Options) -> Self {
        let settled = Settled {
            text: text.clone(),
            edited: None,
        };
        Self::builder(text, options, settled)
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

/// A path that some `#include` has tried, whether or not a file is there.
#[salsa::input]
pub(crate) struct HeaderFile {
    pub(crate) content: Option<Arc<Header>>,
}

/// What the database keeps outside salsa.
#[derive(Default)]
pub struct Files {
    headers: DashMap<PathBuf, HeaderFile>,
    /// The texts in an editor, which hide those on disk.
    open: DashMap<PathBuf, Arc<Text>>,
    /// The last parse of each unit, which only saves work. The keys matter too: they are the units whose edit a changed
    /// header must end.
    pub(crate) last_parse: DashMap<Unit, Arc<Parse>>,
}

impl Files {
    fn content(&self, path: &Path) -> Option<Arc<Header>> {
        let text = self
            .open
            .get(path)
            .map(|text| text.clone())
            .or_else(|| read(path))?;
        Some(Arc::new(Header {
            path: path.into(),
            text,
        }))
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

    /// Gives the header at `path` an editor's text, or with `None` reads it from disk again.
    /// Returns whether that changed a header that an `#include` has asked for.
    pub fn update_header(&mut self, path: &Path, text: Option<Arc<Text>>) -> bool {
        match text {
            Some(text) => _ = self.files.open.insert(path.into(), text),
            None => _ = self.files.open.remove(path),
        }
        let Some(file) = self.files.headers.get(path).map(|file| *file) else {
            return false;
        };
        let content = self.files.content(path);
        let has_changed = *file.content(self) != content;
        if has_changed {
            file.set_content(self).to(content);
            let units: Vec<_> = self
                .files
                .last_parse
                .iter()
                .map(|entry| *entry.key())
                .collect();
            units.into_iter().for_each(|unit| unit.end_edit(self));
        }
        has_changed
    }

    /// Every path that an `#include` has tried.
    pub fn header_paths(&self) -> Vec<PathBuf> {
        self.files
            .headers
            .iter()
            .map(|entry| entry.key().clone())
            .collect()
    }
}

pub(crate) fn header_on_disk(db: &dyn Db, path: PathBuf) -> Option<Arc<Header>> {
    let load = || {
        HeaderFile::builder(db.files().content(&path))
            .durability(Durability::MEDIUM)
            .new(db)
    };
    let file = *db.files().headers.entry(path.clone()).or_insert_with(load);
    file.content(db).clone()
}

/// Only regular files are read: a device or a pipe might never end.
fn read(path: &Path) -> Option<Arc<Text>> {
    let bytes = path.is_file().then(|| std::fs::read(path).ok())??;
    Some(Arc::new(decode(&bytes)))
}

/// A file's bytes as text, without a byte order mark. Bytes that are not UTF-8 become U+FFFD.
pub fn decode(bytes: &[u8]) -> Text {
    Text::new(encoding_rs::UTF_8.decode(bytes).0.into_owned())
}
