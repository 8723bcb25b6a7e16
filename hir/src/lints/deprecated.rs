//! `deprecated`: a use of a function, a variable or a typedef that has that attribute. What is
//! deprecated itself may use such names.
//!
//! ```before
//! int old(void) __attribute__((deprecated("call `get`")));
//! int warned(void) { return old(); }
//! __attribute__((deprecated)) int quiet(void) { return old(); }
//! ```
//! ```after
//! at `old`:
//!     `old` is deprecated: call `get`
//! ```

use glassc_syntax::{SyntaxKind, ast};

use super::Lint;
use crate::check::typeck;
use crate::db::{Db, Unit};
use crate::diagnostic::Code;
use crate::file_scope::declared;
use crate::ids::Place;
use crate::incremental::{Item, node_ranges};
use crate::item::item_by_id;
use crate::symbol::{Mention, Role};

pub(super) fn check(db: &dyn Db, item: Item<'_>, lints: &mut Vec<Lint>) {
    let header = declared(db, item);
    let declares_deprecated =
        |mention: &Mention| !is_use(mention) && header[mention.symbol].deprecation.is_some();
    if header.mentions.iter().any(declares_deprecated) {
        return;
    }

    let body = item.is_function(db).then(|| &typeck(db, item).facts);
    for facts in [header].into_iter().chain(body) {
        for mention in facts.mentions.iter().filter(|mention| is_use(mention)) {
            let symbol = &facts[mention.symbol];
            let Some(attribute) = symbol.deprecation else {
                continue;
            };

            let name = &symbol.name;
            let message = match advice(db, item.unit(db), attribute) {
                Some(advice) => format!("`{name}` is deprecated: {advice}"),
                None => format!("`{name}` is deprecated"),
            };
            let range = node_ranges(db, item)[mention.node];
            let mut lint = Lint::new(Code::Deprecated, range, message);
            lint.finding.see(Some(attribute), "it is marked here");
            lints.push(lint);
        }
    }
}

fn is_use(mention: &Mention) -> bool {
    !matches!(mention.role, Role::Declaration | Role::Definition)
}

/// The text in `deprecated("...")`. `name` is the place of the attribute's name.
fn advice(db: &dyn Db, unit: Unit, name: Place) -> Option<String> {
    let item = item_by_id(db, unit, name.item)?;
    let root = item.syntax(db).syntax();
    let mut around = root
        .covering_element(node_ranges(db, item)[name.node])
        .ancestors();
    let attribute = around.find(|node| node.kind() == SyntaxKind::Attribute)?;

    let mut advice = String::new();
    for string in ast::tokens(&attribute).filter(|token| token.kind() == SyntaxKind::String) {
        advice += string.text().strip_prefix('"')?.strip_suffix('"')?;
    }
    (!advice.is_empty()).then_some(advice)
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lints::tests::check_example(file!());
    }
}
