//! The real file system, behind the interface through which `ide` gets its files.

use std::path::{Path, PathBuf};

use glassc_hir::{Database, Stamp, real_path};
use glassc_syntax::{MAX_FILE_BYTES, Text};
use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

use crate::config::{Project, Settings};
use crate::ide::file_system::{Child, Entry, FileId, FileSystem, Listing};

pub(crate) struct Disk;

impl FileSystem for Disk {
    fn list(&self, roots: &[PathBuf], limit: usize) -> Listing {
        let mut walk = roots.iter().flat_map(|root| walk_visible(root));

        // Resolving a path is slow, so it is done once for each folder.
        let mut real_folders = FxHashMap::default();
        let mut entries = Vec::new();
        for found in walk.by_ref().take(limit) {
            if found.file_type().is_file()
                && let Some(folder) = found.path().parent()
            {
                let real_folder = real_folders
                    .entry(folder.to_owned())
                    .or_insert_with(|| real_path(folder));
                entries.push(entry_in(real_folder, &found));
            }
        }

        Listing {
            entries,
            is_complete: walk.next().is_none(),
        }
    }

    fn children(&self, folder: &Path) -> Vec<Child> {
        let Ok(entries) = folder.read_dir() else {
            return Vec::new();
        };

        let child = |path: PathBuf| Child {
            is_folder: path.is_dir(),
            path,
        };
        entries.flatten().map(|entry| child(entry.path())).collect()
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn read(&self, path: &Path) -> Option<Text> {
        let metadata = path.metadata().ok()?;
        if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES as u64 {
            return None;
        }

        let bytes = std::fs::read(path).ok()?;
        Some(glassc_hir::decode(&bytes))
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        real_path(path)
    }

    #[cfg(unix)]
    fn id(&self, path: &Path) -> Option<FileId> {
        use std::os::unix::fs::MetadataExt;

        let metadata = path.metadata().ok()?;
        Some(FileId {
            device: metadata.dev(),
            inode: metadata.ino(),
        })
    }

    #[cfg(not(unix))]
    fn id(&self, _: &Path) -> Option<FileId> {
        None
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        Some(Stamp::of(path))
    }

    fn is_unchanged(&self, path: &Path, stamp: &Stamp) -> bool {
        stamp.has_same_content(path)
    }

    fn nearest_project(&self, folder: &Path) -> Option<Project> {
        Project::nearest(folder)
    }

    fn build_settings(&self, path: &Path) -> Settings {
        Settings::from_build(path)
    }

    fn new_database(&self) -> Database {
        Database::default()
    }
}

/// The files and folders below `root`, without the hidden ones. The root itself may be hidden.
fn walk_visible(root: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    let is_visible = |found: &DirEntry| {
        found.depth() == 0 || !found.file_name().as_encoded_bytes().starts_with(b".")
    };

    let walk = WalkDir::new(root).follow_links(true);
    walk.into_iter().filter_entry(is_visible).flatten()
}

fn entry_in(real_folder: &Path, file: &DirEntry) -> Entry {
    let spelling = real_folder.join(file.file_name());
    let path = if file.path_is_symlink() {
        real_path(&spelling)
    } else {
        spelling.clone()
    };
    Entry { path, spelling }
}
