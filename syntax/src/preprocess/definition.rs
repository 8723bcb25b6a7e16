//! `#define` and `#undef`, and what the macro table keeps of a macro.
//!
//! ```text
//! #define LOG(format, ...) printf(format, __VA_ARGS__)
//!
//! parameters:  format, __VA_ARGS__ (variadic)
//! body:        `printf`  `(`  parameter 0  `,`  parameter 1  `)`
//! ```

use std::fmt;
use std::sync::Arc;

use super::{Definition, Note, Preprocessor, Token};
use crate::SyntaxKind::{self, Comma, Ellipsis, Hash, HashHash, LParen, RParen};
use crate::{FileRange, Header, MacroId, Name, Span};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Macro {
    pub name: Name,
    /// `None` for an object-like macro, which has no parentheses.
    pub(super) parameters: Option<Parameters>,
    pub(super) body: Vec<BodyToken>,
    /// Where the name stands, unless that is in the file itself, where edits move it.
    pub(crate) header: Option<(Arc<Header>, FileRange)>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Parameters {
    pub(super) names: Vec<Name>,
    /// Whether the last of the names takes all the remaining arguments.
    pub(super) variadic: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct BodyToken {
    pub(super) kind: SyntaxKind,
    pub(super) text: Name,
    pub(super) space_before: bool,
    /// The index of the parameter that it names.
    pub(super) parameter: Option<usize>,
}

impl Macro {
    pub fn takes_arguments(&self) -> bool {
        self.parameters.is_some()
    }

    /// Each parameter as the definition spells it.
    pub fn parameter_texts(&self) -> Option<Vec<String>> {
        let parameters = self.parameters.as_ref()?;
        let mut texts: Vec<_> = parameters
            .names
            .iter()
            .map(|name| name.replace("__VA_ARGS__", ""))
            .collect();

        if parameters.variadic
            && let Some(last) = texts.last_mut()
        {
            last.push_str("...");
        }
        Some(texts)
    }
}

/// Whether two entries of the macro table give the same tokens, wherever they are defined.
pub(crate) fn expand_alike(one: &Definition, other: &Definition) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => one.parameters == other.parameters && one.body == other.body,
        _ => one.is_none() && other.is_none(),
    }
}

impl fmt::Display for Macro {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#define {}", self.name)?;
        if let Some(parameters) = self.parameter_texts() {
            write!(f, "({})", parameters.join(", "))?;
        }

        for (index, token) in self.body.iter().enumerate() {
            if token.space_before || index == 0 {
                f.write_str(" ")?;
            }
            f.write_str(&token.text)?;
        }
        Ok(())
    }
}

impl Preprocessor<'_> {
    /// `#define NAME ("(" parameters ")")? body`
    pub(super) fn define(&mut self, tokens: &[Token], span: &Span) {
        let Some(name) = self.macro_name(tokens, span) else {
            return;
        };
        let definition = match read_macro(name, &tokens[1..]) {
            Ok(definition) => definition,
            Err(message) => {
                self.error(span, message);
                return;
            }
        };

        if name.span.is_plain() {
            self.warn_if_redefined(&definition, &name.span);
        }

        let id = self.set_macro(name.text.clone(), Some(Arc::new(definition)));
        if name.span.is_plain() {
            self.notes.push((name.span.range, Note::Defines(id)));
        }
    }

    fn warn_if_redefined(&mut self, new: &Macro, span: &Span) {
        if let Some((_, old)) = self.find_macro(&new.name)
            && (old.parameters != new.parameters || old.body != new.body)
        {
            let name = &new.name;
            let message = format!("the macro `{name}` had another definition; `#undef` it first");
            self.warn(span, message);
        }
    }

    /// `#undef NAME`
    pub(super) fn undefine(&mut self, tokens: &[Token], span: &Span) {
        let Some(name) = self.macro_name(tokens, span) else {
            return;
        };
        if let Some((id, _)) = self.find_macro(&name.text) {
            self.note_use(name, id);
        }

        self.ignore_extra("undef", &tokens[1..]);
        self.set_macro(name.text.clone(), None);
    }

    /// Records that `name` refers to a macro, if the file itself spells it.
    pub(super) fn note_use(&mut self, name: &Token, id: MacroId) {
        if name.span.is_plain() {
            self.notes.push((name.span.range, Note::Uses(id)));
        }
    }
}

