//! What the fixes that remove code share: the side effects of that code must stay.

use std::string::String;

use glassc_syntax::SyntaxKind::*;
use glassc_syntax::{Edit, SyntaxNode};

use crate::ide::File;
use crate::ide::actions::effects::{has_effects, has_operator, is_effect, is_memory_access};
use crate::ide::actions::layout;
use crate::ide::actions::types::has_expr;

/// Statements that do what evaluating `node` does: `f();` and `i++;` for `f() + 2 * i++`.
/// `None` if they cannot be written.
pub(super) fn side_effects(file: File, node: &SyntaxNode) -> Option<Vec<String>> {
    if !has_effects(file, node) {
        Some(Vec::new())
    } else if node.kind() == TypeofType {
        None
    } else if must_stay_whole(file, node) {
        Some(vec![format!("{};", file.plain_text(node)?)])
    } else {
        side_effects_of_children(file, node)
    }
}

fn side_effects_of_children(file: File, node: &SyntaxNode) -> Option<Vec<String>> {
    let mut statements = Vec::new();
    for child in node.children() {
        statements.extend(side_effects(file, &child)?);
    }
    Some(statements)
}

fn must_stay_whole(file: File, node: &SyntaxNode) -> bool {
    let may_skip_an_operand = matches!(node.kind(), ConditionalExpr | GenericExpr | SizeofExpr)
        || has_operator(node, &[AmpAmp, PipePipe]);

    let reads_an_object = node.kind() == NameRef || is_memory_access(node);
    let may_read_volatile = reads_an_object && has_expr(file, node, |_, expr| expr.ty.is_shared());

    is_effect(node) || may_skip_an_operand || may_read_volatile
}

/// Replaces the assignment whose target holds `name` by the side effects of its operands.
pub(super) fn remove_assignment(file: File, name: &SyntaxNode) -> Option<Edit> {
    let assignment = name.ancestors().find(is_effect)?;
    let statement = assignment.parent()?;

    // An assignment whose value is used must stay: it converts that value to the variable's type.
    if assignment.kind() == CallExpr || statement.kind() != ExprStmt {
        return None;
    }

    let kept = side_effects_of_children(file, &assignment)?;
    layout::replace_statement(file, &statement, &kept)
}
