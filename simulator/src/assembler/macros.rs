//! The directives that make text to be read: macros, repetitions and `.include`.
//!
//! A macro is written in one of two ways. RARS tells macros of one name apart by the number of
//! their parameters, and gives each expansion labels of its own.
//!
//! ```text
//! .macro push reg, size=8         .macro push(%reg)
//!     addi sp, sp, -\size             addi sp, sp, -4
//!     sd \reg, 0(sp)                  sw %reg, 0(sp)
//! .endm                           .end_macro
//! ```

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::diagnostic::{Code, Parsed, fault};
use super::lexer::{Statements, Token, TokenKind, is_in_name, statements};
use super::{Assembler, Stop, literals};

const MAX_DEPTH: u32 = 100;

#[derive(Default)]
pub(super) struct Macros {
    /// By name, in lower case.
    defined: FxHashMap<String, Vec<Rc<Macro>>>,
    /// The names of `.eqv` that stand for text.
    pub(super) synonyms: FxHashMap<String, Rc<str>>,
    /// The value of `\@`.
    calls: u32,
    depth: u32,
}

struct Macro {
    parameters: Vec<Parameter>,
    body: String,
    is_of_rars: bool,
}

#[derive(Default)]
struct Parameter {
    name: String,
    default: String,
    is_required: bool,
    takes_rest: bool,
}

/// The text of some tokens, with one blank wherever they had any.
pub(super) fn spelling(tokens: &[Token]) -> String {
    respelling(tokens.iter().map(|token| (token, token.text)))
}

/// The same, with a text in place of each token.
pub(super) fn respelling<'a>(words: impl Iterator<Item = (&'a Token<'a>, &'a str)>) -> String {
    let mut text = String::new();
    let mut end = usize::MAX;

    for (token, word) in words {
        if end < token.start {
            text.push(' ');
        }
        text += word;
        end = token.end();
    }
    text
}

impl Macros {
    pub(super) fn has(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }
}

