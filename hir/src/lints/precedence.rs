//! `precedence`: a comparison as an operand of `&`, `|` or `^`, which bind less tightly than it.
//! Between two comparisons, such an operator does what it seems to.
//!
//! ```before
//! int warned(int x) { return x & 4 == 4; }
//! int quiet(int x) { return x & (x == 4) || x > 1 & x < 9; }
//! ```
//! ```after
//! at `x & 4 == 4`:
//!     `==` is done before `&`; add parentheses to say what is meant
//! fixed:
//!     int warned(int x) { return (x & 4) == 4; }
//! ```

use glassc_syntax::{SyntaxKind, SyntaxNode};

use super::subject::Operation;
use super::{Lint, Repair, Subject};
use crate::diagnostic::Code;
use crate::typed::{BinaryOp, ExprId, ExprKind, UnaryOp};

pub(super) fn check(subject: &Subject<'_>, lints: &mut Vec<Lint>) {
    for operation in subject.operations() {
        if is_bitwise(operation.op) {
            lints.extend(lint(subject, &operation));
        }
    }
}

fn is_bitwise(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)
}

fn lint(subject: &Subject<'_>, bitwise: &Operation) -> Option<Lint> {
    let comparison = |operand| {
        let operation = subject.operation(operand)?;
        operation.op.is_comparison().then_some(operation)
    };
    let (comparison, other) = match (comparison(bitwise.left), comparison(bitwise.right)) {
        (Some(left), None) => (left, bitwise.right),
        (None, Some(right)) => (right, bitwise.left),
        _ => return None,
    };

    let inner = subject.syntax_of(comparison.whole);
    let outer = inner.parent()?;
    if outer.kind() != SyntaxKind::ChainExpr || is_truth_value(subject, other) {
        return None;
    }

    let operator = subject.operator(bitwise)?;
    let message = format!(
        "`{}` is done before `{}`; add parentheses to say what is meant",
        comparison.op.spelling(),
        bitwise.op.spelling()
    );
    let lint = Lint::new(Code::Precedence, subject.range_of(bitwise.whole), message);
    let repair = bitwise_first(&outer, &inner);
    Some(lint.unless_macro_wrote(&operator).with_repair(repair))
}

/// Whether it is 0 or 1. Of a chain such as `a < b & c < d`, the last operand tells.
fn is_truth_value(subject: &Subject<'_>, expr: ExprId) -> bool {
    match subject.body[expr].kind {
        ExprKind::Binary(op, _, right) if is_bitwise(op) => {
            is_truth_value(subject, subject.body.unconverted(right))
        }
        ExprKind::Binary(op, ..) => op.is_comparison(),
        ExprKind::Unary(UnaryOp::Not, _) | ExprKind::Logical { .. } => true,
        _ => subject.body[expr].ty.is_bool(),
    }
}

/// Puts parentheses around the bitwise operator and its two neighbours.
fn bitwise_first(outer: &SyntaxNode, comparison: &SyntaxNode) -> Option<Repair> {
    if outer.children().nth(2).is_some() {
        return None;
    }

    let (first, last) = match comparison.prev_sibling() {
        Some(before) => (before, comparison.first_child()?),
        None => (comparison.last_child()?, comparison.next_sibling()?),
    };
    let range = first.text_range().cover(last.text_range());
    Some(Repair::surround("(", range, ")"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lints::tests::check_example(file!());
    }
}
