//! The codes of the diagnostics that only lexers have.

use super::Code;

pub(super) const ALL: &[Code] = &[HIDDEN_RULE, SURPRISING_PATTERN, UNKNOWN_TOKEN];

pub(crate) const HIDDEN_RULE: Code = Code::warning(
    "hidden-rule",
    "A lexer rule that can never match, because earlier rules match all its texts.",
)
.fading();

pub(crate) const SURPRISING_PATTERN: Code = Code::warning(
    "surprising-pattern",
    "A pattern that flex does not read as it looks, such as a Chinese character in a class.",
);

pub(crate) const UNKNOWN_TOKEN: Code = Code::warning(
    "unknown-token",
    "A token that the lexer returns, and that its grammar lacks.",
);
