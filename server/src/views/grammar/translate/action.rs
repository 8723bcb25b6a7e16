//! Runs the statements of an action, straight from its tokens.
//!
//! ```text
//! { if ($3 != 0) $$ = $1 / $3; else yyerror("division by zero"); }
//! ```
//!
//! It knows blocks, `if`, assignments to `$$`, and `printf`. Any other statement stops it, but only
//! if that statement would run.

use glassc_syntax::{FileRange, SyntaxKind, Text};

use super::number::{Number, Outcome, Type};
use crate::languages::grammar::reading::{SemanticAction, Target, ValueReference};

const MAX_NESTING: usize = 100;
const ASSIGNMENTS: [&str; 11] = [
    "=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|=",
];

pub(super) enum Stop {
    /// What the action has that is not arithmetic.
    Unsupported(String),
    /// What went wrong in the arithmetic.
    Fault(String),
}

/// Gives the type of a reference, from its target and its tag. An `Err` names a type that is no number.
type TypeOf<'a> = &'a dyn Fn(Target, Option<FileRange>) -> Result<Type, String>;

/// What an action reads and writes.
pub(super) struct Frame<'a> {
    /// `$$`.
    pub(super) result: Option<Number>,
    /// What it did, for the reader.
    pub(super) effects: Vec<String>,
    /// Gives `$n`.
    argument: &'a dyn Fn(i32) -> Option<Number>,
    type_of: TypeOf<'a>,
}

impl<'a> Frame<'a> {
    pub(super) fn new(
        result: Option<Number>,
        argument: &'a dyn Fn(i32) -> Option<Number>,
        type_of: TypeOf<'a>,
    ) -> Self {
        Self {
            result,
            effects: Vec::new(),
            argument,
            type_of,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) kind: SyntaxKind,
    /// For `$$`, `$2` and their like.
    pub(super) reference: Option<&'a ValueReference>,
}

pub(super) struct Interpreter<'a, 'f> {
    pub(super) tokens: &'a [Token<'a>],
    frame: &'a mut Frame<'f>,
    depth: usize,
}

pub(super) fn run(text: &Text, action: &SemanticAction, frame: &mut Frame) -> Result<(), Stop> {
    let tokens = tokens(text, action);
    Interpreter {
        tokens: &tokens,
        frame,
        depth: 0,
    }
    .statement(true)
}

fn tokens<'a>(text: &'a Text, action: &'a SemanticAction) -> Vec<Token<'a>> {
    let of_c = |start: u32, end: u32| {
        let code = &text[FileRange::new(start, end)];
        let tokens = glassc_syntax::tokenize(code).filter(|(kind, _)| !kind.is_trivia());
        tokens.map(|(kind, range)| Token {
            text: &code[range.bytes()],
            kind,
            reference: None,
        })
    };

    let mut tokens = Vec::new();
    let mut start = action.range.start;
    for reference in &action.references {
        tokens.extend(of_c(start, reference.range.start));
        tokens.push(Token {
            text: &text[reference.range],
            kind: SyntaxKind::Ident,
            reference: Some(reference),
        });
        start = reference.range.end;
    }
    tokens.extend(of_c(start, action.range.end));
    tokens
}

