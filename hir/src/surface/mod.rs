//! The surface form: an item as it is written, but with no offsets, comments or parentheses. It is
//! an abstract syntax tree, and the checker's input. Names are not resolved yet.
//!
//! `return (n) + 1;` and `return n+1; // next` both become `Return(Chain[Name n, + Number 1])`.
//! Comparing two such trees tells whether an edit changed more than the layout.
//!
//! This file has the data, and `lower` makes it from the syntax tree. Large variants are boxed to
//! keep statements and expressions small.

mod lower;

use glassc_syntax::{Name, SyntaxKind};
pub(crate) use lower::{Extent, Lowered, NodeRanges, lower};
use smallvec::SmallVec;

use crate::ids::NodeId;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Function(Box<Function>),
    /// A declaration, a `_Static_assert` or the like.
    Other(Stmt),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Function {
    pub(crate) specifiers: Specifiers,
    pub(crate) head: InitDeclarator,
    /// The declarations between an old-style list of parameters and the block.
    pub(crate) parameter_declarations: Vec<Declaration>,
    pub(crate) block: Option<Block>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ident {
    pub(crate) name: Name,
    pub(crate) node: NodeId,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Declaration {
    pub(crate) specifiers: Specifiers,
    pub(crate) declarators: Box<[InitDeclarator]>,
}

/// The part of a declaration before its declarators, such as `static const int`.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Specifiers {
    pub(crate) node: NodeId,
    pub(crate) keywords: SmallVec<[SyntaxKind; 8]>,
    pub(crate) types: Box<[TypeSpecifier]>,
    pub(crate) attributes: Box<[Attribute]>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum TypeSpecifier {
    Named(Ident),
    Record(Tagged<Vec<Stmt>>),
    Enum(Tagged<Vec<(Ident, Option<Expr>)>>),
    Typeof(Operand),
    /// `__auto_type`.
    Auto(NodeId),
}

/// A `struct`, a `union` or an `enum`. `T` is what stands between its braces.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Tagged<T> {
    pub(crate) node: NodeId,
    pub(crate) keyword: SyntaxKind,
    pub(crate) tag: Option<Ident>,
    pub(crate) body: Option<T>,
    pub(crate) attributes: Box<[Attribute]>,
}

/// What `sizeof`, `typeof` and `_Alignas` take.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Type(TypeName),
    Expr(Expr),
}

/// An attribute, without its underscores and its `gnu::`. `_Alignas` is one too.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Attribute {
    pub(crate) name: Ident,
    pub(crate) argument: Option<Operand>,
    /// The names and numbers among arguments that are not parsed, as in `format(printf, 1, 2)`.
    pub(crate) words: Box<[Name]>,
}

/// A declarator and all that may follow it, such as `*p = 0` or `flag : 1`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct InitDeclarator {
    pub(crate) declarator: Declarator,
    pub(crate) bit_width: Option<Box<Expr>>,
    pub(crate) asm_label: Option<Box<Expr>>,
    pub(crate) attributes: Box<[Attribute]>,
    pub(crate) initializer: Option<Initializer>,
}

/// A name with the `*`, `[]` and `()` around it.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Declarator {
    pub(crate) node: NodeId,
    pub(crate) name: Option<Ident>,
    /// In the order in which they apply to the specifiers' type.
    pub(crate) steps: Box<[Derivation]>,
    pub(crate) attributes: Box<[InnerAttribute]>,
}

/// An attribute inside a declarator: after a `*`, or after a `(` that groups.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct InnerAttribute {
    pub(crate) attribute: Attribute,
    /// How many of the declarator's steps have been applied where it stands.
    pub(crate) steps_before: usize,
}

/// One step from a type to a pointer to it, an array of it, or a function that returns it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Derivation {
    Pointer {
        qualifiers: SmallVec<[SyntaxKind; 8]>,
    },
    Array {
        node: NodeId,
        length: Option<Expr>,
        /// `[*]`, a variable length that a prototype leaves unsaid.
        is_star: bool,
        qualifiers: SmallVec<[SyntaxKind; 8]>,
    },
    Function(ParameterList),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ParameterList {
    pub(crate) node: NodeId,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) variadic: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Parameter {
    pub(crate) ty: TypeName,
    pub(crate) attributes: Box<[Attribute]>,
}

