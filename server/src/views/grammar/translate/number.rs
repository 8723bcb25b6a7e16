//! The numbers of an action, with C's conversions and arithmetic. What C leaves undefined is an error.

use std::fmt;

use glassc_syntax::literal;

/// In the order of C's usual arithmetic conversions. A `long` has 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Type {
    Int,
    Long,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
}

/// An `Err` says what went wrong.
pub(super) type Outcome = Result<Number, String>;

impl Type {
    pub(super) fn named(words: &[&str]) -> Option<Self> {
        match words {
            ["int" | "int32_t"] => Some(Self::Int),
            ["long" | "int64_t"] | ["long", "int" | "long"] | ["long", "long", "int"] => {
                Some(Self::Long)
            }
            ["float"] => Some(Self::Float),
            ["double"] => Some(Self::Double),
            _ => None,
        }
    }

    fn overflow(self) -> String {
        let name = if self == Self::Int { "int" } else { "long" };
        format!("the result does not fit in `{name}`")
    }
}

impl Number {
    /// A token of the sample, as `atoi` or `atof` would read it.
    pub(super) fn of_lexeme(text: &str) -> Option<Self> {
        if literal::is_hexadecimal(text) {
            return Self::of_literal(text);
        }

        // Rust would also read `inf` and `nan`, which are names here.
        if !text.contains(|character: char| character.is_ascii_digit()) {
            return None;
        }
        let integer = text.parse().map(Self::Long);
        integer.or_else(|_| text.parse().map(Self::Double)).ok()
    }

    /// A constant of C. `None` if its type is not one of the four.
    pub(super) fn of_literal(text: &str) -> Option<Self> {
        if literal::is_float(text) {
            return match text.strip_suffix(['f', 'F']) {
                Some(digits) => digits.parse().map(Self::Float).ok(),
                None => text.parse().map(Self::Double).ok(),
            };
        }

        let integer = literal::integer(text)
            .ok()
            .filter(|integer| !integer.unsigned)?;
        let is_unsigned_int = !integer.decimal && u32::try_from(integer.value).is_ok();
        match i32::try_from(integer.value) {
            Ok(small) if integer.longs == 0 => Some(Self::Int(small)),
            Err(_) if integer.longs == 0 && is_unsigned_int => None,
            _ => i64::try_from(integer.value).map(Self::Long).ok(),
        }
    }

    pub(super) fn of_truth(is_true: bool) -> Self {
        Self::Int(is_true.into())
    }

    pub(super) fn ty(self) -> Type {
        match self {
            Self::Int(_) => Type::Int,
            Self::Long(_) => Type::Long,
            Self::Float(_) => Type::Float,
            Self::Double(_) => Type::Double,
        }
    }

    pub(super) fn is_true(self) -> bool {
        self.real() != 0.0
    }

    pub(super) fn real(self) -> f64 {
        match self {
            Self::Int(value) => value.into(),
            Self::Long(value) => value as f64,
            Self::Float(value) => value.into(),
            Self::Double(value) => value,
        }
    }

    /// Wide enough for the product of two `long`s.
    fn integer(self) -> Option<i128> {
        match self {
            Self::Int(value) => Some(value.into()),
            Self::Long(value) => Some(value.into()),
            Self::Float(_) | Self::Double(_) => None,
        }
    }

    pub(super) fn convert(self, ty: Type) -> Outcome {
        match ty {
            Type::Float => Ok(Self::Float(self.real() as f32)),
            Type::Double => Ok(Self::Double(self.real())),
            _ if self.real().is_nan() => Err(ty.overflow()),
            _ => Self::of_integer(self.integer().unwrap_or(self.real() as i128), ty),
        }
    }

    fn of_integer(value: i128, ty: Type) -> Outcome {
        let number = match ty {
            Type::Int => i32::try_from(value).map(Self::Int),
            _ => i64::try_from(value).map(Self::Long),
        };
        number.map_err(|_| ty.overflow())
    }

    pub(super) fn unary(self, operator: &str) -> Outcome {
        match operator {
            "-" => self.binary("*", Self::Int(-1)),
            "~" => self.binary("^", Self::Int(-1)),
            "!" => Ok(Self::of_truth(!self.is_true())),
            _ => Ok(self),
        }
    }

    pub(super) fn binary(self, operator: &str, other: Self) -> Outcome {
        let is_shift = matches!(operator, "<<" | ">>");
        let common = self.ty().max(other.ty());
        let left = self.convert(common)?;
        let right = other.convert(common)?;

        match left.integer().zip(right.integer()) {
            Some((left, right)) => integer_operation(
                left,
                operator,
                right,
                if is_shift { self.ty() } else { common },
            ),
            None => real_operation(left.real(), operator, right.real(), common),
        }
    }
}

fn comparison<T: PartialOrd>(left: T, operator: &str, right: T) -> Option<Number> {
    Some(Number::of_truth(match operator {
        "<" => left < right,
        ">" => left > right,
        "<=" => left <= right,
        ">=" => left >= right,
        "==" => left == right,
        "!=" => left != right,
        _ => return None,
    }))
}

fn integer_operation(left: i128, operator: &str, right: i128, ty: Type) -> Outcome {
    if let Some(truth) = comparison(left, operator, right) {
        return Ok(truth);
    }

    let bits = if ty == Type::Int {
        i32::BITS
    } else {
        i64::BITS
    };
    let value = match operator {
        "/" | "%" if right == 0 => return Err("it divides by zero".to_owned()),
        "<<" | ">>" if !(0..bits.into()).contains(&right) => {
            return Err(format!("it shifts by {right} bits"));
        }
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        "%" => left % right,
        "<<" => left << right,
        ">>" => left >> right,
        "&" => left & right,
        "^" => left ^ right,
        _ => left | right,
    };
    Number::of_integer(value, ty)
}

/// A `double` is so much wider than a `float` that rounding twice gives the same result.
fn real_operation(left: f64, operator: &str, right: f64, ty: Type) -> Outcome {
    let value = match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        _ => {
            return comparison(left, operator, right)
                .ok_or_else(|| "an operator needs integers".to_owned());
        }
    };
    Number::Double(value).convert(ty)
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => write!(f, "{value}"),
            Self::Long(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Double(value) => write!(f, "{value:?}"),
        }
    }
}
