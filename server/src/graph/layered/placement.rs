//! Gives each node a layer and a horizontal position, and each edge a position in every layer
//! that it passes. The `dagre` crate does the work.

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};

use crate::graph::geometry::Vector;
use crate::graph::{Edge, EdgeKind, Ends, Part};

/// How far an edge from a box to itself swings out.
pub(super) const SELF_LOOP_WIDTH: f64 = 36.0;
const NODE_GAP: f64 = 32.0;
const EDGE_GAP: f64 = 20.0;
/// dagre needs a height for each node, but its vertical positions are not used.
const ANY_HEIGHT: f64 = 10.0;
/// A graph with up to this many edges is placed in several ways, and the tidiest is kept.
const FEW_EDGES: usize = 60;

type DagreGraph = Graph<NodeLabel, EdgeLabel>;

pub(super) struct Placement<'a> {
    /// For each node.
    pub(super) sizes: &'a [Vector],
    /// For each node, the horizontal position of its centre.
    pub(super) xs: Vec<f64>,
    /// For each node, counted from the top.
    pub(super) layers: Vec<usize>,
    /// For each edge.
    pub(super) tracks: Vec<Track>,
}

/// The way of an edge from its upper node down to its lower node.
pub(super) struct Track {
    pub(super) upper: usize,
    pub(super) lower: usize,
    /// Its horizontal position in each layer, from that of `upper` to that of `lower`.
    pub(super) xs: Vec<f64>,
    /// Whether it meets the upper box at the side, and not at the bottom.
    pub(super) is_beside_upper: bool,
    /// Whether it meets the lower box at the side, and not at the top.
    pub(super) is_beside_lower: bool,
}

/// An edge of the part. A back edge is turned round.
#[derive(Clone, Copy)]
pub(super) struct Downward {
    pub(super) upper: usize,
    pub(super) lower: usize,
}

impl Downward {
    pub(super) fn is_self_loop(self) -> bool {
        self.upper == self.lower
    }
}

pub(super) fn downward_edges(part: &Part<'_>) -> Vec<Downward> {
    let downward = |edge: &Edge| {
        let Ends { from, to } = part.ends(edge);
        match edge.kind {
            EdgeKind::Back => Downward {
                upper: to,
                lower: from,
            },
            _ => Downward {
                upper: from,
                lower: to,
            },
        }
    };
    part.edges.iter().copied().map(downward).collect()
}

/// dagre's result depends on how it breaks ties, and on the order in which it gets the edges.
#[derive(Clone, Copy)]
struct Attempt {
    tie_keep_first: bool,
    reverses_edges: bool,
}

/// Less is better. The fields are compared in their order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Untidiness {
    crossings: usize,
    /// How far the edges run sideways, in all.
    sideways: u64,
}

/// The piece of a track between one layer and the next.
struct Segment {
    layer_above: usize,
    top_x: f64,
    bottom_x: f64,
}

impl<'a> Placement<'a> {
    pub(super) fn tidiest(part: &Part<'_>, sizes: &'a [Vector]) -> Self {
        let edges = downward_edges(part);

        let mut attempts = Vec::new();
        for tie_keep_first in [true, false] {
            for reverses_edges in [false, true] {
                attempts.push(Attempt {
                    tie_keep_first,
                    reverses_edges,
                });
            }
        }
        if edges.len() > FEW_EDGES {
            attempts.truncate(1);
        }

        attempts
            .into_iter()
            .map(|attempt| Self::new(&edges, sizes, attempt))
            .min_by_key(Self::untidiness)
            .expect("there is always one attempt")
    }

    fn new(edges: &[Downward], sizes: &'a [Vector], attempt: Attempt) -> Self {
        let graph = run_dagre(edges, sizes, attempt);
        let mut placement = Self {
            sizes,
            xs: vec![0.0; sizes.len()],
            layers: vec![0; sizes.len()],
            tracks: Vec::new(),
        };

        for node in 0..sizes.len() {
            if let Some(label) = graph.node(&node.to_string())
                && let Some(x) = label.x
                && let Some(rank) = label.rank
            {
                placement.xs[node] = x;
                // dagre keeps every second rank for the labels of edges.
                placement.layers[node] = rank as usize / 2;
            }
        }

        for (number, &edge) in edges.iter().enumerate() {
            let track = placement.track(edge, edge_positions(&graph, number, edge));
            placement.tracks.push(track);
        }
        placement
    }

