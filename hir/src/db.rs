//! The database and its inputs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use glassc_syntax::{Header, Parse, Text};
use salsa::{Durability, Setter};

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
    pub text: Arc<Text>,
    pub options: Options,
}

impl Unit {
    pub fn create(db: &dyn Db, text: Arc<Text>, options: Options) -> Self {
        Self::builder(text, options).options_durability(Durability::MEDIUM).new(db)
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
    /// The last parse of each unit. It only saves work: a parse gives the same tree without it.
    pub(crate) last_parse: DashMap<Unit, Arc<Parse>>,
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
    /// A database that tells `observer` of every query that it executes, by the query's name and key.
    pub fn observed(observer: impl Fn(String) + Send + Sync + 'static) -> Self {
        let callback = move |event: salsa::Event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                observer(format!("{database_key:?}"));
            }
        };
        Self { storage: salsa::Storage::new(Some(Box::new(callback))), files: Arc::default() }
    }

    /// Gives the header at `path` an editor's text, or with `None` reads it from disk again.
    /// Returns whether that changed a header that an `#include` has asked for.
    pub fn update_header(&mut self, path: &Path, text: Option<Arc<Text>>) -> bool {
        let Some(file) = self.files.headers.get(path).map(|file| *file) else {
            if let Some(text) = text {
                let content = Some(Arc::new(Header { path: path.into(), text }));
                self.files.headers.insert(path.into(), HeaderFile::new(self, content));
            }
            return false;
        };
        let content = text.or_else(|| read(path)).map(|text| Arc::new(Header { path: path.into(), text }));
        let has_changed = *file.content(self) != content;
        if has_changed {
            file.set_content(self).to(content);
        }
        has_changed
    }

    /// Every path that an `#include` has tried.
    pub fn header_paths(&self) -> Vec<PathBuf> {
        self.files.headers.iter().map(|entry| entry.key().clone()).collect()
    }
}

pub(crate) fn header_on_disk(db: &dyn Db, path: PathBuf) -> Option<Arc<Header>> {
    let load = || HeaderFile::new(db, read(&path).map(|text| Arc::new(Header { path: path.as_path().into(), text })));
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
