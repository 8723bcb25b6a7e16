//! Evaluates the expressions of an action, by precedence climbing.
//!
//! An expression here has no effects, so both arms of `?:`, `&&` and `||` are evaluated. A fault such
//! as a division by zero is an [`Outcome`], which counts only if its arm is chosen.

use glassc_syntax::{SyntaxKind, literal};

use super::action::{Interpreter, Stop};
use super::number::{Number, Outcome, Type};

/// C's binary operators, from the loosest.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// `(long long int)` has this many tokens.
const LONGEST_CAST: usize = 5;

/// A function of `math.h`.
#[derive(Clone, Copy)]
enum Function {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
}

impl Function {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "pow" => Self::Binary(f64::powf),
            "fmod" => Self::Binary(|left, right| left % right),
            "sqrt" => Self::Unary(f64::sqrt),
            "fabs" => Self::Unary(f64::abs),
            "floor" => Self::Unary(f64::floor),
            "ceil" => Self::Unary(f64::ceil),
            "exp" => Self::Unary(f64::exp),
            "log" => Self::Unary(f64::ln),
            "sin" => Self::Unary(f64::sin),
            "cos" => Self::Unary(f64::cos),
            _ => return None,
        })
    }
}

impl Interpreter<'_, '_> {
    /// expression → binary (`?` expression `:` expression)?
    pub(super) fn expression(&mut self) -> Result<Outcome, Stop> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }

        let then = self.nested(Self::expression)?;
        self.expect(":")?;
        let otherwise = self.nested(Self::expression)?;

        let arms = [&then, &otherwise].into_iter().flatten();
        let ty = arms.map(|arm| arm.ty()).fold(Type::Int, Type::max);
        Ok(condition
            .and_then(|condition| if condition.is_true() { then } else { otherwise }?.convert(ty)))
    }

    /// binary → unary (operator binary)*, for the operators at `lowest` and tighter.
    fn binary(&mut self, lowest: usize) -> Result<Outcome, Stop> {
        let mut left = self.nested(Self::unary)?;

        loop {
            let operator = self.peek();
            let level = LEVELS.iter().position(|level| level.contains(&operator));
            let Some(level) = level.filter(|&level| level >= lowest) else {
                return Ok(left);
            };

            self.expect(operator)?;
            let right = self.binary(level + 1)?;
            left = left.and_then(|left| apply(left, operator, right));
        }
    }

    /// unary → (`+` | `-` | `!` | `~` | `(` type `)`) unary | primary
    fn unary(&mut self) -> Result<Outcome, Stop> {
        if let Some(operator) = self.take_if(|token| matches!(token.text, "+" | "-" | "!" | "~")) {
            return Ok(self
                .nested(Self::unary)?
                .and_then(|operand| operand.unary(operator.text)));
        }
        if let Some(ty) = self.cast() {
            return Ok(self
                .nested(Self::unary)?
                .and_then(|operand| operand.convert(ty)));
        }
        self.primary()
    }

    fn cast(&mut self) -> Option<Type> {
        let words = self.tokens.iter().map(|token| token.text);
        let words: Vec<&str> = words.take(LONGEST_CAST).collect();

        let end = words.iter().position(|&word| word == ")")?;
        let ty = Type::named(words[..end].strip_prefix(&["("])?)?;
        self.tokens = &self.tokens[end + 1..];
        Some(ty)
    }

    /// primary → `$$` | `$n` | constant | `(` expression `)` | call
    fn primary(&mut self) -> Result<Outcome, Stop> {
        if let Some(reference) = self.take_if(|token| token.reference.is_some()) {
            return self.read(reference);
        }
        if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            return Ok(inner);
        }
        if let Some(function) = Function::named(self.peek()) {
            return self.call(function);
        }

        let constant = self.tokens.first().and_then(|token| match token.kind {
            SyntaxKind::Number => Number::of_literal(token.text),
            SyntaxKind::Character => literal::character(token.text)
                .ok()
                .map(|(_, code)| Number::Int(code as i32)),
            _ => None,
        });
        let constant = constant.ok_or_else(|| self.unsupported())?;
        self.tokens = &self.tokens[1..];
        Ok(Ok(constant))
    }

    /// call → name `(` expression (`,` expression)? `)`
    fn call(&mut self, function: Function) -> Result<Outcome, Stop> {
        self.tokens = &self.tokens[1..];
        self.expect("(")?;
        let first = self.expression()?.map(Number::real);

        let result = match function {
            Function::Unary(function) => first.map(function),
            Function::Binary(function) => {
                self.expect(",")?;
                let second = self.expression()?;
                first.and_then(|first| Ok(function(first, second?.real())))
            }
        };
        self.expect(")")?;
        Ok(result.map(Number::Double))
    }
}

fn apply(left: Number, operator: &str, right: Outcome) -> Outcome {
    match operator {
        "&&" => Ok(Number::of_truth(left.is_true() && right?.is_true())),
        "||" => Ok(Number::of_truth(left.is_true() || right?.is_true())),
        _ => left.binary(operator, right?),
    }
}
