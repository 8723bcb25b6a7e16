//! Changes an unknown name to the nearest known one.
//!
//! ```before
//! int twice(int count) { return 2 * $0cuont; }
//! ```
//! ```after
//! int twice(int count) { return 2 * count; }
//! ```

use glassc_hir::Diagnostic;
use glassc_syntax::SyntaxKind::{CallExpr, ExprStmt};
use glassc_syntax::{FileRange, SyntaxNode};

use crate::ide::actions::change::{Change, replace};
use crate::ide::{File, completion};
use crate::suggestion::closest;

pub(super) fn fix(file: File, diagnostic: &Diagnostic) -> Option<Change> {
    let range = diagnostic.range;
    if file.word_around(range.start) != range {
        return None;
    }

    let names = completion::names_at(file, range.start);
    let candidates = names
        .iter()
        .map(|name| name.as_str())
        .chain(keywords_like_call(file, range).iter().copied());
    let nearest = closest(&file.text()[range], candidates)?;

    let title = format!("Change to `{nearest}`");
    Some(Change::new(title, vec![replace(range, nearest)]))
}

/// The keywords that the name of a call may be a slip for. The parser sees no fault in
/// `retrun (n);`, since that is a valid call.
fn keywords_like_call(file: File, name: FileRange) -> &'static [&'static str] {
    let Some(call) = call_of(file, name) else {
        return &[];
    };

    let start = call.text_range().start();
    let starts_statement = call
        .ancestors()
        .any(|node| node.kind() == ExprStmt && node.text_range().start() == start);
    if starts_statement {
        &["return", "while"]
    } else {
        &["sizeof"]
    }
}

/// The call whose callee is the name.
fn call_of(file: File, name: FileRange) -> Option<SyntaxNode> {
    let callee = file.parse().token_at(name.start)?.parent()?;
    let call = callee.parent()?;
    (call.kind() == CallExpr && callee.prev_sibling().is_none()).then_some(call)
}

#[cfg(test)]
mod tests {
    use crate::ide::actions::examples::check_examples;

    #[test]
    fn example() {
        check_examples(file!(), "Change to");
    }
}
