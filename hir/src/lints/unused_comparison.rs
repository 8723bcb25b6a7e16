//! `unused-comparison`: a comparison as a statement, where `=` was probably meant.
//!
//! ```before
//! int warned(int n) { n == 1; return n; }
//! int quiet(int n) { (void)(n == 1); return ({ n == 1; }); }
//! ```
//! ```after
//! at `n == 1`:
//!     the result of this comparison is not used; `=` assigns
//! fixed:
//!     int warned(int n) { n = 1; return n; }
//! ```

use super::{Lint, Repair, Subject};
use crate::diagnostic::Code;
use crate::typed::{BinaryOp, Expr, ExprId, ExprKind, StmtKind};

pub(super) fn check(subject: &Subject<'_>, lints: &mut Vec<Lint>) {
    for statement in &subject.statements {
        if let StmtKind::Expr(unused)
        | StmtKind::Loop {
            step: Some(unused), ..
        } = statement.kind
        {
            lints.extend(lint(subject, unused));
        }
    }
}

fn lint(subject: &Subject<'_>, unused: ExprId) -> Option<Lint> {
    let comparison = subject.operation(unused)?;
    if !comparison.op.is_comparison() {
        return None;
    }

    let operator = subject.operator(&comparison)?;
    let may_assign =
        comparison.op == BinaryOp::Equal && is_assignable(&subject.body[comparison.left]);
    let repair = may_assign.then(|| Repair::replace(operator.text_range(), "="));

    let advice = if may_assign { "; `=` assigns" } else { "" };
    let message = format!("the result of this comparison is not used{advice}");
    let lint = Lint::new(Code::UnusedComparison, subject.range_of(unused), message);
    Some(lint.unless_macro_wrote(&operator).with_repair(repair))
}

fn is_assignable(expr: &Expr) -> bool {
    use ExprKind::{Deref, Global, Index, Local, Member};

    let is_place = matches!(
        expr.kind,
        Local(_) | Global(_) | Deref(_) | Index { .. } | Member { .. }
    );
    is_place && !expr.ty.is_const()
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lints::tests::check_example(file!());
    }
}
