//! Draws each edge in a lane of its own, with its label on it.
//!
//! An edge goes straight across a column, and climbs or falls only in the gap between two columns.
//! So it cuts through no node and no label.

use rustc_hash::FxHashMap;

use super::columns::{self, Columns, Gaps, Track};
use super::outline::{LOOP_HEIGHT, Outline, UP};
use super::{Automaton, Move};
use crate::graph::geometry::{Vector, at};
use crate::graph::layout::{Layout, Route};

const ROW_GAP: f64 = 22.0;
const MIN_COLUMN_GAP: f64 = 84.0;
/// The edges of a node fan out in the gap beside it, so that gap grows with their number.
const COLUMN_GAP_PER_EDGE: f64 = 12.0;
/// A curve has a straight piece of this length at each node, for the head of an arrow.
const STRAIGHT_END: f64 = 9.0;

pub(super) fn layout(automaton: &Automaton) -> Layout {
    let rooms = rooms(automaton);
    let columns = columns::arrange(&rooms, &automaton.moves, gaps(automaton));
    let router = Router::new(automaton, &columns, &rooms);

    let edges = 0..automaton.moves.len();
    let routes = edges.map(|number| router.route(number)).collect();
    Layout {
        centres: columns.centres,
        routes,
    }
}

fn gaps(automaton: &Automaton) -> Gaps {
    let mut fans = vec![0; automaton.states.len()];
    for edge in &automaton.moves {
        fans[edge.earlier()] += 1;
    }

    let widest_fan = fans.into_iter().max().unwrap_or(0);
    Gaps {
        rows: ROW_GAP,
        columns: MIN_COLUMN_GAP.max(COLUMN_GAP_PER_EDGE * f64::from(widest_fan)),
    }
}

/// The size of each node, with room for its loop and its start arrow.
fn rooms(automaton: &Automaton) -> Vec<Vector> {
    let mut rooms = Vec::new();
    for state in &automaton.states {
        rooms.push(state.size + at(2.0 * state.start_arrow.unwrap_or(0.0), 0.0));
    }

    for edge in automaton.moves.iter().filter(|edge| edge.from == edge.to) {
        let height = automaton.states[edge.from].size.y + 2.0 * (LOOP_HEIGHT + edge.label_size.y);
        rooms[edge.from] = at(rooms[edge.from].x.max(edge.label_size.x), height);
    }
    rooms
}

struct Router<'a> {
    moves: &'a [Move],
    tracks: &'a [Track],
    outlines: Vec<Outline>,
    /// The width of each column, by the rounded position of its middle.
    widths: FxHashMap<i64, f64>,
}

impl<'a> Router<'a> {
    fn new(automaton: &'a Automaton, columns: &'a Columns, rooms: &[Vector]) -> Self {
        let nodes = columns.centres.iter().copied().zip(rooms.iter().copied());
        let edges = columns.tracks.iter().zip(&automaton.moves);
        let labels = edges.map(|(track, edge)| (track.label, edge.label_size));

        let mut widths = FxHashMap::default();
        for (centre, size) in nodes.chain(labels) {
            let width = widths.entry(centre.x.round() as i64).or_insert(0.0);
            *width = size.x.max(*width);
        }

        let outline = |(state, &centre): (&super::State, _)| Outline {
            centre,
            size: state.size,
            is_round: state.is_round,
        };
        let states = automaton.states.iter().zip(&columns.centres);
        Self {
            moves: &automaton.moves,
            tracks: &columns.tracks,
            outlines: states.map(outline).collect(),
            widths,
        }
    }

    /// A route is built from left to right. If the edge points left, it is then reversed.
    fn route(&self, number: usize) -> Route {
        let edge = self.moves[number];
        let track = &self.tracks[number];
        let (Some(first), Some(last)) = (track.points.first(), track.points.last()) else {
            return self.outlines[edge.from].self_loop(UP, edge.label_size);
        };

        let left = self.outlines[edge.earlier()];
        let start = port(left, 1.0, self.rank(number, edge.earlier(), first.y));
        let mut route = Route::starting_at(start);
        route.line_to(at(
            left.centre.x + self.half_width(left.centre) + STRAIGHT_END,
            start.y,
        ));

        for &point in &track.points {
            let half_width = at(self.half_width(point), 0.0);
            sweep_to(&mut route, point - half_width);
            route.line_to(point + half_width);
        }

        let right = self.outlines[edge.later()];
        let end = port(right, -1.0, self.rank(number, edge.later(), last.y));
        let before_column = right.centre.x - self.half_width(right.centre) - STRAIGHT_END;
        sweep_to(&mut route, at(before_column, end.y));
        route.line_to(end);

        if edge.from > edge.to {
            route.points.reverse();
        }
        route.label = track.label;
        route
    }

    fn half_width(&self, in_column: Vector) -> f64 {
        let width = self.widths.get(&(in_column.x.round() as i64));
        width.map_or(0.0, |width| width / 2.0)
    }

    /// The place of an edge among those on the same side of `node`, from -1 at the top to 1.
    /// `y` is the height at which it goes on.
    fn rank(&self, number: usize, node: usize, y: f64) -> f64 {
        let is_left_end = self.moves[number].earlier() == node;
        let height_beside_node = |(edge, track): (&Move, &Track)| match is_left_end {
            true if edge.earlier() == node => Some(track.points.first()?.y),
            false if edge.later() == node => Some(track.points.last()?.y),
            _ => None,
        };

        let edges = self.moves.iter().zip(self.tracks);
        let heights: Vec<_> = edges.filter_map(height_beside_node).collect();
        let above = heights.iter().filter(|&&other| other < y).count();
        2.0 * (above + 1) as f64 / (heights.len() + 1) as f64 - 1.0
    }
}

/// A point on the right side of a node if `side` is 1, and on the left if it is -1.
fn port(node: Outline, side: f64, rank: f64) -> Vector {
    let reach = if node.is_round {
        (1.0 - rank * rank).sqrt()
    } else {
        1.0
    };
    node.centre + at(side * reach * node.size.x, rank * node.size.y) * 0.5
}

/// A curve that starts and ends level.
fn sweep_to(route: &mut Route, end: Vector) {
    let start = route.end();
    let middle = (start.x + end.x) / 2.0;
    route.curve_to(at(middle, start.y), at(middle, end.y), end);
}
