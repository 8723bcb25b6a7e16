//! What may be typed at a cursor, as the token before it tells.

use glassc_hir::{Ty, TyKind};
use glassc_syntax::SyntaxKind::{self, *};
use glassc_syntax::{SyntaxElement, SyntaxNode, SyntaxToken};

use crate::ide::cursor::{open_after, parent_kind};
use crate::ide::{File, hover, signature};

pub(super) enum Position {
    /// The start of a declaration, where no statement can stand.
    Declaration,
    /// After a type, where a new name is being made up.
    NewName,
    Statement(SyntaxNode),
    Expression {
        expected: Option<Ty>,
        may_be_type: bool,
    },
    /// With the `.` that should be `->`, if it should.
    Member(Ty, Option<SyntaxToken>),
    Tag(SyntaxKind),
    Label,
}

pub(super) fn after(file: File, anchor: Option<&SyntaxToken>, offset: u32) -> Option<Position> {
    let Some((anchor, open)) = anchor.and_then(|anchor| Some((anchor, open_after(anchor)?))) else {
        return Some(Position::Declaration);
    };
    let expression = |may_be_type| Position::Expression {
        expected: expected_type(file, anchor, offset),
        may_be_type,
    };
    Some(match (anchor.kind(), parent_kind(anchor), open.kind()) {
        (Dot | Arrow, ..) => return member(file, anchor),
        (keyword @ (StructKw | UnionKw | EnumKw), ..) => Position::Tag(keyword),
        (GotoKw, ..) => Position::Label,
        (.., FieldList) | (LParen | Comma, ParamList, _) => Position::Declaration,
        (_, Specifiers, _) if !follows_type(anchor) => Position::Declaration,
        (_, Specifiers | NamedType | Pointer | Declaration | EnumeratorList | FieldList, _)
            if anchor.kind() != Semi =>
        {
            Position::NewName
        }
        (Ident, Name, _) => Position::NewName,
        (Semi | LParen, ForStmt | Declaration | ExprStmt | ForInit, ForStmt) => {
            expression(anchor.kind() == LParen)
        }
        (.., Block)
        | (ElseKw | DoKw, ..)
        | (RParen, IfArm | WhileStmt | ForStmt | SwitchStmt, _) => Position::Statement(open),
        (Semi | RBrace, _, IfStmt | DoStmt) | (Colon, NamedLabel | CaseLabel | DefaultLabel, _) => {
            Position::Statement(open)
        }
        _ if ends_operand(anchor) && is_on_line_of(file, anchor, offset) => return None,
        (kind, parent, _) => expression(kind == LParen && parent != ArgList),
    })
}

/// Whether the specifiers up to this one name a type, as `int const` does and `static const` does not.
fn follows_type(specifier: &SyntaxToken) -> bool {
    let last = Some(specifier.clone().into());
    std::iter::successors(last, SyntaxElement::prev_sibling_or_token)
        .map(|element| element.kind())
        .any(|kind| kind.is_type_keyword() || matches!(kind, NamedType | RecordType | EnumType))
}

/// Only an operator can follow such a token. A name there is a new one, after a type that is not known.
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

/// The result of the function that `token` is in.
pub(super) fn result_type(file: File, token: &SyntaxToken) -> Option<Ty> {
    let body = glassc_hir::typeck(file.db, file.item_of(token)?);
    Some(body.function.as_ref()?.result.clone())
}

/// The type of the variable that an initialiser is for.
fn declared_type(file: File, declarator: &SyntaxNode) -> Option<Ty> {
    let name = declarator.descendants().find(|it| it.kind() == Name)?;
    Some(
        file.occurrence_at(file.plain_range(&name)?.start)?
            .symbol
            .ty
            .clone(),
    )
}

fn member(file: File, operator: &SyntaxToken) -> Option<Position> {
    let (parent, item) = (operator.parent()?, file.item_of(operator)?);
    if parent.kind() == FieldDesignator {
        let lists = parent
            .ancestors()
            .filter(|it| it.kind() == InitList)
            .count();
        let whole = declared_type(
            file,
            &parent.ancestors().find(|it| it.kind() == InitDeclarator)?,
        )?;
        let element = |ty: &Ty| {
            if let TyKind::Array(of, _) = ty.kind() {
                Some(of.clone())
            } else {
                None
            }
        };
        let ty = std::iter::successors(Some(whole), element)
            .nth(lists.checked_sub(1)?)
            .filter(|_| parent.prev_sibling().is_none())?;
        return Some(Position::Member(ty, None));
    }
    let base = &file.expr_of(&parent.first_child()?)?.1.ty;
    let (ty, is_pointer) = match base.kind() {
        TyKind::Pointer(to) | TyKind::Array(to, _) => (to, true),
        _ => (base, false),
    };
    Some(Position::Member(
        hover::completed(file, item, ty),
        (is_pointer && operator.kind() == Dot).then(|| operator.clone()),
    ))
}

fn expected_type(file: File, anchor: &SyntaxToken, offset: u32) -> Option<Ty> {
    let parent = anchor.parent()?;
    match (anchor.kind(), parent.kind()) {
        (ReturnKw, _) => result_type(file, anchor),
        (Eq, InitDeclarator) => declared_type(file, &parent),
        (AmpAmp | PipePipe, _) => None,
        (_, AssignExpr | ChainExpr) => Some(file.expr_of(&parent.first_child()?)?.1.ty.clone()),
        (LBracket, _) => Some(
            glassc_hir::library::find("getint")?
                .symbol(Default::default())
                .ty
                .signature()?
                .result
                .clone(),
        ),
        _ => signature::parameter_type(file, offset),
    }
}
