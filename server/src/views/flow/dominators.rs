//! The `dominators` view: each block's dominators and dominance frontier, the dominator tree, and
//! the natural loops. Its picture is the tree.

use glassc_backend::analysis::{Dominators, Loops};
use glassc_backend::ir::Block;
use glassc_hir::Item;

use super::blocks::{BlockText, Flow, index};
use super::picture;
use super::subject::{Stage, Subject};
use crate::graph::Edge;
use crate::views::columns::{column_width, padded};
use crate::views::{Line, Output, Refusal, Request};

/// Deeper levels of the tree are not indented further.
const MAX_INDENT: usize = 32;
/// A longer frontier sticks out of its column.
const MAX_FRONTIER_WIDTH: usize = 40;
/// A node of the picture shows only enough of its block to be recognised.
const MAX_CODE_ROWS: usize = 4;

struct Dominance<'a> {
    flow: &'a Flow<'a>,
    dominators: Dominators,
    loops: Loops,
    /// For each block, its frontier as text.
    frontiers: Vec<String>,
}

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let subject = Subject::new(request, item, Stage::Lowered)?;
    let flow = Flow::new(&subject);
    let dominance = Dominance::new(&flow);

    let mut nodes: Vec<_> = flow
        .cfg
        .blocks()
        .map(|block| dominance.node(block))
        .collect();
    let mut output = Output::text(vec![subject.title(&flow.names)]);
    dominance.write_table(&mut nodes, &mut output);
    dominance.write_tree(&mut output);
    dominance.write_loops(&mut output);
    flow.sets.explain_cuts(&mut output);

    output.graph = Some(picture::graph(&subject, "dominator tree", nodes));
    Ok(output)
}

impl<'a> Dominance<'a> {
    fn new(flow: &'a Flow<'a>) -> Self {
        let dominators = Dominators::new(&flow.cfg);
        let frontiers = dominators.frontiers(&flow.cfg);
        Self {
            flow,
            loops: Loops::new(&flow.cfg, &dominators),
            dominators,
            frontiers: frontiers.iter().map(|set| flow.sets.write(set)).collect(),
        }
    }

    /// The block as a node of the tree, with the edge from its immediate dominator.
    fn node(&self, block: Block) -> BlockText {
        let subject = self.flow.subject;
        let mut code = subject.code(&self.flow.names, block);
        if code.len() > MAX_CODE_ROWS {
            let hidden = MAX_CODE_ROWS - 2..code.len() - 1;
            code.splice(hidden, [Line::new("…", None)]);
        }

        let edge = self.dominators.immediate(block).map(|idom| Edge {
            from: index(idom),
            to: index(block),
            ..Edge::default()
        });

        BlockText {
            block,
            title: block.to_string(),
            source: subject.start_of(block),
            loop_depth: self.loops.depth(block),
            is_reached: self.flow.cfg.is_reachable(block),
            heat: None,
            working: Vec::new(),
            above: Vec::new(),
            code,
            below: vec![format!("frontier {}", self.frontiers[index(block)])],
            edges: edge.into_iter().collect(),
            line: 0,
        }
    }

    /// One row for each node. A node leads to its row.
    fn write_table(&self, nodes: &mut [BlockText], output: &mut Output) {
        let width = column_width(&self.frontiers, MAX_FRONTIER_WIDTH).max("frontier".len());
        let row = |block: &str, idom: &str, frontier: &str, dominators: &str| {
            format!(
                "{block:6} {idom:6} {}  {dominators}",
                padded(frontier, width)
            )
        };
        output.start_paragraph(row("block", "idom", "frontier", "dominators"));

        for (node, frontier) in nodes.iter_mut().zip(&self.frontiers) {
            let idom = match self.dominators.immediate(node.block) {
                Some(idom) => idom.to_string(),
                None => "-".into(),
            };
            let path_to_entry =
                std::iter::successors(Some(node.block), |&block| self.dominators.immediate(block));
            let dominators = match node.is_reached {
                true => self.flow.sets.write(path_to_entry),
                false => "unreachable".into(),
            };

            node.line = output.lines.len();
            output.push(row(&node.title, &idom, frontier, &dominators), node.source);
        }
    }

    fn write_tree(&self, output: &mut Output) {
        output.start_paragraph("dominator tree:");

        // For each level above the block, whether a sibling is still to come there.
        let mut has_next_sibling = Vec::new();
        for &block in self.dominators.preorder() {
            let mut branches = String::new();
            if let Some(idom) = self.dominators.immediate(block) {
                let is_last = self.dominators.children(idom).last() == Some(&block);
                has_next_sibling.truncate(self.dominators.depth(block) - 1);
                branches = tree_branches(&has_next_sibling, idom);
                branches += if is_last { "└─ " } else { "├─ " };
                has_next_sibling.push(!is_last);
            }

            let source = self.flow.subject.start_of(block);
            output.push(format!("  {branches}{block}"), source);
        }
    }

    fn write_loops(&self, output: &mut Output) {
        if self.loops.iter().len() == 0 {
            output.start_paragraph("natural loops: none");
            return;
        }

        output.start_paragraph("natural loops:");
        for (id, natural_loop) in self.loops.iter().rev() {
            let header = natural_loop.header;
            let depth = natural_loop.depth;
            let latches = self.flow.sets.write(&natural_loop.latches);
            let blocks = self.flow.sets.write(self.loops.blocks(id));

            let text = format!(
                "  header {header}, depth {depth}, back edges from {latches}, blocks {blocks}"
            );
            output.push(text, self.flow.subject.start_of(header));
        }
    }
}

/// The vertical lines that pass a block. One that is too deep to indent names its parent instead.
fn tree_branches(has_next_sibling: &[bool], parent: Block) -> String {
    let mut branches = String::new();
    for &has_next in has_next_sibling.iter().take(MAX_INDENT) {
        branches += if has_next { "│  " } else { "   " };
    }

    if has_next_sibling.len() > MAX_INDENT {
        branches += &format!("… {parent} ");
    }
    branches
}
