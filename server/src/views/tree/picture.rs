//! Draws each statement as a tree of its own, with an outline around each tile.

use glassc_backend::tree::Figure;

use super::own;
use crate::graph::{Arrangement, Edge, Graph, Node, Shape};
use crate::views::Origins;

pub(super) fn graph(figures: Vec<Figure>, origins: &Origins<'_>) -> Graph {
    let mut whole = Graph::default().arranged(Arrangement::Tree);
    for figure in figures {
        whole.append(statement(figure, origins), 0);
    }
    whole
}

fn statement(figure: Figure, origins: &Origins<'_>) -> Graph {
    let mut graph = Graph::captioned(figure.caption).arranged(Arrangement::Tree);
    graph.groups = figure.tiles;

    for (from, node) in figure.nodes.into_iter().enumerate() {
        let texts = std::iter::once(node.title).chain(node.mnemonics);
        let rows = texts.map(|text| origins.line(text, own(node.source)));
        graph.nodes.push(Node {
            id: from.to_string(),
            line: node.line,
            source: origins.node(node.source),
            rows: rows.collect(),
            shape: Shape::Bare,
            ..Node::default()
        });

        for to in node.children {
            graph.edges.push(Edge {
                from,
                to,
                ..Edge::default()
            });
        }
    }
    graph
}