/// Reads the tokens after the name in a `#define`.
fn read_macro(name: &Token, mut rest: &[Token]) -> Result<Macro, &'static str> {
    // After a space, a `(` starts the body.
    let mut parameters = None;
    if rest
        .first()
        .is_some_and(|open| open.kind == LParen && !open.space_before)
    {
        let close = rest.iter().position(|token| token.kind == RParen);
        let close = close.ok_or("the parameters have no closing `)`")?;
        parameters = Some(read_parameters(&rest[1..close])?);
        rest = &rest[close + 1..];
    }

    let names = parameters.as_ref().map_or(&[][..], |list| &list.names);
    let body_token = |(index, token): (usize, &Token)| BodyToken {
        kind: token.kind,
        text: token.text.clone(),
        space_before: token.space_before && index > 0,
        parameter: names.iter().position(|name| *name == token.text),
    };
    let body: Vec<_> = rest.iter().enumerate().map(body_token).collect();
    check_operators(&body, parameters.as_ref())?;

    Ok(Macro {
        name: name.text.clone(),
        parameters,
        body,
        header: name.span.header.clone(),
    })
}

/// Reads the tokens between the parentheses.
fn read_parameters(tokens: &[Token]) -> Result<Parameters, &'static str> {
    let mut parameters = Parameters::default();
    if tokens.is_empty() {
        return Ok(parameters);
    }

    for parameter in tokens.split(|token| token.kind == Comma) {
        if parameters.variadic {
            return Err("`...` must be the last parameter");
        }

        let name = match parameter {
            [dots] if dots.kind == Ellipsis => Name::new("__VA_ARGS__"),
            [name] if name.kind.is_word() => name.text.clone(),
            [name, dots] if name.kind.is_word() && dots.kind == Ellipsis => name.text.clone(),
            _ => return Err("a macro's parameters are names with commas between them"),
        };
        if parameters.names.contains(&name) {
            return Err("two parameters of this macro have the same name");
        }

        parameters.names.push(name);
        parameters.variadic = parameter.last().is_some_and(|last| last.kind == Ellipsis);
    }
    Ok(parameters)
}

/// Checks that each `#`, `##` and `__VA_OPT__` has its operands.
fn check_operators(
    body: &[BodyToken],
    parameters: Option<&Parameters>,
) -> Result<(), &'static str> {
    let is_paste = |token: &BodyToken| token.kind == HashHash;
    if body.first().is_some_and(is_paste) || body.last().is_some_and(is_paste) {
        return Err("`##` needs a token on each side");
    }

    let Some(list) = parameters else {
        return Ok(());
    };
    let is_optional = |token: &BodyToken| list.variadic && token.text == "__VA_OPT__";
    let can_be_quoted = |token: &BodyToken| token.parameter.is_some() || is_optional(token);
    for (index, token) in body.iter().enumerate() {
        if token.kind == Hash && !body.get(index + 1).is_some_and(can_be_quoted) {
            return Err("`#` must be followed by a parameter of the macro");
        }
        if is_optional(token) {
            let part = optional_part(&body[index..]).ok_or("`__VA_OPT__` needs `(` and `)`")?;
            if part.iter().any(is_optional) {
                return Err("one `__VA_OPT__` cannot stand inside another");
            }
            check_operators(part, parameters)?;
        }
    }
    Ok(())
}

/// What stands between the parentheses, if `body` starts with a whole `__VA_OPT__(...)`.
pub(super) fn optional_part(body: &[BodyToken]) -> Option<&[BodyToken]> {
    let [keyword, open, rest @ ..] = body else {
        return None;
    };
    if keyword.text != "__VA_OPT__" || open.kind != LParen {
        return None;
    }

    let mut depth = 0u32;
    for (index, token) in rest.iter().enumerate() {
        match token.kind {
            LParen => depth += 1,
            RParen if depth == 0 => return Some(&rest[..index]),
            RParen => depth -= 1,
            _ => {}
        }
    }
    None
}
