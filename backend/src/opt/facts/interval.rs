//! Arithmetic on intervals of signed integers. An operation that might wrap gives no interval, or one that does not
//! fit its type.

use crate::ir::{Access, BinaryOp, Test, Type, UnaryOp};

/// Both ends belong to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) low: i64,
    pub(crate) high: i64,
}

impl Interval {
    pub(crate) fn only(value: i64) -> Self {
        Self {
            low: value,
            high: value,
        }
    }

    fn signed(bits: u32) -> Self {
        Self {
            low: i64::MIN >> (64 - bits),
            high: i64::MAX >> (64 - bits),
        }
    }

    pub(crate) fn all(ty: Type) -> Self {
        Self::signed(ty.bits())
    }

    pub(crate) fn loaded(access: Access) -> Self {
        let bits = 8 * access.bytes() as u32;
        if matches!(access, Access::U8 | Access::U16) {
            Self {
                low: 0,
                high: (1 << bits) - 1,
            }
        } else {
            Self::signed(bits)
        }
    }

    pub(crate) fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    /// Moves each end that `grown` has moved on to the next landmark. One short of the limit is a landmark, since a
    /// counter that has passed `i < n` gets no further.
    pub(crate) fn widened(self, grown: Self, ty: Type) -> Self {
        let all = Self::all(ty);
        let low = [self.low, 0, -1, all.low + 1]
            .into_iter()
            .find(|&mark| mark <= grown.low);
        let high = [self.high, all.high - 1]
            .into_iter()
            .find(|&mark| mark >= grown.high);
        Self {
            low: low.unwrap_or(all.low),
            high: high.unwrap_or(all.high),
        }
    }

    /// The part in which `self test other` can hold. If there is none, control never gets here and any answer is right.
    pub(crate) fn given(self, test: Test, other: Self) -> Self {
        let Self { mut low, mut high } = self;
        match test {
            Test::Eq => (low, high) = (low.max(other.low), high.min(other.high)),
            Test::Ne if other == Self::only(low) => low = low.saturating_add(1),
            Test::Ne if other == Self::only(high) => high = high.saturating_sub(1),
            Test::Lt | Test::Le => {
                high = high.min(other.high.saturating_sub((test == Test::Lt).into()))
            }
            Test::Gt | Test::Ge => {
                low = low.max(other.low.saturating_add((test == Test::Gt).into()))
            }
            Test::LtUnsigned | Test::LeUnsigned if other.low >= 0 => {
                (low, high) = (
                    low.max(0),
                    high.min(other.high - i64::from(test == Test::LtUnsigned)),
                );
            }
            _ => {}
        }
        if low <= high {
            Self { low, high }
        } else {
            self
        }
    }

    pub(crate) fn unary(self, op: UnaryOp) -> Option<Self> {
        let or_all = |all: Self| Some(if self.is_within(all) { self } else { all });
        match op {
            UnaryOp::Neg => Some(Self {
                low: self.high.checked_neg()?,
                high: self.low.checked_neg()?,
            }),
            UnaryOp::Not => Some(Self {
                low: !self.high,
                high: !self.low,
            }),
            UnaryOp::SignExtend | UnaryOp::Truncate => Some(self),
            UnaryOp::SignExtend8 => or_all(Self::signed(8)),
            UnaryOp::SignExtend16 => or_all(Self::signed(16)),
            UnaryOp::ZeroExtend => or_all(Self {
                low: 0,
                high: u32::MAX.into(),
            }),
            _ => None,
        }
    }

    pub(crate) fn binary(self, op: BinaryOp, other: Self, ty: Type) -> Option<Self> {
        use BinaryOp::*;
        // For an operator that is monotone in each operand.
        let corners = |operator: fn(i64, i64) -> Option<i64>| {
            let [a, b, c, d] = [
                (self.low, other.low),
                (self.low, other.high),
                (self.high, other.low),
                (self.high, other.high),
            ]
            .map(|(a, b)| operator(a, b).map(Self::only));
            Some(a?.hull(b?).hull(c?).hull(d?))
        };
        let is_count = other.is_within(Self {
            low: 0,
            high: i64::from(ty.bits()) - 1,
        });
        let natural_bound = |it: Self| (it.low >= 0).then_some(it.high);
        match op {
            Add => corners(i64::checked_add),
            Sub => corners(i64::checked_sub),
            Mul => corners(i64::checked_mul),
            Div | DivUnsigned if other.low > 0 && (op == Div || self.low >= 0) => {
                corners(i64::checked_div)
            }
            Shl if is_count => corners(|a, count| (i128::from(a) << count).try_into().ok()),
            Shr | ShrUnsigned if is_count && (op == Shr || self.low >= 0) => {
                corners(|a, count| Some(a >> count))
            }
            ShrUnsigned if is_count && other.low > 0 => Some(Self {
                low: 0,
                high: Self::all(ty).high >> (other.low - 1),
            }),
            Rem => {
                let largest = if other.low > 0 {
                    other.high - 1
                } else {
                    i64::MAX
                };
                Some(Self {
                    low: self.low.clamp(-largest - i64::from(other.low <= 0), 0),
                    high: self.high.clamp(0, largest),
                })
            }
            RemUnsigned if other.low > 0 => Some(Self {
                low: 0,
                high: other.high - 1,
            }),
            And => Some(Self {
                low: 0,
                high: [self, other].into_iter().filter_map(natural_bound).min()?,
            }),
            Or | Xor => {
                let widest = natural_bound(self)? | natural_bound(other)?;
                Some(Self {
                    low: 0,
                    high: u64::MAX.checked_shr(widest.leading_zeros()).unwrap_or(0) as i64,
                })
            }
            _ => None,
        }
    }
}
