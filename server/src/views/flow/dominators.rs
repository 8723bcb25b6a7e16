//! The dominator tree, each block's dominators and frontier, and the natural loops.

use glassc_backend::analysis::{Dominators, Loops};
use glassc_backend::ir::Block;
use glassc_hir::Item;

use super::cfg::{Drawing, index, shortened, wrapped};
use super::sets::{column_width, padded};
use super::subject::{Stage, Subject};
use crate::graph::{Edge, Graph, Node, Tint};
use crate::views::{Line, Output, Refusal, Request};

/// Deeper levels of the tree are not indented further.
const MAX_INDENT: usize = 32;
/// A node shows enough of its block to be recognised.
const MAX_CODE_ROWS: usize = 4;

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let subject = Subject::new(request, item, Stage::Lowered)?;
    let Drawing {
        names, cfg, sets, ..
    } = Drawing::new(&subject);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let frontiers: Vec<_> = dominators
        .frontiers(&cfg)
        .iter()
        .map(|frontier| sets.write(frontier))
        .collect();

    let mut output = Output {
        lines: vec![subject.title(&names)],
        graph: None,
    };
    let mut graph = Graph::captioned(shortened(subject.caption("dominator tree")));
    let width = column_width(&frontiers, 40).max("frontier".len());
    output.push("", None);
    output.push(
        format!("block  idom   {}  dominators", padded("frontier", width)),
        None,
    );
    for (block, frontier) in cfg.blocks().zip(&frontiers) {
        let (source, parent) = (subject.start_of(block), dominators.immediate(block));
        let title = Line::new(block.to_string(), source);
        let (mut code, below) = (
            subject.code(&names, block),
            wrapped(&[format!("frontier {frontier}")]),
        );
        if code.len() > MAX_CODE_ROWS {
            code.splice(MAX_CODE_ROWS - 2..code.len() - 1, [Line::new("…", None)]);
        }
        let (facts, code) = (
            (0, below.len()),
            code.into_iter().map(|line| Line {
                text: shortened(line.text),
                ..line
            }),
        );
        let rows = [title].into_iter().chain(code).chain(below).collect();
        let tint = (loops.depth(block) > 0).then(|| Tint::Loop(loops.depth(block)));
        let (id, line) = (block.to_string(), output.lines.len());
        graph.nodes.push(Node {
            id,
            line,
            source,
            rows,
            facts,
            tint,
        });
        graph.edges.extend(parent.map(|parent| Edge {
            from: index(parent),
            to: index(block),
            ..Edge::default()
        }));

        let all = sets.write(std::iter::successors(Some(block), |&it| {
            dominators.immediate(it)
        }));
        let parent = parent.map_or("-".into(), |parent| parent.to_string());
        output.push(
            format!(
                "{:6} {parent:6} {}  {all}",
                block.to_string(),
                padded(frontier, width)
            ),
            source,
        );
    }

    output.push("", None);
    output.push("dominator tree:", None);
    for (block, branches) in tree(&dominators) {
        output.push(format!("  {branches}{block}"), subject.start_of(block));
    }
    output.push("", None);
    output.push(
        if loops.iter().len() == 0 {
            "natural loops: none"
        } else {
            "natural loops:"
        },
        None,
    );
    for (id, it) in loops.iter().rev() {
        let (latches, blocks) = (sets.write(&it.latches), sets.write(loops.blocks(id)));
        let text = format!(
            "  header {}, depth {}, back edges from {latches}, blocks {blocks}",
            it.header, it.depth
        );
        output.push(text, subject.start_of(it.header));
    }
    sets.explain_cuts(&mut output);
    Ok(Output {
        graph: Some(graph),
        ..output
    })
}

/// The blocks in preorder, each with the lines that lead to it.
fn tree(dominators: &Dominators) -> impl Iterator<Item = (Block, String)> {
    // For the block and each of its dominators but the entry, whether a sibling is still to come.
    let mut has_next = Vec::new();
    dominators.preorder().iter().map(move |&block| {
        let Some(parent) = dominators.immediate(block) else {
            return (block, String::new());
        };
        let (depth, is_last) = (
            dominators.depth(block),
            dominators.children(parent).last() == Some(&block),
        );
        has_next.truncate(depth - 1);
        let mut branches: String = has_next
            .iter()
            .take(MAX_INDENT)
            .map(|&next| if next { "│  " } else { "   " })
            .collect();
        has_next.push(!is_last);
        if depth > MAX_INDENT + 1 {
            branches += &format!("… {parent} ");
        }
        (block, branches + if is_last { "└─ " } else { "├─ " })
    })
}
