//! Typed views of the tree's nodes.
//!
//! The tree itself has one type of node. A view wraps a node of one kind, and has a method for
//! each of its parts. For `while (n > 0) n--;`:
//!
//! ```text
//! let statement = WhileStmt::cast(node)?;
//! statement.condition()?.expr()       Some(Expr::ChainExpr(`n > 0`))
//! statement.body()                    Some(Stmt::ExprStmt(`n--;`))
//! ```
//!
//! Every part is optional, because the text may be half typed.

pub use rowan::ast::AstNode;
use rowan::ast::{AstChildren, support};

use crate::{Language, SyntaxKind, SyntaxNode, SyntaxToken};

/// Makes a struct for each kind of node. `part: Type` makes a method that gives the first child of
/// that type, and `part: [Type]` one that gives them all.
macro_rules! nodes {
    ($($node:ident { $($part:ident: $shape:tt),* })*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $node(SyntaxNode);

        impl AstNode for $node {
            type Language = Language;

            fn can_cast(kind: SyntaxKind) -> bool {
                kind == SyntaxKind::$node
            }

            fn cast(node: SyntaxNode) -> Option<Self> {
                Self::can_cast(node.kind()).then_some(Self(node))
            }

            fn syntax(&self) -> &SyntaxNode {
                &self.0
            }
        }

        impl $node {
            $(nodes!(@part $part $shape);)*
        }
    )*};
    (@part $part:ident [$child:ident]) => {
        pub fn $part(&self) -> AstChildren<$child> {
            support::children(&self.0)
        }
    };
    (@part $part:ident $child:ident) => {
        pub fn $part(&self) -> Option<$child> {
            support::child(&self.0)
        }
    };
}

/// Makes an enum for a node that may be of several kinds.
macro_rules! alternatives {
    ($($group:ident = $($node:ident)|*;)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum $group { $($node($node)),* }

        impl AstNode for $group {
            type Language = Language;

            fn can_cast(kind: SyntaxKind) -> bool {
                matches!(kind, $(SyntaxKind::$node)|*)
            }

            fn cast(node: SyntaxNode) -> Option<Self> {
                match node.kind() {
                    $(SyntaxKind::$node => Some(Self::$node($node(node))),)*
                    _ => None,
                }
            }

            fn syntax(&self) -> &SyntaxNode {
                match self { $(Self::$node(node) => &node.0),* }
            }
        }
    )*};
}

