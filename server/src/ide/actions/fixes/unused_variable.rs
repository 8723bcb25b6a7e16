//! Removes a variable that is never read, with its assignments. Their side effects stay.
//!
//! ```before
//! int next(void);
//! int first(void) {
//!     int a = 1, $0spare = 2 * next(), b = 3;
//!     spare = next() + 1;
//!     return a + b;
//! }
//! ```
//! ```after
//! int next(void);
//! int first(void) {
//!     int a = 1;
//!     next();
//!     int b = 3;
//!     next();
//!     return a + b;
//! }
//! ```

use glassc_hir::Diagnostic;
use glassc_syntax::SyntaxKind::{Attribute, InitDeclarator};
use glassc_syntax::{Edit, SyntaxNode};

use super::removal::{remove_assignment, side_effects};
use crate::ide::File;
use crate::ide::actions::change::Change;
use crate::ide::actions::configurations::Configurations;
use crate::ide::actions::layout;
use crate::ide::cursor::enclosing;
use crate::ide::symbols::Occurrence;

pub(super) fn fix(file: File, diagnostic: &Diagnostic) -> Option<Change> {
    let Occurrence { symbol, item, .. } = file.occurrence_at(diagnostic.range.start)?;

    let mut edits = Vec::new();
    for occurrence in file.occurrences_of(symbol) {
        let name = file.node_of(&occurrence)?;
        edits.push(if occurrence.declares() {
            remove_variable(file, &enclosing(&name, InitDeclarator)?)?
        } else {
            remove_assignment(file, &name)?
        });
    }

    // One assignment may lie inside another.
    edits.sort_by_key(|edit| edit.range);
    let are_apart = edits.is_sorted_by(|first, second| first.range.end <= second.range.start);

    let configurations = Configurations::of(file);
    let may_be_used = match symbol.scope {
        Some(_) => configurations.hides_a_use_in(item, &symbol.name),
        None => configurations.hides_a_use_anywhere(&symbol.name),
    };
    if !are_apart || may_be_used || !configurations.allows_removal(&edits) {
        return None;
    }

    let title = format!("Remove the unused variable `{}`", symbol.name);
    Some(Change::new(title, edits))
}

fn remove_variable(file: File, declarator: &SyntaxNode) -> Option<Edit> {
    // An attribute such as `cleanup` or `used` gives a variable a purpose.
    let declaration = declarator.parent()?;
    if declaration
        .descendants()
        .any(|node| node.kind() == Attribute)
    {
        return None;
    }

    let kept = side_effects(file, declarator)?;
    // The first child is the specifiers.
    let is_only_variable = declaration.children().skip(1).count() == 1;
    if kept.is_empty() {
        layout::remove_declarator(file, declarator)
    } else if is_only_variable {
        layout::replace_statement(file, &declaration, &kept)
    } else {
        split_around(file, declarator, kept)
    }
}

/// Turns `int a, b = f(), c;` into `int a; f(); int c;`.
fn split_around(file: File, declarator: &SyntaxNode, kept: Vec<String>) -> Option<Edit> {
    // The specifiers are written twice, so they must not define a type.
    let declaration = declarator.parent()?;
    if layout::defines_a_type(&declaration) || !layout::is_in_block(&declaration) {
        return None;
    }

    let children = || declaration.children();
    let parts: Option<Vec<_>> = children().map(|child| file.plain_text(&child)).collect();
    let parts = parts?;
    let position = children().position(|child| child == *declarator)?;

    let specifiers = parts[0];
    let declare = |declarators: &[&str]| match declarators {
        [] => Vec::new(),
        _ => vec![format!("{specifiers} {};", declarators.join(", "))],
    };
    let before = declare(&parts[1..position]);
    let after = declare(&parts[position + 1..]);
    layout::replace_statement(file, &declaration, &[before, kept, after].concat())
}

#[cfg(test)]
mod tests {
    use crate::ide::actions::examples::{applied, check_examples};

    #[test]
    fn example() {
        check_examples(file!(), "Remove the unused variable");
    }

    #[test]
    fn a_variable_that_a_skipped_line_uses_stays() {
        let program = "void f(void) {\nint $0size = 1;\n#ifdef TRACE\ntrace(size);\n#endif\n}";
        assert_eq!(applied("Remove", program), None);
        assert!(applied("Remove", &program.replace("(size)", "()")).is_some());
    }
}
