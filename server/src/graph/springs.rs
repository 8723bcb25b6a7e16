//! Lays out an undirected graph with straight edges, by the force-directed method of Fruchterman
//! and Reingold ("Graph Drawing by Force-directed Placement", 1991).
//!
//! The nodes start on a circle. Then, step by step, each moves along the forces on it:
//!
//! ```text
//! a ---> <--- b      an edge pulls its ends together, like a spring
//! <--- a   c --->    any two nodes push each other away
//! ```
//!
//! A node also pushes away an edge that passes close to it. A dense graph stays on the circle,
//! because no edge can pass through a node there.

use std::f64::consts::TAU;

use super::geometry::{Vector, at};
use super::layout::{Layout, Route};
use super::{Edge, EdgeKind, Ends, Part};

const STEPS: usize = 300;
/// A graph with this many edges for each node is dense. It cannot be drawn without crossings.
const DENSE: usize = 3;
/// The room that is left between two of the largest nodes.
const NODE_GAP: f64 = 16.0;
/// Nodes without edges stand in rows of at least this many.
const MIN_COLUMNS: usize = 4;

pub(super) fn layout(part: &Part<'_>, sizes: &[Vector]) -> Layout {
    let is_faint = |edge: &&Edge| edge.kind == EdgeKind::Faint;
    let has_faint = part.edges.iter().any(is_faint);
    let pulling = part.edges.iter().filter(|edge| is_faint(edge) == has_faint);
    let springs: Vec<_> = pulling.map(|edge| part.ends(edge)).collect();

    let diameters = sizes.iter().map(|size| size.x.max(size.y));
    let spacing = diameters.fold(0.0, f64::max) + NODE_GAP;

    let centres = place_nodes(sizes.len(), &springs, spacing);
    let route = |edge: &&Edge| straight_route(part.ends(edge), &centres, sizes);
    let routes = part.edges.iter().map(route).collect();
    Layout { centres, routes }
}

/// `spacing` is the distance that the centres of two nodes should keep.
fn place_nodes(count: usize, edges: &[Ends], spacing: f64) -> Vec<Vector> {
    // The forces would drive a node without edges far away. So they act only on the others.
    let mut linked: Vec<_> = edges.iter().flat_map(|ends| [ends.from, ends.to]).collect();
    linked.sort_unstable();
    linked.dedup();

    let renumbered = |node| linked.partition_point(|&other| other < node);
    let springs: Vec<_> = edges
        .iter()
        .map(|ends| Ends {
            from: renumbered(ends.from),
            to: renumbered(ends.to),
        })
        .collect();
    let settled = settle(linked.len(), &springs, spacing);

    let grid = Grid::below(&settled, count - linked.len(), spacing);
    let centre = |node: usize| match linked.binary_search(&node) {
        Ok(position) => settled[position],
        Err(linked_before) => grid.cell(node - linked_before),
    };
    (0..count).map(centre).collect()
}

/// The rows in which the nodes without edges stand.
struct Grid {
    first_cell: Vector,
    columns: usize,
    spacing: f64,
}

impl Grid {
    /// A grid for `count` nodes under the nodes at `centres`, and at least as wide as they are.
    fn below(centres: &[Vector], count: usize, spacing: f64) -> Self {
        let left = centres.iter().map(|centre| centre.x).fold(0.0, f64::min);
        let right = centres.iter().map(|centre| centre.x).fold(0.0, f64::max);
        let bottom = centres.iter().map(|centre| centre.y).fold(0.0, f64::max);

        let fitting = ((right - left) / spacing) as usize + 1;
        Self {
            first_cell: at(left, bottom + 1.2 * spacing),
            columns: fitting.max(count.isqrt()).max(MIN_COLUMNS),
            spacing,
        }
    }

    fn cell(&self, number: usize) -> Vector {
        let column = number % self.columns;
        let row = number / self.columns;
        self.first_cell + at(column as f64, row as f64) * self.spacing
    }
}

/// A line from the outline of one ellipse to that of the other.
fn straight_route(Ends { from, to }: Ends, centres: &[Vector], sizes: &[Vector]) -> Route {
    let on_outline = |node: usize, toward: usize| {
        let direction = centres[toward] - centres[node];
        let diameters = at(direction.x / sizes[node].x, direction.y / sizes[node].y).length();
        centres[node] + direction * (0.5 / diameters.max(0.5))
    };

    let mut route = Route::starting_at(on_outline(from, to));
    route.line_to(on_outline(to, from));
    route.label = (centres[from] + centres[to]) * 0.5;
    route
}

