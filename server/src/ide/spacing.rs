//! Says whether a space belongs between two tokens on one line.
//!
//! That depends on the node around each token. The `*` of `a * b` has spaces, and that of `*p` has
//! none after it.

use glassc_syntax::SyntaxKind::*;
use glassc_syntax::{SyntaxToken, tokenize};

use super::cursor::parent_kind;

pub(crate) fn between(left: &SyntaxToken, right: &SyntaxToken) -> bool {
    is_in_style(left, right) || would_merge(left.text(), right.text())
}

/// Whether two tokens would read as other tokens with nothing between them, as `-` and `-` would.
pub(crate) fn would_merge(left: &str, right: &str) -> bool {
    // Two dots are two tokens, but a third would make them `...`.
    if left == "." && right == "." {
        return true;
    }

    let joined = [left, right].concat();
    let first = tokenize(&joined).next();
    first.is_some_and(|(_, range)| range.end as usize != left.len())
}

/// A table in which the first rule that fits decides.
fn is_in_style(left: &SyntaxToken, right: &SyntaxToken) -> bool {
    // Each side is a token's kind, and the kind of its parent.
    let left = (left.kind(), parent_kind(left));
    let right = (right.kind(), parent_kind(right));

    match (left, right) {
        // f(a, b[0]);
        (_, (Semi | Comma | RParen | RBracket, _)) | ((LParen | LBracket, _), _) => false,
        // {1, 2,}
        (_, (RBrace, InitList)) => false,
        ((Comma | Semi, _), _) => true,
        ((LBrace, InitList), _) | ((LBrace, _), (RBrace, _)) => false,
        // p->a.b++
        ((Dot | Arrow, _), _) | (_, (Dot | Arrow, MemberExpr)) => false,
        (_, (PlusPlus | MinusMinus, PostfixExpr)) => false,
        // int n [[gnu::unused]]
        (_, (LBracket, Declarator | Enumerator)) => true,
        (_, (Colon, Attribute)) | ((Colon, Attribute), _) => false,
        // .a[1].b = 0
        ((RBracket | Ident, _), (Dot, FieldDesignator) | (LBracket, _)) => false,
        // a[i](x)
        (_, (LBracket, IndexExpr | ArraySuffix) | (LParen, ArgList | ParamList)) => false,
        // case 1:
        (_, (Colon, NamedLabel | CaseLabel | DefaultLabel | GenericArm | InitEntry)) => false,
        // __extension__ x
        ((ExtensionKw, _), _) => true,
        // -x, int *p, (int)x
        ((_, PrefixExpr) | (Star, Pointer) | (RParen, CastExpr | CompoundLiteral), _) => false,
        // sizeof(x), but if (x)
        ((SizeofKw | AlignofKw | AttributeKw | AsmKw | StaticAssertKw, _), (LParen, _)) => false,
        (_, (LParen, TypeofType | Alignas | GenericExpr | BuiltinExpr | Attribute)) => false,
        _ => true,
    }
}
