//! The outline of a placed node: where an edge meets it, and how a loop hangs on it.

use crate::graph::geometry::{Vector, at};
use crate::graph::layout::Route;

/// How far a loop stands out from its node.
pub(super) const LOOP_HEIGHT: f64 = 27.0;
pub(super) const UP: Vector = Vector { x: 0.0, y: -1.0 };

#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub(super) centre: Vector,
    pub(super) size: Vector,
    /// An ellipse, and not a rectangle.
    pub(super) is_round: bool,
}

impl Outline {
    pub(super) fn rectangle(centre: Vector, size: Vector) -> Self {
        Self {
            centre,
            size,
            is_round: false,
        }
    }

    pub(super) fn grown(self, margin: f64) -> Self {
        let size = self.size + at(margin, margin) * 2.0;
        Self { size, ..self }
    }

    pub(super) fn contains(self, point: Vector) -> bool {
        self.relative_distance(point) < 1.0
    }

    /// Whether the rectangles around the two overlap.
    pub(super) fn overlaps(self, other: Self) -> bool {
        Self::rectangle(self.centre, self.size + other.size).contains(other.centre)
    }

    /// Where the line from the centre to `point` crosses the outline.
    pub(super) fn toward(self, point: Vector) -> Vector {
        let distance = self.relative_distance(point).max(f64::EPSILON);
        self.centre + (point - self.centre) * (1.0 / distance)
    }

    /// 0 at the centre, and 1 on the outline.
    fn relative_distance(self, point: Vector) -> f64 {
        let x = 2.0 * (point.x - self.centre.x) / self.size.x;
        let y = 2.0 * (point.y - self.centre.y) / self.size.y;
        if self.is_round {
            x.hypot(y)
        } else {
            x.abs().max(y.abs())
        }
    }

    /// An edge from the node to itself, which stands out in the direction `outward`.
    pub(super) fn self_loop(self, outward: Vector, label_size: Vector) -> Route {
        let root = self.toward(self.centre + outward);
        let sideways = outward.normal();

        let mut route = Route::starting_at(self.toward(root + sideways * 9.0));
        route.curve_to(
            root + outward * (1.35 * LOOP_HEIGHT) + sideways * 24.0,
            root + outward * (1.35 * LOOP_HEIGHT) - sideways * 24.0,
            self.toward(root - sideways * 9.0),
        );
        route.label = label_beside(root + outward * LOOP_HEIGHT, outward, label_size);
        route
    }
}

/// The centre of a label that just clears a line through `point`, on the side `outward`.
pub(super) fn label_beside(point: Vector, outward: Vector, size: Vector) -> Vector {
    let reach = (outward.x.abs() * size.x + outward.y.abs() * size.y) / 2.0;
    point + outward * (reach + 2.0)
}
