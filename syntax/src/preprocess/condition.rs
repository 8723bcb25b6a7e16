//! The conditions of `#if` and `#elif`: C's operators on 64-bit integers.

use super::dynamic::is_dynamic;
use super::{Lookup, MacroId, Note, Preprocessor, Token};
use crate::SyntaxKind::{self, *};
use crate::stack::nesting_limit;
use crate::{Span, literal};

type Outcome<T> = Result<T, std::string::String>;

impl Preprocessor<'_> {
    pub(super) fn is_defined(&mut self, name: &Token) -> bool {
        let Some((number, Some(_))) = self.macros.get(&name.text) else {
            return is_dynamic(&name.text)
                || matches!(name.text.as_str(), "__has_include" | "__has_include_next");
        };
        if name.span.is_plain() {
            self.notes
                .push((name.span.range, Note::Uses(MacroId(number))));
        }
        true
    }

    pub(super) fn condition(&mut self, tokens: &[Token], span: &Span) -> bool {
        let tokens = self.in_isolation(tokens.to_vec(), |this| {
            let mut tokens = Vec::new();
            while let Some(token) = this.next_unexpanded() {
                let answer = match token.text.as_str() {
                    "defined" => this.defined_operator(),
                    "__has_include" | "__has_include_next" => {
                        this.has_include(token.text != "__has_include", span)
                    }
                    _ => {
                        tokens.extend(this.expand(token));
                        continue;
                    }
                };
                let (kind, text) = answer.map_or((Unknown, token.text.clone()), |it| {
                    (Number, ["0", "1"][usize::from(it)].into())
                });
                tokens.push(Token {
                    kind,
                    text,
                    ..token
                });
            }
            tokens
        });
        let mut evaluator = Evaluator {
            tokens: &tokens,
            depth: 0,
            is_too_deep: false,
        };
        let value = evaluator
            .expression(true)
            .and_then(|value| match evaluator.tokens.first() {
                Some(extra) => Err(format!(
                    "expected an operator before `{}` in this condition",
                    extra.text
                )),
                None => Ok(value.bits != 0),
            });

        match value {
            Ok(holds) => return holds,
            Err(message) if evaluator.is_too_deep => self.give_up(message),
            Err(message) => self.error(span, message),
        }
        false
    }

    fn defined_operator(&mut self) -> Option<bool> {
        let mut name = self.next_unexpanded()?;
        if name.kind == LParen {
            name = self.next_unexpanded()?;
            self.next_unexpanded()
                .filter(|close| close.kind == RParen)?;
        }
        name.kind.is_word().then(|| self.is_defined(&name))
    }

    fn has_include(&mut self, next: bool, span: &Span) -> Option<bool> {
        self.next_unexpanded().filter(|open| open.kind == LParen)?;
        let name: Vec<_> =
            std::iter::from_fn(|| self.next_unexpanded().filter(|token| token.kind != RParen))
                .collect();
        let include = self.request(&name, next, span);
        Some(include.is_some_and(|include| self.look_up(&include) != Lookup::Missing))
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self {
            bits: truth.into(),
            unsigned: false,
        }
    }
}

/// In each method, `live` is false inside an operand that is not evaluated, where dividing by zero is no error.
struct Evaluator<'t> {
    tokens: &'t [Token],
    depth: usize,
    is_too_deep: bool,
}

