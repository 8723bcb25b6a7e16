//! The codes of all diagnostics, and the two forms that a diagnostic takes.
//!
//! - A [`Finding`] names a node. The checker and the back end make these.
//! - A [`Diagnostic`] has a range in the file. `report` makes one from each finding.

use std::sync::Arc;

use glassc_syntax::{Edit, FileRange, Header, Span};

use crate::ids::{NodeId, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Hint,
    Warning,
    Error,
}

/// Makes [`Code`] from a table. A row has the variant, its name, its severity and its meaning.
macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $meaning:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Code { $($variant),* }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The stable name that users and tools see.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            /// In C, what gcc only warns about is a warning, though its code is that of an error.
            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity),* }
            }

            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning),* }
            }
        }
    };
}

codes! {
    Syntax "syntax" Error "The text does not fit the grammar.",
    BadCharacter "bad-character" Error "A character that has no meaning here, or only looks like one that has.",
    TooDeep "too-deep" Error "Nesting beyond the limit.",
    TooLarge "too-large" Error "A file, an expansion or an object beyond its limit.",
    Preprocessor "preprocessor" Error "A wrong directive or macro call, or `#error`.",
    MissingHeader "missing-header" Error "An `#include` that finds no file.",
    Unsupported "unsupported" Error "C that glassc does not compile; the message names it.",
    Undeclared "undeclared" Error "A name, type or label that is not declared before its use.",
    Redefined "redefined" Error "A second definition of a name in one scope.",
    ConflictingDeclaration "conflicting-declaration" Error "A declaration at odds with an earlier one.",
    BadDeclaration "bad-declaration" Error "Specifiers or a declarator that make no valid type or storage.",
    IncompleteType "incomplete-type" Error "A type whose size is needed but not known.",
    ArgumentCount "argument-count" Error "A call with too many or too few arguments.",
    ArgumentType "argument-type" Error "An argument that does not convert to its parameter's type.",
    ArrayRank "array-rank" Error "An array with the wrong number of dimensions or indices.",
    RowLength "row-length" Error "An array argument whose rows are not as long as the parameter's.",
    NotCallable "not-callable" Error "A call of something that is not a function.",
    AssignToConst "assign-to-const" Error "An assignment to a constant.",
    AssignToArray "assign-to-array" Error "An assignment to a whole array or row.",
    NotAssignable "not-assignable" Error "An assignment to something that is not a variable or an element.",
    TypeMismatch "type-mismatch" Error "A value that does not convert to the type needed.",
    VoidValue "void-value" Error "A `void` result used as a value.",
    BadReturn "bad-return" Error "A `return` with a value where none belongs, or without one.",
    StrayJump "stray-jump" Error "`break`, `continue` or `case` outside its statement, or a jump past a variable-length array.",
    DuplicateCase "duplicate-case" Error "Two labels of a `switch` for one value.",
    NotConstant "not-constant" Error "A size, initialiser or label that is not a constant expression.",
    BadArraySize "bad-array-size" Error "An array size that is negative, missing or not an integer.",
    BadInitializer "bad-initializer" Error "An initialiser that does not fit its variable.",
    BadLiteral "bad-literal" Error "A malformed or oversized number, character or string.",
    BadOperand "bad-operand" Error "An operand of a type that the operator does not take.",
    NoSuchMember "no-such-member" Error "A member that the struct or union does not have.",
    StaticAssert "static-assert" Error "A `_Static_assert` that fails.",
    NotSysy "not-sysy" Warning "C in a SysY file. It compiles here, but a SysY compiler need not accept it.",
    PreprocessorWarning "preprocessor-warning" Warning "`#warning`, or a macro defined twice in different ways.",
    Format "format" Warning "A `printf` or `scanf` format that does not fit its arguments.",
    Uninitialized "uninitialized" Warning "A read of a variable that is not, or may not be, assigned yet.",
    DeadStore "dead-store" Warning "An assignment whose value is never read.",
    UnusedVariable "unused-variable" Warning "A local variable that is never read.",
    Unreachable "unreachable" Warning "Code that cannot run.",
    MissingReturn "missing-return" Warning "A function that can end without returning its value.",
    OutOfBounds "out-of-bounds" Warning "An index that is known to lie outside its array.",
    DivisionByZero "division-by-zero" Warning "An integer divisor that is known to be zero.",
    ConstantCondition "constant-condition" Hint "A condition on variables that always has the same outcome.",
    InfiniteRecursion "infinite-recursion" Warning "A function that calls itself on every path.",
    UnusedParameter "unused-parameter" Hint "A parameter that is never read.",
    UnusedFunction "unused-function" Hint "A function that nothing calls and no other file can.",
    AssignmentAsCondition "assignment-as-condition" Warning "An assignment as a condition, without parentheses of its own.",
    Precedence "precedence" Warning "A comparison inside a bitwise operator, as in `x & 4 == 4`.",
    LocalAddress "local-address" Warning "A `return` of the address of a local variable.",
    EmptyBody "empty-body" Warning "A `;` that ends an `if` or a loop too early.",
    StringComparison "string-comparison" Warning "A comparison with the address of a string literal.",
    UnusedComparison "unused-comparison" Warning "A comparison whose result is not used.",
    SizeofArrayParameter "sizeof-array-parameter" Warning "`sizeof` of an array parameter, which is a pointer.",
    SizeofPointer "sizeof-pointer" Warning "The size of a pointer, where `memset` or its kin need the size of the memory.",
    ShiftCount "shift-count" Warning "A shift by a negative constant, or by the width of the type or more.",
    Unsequenced "unsequenced" Warning "A variable that is changed and used in no fixed order, as in `a[i] = i++`.",
    CharComparison "char-comparison" Warning "A comparison of a `char`, which is unsigned on RISC-V, with a negative number.",
    MissingCase "missing-case" Warning "A `switch` on an enum that lacks one of its values, and has no `default`.",
    MisleadingIndentation "misleading-indentation" Warning "A statement that only looks like a part of the `if` or the loop before it.",
    Deprecated "deprecated" Warning "A use of a name that has the attribute `deprecated`.",
    BadAsm "bad-asm" Error "An `asm` whose text, constraints, operands or registers do not fit together.",
}

