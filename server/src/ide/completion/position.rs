//! Decides what may be typed at a cursor, from the token before it. That token is the *anchor*.
//!
//! ```text
//! x = |           an expression, best of the type of `x`
//! p->|            a member
//! int |           a new name
//! if (x) |        a statement
//! ```
//!
//! The half-typed word itself is not looked at, because the parser may have made anything of it.

use glassc_hir::{Ty, TyKind};
use glassc_syntax::SyntaxKind::{self, *};
use glassc_syntax::{SyntaxElement, SyntaxNode, SyntaxToken};

use super::designators;
use crate::ide::cursor::{open_after, parent_kind};
use crate::ide::{File, hover, signature};

pub(super) enum Position {
    /// The start of a declaration, where no statement can stand.
    Declaration,
    /// After a type, where a new name is being made up.
    NewName,
    /// The start of a statement inside this node.
    Statement(SyntaxNode),
    Expression {
        expected: Option<Ty>,
        /// Whether a cast, or a declaration in the head of a `for`, can start here.
        may_be_type: bool,
    },
    Member {
        record: Ty,
        /// A `.` after a pointer, which should be `->`.
        wrong_dot: Option<SyntaxToken>,
    },
    /// After this keyword, which is `struct`, `union` or `enum`.
    Tag(SyntaxKind),
    Label,
}

impl Position {
    /// The position of a word that starts at `offset`. `None` if no known name can stand there.
    pub(super) fn after(file: File, anchor: Option<&SyntaxToken>, offset: u32) -> Option<Self> {
        let Some(anchor) = anchor else {
            return Some(Self::Declaration);
        };
        let Some(open) = open_after(anchor) else {
            return Some(Self::Declaration);
        };

        match anchor.kind() {
            Dot | Arrow => return member(file, anchor),
            keyword @ (StructKw | UnionKw | EnumKw) => return Some(Self::Tag(keyword)),
            GotoKw => return Some(Self::Label),
            _ => {}
        }

        if starts_declaration(anchor, &open) {
            return Some(Self::Declaration);
        }
        if precedes_new_name(anchor) {
            return Some(Self::NewName);
        }
        if starts_statement(anchor, &open) {
            return Some(Self::Statement(open));
        }

        // Only an operator can follow an operand. A name there follows a type that is not known.
        if ends_operand(anchor) && is_on_line_of(file, anchor, offset) {
            return None;
        }
        Some(Self::Expression {
            expected: expected_type(file, anchor, offset),
            may_be_type: anchor.kind() == LParen && parent_kind(anchor) != ArgList,
        })
    }
}

/// A member, a parameter, or the rest of specifiers that name no type yet.
fn starts_declaration(anchor: &SyntaxToken, open: &SyntaxNode) -> bool {
    match (anchor.kind(), parent_kind(anchor)) {
        _ if open.kind() == FieldList => true,
        (LParen | Comma, ParamList) => true,
        (_, Specifiers) => !follows_type(anchor),
        _ => false,
    }
}

/// Whether the specifiers up to this one name a type: `int const` does, and `static const` not.
fn follows_type(specifier: &SyntaxToken) -> bool {
    let last = Some(specifier.clone().into());
    std::iter::successors(last, SyntaxElement::prev_sibling_or_token)
        .map(|element| element.kind())
        .any(|kind| kind.is_type_keyword() || matches!(kind, NamedType | RecordType | EnumType))
}

fn precedes_new_name(anchor: &SyntaxToken) -> bool {
    match parent_kind(anchor) {
        Specifiers | NamedType | Pointer | Declaration | EnumeratorList | FieldList => {
            anchor.kind() != Semi
        }
        Name => anchor.kind() == Ident,
        _ => false,
    }
}

fn starts_statement(anchor: &SyntaxToken, open: &SyntaxNode) -> bool {
    matches!(
        (anchor.kind(), parent_kind(anchor), open.kind()),
        (_, _, Block)
            | (ElseKw | DoKw, _, _)
            | (RParen, IfArm | WhileStmt | ForStmt | SwitchStmt, _)
            | (Semi | RBrace, _, IfStmt | DoStmt)
            | (Colon, NamedLabel | CaseLabel | DefaultLabel, _)
    )
}

fn ends_operand(token: &SyntaxToken) -> bool {
    match token.kind() {
        Ident | Number | String | Character | RBracket => true,
        RParen => matches!(parent_kind(token), ArgList | ParamList),
        _ => false,
    }
}

fn is_on_line_of(file: File, token: &SyntaxToken, offset: u32) -> bool {
    let end = file.range_of(token.text_range()).end;
    file.text().line_of(end) == file.text().line_of(offset)
}

/// The position after a `.` or a `->`.
fn member(file: File, operator: &SyntaxToken) -> Option<Position> {
    let parent = operator.parent()?;
    let item = file.item_of(operator)?;
    if parent.kind() == FieldDesignator {
        return Some(Position::Member {
            record: designators::type_before(file, &parent)?,
            wrong_dot: None,
        });
    }

    let base = type_of_first_operand(file, &parent)?;
    let pointee = match base.kind() {
        TyKind::Pointer(pointee) | TyKind::Array(pointee, _) => Some(pointee),
        _ => None,
    };
    let is_wrong = pointee.is_some() && operator.kind() == Dot;
    Some(Position::Member {
        record: hover::completed(file, item, pointee.unwrap_or(base)),
        wrong_dot: is_wrong.then(|| operator.clone()),
    })
}

/// The type that the expression after `anchor` should have.
fn expected_type(file: File, anchor: &SyntaxToken, offset: u32) -> Option<Ty> {
    let parent = anchor.parent()?;
    match (anchor.kind(), parent.kind()) {
        (ReturnKw, _) => result_type(file, anchor),
        (Eq, InitDeclarator) => declared_type(file, &parent),
        (AmpAmp | PipePipe, _) => None,
        (_, AssignExpr | ChainExpr) => type_of_first_operand(file, &parent).cloned(),
        (LBracket, _) => int_type(),
        _ => signature::parameter_type(file, offset),
    }
}

/// The result type of the function that `token` is in.
pub(super) fn result_type(file: File, token: &SyntaxToken) -> Option<Ty> {
    Some(file.procedure_of(token)?.function().result.clone())
}

/// The type of the variable that an initialiser is for.
pub(super) fn declared_type(file: File, declarator: &SyntaxNode) -> Option<Ty> {
    let name = declarator.descendants().find(|node| node.kind() == Name)?;
    let occurrence = file.occurrence_at(file.plain_range(&name)?.start)?;
    Some(occurrence.symbol.ty.clone())
}

fn type_of_first_operand<'db>(file: File<'db>, expression: &SyntaxNode) -> Option<&'db Ty> {
    let (_, operand) = file.expr_of(&expression.first_child()?)?;
    Some(&operand.ty)
}

/// Only `hir` can make a type, so this takes `int` from the library's `int getint()`.
fn int_type() -> Option<Ty> {
    let getint = glassc_hir::library::find("getint")?.symbol(Default::default());
    Some(getint.ty.signature()?.result.clone())
}
