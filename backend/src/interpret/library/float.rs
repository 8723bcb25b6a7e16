//! An IEEE 754 number, taken apart for printing. For example, 12.0 is `0x1.8p+3`: its mantissa is
//! 1.1 in binary, and its exponent is 3.

use super::decimal::Decimal;

/// A `double` or a `long double`.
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
    pub(super) fn of_double(number: f64) -> Self {
        Self::new(number.to_bits().into(), 11, 52)
    }

    pub(super) fn of_quad(bits: u128) -> Self {
        Self::new(bits, 15, 112)
    }

    fn new(bits: u128, exponent_bits: u32, fraction_bits: u32) -> Self {
        let all_ones = (1 << exponent_bits) - 1;
        let bias = all_ones / 2;
        let biased_exponent = (bits >> fraction_bits) as i64 & all_ones;
        let fraction = bits & ((1 << fraction_bits) - 1);

        let mantissa = fraction | u128::from(biased_exponent != 0) << fraction_bits;
        let exponent = if mantissa == 0 {
            0
        } else {
            biased_exponent.max(1) - bias
        };
        let special = match fraction {
            _ if biased_exponent != all_ones => None,
            0 => Some("inf"),
            _ => Some("nan"),
        };

        Self {
            is_negative: bits >> (exponent_bits + fraction_bits) != 0,
            special,
            mantissa,
            fraction_bits,
            exponent,
        }
    }

    /// The magnitude of a finite number.
    pub(super) fn decimal(&self) -> Decimal {
        Decimal::new(self.mantissa, self.exponent - i64::from(self.fraction_bits))
    }

    /// As `%a` prints it, without the sign. Without a precision, all digits that matter are shown.
    pub(super) fn hexadecimal(&self, precision: Option<usize>, keeps_point: bool) -> String {
        if let Some(name) = self.special {
            return name.into();
        }

        let stored_places = self.fraction_bits as usize / 4;
        let trailing_zeros = self.mantissa.trailing_zeros() as usize / 4;
        let places = precision.unwrap_or(stored_places.saturating_sub(trailing_zeros));
        let kept_places = places.min(stored_places);

        let rounded = shift_rounding(self.mantissa, 4 * (stored_places - kept_places) as u32);
        let digits = format!("{rounded:0width$x}", width = kept_places + 1);
        let (whole, fraction) = digits.split_at(1);

        let point = if places > 0 || keeps_point { "." } else { "" };
        let zeros = "0".repeat(places - kept_places);
        format!("0x{whole}{point}{fraction}{zeros}p{:+}", self.exponent)
    }
}

/// Drops the lowest bits, and rounds to the nearest. A tie goes to the even neighbour.
fn shift_rounding(number: u128, dropped_bits: u32) -> u128 {
    let kept = number >> dropped_bits;
    let dropped = number & ((1 << dropped_bits) - 1);
    let rounds_up = 2 * dropped + (kept & 1) > 1 << dropped_bits;
    kept + u128::from(rounds_up)
}
