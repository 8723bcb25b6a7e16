//! The F and D extensions.
//!
//! The host rounds to nearest, and does not tell which exceptions it has met. Its result is taken
//! when that is enough: when the program has no instruction that reads the flags, or when the only
//! flag that the operation can raise is up already. All other results come from [`soft`].

mod real;
mod soft;

use self::real::Real;
use super::integer::word;

/// The upper half of a register that holds a `float`.
pub(super) const BOX: u64 = u64::MAX << 32;

// The exception flags, as `fflags` has them.
const INEXACT: u8 = 1;
const UNDERFLOW: u8 = 2;
const OVERFLOW: u8 = 4;
const DIVISION_BY_ZERO: u8 = 8;
const INVALID: u8 = 16;

/// The rounding field of an instruction that takes its mode from `frm`.
const DYNAMIC: u8 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Precision {
    Single,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Sqrt,
    /// `a * b + c`
    MulAdd,
    /// `a * b - c`
    MulSub,
    /// `-(a * b) + c`
    NegMulSub,
    /// `-(a * b) - c`
    NegMulAdd,
    /// From the other precision.
    Convert,
    FromInt(IntFormat),
    ToInt(IntFormat),
    CopySign,
    CopyNegatedSign,
    XorSign,
    Min,
    Max,
    Eq,
    Lt,
    Le,
    Class,
    MoveToInt,
    MoveFromInt,
}

impl FloatOp {
    /// How many bytes of each operand's register it looks at.
    pub(super) fn operand_bytes(self, precision: Precision) -> usize {
        match (self, precision) {
            (Self::FromInt(IntFormat::I32 | IntFormat::U32), _) => 4,
            (Self::FromInt(_), _) | (Self::Convert, Precision::Single) => 8,
            (Self::Convert, _) | (_, Precision::Single) => 4,
            _ => 8,
        }
    }

    pub(super) fn is_arithmetic(self) -> bool {
        use FloatOp::*;
        matches!(self, Add | Sub | Mul | Div | Sqrt) || self.is_fused()
    }

