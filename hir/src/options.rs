//! The choices that decide what a file's text means: its language, its machine, and the flags of
//! the preprocessor.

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
    /// Each is `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
}
