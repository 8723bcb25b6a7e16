//! `scopes`: the symbol table.
//!
//! ```text
//! int n;                  block, line 3
//! void f(int n) {           ordinary  n  float  automatic  hides `n` of line 2
//!     { float n; $0 }     function f, lines 2 to 4
//! }                         ordinary  n  int    parameter  hides `n` of line 1; hidden here
//!                         file
//!                           ...
//! ```
//!
//! With a cursor it is the stack of open scopes, the innermost on top, as the type checker has it
//! when it comes to that place. Without one it is every scope. The picture is the tree of scopes.
//!
//! The checker forgets a scope when it leaves it, but each symbol remembers its own. `tree` puts the
//! scopes together again from that, `entry` describes a symbol, and `text` and `picture` show them.

mod entry;
mod picture;
#[cfg(test)]
mod tests;
mod text;
mod tree;

use glassc_hir::Item;

use self::tree::ScopeTree;
use crate::views::{Output, Refusal, Request};

pub(super) fn show(request: &Request) -> Result<Output, Refusal> {
    let file = request.file();
    let own_items = file.items().iter().filter(|item| !item.in_header(file.db));

    let (items, bodies): (Vec<Item>, Vec<Item>) = match (request.cursor, request.function) {
        (Some(cursor), _) => {
            let has_begun = |item: &&Item| item.span(file.db).range.start <= cursor;
            let items: Vec<_> = own_items.filter(has_begun).copied().collect();
            let last = items.last().copied();
            (items, last.into_iter().collect())
        }
        (None, Some(function)) => {
            // A nested function sees the scopes around it.
            let function = function.outermost(file.db);
            let before = own_items.take_while(|&&item| item != function);
            (before.copied().chain([function]).collect(), vec![function])
        }
        (None, None) => {
            let items: Vec<_> = own_items.copied().collect();
            (items.clone(), items)
        }
    };

    let tree = ScopeTree::new(file, &items, &bodies);
    let shown = match request.cursor {
        Some(cursor) => text::stack(&tree, tree.position_of(cursor)),
        None => text::every_scope(&tree),
    };
    Ok(Output {
        graph: Some(picture::graph(&tree, &shown)),
        ..Output::text(shown.lines)
    })
}
