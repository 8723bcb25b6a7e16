//! Interval arithmetic: bounds for a result, from bounds for its operands.
//!
//! ```text
//! [0, 5] * [-2, 3] = [-10, 15]        [-100, 100] % [7, 7] = [-6, 6]
//! ```

/// Both ends belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub(super) low: i64,
    pub(super) high: i64,
}

impl Interval {
    pub(super) const TRUTH: Self = Self::new(0, 1);
    pub(super) const INT: Self = Self::new(i32::MIN as i64, i32::MAX as i64);

    pub(super) const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub(super) const fn exactly(value: i64) -> Self {
        Self::new(value, value)
    }

    pub(super) const fn around_zero(magnitude: i64) -> Self {
        Self::new(-magnitude, magnitude)
    }

    pub(super) fn only_value(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub(super) fn magnitude(self) -> i64 {
        self.low.abs().max(self.high.abs())
    }

    pub(super) fn contains(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub(super) fn negation(self) -> Self {
        Self::new(-self.high, -self.low)
    }

    pub(super) fn sum(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    pub(super) fn product(self, other: Self) -> Self {
        self.by_corners(other, |left, right| left * right)
    }

    /// The divisor must not contain 0.
    pub(super) fn quotient(self, divisor: Self) -> Self {
        self.by_corners(divisor, |left, right| left / right)
    }

    /// The same, for floats, whose quotient is not cut off.
    pub(super) fn real_quotient(self, divisor: Self) -> Self {
        let least = divisor.low.abs().min(divisor.high.abs());
        Self::around_zero((self.magnitude() + least - 1) / least)
    }

    /// A remainder has the sign of the dividend.
    pub(super) fn remainder(self, divisor: Self) -> Self {
        if let (Some(left), Some(right)) = (self.only_value(), divisor.only_value()) {
            return Self::exactly(left % right);
        }

        let most = divisor.magnitude() - 1;
        Self::new(self.low.clamp(-most, 0), self.high.clamp(0, most))
    }

    /// For an operation whose extremes are at the ends of its operands.
    fn by_corners(self, other: Self, operation: fn(i64, i64) -> i64) -> Self {
        let mut corners = [
            operation(self.low, other.low),
            operation(self.low, other.high),
            operation(self.high, other.low),
            operation(self.high, other.high),
        ];
        corners.sort_unstable();
        Self::new(corners[0], corners[3])
    }
}

#[cfg(test)]
mod tests {
    use super::Interval;

    /// Each interval in `-4..=4`, with each of its members.
    fn members() -> impl Iterator<Item = (Interval, i64)> {
        let intervals = (-4..=4).flat_map(|low| (low..=4).map(move |high| (low, high)));
        intervals.flat_map(|(low, high)| (low..=high).map(move |x| (Interval::new(low, high), x)))
    }

    #[test]
    fn every_result_is_in_its_interval() {
        let holds = |interval: Interval, value| interval.contains(Interval::exactly(value));

        for (left, a) in members() {
            for (right, b) in members() {
                assert!(holds(left.sum(right.negation()), a - b));
                assert!(holds(left.product(right), a * b));

                if !holds(right, 0) {
                    assert!(holds(left.quotient(right), a / b));
                    assert!(holds(left.remainder(right), a % b));
                    assert!(left.real_quotient(right).high * b.abs() >= a.abs());
                }
            }
        }
    }
}