    fn is_fused(self) -> bool {
        use FloatOp::*;
        matches!(self, MulAdd | MulSub | NegMulSub | NegMulAdd)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum IntFormat {
    I32,
    U32,
    I64,
    U64,
}

impl IntFormat {
    fn value(self, bits: u64) -> i128 {
        match self {
            Self::I32 => (bits as i32).into(),
            Self::U32 => (bits as u32).into(),
            Self::I64 => (bits as i64).into(),
            Self::U64 => bits.into(),
        }
    }

    /// The nearest value that the format has, as a register holds it, and whether that is `whole`.
    fn saturate(self, whole: f64) -> (u64, bool) {
        const HALF: f64 = (1_u64 << 31) as f64;
        const LONG_HALF: f64 = (1_u64 << 63) as f64;

        let (bits, range) = match self {
            Self::I32 => (whole as i32 as u64, -HALF..HALF),
            Self::U32 => (word((whole as u32).into()), 0.0..2.0 * HALF),
            Self::I64 => (whole as i64 as u64, -LONG_HALF..LONG_HALF),
            Self::U64 => (whole as u64, 0.0..2.0 * LONG_HALF),
        };
        (bits, range.contains(&whole))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rounding {
    NearestEven,
    TowardZero,
    Down,
    Up,
    NearestAway,
}

impl Rounding {
    fn whole(self, number: f64) -> f64 {
        match self {
            Self::NearestEven => number.round_ties_even(),
            Self::TowardZero => number.trunc(),
            Self::Down => number.floor(),
            Self::Up => number.ceil(),
            Self::NearestAway => number.round(),
        }
    }
}

/// The state that `fcsr` shows.
#[derive(Clone, Default)]
pub(super) struct FloatUnit {
    pub(super) flags: u8,
    pub(super) mode: u8,
    /// If this is off, nothing can read the flags, and they are not kept up to date.
    pub(super) keeps_flags: bool,
}

impl FloatUnit {
    /// The operands and the result are the bits of registers. `field` chooses the rounding, and
    /// the result is `None` if it names no mode.
    #[inline]
    pub(super) fn execute(
        &mut self,
        op: FloatOp,
        precision: Precision,
        field: u8,
        operands: [u64; 3],
    ) -> Option<u64> {
        match precision {
            Precision::Single => self.execute_as::<f32>(op, field, operands),
            Precision::Double => self.execute_as::<f64>(op, field, operands),
        }
    }

    fn execute_as<F: Real>(&mut self, op: FloatOp, field: u8, operands: [u64; 3]) -> Option<u64> {
        let [a, b, c] = operands.map(F::unboxed);
        let on_host = match op {
            FloatOp::Add => a + b,
            FloatOp::Sub => a - b,
            FloatOp::Mul => a * b,
            FloatOp::Div => a / b,
            FloatOp::Sqrt => a.sqrt(),
            FloatOp::MulAdd => a.mul_add(b, c),
            FloatOp::MulSub => a.mul_add(b, -c),
            FloatOp::NegMulSub => (-a).mul_add(b, c),
            FloatOp::NegMulAdd => (-a).mul_add(b, -c),
            FloatOp::Convert => F::rounded(F::Other::unboxed(operands[0]).into()),
            FloatOp::FromInt(IntFormat::U64) => F::of_unsigned(operands[0]),
            FloatOp::FromInt(format) => F::of_signed(format.value(operands[0]) as i64),

            FloatOp::ToInt(format) => return self.convert_to_int(a.into(), format, field),
            FloatOp::CopySign => return Some(a.with_sign(b.is_negative()).boxed()),
            FloatOp::CopyNegatedSign => return Some(a.with_sign(!b.is_negative()).boxed()),
            FloatOp::XorSign => {
                return Some(a.with_sign(a.is_negative() != b.is_negative()).boxed());
            }
            FloatOp::Min | FloatOp::Max => return Some(self.extreme(op, a, b).boxed()),
            FloatOp::Eq | FloatOp::Lt | FloatOp::Le => return Some(self.compare(op, a, b).into()),
            FloatOp::Class => return Some(class(a)),
            FloatOp::MoveToInt => return Some(F::moved_to_int(operands[0])),
            FloatOp::MoveFromInt => return Some(operands[0] | F::BOX),
        };

        let rounding = self.rounding(field)?;
        if rounding == Rounding::NearestEven && self.has_flags_for(on_host) {
            return Some(on_host.canonical().boxed());
        }

        let (result, flags) = soft::evaluate::<F>(op, operands, rounding);
        self.flags |= flags;
        Some(result.boxed())
    }

    fn rounding(&self, field: u8) -> Option<Rounding> {
        match if field == DYNAMIC { self.mode } else { field } {
            0 => Some(Rounding::NearestEven),
            1 => Some(Rounding::TowardZero),
            2 => Some(Rounding::Down),
            3 => Some(Rounding::Up),
            4 => Some(Rounding::NearestAway),
            _ => None,
        }
    }

    /// Whether an operation with this result leaves the flags as they are.
    fn has_flags_for<F: Real>(&self, result: F) -> bool {
        let magnitude = result.with_sign(false);
        let is_ordinary = F::SMALLEST_NORMAL < magnitude && magnitude <= F::LARGEST;
        !self.keeps_flags || self.flags & INEXACT != 0 && is_ordinary
    }

    fn convert_to_int(&mut self, number: f64, format: IntFormat, field: u8) -> Option<u64> {
        // A NaN gives the largest integer.
        let number = if number.is_nan() {
            f64::INFINITY
        } else {
            number
        };
        let whole = self.rounding(field)?.whole(number);
        let (bits, is_in_range) = format.saturate(whole);

        if !is_in_range {
            self.flags |= INVALID;
        } else if whole != number {
            self.flags |= INEXACT;
        }
        Some(bits)
    }

    /// A number wins over a NaN, and -0 is less than 0.
    fn extreme<F: Real>(&mut self, op: FloatOp, a: F, b: F) -> F {
        if a.is_signalling() || b.is_signalling() {
            self.flags |= INVALID;
        }

        let is_less = a < b || a == b && a.is_negative();
        if a.is_nan() {
            b.canonical()
        } else if b.is_nan() || is_less == (op == FloatOp::Min) {
            a
        } else {
            b
        }
    }

    fn compare<F: Real>(&mut self, op: FloatOp, a: F, b: F) -> bool {
        if a.is_nan() || b.is_nan() {
            if op != FloatOp::Eq || a.is_signalling() || b.is_signalling() {
                self.flags |= INVALID;
            }
            return false;
        }

        match op {
            FloatOp::Eq => a == b,
            FloatOp::Lt => a < b,
            _ => a <= b,
        }
    }
}

/// What `fclass` gives. Bits 0 to 7 go from minus infinity up to infinity.
fn class<F: Real>(number: F) -> u64 {
    if number.is_nan() {
        return if number.is_signalling() {
            1 << 8
        } else {
            1 << 9
        };
    }

    let magnitude = number.with_sign(false);
    let size = match magnitude {
        _ if magnitude > F::LARGEST => 3,
        _ if magnitude >= F::SMALLEST_NORMAL => 2,
        _ if magnitude > F::of_signed(0) => 1,
        _ => 0,
    };
    if number.is_negative() {
        1 << (3 - size)
    } else {
        1 << (4 + size)
    }
}
