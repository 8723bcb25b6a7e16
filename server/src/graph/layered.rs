//! Lays out a directed graph in layers, by Sugiyama's method.
//!
//! The `dagre` crate chooses the layers and every horizontal position. Edges are routed here: straight down through a
//! layer and in one curve between two, so that none can cut through a box.

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};

use super::layout::{Layout, Route, Vector, at, text_width};
use super::{EdgeKind, Part};

const LAYER_GAP: f64 = 46.0;
const PORT_GAP: f64 = 36.0;
/// How far an edge from a box to itself swings out.
const SELF_LOOP: f64 = 36.0;

/// Each edge's ends as positions in the part, the upper one first.
fn downward(part: &Part<'_>) -> Vec<(usize, usize)> {
    let ends = part.edges.iter().map(|edge| (edge.kind, edge.from - part.nodes.start, edge.to - part.nodes.start));
    ends.map(|(kind, from, to)| if kind == EdgeKind::Back { (to, from) } else { (from, to) }).collect()
}

/// About how many times an edge passes a layer. The time of a layout follows this, more than the number of nodes.
pub(super) fn crossings_of_layers(part: &Part<'_>) -> usize {
    let (count, edges) = (part.nodes.len(), downward(part));
    let (mut below, mut waiting) = (vec![Vec::new(); count], vec![0; count]);
    for &(upper, lower) in edges.iter().filter(|(upper, lower)| upper != lower) {
        below[upper].push(lower);
        waiting[lower] += 1;
    }
    let mut layers = vec![0usize; count];
    let mut ready: Vec<_> = (0..count).filter(|&node| waiting[node] == 0).collect();
    while let Some(upper) = ready.pop() {
        for &lower in &below[upper] {
            layers[lower] = layers[lower].max(layers[upper] + 1);
            waiting[lower] -= 1;
            ready.extend((waiting[lower] == 0).then_some(lower));
        }
    }
    edges.iter().map(|&(upper, lower)| layers[upper].abs_diff(layers[lower])).sum()
}

/// An edge on its way down.
struct Track {
    upper: usize,
    lower: usize,
    /// Where it is in each layer from the upper node's to the lower one's.
    xs: Vec<f64>,
}

pub(super) fn layout(part: &Part<'_>, sizes: &[Vector]) -> Layout {
    let (xs, layers, mut tracks) = run_dagre(part, sizes);
    let mut heights = vec![0.0f64; layers.iter().max().map_or(0, |last| last + 1)];
    layers.iter().zip(sizes).for_each(|(&layer, size)| heights[layer] = heights[layer].max(size.y));
    let tops: Vec<f64> =
        heights.iter().scan(0.0, |y, height| Some(std::mem::replace(y, *y + height + LAYER_GAP))).collect();
    let centres: Vec<_> = (0..sizes.len()).map(|node| at(xs[node], tops[layers[node]] + sizes[node].y / 2.0)).collect();
    spread_ports(&mut tracks, &centres, sizes);

    let route = |(track, edge): (&Track, &&super::Edge)| {
        let (upper, half_label) = (track.upper, text_width(&edge.label) / 2.0);
        if upper == track.lower {
            return self_loop(centres[upper] + at(sizes[upper].x / 2.0, 0.0), half_label);
        }
        let mut route = Route::from(at(track.xs[0], centres[upper].y + sizes[upper].y / 2.0));
        for (layer, pair) in (layers[upper]..).zip(track.xs.windows(2)) {
            let (bottom, next) = (tops[layer] + heights[layer], tops[layer + 1]);
            let middle = (bottom + next) / 2.0;
            route.line_to(at(pair[0], bottom));
            route.points.extend([at(pair[0], middle), at(pair[1], middle - 6.0), at(pair[1], next - 8.0)]);
            route.line_to(at(pair[1], next));
        }
        let goes_up = edge.from != part.nodes.start + upper;
        // The label stands by the edge's start, on the side away from the edges beside it.
        let (node, x, y) = match goes_up {
            true => (track.lower, route.end().x, route.end().y - 15.0),
            false => (upper, track.xs[0], route.points[0].y + 9.0),
        };
        route.label = at(x + (half_label + 8.0).copysign(x - centres[node].x), y);
        if goes_up {
            route.points.reverse();
        }
        route
    };
    Layout { routes: tracks.iter().zip(&part.edges).map(route).collect(), centres }
}

