//! Gives the layers their heights, and turns each edge's track into curves.
//!
//! An edge goes straight down through a layer, and moves sideways only in the gap between two
//! layers. So it can never cut through a box.

use super::placement::{Placement, SELF_LOOP_WIDTH, Track};
use super::ports::CORNER_RADIUS;
use crate::graph::geometry::{Vector, at, text_width};
use crate::graph::layout::{Layout, Route};
use crate::graph::{Edge, Part};

const LAYER_GAP: f64 = 54.0;
const COMPACT_LAYER_GAP: f64 = 38.0;
/// A curve has a straight piece of this length at each end, for the head of an arrow.
const STRAIGHT_END: f64 = 6.0;
const DOWN: Vector = Vector { x: 0.0, y: 1.0 };

/// The vertical extent of a layer. It is as high as its highest box.
struct Band {
    top: f64,
    bottom: f64,
}

struct Router<'a> {
    placement: &'a Placement<'a>,
    /// For each layer.
    bands: Vec<Band>,
}

pub(super) fn layout(placement: &Placement<'_>, part: &Part<'_>) -> Layout {
    let gap = if part.is_compact {
        COMPACT_LAYER_GAP
    } else {
        LAYER_GAP
    };
    let router = Router {
        placement,
        bands: bands(placement, gap),
    };

    let nodes = 0..part.nodes.len();
    let edges = placement.tracks.iter().zip(&part.edges);
    Layout {
        centres: nodes.map(|node| router.centre(node)).collect(),
        routes: edges
            .map(|(track, edge)| router.route(track, edge, part.ends(edge).from))
            .collect(),
    }
}

fn bands(placement: &Placement<'_>, gap: f64) -> Vec<Band> {
    let layer_count = placement.layers.iter().max().map_or(0, |last| last + 1);
    let mut heights = vec![0.0f64; layer_count];
    for (&layer, size) in placement.layers.iter().zip(placement.sizes) {
        heights[layer] = heights[layer].max(size.y);
    }

    let mut bands = Vec::new();
    let mut top = 0.0;
    for height in heights {
        let bottom = top + height;
        bands.push(Band { top, bottom });
        top = bottom + gap;
    }
    bands
}

impl Router<'_> {
    /// The boxes of a layer are aligned at their tops.
    fn centre(&self, node: usize) -> Vector {
        let top = self.bands[self.placement.layers[node]].top;
        let height = self.placement.sizes[node].y;
        at(self.placement.xs[node], top + height / 2.0)
    }

    /// The middle of the box's left or right side, whichever faces `x`.
    fn side_facing(&self, node: usize, x: f64) -> Vector {
        let centre = self.centre(node);
        let half_width = self.placement.sizes[node].x / 2.0;
        centre + at(half_width.copysign(x - centre.x), 0.0)
    }

    /// A route is built from the top down. If the edge's `source` is below, it is then reversed.
    fn route(&self, track: &Track, edge: &Edge, source: usize) -> Route {
        if track.upper == track.lower {
            let right_side = self.side_facing(source, f64::INFINITY);
            return self_loop(right_side, text_width(&edge.label));
        }
        let goes_up = source != track.upper;

        let mut route = self.leave_upper_box(track);
        let bands = &self.bands[self.placement.layers[track.upper]..];
        for step in 0..track.xs.len() - 1 {
            let from = at(track.xs[step], bands[step].bottom + STRAIGHT_END);
            let to = at(track.xs[step + 1], bands[step + 1].top - STRAIGHT_END);
            let middle = (from + to) * 0.5;

            route.line_to(from);
            route.curve_to(at(from.x, middle.y), at(to.x, middle.y), to);
            route.line_to(to + DOWN * STRAIGHT_END);

            // The label stands in the gap that is next to the source.
            if step == 0 || goes_up {
                route.label = middle;
            }
        }

        if track.is_beside_lower {
            self.turn_into_side(&mut route, track.lower);
        }
        if goes_up {
            route.points.reverse();
        }
        route
    }

    fn leave_upper_box(&self, track: &Track) -> Route {
        let x = track.xs[0];
        let centre = self.centre(track.upper);
        if !track.is_beside_upper {
            let bottom = centre.y + self.placement.sizes[track.upper].y / 2.0;
            return Route::starting_at(at(x, bottom));
        }

        let mut route = Route::starting_at(self.side_facing(track.upper, x));
        route.turn(at(x, centre.y), DOWN, CORNER_RADIUS);
        route
    }

    fn turn_into_side(&self, route: &mut Route, node: usize) {
        let corner = at(route.end().x, self.centre(node).y);
        let side = self.side_facing(node, corner.x);
        let toward_box = at((side.x - corner.x).signum(), 0.0);

        route.turn(corner, toward_box, CORNER_RADIUS);
        route.line_to(side);
    }
}

/// Leaves the box just below the middle of its right side, and comes back just above it.
fn self_loop(right_side: Vector, label_width: f64) -> Route {
    let point = |x, y| right_side + at(x, y);

    let mut route = Route::starting_at(point(0.0, 9.0));
    route.curve_to(
        point(SELF_LOOP_WIDTH, 24.0),
        point(SELF_LOOP_WIDTH, -9.0),
        point(8.0, -9.0),
    );
    route.line_to(point(0.0, -9.0));
    route.label = point(label_width / 2.0 + 4.0, -22.0);
    route
}
