//! The exact decimal digits of a binary float, and rounding them as `printf` does.

/// The number 0.`digits` × 10^`point`. There is no zero at either end of the digits, so zero has none.
#[derive(Clone)]
pub(super) struct Decimal {
    digits: Vec<u8>,
    point: i64,
}

impl Decimal {
    /// `mantissa` × 2^`exponent`. A negative power of two is a power of five with the point moved.
    pub(super) fn new(mantissa: u128, exponent: i64) -> Self {
        if mantissa == 0 {
            return Self {
                digits: Vec::new(),
                point: 1,
            };
        }
        let (mantissa, exponent) = (
            mantissa >> mantissa.trailing_zeros(),
            exponent + i64::from(mantissa.trailing_zeros()),
        );
        let mut digits: Vec<u8> = mantissa
            .to_string()
            .bytes()
            .rev()
            .map(|digit| digit - b'0')
            .collect();
        let base: u64 = if exponent < 0 { 5 } else { 2 };
        let mut power = exponent.unsigned_abs() as u32;
        while power > 0 {
            let step = power.min(25);
            let (factor, mut carry) = (base.pow(step), 0);
            for digit in &mut digits {
                carry += u64::from(*digit) * factor;
                (*digit, carry) = ((carry % 10) as u8, carry / 10);
            }
            while carry > 0 {
                digits.push((carry % 10) as u8);
                carry /= 10;
            }
            power -= step;
        }
        digits.reverse();
        Self {
            point: digits.len() as i64 + exponent.min(0),
            digits,
        }
        .trimmed()
    }

    fn trimmed(mut self) -> Self {
        while self.digits.pop_if(|digit| *digit == 0).is_some() {}
        self
    }

    /// The power of ten of the first digit.
    pub(super) fn exponent(&self) -> i64 {
        self.point - 1
    }

    /// Keeps this many digits. A tie goes to the even neighbour.
    pub(super) fn rounded(mut self, keep: i64) -> Self {
        let Ok(keep) = usize::try_from(keep) else {
            return Self::new(0, 0);
        };
        let Some(&next) = self.digits.get(keep) else {
            return self;
        };
        let is_tie = next == 5 && self.digits.len() == keep + 1;
        self.digits.truncate(keep);
        if if is_tie {
            self.digits.last().is_some_and(|digit| digit % 2 == 1)
        } else {
            next >= 5
        } {
            while self.digits.pop_if(|digit| *digit == 9).is_some() {}
            match self.digits.last_mut() {
                Some(digit) => *digit += 1,
                None => {
                    return Self {
                        digits: vec![1],
                        point: self.point + 1,
                    };
                }
            }
        }
        self.trimmed()
    }

    fn spell(&self, point: i64, places: usize, keeps_point: bool) -> String {
        let digit = |at: i64| {
            char::from(
                b'0' + usize::try_from(at)
                    .ok()
                    .and_then(|at| self.digits.get(at))
                    .unwrap_or(&0),
            )
        };
        let mut text: String = (0.min(point - 1)..point).map(digit).collect();
        text.extend((places > 0 || keeps_point).then_some('.'));
        text.extend((point..point + places as i64).map(digit));
        text
    }

    /// As `%f` prints it.
    pub(super) fn fixed(self, places: usize, keeps_point: bool) -> String {
        let keep = self.point + places as i64;
        let rounded = self.rounded(keep);
        rounded.spell(rounded.point, places, keeps_point)
    }

    /// As `%e` prints it.
    pub(super) fn scientific(self, places: usize, keeps_point: bool) -> String {
        let rounded = self.rounded(places as i64 + 1);
        format!(
            "{}e{:+03}",
            rounded.spell(1, places, keeps_point),
            rounded.exponent()
        )
    }

    /// As `%g` prints it.
    pub(super) fn general(self, precision: usize, keeps_zeros: bool) -> String {
        let precision = precision.max(1) as i64;
        let rounded = self.rounded(precision);
        let shown = if keeps_zeros {
            precision
        } else {
            rounded.digits.len() as i64
        };
        if (-4..precision).contains(&rounded.exponent()) {
            let places = (shown - rounded.point).max(0);
            rounded.fixed(places as usize, keeps_zeros)
        } else {
            rounded.scientific(shown as usize - 1, keeps_zeros)
        }
    }
}
