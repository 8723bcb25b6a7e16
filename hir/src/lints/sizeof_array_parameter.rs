//! `sizeof-array-parameter`: a parameter that is declared as an array is a pointer, and has the
//! size of one.
//!
//! ```before
//! int warned(int a[8]) { return sizeof(a); }
//! int quiet(int a[8]) { return sizeof a[0]; }
//! ```
//! ```after
//! at `sizeof(a)`:
//!     `a` is a parameter, so this is the size of a pointer to its elements
//! ```

use glassc_syntax::SyntaxKind::{ParenExpr, SizeofExpr, SizeofKw};
use glassc_syntax::SyntaxNode;

use super::{Lint, Subject};
use crate::diagnostic::Code;
use crate::typed::ExprKind;

pub(super) fn check(subject: &Subject<'_>, lints: &mut Vec<Lint>) {
    for (_, expr) in subject.body.exprs() {
        if let ExprKind::Local(local) = expr.kind
            && expr.ty.is_array_parameter()
            && let Some(sizeof) = sizeof_around(&subject.syntax(expr.node))
        {
            let name = &subject.body[local].name;
            let message = format!(
                "`{name}` is a parameter, so this is the size of a pointer to its elements"
            );
            let range = sizeof.text_range();
            lints.push(Lint::new(Code::SizeofArrayParameter, range, message));
        }
    }
}

fn sizeof_around(operand: &SyntaxNode) -> Option<SyntaxNode> {
    let mut around = operand.ancestors().skip(1);
    let outer = around.find(|node| node.kind() != ParenExpr)?;
    (outer.kind() == SizeofExpr && outer.first_token()?.kind() == SizeofKw).then_some(outer)
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lints::tests::check_example(file!());
    }
}
