//! Arithmetic on intervals of signed integers: the interval domain of abstract interpretation
//! (Cousot and Cousot, 1977).
//!
//! If `a` is in `[0, 9]` and `b` is in `[1, 2]`, then `a + b` is in `[1, 11]`.
//!
//! An operation that might wrap gives either no interval or one that does not fit its type. The
//! caller must check for both.

use crate::ir::{Access, BinaryOp, Test, Type, UnaryOp};

/// The integers from `low` to `high`. Both ends belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) low: i64,
    pub(crate) high: i64,
}

impl Interval {
    fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub(crate) fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    /// Every value of the type.
    pub(crate) fn all(ty: Type) -> Self {
        Self::signed(ty.bits())
    }

    /// Every value that such a load can give.
    pub(crate) fn loaded(access: Access) -> Self {
        let bits = 8 * access.bytes() as u32;

        match access {
            Access::U8 | Access::U16 => Self::unsigned(bits),
            Access::I8 | Access::I16 | Access::Whole(_) => Self::signed(bits),
        }
    }

    fn signed(bits: u32) -> Self {
        Self::new(i64::MIN >> (64 - bits), i64::MAX >> (64 - bits))
    }

    /// `bits` is at most 63.
    fn unsigned(bits: u32) -> Self {
        Self::new(0, i64::MAX >> (63 - bits))
    }

    fn is_non_negative(self) -> bool {
        self.low >= 0
    }

    fn is_positive(self) -> bool {
        self.low > 0
    }

    pub(crate) fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    /// The smallest interval that holds both.
    pub(crate) fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Widening with thresholds. Each end that has moved in `grown` jumps to the next of a few
    /// fixed values, so that the analysis of a loop ends after a few rounds.
    ///
    /// One short of the type's limit is a threshold, since a counter that has passed `i < n` gets
    /// no further.
    pub(crate) fn widened(self, grown: Self, ty: Type) -> Self {
        let all = Self::all(ty);
        let lows = [self.low, 0, -1, all.low + 1];
        let highs = [self.high, all.high - 1];

        let low = lows.into_iter().find(|&low| low <= grown.low);
        let high = highs.into_iter().find(|&high| high >= grown.high);
        Self::new(low.unwrap_or(all.low), high.unwrap_or(all.high))
    }

    /// The part of `self` in which `self test other` can hold.
    pub(crate) fn given(self, test: Test, other: Self) -> Self {
        let Self { low, high } = self;
        let between = |least: i64, most: i64| Self::new(low.max(least), high.min(most));

        let part = match test {
            Test::Eq => between(other.low, other.high),
            Test::Ne if other == Self::only(low) => between(low.saturating_add(1), high),
            Test::Ne if other == Self::only(high) => between(low, high.saturating_sub(1)),
            Test::Lt => between(low, other.high.saturating_sub(1)),
            Test::Le => between(low, other.high),
            Test::Gt => between(other.low.saturating_add(1), high),
            Test::Ge => between(other.low, high),
            Test::LtUnsigned if other.is_non_negative() => between(0, other.high - 1),
            Test::LeUnsigned if other.is_non_negative() => between(0, other.high),
            _ => self,
        };

        // If the part is empty, control never gets here, and any answer is right.
        if part.low <= part.high { part } else { self }
    }

    /// The results of `op self`.
    pub(crate) fn unary(self, op: UnaryOp) -> Option<Self> {
        let result = match op {
            UnaryOp::Neg => Self::new(self.high.checked_neg()?, self.low.checked_neg()?),
            UnaryOp::Not => Self::new(!self.high, !self.low),
            UnaryOp::SignExtend | UnaryOp::Truncate => self,
            UnaryOp::SignExtend8 => self.wrapped_into(Self::signed(8)),
            UnaryOp::SignExtend16 => self.wrapped_into(Self::signed(16)),
            UnaryOp::ZeroExtend => self.wrapped_into(Self::unsigned(32)),
            _ => return None,
        };
        Some(result)
    }

    /// A value that fits stays as it is. One that does not may land anywhere in `range`.
    fn wrapped_into(self, range: Self) -> Self {
        if self.is_within(range) { self } else { range }
    }

    /// The results of `self op other`.
    pub(crate) fn binary(self, op: BinaryOp, other: Self, ty: Type) -> Option<Self> {
        match op {
            BinaryOp::Add => self.corners(other, i64::checked_add),
            BinaryOp::Sub => self.corners(other, i64::checked_sub),
            BinaryOp::Mul => self.corners(other, i64::checked_mul),
            BinaryOp::Div if other.is_positive() => self.corners(other, i64::checked_div),
            BinaryOp::DivUnsigned if other.is_positive() && self.is_non_negative() => {
                self.corners(other, i64::checked_div)
            }
            BinaryOp::Rem => Some(self.remainder(other)),
            BinaryOp::RemUnsigned if other.is_positive() => Some(Self::new(0, other.high - 1)),
            BinaryOp::Shl | BinaryOp::Shr | BinaryOp::ShrUnsigned => self.shift(op, other, ty),
            BinaryOp::And => self.and(other),
            BinaryOp::Or | BinaryOp::Xor => self.or(other),
            _ => None,
        }
    }

