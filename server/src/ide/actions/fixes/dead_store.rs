//! Removes an assignment or an initialiser whose value is never read. Its side effects stay.
//!
//! ```before
//! int next(void);
//! int second(void) {
//!     int $0value = next() + 1;
//!     value = next();
//!     return value;
//! }
//! ```
//! ```after
//! int next(void);
//! int second(void) {
//!     int value;
//!     next();
//!     value = next();
//!     return value;
//! }
//! ```

use glassc_hir::Diagnostic;
use glassc_syntax::SyntaxKind::{InitDeclarator, InitList};
use glassc_syntax::{Edit, FileRange, SyntaxNode};

use super::removal::{remove_assignment, side_effects};
use crate::ide::File;
use crate::ide::actions::change::{Change, delete, insert};
use crate::ide::actions::configurations::Configurations;
use crate::ide::actions::effects::is_expr;
use crate::ide::actions::layout;
use crate::ide::cursor::enclosing;

pub(super) fn fix(file: File, diagnostic: &Diagnostic) -> Option<Change> {
    let occurrence = file.occurrence_at(diagnostic.range.start)?;
    let symbol = occurrence.symbol;
    let name = file.node_of(&occurrence)?;

    let change = if !occurrence.declares() {
        let edit = remove_assignment(file, &name)?;
        Change::new("Remove the assignment", vec![edit])
    } else if !symbol.ty.is_const() {
        let edits = remove_initialiser(file, &enclosing(&name, InitDeclarator)?)?;
        Change::new("Remove the initialiser", edits)
    } else {
        return None;
    };

    let configurations = Configurations::of(file);
    let is_always_dead = configurations.has_one_flow(occurrence.item)
        && !configurations.hides_a_use_in(occurrence.item, &symbol.name);
    (is_always_dead && configurations.allows_removal(&change.edits)).then_some(change)
}

fn remove_initialiser(file: File, declarator: &SyntaxNode) -> Option<Vec<Edit>> {
    let mut parts = declarator.children();
    let value = parts.find(|part| is_expr(part) || part.kind() == InitList)?;
    let start = file.plain_range(&value.prev_sibling()?)?.end;
    let removal = delete(FileRange::new(start, file.plain_range(&value)?.end));

    let kept = side_effects(file, &value)?;
    if kept.is_empty() {
        return Some(vec![removal]);
    }

    // The side effects go after the declaration. That keeps their order only if this is its last
    // variable.
    let declaration = declarator.parent()?;
    if declarator.next_sibling().is_some() || !layout::is_in_block(&declaration) {
        return None;
    }

    let whole = file.plain_range(&declaration)?;
    let separator = layout::separator(file.text(), whole.start);
    let statements = format!("{separator}{}", kept.join(&separator));
    Some(vec![removal, insert(whole.end, statements)])
}

#[cfg(test)]
mod tests {
    use crate::ide::actions::examples::check_examples;

    #[test]
    fn example() {
        check_examples(file!(), "Remove the initialiser");
    }
}
