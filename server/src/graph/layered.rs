//! Lays out a directed graph in layers, by Sugiyama's method.
//!
//! The `dagre` crate chooses the layers and every horizontal position. Edges are routed here: straight down through a
//! layer and in one curve between two, so that none can cut through a box.

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};

use super::layout::{Layout, Route, Vector, at, text_width};
use super::{Edge, EdgeKind, Part};

const LAYER_GAP: f64 = 54.0;
const PORT_GAP: f64 = 64.0;
/// How far an edge from a box to itself swings out.
const SELF_LOOP: f64 = 36.0;
/// The radius of the turn with which a back edge meets the side of a box.
const CORNER: f64 = 12.0;
/// A graph with up to this many edges is laid out in several ways, and the tidiest is kept.
const FEW_EDGES: usize = 60;

/// Each edge's ends as positions in the part, the upper one first.
fn downward(part: &Part<'_>) -> Vec<(usize, usize)> {
    let ends = part.edges.iter().map(|edge| {
        (
            edge.kind,
            edge.from - part.nodes.start,
            edge.to - part.nodes.start,
        )
    });
    ends.map(|(kind, from, to)| {
        if kind == EdgeKind::Back {
            (to, from)
        } else {
            (from, to)
        }
    })
    .collect()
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
    edges
        .iter()
        .map(|&(upper, lower)| layers[upper].abs_diff(layers[lower]))
        .sum()
}

/// An edge on its way down.
struct Track {
    upper: usize,
    lower: usize,
    /// Where it is in each layer from the upper node's to the lower one's.
    xs: Vec<f64>,
    /// Whether it meets the upper and the lower box at the side.
    at_side: [bool; 2],
}

struct Placement<'a> {
    sizes: &'a [Vector],
    xs: Vec<f64>,
    layers: Vec<usize>,
    tracks: Vec<Track>,
}

pub(super) fn layout(part: &Part<'_>, sizes: &[Vector]) -> Layout {
    let ways = [(true, false), (true, true), (false, false), (false, true)];
    let ways = ways.into_iter().take(if part.edges.len() <= FEW_EDGES {
        ways.len()
    } else {
        1
    });
    let placements =
        ways.map(|(keep_first, reversed)| Placement::new(part, sizes, keep_first, reversed));
    let mut placement = placements
        .min_by_key(Placement::untidiness)
        .expect("there is a way");
    placement.use_sides(part);
    placement.spread_ports();

    let mut heights = vec![0.0f64; placement.layers.iter().max().map_or(0, |last| last + 1)];
    placement
        .layers
        .iter()
        .zip(sizes)
        .for_each(|(&layer, size)| heights[layer] = heights[layer].max(size.y));
    let bands: Vec<_> = heights
        .iter()
        .scan(-LAYER_GAP, |y, height| {
            Some((*y + LAYER_GAP, *y + LAYER_GAP + height)).inspect(|it| *y = it.1)
        })
        .collect();
    let centre = |node: usize| {
        at(
            placement.xs[node],
            bands[placement.layers[node]].0 + sizes[node].y / 2.0,
        )
    };
    let centres: Vec<_> = (0..sizes.len()).map(centre).collect();

    let route = |(track, edge): (&Track, &&Edge)| {
        let Track {
            upper,
            lower,
            ref xs,
            at_side,
        } = *track;
        if upper == lower {
            return self_loop(
                centres[upper] + at(sizes[upper].x / 2.0, 0.0),
                text_width(&edge.label),
            );
        }
        let side = |node: usize, lane: f64| {
            centres[node] + at((sizes[node].x / 2.0).copysign(lane - centres[node].x), 0.0)
        };
        let mut route = Route::from(at(xs[0], centres[upper].y + sizes[upper].y / 2.0));
        if at_side[0] {
            route = Route::from(side(upper, xs[0]));
            route.turn(at(xs[0], centres[upper].y), at(0.0, 1.0), CORNER);
        }
        let goes_up = edge.from != part.nodes.start + upper;
        for (step, (pair, bands)) in xs
            .windows(2)
            .zip(bands[placement.layers[upper]..].windows(2))
            .enumerate()
        {
            // A short straight piece at each end leaves room for an arrow's head.
            let (from, to) = (at(pair[0], bands[0].1 + 6.0), at(pair[1], bands[1].0 - 6.0));
            let middle = (from + to) * 0.5;
            route.line_to(from);
            route
                .points
                .extend([at(from.x, middle.y), at(to.x, middle.y), to]);
            route.line_to(to + at(0.0, 6.0));
            if step == 0 || goes_up {
                route.label = middle;
            }
        }
        if at_side[1] {
            let (corner, end) = (
                at(route.end().x, centres[lower].y),
                side(lower, route.end().x),
            );
            route.turn(corner, at((end.x - corner.x).signum(), 0.0), CORNER);
            route.line_to(end);
        }
        if goes_up {
            route.points.reverse();
        }
        route
    };
    Layout {
        routes: placement
            .tracks
            .iter()
            .zip(&part.edges)
            .map(route)
            .collect(),
        centres,
    }
}

fn self_loop(side: Vector, label_width: f64) -> Route {
    let curve = [
        at(0.0, 9.0),
        at(SELF_LOOP, 24.0),
        at(SELF_LOOP, -9.0),
        at(8.0, -9.0),
    ];
    let mut route = Route {
        points: curve.map(|it| side + it).into(),
        label: side + at(label_width / 2.0 + 4.0, -22.0),
    };
    route.line_to(side + at(0.0, -9.0));
    route
}

