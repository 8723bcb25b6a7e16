//! The open documents and the database behind them.
//!
//! Every change is made on the protocol's thread, before its handler first waits, so changes apply in the order in
//! which they were sent. Readers work on snapshots, and a change cancels them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dashmap::DashMap;
use glassc_hir::{Database, Options, Target, Unit};
use glassc_syntax::{Encoding, Text};
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Url};

use super::convert;
use crate::config::{Project, Settings};
use crate::run::Profile;

/// Editors spell one path in several ways, so a file is known by its decoded path.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Path(PathBuf),
    Other(Url),
}

impl Key {
    pub(super) fn of(uri: &Url) -> Self {
        let Some(path) = (uri.scheme() == "file")
            .then(|| uri.to_file_path().ok())
            .flatten()
        else {
            return Self::Other(uri.clone());
        };
        // A drive letter comes in either case.
        match path
            .to_str()
            .and_then(|path| path.split_once(':'))
            .filter(|(drive, _)| drive.trim_start_matches('/').len() == 1)
        {
            Some((drive, rest)) => {
                Self::Path(format!("{}:{rest}", drive.to_ascii_uppercase()).into())
            }
            None => Self::Path(path),
        }
    }

    pub(super) fn path(&self) -> Option<&Path> {
        if let Self::Path(path) = self {
            Some(path)
        } else {
            None
        }
    }
}

#[derive(Clone)]
pub(super) struct Document {
    /// As the client spelled it.
    pub(super) uri: Url,
    pub(super) version: i32,
    language: String,
    pub(super) text: Arc<Text>,
    pub(super) settings: Arc<Settings>,
    /// From the last run of this very text.
    pub(super) profile: Option<Arc<Profile>>,
    /// One for each target, since a view may ask for either. An unused one costs nothing.
    units: [Unit; 2],
}

impl Document {
    /// A file that is not open, in a database of its own.
    pub(super) fn from_disk(
        uri: Url,
        files: &crate::ide::workspace::Workspace,
    ) -> Option<(Database, Self)> {
        let (key, db) = (Key::of(&uri), files.database());
        let (text, settings) = (
            files.text(key.path()?)?,
            Arc::new(files.settings(key.path()?)),
        );
        let units = [Unit::create(&db, text.clone(), settings.options(key.path(), None)); 2];
        Some((
            db,
            Self {
                uri,
                version: 0,
                language: String::new(),
                text,
                settings,
                profile: None,
                units,
            },
        ))
    }

    pub(super) fn unit(&self, target: Option<Target>) -> Unit {
        self.units[target
            .or(self.settings.target.map(Target::from))
            .unwrap_or_default() as usize]
    }
}

#[derive(Default)]
struct Inner {
    db: Database,
    /// Salsa never frees an input, so those of closed documents are used again.
    spare: Vec<[Unit; 2]>,
}

#[derive(Default)]
pub(super) struct Workspace {
    /// A change holds this while it waits for the readers, so no reader may take it.
    inner: Mutex<Inner>,
    editor: Mutex<Settings>,
    pub(super) documents: DashMap<Key, Document>,
}

impl Workspace {
    fn inner(&self) -> MutexGuard<'_, Inner> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn document(&self, key: &Key) -> Option<Document> {
        self.documents.get(key).map(|document| document.clone())
    }

    pub(super) fn keys(&self) -> Vec<Key> {
        self.documents
            .iter()
            .map(|entry| entry.key().clone())
            .collect()
    }

    /// A change waits until every snapshot is dropped, so one must never be held across an `await`.
    pub(super) fn snapshot(&self) -> Database {
        self.inner().db.clone()
    }

    pub(super) fn editor_settings(&self) -> Settings {
        self.editor
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub(super) fn set_editor_settings(&self, settings: Settings) {
        *self.editor.lock().unwrap_or_else(PoisonError::into_inner) = settings;
    }

    /// Each of the methods that change a text returns whether some document includes it.
    pub(super) fn open(&self, item: TextDocumentItem) -> bool {
        let (key, mut inner) = (Key::of(&item.uri), self.inner());
        let text = Arc::new(Text::new(item.text));
        let units = self
            .document(&key)
            .map(|old| old.units)
            .or_else(|| inner.spare.pop());
        let units = units.unwrap_or_else(|| {
            [(); 2].map(|()| Unit::create(&inner.db, text.clone(), Options::default()))
        });
        let document = Document {
            uri: item.uri,
            version: item.version,
            language: item.language_id,
            text,
            settings: Arc::default(),
            profile: None,
            units,
        };
        let is_included = inner.store_text(&key, &document);
        self.documents.insert(key, document);
        is_included
    }

    pub(super) fn change(
        &self,
        key: &Key,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
        encoding: Encoding,
    ) -> bool {
        let Some(mut document) = self.document(key) else {
            return false;
        };
        for change in changes {
            document.text = Arc::new(match change.range {
                Some(range) => document.text.edited(
                    convert::file_range(&document.text, range, encoding),
                    &change.text,
                ),
                None => Text::new(change.text),
            });
        }
        (document.version, document.profile) = (version, None);
        let is_included = self.inner().store_text(key, &document);
        self.documents.insert(key.clone(), document);
        is_included
    }

    pub(super) fn close(&self, key: &Key) -> bool {
        let Some((_, document)) = self.documents.remove(key) else {
            return false;
        };
        let mut inner = self.inner();
        document
            .units
            .into_iter()
            .for_each(|unit| unit.clear(&mut inner.db));
        inner.spare.push(document.units);
        key.path()
            .is_some_and(|path| inner.db.update_header(path, None))
    }

    /// Reads again the headers that are not open, and returns whether one had changed.
    pub(super) fn reread_headers(&self) -> bool {
        let mut inner = self.inner();
        let closed = inner
            .db
            .header_paths()
            .into_iter()
            .filter(|path| !self.documents.contains_key(&Key::Path(path.clone())));
        closed
            .filter(|path| inner.db.update_header(path, None))
            .count()
            > 0
    }

    /// Reads the document's `glassc.toml` again and applies all its settings. Returns whether they changed.
    /// `root` stands in for the folder of a buffer that has no file.
    pub(super) fn configure(&self, key: &Key, root: Option<&Path>) -> (bool, Option<Project>) {
        let project = key
            .path()
            .and_then(Path::parent)
            .or(root)
            .and_then(Project::nearest);
        let (Some(mut document), mut inner) = (self.document(key), self.inner()) else {
            return (false, None);
        };
        let settings = project
            .iter()
            .fold(self.editor_settings(), |settings, project| {
                settings.or(&project.settings)
            });
        for (unit, target) in document.units.into_iter().zip([Target::Rv64, Target::Rv32]) {
            let options = Options {
                target,
                ..settings.options(key.path(), Some(&document.language))
            };
            unit.configure(&mut inner.db, options);
        }
        let has_changed =
            *std::mem::replace(&mut document.settings, Arc::new(settings)) != *document.settings;
        self.documents.insert(key.clone(), document);
        (has_changed, project)
    }
}

impl Inner {
    fn store_text(&mut self, key: &Key, document: &Document) -> bool {
        for unit in document.units {
            let change = if unit == document.unit(None) {
                Unit::edit
            } else {
                Unit::replace
            };
            change(unit, &mut self.db, document.text.clone());
        }
        key.path()
            .is_some_and(|path| self.db.update_header(path, Some(document.text.clone())))
    }
}
