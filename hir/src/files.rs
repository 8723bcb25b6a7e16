//! The files that `#include`s have tried, as inputs of the database.
//!
//! There is one input for each spelling that was tried, since a link may later lead elsewhere. The header in it
//! carries the file's real path, so `api.h` and the `count.h` that it links to are one file to everything else.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use glassc_syntax::{Header, Parse, Text};
use salsa::{Durability, Setter};

use crate::disk::{self, NoText, Stamp, real_path};
use crate::{Database, Db, Unit};

pub(crate) type Content = Result<Arc<Header>, NoText>;

/// A path that some `#include` has tried, whether or not a file is there.
#[salsa::input]
struct HeaderFile {
    content: Content,
}

#[derive(Clone)]
struct Tried {
    input: HeaderFile,
    stamp: Stamp,
    /// The editor's text, if that was taken in place of the disk's.
    open_text: Option<Arc<Text>>,
}

/// The texts in an editor by their real paths. They hide those on disk. Clones share them.
#[derive(Clone, Default)]
pub struct OpenTexts(Arc<DashMap<PathBuf, Arc<Text>>>);

impl OpenTexts {
    /// A database that has read the file sees the change at its next [`Database::reread_headers`].
    pub fn set(&self, real_path: &Path, text: Option<Arc<Text>>) {
        match text {
            Some(text) => _ = self.0.insert(real_path.into(), text),
            None => _ = self.0.remove(real_path),
        }
    }

    fn get(&self, real_path: &Path) -> Option<Arc<Text>> {
        self.0.get(real_path).map(|text| text.clone())
    }
}

/// The paths that one database has tried. A clone follows it, and unlike a snapshot it holds up no change.
#[derive(Clone, Default)]
pub struct TriedPaths(Arc<DashMap<PathBuf, Tried>>);

impl TriedPaths {
    pub fn contains(&self, real_path: &Path) -> bool {
        self.0
            .iter()
            .any(|tried| tried.stamp.real_path() == real_path)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn real_paths(&self) -> Vec<PathBuf> {
        self.0
            .iter()
            .map(|tried| tried.stamp.real_path().into())
            .collect()
    }
}

/// What the database keeps outside salsa.
#[derive(Default)]
pub struct Files {
    tried: TriedPaths,
    open: OpenTexts,
    /// The last parse of each unit, which only saves work. The keys matter too: they are the units whose edit a changed
    /// header must end.
    pub(crate) last_parse: DashMap<Unit, Arc<Parse>>,
}

impl Files {
    pub(crate) fn with_open_texts(open: OpenTexts) -> Self {
        Self {
            open,
            ..Self::default()
        }
    }
}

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

pub(crate) fn header_at(db: &dyn Db, path: &Path) -> Content {
    let files = db.files();
    let known = files.tried.0.get(path).map(|tried| tried.input);
    let input = known.unwrap_or_else(|| try_first(db, path));
    input.content(db).clone()
}

fn try_first(db: &dyn Db, path: &Path) -> HeaderFile {
    let files = db.files();
    let stamp = Stamp::of(path);
    let on_disk = load(path, &stamp, None);

    // The entry is locked while the open text is taken. So whoever changes that text and then asks
    // `TriedPaths::contains` either finds the path, or has been in time for this read.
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

impl Database {
    /// Gives the header at `path` an editor's text, or with `None` reads it from disk again.
    /// Returns whether that changed a header that an `#include` has asked for.
    pub fn update_header(&mut self, path: &Path, text: Option<Arc<Text>>) -> bool {
        let real = real_path(path);
        self.files().open.set(&real, text);
        self.reread(|spelling, stamp| spelling == path || stamp.real_path() == real)
    }

    /// Compares every path that was tried with the disk and the open texts. Returns whether a header had changed.
    /// If none has, no snapshot is disturbed.
    pub fn reread_headers(&mut self) -> bool {
        self.reread(|_, _| true)
    }

    /// Every path that an `#include` has tried.
    pub fn header_paths(&self) -> Vec<PathBuf> {
        let tried = self.files().tried.0.iter();
        tried.map(|entry| entry.key().clone()).collect()
    }

    pub fn tried_paths(&self) -> TriedPaths {
        self.files().tried.clone()
    }

    fn reread(&mut self, is_wanted: impl Fn(&Path, &Stamp) -> bool) -> bool {
        // Copied, because a change waits for snapshots, which may need the map.
        let wanted: Vec<_> = (self.files().tried.0.iter())
            .filter(|entry| is_wanted(entry.key(), &entry.stamp))
            .map(|entry| (entry.key().clone(), entry.value().clone()))
            .collect();

        let mut has_changed = false;
        for (path, tried) in wanted {
            has_changed |= self.reread_one(path, tried);
        }

        if has_changed {
            let parsed = self.files().last_parse.iter();
            let units: Vec<_> = parsed.map(|entry| *entry.key()).collect();
            for unit in units {
                unit.end_edit(self);
            }
        }
        has_changed
    }

    fn reread_one(&mut self, path: PathBuf, old: Tried) -> bool {
        let stamp = Stamp::of(&path);
        let open_text = self.files().open.get(stamp.real_path());
        if open_text == old.open_text && old.stamp.still_holds(&stamp) {
            return false;
        }

        let content = load(&path, &stamp, open_text.clone());
        let tried = Tried {
            input: old.input,
            stamp,
            open_text,
        };
        self.files().tried.0.insert(path, tried);

        let has_changed = *old.input.content(self) != content;
        if has_changed {
            _ = old.input.set_content(self).to(content);
        }
        has_changed
    }
}
