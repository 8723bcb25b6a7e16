//! What the two ways of laying out a graph have in common: the sizes of text, the result, and the limits.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use unicode_width::UnicodeWidthStr;

pub(super) const FONT_SIZE: f64 = 13.0;
pub(super) const ROW_HEIGHT: f64 = 18.0;

/// Monospaced fonts are a little over 0.6 em wide, and a CJK character takes two such cells.
pub(super) fn text_width(text: &str) -> f64 {
    0.61 * FONT_SIZE * text.width() as f64
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Vector {
    pub(super) x: f64,
    pub(super) y: f64,
}

pub(super) fn at(x: f64, y: f64) -> Vector {
    Vector { x, y }
}

impl Vector {
    pub(super) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub(super) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        at(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        at(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        at(self.x * factor, self.y * factor)
    }
}

impl fmt::Display for Vector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1},{:.1}", self.x, self.y)
    }
}

/// Where one part's nodes and edges lie, in their order.
pub(super) struct Layout {
    pub(super) centres: Vec<Vector>,
    pub(super) routes: Vec<Route>,
}

pub(super) struct Route {
    /// A start, and then two control points and an end for each cubic Bézier curve.
    pub(super) points: Vec<Vector>,
    /// The centre of the label.
    pub(super) label: Vector,
}

impl Route {
    pub(super) fn from(start: Vector) -> Self {
        Self {
            points: vec![start],
            label: start,
        }
    }

    pub(super) fn end(&self) -> Vector {
        self.points[self.points.len() - 1]
    }

    pub(super) fn line_to(&mut self, end: Vector) {
        self.points.extend([self.end(), end, end]);
    }

    /// Goes straight on toward `corner`, and round it into the direction `onward`.
    pub(super) fn turn(&mut self, corner: Vector, onward: Vector, radius: f64) {
        let back = self.end() - corner;
        self.line_to(corner + back * (radius / back.length().max(radius)));
        self.points
            .extend([corner, corner, corner + onward * radius]);
    }
}

/// A graph that would take long to draw, and that nobody could read.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TooLarge {
    what: &'static str,
    count: usize,
    limit: usize,
}

impl TooLarge {
    pub(super) fn check(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count > limit {
            Err(Self { what, count, limit })
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the graph is too large to draw: it has {} {}, and the limit is {}",
            self.count, self.what, self.limit
        )
    }
}
