//! What the assembler and the linker report.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    Syntax,
    UnknownInstruction,
    UnknownDirective,
    /// An operand of the wrong kind, or too few or too many.
    Operand,
    /// An instruction of RV64 in a program for RV32, or the other way round.
    WrongTarget,
    ImmediateRange,
    BranchRange,
    Undefined,
    Redefined,
    NotConstant,
    Misaligned,
    /// `.error`, and `.warning` as a warning.
    Requested,
    MissingFile,
    Unsupported,
    TooLarge,
    /// A warning: a value has lost its high bits.
    Truncated,
    /// A warning: an instruction is in a section for data.
    CodeInData,
    /// A hint: a branch has become two instructions, as it does in GNU as.
    FarBranch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Hint,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    /// In bytes. For a fault within a macro or an included file, it is where that was called for.
    pub range: Range<usize>,
    /// The line of the range. The first is 0.
    pub line: u32,
    pub message: String,
}

impl Code {
    /// The stable name that users and tools see.
    pub fn name(self) -> &'static str {
        match self {
            Code::Syntax => "syntax",
            Code::UnknownInstruction => "unknown-instruction",
            Code::UnknownDirective => "unknown-directive",
            Code::Operand => "operand",
            Code::WrongTarget => "wrong-target",
            Code::ImmediateRange => "immediate-range",
            Code::BranchRange => "branch-range",
            Code::Undefined => "undeclared",
            Code::Redefined => "redefined",
            Code::NotConstant => "not-constant",
            Code::Misaligned => "misaligned",
            Code::Requested => "error-directive",
            Code::MissingFile => "missing-header",
            Code::Unsupported => "unsupported",
            Code::TooLarge => "too-large",
            Code::Truncated => "truncated",
            Code::CodeInData => "code-in-data",
            Code::FarBranch => "far-branch",
        }
    }
}

impl Diagnostic {
    pub(crate) fn error(code: Code, span: Span, message: String) -> Self {
        Self {
            code,
            severity: Severity::Error,
            range: span.range(),
            line: span.line,
            message,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// A range of the file, and its line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) line: u32,
}

impl Span {
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Why a statement was given up. Its range is in the text being read, which may be a macro's.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) code: Code,
    pub(super) range: Range<usize>,
    pub(super) message: String,
}

pub(super) type Parsed<T = ()> = Result<T, Fault>;

pub(super) fn fault<T>(code: Code, range: Range<usize>, message: impl Into<String>) -> Parsed<T> {
    Err(Fault {
        code,
        range,
        message: message.into(),
    })
}
