//! Where a space belongs between two tokens of one line.

use glassc_syntax::SyntaxKind::{self, *};
use glassc_syntax::{SyntaxToken, tokenize};

fn role(token: &SyntaxToken) -> (SyntaxKind, SyntaxKind) {
    (
        token.kind(),
        token.parent().map_or(Root, |parent| parent.kind()),
    )
}

pub(crate) fn between(left: &SyntaxToken, right: &SyntaxToken) -> bool {
    let is_wanted = match (role(left), role(right)) {
        (_, (Semi | Comma | RParen | RBracket, _)) | ((LParen | LBracket, _), _) => false,
        ((Comma | Semi, _), (_, parent)) => !(right.kind() == RBrace && parent == InitList),
        ((LBrace, InitList), _) | (_, (RBrace, InitList)) | ((LBrace, _), (RBrace, _)) => false,
        ((Dot | Arrow, _), _)
        | (_, (Dot | Arrow, MemberExpr))
        | (_, (PlusPlus | MinusMinus, PostfixExpr)) => false,
        ((RBracket | Ident, _), (Dot, FieldDesignator))
        | ((RBracket | Ident, _), (LBracket, _)) => false,
        (_, (LBracket, IndexExpr | ArraySuffix)) | (_, (LParen, ArgList | ParamList)) => false,
        (_, (Colon, NamedLabel | CaseLabel | DefaultLabel | GenericArm)) => false,
        ((ExtensionKw, _), _) => true,
        ((_, PrefixExpr), _) | ((Star, Pointer), _) | ((RParen, CastExpr | CompoundLiteral), _) => {
            false
        }
        ((keyword, _), (LParen, parent)) => {
            !matches!(
                keyword,
                SizeofKw | AlignofKw | AttributeKw | AsmKw | StaticAssertKw
            ) && !matches!(
                parent,
                TypeofType | Alignas | GenericExpr | BuiltinExpr | Attribute
            )
        }
        _ => true,
    };
    is_wanted || would_merge(left.text(), right.text())
}

/// Whether two tokens would read as other tokens with nothing between them, as `-` and `-` would.
pub(crate) fn would_merge(left: &str, right: &str) -> bool {
    tokenize(&[left, right].concat())
        .next()
        .is_some_and(|(_, first)| first.end as usize != left.len())
}
