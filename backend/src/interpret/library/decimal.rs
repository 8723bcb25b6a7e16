//! The exact decimal digits of a binary float, and rounding them as `printf` does.
//!
//! Every binary fraction has a finite decimal form, because 2^-n = 5^n / 10^n. For example,
//! 3 × 2^-2 = 3 × 25 / 100 = 0.75. So long multiplication gives all the digits.

/// The largest power of five by which a digit can be multiplied in 64 bits, carry included.
const LARGEST_STEP: u32 = 25;

/// The number 0.`digits` × 10^`point`.
#[derive(Clone)]
pub(super) struct Decimal {
    /// There is no zero at either end, so the number zero has no digits.
    digits: Vec<u8>,
    point: i64,
}

impl Decimal {
    const ZERO: Self = Self {
        digits: Vec::new(),
        point: 1,
    };

    /// The number `mantissa` × 2^`exponent`.
    pub(super) fn new(mantissa: u128, exponent: i64) -> Self {
        if mantissa == 0 {
            return Self::ZERO;
        }

        let zero_bits = mantissa.trailing_zeros();
        let mantissa = mantissa >> zero_bits;
        let exponent = exponent + i64::from(zero_bits);

        let text = mantissa.to_string();
        let mut digits: Vec<u8> = text.bytes().rev().map(|digit| digit - b'0').collect();
        let base: u64 = if exponent < 0 { 5 } else { 2 };
        let mut power = exponent.unsigned_abs() as u32;
        while power > 0 {
            let step = power.min(LARGEST_STEP);
            multiply(&mut digits, base.pow(step));
            power -= step;
        }
        digits.reverse();

        let point = digits.len() as i64 + exponent.min(0);
        Self { digits, point }.trimmed()
    }

    /// Without the zeros at the end.
    fn trimmed(mut self) -> Self {
        while self.digits.last() == Some(&0) {
            self.digits.pop();
        }
        self
    }

    /// The power of ten of the first digit.
    fn exponent(&self) -> i64 {
        self.point - 1
    }

    /// Keeps this many digits. A tie goes to the even neighbour.
    fn rounded(mut self, keep: i64) -> Self {
        let Ok(keep) = usize::try_from(keep) else {
            return Self::ZERO;
        };
        let Some(&first_dropped) = self.digits.get(keep) else {
            return self;
        };

        let is_tie = first_dropped == 5 && self.digits.len() == keep + 1;
        self.digits.truncate(keep);
        let is_odd = self.digits.last().is_some_and(|digit| digit % 2 == 1);

        let rounds_up = if is_tie { is_odd } else { first_dropped >= 5 };
        if rounds_up {
            self.increment_last_digit();
        }
        self.trimmed()
    }

    fn increment_last_digit(&mut self) {
        while self.digits.last() == Some(&9) {
            self.digits.pop();
        }

        match self.digits.last_mut() {
            Some(digit) => *digit += 1,
            None => {
                self.digits.push(1);
                self.point += 1;
            }
        }
    }

    /// The digit at an index. Before and after the stored digits there are zeros.
    fn digit(&self, index: i64) -> char {
        match usize::try_from(index) {
            Ok(index) if index < self.digits.len() => char::from(b'0' + self.digits[index]),
            _ => '0',
        }
    }

    /// The digits before the index `point`, of which there is at least one, and `places` more.
    fn spell(&self, point: i64, places: usize, keeps_point: bool) -> String {
        let first = 0.min(point - 1);
        let mut text: String = (first..point).map(|index| self.digit(index)).collect();
        if places > 0 || keeps_point {
            text.push('.');
        }
        text.extend((point..point + places as i64).map(|index| self.digit(index)));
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

/// Multiplies a number whose lowest digit comes first.
fn multiply(digits: &mut Vec<u8>, factor: u64) {
    let mut carry = 0;
    for digit in digits.iter_mut() {
        let product = u64::from(*digit) * factor + carry;
        *digit = (product % 10) as u8;
        carry = product / 10;
    }

    while carry > 0 {
        digits.push((carry % 10) as u8);
        carry /= 10;
    }
}