    /// `xs` is the edge's position in each layer, as dagre has it.
    fn track(&self, edge: Downward, mut xs: Vec<f64>) -> Track {
        if let [first, .., last] = &mut xs[..] {
            *first = self.xs[edge.upper];
            *last = self.xs[edge.lower];
        }
        let mut track = Track {
            upper: edge.upper,
            lower: edge.lower,
            xs,
            is_beside_upper: false,
            is_beside_lower: false,
        };

        // If a cycle has no edge that is marked as a back edge, dagre turns one round itself.
        if self.layers[track.upper] > self.layers[track.lower] {
            track.xs.reverse();
            std::mem::swap(&mut track.upper, &mut track.lower);
        }
        track
    }

    fn untidiness(&self) -> Untidiness {
        let mut segments = Vec::new();
        for track in &self.tracks {
            for (step, pair) in track.xs.windows(2).enumerate() {
                segments.push(Segment {
                    layer_above: self.layers[track.upper] + step,
                    top_x: pair[0],
                    bottom_x: pair[1],
                });
            }
        }
        segments.sort_by_key(|segment| segment.layer_above);

        let gaps = segments.chunk_by(|one, next| one.layer_above == next.layer_above);
        let sideways = |segment: &Segment| (segment.top_x - segment.bottom_x).abs() as u64;
        Untidiness {
            crossings: gaps.map(count_crossings).sum(),
            sideways: segments.iter().map(sideways).sum(),
        }
    }
}

/// Two segments between the same layers cross if one starts left of the other and ends right of it.
fn count_crossings(segments: &[Segment]) -> usize {
    let mut crossings = 0;
    for one in segments {
        for other in segments {
            if one.top_x < other.top_x && one.bottom_x > other.bottom_x {
                crossings += 1;
            }
        }
    }
    crossings
}

/// dagre knows nodes and edges by name. Here the name of each is its number.
fn run_dagre(edges: &[Downward], sizes: &[Vector], attempt: Attempt) -> DagreGraph {
    let mut graph = Graph::with_options(GraphOptions {
        directed: true,
        multigraph: true,
        compound: false,
    });

    for (node, width) in widths(edges, sizes).into_iter().enumerate() {
        let label = NodeLabel {
            width,
            height: ANY_HEIGHT,
            ..NodeLabel::default()
        };
        graph.set_node(node.to_string(), Some(label));
    }

    let mut numbers: Vec<_> = (0..edges.len()).collect();
    numbers.retain(|&number| !edges[number].is_self_loop());
    if attempt.reverses_edges {
        numbers.reverse();
    }
    for number in numbers {
        let upper = edges[number].upper.to_string();
        let lower = edges[number].lower.to_string();
        let name = number.to_string();
        graph.set_edge(upper, lower, Some(EdgeLabel::default()), Some(&name));
    }

    let options = LayoutOptions {
        nodesep: NODE_GAP,
        edgesep: EDGE_GAP,
        tie_keep_first: attempt.tie_keep_first,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(options));
    graph
}

/// dagre is not told of an edge from a box to itself. The box is made wider, to leave room for it.
fn widths(edges: &[Downward], sizes: &[Vector]) -> Vec<f64> {
    let mut widths: Vec<_> = sizes.iter().map(|size| size.x).collect();
    for edge in edges.iter().filter(|edge| edge.is_self_loop()) {
        widths[edge.upper] = sizes[edge.upper].x + 2.0 * SELF_LOOP_WIDTH;
    }
    widths
}

/// The edge's horizontal position in each layer. An edge from a box to itself has none.
fn edge_positions(graph: &DagreGraph, number: usize, edge: Downward) -> Vec<f64> {
    let upper = edge.upper.to_string();
    let lower = edge.lower.to_string();
    let Some(label) = graph.edge(&upper, &lower, Some(&number.to_string())) else {
        return Vec::new();
    };

    // Every second point is in a rank for labels.
    let points = label.points.iter().step_by(2);
    points.map(|point| point.x).collect()
}
