//! Where `#include <…>` looks. The order is gcc's:
//!
//! 1. the folders of `-I`;
//! 2. those of `-isystem`;
//! 3. those of the cross gcc;
//! 4. those of `-idirafter`.
//!
//! A header such as `<stdarg.h>` belongs to the compiler. So glassc's built-in folder takes the
//! place of gcc's own, which moves to the end. If gcc has no C library, the built-in folder has all
//! of glassc's headers.

use std::path::{Path, PathBuf};

use glassc_hir::{BUILT_IN_FOLDER, PreprocessorFlag, normalised, real_path};

use super::request::Request;
use super::toolchain::Toolchain;
use crate::cli::Failure;
use crate::config::Settings;

/// The macros that only a gcc for Linux defines.
const LINUX_MACROS: [&str; 5] = [
    "__linux__",
    "__linux",
    "__gnu_linux__",
    "__unix__",
    "__unix",
];

/// What tells glassc's built-in headers that the machine has no operating system.
const BARE_METAL_MACROS: [&str; 2] = [
    "__GLASSC_PICOLIBC",
    "__GLASSC_BY_LIBRARY(glibc, picolibc)=picolibc",
];

/// The flags that name folders, as the user spelled them.
#[derive(Default)]
pub(super) struct FolderFlags {
    own: Vec<PathBuf>,
    system: Vec<PathBuf>,
    last: Vec<PathBuf>,
    pub(super) sysroot: Option<PathBuf>,
    /// `-nostdinc`.
    pub(super) lacks_standard: bool,
}

impl FolderFlags {
    pub(super) fn take(&mut self, flag: &str, folder: String) {
        let list = match flag {
            "-I" => &mut self.own,
            "-isystem" => &mut self.system,
            _ => &mut self.last,
        };
        list.push(folder.into());
    }
}

pub(super) struct HeaderFolders {
    /// In the order of the search.
    folders: Vec<Folder>,
    /// Whether glassc's own headers stand in for those of a C library.
    needs_built_in_library: bool,
    /// Only without a gcc does glassc look into this by itself.
    sysroot: Option<PathBuf>,
    is_for_linux: bool,
}

struct Folder {
    spelling: PathBuf,
    real_path: PathBuf,
    is_system: bool,
}

impl Folder {
    fn new(spelling: &Path, is_system: bool) -> Self {
        Self {
            spelling: spelling.into(),
            real_path: real_path(&absolute(spelling)),
            is_system,
        }
    }

    fn is_gccs_own(&self) -> bool {
        let has = |name| self.real_path.join(name).is_file();
        self.is_system && (has("stdint-gcc.h") || has("syslimits.h"))
    }
}

impl HeaderFolders {
    pub(super) fn find(request: &Request, toolchain: &Toolchain) -> Result<Self, Failure> {
        let flags = &request.folders;
        let description = toolchain.describe()?;
        let (of_gcc, is_for_linux) = match &description {
            Some(gcc) => (system_folders(&gcc.folders), gcc.is_for_linux),
            None => (Vec::new(), !toolchain.is_for_bare_metal),
        };
        let has_library = !of_gcc.iter().all(Folder::is_gccs_own);

        let mut system = system_folders(&flags.system);
        system.extend(of_gcc);
        system.extend(system_folders(&flags.last));

        // As in gcc, a system folder keeps its place even if an `-I` names it too.
        let own = flags.own.iter().map(|folder| Folder::new(folder, false));
        let is_new = |folder: &Folder| !has_folder(&system, folder);
        let mut folders: Vec<_> = own.filter(is_new).collect();
        folders.extend(with_built_in_folder(system));

        Ok(Self {
            folders: without_repeats(folders),
            needs_built_in_library: !has_library && !flags.lacks_standard,
            sysroot: flags.sysroot.clone().filter(|_| description.is_none()),
            is_for_linux,
        })
    }

    /// Makes `settings` search these folders, with the macros that their library expects.
    pub(super) fn apply_to(&self, settings: &mut Settings) {
        settings.include_paths = self.spellings().map(absolute).collect();
        settings.sysroot = self.sysroot.as_deref().map(absolute);

        let mut entries = Vec::new();
        if !self.needs_built_in_library {
            entries.push(PreprocessorFlag::NoStandardFolders.to_string());
        }
        if !self.is_for_linux {
            entries.extend(LINUX_MACROS.map(|name| PreprocessorFlag::Undefine(name).to_string()));
            entries.extend(BARE_METAL_MACROS.map(String::from));
        }
        settings.defines.splice(..0, entries);
    }

    pub(super) fn spellings(&self) -> impl Iterator<Item = &Path> {
        self.folders.iter().map(|folder| folder.spelling.as_path())
    }

    /// Whether the deepest of the folders that hold the header at `real_path` is a system folder.
    pub(super) fn is_system_header(&self, real_path: &Path) -> bool {
        let folders = self.folders.iter();
        let nearest = folders
            .filter(|folder| real_path.starts_with(&folder.real_path))
            .max_by_key(|folder| folder.real_path.components().count());

        real_path.starts_with(BUILT_IN_FOLDER) || nearest.is_some_and(|folder| folder.is_system)
    }
}

fn system_folders(paths: &[impl AsRef<Path>]) -> Vec<Folder> {
    let paths = paths.iter().map(AsRef::as_ref);
    paths.map(|path| Folder::new(path, true)).collect()
}

fn has_folder(folders: &[Folder], wanted: &Folder) -> bool {
    folders
        .iter()
        .any(|folder| folder.real_path == wanted.real_path)
}

fn with_built_in_folder(mut folders: Vec<Folder>) -> Vec<Folder> {
    if let Some(first) = folders.iter().position(Folder::is_gccs_own) {
        let gccs_own: Vec<_> = folders
            .extract_if(.., |folder| folder.is_gccs_own())
            .collect();

        folders.insert(first, Folder::new(BUILT_IN_FOLDER.as_ref(), true));
        folders.extend(gccs_own);
    }
    folders
}

/// `#include_next` would find a header a second time in a folder that is listed twice.
fn without_repeats(folders: Vec<Folder>) -> Vec<Folder> {
    let mut kept = Vec::new();
    for folder in folders {
        if !has_folder(&kept, &folder) {
            kept.push(folder);
        }
    }
    kept
}

fn absolute(path: &Path) -> PathBuf {
    if path == BUILT_IN_FOLDER {
        return path.into();
    }
    normalised(&std::env::current_dir().unwrap_or_default().join(path))
}