/// Where the forces leave `count` nodes.
fn settle(count: usize, edges: &[Ends], spacing: f64) -> Vec<Vector> {
    let mut centres = on_circle(count, spacing);
    if edges.len() >= DENSE * count {
        return centres;
    }

    for step in 0..STEPS {
        move_nodes(&mut centres, edges, spacing, step as f64 / STEPS as f64);
    }

    // Scale the picture, so that the two closest nodes are about `spacing` apart.
    let scale = (spacing / least_distance(&centres)).clamp(0.8, 4.0);
    centres.into_iter().map(|centre| centre * scale).collect()
}

fn on_circle(count: usize, spacing: f64) -> Vec<Vector> {
    // The circle must hold all the nodes. An edge between the two neighbours of a node should
    // also pass clear of that node.
    let to_hold_all = 1.15 * (count as f64 / TAU).max(1.0);
    let to_pass_clear = (0.4 / (1.0 - (TAU / count as f64).cos())).min(3.0);
    let radius = spacing * to_hold_all.max(to_pass_clear);

    // Sines differ in their last bits between systems, and the forces would magnify that.
    // Rounding gives the same picture everywhere.
    let position = |node: usize| {
        let angle = TAU * node as f64 / count as f64;
        let x = radius * angle.sin();
        let y = -radius * angle.cos();
        at(x.round(), y.round())
    };
    (0..count).map(position).collect()
}

fn least_distance(centres: &[Vector]) -> f64 {
    let mut least = f64::INFINITY;
    for (index, &centre) in centres.iter().enumerate() {
        for &other in &centres[..index] {
            least = least.min((centre - other).length());
        }
    }
    least
}

/// One step. `progress` goes from 0 in the first step to nearly 1 in the last.
fn move_nodes(centres: &mut [Vector], edges: &[Ends], spacing: f64, progress: f64) {
    let mut forces = Forces::toward_the_middle(centres, spacing);
    forces.repel_nodes();
    for &edge in edges {
        forces.attract_ends(edge);

        // Until the graph has untangled, nodes must be free to cross edges.
        if progress > 0.5 {
            forces.repel_from_edge(edge);
        }
    }

    // The temperature is the furthest that a node may move. It falls, so the nodes come to rest.
    let temperature = spacing * (1.0 - progress).powi(2);
    let totals = forces.totals;
    for (centre, force) in centres.iter_mut().zip(totals) {
        *centre = *centre + force * (temperature / force.length().max(spacing));
    }
}

/// The forces of one step.
struct Forces<'a> {
    centres: &'a [Vector],
    spacing: f64,
    /// For each node, the sum of the forces on it so far.
    totals: Vec<Vector>,
}

impl<'a> Forces<'a> {
    /// This pull keeps together the pieces of the graph that no edge joins.
    fn toward_the_middle(centres: &'a [Vector], spacing: f64) -> Self {
        let pull = |centre: &Vector| at(centre.x * -0.5, centre.y * -0.9);
        Self {
            centres,
            spacing,
            totals: centres.iter().map(pull).collect(),
        }
    }

    /// Applies `force` to `node`, and the opposite force to `other`.
    fn apply(&mut self, node: usize, other: usize, force: Vector) {
        self.totals[node] = self.totals[node] + force;
        self.totals[other] = self.totals[other] - force;
    }

    fn repel_nodes(&mut self) {
        for node in 0..self.centres.len() {
            for other in 0..node {
                let away = self.centres[node] - self.centres[other];
                let closeness = (self.spacing / away.length().max(1.0)).powi(2);
                self.apply(node, other, away * (closeness * (1.0 + closeness)));
            }
        }
    }

    fn attract_ends(&mut self, Ends { from, to }: Ends) {
        let edge = self.centres[to] - self.centres[from];
        self.apply(from, to, edge * (0.3 * edge.length() / self.spacing));
    }

    /// Pushes the edge and each node that is too close to it apart.
    fn repel_from_edge(&mut self, Ends { from, to }: Ends) {
        let edge = self.centres[to] - self.centres[from];

        for node in (0..self.centres.len()).filter(|&node| node != from && node != to) {
            // The point of the edge that is nearest to the node: 0 at `from`, and 1 at `to`.
            let offset = self.centres[node] - self.centres[from];
            let along = offset.dot(edge) / edge.dot(edge).max(1.0);

            let away = offset - edge * along;
            let shortfall = 0.7 * self.spacing - away.length();
            if (0.0..1.0).contains(&along) && shortfall > 0.0 {
                let force = away * (10.0 * shortfall / away.length().max(0.1));
                self.apply(node, from, force * (1.0 - along));
                self.apply(node, to, force * along);
            }
        }
    }
}
