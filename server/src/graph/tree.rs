//! Lays out a tree with ordered children, by the method of Reingold and Tilford (1981).
//!
//! ```text
//!       E          Each subtree is laid out alone. Then it moves right until it clears its
//!     / | \        left siblings at every depth. A parent stands midway above its first and
//!    E  +  T       its last child.
//! ```

use super::Part;
use super::geometry::{Vector, at};
use super::layout::{Layout, Route};

const SIBLING_GAP: f64 = 14.0;
const LAYER_GAP: f64 = 28.0;

/// The left and right ends of a subtree at one depth.
#[derive(Clone, Copy)]
struct Extent {
    left: f64,
    right: f64,
}

/// A subtree's extent at each depth, measured from its root.
type Contour = Vec<Extent>;

pub(super) fn layout(part: &Part<'_>, sizes: &[Vector]) -> Layout {
    let forest = Forest::new(part);
    let offsets = forest.offsets(sizes);

    let layer_height = sizes.iter().map(|size| size.y).fold(0.0, f64::max) + LAYER_GAP;
    let mut centres = vec![Vector::default(); sizes.len()];
    for &root in &forest.roots {
        centres[root].x = offsets[root];
    }
    for &parent in &forest.top_down {
        for &child in &forest.children[parent] {
            centres[child] = centres[parent] + at(offsets[child], layer_height);
        }
    }

    let half_height = |node: usize| at(0.0, sizes[node].y / 2.0);
    let mut routes = Vec::new();
    for ends in part.edges.iter().map(|edge| part.ends(edge)) {
        let mut route = Route::starting_at(centres[ends.from] + half_height(ends.from));
        route.line_to(centres[ends.to] - half_height(ends.to));
        route.label = (route.points[0] + route.end()) * 0.5;
        routes.push(route);
    }
    Layout { centres, routes }
}

struct Forest {
    roots: Vec<usize>,
    /// For each node.
    children: Vec<Vec<usize>>,
    /// Every node comes after its parent.
    top_down: Vec<usize>,
}

impl Forest {
    fn new(part: &Part<'_>) -> Self {
        let count = part.nodes.len();
        let mut children = vec![Vec::new(); count];
        let mut has_parent = vec![false; count];
        for ends in part.edges.iter().map(|edge| part.ends(edge)) {
            if !std::mem::replace(&mut has_parent[ends.to], true) {
                children[ends.from].push(ends.to);
            }
        }

        let roots: Vec<_> = (0..count).filter(|&node| !has_parent[node]).collect();
        let mut top_down = Vec::new();
        let mut stack = roots.clone();
        while let Some(node) = stack.pop() {
            top_down.push(node);
            stack.extend(&children[node]);
        }

        Self {
            roots,
            children,
            top_down,
        }
    }

    /// For each node, how far it stands to the right of its parent.
    fn offsets(&self, sizes: &[Vector]) -> Vec<f64> {
        let mut offsets = vec![0.0; sizes.len()];
        let mut contours = vec![Contour::new(); sizes.len()];
        for &node in self.top_down.iter().rev() {
            let right = sizes[node].x / 2.0;
            let mut contour = vec![Extent {
                left: -right,
                right,
            }];
            contour.extend(side_by_side(&self.children[node], &contours, &mut offsets));
            contours[node] = contour;
        }

        side_by_side(&self.roots, &contours, &mut offsets);
        offsets
    }
}

/// Sets the offsets of `siblings` from their middle, and returns the contour of them all.
fn side_by_side(siblings: &[usize], contours: &[Contour], offsets: &mut [f64]) -> Contour {
    let mut whole = Contour::new();
    let mut last_offset = 0.0;
    for &sibling in siblings {
        let shared_depths = whole.iter().zip(&contours[sibling]);
        let needed = shared_depths.map(|(placed, new)| placed.right + SIBLING_GAP - new.left);
        last_offset = needed.fold(0.0, f64::max);
        offsets[sibling] = last_offset;

        for (depth, extent) in contours[sibling].iter().enumerate() {
            let extent = extent.shifted(last_offset);
            match whole.get_mut(depth) {
                Some(placed) => placed.right = extent.right,
                None => whole.push(extent),
            }
        }
    }

    let middle = last_offset / 2.0;
    for &sibling in siblings {
        offsets[sibling] -= middle;
    }
    whole.iter().map(|extent| extent.shifted(-middle)).collect()
}

impl Extent {
    fn shifted(self, by: f64) -> Self {
        Self {
            left: self.left + by,
            right: self.right + by,
        }
    }
}