impl<'a> Placement<'a> {
    /// dagre's result depends on how it breaks ties and on the order of the edges.
    fn new(part: &Part<'_>, sizes: &'a [Vector], tie_keep_first: bool, reversed: bool) -> Self {
        let ends = downward(part);
        let mut widths: Vec<f64> = sizes.iter().map(|size| size.x).collect();
        ends.iter()
            .filter(|(a, b)| a == b)
            .for_each(|&(node, _)| widths[node] = sizes[node].x + 2.0 * SELF_LOOP);

        let mut graph = Graph::with_options(GraphOptions {
            directed: true,
            multigraph: true,
            compound: false,
        });
        for (node, &width) in widths.iter().enumerate() {
            graph.set_node(
                node.to_string(),
                Some(NodeLabel {
                    width,
                    height: 10.0,
                    ..NodeLabel::default()
                }),
            );
        }
        let mut numbers: Vec<_> = (0..ends.len())
            .filter(|&number| ends[number].0 != ends[number].1)
            .collect();
        if reversed {
            numbers.reverse();
        }
        for number in numbers {
            let (upper, lower) = ends[number];
            graph.set_edge(
                upper.to_string(),
                lower.to_string(),
                Some(EdgeLabel::default()),
                Some(&number.to_string()),
            );
        }
        let options = LayoutOptions {
            nodesep: 32.0,
            edgesep: 20.0,
            tie_keep_first,
            ..LayoutOptions::default()
        };
        dagre::layout(&mut graph, Some(options));

        // dagre keeps every other rank for labels.
        let place = |node: usize| {
            graph
                .node(&node.to_string())
                .and_then(|it| Some((it.x?, it.rank? as usize / 2)))
        };
        let (xs, layers): (Vec<_>, Vec<_>) = (0..sizes.len())
            .map(|node| place(node).unwrap_or_default())
            .unzip();
        let track = |(number, &(mut upper, mut lower)): (usize, &(usize, usize))| {
            let edge = graph.edge(
                &upper.to_string(),
                &lower.to_string(),
                Some(&number.to_string()),
            );
            let mut way: Vec<f64> = edge
                .iter()
                .flat_map(|edge| edge.points.iter().step_by(2).map(|it| it.x))
                .collect();
            if let [first, .., last] = &mut way[..] {
                (*first, *last) = (xs[upper], xs[lower]);
            }
            if layers[upper] > layers[lower] {
                way.reverse();
                (upper, lower) = (lower, upper);
            }
            Track {
                upper,
                lower,
                xs: way,
                at_side: [false; 2],
            }
        };
        let tracks = ends.iter().enumerate().map(track).collect();
        Self {
            sizes,
            xs,
            layers,
            tracks,
        }
    }

    /// The number of crossings, and then how far the edges run sideways.
    fn untidiness(&self) -> (usize, u64) {
        let mut steps: Vec<_> = self
            .tracks
            .iter()
            .flat_map(|it| (self.layers[it.upper]..).zip(it.xs.windows(2)))
            .collect();
        steps.sort_by_key(|&(layer, _)| layer);
        let pairs = steps.chunk_by(|a, b| a.0 == b.0).flat_map(|gap| {
            gap.iter()
                .flat_map(move |a| gap.iter().map(move |b| (a.1, b.1)))
        });
        let crossings = pairs.filter(|(a, b)| a[0] < b[0] && a[1] > b[1]).count();
        (
            crossings,
            steps
                .iter()
                .map(|(_, step)| (step[0] - step[1]).abs() as u64)
                .sum(),
        )
    }

    /// A long back edge keeps its lane right up to a box if nothing is in the way, so that it reads as a loop.
    fn use_sides(&mut self, part: &Part<'_>) {
        let is_free = |node: usize, lane: f64| {
            let (x, reach) = (self.xs[node], |node: usize| {
                self.sizes[node].x / 2.0 + CORNER
            });
            let is_between = |other: usize| {
                self.xs[other] + reach(other) > x.min(lane)
                    && self.xs[other] - reach(other) < x.max(lane)
            };
            let mut others = (0..self.xs.len())
                .filter(|&other| other != node && self.layers[other] == self.layers[node]);
            (lane - x).abs() > reach(node) && !others.any(is_between)
        };
        for (track, _) in self
            .tracks
            .iter_mut()
            .zip(&part.edges)
            .filter(|(it, edge)| edge.kind == EdgeKind::Back && it.xs.len() > 2)
        {
            let last = track.xs.len() - 1;
            for (end, (node, index, next)) in [(track.upper, 0, 1), (track.lower, last, last - 1)]
                .into_iter()
                .enumerate()
            {
                track.at_side[end] = is_free(node, track.xs[next]);
                if track.at_side[end] {
                    track.xs[index] = track.xs[next];
                }
            }
        }
    }

    /// Sets the ends of the other edges side by side along each box, in the order in which they run off.
    fn spread_ports(&mut self) {
        let mut ports = vec![[Vec::new(), Vec::new()]; self.xs.len()];
        for (number, track) in self
            .tracks
            .iter()
            .enumerate()
            .filter(|(_, track)| track.upper != track.lower)
        {
            let last = track.xs.len() - 1;
            ports[track.upper][0].extend((!track.at_side[0]).then_some((track.xs[1], number, 0)));
            ports[track.lower][1].extend((!track.at_side[1]).then_some((
                track.xs[last - 1],
                number,
                last,
            )));
        }
        for (node, sides) in ports.iter_mut().enumerate() {
            for side in sides {
                side.sort_by(|a, b| a.0.total_cmp(&b.0));
                let gap = PORT_GAP.min(self.sizes[node].x / side.len() as f64);
                for (place, &(_, number, index)) in side.iter().enumerate() {
                    self.tracks[number].xs[index] =
                        self.xs[node] + gap * (place as f64 - (side.len() - 1) as f64 / 2.0);
                }
            }
        }
    }
}
