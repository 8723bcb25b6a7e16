//! gcc's name for each of glassc's warnings, and the groups that turn them on, as in gcc 12.
//!
//! One code of glassc's may stand for several of gcc's warnings. A piece of the message then tells
//! them apart. An end-to-end test compares each of these with what gcc says.

use glassc_hir::{Code, Diagnostic, Severity};

const ON_BY_DEFAULT: &str = "attributes cpp deprecated-declarations discarded-qualifiers \
    div-by-zero implicit-function-declaration implicit-int incompatible-pointer-types \
    int-conversion return-local-addr shift-count-negative shift-count-overflow \
    sizeof-array-argument";

/// Each group with its members. `-Wunused-parameter` needs both `-Wunused` and `-Wextra`.
const GROUPS: [(&str, &str); 6] = [
    (
        "unused",
        "unused-but-set-variable unused-function unused-value unused-variable",
    ),
    ("implicit", "implicit-function-declaration implicit-int"),
    ("format", "format-extra-args"),
    ("uninitialized", "maybe-uninitialized"),
    (
        "all",
        "address array-bounds format implicit infinite-recursion misleading-indentation \
         parentheses pointer-sign return-type sequence-point sizeof-pointer-memaccess switch \
         uninitialized unknown-pragmas unused",
    ),
    ("extra", "empty-body type-limits uninitialized"),
];

pub(super) fn is_on_by_default(name: &str) -> bool {
    ON_BY_DEFAULT.split(' ').any(|other| other == name)
}

pub(super) fn members_of(group: &str) -> impl Iterator<Item = &'static str> {
    let entries = GROUPS.iter().filter(move |(name, _)| *name == group);
    entries.flat_map(|(_, members)| members.split(' '))
}

/// The smallest group comes first.
pub(super) fn groups_of(name: &str) -> impl Iterator<Item = &'static str> {
    let groups = GROUPS.iter().map(|&(group, _)| group);
    groups.filter(move |group| members_of(group).any(|member| member == name))
}

/// What a warning is to gcc.
pub(super) struct Kind {
    /// What follows `-W`. `None` if no flag but `-w` turns the warning off.
    pub(super) name: Option<&'static str>,
    /// Whether gcc gives it wherever glassc does. What gcc finds by analysing the flow of values
    /// depends on its optimiser.
    pub(super) is_sure: bool,
}

impl Kind {
    /// `None` for an error, and for a hint that is no warning to gcc.
    pub(super) fn of(diagnostic: &Diagnostic) -> Option<Self> {
        let says = |piece: &str| diagnostic.message.contains(piece);

        Some(match (diagnostic.code, diagnostic.severity) {
            (Code::UnusedFunction, _) => Self::sure("unused-function"),
            (Code::UnusedParameter, _) if says("is assigned") => {
                Self::unsure("unused-but-set-parameter")
            }
            (Code::UnusedParameter, _) => Self::sure("unused-parameter"),
            (_, Severity::Error | Severity::Hint) => return None,

            (code, _) if code.severity() == Severity::Error => Self::of_invalid_code(code, says),
            (code, _) => Self::of_valid_code(code, says),
        })
    }

    /// For what C forbids and gcc lets pass.
    fn of_invalid_code(code: Code, says: impl Fn(&str) -> bool) -> Self {
        match code {
            Code::Undeclared => Self::sure("implicit-function-declaration"),
            Code::BadDeclaration if says("has no type") => Self::sure("implicit-int"),
            // gcc may well know the attribute.
            Code::Unsupported if says("the attribute") => Self::unsure("attributes"),
            Code::Unsupported => Self::unnamed(false),

            _ if says("drops a `const`") => Self::sure("discarded-qualifiers"),
            _ if says("needs a cast") => Self::sure("int-conversion"),
            _ if says("differs in sign") => Self::sure("pointer-sign"),
            _ if says("point to different types") => Self::sure("incompatible-pointer-types"),
            _ => Self::unnamed(true),
        }
    }

    fn of_valid_code(code: Code, says: impl Fn(&str) -> bool) -> Self {
        match code {
            Code::PreprocessorWarning if says("#warning") => Self::sure("cpp"),
            Code::PreprocessorWarning if says("`#pragma") => Self::unsure("unknown-pragmas"),
            Code::PreprocessorWarning => Self::unnamed(true),

            Code::UnusedVariable if says("is assigned") => Self::sure("unused-but-set-variable"),
            Code::UnusedVariable => Self::sure("unused-variable"),
            Code::UnusedComparison => Self::sure("unused-value"),

            Code::Uninitialized if says("may be") => Self::unsure("maybe-uninitialized"),
            Code::Uninitialized => Self::sure("uninitialized"),
            Code::MissingReturn => Self::sure("return-type"),
            Code::OutOfBounds => Self::unsure("array-bounds"),
            Code::InfiniteRecursion => Self::sure("infinite-recursion"),
            Code::DivisionByZero if says(" here") => Self::unsure("div-by-zero"),
            Code::DivisionByZero => Self::sure("div-by-zero"),

            Code::Format if says("the rest is ignored") => Self::sure("format-extra-args"),
            Code::Format => Self::sure("format"),
            Code::AssignmentAsCondition | Code::Precedence => Self::sure("parentheses"),
            Code::LocalAddress => Self::sure("return-local-addr"),
            Code::EmptyBody if says("`if`") || says("`else`") => Self::sure("empty-body"),
            Code::EmptyBody => Self::unsure("empty-body"),
            Code::StringComparison => Self::sure("address"),
            Code::SizeofArrayParameter => Self::sure("sizeof-array-argument"),
            Code::SizeofPointer => Self::sure("sizeof-pointer-memaccess"),
            Code::ShiftCount if says("by -") => Self::sure("shift-count-negative"),
            Code::ShiftCount => Self::sure("shift-count-overflow"),
            Code::Unsequenced => Self::sure("sequence-point"),
            Code::CharComparison => Self::sure("type-limits"),
            Code::MissingCase => Self::sure("switch"),
            Code::MisleadingIndentation => Self::sure("misleading-indentation"),
            Code::Deprecated => Self::sure("deprecated-declarations"),

            // gcc has no such warning, so only a flag with glassc's own name turns it on.
            _ => Self::unsure(code.name()),
        }
    }

    fn sure(name: &'static str) -> Self {
        Self {
            name: Some(name),
            is_sure: true,
        }
    }

    fn unsure(name: &'static str) -> Self {
        Self {
            name: Some(name),
            is_sure: false,
        }
    }

    fn unnamed(is_sure: bool) -> Self {
        Self {
            name: None,
            is_sure,
        }
    }
}
