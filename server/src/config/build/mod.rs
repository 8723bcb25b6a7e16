//! The flags with which a project's own build compiles a C file.
//!
//! They come from the nearest `compile_commands.json` or `compile_flags.txt`, as clangd's do. These
//! files are only read: the compiler that they name is never run.
//!
//! - `commands` reads the two formats, and finds the command for a file.
//! - `flags` turns a command's words into settings.

mod commands;
mod flags;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glassc_hir::Stamp;
use rustc_hash::FxHashMap;

use self::commands::Commands;
pub(crate) use self::flags::GccCommand;
use super::{DialectName, Settings, dialect_of};

/// What is looked for in each folder, in this order.
pub(super) const NAMES: [&str; 3] = [
    "compile_commands.json",
    "build/compile_commands.json",
    "compile_flags.txt",
];

/// A database may be many megabytes long, and is asked about every file. So it is kept.
static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);

/// A `compile_commands.json` or a `compile_flags.txt`.
pub(crate) struct BuildFile {
    path: PathBuf,
    /// The folder whose files it governs.
    pub(crate) root: PathBuf,
}

impl BuildFile {
    /// The one that governs a C file or a header. Other files have none.
    pub(crate) fn of(file: &Path) -> Option<Self> {
        if dialect_of(file) != Some(DialectName::C) {
            return None;
        }

        file.ancestors().skip(1).find_map(|root| {
            let mut paths = NAMES.iter().map(|name| root.join(name));
            Some(Self {
                path: paths.find(|path| path.is_file())?,
                root: root.into(),
            })
        })
    }

    fn commands(&self) -> Result<Arc<Commands>, String> {
        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        let commands = cache.read(&self.path);
        commands.map_err(|reason| format!("{} is ignored: {reason}", self.path.display()))
    }
}

impl Settings {
    /// What the build says about `file`, as far as glassc can read it.
    pub(crate) fn from_build(file: &Path) -> Self {
        let commands = BuildFile::of(file).and_then(|build| build.commands().ok());
        commands.map_or_else(Self::default, |commands| {
            commands.command_for(file).settings
        })
    }

    /// A message for the user, if [`Self::from_build`] has to leave something out.
    pub(crate) fn build_warning(file: &Path) -> Option<String> {
        let build = BuildFile::of(file)?;
        let faults = match build.commands() {
            Ok(commands) => commands.command_for(file).faults,
            Err(message) => return Some(message),
        };

        let fault = faults.first()?;
        Some(format!(
            "a flag in {} is ignored: {fault}",
            build.path.display()
        ))
    }
}

#[derive(Default)]
struct Cache {
    files: FxHashMap<PathBuf, Cached>,
    hasher: RandomState,
}

struct Cached {
    stamp: Stamp,
    /// The stamp of a file that was just written proves nothing. The hash of its bytes does.
    hash: u64,
    commands: Result<Arc<Commands>, String>,
}

impl Cache {
    fn read(&mut self, path: &Path) -> Result<Arc<Commands>, String> {
        let stamp = Stamp::of(path);
        let old = self.files.get(path);
        if let Some(old) = old
            && old.stamp.still_holds(&stamp)
        {
            return old.commands.clone();
        }

        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
        let hash = self.hasher.hash_one(&bytes);
        let commands = match old {
            Some(old) if old.hash == hash => old.commands.clone(),
            _ => Commands::parse(path, &glassc_hir::decode(&bytes)).map(Arc::new),
        };

        let cached = Cached {
            stamp,
            hash,
            commands: commands.clone(),
        };
        self.files.insert(path.into(), cached);
        commands
    }
}