impl Evaluator<'_> {
    fn eat(&mut self, kind: SyntaxKind) -> bool {
        self.tokens.first().is_some_and(|token| token.kind == kind)
            && self.tokens.split_off_first().is_some()
    }

    fn expect(&mut self, kind: SyntaxKind) -> Outcome<()> {
        let missing = || {
            format!(
                "expected `{}` in this condition",
                kind.spelling().unwrap_or_default()
            )
        };
        self.eat(kind).then_some(()).ok_or_else(missing)
    }

    fn nested(
        &mut self,
        live: bool,
        rule: fn(&mut Self, bool) -> Outcome<Value>,
    ) -> Outcome<Value> {
        if self.depth >= nesting_limit() {
            self.is_too_deep = true;
            return Err(format!(
                "this condition nests more than {} deep",
                nesting_limit()
            ));
        }
        self.depth += 1;
        let value = rule(self, live);
        self.depth -= 1;
        value
    }

    fn expression(&mut self, live: bool) -> Outcome<Value> {
        let mut value = self.conditional(live)?;
        while self.eat(Comma) {
            value = self.conditional(live)?;
        }
        Ok(value)
    }

    fn conditional(&mut self, live: bool) -> Outcome<Value> {
        let test = self.binary(1, live)?;
        if !self.eat(Question) {
            return Ok(test);
        }
        let then = self.nested(live && test.bits != 0, Self::expression)?;
        self.expect(Colon)?;
        let otherwise = self.nested(live && test.bits == 0, Self::conditional)?;
        Ok(Value {
            bits: if test.bits != 0 {
                then.bits
            } else {
                otherwise.bits
            },
            unsigned: then.unsigned || otherwise.unsigned,
        })
    }

    fn binary(&mut self, least: u8, live: bool) -> Outcome<Value> {
        let mut left = self.unary(live)?;
        while let Some(operator) = self.tokens.first().map(|token| token.kind)
            && let Some(precedence) = operator
                .precedence()
                .filter(|&precedence| precedence >= least)
        {
            self.eat(operator);
            let decided =
                (operator == AmpAmp && left.bits == 0) || (operator == PipePipe && left.bits != 0);
            let right = self.binary(precedence + 1, live && !decided)?;
            left = match apply(operator, left, right) {
                None if live => return Err("this condition divides by zero".into()),
                value => value.unwrap_or(left),
            };
        }
        Ok(left)
    }

    fn unary(&mut self, live: bool) -> Outcome<Value> {
        let token = self
            .tokens
            .split_off_first()
            .ok_or("expected a value at the end of this condition")?;
        Ok(match token.kind {
            Number if !literal::is_float(&token.text) => {
                let literal::Integer {
                    value, unsigned, ..
                } = literal::integer(&token.text)?;
                Value {
                    bits: value as i64,
                    unsigned: unsigned || (value as i64) < 0,
                }
            }
            Character => character(&token.text)?,
            LParen => {
                let value = self.nested(live, Self::expression)?;
                self.expect(RParen)?;
                value
            }
            Plus | Minus | Tilde | Bang => {
                let operand = self.nested(live, Self::unary)?;
                match token.kind {
                    Minus => Value {
                        bits: operand.bits.wrapping_neg(),
                        ..operand
                    },
                    Tilde => Value {
                        bits: !operand.bits,
                        ..operand
                    },
                    Bang => (operand.bits == 0).into(),
                    _ => operand,
                }
            }
            kind if kind.is_word() && self.eat(LParen) => {
                return Err(format!(
                    "`{}` is not a macro that takes arguments",
                    token.text
                ));
            }
            kind if kind.is_word() => false.into(),
            _ => return Err(format!("`{}` cannot stand here in a condition", token.text)),
        })
    }
}

/// Plain `char` is unsigned, and so are `char16_t` and `char32_t`. Several characters make an `int`.
fn character(text: &str) -> Outcome<Value> {
    let (prefix, value) = literal::character(text)?;
    let mut units = Vec::new();
    if let Some((_, body)) = literal::split_quoted(text) {
        literal::unescape(body, prefix, &mut units)?;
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

fn apply(operator: SyntaxKind, left: Value, right: Value) -> Option<Value> {
    let unsigned = left.unsigned || (right.unsigned && !matches!(operator, Shl | Shr));
    let widen = |value: Value, unsigned: bool| {
        if unsigned {
            i128::from(value.bits as u64)
        } else {
            i128::from(value.bits)
        }
    };
    let (a, b) = (widen(left, unsigned), widen(right, unsigned));
    let count = widen(right, right.unsigned);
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