nodes! {
    Name {}

    // Declarations.
    FunctionDef {
        specifiers: Specifiers,
        head: InitDeclarator,
        parameter_declarations: [Declaration],
        body: Block
    }
    Declaration { specifiers: Specifiers, declarators: [InitDeclarator] }
    StaticAssert { operands: [Expr] }
    Asm { label: StringLiteral }
    AsmOperand { parts: [Expr] }
    Specifiers {}
    NamedType {}
    RecordType { tag: Name, fields: FieldList, attributes: [Attribute] }
    FieldList { entries: [Stmt] }
    EnumType { tag: Name, list: EnumeratorList, attributes: [Attribute] }
    EnumeratorList { enumerators: [Enumerator] }
    Enumerator { name: Name, value: Expr }
    TypeofType { type_name: TypeName, expr: Expr }
    Alignas { type_name: TypeName, expr: Expr }
    Attribute { name: Name, argument: Expr }
    InitDeclarator {
        declarator: Declarator,
        width: BitWidth,
        asm: Asm,
        attributes: [Attribute],
        value: Expr,
        list: InitList
    }
    BitWidth { expr: Expr }
    Declarator { name: Name }
    Pointer {}
    ArraySuffix { length: Expr }
    ParamList { parameters: [Param] }
    Param { specifiers: Specifiers, declarator: Declarator, attributes: [Attribute] }
    TypeName { specifiers: Specifiers, declarator: Declarator }
    InitList {}
    InitEntry { designators: [Designator], value: Expr, list: InitList }
    FieldDesignator { name: Name }
    IndexDesignator { bounds: [Expr] }

    // Statements.
    Block { statements: [Stmt] }
    ExprStmt { expr: Expr }
    EmptyStmt { local_labels: [Name] }
    IfStmt { arms: [IfArm], otherwise: Stmt }
    IfArm { condition: Condition, body: Stmt }
    Condition { expr: Expr }
    WhileStmt { condition: Condition, body: Stmt }
    DoStmt { condition: Condition, body: Stmt }
    ForStmt { init: ForInit, condition: Condition, step: ForStep, body: Stmt }
    ForInit { statement: Stmt }
    ForStep { expr: Expr }
    SwitchStmt { condition: Condition, body: Stmt }
    LabeledStmt { labels: [Label], statement: Stmt }
    NamedLabel { name: Name }
    CaseLabel { bounds: [Expr] }
    DefaultLabel {}
    GotoStmt { label: Name, address: Expr }
    BreakStmt {}
    ContinueStmt {}
    ReturnStmt { value: Expr }

    // Expressions.
    Literal {}
    StringLiteral {}
    NameRef {}
    ParenExpr { inner: Expr }
    StmtExpr { block: Block }
    ChainExpr { operands: [Expr] }
    CommaExpr { operands: [Expr] }
    AssignExpr { operands: [Expr] }
    ConditionalExpr { operands: [Expr] }
    PrefixExpr { operand: Expr }
    PostfixExpr { operand: Expr }
    CastExpr { type_name: TypeName, operand: Expr }
    SizeofExpr { type_name: TypeName, operand: Expr }
    CallExpr { callee: Expr, arguments: ArgList }
    ArgList { arguments: [Expr] }
    IndexExpr { operands: [Expr] }
    MemberExpr { base: Expr, name: Name }
    CompoundLiteral { type_name: TypeName, list: InitList }
    LabelAddress { label: Name }
    GenericExpr { selector: Expr, arms: [GenericArm] }
    GenericArm { type_name: TypeName, value: Expr }
    BuiltinExpr { operand: Expr, type_names: [TypeName], designators: [Designator] }
}

alternatives! {
    Stmt = Declaration | StaticAssert | Asm | Block | ExprStmt | EmptyStmt | IfStmt | WhileStmt
        | DoStmt | ForStmt | SwitchStmt | LabeledStmt | GotoStmt | BreakStmt | ContinueStmt
        | ReturnStmt;
    Label = NamedLabel | CaseLabel | DefaultLabel;
    Designator = FieldDesignator | IndexDesignator;
    Expr = Literal | StringLiteral | NameRef | ParenExpr | StmtExpr | ChainExpr | CommaExpr
        | AssignExpr | ConditionalExpr | PrefixExpr | PostfixExpr | CastExpr | SizeofExpr
        | CallExpr | IndexExpr | MemberExpr | CompoundLiteral | LabelAddress | GenericExpr
        | BuiltinExpr;
}

/// The tokens directly inside a node, without trivia: its keywords, operators or literal text.
pub fn tokens(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    node.children_with_tokens()
        .filter_map(|child| child.into_token())
        .filter(|token| !token.kind().is_trivia())
}

/// The kinds of [`tokens`], read without making a handle for each.
pub fn token_kinds(node: &SyntaxNode) -> impl Iterator<Item = SyntaxKind> {
    let kinds = node
        .green()
        .children()
        .filter_map(|child| child.into_token())
        .map(|token| token.kind());
    kinds
        .map(<Language as rowan::Language>::kind_from_raw)
        .filter(|kind| !kind.is_trivia())
}

/// The text of a node that is one token: a name or a literal.
pub fn leaf_text(node: &SyntaxNode) -> &str {
    node.green()
        .children()
        .next()
        .and_then(|child| child.into_token())
        .map_or("", |token| token.text())
}
