//! `sizeof-pointer`: `memset` or one of its kin is given the size of its pointer, and not of what
//! that points to.
//!
//! ```before
//! void warned(int *p) { memset(p, 0, sizeof(p)); }
//! void quiet(int *p) { int a[4]; memset(a, 0, sizeof a); memset(&p, 0, sizeof p); }
//! ```
//! ```after
//! at `sizeof(p)`:
//!     this is the size of the pointer, not of what it points to
//! fixed:
//!     void warned(int *p) { memset(p, 0, sizeof(*p)); }
//! ```

use glassc_syntax::SyntaxKind::{IndexExpr, MemberExpr, NameRef, ParenExpr, SizeofExpr};
use glassc_syntax::SyntaxNode;

use super::{Lint, Repair, Subject};
use crate::diagnostic::Code;
use crate::typed::{Body, ExprId, ExprKind};

pub(super) fn check(subject: &Subject<'_>, lints: &mut Vec<Lint>) {
    for (_, expr) in subject.body.exprs() {
        if let ExprKind::Call { callee, arguments } = &expr.kind
            && let Some(function) = name_of(subject.body, *callee)
            && let Some(position) = size_position(function)
            && let Some(&size) = arguments.get(position)
        {
            let mut pointers = arguments[..position].iter();
            lints.extend(pointers.find_map(|&pointer| lint(subject, pointer, size)));
        }
    }
}

/// Which argument is the size of the memory that the arguments before it point to.
fn size_position(function: &str) -> Option<usize> {
    match function {
        "bzero" | "explicit_bzero" | "snprintf" | "vsnprintf" | "strndup" | "fgets" => Some(1),
        "memset" | "memcpy" | "memmove" | "memcmp" | "memchr" | "bcopy" | "bcmp" | "strncpy"
        | "strncat" | "strncmp" | "strncasecmp" | "strlcpy" | "strlcat" => Some(2),
        _ => None,
    }
}

fn name_of(body: &Body, callee: ExprId) -> Option<&str> {
    let ExprKind::AddressOf { place, .. } = body[callee].kind else {
        return None;
    };
    let ExprKind::Global(symbol) = body[place].kind else {
        return None;
    };
    Some(&body.facts[symbol].name)
}

fn lint(subject: &Subject<'_>, argument: ExprId, size: ExprId) -> Option<Lint> {
    let pointer = &subject.body[subject.without_casts(argument)];
    let pointee = pointer.ty.pointee()?;

    // An array has the right size, and an array parameter has a warning of its own.
    let is_array = matches!(pointer.kind, ExprKind::AddressOf { implicit: true, .. });
    if is_array || pointer.ty.is_array_parameter() {
        return None;
    }

    let sizeof = subject.syntax_of(subject.without_casts(size));
    let measured = measured_by(&sizeof)?;
    if spelling(&measured) != spelling(&subject.syntax(pointer.node)) {
        return None;
    }

    // Nothing tells how many bytes a `char *` or a `void *` points to.
    let points_to_one = !pointee.is_void() && pointee.size() != Some(1);
    let takes_star = matches!(measured.kind(), NameRef | MemberExpr | IndexExpr);
    let repair =
        (points_to_one && takes_star).then(|| Repair::surround("*", measured.text_range(), ""));

    let message = "this is the size of the pointer, not of what it points to";
    Some(Lint::new(Code::SizeofPointer, sizeof.text_range(), message).with_repair(repair))
}

/// The operand of a `sizeof`, without its parentheses.
fn measured_by(sizeof: &SyntaxNode) -> Option<SyntaxNode> {
    if sizeof.kind() != SizeofExpr {
        return None;
    }
    std::iter::successors(sizeof.first_child(), SyntaxNode::first_child)
        .find(|node| node.kind() != ParenExpr)
}

fn spelling(expr: &SyntaxNode) -> Vec<String> {
    expr.descendants_with_tokens()
        .filter_map(|element| element.into_token())
        .filter(|token| !token.kind().is_trivia())
        .map(|token| token.text().into())
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lints::tests::check_example(file!());
    }
}
