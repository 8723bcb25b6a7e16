//! Finds the header that an `#include` names. As in gcc, it looks in this order:
//!
//! 1. beside the file that includes it, and in the quote folders, for `#include "…"` only;
//! 2. in the include paths;
//! 3. among the built-in headers;
//! 4. in the sysroot.
//!
//! `-nostdinc` leaves out the last two.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_syntax::Include;
use rustc_hash::FxHashMap;

use super::built_in;
use super::inputs::header_at;
use crate::db::{Content, Db, Unit};
use crate::disk::{BUILT_IN_FOLDER, NoText, normalised, real_path};
use crate::options::{PreprocessorFlag, Target};

/// The search for the headers of one parse.
pub(crate) struct Search<'db> {
    pub(super) db: &'db dyn Db,
    pub(super) unit: Unit,
    /// The path by which each header was last found. As in gcc, a header that was reached through a
    /// symbolic link looks for its own includes beside the link.
    spellings: RefCell<FxHashMap<Arc<Path>, PathBuf>>,
}

impl<'db> Search<'db> {
    pub(crate) fn new(db: &'db dyn Db, unit: Unit) -> Self {
        Self {
            db,
            unit,
            spellings: RefCell::default(),
        }
    }

    /// The path by which the user named the unit's own file.
    pub(super) fn own_spelling(&self) -> Option<&'db Path> {
        let path = self.unit.options(self.db).path.as_deref();
        self.unit.spelling(self.db).as_deref().or(path)
    }

    /// The path by which the file that holds the `#include` was reached.
    pub(super) fn asker(&self, include: &Include) -> Option<PathBuf> {
        let Some(header) = &include.from else {
            return self.own_spelling().map(PathBuf::from);
        };
        let spelling = self.spellings.borrow().get(header).cloned();
        Some(spelling.unwrap_or_else(|| header.to_path_buf()))
    }

    /// The folders in which `#include <…>` looks, in order.
    fn include_folders(&self) -> Vec<PathBuf> {
        let options = self.unit.options(self.db);
        let mut folders = options.include_paths.clone();
        if !self.has_standard_folders() {
            return folders;
        }

        if !folders.iter().any(|folder| folder == BUILT_IN_FOLDER) {
            folders.push(BUILT_IN_FOLDER.into());
        }
        if let Some(root) = &options.sysroot {
            let multiarch = match options.target {
                Target::Rv64 => "riscv64-linux-gnu",
                Target::Rv32 => "riscv32-linux-gnu",
            };
            folders.extend([
                root.join("usr/include").join(multiarch),
                root.join("usr/include"),
                root.join("include"),
            ]);
        }
        folders
    }

    fn has_standard_folders(&self) -> bool {
        let defines = self.unit.options(self.db).defines.iter();
        let mut flags = defines.filter_map(|entry| PreprocessorFlag::parse(entry));
        !flags.any(|flag| flag == PreprocessorFlag::NoStandardFolders)
    }

    /// The folders in which this `#include` looks, in order.
    fn folders_for(&self, include: &Include) -> Vec<PathBuf> {
        let mut folders = self.include_folders();
        let Some(includer) = self.asker(include) else {
            return folders;
        };

        if include.next {
            // `#include_next` goes on after the folder in which the includer was found.
            if let Some(own) = nearest_holder(&folders, &includer) {
                folders.drain(..=own);
            }
        } else if !include.angled
            && let Some(beside) = includer.parent()
        {
            folders.splice(..0, self.quote_folders());
            folders.insert(0, beside.into());
        }
        folders
    }

    /// The folders that `-iquote` names.
    fn quote_folders(&self) -> impl Iterator<Item = PathBuf> {
        let defines = self.unit.options(self.db).defines.iter();
        defines.filter_map(|entry| match PreprocessorFlag::parse(entry)? {
            PreprocessorFlag::QuoteFolder(folder) => Some(folder.into()),
            _ => None,
        })
    }

    /// Whether the search for `include` ends at the unit's own file. That file is not read, so the
    /// answer does not depend on its text.
    pub(super) fn finds_own_file(&self, include: &Include) -> bool {
        let Some(own) = self.own_spelling().map(real_path) else {
            return false;
        };

        // Joining a folder to an absolute name gives that name.
        let name = include.name.as_str();
        for folder in self.folders_for(include) {
            if real_path(&folder.join(name)) == own {
                return true;
            }
            if !matches!(self.look_in(&folder, name), Err(NoText::Missing)) {
                return false;
            }
        }
        false
    }

    /// The header that `include` names. The first file of that name ends the search, even if it
    /// cannot be read.
    pub(super) fn first_match(&self, include: &Include) -> Content {
        let name = include.name.as_str();
        if Path::new(name).is_absolute() {
            return self.on_disk(name.into());
        }

        for folder in self.folders_for(include) {
            match self.look_in(&folder, name) {
                Err(NoText::Missing) => continue,
                found => return found,
            }
        }
        Err(NoText::Missing)
    }

    fn look_in(&self, folder: &Path, name: &str) -> Content {
        if folder == Path::new(BUILT_IN_FOLDER) {
            built_in::find(name, self.built_in_set()).ok_or(NoText::Missing)
        } else {
            self.on_disk(folder.join(name))
        }
    }

    fn built_in_set(&self) -> built_in::Set {
        if self.unit.options(self.db).sysroot.is_none() && self.has_standard_folders() {
            built_in::Set::All
        } else if self.unit.code_options(self.db).is_freestanding {
            built_in::Set::Freestanding
        } else {
            built_in::Set::Compiler
        }
    }

    fn on_disk(&self, path: PathBuf) -> Content {
        let header = header_at(self.db, &path)?;

        // Headers that include each other through `..` would otherwise spell ever longer paths.
        let spelling = normalised(&path);
        self.spellings
            .borrow_mut()
            .insert(header.path.clone(), spelling);
        Ok(header)
    }
}

/// The position of the deepest of `folders` that has `file` below it.
fn nearest_holder(folders: &[PathBuf], file: &Path) -> Option<usize> {
    let holders = (0..folders.len()).filter(|&index| file.starts_with(&folders[index]));
    holders.max_by_key(|&index| folders[index].components().count())
}