impl Assembler<'_> {
    /// Gives `None` if `name` is none of this module's directives. `rest` has the next statements.
    pub(super) fn text_directive(
        &mut self,
        name: &str,
        cursor: &mut Cursor,
        rest: &mut Statements,
    ) -> Option<Parsed> {
        Some(match name {
            ".macro" => self.define_macro(cursor, rest),
            ".purgem" => cursor
                .symbol()
                .map(|name| _ = self.macros.defined.remove(&name.to_ascii_lowercase())),
            ".rept" | ".irp" | ".irpc" => self.repetition(name, cursor, rest),
            ".include" => self.include(cursor),
            ".exitm" if self.macros.depth > 0 => {
                self.stop = Some(Stop::Macro);
                Ok(())
            }
            ".end" => {
                self.stop = Some(Stop::File);
                cursor.take_rest();
                Ok(())
            }
            ".endm" | ".end_macro" | ".endr" | ".exitm" => fault(
                Code::Syntax,
                cursor.whole(),
                format!("this `{name}` has nothing to end"),
            ),
            _ => return None,
        })
    }

    fn define_macro(&mut self, cursor: &mut Cursor, rest: &mut Statements) -> Parsed {
        let Some((body, closer)) = rest.block(&[".macro"], &[".endm", ".end_macro"]) else {
            self.stop = Some(Stop::File);
            return fault(Code::Syntax, cursor.whole(), "this macro has no `.endm`");
        };

        let name = cursor.symbol()?;
        let range = cursor.last();
        let is_of_rars = closer.eq_ignore_ascii_case(".end_macro");
        let parameters = parameters(cursor)?;

        let namesakes = self
            .macros
            .defined
            .entry(name.to_ascii_lowercase())
            .or_default();
        if namesakes
            .iter()
            .any(|other| !is_of_rars || other.parameters.len() == parameters.len())
        {
            return fault(
                Code::Redefined,
                range,
                format!("the macro `{name}` is already defined"),
            );
        }
        namesakes.push(Rc::new(Macro {
            parameters,
            body: body.into(),
            is_of_rars,
        }));
        Ok(())
    }

    pub(super) fn call_macro(&mut self, name: &str, cursor: &mut Cursor) -> Parsed {
        let namesakes = &self.macros.defined[name];
        let mut tokens = cursor.take_rest();
        if let [open, inner @ .., close] = tokens
            && namesakes[0].is_of_rars
            && (open.text, close.text) == ("(", ")")
        {
            tokens = inner;
        }

        let arguments = split_arguments(tokens);
        let fitting = namesakes
            .iter()
            .find(|candidate| candidate.parameters.len() == arguments.len());
        let called = fitting.unwrap_or(&namesakes[0]).clone();
        let mut values = called
            .bind(&arguments)
            .or_else(|message| fault(Code::Operand, cursor.whole(), message))?;

        let serial = self.macros.calls;
        self.macros.calls += 1;
        let text = if called.is_of_rars {
            substitute(&with_own_labels(&called.body, serial), '%', &values)
        } else {
            values.push(("@", serial.to_string()));
            substitute(&called.body, '\\', &values)
        };

        let open_conditions = self.conditions.len();
        self.read_expansion(&text, cursor)?;
        if self.stop.take_if(|stop| *stop == Stop::Macro).is_some() {
            self.conditions.truncate(open_conditions);
        }
        Ok(())
    }

    /// `.rept COUNT`, `.irp NAME, VALUES` or `.irpc NAME, CHARACTERS`.
    fn repetition(
        &mut self,
        directive: &str,
        cursor: &mut Cursor,
        rest: &mut Statements,
    ) -> Parsed {
        let Some((body, _)) = rest.block(&[".rept", ".irp", ".irpc"], &[".endr"]) else {
            return fault(
                Code::Syntax,
                cursor.whole(),
                format!("this `{directive}` has no `.endr`"),
            );
        };

        if directive == ".rept" {
            let count = self.bounded(cursor, "the count", 0..=i64::MAX)?;
            self.afford((count as usize).saturating_mul(body.len() + 1), cursor)?;
            return (0..count).try_for_each(|_| self.read_expansion(body, cursor));
        }

        let name = cursor.symbol()?;
        cursor.eat(",");
        let arguments = split_arguments(cursor.take_rest());
        let mut values: Vec<_> = arguments.into_iter().map(unquoted).collect();
        if directive == ".irpc" {
            values = values.concat().chars().map(String::from).collect();
        }

        for value in values {
            self.read_expansion(&substitute(body, '\\', &[(name, value)]), cursor)?;
        }
        Ok(())
    }

    fn include(&mut self, cursor: &mut Cursor) -> Parsed {
        let name = literals::text(cursor.string()?)?;
        match (self.read_file)(&name) {
            Some(text) => self.read_expansion(&text, cursor),
            None => fault(
                Code::MissingFile,
                cursor.last(),
                format!("the file `{name}` cannot be read"),
            ),
        }
    }

    /// Reads a text in place of the statement at the cursor.
    pub(super) fn read_expansion(&mut self, text: &str, cursor: &Cursor) -> Parsed {
        self.spend(text.len() + 1, cursor)?;
        if self.macros.depth == MAX_DEPTH {
            self.stop = Some(Stop::File);
            return fault(
                Code::TooLarge,
                cursor.whole(),
                format!("macros and included files are nested more than {MAX_DEPTH} deep"),
            );
        }

        let was_expanding = std::mem::replace(&mut self.is_expanding, true);
        self.macros.depth += 1;
        self.read(text);
        self.macros.depth -= 1;
        self.is_expanding = was_expanding;
        Ok(())
    }
}

impl Macro {
    /// The text for each parameter.
    fn bind(&self, arguments: &[&[Token]]) -> Result<Vec<(&str, String)>, String> {
        let mut given = vec![String::new(); self.parameters.len()];
        let mut next = 0;

        for &argument in arguments {
            if let [name, equals, value @ ..] = argument
                && equals.text == "="
                && let Some(index) = self
                    .parameters
                    .iter()
                    .position(|parameter| parameter.name == name.text)
            {
                given[index] = unquoted(value);
                continue;
            }

            match self.parameters.get(next) {
                None => {
                    return Err(format!(
                        "this has more arguments than the {} that the macro takes",
                        given.len()
                    ));
                }
                Some(parameter) if parameter.takes_rest => {
                    let separator = if given[next].is_empty() { "" } else { "," };
                    given[next] += &[separator, &spelling(argument)].concat();
                }
                Some(_) => {
                    given[next] = if self.is_of_rars {
                        spelling(argument)
                    } else {
                        unquoted(argument)
                    };
                    next += 1;
                }
            }
        }

        let complete =
            self.parameters
                .iter()
                .zip(given)
                .map(|(parameter, text)| match text.is_empty() {
                    true if parameter.is_required || self.is_of_rars => {
                        Err(format!("the macro needs a value for `{}`", parameter.name))
                    }
                    true => Ok((&*parameter.name, parameter.default.clone())),
                    false => Ok((&*parameter.name, text)),
                });
        complete.collect()
    }
}

