//! Points and sizes in a picture. The unit is a pixel, and `y` grows downward.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use unicode_width::UnicodeWidthStr;

pub(super) const FONT_SIZE: f64 = 13.0;
pub(super) const ROW_HEIGHT: f64 = 18.0;

/// Monospaced fonts are a little over 0.6 em wide, and a CJK character takes two such cells.
pub(super) fn text_width(text: &str) -> f64 {
    0.61 * FONT_SIZE * text.width() as f64
}

/// The length of the arrow at a start state.
pub(super) const START_ARROW: f64 = 30.0;

/// How far the arrow at a start state and its label reach to the left of the state.
pub(super) fn start_arrow_width(label: &str) -> f64 {
    START_ARROW + text_width(label) + 8.0
}

/// A point, a size or a direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Vector {
    pub(super) x: f64,
    pub(super) y: f64,
}

pub(super) fn at(x: f64, y: f64) -> Vector {
    Vector { x, y }
}

impl Vector {
    /// The dot product.
    pub(super) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub(super) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The same direction, with the length 1.
    pub(super) fn unit(self) -> Self {
        self * (1.0 / self.length().max(f64::EPSILON))
    }

    /// Turned by a right angle, from pointing right to pointing up.
    pub(super) fn normal(self) -> Self {
        at(self.y, -self.x)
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
