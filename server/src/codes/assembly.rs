//! The codes of the diagnostics that only assembly has.

use glassc_hir::Severity;

use super::Code;

pub(super) const ALL: &[Code] = &[
    Code::error(
        "unknown-instruction",
        "A word that is no instruction and no macro.",
    ),
    Code::error(
        "unknown-directive",
        "A word with a dot that is no directive.",
    ),
    Code::error(
        "operand",
        "An operand of the wrong kind, or too few or too many.",
    ),
    Code::error(
        "wrong-target",
        "An instruction of RV64 in a program for RV32, or the reverse.",
    ),
    Code::error("immediate-range", "A number that does not fit its field."),
    Code::error("branch-range", "A jump whose target is too far away."),
    Code::error(
        "misaligned",
        "An instruction or a target that is not at a multiple of its size.",
    ),
    Code::error("error-directive", "`.error`, or as a warning, `.warning`."),
    Code::warning(
        "truncated",
        "A number in the data that loses its high bits.",
    ),
    Code::warning("code-in-data", "An instruction in a section for data."),
    UNCHECKED,
    Code {
        severity: Severity::Hint,
        ..Code::warning(
            "far-branch",
            "A branch that becomes two instructions, to reach its target.",
        )
    },
];

pub(crate) const UNCHECKED: Code = Code::warning(
    "unchecked",
    "A file that cannot be checked without the C preprocessor.",
);
