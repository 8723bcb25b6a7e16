//! A source file that a command has read, with its settings and its database.

use std::io::{Read, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_hir::{Database, Severity, Unit};
use glassc_syntax::MAX_FILE_BYTES;

use super::{Failure, Flags, report};
use crate::config::Settings;
use crate::ide;
use crate::languages::{self, Diagnostic, Language};

/// A file in a database of its own.
pub(crate) struct Program {
    pub(crate) db: Database,
    pub(crate) unit: Unit,
    pub(crate) language: &'static dyn Language,
    pub(crate) settings: Settings,
    /// The path as the user gave it.
    pub(crate) name: String,
}

impl Program {
    /// Takes only C and SysY.
    pub(crate) fn load(path: &Path, flags: &Flags) -> Result<Self, Failure> {
        require_compiled(path, flags)?;
        Self::from_text(path, glassc_hir::decode(&read(path)?), flags)
    }

    /// For a command that ends with its one program: freeing the database would only take time.
    pub(crate) fn load_for_good(path: &Path, flags: &Flags) -> Result<ManuallyDrop<Self>, Failure> {
        Self::load(path, flags).map(ManuallyDrop::new)
    }

    /// The same, for a file in any language.
    pub(crate) fn load_any(path: &Path, flags: &Flags) -> Result<ManuallyDrop<Self>, Failure> {
        Self::from_text(path, glassc_hir::decode(&read(path)?), flags).map(ManuallyDrop::new)
    }

    pub(crate) fn from_text(
        path: &Path,
        text: glassc_syntax::Text,
        flags: &Flags,
    ) -> Result<Self, Failure> {
        let settings = flags.settings(path)?;
        let language = languages::within_limit(language_of(path, flags), &text);

        Ok(Self {
            language,
            ..Self::with_settings(path, text, settings, &flags.include_paths)
        })
    }

    /// A C or SysY file, which no `glassc.toml` governs. `folders` are the first of the include
    /// paths, as the user spelled them.
    pub(crate) fn with_settings(
        path: &Path,
        text: glassc_syntax::Text,
        settings: Settings,
        folders: &[PathBuf],
    ) -> Self {
        let name = if path == "-" {
            Path::new("<stdin>")
        } else {
            path
        };
        let absolute = std::path::absolute(name)
            .map(|path| glassc_hir::normalised(&path))
            .ok();

        let mut db = Database::default();
        let unit = settings.unit(&db, Arc::new(text), absolute.as_deref());
        unit.spell_paths(&mut db, name, folders);

        Self {
            db,
            unit,
            language: languages::DEFAULT,
            settings,
            name: name.display().to_string(),
        }
    }

    pub(crate) fn file(&self) -> ide::File<'_> {
        ide::File {
            db: &self.db,
            unit: self.unit,
            settings: &self.settings,
            files: &crate::disk::Disk,
        }
    }

    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        languages::diagnostics(self.language, self.file())
    }

    /// Prints the diagnostics from `lowest` severity up to standard error. Fails if one is an
    /// error.
    pub(crate) fn verify(&self, lowest: Severity) -> Result<(), Failure> {
        let mut found = self.diagnostics();
        found.retain(|diagnostic| diagnostic.severity >= lowest);
        let has_errors = languages::has_errors(&found);

        _ = anstream::stderr().write_all(report::human(self, found).as_bytes());
        if has_errors {
            Err(Failure::Program)
        } else {
            Ok(())
        }
    }
}

/// The file's ending decides, unless `--dialect` says that it is C or SysY.
fn language_of(path: &Path, flags: &Flags) -> &'static dyn Language {
    let named = languages::of(path).filter(|_| flags.dialect.is_none());
    named.unwrap_or(languages::DEFAULT)
}

/// Refuses a file in another language, for the commands that work only on C and SysY.
pub(crate) fn require_compiled(path: &Path, flags: &Flags) -> Result<(), Failure> {
    let language = language_of(path, flags);
    if language.is_compiled() {
        return Ok(());
    }

    Err(Failure::Usage(format!(
        "{} is {}, but this command is for C and SysY; `glassc check` and `glassc show` take it",
        path.display(),
        language.noun()
    )))
}

/// `-` is standard input. Reading stops just past the limit, which the parser then reports.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let outcome = if path == "-" {
        read_limited(std::io::stdin())
    } else {
        std::fs::File::open(path).and_then(read_limited)
    };
    outcome.map_err(|error| Failure::Usage(format!("cannot read {}: {error}", path.display())))
}

fn read_limited(source: impl Read) -> std::io::Result<Vec<u8>> {
    // A file that is too large must still be so without its byte order mark.
    let limit = MAX_FILE_BYTES + "\u{feff}".len() + 1;

    let mut bytes = Vec::new();
    source.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
