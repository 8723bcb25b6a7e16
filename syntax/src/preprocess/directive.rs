//! Carries out one directive.

use std::sync::Arc;

use super::expand::{BodyToken, Parameters};
use super::source::Conditional;
use super::substitute::optional_part;
use super::{Macro, MacroId, Note, Preprocessor, Token, spell};
use crate::SyntaxKind::*;
use crate::{FileRange, Name, Span, literal};

/// Each [`super::State`] holds all the open conditionals, so memory grows with the square of this.
const MAX_CONDITIONAL_DEPTH: usize = 8192;

impl Preprocessor<'_> {
    /// Reads the directive whose `#` was just passed. Returns whether the group after it is inactive.
    pub(super) fn directive(&mut self, hash: FileRange) -> bool {
        let line = self.rest_of_line();
        let Some((name, rest)) = line.split_first() else {
            return false;
        };
        let span = self.span(hash).cover(&line[line.len() - 1].span);
        if self.sources.len() == 1 {
            self.anchor = span.range;
        }
        self.spend(line.len());
        self.work.start_call();

        match name.text.as_str() {
            "if" | "ifdef" | "ifndef" => return self.first_group(&name.text, rest, &span),
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                return self.next_group(&name.text, rest, &span);
            }
            "define" => self.define(rest, &span),
            "undef" => {
                if let Some(name) = self.macro_name(rest, &span) {
                    self.is_defined(name);
                    self.ignore_extra("undef", &rest[1..]);
                    self.macros.push(name.text.clone(), None);
                }
            }
            "include" | "include_next" => self.include(rest, name.text != "include", &span),
            "error" => self.error(&span, format!("#error {}", spell(rest))),
            "warning" => self.warn(&span, format!("#warning {}", spell(rest))),
            "pragma" => self.pragma(rest, &span),
            "line" => self.set_line(rest, &span),
            _ if name.kind == Number => self.set_line(&line, &span),
            "ident" | "sccs" => {}
            other => self.error(&span, format!("`#{other}` is not a directive")),
        }
        false
    }

    /// Whether the condition of an `#if`, an `#elifdef` or the like holds.
    fn test(&mut self, directive: &str, rest: &[Token], span: &Span) -> bool {
        if matches!(directive, "if" | "elif") {
            return self.condition(rest, span);
        }

        let Some(name) = self.macro_name(rest, span) else {
            return false;
        };
        self.ignore_extra(directive, &rest[1..]);
        self.is_defined(name) != directive.ends_with("ndef")
    }

    /// Warns of tokens after the end of a directive, as in `#ifdef A && B`. A header's are not the user's business.
    fn ignore_extra(&mut self, directive: &str, extra: &[Token]) {
        if let Some(first) = extra.first().filter(|first| first.span.is_plain()) {
            let span = first.span.clone().cover(&extra[extra.len() - 1].span);
            self.warn(&span, format!("`#{directive}` ignores `{}`", spell(extra)));
        }
    }

    fn first_group(&mut self, directive: &str, rest: &[Token], span: &Span) -> bool {
        let is_too_deep = self.source().conditionals.len() >= MAX_CONDITIONAL_DEPTH;
        if is_too_deep {
            self.give_up(format!(
                "conditionals nest more than {MAX_CONDITIONAL_DEPTH} deep"
            ));
        }

        // Past the limit, every group of the conditional is skipped.
        let chosen = !is_too_deep && self.test(directive, rest, span);
        self.source().conditionals.push(Conditional {
            taken: chosen || is_too_deep,
            after_else: false,
        });
        !chosen
    }

    fn next_group(&mut self, directive: &str, rest: &[Token], span: &Span) -> bool {
        let Some(open) = self.source().conditionals.pop() else {
            self.error(span, format!("this `#{directive}` has no `#if`"));
            return false;
        };
        if matches!(directive, "else" | "endif") {
            self.ignore_extra(directive, rest);
        }
        if directive == "endif" {
            return false;
        }
        if open.after_else {
            self.error(span, format!("`#{directive}` cannot follow `#else`"));
        }
        let after_else = directive == "else";
        let chosen = !open.taken && (after_else || self.test(directive, rest, span));
        self.source().conditionals.push(Conditional {
            taken: open.taken || chosen,
            after_else,
        });
        !chosen
    }

    /// Reports an `#if` that is still open at the end of a source.
    pub(super) fn close_conditionals(&mut self) {
        if !std::mem::take(&mut self.source().conditionals).is_empty() && !self.is_exhausted() {
            let range = self.source().unclosed_conditional();
            self.unrepeatable |= self.sources.len() == 1;
            self.error(&self.span(range), "this conditional has no `#endif`");
        }
    }

    fn macro_name<'t>(&mut self, tokens: &'t [Token], span: &Span) -> Option<&'t Token> {
        let name = tokens
            .first()
            .filter(|token| token.kind.is_word() && token.text != "defined");
        if name.is_none() {
            self.error(span, "expected the name of a macro");
        }
        name
    }

    fn define(&mut self, tokens: &[Token], span: &Span) {
        let Some(name) = self.macro_name(tokens, span) else {
            return;
        };
        let definition = match definition(name, &tokens[1..]) {
            Ok(definition) => definition,
            Err(message) => return self.error(span, message),
        };
        if let Some((_, Some(old))) = self.macros.get(&name.text)
            && (&old.parameters, &old.body) != (&definition.parameters, &definition.body)
            && name.span.is_plain()
        {
            self.warn(
                &name.span,
                format!(
                    "the macro `{}` had another definition; `#undef` it first",
                    name.text
                ),
            );
        }
        if name.span.is_plain() {
            self.notes
                .push((name.span.range, Note::Defines(MacroId(self.macros.epoch()))));
        }
        self.macros
            .push(name.text.clone(), Some(Arc::new(definition)));
    }

    fn set_line(&mut self, tokens: &[Token], span: &Span) {
        let tokens = self.expand_all(tokens.to_vec());
        let Some(line) = tokens
            .first()
            .and_then(|token| token.text.parse::<u32>().ok())
        else {
            return self.error(span, "`#line` needs a decimal line number");
        };
        let file_name = match tokens.get(1).map(file_name) {
            Some(None) => return self.error(span, "`#line` takes a file's name as a plain string"),
            name => name.flatten(),
        };

        self.notes.push((self.anchor, Note::ReadsLine));
        let source = self.source();
        source.line_shift = i64::from(line) - i64::from(source.text.line_of(source.at) + 2);
        if file_name.is_some() {
            source.file_name = file_name;
        }
    }
}

