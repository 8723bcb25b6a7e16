//! Draws each edge of a small automaton as one line or arc, around what is in its way.
//!
//! The short edges come first, and the loops last. Each edge tries several bends, with its label
//! at several places, and takes the one that costs least: a bend costs a little, a crossing more,
//! and touching a state or a label is ruled out.

use super::outline::{Outline, UP, label_beside};
use super::{Automaton, Move};
use crate::graph::geometry::{Vector, at};
use crate::graph::layout::{Layout, Route};

/// How far the control points of an arc stand from the straight line.
const BENDS: [f64; 11] = [
    0.0, 20.0, 34.0, 50.0, 70.0, 92.0, 116.0, 142.0, 170.0, 200.0, 240.0,
];
/// In the unit of a bend.
const CROSSING_COST: f64 = 150.0;
/// For each point at which an edge runs close to another one.
const CLOSENESS_COST: f64 = 30.0;
const CLOSE: f64 = 9.0;
/// The least room between an edge and a state that it passes.
const CLEARANCE: f64 = 9.0;
/// The least room between an edge and the label of another, so that the label is clearly not its own.
const LABEL_CLEARANCE: f64 = 6.0;
/// A picture that costs more than this for each edge is a tangle.
const MAX_AVERAGE_COST: f64 = 130.0;

/// `None` if the arcs would be a tangle.
pub(super) fn layout(automaton: &Automaton, centres: Vec<Vector>) -> Option<Layout> {
    let moves = &automaton.moves;
    let length = |edge: Move| (centres[edge.from] - centres[edge.to]).length() as u64;
    let mut order: Vec<_> = (0..moves.len()).collect();
    order.sort_by_key(|&number| {
        let edge = moves[number];
        (edge.from == edge.to, length(edge), edge.from > edge.to)
    });

    let mut sheet = Sheet::new(automaton, &centres)?;
    let mut routes = Vec::new();
    let mut cost = 0.0;
    for number in order {
        let best = sheet.cheapest(moves[number])?;
        sheet.add(&best.route, moves[number]);
        cost += best.cost;
        routes.push((number, best.route));
    }

    routes.sort_by_key(|(number, _)| *number);
    let routes = routes.into_iter().map(|(_, route)| route).collect();
    (cost <= MAX_AVERAGE_COST * moves.len() as f64).then_some(Layout { centres, routes })
}

struct Candidate {
    route: Route,
    cost: f64,
}

/// What is drawn so far.
struct Sheet {
    states: Vec<Outline>,
    /// The labels and the start arrows.
    texts: Vec<Outline>,
    /// The edges, as chains of points.
    lines: Vec<Vec<Vector>>,
}

impl Sheet {
    /// `None` if a start arrow has no room.
    fn new(automaton: &Automaton, centres: &[Vector]) -> Option<Self> {
        let mut states = Vec::new();
        let mut texts = Vec::new();
        for (state, &centre) in automaton.states.iter().zip(centres) {
            states.push(Outline {
                centre,
                size: state.size,
                is_round: true,
            });
            if let Some(width) = state.start_arrow {
                let middle = centre - at((state.size.x + width) / 2.0, 0.0);
                texts.push(Outline::rectangle(middle, at(width - 1.0, 16.0)));
            }
        }

        let is_free = |text: &Outline| !states.iter().any(|state| state.overlaps(*text));
        texts.iter().all(is_free).then_some(Self {
            states,
            texts,
            lines: Vec::new(),
        })
    }

    fn add(&mut self, route: &Route, edge: Move) {
        self.lines.push(points_along(route));
        self.texts
            .push(Outline::rectangle(route.label, edge.label_size));
    }

    fn cheapest(&self, edge: Move) -> Option<Candidate> {
        let candidates = if edge.from == edge.to {
            self.loops(edge)
        } else {
            self.arcs(edge)
        };

        let mut best: Option<Candidate> = None;
        for mut candidate in candidates {
            let to_beat = best.as_ref().map_or(f64::INFINITY, |best| best.cost);
            if candidate.cost < to_beat && self.has_room(&candidate.route, edge) {
                candidate.cost += self.cost_of_meetings(&candidate.route);
                if candidate.cost < to_beat {
                    best = Some(candidate);
                }
            }
        }
        best
    }

    /// Above, below, at the four corners, and at the sides.
    fn loops(&self, edge: Move) -> Vec<Candidate> {
        let corners = [at(-1.0, -1.0), at(1.0, -1.0), at(-1.0, 1.0), at(1.0, 1.0)];
        let sides = [at(1.0, 0.0), at(-1.0, 0.0)];
        let directions = [UP, UP * -1.0].into_iter().chain(corners).chain(sides);

        let candidate = |(rank, direction): (usize, Vector)| Candidate {
            route: self.states[edge.from].self_loop(direction.unit(), edge.label_size),
            cost: 5.0 * rank as f64,
        };
        directions.enumerate().map(candidate).collect()
    }

