//! The options that all commands share, such as `-O2` and `-I`, and the settings that they give.

use std::path::{Path, PathBuf};

use super::Failure;
use crate::config::{DialectName, Opt, Project, Settings, TargetName};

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
    pub(super) include_paths: Vec<PathBuf>,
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
        if let Some(sysroot) = &self.sysroot
            && !sysroot.is_dir()
        {
            let message = format!("the sysroot {} is not a folder", sysroot.display());
            return Err(Failure::Usage(message));
        }

        let here = std::env::current_dir().unwrap_or_default();
        let own = self.own_settings().relative_to(&here);
        let file = glassc_hir::normalised(&here.join(path));
        let Some(project) = file.parent().and_then(Project::nearest) else {
            return Ok(own);
        };

        if let Some(mistake) = project.mistakes.first() {
            let line = project.text.line_of(mistake.range.start) + 1;
            let message = format!("{}:{line}: {}", project.path.display(), mistake.message);
            return Err(Failure::Usage(message));
        }
        Ok(own.or(&project.settings))
    }

    pub(super) fn own_settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.opt = self.opt.and_then(|level| Opt::try_from(level).ok());
        settings.target = self.target;
        settings.dialect = self.dialect;
        settings.include_paths = self.include_paths.clone();
        settings.defines = self.defines.clone();
        settings.sysroot = self.sysroot.clone();
        settings
    }
}