fn self_loop(side: Vector, half_label: f64) -> Route {
    let curve = [at(0.0, 9.0), at(SELF_LOOP, 24.0), at(SELF_LOOP, -9.0), at(8.0, -9.0)];
    let mut route = Route { points: curve.map(|it| side + it).into(), label: side + at(half_label + 4.0, -22.0) };
    route.line_to(side + at(0.0, -9.0));
    route
}

/// Gives each node's x and layer, and each edge's track.
fn run_dagre(part: &Part<'_>, sizes: &[Vector]) -> (Vec<f64>, Vec<usize>, Vec<Track>) {
    let ends = downward(part);
    let mut widths: Vec<f64> = sizes.iter().map(|size| size.x).collect();
    ends.iter().filter(|(a, b)| a == b).for_each(|&(node, _)| widths[node] = sizes[node].x + 2.0 * SELF_LOOP);

    let mut graph = Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: false });
    for (node, &width) in widths.iter().enumerate() {
        graph.set_node(node.to_string(), Some(NodeLabel { width, height: 10.0, ..NodeLabel::default() }));
    }
    for (number, &(upper, lower)) in ends.iter().enumerate().filter(|(_, (a, b))| a != b) {
        graph.set_edge(upper.to_string(), lower.to_string(), Some(EdgeLabel::default()), Some(&number.to_string()));
    }
    let options = LayoutOptions { nodesep: 32.0, edgesep: 18.0, tie_keep_first: true, ..LayoutOptions::default() };
    dagre::layout(&mut graph, Some(options));

    // dagre keeps every other rank for labels.
    let place = |node: usize| graph.node(&node.to_string()).and_then(|it| Some((it.x?, it.rank? as usize / 2)));
    let (xs, layers): (Vec<_>, Vec<_>) = (0..sizes.len()).map(|node| place(node).unwrap_or_default()).unzip();
    let track = |(number, &(upper, lower)): (usize, &(usize, usize))| {
        let edge = graph.edge(&upper.to_string(), &lower.to_string(), Some(&number.to_string()));
        let mut xs: Vec<f64> = edge.iter().flat_map(|edge| edge.points.iter().step_by(2).map(|it| it.x)).collect();
        if layers[upper] > layers[lower] {
            xs.reverse();
            return Track { upper: lower, lower: upper, xs };
        }
        Track { upper, lower, xs }
    };
    let tracks = ends.iter().enumerate().map(track).collect();
    (xs, layers, tracks)
}

/// Sets the ends of the edges side by side along each box, in the order in which they run off.
fn spread_ports(tracks: &mut [Track], centres: &[Vector], sizes: &[Vector]) {
    let mut ports = vec![[Vec::new(), Vec::new()]; centres.len()];
    for (number, track) in tracks.iter().enumerate().filter(|(_, track)| track.upper != track.lower) {
        let last = track.xs.len() - 1;
        let toward = |index: usize, far: usize| if last == 1 { centres[far].x } else { track.xs[index] };
        ports[track.upper][0].push((toward(1, track.lower), number, 0));
        ports[track.lower][1].push((toward(last - 1, track.upper), number, last));
    }
    for (node, sides) in ports.iter_mut().enumerate() {
        for side in sides {
            side.sort_by(|a, b| a.0.total_cmp(&b.0));
            let gap = PORT_GAP.min(sizes[node].x / side.len() as f64);
            for (place, &(_, number, index)) in side.iter().enumerate() {
                tracks[number].xs[index] = centres[node].x + gap * (place as f64 - (side.len() - 1) as f64 / 2.0);
            }
        }
    }
}
