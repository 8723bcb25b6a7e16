//! Declares an unknown name as a local variable. An assignment becomes the declaration:
//!
//! ```before
//! double half(int n) {
//!     $0ratio = n / 2.0;
//!     return ratio;
//! }
//! ```
//! ```after
//! double half(int n) {
//!     double ratio = n / 2.0;
//!     return ratio;
//! }
//! ```
//!
//! Otherwise a declaration is added, in the innermost block that holds all the uses:
//!
//! ```before
//! int sign(int n) {
//!     if (n > 0) { $0result = 1; }
//!     return result;
//! }
//! ```
//! ```after
//! int sign(int n) {
//!     int result = 0;
//!     if (n > 0) { result = 1; }
//!     return result;
//! }
//! ```

use glassc_hir::{Diagnostic, Ty};
use glassc_syntax::SyntaxKind::{
    AssignExpr, CallExpr, Eq, ExprStmt, FunctionDef, IndexExpr, MemberExpr, NameRef,
};
use glassc_syntax::SyntaxNode;

use crate::ide::File;
use crate::ide::actions::change::{Change, replace};
use crate::ide::actions::effects::has_operator;
use crate::ide::actions::layout;

pub(super) fn fix(file: File, diagnostic: &Diagnostic) -> Option<Change> {
    let token = file.parse().token_at(diagnostic.range.start)?;
    let name = token.text();
    let node = token.parent().filter(|node| node.kind() == NameRef)?;
    let parent = node.parent()?;

    // The type of a function, an array or a struct cannot be guessed.
    let is_first_operand = node.prev_sibling().is_none();
    if is_first_operand && matches!(parent.kind(), CallExpr | IndexExpr | MemberExpr) {
        return None;
    }

    let is_assigned =
        is_first_operand && parent.kind() == AssignExpr && has_operator(&parent, &[Eq]);
    let value = node.next_sibling().filter(|_| is_assigned);
    let ty = value.and_then(|value| scalar_type_of(file, &value));
    let declaration = declaration(name, ty);

    let statement = statement_to_precede(file, &node, name)?;
    let is_whole_statement =
        statement.kind() == ExprStmt && parent.parent().as_ref() == Some(&statement);
    let edit = if is_assigned && is_whole_statement {
        replace(diagnostic.range, declaration)
    } else {
        let start = file.plain_range(&statement)?.start;
        layout::insert_before(file.text(), start, &format!("{declaration} = 0;"))
    };

    let title = format!("Declare the variable `{name}`");
    Some(Change::new(title, vec![edit]))
}

fn scalar_type_of<'db>(file: File<'db>, value: &SyntaxNode) -> Option<&'db Ty> {
    let (_, expr) = file.expr_of(value)?;
    expr.ty.is_scalar().then_some(&expr.ty)
}

fn declaration(name: &str, ty: Option<&Ty>) -> String {
    match ty {
        // The copy of a constant is a variable. In `const char *`, the `const` must stay.
        Some(ty) if ty.is_arithmetic() => ty.declaration(name).trim_start_matches("const ").into(),
        Some(ty) => ty.declaration(name),
        None => format!("int {name}"),
    }
}

/// The innermost statement around `node` whose block also holds the last use of the name.
fn statement_to_precede(file: File, node: &SyntaxNode, name: &str) -> Option<SyntaxNode> {
    let is_undeclared_use = |other: &SyntaxNode| {
        let offset = || file.range_of(other.text_range()).start;
        other.kind() == NameRef && other.text() == name && file.occurrence_at(offset()).is_none()
    };
    let function = node
        .ancestors()
        .filter(|outer| outer.kind() == FunctionDef)
        .last()?;
    let last_use = function.descendants().filter(is_undeclared_use).last()?;

    let holds_last_use =
        |block: SyntaxNode| block.text_range().contains_range(last_use.text_range());
    node.ancestors()
        .filter(layout::is_in_block)
        .find(|statement| statement.parent().is_some_and(holds_last_use))
}

#[cfg(test)]
mod tests {
    use crate::ide::actions::examples::check_examples;

    #[test]
    fn example() {
        check_examples(file!(), "Declare");
    }
}