    /// Other things being equal, an edge back bends upward and an edge onward bends downward.
    fn arcs(&self, edge: Move) -> Vec<Candidate> {
        let from = self.states[edge.from];
        let to = self.states[edge.to];
        let left = (to.centre - from.centre).unit().normal();

        let mut candidates = Vec::new();
        for bend in BENDS {
            let mut sides = [left * -1.0, left];
            if bend == 0.0 {
                // A straight edge has its label above it.
                sides.sort_by(|one, other| one.y.total_cmp(&other.y));
            }

            for side in sides {
                for (rank, place) in [0.5, 0.35, 0.65, 0.22].into_iter().enumerate() {
                    let mut route = arc(from, to, side * bend);
                    route.label = label_along(&route, place, side, edge.label_size);
                    let cost = bend + 8.0 * rank as f64;
                    candidates.push(Candidate { route, cost });
                }
            }
        }
        candidates
    }

    /// Whether the edge and its label keep off the states and the labels, and the label off the edges.
    fn has_room(&self, route: &Route, edge: Move) -> bool {
        let points = points_along(route);
        let is_on =
            |shape: Outline, line: &[Vector]| line.iter().any(|&point| shape.contains(point));

        let others = (0..self.states.len()).filter(|&state| state != edge.from && state != edge.to);
        let states = others.map(|state| self.states[state].grown(CLEARANCE));
        let mut obstacles = states.chain(self.texts.iter().map(|text| text.grown(LABEL_CLEARANCE)));

        let label = Outline::rectangle(route.label, edge.label_size);
        !obstacles.any(|shape| is_on(shape, &points))
            && !self
                .states
                .iter()
                .any(|state| state.grown(-3.0).overlaps(label))
            && !self.texts.iter().any(|text| text.overlaps(label))
            && !self.lines.iter().any(|line| is_on(label.grown(1.0), line))
    }

    /// One crossing passes close to a few points of the other edge. More than that is a cost too.
    fn cost_of_meetings(&self, route: &Route) -> f64 {
        let points = points_along(route);
        let area = bounding_box(&points).grown(CLOSE);

        let mut cost = 0.0;
        for line in &self.lines {
            for piece in line.windows(2).filter(|piece| area.contains(piece[0])) {
                let near = |own: &&[Vector]| (own[0] - piece[0]).length() < 2.0 * CLOSE;
                let nearby: Vec<_> = points.windows(2).filter(near).collect();

                if nearby.iter().any(|own| cross(own, piece)) {
                    cost += CROSSING_COST;
                } else if nearby
                    .iter()
                    .any(|own| (own[0] - piece[0]).length() < CLOSE)
                {
                    cost += CLOSENESS_COST;
                }
            }
        }
        cost
    }
}

/// The control points stand at `offset` from the straight line. A higher arc is also fuller.
fn arc(from: Outline, to: Outline, offset: Vector) -> Route {
    let span = to.centre - from.centre;
    let inset = (0.4 - 0.55 * offset.length() / span.length()).clamp(0.12, 0.36);
    let first = from.centre + span * inset + offset;
    let second = to.centre - span * inset + offset;

    if offset == Vector::default() {
        let mut route = Route::starting_at(from.toward(to.centre));
        route.line_to(to.toward(from.centre));
        return route;
    }

    let mut route = Route::starting_at(from.toward(first));
    route.curve_to(first, second, to.toward(second));
    route
}

/// The centre of a label on the `side` of the route, at the fraction `place` of its length.
fn label_along(route: &Route, place: f64, side: Vector, size: Vector) -> Vector {
    let samples = route.samples();
    let index = (place * (samples.len() - 1) as f64).round() as usize;
    let normal = (samples[index + 1] - samples[index - 1]).unit().normal();
    label_beside(samples[index], normal * normal.dot(side).signum(), size)
}

/// Points on the route, at most `CLOSE` apart.
fn points_along(route: &Route) -> Vec<Vector> {
    let mut points = vec![route.points[0]];
    for piece in route.samples().windows(2) {
        let step = piece[1] - piece[0];
        let count = (step.length() / CLOSE).ceil() as u32;
        let fractions = (1..=count).map(|index| f64::from(index) / f64::from(count));
        points.extend(fractions.map(|fraction| piece[0] + step * fraction));
    }
    points
}

fn bounding_box(points: &[Vector]) -> Outline {
    let mut least = points[0];
    let mut most = points[0];
    for point in points {
        least = at(least.x.min(point.x), least.y.min(point.y));
        most = at(most.x.max(point.x), most.y.max(point.y));
    }
    Outline::rectangle((least + most) * 0.5, most - least)
}

/// Two straight pieces cross if each has its ends on different sides of the other.
fn cross(one: &[Vector], other: &[Vector]) -> bool {
    let separates = |line: &[Vector], ends: &[Vector]| {
        let side = |point: Vector| (line[1] - line[0]).normal().dot(point - line[0]) > 0.0;
        side(ends[0]) != side(ends[1])
    };
    separates(one, other) && separates(other, one)
}
