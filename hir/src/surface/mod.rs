//! An item as it is written, but with no offsets, trivia or parentheses. Names are not yet resolved.

mod lower;
mod lower_declarations;

use glassc_syntax::{Name, SyntaxKind};
pub(crate) use lower::lower;
use smallvec::SmallVec;

use crate::NodeId;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Function(Box<Function>),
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
}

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

/// A GNU attribute, without its underscores. `_Alignas` is one too.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Attribute {
    pub(crate) name: Ident,
    pub(crate) argument: Option<Operand>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct InitDeclarator {
    pub(crate) declarator: Declarator,
    pub(crate) bit_width: Option<Box<Expr>>,
    pub(crate) asm_label: Option<Box<Expr>>,
    pub(crate) attributes: Box<[Attribute]>,
    pub(crate) initializer: Option<Initializer>,
}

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
    StaticAssert(Box<(Expr, Option<Expr>)>),
    Asm,
    Block(Block),
    Expr(Expr),
    If(Vec<(Expr, Stmt)>, Option<Box<Stmt>>),
    Loop(Box<Loop>),
    Switch(Box<(Expr, Stmt)>),
    Labeled(Vec<Label>, Box<Stmt>),
    Goto(Ident),
    ComputedGoto(Expr),
    Break,
    Continue,
    Return(Option<Expr>),
}

/// `while`, `do` or `for`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Loop {
    pub(crate) init: Option<Stmt>,
    pub(crate) condition: Option<Expr>,
    pub(crate) step: Option<Expr>,
    pub(crate) body: Stmt,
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
    Character(Name),
    String(Box<[Name]>),
    Name(Name),
    Block(Box<Block>),
    /// Operators of one precedence. The first step's operator means nothing.
    Chain(Box<[Step]>),
    Comma(Box<[Expr]>),
    Assign(SyntaxKind, Box<[Expr; 2]>),
    Conditional(Box<(Expr, Option<Expr>, Expr)>),
    LabelAddress(Box<Ident>),
    Prefix(SyntaxKind, Box<Expr>),
    Postfix(SyntaxKind, Box<Expr>),
    Cast(Box<(TypeName, Expr)>),
    /// `sizeof` or `_Alignof`.
    Measure(SyntaxKind, Box<Operand>),
    /// The callee, then the arguments.
    Call(Box<[Expr]>),
    Index(Box<[Expr; 2]>),
    Member {
        arrow: bool,
        parts: Box<(Expr, Option<Ident>)>,
    },
    CompoundLiteral(Box<(TypeName, Initializer)>),
    Generic(Box<(Expr, Vec<Association>)>),
    VaArg(Box<(Expr, TypeName)>),
    Offsetof(Box<(TypeName, Box<[Designator]>)>),
    TypesCompatible(Box<[TypeName; 2]>),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub(crate) operator: SyntaxKind,
    /// The chain from its start to the end of this operand.
    pub(crate) node: NodeId,
    pub(crate) operand: Expr,
}

impl Declaration {
    /// Whether it is an empty statement with attributes, as `__attribute__((fallthrough));` is.
    pub(crate) fn is_only_attributes(&self) -> bool {
        let Specifiers {
            keywords, types, ..
        } = &self.specifiers;
        let is_attribute = |keyword: &SyntaxKind| *keyword == SyntaxKind::AttributeKw;

        let has_only_attributes = !keywords.is_empty() && keywords.iter().all(is_attribute);
        has_only_attributes && types.is_empty() && self.declarators.is_empty()
    }
}

impl ParameterList {
    /// The parameters, of which `(void)` has none.
    pub(crate) fn declared(&self) -> &[Parameter] {
        match &self.parameters[..] {
            [Parameter { ty, .. }]
                if ty.specifiers.keywords[..] == [SyntaxKind::VoidKw]
                    && ty.declarator.is_empty() =>
            {
                &[]
            }
            all => all,
        }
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

/// A choice of `_Generic`. The one without a type is `default`.
pub(crate) type Association = (Option<TypeName>, Expr);
