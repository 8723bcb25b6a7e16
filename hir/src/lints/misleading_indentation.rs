//! `misleading-indentation`: a statement that is laid out as a part of the `if` or the loop before
//! it, though no braces make it one.
//!
//! ```before
//! void warned(int n) {
//!     if (n)
//!         put(1);
//!         put(2);
//! }
//! void quiet(int n) {
//!     if (n)
//!         put(1);
//!     put(2);
//! }
//! ```
//! ```after
//! at `put(2);`:
//!     this looks like a part of the `if`, but is not; add braces
//! ```

use glassc_syntax::SyntaxKind::{
    Block, Directive, EmptyStmt, Inactive, LabeledStmt, Semi, Whitespace,
};
use glassc_syntax::SyntaxNode;

use super::{Lint, Subject, layout};
use crate::diagnostic::Code;

pub(super) fn check(subject: &Subject<'_>, lints: &mut Vec<Lint>) {
    lints.extend(subject.guards().filter_map(|guard| lint(&guard)));
}

fn lint(guard: &SyntaxNode) -> Option<Lint> {
    let body = layout::last_body(guard).filter(is_unbraced)?;
    let next = layout::next_statement(guard)?;
    if matches!(next.kind(), EmptyStmt | LabeledStmt) || !is_plainly_next(&next) {
        return None;
    }

    let guard_column = layout::column(guard)?;
    let is_misleading = match layout::column(&next) {
        Some(column) => column > guard_column && lines_up_with_a_body(body, column),
        None => layout::continues_line(&next) && body.last_token()?.kind() == Semi,
    };
    if !is_misleading {
        return None;
    }

    let keyword = guard.first_token()?;
    let message = format!("this looks like a part of the `{keyword}`, but is not; add braces");
    let lint = Lint::new(Code::MisleadingIndentation, next.text_range(), message);
    Some(lint.unless_macro_wrote(&keyword))
}

fn is_unbraced(body: &SyntaxNode) -> bool {
    !matches!(body.kind(), Block | EmptyStmt)
}

/// An `#if` between two statements may explain their layout. With no space between them, both come
/// from one macro.
fn is_plainly_next(statement: &SyntaxNode) -> bool {
    let between = || layout::trivia_before(statement.first_token()).map(|trivia| trivia.kind());
    between().any(|kind| kind == Whitespace)
        && !between().any(|kind| matches!(kind, Directive | Inactive))
}

/// Whether `body`, or a body that it ends with, starts at the column.
fn lines_up_with_a_body(body: SyntaxNode, column: usize) -> bool {
    std::iter::successors(Some(body), layout::last_body)
        .take_while(is_unbraced)
        .any(|body| layout::column(&body) == Some(column))
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lints::tests::check_example(file!());
    }
}
