//! The choices of style that decide where a line starts: at a brace, an `else` or a `case`.

use super::plan::Gap;

#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    pub(super) braces: Braces,
    /// Whether `case` is one level deeper than its `switch`.
    pub(super) indents_cases: bool,
}

/// With clang-format's names. Each starts more lines than the one before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Braces {
    #[default]
    Attach,
    /// A function's `{` starts a line.
    Linux,
    /// So does every `else`.
    Stroustrup,
    /// So does the `{` of every statement and type.
    Allman,
}

impl Layout {
    pub(super) fn before_function_body(self) -> Gap {
        self.line_from(Braces::Linux)
    }

    /// For an `else` after a `}`.
    pub(super) fn before_else(self) -> Gap {
        self.line_from(Braces::Stroustrup)
    }

    /// For the `{` of a statement or a type.
    pub(super) fn before_brace(self) -> Gap {
        self.line_from(Braces::Allman)
    }

    fn line_from(self, style: Braces) -> Gap {
        if self.braces >= style {
            Gap::Line
        } else {
            Gap::Attach
        }
    }
}
