//! Lowers a long initialiser, and packs its bare numbers into [runs](NumberRun).
//!
//! ```text
//! {0x7f, 0x45, 0x4c, 0x46, N, 0x01, 0x01, 0x00}
//!  0x7f  [0x45 0x4c 0x46]  N  [0x01 0x01] 0x00
//! ```
//!
//! Each number still gets the node that it would have by itself.

use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{SyntaxKind, SyntaxNode, TreeOffset, TreeRange};
use rowan::{GreenNodeData, NodeOrToken};

use super::Lowerer;
use crate::surface::{ExprKind, InitEntry, Initializer, NumberRun};

/// A shorter initialiser is not worth the trouble.
const SMALLEST_TABLE: TreeOffset = TreeOffset::new(1024);

/// Whether the list is long, and has no designator at any depth.
pub(super) fn is_table(list: &ast::InitList) -> bool {
    let list = list.syntax();
    list.text_range().len() >= SMALLEST_TABLE && !has_designator(list.green())
}

fn has_designator(list: &GreenNodeData) -> bool {
    let mut entries = list.children().filter_map(NodeOrToken::into_node);
    entries.any(|entry| {
        entry.kind() == SyntaxKind::InitEntry.into()
            || (entry.kind() == SyntaxKind::InitList.into() && has_designator(entry))
    })
}

impl Lowerer {
    /// It reads the green tree, since a red node for each number would cost more than all the rest.
    pub(super) fn table(&mut self, list: &SyntaxNode) -> Initializer {
        let node = self.node(list);
        let green = list.green();
        let last = green
            .children()
            .rposition(|child| child.as_node().is_some());

        let mut entries = Vec::new();
        let mut offset = list.text_range().start();
        for (index, child) in green.children().enumerate() {
            let range = TreeRange::at(offset, child.text_len());
            offset = range.end();
            let Some(child) = child.as_node() else {
                continue;
            };

            let is_inner = !entries.is_empty() && Some(index) != last;
            match bare_number(child).filter(|_| is_inner) {
                Some(text) => self.add_to_run(&mut entries, text, range),
                None => entries.extend(self.entry_of_table(list, range)),
            }
        }
        Initializer::List(node, entries)
    }

    fn entry_of_table(&mut self, list: &SyntaxNode, range: TreeRange) -> Option<InitEntry> {
        let child = list.child_or_token_at_range(range)?.into_node()?;
        if child.kind() != SyntaxKind::InitList {
            return self.init_entry(child);
        }

        Some(InitEntry {
            designators: Box::default(),
            value: self.table(&child),
        })
    }

    /// Adds a number to the run at the end of `entries`, or starts one.
    fn add_to_run(&mut self, entries: &mut Vec<InitEntry>, text: &str, range: TreeRange) {
        let node = self.number(range);

        if let Some(Initializer::Expr(last)) = entries.last_mut().map(|last| &mut last.value)
            && let ExprKind::Numbers(run) = &mut last.kind
        {
            run.text.extend([text, " "]);
            return;
        }

        let run = NumberRun {
            first: node,
            text: [text, " "].concat(),
        };
        entries.push(InitEntry::plain(node, ExprKind::Numbers(Box::new(run))));
    }
}

/// The text of an entry that is just one number.
fn bare_number(entry: &GreenNodeData) -> Option<&str> {
    if entry.kind() != SyntaxKind::Literal.into() {
        return None;
    }

    let token = entry.children().next()?.into_token()?;
    (token.kind() == SyntaxKind::Number.into()).then(|| token.text())
}
