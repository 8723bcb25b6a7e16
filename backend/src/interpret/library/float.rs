//! A float taken apart for printing.

use super::decimal::Decimal;

/// A `double` or a `long double`, taken apart.
pub(super) struct Float {
    pub(super) is_negative: bool,
    /// "inf" or "nan".
    pub(super) special: Option<&'static str>,
    /// With the leading bit, which a subnormal number lacks.
    mantissa: u128,
    fraction_bits: u32,
    /// The power of two of the leading bit.
    exponent: i64,
}

impl Float {
    fn new(bits: u128, exponent_bits: u32, fraction_bits: u32) -> Self {
        let (fraction, highest) = (bits & ((1 << fraction_bits) - 1), (1 << exponent_bits) - 1);
        let biased = (bits >> fraction_bits) as i64 & highest;
        let mantissa = fraction | u128::from(biased != 0) << fraction_bits;
        Self {
            is_negative: bits >> (exponent_bits + fraction_bits) != 0,
            special: (biased == highest).then_some(if fraction == 0 { "inf" } else { "nan" }),
            mantissa,
            fraction_bits,
            exponent: if mantissa == 0 {
                0
            } else {
                biased.max(1) - highest / 2
            },
        }
    }

    pub(super) fn of_quad(bits: u128) -> Self {
        Self::new(bits, 15, 112)
    }

    /// The magnitude of a finite number.
    pub(super) fn decimal(&self) -> Decimal {
        Decimal::new(self.mantissa, self.exponent - i64::from(self.fraction_bits))
    }

    pub(super) fn of_double(number: f64) -> Self {
        Self::new(number.to_bits().into(), 11, 52)
    }
}

/// `%a`, without the sign.
pub(super) fn hexadecimal_float(
    float: &Float,
    precision: Option<usize>,
    keeps_point: bool,
) -> String {
    if let Some(name) = float.special {
        return name.into();
    }
    let all = float.fraction_bits as usize / 4;
    let places =
        precision.unwrap_or(all.saturating_sub(float.mantissa.trailing_zeros() as usize / 4));
    let kept = places.min(all);
    let dropped = 4 * (all - kept) as u32;
    let (mut digits, rest) = (
        float.mantissa >> dropped,
        float.mantissa & ((1 << dropped) - 1),
    );
    digits += u128::from(2 * rest + (digits & 1) > 1 << dropped);
    let digits = format!("{digits:0width$x}", width = kept + 1);
    let point = if places > 0 || keeps_point { "." } else { "" };
    format!(
        "0x{}{point}{}{}p{:+}",
        &digits[..1],
        &digits[1..],
        "0".repeat(places - kept),
        float.exponent
    )
}
