//! Lays out an undirected graph with straight edges, by Fruchterman and Reingold's forces.
//!
//! Edges pull their ends together, and nodes push away other nodes and the edges that pass them. A dense graph stays on
//! the circle where the nodes start, since there no edge can pass through one.

use std::f64::consts::TAU;

use super::Part;
use super::layout::{Layout, Route, Vector, at};

const STEPS: usize = 300;
/// A planar graph has fewer edges for each node than this.
const DENSE: usize = 3;

pub(super) fn layout(part: &Part<'_>, sizes: &[Vector]) -> Layout {
    let edges: Vec<_> = part
        .edges
        .iter()
        .map(|it| (it.from - part.nodes.start, it.to - part.nodes.start))
        .collect();
    let spacing = sizes
        .iter()
        .map(|size| size.x.max(size.y))
        .fold(0.0, f64::max)
        + 16.0;
    let mut linked: Vec<_> = edges.iter().flat_map(|&(a, b)| [a, b]).collect();
    linked.sort_unstable();
    linked.dedup();
    let position = |node| linked.partition_point(|&other| other < node);
    let inner: Vec<_> = edges
        .iter()
        .map(|&(a, b)| (position(a), position(b)))
        .collect();
    let placed = settle(linked.len(), &inner, spacing);

    // Nodes without edges stand in rows underneath, where the forces cannot drive them far off.
    let [left, right] =
        [f64::min, f64::max].map(|pick| placed.iter().map(|it| it.x).fold(0.0, pick));
    let top = placed.iter().map(|it| it.y).fold(0.0, f64::max) + 1.2 * spacing;
    let columns = (((right - left) / spacing) as usize + 1)
        .max((sizes.len() - linked.len()).isqrt())
        .max(4);
    let place = |node: usize| {
        let number = node - position(node);
        let in_row =
            at(left, top) + at((number % columns) as f64, (number / columns) as f64) * spacing;
        linked
            .binary_search(&node)
            .map_or(in_row, |position| placed[position])
    };
    let centres: Vec<_> = (0..sizes.len()).map(place).collect();
    let rim = |node: usize, toward: usize| {
        let way = centres[toward] - centres[node];
        centres[node]
            + way
                * (0.5
                    / at(way.x / sizes[node].x, way.y / sizes[node].y)
                        .length()
                        .max(0.5))
    };
    let route = |&(a, b): &(usize, usize)| {
        let mut route = Route {
            label: (centres[a] + centres[b]) * 0.5,
            ..Route::from(rim(a, b))
        };
        route.line_to(rim(b, a));
        route
    };
    Layout {
        routes: edges.iter().map(route).collect(),
        centres,
    }
}

fn settle(nodes: usize, edges: &[(usize, usize)], spacing: f64) -> Vec<Vector> {
    let count = nodes as f64;
    // On the circle, an edge between a node's two neighbours should pass clear of it.
    let clear = (0.4 / (1.0 - (TAU / count).cos())).min(3.0);
    let radius = spacing * (1.15 * (count / TAU).max(1.0)).max(clear);
    let on_circle = |node: usize| TAU * node as f64 / count;
    // Sines differ in their last bits between systems, and the forces would magnify that.
    let start = |angle: f64| {
        at(
            (radius * angle.sin()).round(),
            (-radius * angle.cos()).round(),
        )
    };
    let mut centres: Vec<_> = (0..nodes).map(on_circle).map(start).collect();
    if edges.len() < DENSE * nodes {
        for step in 0..STEPS {
            relax(&mut centres, edges, spacing, step as f64 / STEPS as f64);
        }
        let pairs = (0..centres.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let closest = pairs
            .map(|(a, b)| (centres[a] - centres[b]).length())
            .fold(f64::INFINITY, f64::min);
        let scale = (spacing / closest).clamp(0.8, 4.0);
        centres
            .iter_mut()
            .for_each(|centre| *centre = *centre * scale);
    }
    centres
}

/// Moves each node along the forces on it, by less and less as `progress` goes from 0 to 1.
fn relax(centres: &mut [Vector], edges: &[(usize, usize)], spacing: f64, progress: f64) {
    // The pull to the middle keeps parts that no edge joins together.
    let mut forces: Vec<Vector> = centres
        .iter()
        .map(|centre| at(centre.x * -0.5, centre.y * -0.9))
        .collect();
    let mut push_apart = |a: usize, b: usize, force: Vector| {
        forces[a] = forces[a] + force;
        forces[b] = forces[b] - force;
    };
    for a in 0..centres.len() {
        for b in 0..a {
            let way = centres[a] - centres[b];
            let distance = way.length().max(1.0);
            push_apart(
                a,
                b,
                way * ((spacing / distance).powi(2) * (1.0 + (spacing / distance).powi(2))),
            );
        }
    }
    for &(a, b) in edges {
        let way = centres[b] - centres[a];
        push_apart(a, b, way * (0.3 * way.length() / spacing));
        // Until the graph has untangled, nodes must be free to cross edges.
        for node in (0..centres.len()).filter(|&node| progress > 0.5 && node != a && node != b) {
            let along = (centres[node] - centres[a]).dot(way) / way.dot(way).max(1.0);
            let away = centres[node] - centres[a] - way * along;
            let lack = 0.7 * spacing - away.length();
            if (0.0..1.0).contains(&along) && lack > 0.0 {
                let force = away * (10.0 * lack / away.length().max(0.1));
                push_apart(node, a, force * (1.0 - along));
                push_apart(node, b, force * along);
            }
        }
    }
    let reach = spacing * (1.0 - progress).powi(2);
    for (centre, force) in centres.iter_mut().zip(forces) {
        *centre = *centre + force * (reach / force.length().max(spacing));
    }
}
