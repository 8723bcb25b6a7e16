//! Hover on an operator, a bracket or a literal: the expression's type, and its value if that is
//! constant. On the `*` of `4 * 8`, it shows `int` and `32`.

use std::cmp::Reverse;

use glassc_hir::{Ty, Value};
use glassc_syntax::SyntaxKind;
use glassc_syntax::ast::{self, AstNode};

use super::Hover;
use crate::ide::File;
use crate::ide::cursor::{parent_kind, written_exprs};
use crate::ide::documentation::code_block;

pub(super) fn hover(file: File, offset: u32) -> Option<Hover> {
    let token = file.token_at(offset)?;
    let parent = parent_kind(&token);
    let is_in_expression = ast::Expr::can_cast(parent) || parent == SyntaxKind::ArgList;
    if token.kind().is_trivia() || !is_in_expression {
        return None;
    }

    let item = file.item_of(&token)?;
    let body = glassc_hir::typeck(file.db, item);
    let map = glassc_hir::source_map(file.db, item);

    // The smallest expression around the token. Of those with one range, the last is the whole.
    let (id, expr) = written_exprs(body)
        .filter(|(_, expr)| map.tree_range(expr.node).contains_range(token.text_range()))
        .min_by_key(|&(id, expr)| (map.tree_range(expr.node).len(), Reverse(id)))?;
    if expr.ty.is_error() {
        return None;
    }

    let mut parts = vec![code_block(&expr.ty.to_string())];
    if let Some(value) = body.constant(id) {
        parts.push(describe_value(value, &expr.ty));
    }
    Some(Hover {
        range: map.span(expr.node).range,
        parts,
    })
}

/// An integer is also shown in hexadecimal, unless that looks the same.
fn describe_value(value: Value, ty: &Ty) -> String {
    const MAX_BYTES: u64 = 8;

    match value {
        Value::Int(number) if !(0..10).contains(&number) => {
            let bytes = ty.size().unwrap_or(MAX_BYTES).min(MAX_BYTES);
            let mask = (1 << (8 * bytes)) - 1;
            format!("Value: `{number}` (`{:#x}`)", value.bits(ty) & mask)
        }
        _ => format!("Value: `{}`", value.display(ty)),
    }
}
