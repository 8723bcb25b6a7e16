//! Hints that show each implicit conversion between numbers as the cast that it amounts to.
//!
//! ```text
//! float mean = ‹(float)(›sum / count‹)›;
//! ```

use glassc_hir::Ty;
use glassc_hir::typed::{Body, Expr, ExprId, ExprKind};
use glassc_syntax::{SyntaxKind, TreeRange};

use super::hint::{Hint, Padding};
use super::subject::Subject;
use crate::config::HintKind;

struct Conversion<'db> {
    /// The expression that does the converting.
    whole: ExprId,
    operand: ExprId,
    to: &'db Ty,
}

pub(super) fn add(subject: &Subject, hints: &mut Vec<Hint>) {
    let body = subject.body;
    let first = hints.len();

    for (id, _) in body.exprs() {
        if let Some(conversion) = conversion_in(body, id)
            && is_worth_showing(body, &conversion)
        {
            add_cast(subject, &body[conversion.operand], conversion.to, hints);
        }
    }

    // An operand comes before its expression in the body, but an outer cast is written first.
    hints[first..].reverse();
}

fn conversion_in(body: &Body, whole: ExprId) -> Option<Conversion<'_>> {
    let expr = &body[whole];
    match expr.kind {
        ExprKind::Convert {
            operand,
            implicit: true,
        } if !is_made_up(body, operand) => Some(Conversion {
            whole,
            operand,
            to: &expr.ty,
        }),

        // `x += i` converts `i` as `x + i` does. The 1 of `x++` is written nowhere.
        ExprKind::Modify { operand, value, .. } if body[operand].node != expr.node => {
            let ExprKind::Binary(_, _, right) = body[unconverted(body, value)].kind else {
                return None;
            };
            Some(Conversion {
                whole,
                operand,
                to: &body[right].ty,
            })
        }
        _ => None,
    }
}

/// It must change the type of a number. An integer constant that keeps its value is left out.
fn is_worth_showing(body: &Body, &Conversion { whole, operand, to }: &Conversion<'_>) -> bool {
    let from = &body[operand].ty;
    let changes_type = from.is_arithmetic() && to.is_arithmetic() && !to.matches_unqualified(from);

    let keeps_value = |value| {
        body.constant(whole)
            .is_none_or(|converted| converted == value)
    };
    let is_same_integer =
        from.is_integer() && to.is_integer() && body.constant(operand).is_some_and(keeps_value);

    changes_type && !is_same_integer
}

fn add_cast(subject: &Subject, operand: &Expr, to: &Ty, hints: &mut Vec<Hint>) {
    let parenthesised = with_parentheses(subject, operand);
    let tree_range = parenthesised.unwrap_or(subject.map.tree_range(operand.node));
    let Some(range) = subject.in_file(tree_range) else {
        return;
    };

    let needs_parentheses = binds_looser_than_cast(operand) && parenthesised.is_none();
    let opening = if needs_parentheses { "(" } else { "" };
    let hint = |offset, label| Hint::new(HintKind::Conversions, offset, label, Padding::Neither);

    hints.push(Hint {
        tooltip: Some(format!("converted from {}", operand.ty.unqualified())),
        ..hint(range.start, format!("({}){opening}", to.unqualified()))
    });
    if needs_parentheses {
        hints.push(hint(range.end, ")".into()));
    }
}

/// The expression's range with the parentheses that stand directly around it, if there are any.
fn with_parentheses(subject: &Subject, expr: &Expr) -> Option<TreeRange> {
    let around = subject.first_token(expr.node)?.prev_token()?.parent()?;
    let outer = subject.tree_range(&around);
    let inner = subject.map.tree_range(expr.node);

    let adds_two_characters = u32::from(outer.len()) == u32::from(inner.len()) + 2;
    (around.kind() == SyntaxKind::ParenExpr && adds_two_characters).then_some(outer)
}

fn binds_looser_than_cast(expr: &Expr) -> bool {
    use ExprKind::*;
    matches!(
        expr.kind,
        Binary(..) | Logical { .. } | Conditional(..) | Assign { .. } | Modify { .. }
    )
}

/// The expression under its implicit conversions.
fn unconverted(body: &Body, mut expr: ExprId) -> ExprId {
    while let ExprKind::Convert {
        operand,
        implicit: true,
    } = body[expr].kind
    {
        expr = operand;
    }
    expr
}

/// Whether it is one of the parts into which the checker takes `a += b` apart.
fn is_made_up(body: &Body, expr: ExprId) -> bool {
    let leftmost = match body[expr].kind {
        ExprKind::Binary(_, left, _) => left,
        _ => expr,
    };
    let kind = &body[unconverted(body, leftmost)].kind;
    matches!(kind, ExprKind::OldValue | ExprKind::Operand)
}
