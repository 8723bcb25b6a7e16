//! The choices that decide what a file's text means: its language, its machine, and the flags of
//! the preprocessor.

use std::fmt;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    #[default]
    SysY,
    C,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    /// RV64GC with the lp64d convention.
    #[default]
    Rv64,
    /// RV32IMFD with the ilp32d convention.
    Rv32,
}

impl Target {
    /// The size in bytes of a register, a pointer and a `long`.
    pub fn word_bytes(self) -> u64 {
        match self {
            Self::Rv64 => 8,
            Self::Rv32 => 4,
        }
    }
}

/// What decides the meaning of a file, beside its text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub dialect: Dialect,
    pub target: Target,
    /// The file's own path. An unsaved buffer has none.
    pub path: Option<PathBuf>,
    /// The folders that `-I` names, in order.
    pub include_paths: Vec<PathBuf>,
    /// The folder with a real C library, whose headers replace the built-in ones.
    pub sysroot: Option<PathBuf>,
    /// Each is `NAME`, `NAME=VALUE`, or the text of a [`PreprocessorFlag`].
    pub defines: Vec<String>,
}

/// A flag of gcc's that stands among [`Options::defines`], as text such as `-U DEBUG`. No macro's
/// name starts with a `-`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PreprocessorFlag<'a> {
    /// `-U`: takes back the definitions of this macro that stand before it.
    Undefine(&'a str),
    /// `-include`: a header that is read before the file.
    Include(&'a str),
    /// `-iquote`: a folder in which only `#include "…"` looks.
    QuoteFolder(&'a str),
    /// `-nostdinc`: only the include paths are searched. If [`BUILT_IN_FOLDER`] is one of them, it
    /// has the compiler's headers and not the C library's.
    ///
    /// [`BUILT_IN_FOLDER`]: crate::BUILT_IN_FOLDER
    NoStandardFolders,
}

impl<'a> PreprocessorFlag<'a> {
    /// `None` for a definition.
    pub fn parse(entry: &'a str) -> Option<Self> {
        match entry.split_once(' ').unwrap_or((entry, "")) {
            ("-U", name) => Some(Self::Undefine(name)),
            ("-include", header) => Some(Self::Include(header)),
            ("-iquote", folder) => Some(Self::QuoteFolder(folder)),
            ("-nostdinc", "") => Some(Self::NoStandardFolders),
            _ => None,
        }
    }
}

impl fmt::Display for PreprocessorFlag<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Undefine(name) => write!(f, "-U {name}"),
            Self::Include(header) => write!(f, "-include {header}"),
            Self::QuoteFolder(folder) => write!(f, "-iquote {folder}"),
            Self::NoStandardFolders => write!(f, "-nostdinc"),
        }
    }
}
