//! Removes statements that can never run.
//!
//! ```before
//! int twice(int n) {
//!     return 2 * n;
//!     $0n = n + 1;
//!     return n;
//! }
//! ```
//! ```after
//! int twice(int n) {
//!     return 2 * n;
//! }
//! ```

use std::iter::successors;

use glassc_hir::Diagnostic;
use glassc_syntax::SyntaxKind::{Declaration, FunctionDef, LabeledStmt};
use glassc_syntax::ast::{AstNode, Stmt};
use glassc_syntax::{FileRange, SyntaxNode};

use crate::ide::File;
use crate::ide::actions::change::Change;
use crate::ide::actions::configurations::Configurations;
use crate::ide::actions::layout;

pub(super) fn fix(file: File, diagnostic: &Diagnostic) -> Option<Change> {
    let statements = statements_at(file, diagnostic.range)?;
    let first = statements.first()?;
    let last = statements.last()?;

    // A label lets control in. Code that follows may have one, and use what is declared here.
    let mut nodes = statements.iter().flat_map(SyntaxNode::descendants);
    let has_label = nodes.any(|node| node.kind() == LabeledStmt);
    let has_declaration = statements.iter().any(|node| node.kind() == Declaration);
    // Earlier code can call a nested function that it has declared.
    let has_function = statements.iter().any(|node| node.kind() == FunctionDef);
    if has_label || has_function || (has_declaration && last.next_sibling().is_some()) {
        return None;
    }

    let whole = file.plain_range(first)?.cover(file.plain_range(last)?);
    let removal = if layout::is_in_block(first) {
        layout::remove(file.text(), whole)
    } else {
        layout::replace_statement(file, first, &[])?
    };
    let change = Change::new("Remove the unreachable code", vec![removal]);

    let configurations = Configurations::of(file);
    let function = file.item_of(&first.first_token()?)?;
    let is_safe =
        configurations.has_one_flow(function) && configurations.allows_removal(&change.edits);
    is_safe.then_some(change)
}

/// The statement at the start of `range`, and those after it that start inside the range.
fn statements_at(file: File, range: FileRange) -> Option<Vec<SyntaxNode>> {
    let start_of = |node: &SyntaxNode| file.range_of(node.text_range()).start;

    let mut around = file.parse().token_at(range.start)?.parent_ancestors();
    let first = around.find(|node| Stmt::can_cast(node.kind()) && start_of(node) <= range.start);
    let statements = successors(first, SyntaxNode::next_sibling)
        .take_while(|statement| start_of(statement) < range.end);
    Some(statements.collect())
}

#[cfg(test)]
mod tests {
    use crate::ide::actions::examples::check_examples;

    #[test]
    fn example() {
        check_examples(file!(), "Remove the unreachable code");
    }
}
