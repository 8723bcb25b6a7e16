//! `empty-body`: a `;` that ends an `if`, an `else` or a loop too early.
//!
//! A `;` on a line of its own, or after a comment or a macro, is meant. So is that of a loop,
//! unless the next statement looks like the loop's body.
//!
//! ```before
//! void warned(int n) { if (n); put(n); }
//! void quiet(int n) { while (get()); put(n); }
//! ```
//! ```after
//! at `;`:
//!     this `;` ends the `if`, so what follows is not a part of it
//! fixed:
//!     void warned(int n) { if (n) put(n); }
//! ```

use glassc_syntax::SyntaxKind::{Block, Declaration, EmptyStmt, IfStmt, Whitespace};
use glassc_syntax::SyntaxNode;

use super::{Lint, Repair, Subject, layout};
use crate::diagnostic::Code;

pub(super) fn check(subject: &Subject<'_>, lints: &mut Vec<Lint>) {
    lints.extend(subject.guards().filter_map(|guard| lint(&guard)));
}

fn lint(guard: &SyntaxNode) -> Option<Lint> {
    let body = layout::last_body(guard).filter(|body| body.kind() == EmptyStmt)?;
    let semicolon = body.first_token()?;
    let follows_directly = layout::continues_line(&body)
        && layout::trivia_before(body.first_token()).all(|trivia| trivia.kind() == Whitespace);
    if !follows_directly {
        return None;
    }

    let next = layout::next_statement(guard);
    let has_lost_body = || {
        next.as_ref()
            .is_some_and(|next| looks_governed(guard, next))
    };
    if guard.kind() != IfStmt && !has_lost_body() {
        return None;
    }

    let keyword = guard.first_token()?;
    let message = format!("this `;` ends the `{keyword}`, so what follows is not a part of it");
    let repair = next
        .filter(|next| next.kind() != Declaration)
        .map(|_| Repair::replace(body.text_range(), ""));

    // The `)` or the `else` may be the end of a macro, whose caller must write a `;`.
    let before = std::iter::successors(semicolon.prev_token(), |token| token.prev_token())
        .find(|token| !token.kind().is_trivia())?;
    let lint = Lint::new(Code::EmptyBody, body.text_range(), message);
    Some(lint.unless_macro_wrote(&before).with_repair(repair))
}

fn looks_governed(guard: &SyntaxNode, next: &SyntaxNode) -> bool {
    let columns = layout::column(guard).zip(layout::column(next));
    next.kind() == Block || columns.is_some_and(|(guard, next)| next > guard)
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lints::tests::check_example(file!());
    }
}