/// A type as a cast or a parameter writes it.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct TypeName {
    pub(crate) node: NodeId,
    pub(crate) specifiers: Specifiers,
    pub(crate) declarator: Declarator,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Initializer {
    Expr(Expr),
    List(NodeId, Vec<InitEntry>),
}

impl Initializer {
    pub(crate) fn node(&self) -> NodeId {
        match self {
            Self::Expr(expr) => expr.node,
            Self::List(node, _) => *node,
        }
    }
}

/// One entry between the braces of an initialiser, such as `7` or `.x[1] = 7`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct InitEntry {
    pub(crate) designators: Box<[Designator]>,
    pub(crate) value: Initializer,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Designator {
    Field(Ident),
    Index(Bounds),
}

/// One value, or GNU C's `first ... last`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) first: Expr,
    pub(crate) last: Option<Expr>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Block {
    pub(crate) node: NodeId,
    /// The closing brace.
    pub(crate) end: NodeId,
    pub(crate) statements: Box<[Stmt]>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Stmt {
    pub(crate) node: NodeId,
    pub(crate) kind: StmtKind,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum StmtKind {
    Empty,
    Declaration(Box<Declaration>),
    /// GNU C's nested function.
    Function(Box<Function>),
    /// The condition and the message.
    StaticAssert(Box<(Expr, Option<Expr>)>),
    Asm(Box<Asm>),
    Block(Block),
    Expr(Expr),
    /// The condition and body of the `if` and of each `else if`, and then the last `else`.
    If(Vec<(Expr, Stmt)>, Option<Box<Stmt>>),
    Loop(Box<Loop>),
    /// The value and the body.
    Switch(Box<(Expr, Stmt)>),
    Labeled(Vec<Label>, Box<Stmt>),
    /// `__label__ a, b;`
    LocalLabels(Vec<Ident>),
    Goto(Ident),
    ComputedGoto(Expr),
    Break,
    Continue,
    Return(Option<Expr>),
}

/// `asm("template" : outputs : inputs : clobbers : labels)`
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Asm {
    pub(crate) template: Expr,
    pub(crate) is_volatile: bool,
    pub(crate) is_goto: bool,
    /// Whether it has no colon.
    pub(crate) is_basic: bool,
    pub(crate) outputs: Vec<AsmOperand>,
    pub(crate) inputs: Vec<AsmOperand>,
    pub(crate) clobbers: Vec<Expr>,
    pub(crate) labels: Vec<Ident>,
}

/// `[name] "constraint" (value)`
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct AsmOperand {
    pub(crate) name: Option<Name>,
    pub(crate) constraint: Expr,
    pub(crate) value: Expr,
}

/// `while`, `do` or `for`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Loop {
    pub(crate) init: Option<Stmt>,
    pub(crate) condition: Option<Expr>,
    pub(crate) step: Option<Expr>,
    pub(crate) body: Stmt,
    /// False for `do ... while`.
    pub(crate) tests_first: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Label {
    Named(Ident),
    Case(NodeId, Bounds),
    Default(NodeId),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Expr {
    pub(crate) node: NodeId,
    pub(crate) kind: ExprKind,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum ExprKind {
    /// The parser has reported that an expression is missing.
    Missing,
    Number(Name),
    /// Stands for many entries of an initialiser's list.
    Numbers(Box<NumberRun>),
    Character(Name),
    /// String literals that stand side by side.
    String(Box<[Name]>),
    Name(Name),
    /// A statement expression, `({ ... })`.
    Block(Box<Block>),
    /// Operators of one precedence, as in `a - b + c`. The first step's operator means nothing.
    Chain(Box<[Step]>),
    Comma(Box<[Expr]>),
    /// The operator, the place and the value.
    Assign(SyntaxKind, Box<[Expr; 2]>),
    /// `test ? then : otherwise`. GNU C lets `then` be left out.
    Conditional(Box<(Expr, Option<Expr>, Expr)>),
    /// `&&label`.
    LabelAddress(Box<Ident>),
    Prefix(SyntaxKind, Box<Expr>),
    Postfix(SyntaxKind, Box<Expr>),
    Cast(Box<(TypeName, Expr)>),
    /// `sizeof` or `_Alignof`.
    Measure(SyntaxKind, Box<Operand>),
    /// The callee, then the arguments.
    Call(Box<[Expr]>),
    /// The two operands of `a[i]`.
    Index(Box<[Expr; 2]>),
    Member {
        arrow: bool,
        parts: Box<(Expr, Option<Ident>)>,
    },
    CompoundLiteral(Box<(TypeName, Initializer)>),
    /// `_Generic`: the expression whose type selects, and the choices.
    Generic(Box<(Expr, Vec<Association>)>),
    VaArg(Box<(Expr, TypeName)>),
    Offsetof(Box<(TypeName, Box<[Designator]>)>),
    TypesCompatible(Box<[TypeName; 2]>),
}

/// Entries of a list that are each a bare number, as in a table that `xxd -i` writes. A million of
/// those would take a hundred megabytes as expressions of their own.
///
/// A run is never the first or the last entry of its list, and no designator of the initialiser can
/// come back to it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct NumberRun {
    /// The node of the first. The others have the next nodes.
    first: NodeId,
    /// The numbers as they are written, with a space after each.
    text: String,
}

impl NumberRun {
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.text.split_ascii_whitespace()
    }

    /// The entries that it stands for.
    pub(crate) fn entries(&self) -> impl Iterator<Item = InitEntry> {
        let texts = self.texts().zip(0..);
        texts.map(|(text, index)| self.entry(index, text))
    }

    /// The entry for one of [`Self::texts`].
    pub(crate) fn entry(&self, index: u32, text: &str) -> InitEntry {
        InitEntry::plain(NodeId(self.first.0 + index), ExprKind::Number(text.into()))
    }
}

impl InitEntry {
    fn plain(node: NodeId, kind: ExprKind) -> Self {
        Self {
            designators: Box::default(),
            value: Initializer::Expr(Expr { node, kind }),
        }
    }

    pub(crate) fn as_run(&self) -> Option<&NumberRun> {
        match &self.value {
            Initializer::Expr(Expr {
                kind: ExprKind::Numbers(run),
                ..
            }) => Some(run),
            _ => None,
        }
    }
}

/// One operator of a chain, with the operand after it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub(crate) operator: SyntaxKind,
    /// The chain from its start to the end of this operand.
    pub(crate) node: NodeId,
    pub(crate) operand: Expr,
}

/// A choice of `_Generic`. The one without a type is `default`.
pub(crate) type Association = (Option<TypeName>, Expr);

impl Declaration {
    /// Whether it is an empty statement with attributes, as `__attribute__((fallthrough));` is.
    pub(crate) fn is_only_attributes(&self) -> bool {
        let Specifiers {
            keywords,
            types,
            attributes,
            ..
        } = &self.specifiers;
        let is_attribute = |keyword: &SyntaxKind| *keyword == SyntaxKind::AttributeKw;

        let has_attributes = !keywords.is_empty() || !attributes.is_empty();
        let has_only_attributes = has_attributes && keywords.iter().all(is_attribute);
        has_only_attributes && types.is_empty() && self.declarators.is_empty()
    }
}

impl ParameterList {
    /// The parameters, of which `(void)` has none.
    pub(crate) fn declared(&self) -> &[Parameter] {
        if let [only] = &self.parameters[..]
            && only.ty.specifiers.keywords[..] == [SyntaxKind::VoidKw]
            && only.ty.declarator.is_empty()
        {
            return &[];
        }
        &self.parameters
    }
}

impl Parameter {
    /// Whether it is a name without a type, as in an old-style definition.
    pub(crate) fn is_bare_name(&self) -> bool {
        self.ty.specifiers.keywords.is_empty() && self.ty.specifiers.types.is_empty()
    }
}

impl Declarator {
    fn is_empty(&self) -> bool {
        self.name.is_none() && self.steps.is_empty()
    }
}
