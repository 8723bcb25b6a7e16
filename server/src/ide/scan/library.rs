//! Tells the library's headers from the program's own files.

use std::path::{Path, PathBuf};

use glassc_hir::{BUILT_IN_FOLDER, Options};

use crate::ide::File;
use crate::ide::file_system::FileSystem;

/// The files that come with glassc or with the sysroot. An edit never changes them.
#[derive(Clone)]
pub(crate) struct Library {
    /// A real path, since the paths of headers are real.
    sysroot: Option<PathBuf>,
}

impl Library {
    pub(crate) fn new(files: &dyn FileSystem, options: &Options) -> Self {
        let sysroot = options.sysroot.as_deref();
        Self {
            sysroot: sysroot.map(|path| files.real_path(path)),
        }
    }

    pub(crate) fn of(file: File) -> Self {
        Self::new(file.files, file.options())
    }

    pub(crate) fn holds(&self, path: &Path) -> bool {
        let sysroot = self.sysroot.as_deref();
        path.starts_with(BUILT_IN_FOLDER) || sysroot.is_some_and(|root| path.starts_with(root))
    }
}
