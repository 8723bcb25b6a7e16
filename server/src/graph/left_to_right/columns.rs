//! Puts nodes and the labels of edges into alternating columns. The `dagre` crate does the work.

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};

use super::Move;
use crate::graph::geometry::{Vector, at};

/// The room between two nodes of a column, and between two columns of nodes without the labels.
pub(super) struct Gaps {
    pub(super) rows: f64,
    pub(super) columns: f64,
}

pub(super) struct Columns {
    /// For each node.
    pub(super) centres: Vec<Vector>,
    /// For each edge.
    pub(super) tracks: Vec<Track>,
}

#[derive(Default)]
pub(super) struct Track {
    /// Its place in each column between its two ends, from left to right.
    pub(super) points: Vec<Vector>,
    pub(super) label: Vector,
}

/// Each edge has its earlier node on the left. An edge from a node to itself gets an empty track.
pub(super) fn arrange(sizes: &[Vector], edges: &[Move], gaps: Gaps) -> Columns {
    let mut graph = dagre_graph(sizes, edges);
    let options = LayoutOptions {
        rankdir: RankDir::LR,
        nodesep: gaps.rows,
        ranksep: gaps.columns,
        edgesep: 10.0,
        tie_keep_first: true,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(options));

    let centre = |node: usize| {
        let label = graph.node(&node.to_string())?;
        Some(at(label.x?, label.y?))
    };
    let track = |number: usize| {
        let [left, right] = end_names(edges[number]);
        let label = graph.edge(&left, &right, Some(&number.to_string()))?;
        let between = label.points.get(1..label.points.len().checked_sub(1)?)?;
        Some(Track {
            points: between.iter().map(|point| at(point.x, point.y)).collect(),
            label: at(label.x?, label.y?),
        })
    };

    let centres = (0..sizes.len()).map(centre);
    let tracks = (0..edges.len()).map(track);
    Columns {
        centres: centres.map(Option::unwrap_or_default).collect(),
        tracks: tracks.map(Option::unwrap_or_default).collect(),
    }
}

/// dagre knows nodes and edges by name. Here the name of each is its number.
fn dagre_graph(sizes: &[Vector], edges: &[Move]) -> Graph<NodeLabel, EdgeLabel> {
    let mut graph = Graph::with_options(GraphOptions {
        directed: true,
        multigraph: true,
        compound: false,
    });

    for (node, size) in sizes.iter().enumerate() {
        let label = NodeLabel {
            width: size.x,
            height: size.y,
            ..NodeLabel::default()
        };
        graph.set_node(node.to_string(), Some(label));
    }

    for (number, &edge) in edges.iter().enumerate() {
        let label = EdgeLabel {
            width: edge.label_size.x,
            height: edge.label_size.y,
            labelpos: LabelPos::Center,
            ..EdgeLabel::default()
        };
        let [left, right] = end_names(edge);
        if left != right {
            graph.set_edge(left, right, Some(label), Some(&number.to_string()));
        }
    }
    graph
}

fn end_names(edge: Move) -> [String; 2] {
    [edge.earlier(), edge.later()].map(|node| node.to_string())
}