    /// An operator that is monotone in each operand has its extremes at the operands' ends.
    fn corners(self, other: Self, operator: fn(i64, i64) -> Option<i64>) -> Option<Self> {
        let results_for = |left| {
            let first = Self::only(operator(left, other.low)?);
            let last = Self::only(operator(left, other.high)?);
            Some(first.hull(last))
        };
        Some(results_for(self.low)?.hull(results_for(self.high)?))
    }

    /// A remainder lies between zero and the dividend, and is nearer to zero than the divisor.
    fn remainder(self, divisor: Self) -> Self {
        let limits = if divisor.is_positive() {
            Self::new(1 - divisor.high, divisor.high - 1)
        } else {
            Self::signed(64)
        };
        Self::new(
            self.low.clamp(limits.low, 0),
            self.high.clamp(0, limits.high),
        )
    }

    fn shift(self, op: BinaryOp, count: Self, ty: Type) -> Option<Self> {
        // Any other count is taken modulo the width, which is not monotone.
        if !count.is_within(Self::new(0, i64::from(ty.bits()) - 1)) {
            return None;
        }

        let left = |value: i64, count: i64| i64::try_from(i128::from(value) << count).ok();
        let right = |value: i64, count: i64| Some(value >> count);

        if op == BinaryOp::Shl {
            self.corners(count, left)
        } else if op == BinaryOp::Shr || self.is_non_negative() {
            self.corners(count, right)
        } else if count.is_positive() {
            // An unsigned shift of what may be negative: only the zeros that come in are known.
            Some(Self::new(0, Self::all(ty).high >> (count.low - 1)))
        } else {
            None
        }
    }

    /// `and` only clears bits, so the result is at most any operand that is not negative.
    fn and(self, other: Self) -> Option<Self> {
        let high = match (self.is_non_negative(), other.is_non_negative()) {
            (true, true) => self.high.min(other.high),
            (true, false) => self.high,
            (false, true) => other.high,
            (false, false) => return None,
        };
        Some(Self::new(0, high))
    }

    /// `or` and `xor` set no bit above the highest bit of their operands.
    fn or(self, other: Self) -> Option<Self> {
        if !self.is_non_negative() || !other.is_non_negative() {
            return None;
        }

        let bits = i64::BITS - (self.high | other.high).leading_zeros();
        Some(Self::unsigned(bits))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Const;

    /// Every interval with its ends among these, and every value of these in it, is tried.
    const VALUES: [i32; 12] = [i32::MIN, -200, -7, -1, 0, 1, 2, 7, 31, 32, 200, i32::MAX];

    fn intervals() -> Vec<Interval> {
        let mut intervals = Vec::new();
        for (index, &low) in VALUES.iter().enumerate() {
            for &high in &VALUES[index..] {
                intervals.push(Interval::new(low.into(), high.into()));
            }
        }
        intervals
    }

    fn members(interval: Interval) -> impl Iterator<Item = Const> {
        let values = VALUES.into_iter().map(i64::from);
        values
            .filter(move |&value| Interval::only(value).is_within(interval))
            .map(|value| Const::new(Type::I32, value))
    }

    /// Calls `check` with each pair of intervals, and each pair of their members.
    fn for_all_operands(check: impl Fn(Interval, Interval, Const, Const)) {
        let intervals = intervals();

        for &lefts in &intervals {
            for &rights in &intervals {
                for left in members(lefts) {
                    for right in members(rights) {
                        check(lefts, rights, left, right);
                    }
                }
            }
        }
    }

    #[test]
    fn an_interval_that_fits_its_type_holds_every_result() {
        use BinaryOp::*;
        let arithmetic = [Add, Sub, Mul, Div, DivUnsigned, Rem, RemUnsigned];
        let bitwise = [And, Or, Xor, Shl, Shr, ShrUnsigned];

        for op in arithmetic.into_iter().chain(bitwise) {
            for_all_operands(|lefts, rights, left, right| {
                if let Some(results) = lefts.binary(op, rights, Type::I32)
                    && results.is_within(Interval::all(Type::I32))
                    && let Some(result) = op.evaluate(left, right)
                {
                    let is_inside = Interval::only(result.bits).is_within(results);
                    assert!(is_inside, "{lefts:?} {op:?} {rights:?} gave {results:?}");
                }
            });
        }
    }

    #[test]
    fn a_test_keeps_every_value_that_passes_it() {
        use Test::*;

        for test in [Eq, Ne, Lt, Le, Gt, Ge, LtUnsigned, LeUnsigned] {
            for_all_operands(|lefts, rights, left, right| {
                let is_kept = Interval::only(left.bits).is_within(lefts.given(test, rights));
                assert!(is_kept || !test.evaluate(left, right), "{test:?}");
            });
        }
    }

    #[test]
    fn results_are_as_narrow_as_the_rules_allow() {
        let digit = Interval::new(0, 9);
        let any = Interval::all(Type::I32);
        let apply = |left: Interval, op, right| left.binary(op, right, Type::I32).unwrap();

        let sum = apply(digit, BinaryOp::Add, Interval::new(1, 2));
        assert_eq!(sum, Interval::new(1, 11));
        let remainder = apply(any, BinaryOp::Rem, Interval::only(10));
        assert_eq!(remainder, Interval::new(-9, 9));
        assert_eq!(apply(any, BinaryOp::And, digit), digit);
        assert_eq!(apply(digit, BinaryOp::Or, digit), Interval::new(0, 15));
        assert_eq!(any.given(Test::LtUnsigned, Interval::only(10)), digit);
    }
}
