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
    let edges: Vec<_> = part.edges.iter().map(|it| (it.from - part.nodes.start, it.to - part.nodes.start)).collect();
    let spacing = sizes.iter().map(|size| size.x.max(size.y)).fold(0.0, f64::max) + 16.0;
    let count = sizes.len() as f64;
    // On the circle, an edge between a node's two neighbours should pass clear of it.
    let clear = (0.4 / (1.0 - (TAU / count).cos())).min(3.0);
    let radius = spacing * (1.15 * (count / TAU).max(1.0)).max(clear);
    let on_circle = |node: usize| TAU * node as f64 / count;
    let mut centres: Vec<_> = (0..sizes.len()).map(on_circle).map(|it| at(it.sin(), -it.cos()) * radius).collect();
    if edges.len() < DENSE * sizes.len() {
        for step in 0..STEPS {
            relax(&mut centres, &edges, spacing, step as f64 / STEPS as f64);
        }
        let pairs = (0..centres.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let closest = pairs.map(|(a, b)| (centres[a] - centres[b]).length()).fold(f64::INFINITY, f64::min);
        let scale = (spacing / closest).clamp(0.8, 4.0);
        centres.iter_mut().for_each(|centre| *centre = *centre * scale);
    }
    let rim = |node: usize, toward: usize| {
        let way = centres[toward] - centres[node];
        centres[node] + way * (0.5 / at(way.x / sizes[node].x, way.y / sizes[node].y).length().max(0.5))
    };
    let route = |&(a, b): &(usize, usize)| {
        let mut route = Route { label: (centres[a] + centres[b]) * 0.5, ..Route::from(rim(a, b)) };
        route.line_to(rim(b, a));
        route
    };
    Layout { routes: edges.iter().map(route).collect(), centres }
}

/// Moves each node along the forces on it, by less and less as `progress` goes from 0 to 1.
fn relax(centres: &mut [Vector], edges: &[(usize, usize)], spacing: f64, progress: f64) {
    // The pull to the middle keeps nodes without edges in the picture.
    let mut forces: Vec<Vector> = centres.iter().map(|centre| at(centre.x * -0.5, centre.y * -0.9)).collect();
    let mut push_apart = |a: usize, b: usize, force: Vector| {
        forces[a] = forces[a] + force;
        forces[b] = forces[b] - force;
    };
    for a in 0..centres.len() {
        for b in 0..a {
            let way = centres[a] - centres[b];
            let distance = way.length().max(1.0);
            push_apart(a, b, way * ((spacing / distance).powi(2) * (1.0 + (spacing / distance).powi(2))));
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
