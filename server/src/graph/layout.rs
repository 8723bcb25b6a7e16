//! The result of laying out a graph: a position for each node, and a route for each edge.

use super::geometry::Vector;

/// Both lists are in the order of the part's nodes and edges.
pub(super) struct Layout {
    pub(super) centres: Vec<Vector>,
    pub(super) routes: Vec<Route>,
}

/// A chain of cubic Bézier curves, as in an SVG path.
pub(super) struct Route {
    /// The start, and then two control points and an end for each curve.
    pub(super) points: Vec<Vector>,
    /// The centre of the edge's label.
    pub(super) label: Vector,
}

impl Route {
    pub(super) fn starting_at(start: Vector) -> Self {
        Self {
            points: vec![start],
            label: start,
        }
    }

    pub(super) fn end(&self) -> Vector {
        self.points[self.points.len() - 1]
    }

    pub(super) fn curve_to(&mut self, first_control: Vector, second_control: Vector, end: Vector) {
        self.points.extend([first_control, second_control, end]);
    }

    pub(super) fn line_to(&mut self, end: Vector) {
        self.curve_to(self.end(), end, end);
    }

    /// Goes straight toward `corner`, and turns there into the direction `onward`.
    pub(super) fn turn(&mut self, corner: Vector, onward: Vector, radius: f64) {
        let back = self.end() - corner;
        self.line_to(corner + back * (radius / back.length().max(radius)));
        self.curve_to(corner, corner, corner + onward * radius);
    }
}
