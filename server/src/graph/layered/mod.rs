//! Lays out a directed graph in layers, by the method of Sugiyama, Tagawa and Toda (1981).
//!
//! ```text
//! layer 0        B0
//!                |
//! layer 1        B1 <--+      A back edge is turned round while the layers are chosen,
//!               /  \   |      so that every edge points down.
//! layer 2     B3    B2-+
//! ```
//!
//! 1. `placement` gives each node a layer, and each node and edge its horizontal positions.
//! 2. `ports` chooses where each edge meets its two boxes.
//! 3. `routing` gives the layers their heights, and turns each edge into curves.

mod placement;
mod ports;
mod routing;

use self::placement::{Downward, Placement, downward_edges};
use super::Part;
use super::geometry::Vector;
use super::layout::Layout;

pub(super) fn layout(part: &Part<'_>, sizes: &[Vector]) -> Layout {
    let mut placement = Placement::tidiest(part, sizes);
    ports::attach_back_edges_to_sides(&mut placement, part);
    ports::spread(&mut placement);
    routing::layout(&placement, part)
}

/// About how many layers the edges pass, in all.
///
/// The time that a layout takes depends on this more than on the number of nodes. It is quick to
/// compute, so a graph that would take too long can be refused.
pub(super) fn layers_passed(part: &Part<'_>) -> usize {
    let edges = downward_edges(part);
    let layers = longest_path_layers(part.nodes.len(), &edges);
    let length = |edge: &Downward| layers[edge.upper].abs_diff(layers[edge.lower]);
    edges.iter().map(length).sum()
}

/// Puts each node one layer below the lowest of its predecessors, in topological order.
fn longest_path_layers(count: usize, edges: &[Downward]) -> Vec<usize> {
    let mut successors = vec![Vec::new(); count];
    let mut in_degree = vec![0; count];
    for edge in edges.iter().filter(|edge| !edge.is_self_loop()) {
        successors[edge.upper].push(edge.lower);
        in_degree[edge.lower] += 1;
    }

    let mut layers = vec![0usize; count];
    let mut ready: Vec<_> = (0..count).filter(|&node| in_degree[node] == 0).collect();
    while let Some(node) = ready.pop() {
        for &successor in &successors[node] {
            layers[successor] = layers[successor].max(layers[node] + 1);
            in_degree[successor] -= 1;
            if in_degree[successor] == 0 {
                ready.push(successor);
            }
        }
    }
    layers
}
