//! The options that all commands share, such as `-O2` and `-I`, and the settings that they give.

use std::path::{Path, PathBuf};

use super::Failure;
use crate::config::{DialectName, Opt, Project, Settings, TargetName};

/// The options of every command that reads a program.
#[derive(clap::Args, Clone, Default)]
pub(crate) struct Flags {
    /// Optimisation level: 3 is for speed at any size, and s for small code [default: 1]
    #[arg(short = 'O', value_name = "LEVEL", overrides_with = "opt")]
    pub(super) opt: Option<Opt>,
    /// The machine to compile for: rv64, rv32, or an ISA string such as rv32imac [default: rv64]
    #[arg(long)]
    pub(super) target: Option<TargetName>,
    /// As in gcc: `-march=…`, `-mabi=…`, `-mcmodel=…` or `-mstrict-align`
    #[arg(short = 'm', value_name = "FLAG")]
    machine_flags: Vec<String>,
    /// As in gcc: `-fPIC`, `-ffreestanding`, `-fsigned-char`, `-ffunction-sections` and others
    #[arg(short = 'f', value_name = "FLAG")]
    code_flags: Vec<String>,
    /// As in gcc: `-std=c99`
    #[arg(short = 's', value_name = "td=STANDARD")]
    standard_flags: Vec<String>,
    /// The language [default: by the file's ending, or else sysy]
    #[arg(long, ignore_case = true)]
    pub(super) dialect: Option<DialectName>,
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
        let own = self.own_settings()?.relative_to(&here);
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

    pub(super) fn own_settings(&self) -> Result<Settings, Failure> {
        let mut settings = Settings::default();
        settings.opt = self.opt;
        settings.target = self.target.clone();
        settings.dialect = self.dialect;
        settings.include_paths = self.include_paths.clone();
        settings.defines = self.defines.clone();
        settings.sysroot = self.sysroot.clone();

        settings.flags = self.gcc_flags().try_into().map_err(Failure::Usage)?;
        settings.settle_target().map_err(Failure::Usage)?;
        Ok(settings)
    }

    /// The words that clap has cut after their first letter, whole again.
    fn gcc_flags(&self) -> Vec<String> {
        let groups = [
            ('m', &self.machine_flags),
            ('f', &self.code_flags),
            ('s', &self.standard_flags),
        ];

        let mut words = Vec::new();
        for (letter, rests) in groups {
            words.extend(rests.iter().map(|rest| format!("-{letter}{rest}")));
        }
        words
    }
}
