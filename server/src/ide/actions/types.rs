//! Whether a variable can stand for an expression, as far as their types tell.

use glassc_hir::typed::{Body, Expr, ExprKind};
use glassc_hir::{IntKind, SymbolKind, Ty, TyKind};
use glassc_syntax::SyntaxKind::*;
use glassc_syntax::{SyntaxNode, tokenize};

use crate::ide::File;
use crate::ide::scan::Usage;

/// Whether one of the typed expressions within `node` passes the test.
pub(super) fn has_expr(file: File, node: &SyntaxNode, test: impl Fn(&Body, &Expr) -> bool) -> bool {
    let Some(item) = node.first_token().and_then(|token| file.item_of(&token)) else {
        return false;
    };

    let body = glassc_hir::typeck(file.db, item);
    let map = glassc_hir::source_map(file.db, item);
    body.exprs().any(|(_, expr)| {
        test(body, expr) && node.text_range().contains_range(map.tree_range(expr.node))
    })
}

/// Whether the value may be a bit-field's, which is promoted by its width. No variable has such a
/// type.
pub(super) fn may_be_a_bit_field(file: File, node: &SyntaxNode, ty: &Ty) -> bool {
    let is_bit_field = |body: &Body, expr: &Expr| {
        let ExprKind::Member { base, field } = expr.kind else {
            return false;
        };
        let record = body[base].ty.definition();
        record.is_some_and(|record| record.fields[field as usize].bits.is_some())
    };

    ty.is_integer() && *ty.kind() != TyKind::Int(IntKind::Int) && has_expr(file, node, is_bit_field)
}

/// Whether the type's text names this type at `place`. A name that the function declares may hide a
/// part of it.
pub(super) fn can_be_written(file: File, ty: &Ty, place: &SyntaxNode) -> bool {
    let text = ty.to_string();
    if text.contains('{') || ty.has_variable_size() {
        return false;
    }

    let visible = file.visible_after(place.first_token().as_ref());
    let mut previous = None;
    for (kind, range) in tokenize(&text).filter(|(kind, _)| !kind.is_trivia()) {
        let is_tag = Usage::after(previous.replace(kind)) == Usage::Tag;
        let mut locals = visible.iter().filter(|symbol| symbol.scope.is_some());
        if locals.any(|symbol| {
            symbol.name == text[range.bytes()] && (symbol.kind == SymbolKind::Tag) == is_tag
        }) {
            return false;
        }
    }
    true
}

/// Whether something around `node` looks at its type or its form, rather than at its value.
pub(super) fn is_inspected(node: &SyntaxNode) -> bool {
    node.ancestors().skip(1).any(|outer| match outer.kind() {
        SizeofExpr | TypeofType | GenericExpr | BuiltinExpr | Alignas | Attribute | Asm => true,
        CallExpr => outer.first_token().is_some_and(|callee| {
            callee.text().starts_with("__builtin_") && callee.text() != "__builtin_expect"
        }),
        _ => false,
    })
}
