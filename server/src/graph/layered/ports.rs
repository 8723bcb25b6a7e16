//! Chooses the ports: the points at which the edges meet their boxes.
//!
//! ```text
//!  +--------+
//!  |   B1   |<--+     A long back edge meets the side of a box, if nothing is in its way.
//!  +--------+   |
//!    |    |     |     The other edges stand side by side along the bottom and the top.
//! ```

use super::placement::Placement;
use crate::graph::{EdgeKind, Part};

/// The radius of the turn with which a back edge meets the side of a box.
pub(super) const CORNER_RADIUS: f64 = 12.0;
/// The distance between two ports, if the box is wide enough.
const PORT_GAP: f64 = 64.0;

/// Lets each long back edge run straight up beside its boxes, so that it looks like a loop.
pub(super) fn attach_back_edges_to_sides(placement: &mut Placement<'_>, part: &Part<'_>) {
    for (number, edge) in part.edges.iter().enumerate() {
        let track = &placement.tracks[number];
        let passes_a_layer = track.xs.len() > 2;
        if edge.kind != EdgeKind::Back || !passes_a_layer {
            continue;
        }

        let last = track.xs.len() - 1;
        let is_beside_upper = can_reach_side(placement, track.upper, track.xs[1]);
        let is_beside_lower = can_reach_side(placement, track.lower, track.xs[last - 1]);

        let track = &mut placement.tracks[number];
        if is_beside_upper {
            track.is_beside_upper = true;
            track.xs[0] = track.xs[1];
        }
        if is_beside_lower {
            track.is_beside_lower = true;
            track.xs[last] = track.xs[last - 1];
        }
    }
}

/// Whether an edge at `edge_x` has room to turn into the side of `node`, with no box between.
fn can_reach_side(placement: &Placement<'_>, node: usize, edge_x: f64) -> bool {
    let Placement {
        sizes, xs, layers, ..
    } = placement;
    let half_width = |node: usize| sizes[node].x / 2.0 + CORNER_RADIUS;

    let left = xs[node].min(edge_x);
    let right = xs[node].max(edge_x);
    let is_in_the_way = |other: usize| {
        other != node
            && layers[other] == layers[node]
            && xs[other] + half_width(other) > left
            && xs[other] - half_width(other) < right
    };

    let has_room = (edge_x - xs[node]).abs() > half_width(node);
    has_room && !(0..xs.len()).any(is_in_the_way)
}

/// One end of a track.
#[derive(Clone)]
struct Port {
    track: usize,
    /// The index of this end in the track's positions.
    end: usize,
    /// The track's position in the neighbouring layer.
    next_x: f64,
}

/// Spreads the ends of the other edges along the bottom and the top of each box.
pub(super) fn spread(placement: &mut Placement<'_>) {
    let node_count = placement.xs.len();
    let mut at_bottom = vec![Vec::new(); node_count];
    let mut at_top = vec![Vec::new(); node_count];

    for (number, track) in placement.tracks.iter().enumerate() {
        if track.upper == track.lower {
            continue;
        }

        let last = track.xs.len() - 1;
        if !track.is_beside_upper {
            at_bottom[track.upper].push(Port {
                track: number,
                end: 0,
                next_x: track.xs[1],
            });
        }
        if !track.is_beside_lower {
            at_top[track.lower].push(Port {
                track: number,
                end: last,
                next_x: track.xs[last - 1],
            });
        }
    }

    for node in 0..node_count {
        spread_along(placement, node, &mut at_bottom[node]);
        spread_along(placement, node, &mut at_top[node]);
    }
}

/// The edge that goes furthest left gets the leftmost port, so that the edges do not cross.
fn spread_along(placement: &mut Placement<'_>, node: usize, ports: &mut [Port]) {
    ports.sort_by(|one, other| one.next_x.total_cmp(&other.next_x));

    let count = ports.len() as f64;
    let gap = PORT_GAP.min(placement.sizes[node].x / count);
    for (index, port) in ports.iter().enumerate() {
        let from_middle = index as f64 - (count - 1.0) / 2.0;
        placement.tracks[port.track].xs[port.end] = placement.xs[node] + gap * from_middle;
    }
}