/// parameter = "%"? name (":req" | ":vararg")? ("=" default)?
fn parameters(cursor: &mut Cursor) -> Parsed<Vec<Parameter>> {
    let mut parameters = Vec::new();
    loop {
        while ["(", ")", ",", "%"]
            .iter()
            .any(|separator| cursor.eat(separator))
        {}
        if cursor.is_at_end() {
            return Ok(parameters);
        }

        let mut parameter = Parameter {
            name: cursor.symbol()?.into(),
            ..Parameter::default()
        };
        if cursor.eat(":") {
            parameter.takes_rest = cursor.eat("vararg");
            parameter.is_required = !parameter.takes_rest && cursor.expect("req").map(|()| true)?;
        }
        if cursor.eat("=") {
            parameter.default = cursor.word().trim_matches('"').into();
        }
        parameters.push(parameter);
    }
}

/// Arguments are parted by commas, or by blanks that are not beside an operator.
fn split_arguments<'a>(tokens: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    let mut arguments = Vec::new();
    let mut start = 0;
    let mut depth = 0u32;

    for (index, token) in tokens.iter().enumerate() {
        let follows_blank = index > start && {
            let before = tokens[index - 1];
            before.end() < token.start
                && (before.kind != TokenKind::Punctuation || before.text == ")")
        };

        match token.text {
            "," if depth == 0 => {
                arguments.push(&tokens[start..index]);
                start = index + 1;
            }
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            _ if depth == 0 && follows_blank && token.kind != TokenKind::Punctuation => {
                arguments.push(&tokens[start..index]);
                start = index;
            }
            _ => {}
        }
    }

    arguments.extend((start < tokens.len()).then(|| &tokens[start..]));
    arguments
}

fn unquoted(argument: &[Token]) -> String {
    match argument {
        [string] if string.kind == TokenKind::String => string.symbol().unwrap_or_default().into(),
        _ => spelling(argument),
    }
}

/// Puts the values in place of `\name`, if `mark` is the backslash. `\()` only ends a name.
fn substitute(body: &str, mark: char, values: &[(&str, String)]) -> String {
    let mut text = String::new();
    let mut rest = body;

    while let Some((before, after)) = rest.split_once(mark) {
        text += before;
        let name_length = after.find(|next| !is_in_name(next)).unwrap_or(after.len());
        let name = if after.starts_with('@') {
            "@"
        } else {
            &after[..name_length]
        };

        if let Some((_, value)) = values.iter().find(|(parameter, _)| *parameter == name) {
            text += value;
            rest = &after[name.len()..];
        } else if let Some(after_separator) = after.strip_prefix("()") {
            rest = after_separator;
        } else {
            text.push(mark);
            rest = after;
        }
    }
    text + rest
}

/// Renames the labels that a body defines, as RARS does: `loop` becomes `loop_M0`.
fn with_own_labels(body: &str, serial: u32) -> String {
    let labels: Vec<_> = statements(body)
        .flat_map(|statement| statement.labels)
        .collect();
    let is_own = |token: &Token| {
        token.kind == TokenKind::Name && labels.iter().any(|label| label.text == token.text)
    };

    let mut text = String::new();
    let mut copied = 0;
    for statement in statements(body) {
        let operands = statement.tokens.iter().skip(1);
        for token in statement
            .labels
            .iter()
            .chain(operands)
            .filter(|token| is_own(token))
        {
            text += &format!("{}_M{serial}", &body[copied..token.end()]);
            copied = token.end();
        }
    }
    text + &body[copied..]
}
