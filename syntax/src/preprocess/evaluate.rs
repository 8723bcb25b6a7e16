//! Computes the condition of an `#if` while parsing it, by precedence climbing.
//!
//! It has C's operators on 64-bit integers, and a name counts as 0 (C17 6.10.1):
//!
//! ```text
//! -1 > 0u             true, because -1 is converted to unsigned
//! NAME && 1 / 0       false, and no error, because the division is not evaluated
//! ```

use std::string::String;

use super::Token;
use crate::SyntaxKind::{self, *};
use crate::literal;
use crate::stack::nesting_limit;

pub(super) enum ConditionError {
    /// With the message for the user.
    Invalid(String),
    TooDeep,
}

type Outcome<T> = Result<T, ConditionError>;

fn invalid<T>(message: impl Into<String>) -> Outcome<T> {
    Err(ConditionError::Invalid(message.into()))
}

/// Whether a condition holds. Its macros must have been expanded.
pub(super) fn evaluate(tokens: &[Token], is_char_signed: bool) -> Outcome<bool> {
    let mut evaluator = Evaluator {
        tokens,
        is_char_signed,
        depth: 0,
    };
    let value = evaluator.expression(true)?;

    match evaluator.tokens.first() {
        Some(extra) => invalid(format!(
            "expected an operator before `{}` in this condition",
            extra.text
        )),
        None => Ok(value.is_true()),
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

impl Value {
    fn is_true(self) -> bool {
        self.bits != 0
    }

    /// The number that the bits stand for, as a signed or an `unsigned` type.
    fn exact(self, unsigned: bool) -> i128 {
        if unsigned {
            i128::from(self.bits as u64)
        } else {
            i128::from(self.bits)
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self {
            bits: truth.into(),
            unsigned: false,
        }
    }
}

/// In each method, `is_evaluated` is false inside an operand that `&&`, `||` or `?:` skips.
/// Dividing by zero is no error there.
struct Evaluator<'t> {
    is_char_signed: bool,
    /// The tokens that are still to be read.
    tokens: &'t [Token],
    depth: usize,
}

impl Evaluator<'_> {
    /// `expression = conditional ("," conditional)*`
    fn expression(&mut self, is_evaluated: bool) -> Outcome<Value> {
        let mut value = self.conditional(is_evaluated)?;
        while self.eat(Comma) {
            value = self.conditional(is_evaluated)?;
        }
        Ok(value)
    }

    /// `conditional = binary ("?" expression ":" conditional)?`
    fn conditional(&mut self, is_evaluated: bool) -> Outcome<Value> {
        let test = self.binary(SyntaxKind::LOWEST_PRECEDENCE, is_evaluated)?;
        if !self.eat(Question) {
            return Ok(test);
        }

        let then = self.nested(is_evaluated && test.is_true(), Self::expression)?;
        self.expect(Colon)?;
        let otherwise = self.nested(is_evaluated && !test.is_true(), Self::conditional)?;

        let chosen = if test.is_true() { then } else { otherwise };
        Ok(Value {
            bits: chosen.bits,
            unsigned: then.unsigned || otherwise.unsigned,
        })
    }

    /// `binary = unary (binary-operator unary)*`
    ///
    /// Reads only the operators whose precedence is at least `least`.
    fn binary(&mut self, least: u8, is_evaluated: bool) -> Outcome<Value> {
        let mut left = self.unary(is_evaluated)?;

        while let Some(operator) = self.current()
            && let Some(precedence) = operator.precedence()
            && precedence >= least
        {
            self.eat(operator);
            let skips_right = match operator {
                AmpAmp => !left.is_true(),
                PipePipe => left.is_true(),
                _ => false,
            };
            let right = self.binary(precedence + 1, is_evaluated && !skips_right)?;

            match apply(operator, left, right) {
                Some(value) => left = value,
                None if is_evaluated => return invalid("this condition divides by zero"),
                None => {}
            }
        }
        Ok(left)
    }

    /// `unary = ("+" | "-" | "~" | "!") unary | "(" expression ")" | NUMBER | CHARACTER | IDENT`
    fn unary(&mut self, is_evaluated: bool) -> Outcome<Value> {
        let Some(Token { kind, text, .. }) = self.tokens.split_off_first() else {
            return invalid("expected a value at the end of this condition");
        };

        match kind {
            Plus | Minus | Tilde | Bang => {
                let operand = self.nested(is_evaluated, Self::unary)?;
                Ok(apply_unary(*kind, operand))
            }
            LParen => {
                let value = self.nested(is_evaluated, Self::expression)?;
                self.expect(RParen)?;
                Ok(value)
            }
            Number if !literal::is_float(text) => integer(text).or_else(invalid),
            Character => character(text, self.is_char_signed).or_else(invalid),
            _ if kind.is_word() && self.eat(LParen) => {
                invalid(format!("`{text}` is not a macro that takes arguments"))
            }
            _ if kind.is_word() => Ok(false.into()),
            _ => invalid(format!("`{text}` cannot stand here in a condition")),
        }
    }

    fn current(&self) -> Option<SyntaxKind> {
        self.tokens.first().map(|token| token.kind)
    }

    fn eat(&mut self, kind: SyntaxKind) -> bool {
        let found = self.current() == Some(kind);
        if found {
            self.tokens = &self.tokens[1..];
        }
        found
    }

    fn expect(&mut self, kind: SyntaxKind) -> Outcome<()> {
        if self.eat(kind) {
            return Ok(());
        }

        let text = kind.spelling().unwrap_or_default();
        invalid(format!("expected `{text}` in this condition"))
    }

    /// Runs `rule` one level deeper, unless that is too deep.
    fn nested(
        &mut self,
        is_evaluated: bool,
        rule: fn(&mut Self, bool) -> Outcome<Value>,
    ) -> Outcome<Value> {
        if self.depth >= nesting_limit() {
            return Err(ConditionError::TooDeep);
        }

        self.depth += 1;
        let value = rule(self, is_evaluated);
        self.depth -= 1;
        value
    }
}

/// An integer that is too large for a signed type is unsigned.
fn integer(text: &str) -> Result<Value, String> {
    let integer = literal::integer(text)?;
    let bits = integer.value as i64;
    Ok(Value {
        bits,
        unsigned: integer.unsigned || bits < 0,
    })
}

/// `char16_t` and `char32_t` are unsigned, and so is plain `char` as a rule.
/// Several characters make an `int`.
fn character(text: &str, is_char_signed: bool) -> Result<Value, String> {
    let (prefix, value) = literal::character(text)?;
    let mut units = Vec::new();
    if let Some((_, body)) = literal::split_quoted(text) {
        literal::unescape(body, prefix, &mut units)?;
    }

    if is_char_signed && prefix == literal::Prefix::Narrow && units.len() == 1 {
        return Ok(Value {
            bits: i64::from(value as i8),
            unsigned: false,
        });
    }

    let unsigned = match prefix {
        literal::Prefix::Narrow => units.len() == 1,
        literal::Prefix::Wide => false,
        literal::Prefix::Utf16 | literal::Prefix::Utf32 => true,
    };
    let bits = if unsigned {
        i64::from(value)
    } else {
        i64::from(value as i32)
    };
    Ok(Value { bits, unsigned })
}

/// As in gcc, a negative count shifts the other way.
fn shift_left(value: i128, count: i128) -> i128 {
    if count < 0 {
        value >> (-count).min(64)
    } else {
        value << count.min(64)
    }
}

fn apply_unary(operator: SyntaxKind, operand: Value) -> Value {
    let bits = match operator {
        Bang => return (!operand.is_true()).into(),
        Minus => operand.bits.wrapping_neg(),
        Tilde => !operand.bits,
        _ => operand.bits,
    };
    Value { bits, ..operand }
}

/// The result of a binary operator, or `None` for a division by zero.
fn apply(operator: SyntaxKind, left: Value, right: Value) -> Option<Value> {
    // One unsigned operand makes both unsigned, except that a shift's count keeps its own type.
    let unsigned = left.unsigned || (right.unsigned && !matches!(operator, Shl | Shr));
    let a = left.exact(unsigned);
    let b = right.exact(unsigned);
    let count = right.exact(right.unsigned);

    let number = |exact: i128| Value {
        bits: exact as i64,
        unsigned,
    };
    Some(match operator {
        Plus => number(a + b),
        Minus => number(a - b),
        Star => number(a.wrapping_mul(b)),
        Slash => number(a.checked_div(b)?),
        Percent => number(a.checked_rem(b)?),
        Shl => number(shift_left(a, count)),
        Shr => number(shift_left(a, -count)),
        Amp => number(a & b),
        Pipe => number(a | b),
        Caret => number(a ^ b),
        Less => (a < b).into(),
        Greater => (a > b).into(),
        LessEq => (a <= b).into(),
        GreaterEq => (a >= b).into(),
        EqEq => (a == b).into(),
        BangEq => (a != b).into(),
        AmpAmp => (a != 0 && b != 0).into(),
        _ => (a != 0 || b != 0).into(),
    })
}
