//! Reads programs with their settings.

use std::io::{Read, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_hir::{Database, Unit};
use glassc_syntax::MAX_FILE_BYTES;

use super::{Failure, report};
use crate::config::{self, DialectName, Opt, Project, Settings, TargetName};
use crate::ide::{self, diagnostics};

/// The options of every command that reads a program.
#[derive(clap::Args, Clone, Default)]
pub(crate) struct Flags {
    /// Optimisation level [default: 1]
    #[arg(short = 'O', value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(0..=2), overrides_with = "opt")]
    opt: Option<u8>,
    /// The machine to compile for [default: rv64]
    #[arg(long, ignore_case = true)]
    target: Option<TargetName>,
    /// The language [default: by the file's ending, or else sysy]
    #[arg(long, ignore_case = true)]
    dialect: Option<DialectName>,
    /// Look for headers in this folder
    #[arg(short = 'I', value_name = "FOLDER")]
    include_paths: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Take the C library's headers from this folder rather than the built-in ones
    #[arg(long, value_name = "FOLDER")]
    sysroot: Option<PathBuf>,
}

impl Flags {
    /// The flags, completed by the `glassc.toml` that governs `path`.
    pub(crate) fn settings(&self, path: &Path) -> Result<Settings, Failure> {
        let here = std::env::current_dir().unwrap_or_default();
        let mut own = Settings::default();
        (own.opt, own.target, own.dialect) = (
            self.opt.and_then(|level| Opt::try_from(level).ok()),
            self.target,
            self.dialect,
        );
        (own.include_paths, own.defines, own.sysroot) = (
            self.include_paths.clone(),
            self.defines.clone(),
            self.sysroot.clone(),
        );
        if let Some(missing) = self.sysroot.as_ref().filter(|root| !root.is_dir()) {
            return Err(Failure::Usage(format!(
                "the sysroot {} is not a folder",
                missing.display()
            )));
        }
        let Some(project) = glassc_hir::normalised(&here.join(path))
            .parent()
            .and_then(Project::nearest)
        else {
            return Ok(own.relative_to(&here));
        };
        match project.mistakes.first() {
            None => Ok(own.relative_to(&here).or(&project.settings)),
            Some(mistake) => Err(Failure::Usage(format!(
                "{}:{}: {}",
                project.path.display(),
                project.text.line_of(mistake.range.start) + 1,
                mistake.message
            ))),
        }
    }
}

/// A file in a database of its own.
pub(crate) struct Program {
    pub(crate) db: Database,
    pub(crate) unit: Unit,
    pub(crate) settings: Settings,
    /// The path as the user gave it.
    pub(crate) name: String,
}

/// `-` is standard input. Reading stops just past the limit, which the parser then reports.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let mut read = |source: &mut dyn Read| {
        source
            .take(MAX_FILE_BYTES as u64 + 4)
            .read_to_end(&mut bytes)
    };
    let outcome = if path == "-" {
        read(&mut std::io::stdin())
    } else {
        std::fs::File::open(path).and_then(|mut file| read(&mut file))
    };
    outcome
        .map(|_| bytes)
        .map_err(|error| Failure::Usage(format!("cannot read {}: {error}", path.display())))
}

impl Program {
    pub(crate) fn load(path: &Path, flags: &Flags) -> Result<Self, Failure> {
        Self::from_text(path, glassc_hir::decode(&read(path)?), flags)
    }

    /// For a command that ends with its one program: freeing the database would only take time.
    pub(crate) fn load_for_good(path: &Path, flags: &Flags) -> Result<ManuallyDrop<Self>, Failure> {
        Self::load(path, flags).map(ManuallyDrop::new)
    }

    pub(crate) fn from_text(
        path: &Path,
        text: glassc_syntax::Text,
        flags: &Flags,
    ) -> Result<Self, Failure> {
        let settings = flags.settings(path)?;
        let mut db = Database::default();
        let name = if path == "-" {
            Path::new("<stdin>")
        } else {
            path
        };
        let absolute = std::path::absolute(name)
            .map(|path| glassc_hir::normalised(&path))
            .ok();
        let unit = Unit::create(
            &db,
            Arc::new(text),
            settings.options(absolute.as_deref(), None),
        );
        unit.spell_paths(&mut db, name, &flags.include_paths);
        Ok(Self {
            db,
            unit,
            settings,
            name: name.display().to_string(),
        })
    }

    pub(crate) fn file(&self) -> ide::File<'_> {
        ide::File {
            db: &self.db,
            unit: self.unit,
            settings: &self.settings,
            files: &crate::disk::Disk,
        }
    }

    /// Prints the diagnostics to standard error, the warnings only if `with_warnings`, and fails on an error.
    pub(crate) fn verify(&self, with_warnings: bool) -> Result<(), Failure> {
        let mut found = diagnostics::diagnostics(self.file());
        found.retain(|diagnostic| {
            with_warnings || diagnostic.severity == glassc_hir::Severity::Error
        });
        let has_errors = diagnostics::has_errors(&found);
        _ = anstream::stderr().write_all(report::human(self, found).as_bytes());
        if has_errors {
            Err(Failure::Program)
        } else {
            Ok(())
        }
    }
}

/// Each path that is not a folder, and the source files below each that is, in order. Hidden folders are left out.
pub(crate) fn find_sources(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let before = found.len();
        let walk = walkdir::WalkDir::new(path).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        }) {
            let file = entry
                .map_err(|error| Failure::Usage(error.to_string()))?
                .into_path();
            found.extend(
                Some(file).filter(|file| config::dialect_of(file).is_some() && file.is_file()),
            );
        }
        if found.len() == before {
            return Err(Failure::Usage(format!(
                "{} has no .sy, .sysy, .c or .h files",
                path.display()
            )));
        }
    }
    Ok(found)
}
