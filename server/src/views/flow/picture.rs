//! Turns the descriptions of basic blocks into a graph to draw.

use super::blocks::BlockText;
use super::sets::{packed, wrapped};
use super::subject::Subject;
use crate::graph::{Graph, Node, Tint};
use crate::views::Line;

/// A longer line is cut, in characters.
const MAX_LINE_LENGTH: usize = 100;
/// Of a block with more instructions, only the first and the last ones are drawn.
const MAX_CODE_ROWS: usize = 60;
const FIRST_ROWS: usize = 30;
const LAST_ROWS: usize = 20;

/// `what` says in the caption what the picture shows.
pub(super) fn graph(subject: &Subject<'_>, what: &str, blocks: Vec<BlockText>) -> Graph {
    captioned(subject.caption(what), blocks)
}

pub(super) fn captioned(caption: String, blocks: Vec<BlockText>) -> Graph {
    let mut graph = Graph::captioned(shortened(caption));
    for mut block in blocks {
        graph.edges.append(&mut block.edges);
        graph.nodes.push(node(block));
    }
    graph
}

/// Dataflow facts stand beside the code, since a slide is wider than it is high.
fn node(block: BlockText) -> Node {
    let tint = tint(&block);
    let facts = wrapped(&[packed(&block.working), block.above.clone(), block.below].concat());
    let (facts_below, facts_beside) = match block.above[..] {
        [] => (facts.len(), 0),
        _ => (0, facts.len()),
    };

    let mut rows = vec![Line::new(block.title, block.source)];
    rows.extend(code_rows(block.code));
    rows.extend(facts);

    Node {
        id: block.block.to_string(),
        line: block.line,
        source: block.source,
        rows,
        facts_below,
        facts_beside,
        tint,
        ..Node::default()
    }
}

fn tint(block: &BlockText) -> Option<Tint> {
    if block.heat.is_some() {
        block.heat
    } else if !block.is_reached {
        Some(Tint::Excluded)
    } else if block.loop_depth > 0 {
        Some(Tint::Loop(block.loop_depth))
    } else {
        None
    }
}

fn code_rows(mut code: Vec<Line>) -> impl Iterator<Item = Line> {
    if code.len() > MAX_CODE_ROWS {
        let hidden = FIRST_ROWS..code.len() - LAST_ROWS;
        let note = Line::new(format!("… {} more instructions", hidden.len()), None);
        code.splice(hidden, [note]);
    }

    code.into_iter().map(|line| Line {
        text: shortened(line.text),
        ..line
    })
}

fn shortened(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(MAX_LINE_LENGTH) {
        text.replace_range(end.., "…");
    }
    text
}
