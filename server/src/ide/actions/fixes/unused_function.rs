//! Removes a function that nothing calls.
//!
//! ```before
//! static int $0spare(void) { return 1; }
//! int main(void) { return 0; }
//! ```
//! ```after
//! int main(void) { return 0; }
//! ```

use glassc_hir::{Diagnostic, Role};
use glassc_syntax::SyntaxKind::FunctionDef;

use crate::ide::File;
use crate::ide::actions::change::Change;
use crate::ide::actions::configurations::Configurations;
use crate::ide::actions::layout;
use crate::ide::cursor::enclosing;

pub(super) fn fix(file: File, diagnostic: &Diagnostic) -> Option<Change> {
    let offset = diagnostic.range.start;
    let name = &file.text()[file.word_around(offset)];
    let function = enclosing(&file.parse().token_at(offset)?.parent()?, FunctionDef)?;
    let edits = vec![layout::remove(file.text(), file.plain_range(&function)?)];

    // An `auto` declaration of a nested function is an error without the definition.
    let is_declared = |symbol| {
        file.occurrences_of(symbol)
            .iter()
            .any(|found| found.role == Role::Declaration)
    };
    let symbol = file.occurrence_at(offset)?.symbol;
    if symbol.scope.is_some() && is_declared(symbol) {
        return None;
    }

    let configurations = Configurations::of(file);
    if configurations.hides_a_use_anywhere(name) || !configurations.allows_removal(&edits) {
        return None;
    }

    let title = format!("Remove the unused function `{name}`");
    Some(Change::new(title, edits))
}

#[cfg(test)]
mod tests {
    use crate::ide::actions::examples::check_examples;

    #[test]
    fn example() {
        check_examples(file!(), "Remove the unused function");
    }
}
