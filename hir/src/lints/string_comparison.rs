//! `string-comparison`: comparing with a string literal, which compares two addresses.
//!
//! ```before
//! int warned(char *name) { return name == "root"; }
//! int quiet(void) { return "root" != 0; }
//! ```
//! ```after
//! at `name == "root"`:
//!     this compares addresses, not text; use `strcmp`
//! fixed:
//!     int warned(char *name) { return strcmp(name, "root") == 0; }
//! ```

use glassc_syntax::SyntaxKind;

use super::subject::Operation;
use super::{Lint, Piece, Repair, Subject};
use crate::diagnostic::Code;
use crate::typed::{ExprId, ExprKind};

pub(super) fn check(subject: &Subject<'_>, lints: &mut Vec<Lint>) {
    for comparison in subject.comparisons() {
        lints.extend(lint(subject, &comparison));
    }
}

fn lint(subject: &Subject<'_>, comparison: &Operation) -> Option<Lint> {
    let operands = [comparison.left, comparison.right];
    let is_null = |&operand: &ExprId| subject.integer(subject.without_casts(operand)) == Some(0);
    if !operands.iter().any(|&operand| is_literal(subject, operand)) || operands.iter().any(is_null)
    {
        return None;
    }

    let operator = subject.operator(comparison)?;
    let range = subject.range_of(comparison.whole);
    let message = "this compares addresses, not text; use `strcmp`";
    let lint = Lint::new(Code::StringComparison, range, message);
    let repair = call_strcmp(subject, comparison);
    Some(lint.unless_macro_wrote(&operator).with_repair(repair))
}

fn is_literal(subject: &Subject<'_>, operand: ExprId) -> bool {
    let ExprKind::AddressOf { place, .. } = subject.body[operand].kind else {
        return false;
    };
    matches!(subject.body[place].kind, ExprKind::String(_))
        && subject.syntax_of(place).kind() == SyntaxKind::StringLiteral
}

fn call_strcmp(subject: &Subject<'_>, comparison: &Operation) -> Option<Repair> {
    let is_text = |operand: ExprId| {
        let pointee = subject.body[operand].ty.pointee();
        pointee.is_some_and(|pointee| pointee.is_integer() && pointee.size() == Some(1))
    };
    if !is_text(comparison.left) || !is_text(comparison.right) || !subject.sees("strcmp") {
        return None;
    }

    // These are the operands with their parentheses.
    let written = subject.syntax_of(comparison.whole);
    let mut operands = written.children().map(|operand| operand.text_range());
    let left = operands.next()?;
    let right = operands.next()?;

    Some(Repair {
        range: left.cover(right),
        pieces: vec![
            Piece::New("strcmp(".into()),
            Piece::Kept(left),
            Piece::New(", ".into()),
            Piece::Kept(right),
            Piece::New(format!(") {} 0", comparison.op.spelling())),
        ],
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lints::tests::check_example(file!());
    }
}
