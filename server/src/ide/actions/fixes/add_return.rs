//! Adds a `return` to a function that may reach its end without one.
//!
//! ```before
//! int sign(int n) {
//!   if (n > 0) return 1;
//! $0}
//! ```
//! ```after
//! int sign(int n) {
//!   if (n > 0) return 1;
//!   return 0;
//! }
//! ```

use glassc_hir::Diagnostic;
use glassc_syntax::{Edit, SyntaxKind, SyntaxNode};

use crate::ide::File;
use crate::ide::actions::change::{Change, insert};
use crate::ide::actions::layout;

pub(super) fn fix(file: File, diagnostic: &Diagnostic) -> Option<Change> {
    let offset = diagnostic.range.start;
    let brace = file.parse().token_at(offset)?;
    if brace.kind() != SyntaxKind::RBrace {
        return None;
    }

    let result = &file.procedure_of(&brace)?.function().result;
    let statement = if result.is_scalar() {
        "return 0;".into()
    } else {
        format!("return ({result}){{0}};")
    };

    let edit = append(file, &brace.parent()?, offset, &statement);
    Some(Change::new(format!("Add `{statement}`"), vec![edit]))
}

/// Puts the statement before the block's closing brace, which is at the offset `brace`.
fn append(file: File, block: &SyntaxNode, brace: u32, statement: &str) -> Edit {
    let text = file.text();
    let Some(outer) = layout::indentation(text, brace) else {
        return layout::insert_before(text, brace, statement);
    };

    // The brace has a line of its own, so the statement gets one too, indented like the first.
    let indentation_of =
        |first: SyntaxNode| layout::indentation(text, file.range_of(first.text_range()).start);
    let inner = match block.first_child().and_then(indentation_of) {
        Some(inner) => inner.to_owned(),
        None => format!("{outer}    "),
    };

    let line = [&inner, statement, layout::line_ending(text)].concat();
    insert(brace - outer.len() as u32, line)
}

#[cfg(test)]
mod tests {
    use crate::ide::actions::examples::check_examples;

    #[test]
    fn example() {
        check_examples(file!(), "Add");
    }
}
