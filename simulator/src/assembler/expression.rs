//! Expressions, with the operators and the precedence of GNU as. That precedence is not C's:
//! `1 + 2 << 3` is 17.

use std::ops::RangeInclusive;

use super::cursor::Cursor;
use super::diagnostic::{Code, Parsed, fault};
use super::lexer::{Token, TokenKind};
use super::symbols::Definition;
use super::value::{Operator, Value};
use super::{Assembler, literals};

const MAX_NESTING: u32 = 100;

/// An operator and its precedence. The higher one binds first.
fn binary_operator(text: &str) -> Option<(Operator, u8)> {
    Some(match text {
        "*" => (Operator::Multiply, 6),
        "/" => (Operator::Divide, 6),
        "%" => (Operator::Remainder, 6),
        "<<" => (Operator::ShiftLeft, 6),
        ">>" => (Operator::ShiftRight, 6),
        "|" => (Operator::Or, 5),
        "&" => (Operator::And, 5),
        "^" => (Operator::Xor, 5),
        "!" => (Operator::OrNot, 5),
        "+" => (Operator::Add, 4),
        "-" => (Operator::Subtract, 4),
        "==" => (Operator::Equal, 3),
        "!=" | "<>" => (Operator::NotEqual, 3),
        "<" => (Operator::Less, 3),
        "<=" => (Operator::LessOrEqual, 3),
        ">" => (Operator::Greater, 3),
        ">=" => (Operator::GreaterOrEqual, 3),
        "&&" => (Operator::LogicalAnd, 2),
        "||" => (Operator::LogicalOr, 1),
        _ => return None,
    })
}

impl Assembler<'_> {
    pub(super) fn expression(&mut self, cursor: &mut Cursor) -> Parsed<Value> {
        self.binary(cursor, 0, 0)
    }

    /// An expression whose value must be known at once.
    pub(super) fn constant(&mut self, cursor: &mut Cursor) -> Parsed<i64> {
        let start = *cursor;
        match self.expression(cursor)?.as_number() {
            Some(number) => Ok(number),
            None => fault(
                Code::NotConstant,
                cursor.since(start),
                "this must be a number, or a constant that is defined above this line",
            ),
        }
    }

    /// A constant within `range`. `noun` says what it is, as in "the size".
    pub(super) fn bounded(
        &mut self,
        cursor: &mut Cursor,
        noun: &str,
        range: RangeInclusive<i64>,
    ) -> Parsed<i64> {
        let start = *cursor;
        let number = self.constant(cursor)?;
        if !range.contains(&number) {
            let message = format!(
                "{noun} must be from {} to {}, but is {number}",
                range.start(),
                range.end()
            );
            return fault(Code::ImmediateRange, cursor.since(start), message);
        }
        Ok(number)
    }

    /// binary = unary (operator unary)*
    fn binary(&mut self, cursor: &mut Cursor, above: u8, nesting: u32) -> Parsed<Value> {
        let start = *cursor;
        let mut left = self.unary(cursor, nesting)?;

        let binds_tighter =
            |token: Token| binary_operator(token.text).filter(|&(_, own)| own > above);
        while let Some((operator, precedence)) = cursor.take(binds_tighter) {
            let right = self.binary(cursor, precedence, nesting)?;
            let Some(value) = self.combine(left, operator, right) else {
                return fault(
                    Code::NotConstant,
                    cursor.since(start),
                    "this divides by zero",
                );
            };
            left = value;
        }
        Ok(left)
    }

    /// unary = ("-" | "+" | "~" | "!") unary | "(" binary ")" | atom
    fn unary(&mut self, cursor: &mut Cursor, nesting: u32) -> Parsed<Value> {
        if nesting > MAX_NESTING {
            return fault(
                Code::TooLarge,
                cursor.last(),
                format!("this is nested more than {MAX_NESTING} deep"),
            );
        }

        if cursor.eat("(") {
            let value = self.binary(cursor, 0, nesting + 1)?;
            cursor.expect(")")?;
            return Ok(value);
        }

        let prefix =
            cursor.take(|token| matches!(token.text, "-" | "+" | "~" | "!").then_some(token.text));
        let Some(prefix) = prefix else {
            return self.atom(cursor);
        };

        let operand = self.unary(cursor, nesting + 1)?;
        let zero = Value::number(0);
        let value = match prefix {
            "-" => self.combine(zero, Operator::Subtract, operand),
            "~" => self.combine(zero, Operator::OrNot, operand),
            "!" => {
                let is_zero = self.combine(operand, Operator::Equal, zero);
                is_zero.and_then(|is_zero| self.combine(zero, Operator::Subtract, is_zero))
            }
            _ => Some(operand),
        };
        Ok(value.expect("only a division can fail"))
    }

    /// atom = number | character | "." | symbol ("@plt")? | digits ("b" | "f")
    fn atom(&mut self, cursor: &mut Cursor) -> Parsed<Value> {
        let Some(token) =
            cursor.take(|token| (token.kind != TokenKind::Punctuation).then_some(token))
        else {
            return cursor.expected(Code::Syntax, "a number or a symbol");
        };

        if token.text == "." {
            return Ok(self.label_here());
        }
        if let Some(name) = token.symbol() {
            if cursor.eat("@") {
                cursor.expect("plt")?;
            }
            return Ok(self.symbols.value_of(name, self.span(token.range())));
        }

        match token.kind {
            TokenKind::Character => literals::character(token).map(Value::number),
            _ => self.number_or_label(token),
        }
    }

    fn number_or_label(&mut self, token: Token) -> Parsed<Value> {
        let label = |direction| token.text.strip_suffix(direction)?.parse::<u64>().ok();

        if let Some(number) = label('f') {
            return Ok(Value::of(
                self.symbols.next_numeric(number, self.span(token.range())),
            ));
        }
        let Some(number) = label('b') else {
            return literals::integer(token).map(Value::number);
        };
        match self.symbols.last_numeric(number) {
            Some(symbol) => Ok(Value::of(symbol)),
            None => fault(
                Code::Undefined,
                token.range(),
                format!("there is no label `{number}:` above this line"),
            ),
        }
    }

    /// Gives `None` for a division by zero.
    fn combine(&mut self, left: Value, operator: Operator, right: Value) -> Option<Value> {
        match (left.as_number(), operator, right.as_number()) {
            (Some(left), _, Some(right)) => return operator.apply(left, right).map(Value::number),
            (_, Operator::Add, Some(number)) => return Some(left.plus(number)),
            (Some(number), Operator::Add, _) => return Some(right.plus(number)),
            (_, Operator::Subtract, Some(number)) => return Some(left.plus(number.wrapping_neg())),
            _ => {}
        }

        if operator == Operator::Subtract
            && let Some(distance) = self.symbols.fixed_distance(right, left)
        {
            return Some(Value::number(distance));
        }
        let operation = Definition::Operation(left, operator, right);
        Some(Value::of(self.symbols.unnamed(operation, self.statement)))
    }
}
