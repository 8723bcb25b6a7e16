//! `local-address`: a function returns a pointer into its own frame, which is gone by then.
//!
//! ```before
//! int *warned(void) { int a[4] = {0}; return a + 1; }
//! int *quiet(int a[]) { static int n; return a ? &a[1] : &n; }
//! ```
//! ```after
//! at `a + 1`:
//!     this points to `a`, which is gone once the function returns
//! ```

use super::{Lint, Subject};
use crate::diagnostic::Code;
use crate::typed::{Body, ExprId, ExprKind, LocalId, StmtKind};

pub(super) fn check(subject: &Subject<'_>, lints: &mut Vec<Lint>) {
    let body = subject.body;

    for statement in &subject.statements {
        if let StmtKind::Return(Some(value)) = statement.kind
            && let Some(local) = pointed_into(body, value)
            && body.owner_of(local) == body.procedure_around(statement.node)
        {
            let what = match body[local].name.as_str() {
                "" => "a compound literal".into(),
                name => format!("`{name}`"),
            };
            let message = format!("this points to {what}, which is gone once the function returns");
            let range = subject.range_of(value);
            lints.push(Lint::new(Code::LocalAddress, range, message));
        }
    }
}

/// The local that a pointer may point into, as far as the expression itself shows.
fn pointed_into(body: &Body, mut pointer: ExprId) -> Option<LocalId> {
    loop {
        body[pointer].ty.pointee()?;

        pointer = match body[pointer].kind {
            ExprKind::AddressOf { place, .. } => return holder(body, place),
            ExprKind::Conditional(_, then, otherwise) => {
                return pointed_into(body, then).or_else(|| pointed_into(body, otherwise));
            }
            ExprKind::Convert { operand, .. } => operand,
            ExprKind::Offset { pointer, .. } => pointer,
            ExprKind::Comma(ref operands) => *operands.last()?,
            _ => return None,
        };
    }
}

/// The local that a place is a part of.
fn holder(body: &Body, place: ExprId) -> Option<LocalId> {
    match body[place].kind {
        ExprKind::Local(local) | ExprKind::CompoundLiteral(local, _) => Some(local),
        ExprKind::Member { base, .. } => holder(body, base),
        ExprKind::Index { pointer, .. } | ExprKind::Deref(pointer) => pointed_into(body, pointer),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lints::tests::check_example(file!());
    }
}
