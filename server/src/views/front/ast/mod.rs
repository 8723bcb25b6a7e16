//! `ast`: the abstract syntax tree, which is the syntax tree without what only served to parse it.
//!
//! ```text
//! return (a + 1) * b;   // twice        return
//!                                       └─ *
//!                                          ├─ +
//!                                          │  ├─ a
//!                                          │  └─ 1
//!                                          └─ b
//! ```
//!
//! Spaces, comments, punctuation and parentheses go. A chain of operators, which the syntax tree
//! keeps flat, becomes a tree that leans to the left. Types stay as they are written.
//!
//! `builder` makes the tree, `labels` names its nodes, and `outline` writes and draws it.

mod builder;
mod labels;
mod outline;
#[cfg(test)]
mod tests;

use glassc_syntax::{SyntaxKind, SyntaxNode};
use salsa::Database as _;

use self::builder::Builder;
use super::tree::shown_node;
use crate::graph::Graph;
use crate::views::{Output, Refusal, Request};

/// Each declaration and function of a file is a tree of its own. Those of headers are left out.
pub(super) fn show(request: &Request) -> Result<Output, Refusal> {
    let parse = request.file().parse();
    let shown = shown_node(request);
    let items: Vec<SyntaxNode> = match shown.kind() {
        SyntaxKind::Root => shown.children().collect(),
        _ => vec![shown],
    };

    let mut output = Output::default();
    let mut graph = Graph::default();
    for item in items {
        request.db.unwind_if_revision_cancelled();
        if parse.span(item.text_range()).header.is_some() {
            continue;
        }

        let mut builder = Builder::new(parse);
        for root in builder.trees(&item) {
            graph.append(builder.outline.write(root, &mut output), 0);
        }
    }

    output.graph = Some(graph);
    Ok(output)
}
