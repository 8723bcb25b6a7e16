//! `assignment-as-condition`: `=` where `==` was probably meant. A second pair of parentheses says
//! that it is meant.
//!
//! ```before
//! void warned(int n) { if (n = 0) put(n); }
//! void quiet(int n) { while ((n = get())) put(n); }
//! ```
//! ```after
//! at `n = 0`:
//!     this assigns; write `==` to compare, or add parentheses if `=` is meant
//! fixed:
//!     void warned(int n) { if (n == 0) put(n); }
//! ```

use glassc_syntax::{SyntaxKind, ast};

use super::{Lint, Repair, Subject};
use crate::diagnostic::Code;
use crate::typed::{ExprId, ExprKind, StmtKind};

pub(super) fn check(subject: &Subject<'_>, lints: &mut Vec<Lint>) {
    for statement in &subject.statements {
        match &statement.kind {
            StmtKind::If(arms, _) => {
                lints.extend(arms.iter().filter_map(|&(test, _)| lint(subject, test)));
            }
            StmtKind::Loop {
                condition: Some(test),
                ..
            } => lints.extend(lint(subject, *test)),
            _ => {}
        }
    }
}

fn lint(subject: &Subject<'_>, condition: ExprId) -> Option<Lint> {
    let ExprKind::Assign { .. } = subject.body[condition].kind else {
        return None;
    };
    let assignment = subject.syntax_of(condition);
    if assignment.parent()?.kind() != SyntaxKind::Condition {
        return None;
    }

    let operator = ast::tokens(&assignment).next()?;
    let message = "this assigns; write `==` to compare, or add parentheses if `=` is meant";
    let lint = Lint::new(
        Code::AssignmentAsCondition,
        assignment.text_range(),
        message,
    );
    let repair = Repair::replace(operator.text_range(), "==");
    Some(lint.unless_macro_wrote(&operator).with_repair(Some(repair)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lints::tests::check_example(file!());
    }
}