impl Code {
    /// Whether editors should fade the code that the diagnostic marks.
    pub fn marks_needless_code(self) -> bool {
        matches!(
            self,
            Self::DeadStore
                | Self::UnusedVariable
                | Self::Unreachable
                | Self::UnusedParameter
                | Self::UnusedFunction
        )
    }
}

/// A diagnostic without offsets, so that a query's result survives edits that only move it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub node: NodeId,
    /// Where the range ends, if it covers more than `node`.
    pub last: Option<NodeId>,
    /// Other places that explain it, each with a note.
    pub related: Vec<(Place, String)>,
}

impl Finding {
    pub fn new(code: Code, node: NodeId, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: code.severity(),
            message: message.into(),
            node,
            last: None,
            related: Vec::new(),
        }
    }

    /// Adds a related place, if there is one.
    pub fn see(&mut self, place: Option<Place>, message: impl Into<String>) -> &mut Self {
        if let Some(place) = place {
            self.related.push((place, message.into()));
        }
        self
    }
}

/// A range in the file, or in one of its headers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub header: Option<Arc<Header>>,
    pub range: FileRange,
}

impl From<Span> for Location {
    fn from(span: Span) -> Self {
        match span.header {
            Some((header, range)) => Self {
                header: Some(header),
                range,
            },
            None => Self {
                header: None,
                range: span.range,
            },
        }
    }
}

/// An error, a warning or a hint, as the user sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    /// For a fault in a header, the `#include`.
    pub range: FileRange,
    /// Other places that explain it, each with a note.
    pub related: Vec<(Location, String)>,
    /// For a syntax error, the repair that the parser assumed in order to go on. For a warning,
    /// the edit that mends it, if one is plain.
    pub fix: Option<Edit>,
}
