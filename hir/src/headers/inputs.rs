//! Reads each path that an `#include` tries into an input of the database, and reads it again when
//! the file changes.
//!
//! A path with no file gets an input too. So when someone creates the file, salsa runs again the
//! parses that looked for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_syntax::{Header, Text};
use salsa::{Durability, Setter};

use crate::db::{Content, Database, Db, HeaderFile, Tried, TriedPaths};
use crate::disk::{self, Stamp};

/// What is at `path`. The query that asks then depends on it.
pub(super) fn header_at(db: &dyn Db, path: &Path) -> Content {
    content_at(db, path).clone()
}

/// The file at `path`, with the editor's text if it is open. It is kept up to date as a header is.
pub fn file_at<'db>(db: &'db dyn Db, path: &Path) -> Option<&'db Arc<Header>> {
    content_at(db, path).as_ref().ok()
}

fn content_at<'db>(db: &'db dyn Db, path: &Path) -> &'db Content {
    let known = db.files().tried.0.get(path).map(|tried| tried.input);
    let input = known.unwrap_or_else(|| create_input(db, path));
    input.content(db)
}

fn create_input(db: &dyn Db, path: &Path) -> HeaderFile {
    let files = db.files();
    let stamp = Stamp::of(path);
    let on_disk = load(path, &stamp, None);

    // The entry is locked while the open text is taken. So whoever changes that text and then asks
    // `TriedPaths::contains` either finds the path, or made the change before this read.
    let entry = files.tried.0.entry(path.into()).or_insert_with(|| {
        let open_text = files.open.get(stamp.real_path());
        let content = match open_text {
            Some(_) => load(path, &stamp, open_text.clone()),
            None => on_disk,
        };
        let input = HeaderFile::builder(content)
            .durability(Durability::MEDIUM)
            .new(db);
        Tried {
            input,
            stamp,
            open_text,
        }
    });
    entry.input
}

/// The editor's text if there is one, and otherwise the disk's.
fn load(path: &Path, stamp: &Stamp, open_text: Option<Arc<Text>>) -> Content {
    let text = match open_text {
        Some(text) => text,
        None => Arc::new(disk::read(path)?),
    };
    Ok(Arc::new(Header {
        path: stamp.real_path().into(),
        text,
    }))
}

/// Brings the inputs of the wanted paths up to date, and returns whether any of them changed.
pub(crate) fn reread(db: &mut Database, is_wanted: impl Fn(&Path, &Stamp) -> bool) -> bool {
    // The entries are copied, because changing an input waits for the other threads' snapshots,
    // and those may need the map.
    let entries = db.files().tried.0.iter();
    let wanted: Vec<_> = entries
        .filter(|entry| is_wanted(entry.key(), &entry.stamp))
        .map(|entry| (entry.key().clone(), entry.value().clone()))
        .collect();

    let mut has_changed = false;
    for (path, tried) in wanted {
        has_changed |= reread_one(db, path, tried);
    }
    has_changed
}

fn reread_one(db: &mut Database, path: PathBuf, old: Tried) -> bool {
    let stamp = Stamp::of(&path);
    let open_text = db.files().open.get(stamp.real_path());
    if open_text == old.open_text && old.stamp.still_holds(&stamp) {
        return false;
    }

    let content = load(&path, &stamp, open_text.clone());
    let tried = Tried {
        input: old.input,
        stamp,
        open_text,
    };
    db.files().tried.0.insert(path, tried);

    let has_changed = *old.input.content(db) != content;
    if has_changed {
        let _old_content = old.input.set_content(db).to(content);
    }
    has_changed
}

impl Database {
    /// Every path that an `#include` has tried.
    pub fn header_paths(&self) -> Vec<PathBuf> {
        let tried = self.files().tried.0.iter();
        tried.map(|entry| entry.key().clone()).collect()
    }

    pub fn tried_paths(&self) -> TriedPaths {
        self.files().tried.clone()
    }
}
