//! The files that a rename looks at.
//!
//! It compiles them afresh, so it sees each as it is in the editor or on the disk. It can also
//! compile a copy with some changes, and the user's files stay as they are.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use dashmap::DashMap;
use glassc_hir::{Database, Location, Unit};
use glassc_syntax::{FileRange, Header, Name, Text};
use rustc_hash::FxHashSet;
use salsa::Database as _;

use super::source::{Change, Source, Spot};
use crate::config::Settings;
use crate::ide::File;
use crate::ide::file_system::Listing;
use crate::ide::scan::{Library, Scan, Word};
use crate::ide::workspace::Workspace;

/// A file that a source reads, with the places in it that spell the two names.
pub(super) struct Scanned {
    pub(super) path: Arc<Path>,
    pub(super) scan: Scan,
    pub(super) old_words: Vec<Word>,
    pub(super) new_words: Vec<Word>,
}

impl Scanned {
    pub(super) fn spot(&self, range: FileRange) -> Spot {
        Spot {
            path: self.path.clone(),
            range,
        }
    }
}

/// One rename: the two names, and the files around the cursor.
pub(super) struct Project {
    pub(super) old: Name,
    pub(super) new: Name,
    /// The file with the cursor.
    pub(super) home: Source,
    /// Whether a workspace folder or a `glassc.toml` says where the program ends.
    pub(super) has_bounds: bool,
    pub(super) workspace: Workspace,
    listing: OnceLock<Listing>,
    /// Each file as it was first read, before any change to a copy.
    files: DashMap<Arc<Path>, Arc<Scanned>>,
    /// An edit to it cancels the rename.
    asker: Mutex<Database>,
}

impl Project {
    pub(super) fn new(file: File, workspace: &Workspace, old: &str, new: &str) -> Self {
        let bounds = file.path().and_then(|path| workspace.bounds_of(path));
        let home = Source {
            text: file.unit.text(file.db).clone(),
            options: file.options().clone(),
            code_options: file.unit.code_options(file.db).clone(),
            library: Library::of(file),
            spelling: None,
        };

        Self {
            old: old.into(),
            new: new.into(),
            home,
            has_bounds: bounds.is_some(),
            workspace: workspace.around(file),
            listing: OnceLock::new(),
            files: DashMap::new(),
            asker: file.db.clone().into(),
        }
    }

    pub(super) fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| self.workspace.listing())
    }

    /// A file that [`Self::files_read`] has met.
    pub(super) fn file(&self, path: &Path) -> Arc<Scanned> {
        let found = self.files.get(path);
        found.expect("a spot lies in a file that was read").clone()
    }

    pub(super) fn remember(&self, path: &Arc<Path>, text: &Arc<Text>) -> Arc<Scanned> {
        let scan_file = || {
            let scan = Scan::new(text.clone());
            Arc::new(Scanned {
                path: path.clone(),
                old_words: scan.words(&self.old),
                new_words: scan.words(&self.new),
                scan,
            })
        };
        let entry = self.files.entry(path.clone());
        entry.or_insert_with(scan_file).clone()
    }

    /// The source and its headers, each once.
    pub(super) fn files_read(&self, source: &Source, file: File) -> Vec<Arc<Scanned>> {
        let mut seen = FxHashSet::from_iter([source.path()]);
        let mut files = vec![self.remember(&source.path(), &source.text)];

        for (_, header, _) in file.parse().headers() {
            if seen.insert(header.path.clone()) {
                files.push(self.remember(&header.path, &header.text));
            }
        }
        files
    }

    pub(super) fn location(&self, spot: &Spot) -> Location {
        let header = Header {
            path: spot.path.clone(),
            text: self.file(&spot.path).scan.text().clone(),
        };
        Location {
            header: (!spot.path.as_os_str().is_empty()).then(|| Arc::new(header)),
            range: spot.range,
        }
    }

    /// The file's path as a message gives it.
    pub(super) fn name_of(&self, path: &Path) -> String {
        let mut roots = self.workspace.roots.iter();
        let below_root = roots.find_map(|root| path.strip_prefix(root).ok());
        below_root.unwrap_or(path).display().to_string()
    }

    /// Such as "line 3", or "line 3 of lib/list.c" in another file than the cursor's.
    pub(super) fn describe(&self, spot: &Spot) -> String {
        let text = self.file(&spot.path).scan.text().clone();
        let line = text.line_of(spot.range.start) + 1;
        if spot.path == self.home.path() {
            format!("line {line}")
        } else {
            format!("line {line} of {}", self.name_of(&spot.path))
        }
    }

    /// Compiles a copy of `source` with the changes, in a database of its own.
    pub(super) fn compile<R>(
        &self,
        source: &Source,
        changes: &[Change],
        work: impl FnOnce(File) -> R,
    ) -> R {
        if let Ok(asker) = self.asker.lock().map(|asker| asker.clone()) {
            asker.unwind_if_revision_cancelled();
        }

        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for change in changes {
            by_file.entry(&change.spot.path).or_default().push(change);
        }

        let mut db = self.workspace.database();
        let mut own_text = source.text.clone();
        for (path, changes) in by_file {
            let text = Arc::new(changed(self.file(path).scan.text(), changes));
            if *path == source.path() {
                own_text = text.clone();
            }
            db.update_header(path, Some(text));
        }

        let options = source.options.clone();
        let code_options = source.code_options.clone();
        let unit = Unit::create_for(
            &db,
            own_text,
            options,
            code_options,
            source.spelling.clone(),
        );
        work(File {
            db: &db,
            unit,
            settings: &Settings::default(),
            files: &*self.workspace.files,
        })
    }
}

/// The text after the changes. Of two that overlap, the one that starts first holds.
fn changed(text: &str, mut changes: Vec<&Change>) -> Text {
    changes.sort();

    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for change in changes {
        let range = change.spot.range.bytes();
        if range.start >= done {
            result.extend([&text[done..range.start], &change.text]);
            done = range.end;
        }
    }
    Text::new(result + &text[done..])
}
