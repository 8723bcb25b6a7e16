//! Settings. They come from four sources, and the first that gives a value wins:
//!
//! 1. a flag on the command line (`cli::flags`)
//! 2. the editor's settings (`editor`)
//! 3. the nearest `glassc.toml` (`project`)
//! 4. the flags of the project's own build (`build`)
//!
//! Each source gives one [`Settings`], and [`Settings::or`] combines them. `values` has the types
//! of the single settings, and `code_flags` reads the flags of gcc that change the code.

mod build;
mod code_flags;
mod editor;
mod level;
mod project;
mod target_name;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glassc_backend::Level;
use glassc_hir::{
    CodeOptions, Db, Dialect, Goal, Options, PreprocessorFlag, Severity, Target, Unit,
};
use glassc_syntax::Text;
use serde::Deserialize;

pub(crate) use self::build::BuildFile;
pub(crate) use self::build::GccCommand;
pub(crate) use self::code_flags::CodeFlags;
pub(crate) use self::level::Opt;
pub(crate) use self::project::{FILE_NAME, Mistake, Project};
pub(crate) use self::target_name::TargetName;
pub(crate) use self::values::{DialectName, FormatSettings, HintKind, RegisterLimit};
use self::values::{WarningCode, WarningLevel};
use crate::codes::Code;

/// One source's settings. What it leaves out, the next source decides.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Settings {
    pub(crate) dialect: Option<DialectName>,
    pub(crate) target: Option<TargetName>,
    pub(crate) flags: CodeFlags,
    #[serde(alias = "level")]
    pub(crate) opt: Option<Opt>,
    pub(crate) registers: Option<RegisterLimit>,
    #[serde(alias = "include-paths", alias = "include_paths")]
    pub(crate) include_paths: Vec<PathBuf>,
    pub(crate) defines: Vec<String>,
    pub(crate) sysroot: Option<PathBuf>,
    /// A header with a course's own functions, which is read before each SysY file.
    pub(crate) library: Option<PathBuf>,
    warnings: BTreeMap<WarningCode, WarningLevel>,
    pub(crate) format: FormatSettings,
    hints: BTreeMap<HintKind, bool>,
}

impl Settings {
    /// Fills what these settings leave out from `weaker`. Lists are joined.
    pub(crate) fn or(mut self, weaker: &Self) -> Self {
        self.dialect = self.dialect.or(weaker.dialect);
        self.target = self.target.or(weaker.target.clone());
        self.flags = self.flags.or(&weaker.flags);
        self.opt = self.opt.or(weaker.opt);
        self.registers = self.registers.or(weaker.registers);
        self.sysroot = self.sysroot.or(weaker.sysroot.clone());
        self.library = self.library.or(weaker.library.clone());
        self.format = self.format.or(weaker.format);

        // The first folder that has a header wins, but the last definition of a macro does.
        self.include_paths.extend_from_slice(&weaker.include_paths);
        self.defines.splice(..0, weaker.defines.iter().cloned());

        for (&code, &level) in &weaker.warnings {
            self.warnings.entry(code).or_insert(level);
        }
        for (&kind, &is_shown) in &weaker.hints {
            self.hints.entry(kind).or_insert(is_shown);
        }
        self
    }

    /// A header's settings, with the flags of the file that includes it.
    pub(crate) fn with_flags_of(self, includer: Self) -> Self {
        Self {
            target: includer.target,
            flags: includer.flags,
            opt: includer.opt,
            include_paths: includer.include_paths,
            defines: includer.defines,
            sysroot: includer.sysroot,
            ..self
        }
    }

    /// Lets `-march` and `-mabi` among the flags decide the target. Each source does this by itself,
    /// so that a stronger source's target replaces both.
    pub(crate) fn settle_target(&mut self) -> Result<(), String> {
        self.target = self.flags.take_target(self.target.clone())?;
        Ok(())
    }

    /// Makes relative paths start at `folder`.
    pub(crate) fn relative_to(mut self, folder: &Path) -> Self {
        let single_paths = self.sysroot.iter_mut().chain(&mut self.library);
        for path in self.include_paths.iter_mut().chain(single_paths) {
            *path = folder.join(&*path);
        }
        self
    }

    pub(crate) fn opt(&self) -> Opt {
        self.opt.unwrap_or_default()
    }

    pub(crate) fn level(&self) -> Level {
        self.opt().level()
    }

    /// `language` is an editor's language id, which counts where the file's ending says nothing.
    pub(crate) fn options(&self, path: Option<&Path>, language: Option<&str>) -> Options {
        let dialect = match self.dialect.or(path.and_then(dialect_of)) {
            Some(DialectName::C) => Dialect::C,
            None if language == Some("c") => Dialect::C,
            Some(DialectName::Sysy) | None => Dialect::SysY,
        };

        let mut defines = self.defines.clone();
        if let (Dialect::SysY, Some(header)) = (dialect, &self.library) {
            defines.push(PreprocessorFlag::Include(&header.to_string_lossy()).to_string());
        }

        Options {
            dialect,
            target: self
                .target
                .as_ref()
                .map_or(Target::default(), |name| name.0.target()),
            path: path.map(Path::to_path_buf),
            include_paths: self.include_paths.clone(),
            sysroot: self.sysroot.clone(),
            defines,
        }
    }

    /// The machine, and the flags that change the code.
    pub(crate) fn code_options(&self) -> CodeOptions {
        self.code_options_for(self.target.clone().unwrap_or_default(), self.opt().goal())
    }

    /// The same flags on another machine, or with another goal.
    pub(crate) fn code_options_for(
        &self,
        TargetName(machine): TargetName,
        goal: Goal,
    ) -> CodeOptions {
        let mut options = self.flags.options(machine);
        options.goal = goal;
        options
    }

    /// A unit for the file at `path`, as these settings compile it.
    pub(crate) fn unit(&self, db: &dyn Db, text: Arc<Text>, path: Option<&Path>) -> Unit {
        let options = self.options(path, None);
        Unit::create_for(db, text, options, self.code_options(), None)
    }

    /// The severity that the user wants, or `None` for silence.
    pub(crate) fn severity(&self, code: impl Into<Code>, usual: Severity) -> Option<Severity> {
        // An error cannot be turned down, because the program cannot be compiled with it.
        if usual == Severity::Error {
            return Some(usual);
        }

        match self.warnings.get(&WarningCode(code.into())) {
            None => Some(usual),
            Some(WarningLevel::Off) => None,
            Some(WarningLevel::Hint) => Some(Severity::Hint),
            Some(WarningLevel::Warning) => Some(Severity::Warning),
            Some(WarningLevel::Error) => Some(Severity::Error),
        }
    }

    pub(crate) fn shows(&self, kind: HintKind) -> bool {
        let by_default = !matches!(kind, HintKind::Conversions | HintKind::Live);
        self.hints.get(&kind).copied().unwrap_or(by_default)
    }
}

/// Every path at which a file, if there were one, could give `source` its settings.
pub(crate) fn files_with_settings_for(source: &Path) -> impl Iterator<Item = PathBuf> {
    source.ancestors().skip(1).flat_map(|folder| {
        let names = build::NAMES.into_iter().chain([FILE_NAME]);
        names.map(|name| folder.join(name))
    })
}

/// The dialect that a file's ending implies. A file without one is not a source file.
pub(crate) fn dialect_of(path: &Path) -> Option<DialectName> {
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "sy" | "sysy" => Some(DialectName::Sysy),
        "c" | "h" => Some(DialectName::C),
        _ => None,
    }
}
