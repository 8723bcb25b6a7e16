//! The functions of the C library whose meaning the optimiser knows.
//!
//! A name counts only if the file does not define it, and `-fno-builtin` does not forbid it.

use super::effects::Effects;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LibraryFunction {
    Memcpy,
    Memmove,
    Memset,
    Strlen,
    /// `abs`, for any type.
    Abs,
    /// It compares what its two pointers lead to.
    Comparison,
    /// It returns a pointer into its first argument.
    Search,
}

impl LibraryFunction {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "memcpy" => Self::Memcpy,
            "memmove" => Self::Memmove,
            "memset" => Self::Memset,
            "strlen" => Self::Strlen,
            "abs" | "labs" | "llabs" => Self::Abs,
            "memcmp" | "strcmp" | "strncmp" => Self::Comparison,
            "memchr" | "strchr" | "strrchr" | "strstr" => Self::Search,
            _ => return None,
        })
    }

    pub(crate) fn effects(self) -> Effects {
        let mut effects = Effects::default();
        effects.reads.through_pointers = !matches!(self, Self::Abs | Self::Memset);
        effects.writes.through_pointers =
            matches!(self, Self::Memcpy | Self::Memmove | Self::Memset);
        effects
    }

    /// Whether it neither writes through the argument at this position, nor returns it.
    pub(crate) fn only_reads_through(self, position: usize) -> bool {
        match self {
            Self::Strlen | Self::Comparison => true,
            Self::Memcpy | Self::Memmove => position == 1,
            Self::Memset | Self::Abs | Self::Search => false,
        }
    }
}
