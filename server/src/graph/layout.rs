//! The result of laying out a graph: a position for each node, and a route for each edge.

use super::geometry::Vector;

/// How many straight pieces stand for one curve.
const SAMPLES: u32 = 16;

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

    /// Points along the route, close enough together to stand for it.
    pub(super) fn samples(&self) -> Vec<Vector> {
        let mut samples = vec![self.points[0]];
        for curve in self.points.windows(4).step_by(3) {
            let fractions = (1..=SAMPLES).map(|step| f64::from(step) / f64::from(SAMPLES));
            samples.extend(fractions.map(|fraction| point_on(curve, fraction)));
        }
        samples
    }

    /// Goes straight toward `corner`, and turns there into the direction `onward`.
    pub(super) fn turn(&mut self, corner: Vector, onward: Vector, radius: f64) {
        let back = self.end() - corner;
        self.line_to(corner + back * (radius / back.length().max(radius)));
        self.curve_to(corner, corner, corner + onward * radius);
    }
}

/// The point at `t`, from 0 to 1, of the Bézier curve with these four control points.
fn point_on(curve: &[Vector], t: f64) -> Vector {
    let rest = 1.0 - t;
    curve[0] * rest.powi(3)
        + curve[1] * (3.0 * rest * rest * t)
        + curve[2] * (3.0 * rest * t * t)
        + curve[3] * t.powi(3)
}
