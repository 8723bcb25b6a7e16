//! A run that an editor starts.
//!
//! The server never runs a program. It saves the buffer and its settings in a temporary folder, and tells the editor
//! a command to run in a terminal. That process keeps a profile in the folder up to date, so it can be stopped in
//! any way, and the server reads the profile when the editor says that the run is over.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_hir::{Database, Db, Dialect, Options, Target, Unit};
use glassc_syntax::Text;
use serde::{Deserialize, Serialize};

use super::Profile;
use super::cleanup::PrivateFolder;

const ORDER: &str = "order.json";
const PROFILE: &str = "profile.json";

/// Where the program's standard input comes from.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Input {
    Terminal,
    /// The `.in` file beside the program.
    File,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    text: String,
    is_sysy: bool,
    is_rv64: bool,
    path: Option<PathBuf>,
    include_paths: Vec<PathBuf>,
    sysroot: Option<PathBuf>,
    defines: Vec<String>,
    pub(crate) input: Option<PathBuf>,
}

impl Order {
    pub(crate) fn read(folder: &Path) -> io::Result<Self> {
        Ok(serde_json::from_slice(&std::fs::read(folder.join(ORDER))?)?)
    }

    /// How messages call the file. The editor runs the command in the file's folder.
    pub(crate) fn name(&self) -> String {
        self.path
            .as_deref()
            .and_then(Path::file_name)
            .map_or("untitled".into(), |name| name.display().to_string())
    }

    pub(crate) fn unit(self, db: &Database) -> Unit {
        let Self {
            text,
            is_sysy,
            is_rv64,
            path,
            include_paths,
            sysroot,
            defines,
            ..
        } = self;
        let dialect = if is_sysy { Dialect::SysY } else { Dialect::C };
        let target = if is_rv64 { Target::Rv64 } else { Target::Rv32 };
        Unit::create(
            db,
            Arc::new(Text::new(text)),
            Options {
                dialect,
                target,
                path,
                include_paths,
                sysroot,
                defines,
            },
        )
    }
}

/// Replaces the profile in one step, so that a run that is killed leaves a whole one.
pub(super) fn save(folder: &Path, profile: &Profile) -> io::Result<()> {
    let draft = folder.join("draft.json");
    std::fs::write(&draft, serde_json::to_vec(profile)?)?;
    std::fs::rename(draft, folder.join(PROFILE))
}

/// What the editor must run.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Launch {
    command: [PathBuf; 3],
    cwd: Option<PathBuf>,
    input_file: Option<PathBuf>,
}

pub(crate) struct Job {
    folder: PrivateFolder,
    text: Arc<Text>,
    launch: Launch,
}

impl Job {
    /// Without a choice of input, the `.in` file is used if there is one.
    pub(crate) fn prepare(db: &dyn Db, unit: Unit, input: Option<Input>) -> io::Result<Self> {
        let Options {
            dialect,
            target,
            path,
            include_paths,
            sysroot,
            defines,
        } = unit.options(db).clone();
        let beside = path
            .as_ref()
            .map(|path| path.with_extension("in"))
            .filter(|file| file.is_file());
        if input == Some(Input::File) && beside.is_none() {
            return Err(io::Error::other(
                "there is no `.in` file beside the program",
            ));
        }
        let input = beside.filter(|_| input != Some(Input::Terminal));
        let (folder, text) = (PrivateFolder::new("glassc-run")?, unit.text(db).clone());
        let launch = Launch {
            command: [
                std::env::current_exe()?,
                "run-job".into(),
                folder.path().into(),
            ],
            cwd: path
                .as_deref()
                .and_then(Path::parent)
                .filter(|parent| parent.is_dir())
                .map(Path::to_path_buf),
            input_file: input.clone(),
        };
        let (is_sysy, is_rv64) = (dialect == Dialect::SysY, target == Target::Rv64);
        let order = Order {
            text: text.to_string(),
            is_sysy,
            is_rv64,
            path,
            include_paths,
            sysroot,
            defines,
            input,
        };
        std::fs::write(folder.path().join(ORDER), serde_json::to_vec(&order)?)?;
        Ok(Self {
            folder,
            text,
            launch,
        })
    }

    pub(crate) fn launch(&self) -> Launch {
        self.launch.clone()
    }

    /// `None` if the program never started, or if the text is no longer the one that ran.
    pub(crate) fn finish(&self, text: &Text) -> Option<Profile> {
        let saved = std::fs::read(self.folder.path().join(PROFILE))
            .ok()
            .filter(|_| *text == *self.text)?;
        serde_json::from_slice(&saved).ok()
    }
}
