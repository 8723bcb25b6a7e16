//! What the server hands to the process that runs a program for an editor: every text, saved or
//! not, and its options.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_hir::{Database, Dialect, Options, Unit};
use glassc_syntax::Text;
use serde::{Deserialize, Serialize};

use super::simulation::{Assembled, AssemblySource, Includes};
use crate::config::{CodeFlags, Settings, TargetName};

const FILE_NAME: &str = "order.json";

#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    /// The first has `main`.
    pub(crate) files: Vec<OrderedFile>,
    /// Whether there is one file, of assembly. The headers are then the files that it asks for.
    pub(super) is_assembly: bool,
    pub(super) headers: Vec<OrderedHeader>,
    pub(crate) input: Option<PathBuf>,
    /// Whether what belongs on standard error goes to standard output.
    pub(crate) merges_output: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct OrderedFile {
    /// How messages call it.
    pub(crate) name: String,
    text: String,
    is_sysy: bool,
    target: TargetName,
    flags: CodeFlags,
    path: Option<PathBuf>,
    include_paths: Vec<PathBuf>,
    sysroot: Option<PathBuf>,
    defines: Vec<String>,
    library: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct OrderedHeader {
    pub(super) path: PathBuf,
    pub(super) text: String,
}

impl Order {
    pub(super) fn new(files: Vec<OrderedFile>, headers: &BTreeMap<&Path, &Arc<Text>>) -> Self {
        let header = |(&path, text): (&&Path, &&Arc<Text>)| OrderedHeader {
            path: path.into(),
            text: text.to_string(),
        };

        Self {
            files,
            is_assembly: false,
            headers: headers.iter().map(header).collect(),
            input: None,
            merges_output: false,
        }
    }

    pub(crate) fn read(folder: &Path) -> io::Result<Self> {
        let json = std::fs::read(folder.join(FILE_NAME))?;
        Ok(serde_json::from_slice(&json)?)
    }

    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        std::fs::write(folder.join(FILE_NAME), serde_json::to_vec(self)?)
    }

    /// A database in which the headers have the texts that the server saw.
    pub(crate) fn database(&self) -> Database {
        let mut db = Database::default();
        for header in &self.headers {
            db.update_header(&header.path, Some(Arc::new(Text::new(header.text.clone()))));
        }
        db
    }

    /// The program, if it is in assembly.
    pub(crate) fn assembled(&self) -> Option<Assembled> {
        let file = self.files.first().filter(|_| self.is_assembly)?;
        let source = AssemblySource {
            name: file.name.clone(),
            path: file.path.clone(),
            text: Arc::new(Text::new(file.text.clone())),
        };

        let includes = Includes {
            folders: &file.include_paths,
            read: &|path| {
                let header = self.headers.iter().find(|header| header.path == path)?;
                Some(Arc::new(Text::new(header.text.clone())))
            },
        };
        let mut assembled = Assembled::new(vec![source], Some(&file.target.0), &includes);

        let mut settings = Settings::default();
        settings.library = file.library.clone();
        settings.include_paths = file.include_paths.clone();
        assembled.add_course_library(&settings);
        Some(assembled)
    }
}

impl OrderedFile {
    pub(super) fn new(name: String, text: &Text, options: Options, settings: &Settings) -> Self {
        Self {
            name,
            text: text.to_string(),
            is_sysy: options.dialect == Dialect::SysY,
            target: settings.target.clone().unwrap_or_default(),
            flags: settings.flags.clone(),
            path: options.path,
            include_paths: options.include_paths,
            sysroot: options.sysroot,
            defines: options.defines,
            library: settings.library.clone(),
        }
    }

    pub(crate) fn unit(&self, db: &Database) -> Unit {
        let code_options = self.flags.options(self.target.0.clone());
        let options = Options {
            dialect: if self.is_sysy {
                Dialect::SysY
            } else {
                Dialect::C
            },
            target: code_options.machine.target(),
            path: self.path.clone(),
            include_paths: self.include_paths.clone(),
            sysroot: self.sysroot.clone(),
            defines: self.defines.clone(),
        };

        let text = Arc::new(Text::new(self.text.clone()));
        Unit::create_for(db, text, options, code_options, None)
    }
}
