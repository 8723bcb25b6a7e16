//! `char-comparison`: a `char` is compared with a negative number. On RISC-V a plain `char` is
//! unsigned, so a loop that ends on x86 never ends here.
//!
//! ```before
//! void warned(void) { char c; while ((c = get()) != -1) put(c); }
//! void quiet(void) { signed char c; while ((c = get()) != -1) put(c); }
//! ```
//! ```after
//! at `(c = get()) != -1`:
//!     `char` goes from 0 to 255 on RISC-V, so it is never -1
//! fixed:
//!     void warned(void) { int c; while ((c = get()) != -1) put(c); }
//! ```

use glassc_syntax::ast::{self, AstNode};

use super::subject::Operation;
use super::{Lint, Repair, Subject};
use crate::diagnostic::Code;
use crate::ty::{IntKind, Ty, TyKind};
use crate::typed::{ExprId, ExprKind};

pub(super) fn check(subject: &Subject<'_>, lints: &mut Vec<Lint>) {
    for comparison in subject.comparisons() {
        let Operation { left, right, .. } = comparison;
        lints.extend(lint(subject, &comparison, left, right));
        lints.extend(lint(subject, &comparison, right, left));
    }
}

fn lint(
    subject: &Subject<'_>,
    comparison: &Operation,
    character: ExprId,
    number: ExprId,
) -> Option<Lint> {
    let ty = &subject.body[character].ty;
    let number = subject.integer(number)?;
    if number >= 0 || !is_unsigned_char(ty) || subject.body.constant(character).is_some() {
        return None;
    }

    let operator = subject.operator(comparison)?;
    let range = subject.range_of(comparison.whole);
    let message = format!("`{ty}` goes from 0 to 255 on RISC-V, so it is never {number}");
    let lint = Lint::new(Code::CharComparison, range, message);
    let repair = declare_as_int(subject, character);
    Some(lint.unless_macro_wrote(&operator).with_repair(repair))
}

fn is_unsigned_char(ty: &Ty) -> bool {
    let is_char = matches!(
        ty.kind(),
        TyKind::Int(IntKind::Char | IntKind::UnsignedChar)
    );
    is_char && !ty.is_signed()
}

/// Turns `char c` into `int c`, if that changes the type of nothing else.
fn declare_as_int(subject: &Subject<'_>, character: ExprId) -> Option<Repair> {
    let body = subject.body;
    let variable = match body[character].kind {
        ExprKind::Assign { place, .. } => &body[place].kind,
        ref other => other,
    };
    let ExprKind::Local(local) = *variable else {
        return None;
    };

    let has_address_taken = body.exprs().any(|(_, expr)| match expr.kind {
        ExprKind::AddressOf { place, .. } => body[place].kind == *variable,
        _ => false,
    });
    if has_address_taken {
        return None;
    }

    let name = subject.syntax(body[local].node);
    let declarator = name.parent()?.parent()?;
    let declaration = ast::Declaration::cast(declarator.parent()?)?;
    let specifiers = declaration.specifiers()?;

    let is_lone_char =
        specifiers.syntax().text() == "char" && declaration.declarators().count() == 1;
    is_lone_char.then(|| Repair::replace(specifiers.syntax().text_range(), "int"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lints::tests::check_example(file!());
    }
}
