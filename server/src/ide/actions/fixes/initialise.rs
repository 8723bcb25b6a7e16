//! Initialises a variable that may be read before it has a value.
//!
//! ```before
//! int next(int n) {
//!     int total;
//!     return $0total + n;
//! }
//! ```
//! ```after
//! int next(int n) {
//!     int total = 0;
//!     return total + n;
//! }
//! ```

use glassc_hir::{Diagnostic, SymbolKind};
use glassc_syntax::SyntaxKind::{Eq, InitDeclarator};

use crate::ide::File;
use crate::ide::actions::change::{Change, insert};
use crate::ide::actions::effects::has_operator;
use crate::ide::cursor::enclosing;

pub(super) fn fix(file: File, diagnostic: &Diagnostic) -> Option<Change> {
    // The warning's last note points at the declaration.
    let (declared_at, _) = diagnostic.related.last()?;
    if declared_at.header.is_some() {
        return None;
    }

    // An array of variable size cannot have an initialiser.
    let occurrence = file.occurrence_at(declared_at.range.start)?;
    let symbol = occurrence.symbol;
    if !matches!(symbol.kind, SymbolKind::Local { .. }) || symbol.ty.has_variable_size() {
        return None;
    }

    let declarator = enclosing(&file.node_of(&occurrence)?, InitDeclarator)?;
    if has_operator(&declarator, &[Eq]) {
        return None;
    }

    let zero = if symbol.ty.is_scalar() { "0" } else { "{0}" };
    let edit = insert(file.plain_range(&declarator)?.end, format!(" = {zero}"));
    let title = format!("Initialise `{}` to zero", symbol.name);
    Some(Change::new(title, vec![edit]))
}

#[cfg(test)]
mod tests {
    use crate::ide::actions::examples::check_examples;

    #[test]
    fn example() {
        check_examples(file!(), "Initialise");
    }
}