/// The value of the string in a `#line`.
fn file_name(token: &Token) -> Option<Name> {
    let (prefix, body) =
        literal::split_quoted(&token.text).filter(|_| token.text.starts_with('"'))?;
    let mut units = Vec::new();
    literal::unescape(body, prefix, &mut units).ok()?;

    let bytes: Vec<_> = units.iter().map(|&unit| unit as u8).collect();
    Some(std::string::String::from_utf8_lossy(&bytes).into())
}

fn definition(name: &Token, mut rest: &[Token]) -> Result<Macro, &'static str> {
    let parameters = match rest.first() {
        Some(open) if open.kind == LParen && !open.space_before => {
            let close = rest
                .iter()
                .position(|token| token.kind == RParen)
                .ok_or("the parameters have no closing `)`")?;
            let parameters = parameters(&rest[1..close])?;
            rest = &rest[close + 1..];
            Some(parameters)
        }
        _ => None,
    };
    let body = rest.iter().enumerate().map(|(index, token)| BodyToken {
        kind: token.kind,
        text: token.text.clone(),
        space_before: token.space_before && index > 0,
        parameter: parameters
            .as_ref()
            .and_then(|list| list.names.iter().position(|name| *name == token.text)),
    });
    let body: Vec<_> = body.collect();
    check_operators(&body, parameters.as_ref())?;

    Ok(Macro {
        name: name.text.clone(),
        parameters,
        body,
        header: name.span.header.clone(),
    })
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

fn parameters(tokens: &[Token]) -> Result<Parameters, &'static str> {
    let mut list = Parameters::default();
    for parameter in tokens
        .split(|token| token.kind == Comma)
        .filter(|_| !tokens.is_empty())
    {
        let (name, variadic) = match parameter {
            _ if list.variadic => return Err("`...` must be the last parameter"),
            [dots] if dots.kind == Ellipsis => (Name::new("__VA_ARGS__"), true),
            [name] if name.kind.is_word() => (name.text.clone(), false),
            [name, dots] if name.kind.is_word() && dots.kind == Ellipsis => {
                (name.text.clone(), true)
            }
            _ => return Err("a macro's parameters are names with commas between them"),
        };
        if list.names.contains(&name) {
            return Err("two parameters of this macro have the same name");
        }
        list.names.push(name);
        list.variadic = variadic;
    }
    Ok(list)
}
