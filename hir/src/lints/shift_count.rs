//! `shift-count`: a shift by a constant that is negative, or not less than the width of the value.
//! Its result is undefined (C17 6.5.7).
//!
//! Code under a constant condition may be meant for another target, and gets no warning.
//!
//! ```before
//! long warned(void) { return 1 << 40; }
//! long quiet(int n) { return sizeof n > 4 ? n >> 32 : 1L << 40; }
//! ```
//! ```after
//! at `1 << 40`:
//!     a shift by 40 is undefined: `int` can be shifted by 0 to 31
//! fixed:
//!     long warned(void) { return 1LL << 40; }
//! ```

use std::cell::LazyCell;

use glassc_syntax::{SyntaxKind, TreeRange};

use super::subject::Operation;
use super::{Lint, Repair, Subject};
use crate::diagnostic::Code;
use crate::typed::{BinaryOp, ExprId, ExprKind, StmtKind};

const LONG_LONG_BITS: i128 = 64;

pub(super) fn check(subject: &Subject<'_>, lints: &mut Vec<Lint>) {
    let choices = LazyCell::new(|| constant_choices(subject));

    for operation in subject.operations() {
        if matches!(operation.op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
            && let Some(lint) = lint(subject, &operation)
            && !choices
                .iter()
                .any(|choice| choice.contains_range(lint.range))
        {
            lints.push(lint);
        }
    }
}

fn lint(subject: &Subject<'_>, shift: &Operation) -> Option<Lint> {
    let count = subject.integer(shift.right)?;
    let ty = &subject.body[shift.whole].ty;
    let width = 8 * i128::from(ty.size()?);
    if (0..width).contains(&count) {
        return None;
    }

    let message = format!(
        "a shift by {count} is undefined: `{ty}` can be shifted by 0 to {}",
        width - 1
    );
    let lint = Lint::new(Code::ShiftCount, subject.range_of(shift.whole), message);
    Some(lint.with_repair(widen_literal(subject, shift, count)))
}

/// Turns `1 << 40` into `1LL << 40`.
fn widen_literal(subject: &Subject<'_>, shift: &Operation, count: i128) -> Option<Repair> {
    let literal = subject.syntax_of(shift.left);
    let token = literal.first_token()?;
    let is_number = literal.kind() == SyntaxKind::Literal && token.kind() == SyntaxKind::Number;
    if !is_number || shift.op != BinaryOp::ShiftLeft || !(0..LONG_LONG_BITS).contains(&count) {
        return None;
    }

    let without_length = token.text().replace(['l', 'L'], "");
    let widened = format!("{without_length}LL");
    Some(Repair::replace(token.text_range(), widened))
}

/// Each `if`, `?:`, `&&` and `||` in which a constant keeps some code from running.
fn constant_choices(subject: &Subject<'_>) -> Vec<TreeRange> {
    let is_constant = |test: &ExprId| subject.body.constant(*test).is_some();
    let mut choices = Vec::new();

    for statement in &subject.statements {
        if let StmtKind::If(arms, _) = &statement.kind
            && arms.iter().any(|(test, _)| is_constant(test))
        {
            choices.push(subject.range(statement.node));
        }
    }

    for (_, expr) in subject.body.exprs() {
        let is_decided = match &expr.kind {
            ExprKind::Conditional(test, ..) => is_constant(test),
            ExprKind::Logical { operands, .. } => operands.iter().any(is_constant),
            _ => false,
        };
        if is_decided {
            choices.push(subject.range(expr.node));
        }
    }
    choices
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lints::tests::check_example(file!());
    }
}