impl<'a> Interpreter<'a, '_> {
    /// statement → `{` statement* `}` | `if` `(` expression `)` statement (`else` statement)? | simple `;`
    fn statement(&mut self, runs: bool) -> Result<(), Stop> {
        self.nested(|this| match this.peek() {
            "{" => this.block(runs),
            "if" => this.if_statement(runs),
            _ if runs => this.simple_statement(),
            _ => this.skip_statement(),
        })
    }

    fn block(&mut self, runs: bool) -> Result<(), Stop> {
        self.expect("{")?;
        while !self.eat("}") {
            self.statement(runs)?;
        }
        Ok(())
    }

    fn if_statement(&mut self, runs: bool) -> Result<(), Stop> {
        self.expect("if")?;
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")")?;

        let holds = runs && condition.map_err(Stop::Fault)?.is_true();
        self.statement(holds)?;
        if self.eat("else") {
            self.statement(runs && !holds)?;
        }
        Ok(())
    }

    /// simple → `$$` assignment expression | print | nothing
    fn simple_statement(&mut self) -> Result<(), Stop> {
        match self.tokens {
            [target, operator, ..] if is_result(target) && ASSIGNMENTS.contains(&operator.text) => {
                self.tokens = &self.tokens[2..];
                self.assign(*target, operator.text)?;
            }
            [name, rest @ ..] if matches!(name.text, "printf" | "puts") => {
                self.tokens = rest;
                self.print()?;
            }
            _ => {}
        }

        // Old versions of yacc supply the last `;`.
        if self.peek() == "}" {
            Ok(())
        } else {
            self.expect(";")
        }
    }

    /// Passes a statement that does not run. One with statements inside it is not understood.
    fn skip_statement(&mut self) -> Result<(), Stop> {
        while self.peek() != "}" && !self.eat(";") {
            if matches!(self.peek(), "" | "{" | "if" | "for" | "do") {
                return Err(self.unsupported());
            }
            self.tokens = &self.tokens[1..];
        }
        Ok(())
    }

    fn assign(&mut self, target: Token, assignment: &str) -> Result<(), Stop> {
        let (_, ty) = self.resolve(target)?;
        let mut value = self.expression()?;

        let operator = assignment.trim_end_matches('=');
        if !operator.is_empty() {
            value = self
                .read(target)?
                .and_then(|old| old.binary(operator, value?));
        }

        let value = value
            .and_then(|value| value.convert(ty))
            .map_err(Stop::Fault)?;
        self.frame.result = Some(value);
        self.frame.effects.push(format!("$$ = {value}"));
        Ok(())
    }

    /// print → `(` string (`,` expression)* `)`. It reports the values, or else the string.
    fn print(&mut self) -> Result<(), Stop> {
        self.expect("(")?;
        let format = self
            .take_if(|token| token.kind == SyntaxKind::String)
            .ok_or_else(|| self.unsupported())?;

        let mut printed = Vec::new();
        while self.eat(",") {
            printed.push(self.expression()?.map_err(Stop::Fault)?.to_string());
        }
        if printed.is_empty() {
            printed.push(format.text.replace(char::is_control, " "));
        }

        self.frame
            .effects
            .push(format!("prints {}", printed.join(" and ")));
        self.expect(")")
    }

    /// The value of `$$` or `$n`.
    pub(super) fn read(&self, token: Token) -> Result<Outcome, Stop> {
        let (target, ty) = self.resolve(token)?;
        let value = match target {
            Target::Result => self.frame.result,
            Target::Position(position) => (self.frame.argument)(position),
        };

        Ok(match value {
            Some(value) if value.ty() == ty => Ok(value),
            Some(_) => Err(format!("`{}` was stored with another type", token.text)),
            None => Err(format!("`{}` has no value that is a number", token.text)),
        })
    }

    fn resolve(&self, token: Token) -> Result<(Target, Type), Stop> {
        let reference = token.reference.filter(|reference| !reference.is_location);
        let Some((target, tag)) =
            reference.and_then(|reference| Some((reference.target?, reference.tag)))
        else {
            return Err(Stop::Unsupported(format!("`{}`", token.text)));
        };

        let ty = (self.frame.type_of)(target, tag).map_err(Stop::Unsupported)?;
        Ok((target, ty))
    }

    pub(super) fn nested<T>(
        &mut self,
        inner: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if self.depth == MAX_NESTING {
            return Err(Stop::Unsupported(format!(
                "more than {MAX_NESTING} levels of nesting"
            )));
        }

        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    pub(super) fn peek(&self) -> &'a str {
        self.tokens.first().map_or("", |token| token.text)
    }

    pub(super) fn take_if(&mut self, is_wanted: impl Fn(&Token) -> bool) -> Option<Token<'a>> {
        let (&first, rest) = self
            .tokens
            .split_first()
            .filter(|(first, _)| is_wanted(first))?;
        self.tokens = rest;
        Some(first)
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.take_if(|token| token.text == text).is_some()
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<(), Stop> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.unsupported())
        }
    }

    /// Names the next token.
    pub(super) fn unsupported(&self) -> Stop {
        Stop::Unsupported(match self.tokens {
            [name, next, ..] if name.kind == SyntaxKind::Ident && next.text == "(" => {
                format!("a call of `{}`", name.text)
            }
            [token, ..] => format!("`{}`", token.text.replace(char::is_control, " ")),
            [] => "no closing brace".to_owned(),
        })
    }
}

fn is_result(token: &Token) -> bool {
    token
        .reference
        .is_some_and(|reference| reference.target == Some(Target::Result))
}
