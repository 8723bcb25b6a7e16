//! Macro expansion (C17 6.10.3).
//!
//! An expansion is pushed on a stack and read again from there. A macro is disabled while its expansion is on the
//! stack, and its name is painted if it is met then, which is what ends `#define x x`.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Header, Note, Preprocessor, Token, spell};
use crate::SyntaxKind::{self, Comma, Hash, HashHash, LParen, Number, RParen};
use crate::{ErrorKind, FileRange, MAX_NESTING, Name, Span, SyntaxError, lexer, literal, tokenize};

/// The most tokens that one macro call in the file may handle.
const MAX_CALL_WORK: usize = 1 << 20;
/// The most for the whole file, with its headers.
const MAX_FILE_WORK: usize = 1 << 24;

/// One `#define` among all that a parse met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MacroId(pub(crate) u32);

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Macro {
    pub name: Name,
    pub(super) parameters: Option<Parameters>,
    pub(super) body: Vec<BodyToken>,
    /// Where the name stands, unless that is in the file itself, where edits move it.
    pub(crate) header: Option<(Arc<Header>, FileRange)>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Parameters {
    pub(super) names: Vec<Name>,
    pub(super) variadic: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct BodyToken {
    pub(super) kind: SyntaxKind,
    pub(super) text: Name,
    pub(super) space_before: bool,
    pub(super) parameter: Option<usize>,
}

impl Macro {
    pub fn takes_arguments(&self) -> bool {
        self.parameters.is_some()
    }

    /// Each parameter as the definition spells it.
    pub fn parameter_texts(&self) -> Option<Vec<String>> {
        let Parameters { names, variadic } = self.parameters.as_ref()?;
        let mut texts: Vec<_> = names
            .iter()
            .map(|name| name.replace("__VA_ARGS__", ""))
            .collect();
        texts
            .last_mut()
            .filter(|_| *variadic)
            .into_iter()
            .for_each(|last| last.push_str("..."));
        Some(texts)
    }
}

impl fmt::Display for Macro {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#define {}", self.name)?;
        if let Some(parameters) = self.parameter_texts() {
            write!(f, "({})", parameters.join(", "))?;
        }
        for (index, token) in self.body.iter().enumerate() {
            write!(
                f,
                "{}{}",
                if token.space_before || index == 0 {
                    " "
                } else {
                    ""
                },
                token.text
            )?;
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Stack {
    frames: Vec<(Option<MacroId>, std::vec::IntoIter<Token>)>,
    disabled: FxHashSet<MacroId>,
    /// While an argument is expanded by itself, reading stops at this many frames.
    floor: Option<usize>,
    depth: usize,
}

impl Stack {
    pub(super) fn put_back(&mut self, token: Token) {
        self.frames.push((None, vec![token].into_iter()));
    }

    /// Drops the expansions that have been read, and says whether another remains.
    pub(super) fn has_tokens(&mut self) -> bool {
        while self.frames.len() > self.floor.unwrap_or(0) {
            match self.frames.pop_if(|(_, tokens)| tokens.len() == 0) {
                Some((Some(finished), _)) => drop(self.disabled.remove(&finished)),
                Some(_) => {}
                None => return true,
            }
        }
        false
    }
}

/// Whether `name` is a macro whose value the preprocessor computes.
pub(super) fn is_dynamic(name: &str) -> bool {
    matches!(name, "__LINE__" | "__FILE__" | "__COUNTER__" | "_Pragma")
}

impl Preprocessor<'_> {
    pub(super) fn is_exhausted(&self) -> bool {
        self.work == usize::MAX
    }

    /// Abandons the directive or the call in the file, with one error.
    pub(super) fn give_up(&mut self, message: String) {
        if !self.is_exhausted() {
            self.errors.push(SyntaxError::new(
                ErrorKind::TooLarge,
                Span::plain(self.anchor),
                message,
            ));
            self.work = usize::MAX;
        }
    }

    pub(super) fn spend(&mut self, tokens: usize) {
        let was_within = self.total_work <= MAX_FILE_WORK;
        self.work = self.work.saturating_add(tokens);
        self.total_work += tokens;
        if self.total_work > MAX_FILE_WORK {
            if was_within {
                self.give_up(format!(
                    "this file's macros and headers expand to over {MAX_FILE_WORK} tokens"
                ));
            }
            (self.work, self.unrepeatable) = (usize::MAX, true);
        } else if self.work > MAX_CALL_WORK && self.sources.len() == 1 {
            self.give_up(format!("this macro expands to over {MAX_CALL_WORK} tokens"));
        }
    }

    pub(super) fn next_unexpanded(&mut self) -> Option<Token> {
        let mut token = if self.expansions.has_tokens() {
            self.expansions.frames.last_mut()?.1.next()?
        } else if self.expansions.floor.is_none() {
            self.next_from_source()?
        } else {
            return None;
        };
        self.spend(1);
        if token.kind.is_word() && !self.expansions.disabled.is_empty() {
            let found = self.macros.get(&token.text);
            token.painted |= found
                .is_some_and(|(number, _)| self.expansions.disabled.contains(&MacroId(number)));
        }
        Some(token)
    }

    pub(super) fn next_expanded(&mut self) -> Option<Token> {
        loop {
            let token = self.next_unexpanded()?;
            if let Some(token) = self.expand(token) {
                return Some(token);
            }
        }
    }

    /// Takes one token, and either returns it or puts its expansion on the stack.
    pub(super) fn step(&mut self) -> Option<Token> {
        let token = self.next_unexpanded()?;
        self.expand(token)
    }

    /// Runs `read` on `tokens` alone, cut off from what follows them.
    pub(super) fn in_isolation<T>(
        &mut self,
        tokens: Vec<Token>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.expansions.floor.replace(self.expansions.frames.len());
        self.expansions.frames.push((None, tokens.into_iter()));
        self.expansions.depth += 1;
        if self.expansions.depth > MAX_NESTING {
            self.give_up(format!("macro calls nest more than {MAX_NESTING} deep"));
        }
        let result = read(self);
        self.expansions.depth -= 1;
        self.expansions.floor = outer;
        result
    }

    pub(super) fn expand_all(&mut self, tokens: Vec<Token>) -> Vec<Token> {
        self.in_isolation(tokens, |this| {
            std::iter::from_fn(|| this.next_expanded()).collect()
        })
    }

    fn next_is_parenthesis(&mut self) -> bool {
        if self.expansions.has_tokens() {
            self.expansions
                .frames
                .last()
                .is_some_and(|(_, tokens)| tokens.as_slice()[0].kind == LParen)
        } else {
            self.expansions.floor.is_none() && self.source().next_is_parenthesis()
        }
    }

    pub(super) fn expand(&mut self, name: Token) -> Option<Token> {
        if !name.kind.is_word() || name.painted || self.is_exhausted() {
            return Some(name);
        }
        let Some((number, Some(definition))) = self.macros.get(&name.text) else {
            return if is_dynamic(&name.text) {
                self.expand_dynamic(name)
            } else {
                Some(name)
            };
        };
        let (id, definition) = (MacroId(number), definition.clone());
        let (arguments, call) = match &definition.parameters {
            None => (Vec::new(), name.span.clone()),
            Some(_) if !self.next_is_parenthesis() => return Some(name),
            Some(parameters) => match self.arguments(&name, parameters) {
                Some(found) => found,
                // A value in the call's place spares the parser a second error.
                None => {
                    return Some(Token {
                        kind: Number,
                        text: "0".into(),
                        ..name
                    });
                }
            },
        };
        if name.span.is_plain() {
            self.notes.push((name.span.range, Note::Uses(id)));
        }
        let mut tokens = self.substitute(
            &definition,
            &arguments,
            &Span {
                expansion: Some(id),
                ..call
            },
        );
        if let Some(first) = tokens.first_mut() {
            first.space_before = name.space_before;
        }
        self.expansions.disabled.insert(id);
        self.expansions.frames.push((Some(id), tokens.into_iter()));
        None
    }

    fn expand_dynamic(&mut self, name: Token) -> Option<Token> {
        let includes = self.includes;
        let source = self.source();
        let (kind, text) = match name.text.as_str() {
            "__LINE__" => {
                let range = name
                    .span
                    .header
                    .as_ref()
                    .map_or(name.span.range, |(_, range)| *range);
                let line = i64::from(source.text.line_of(range.start)) + 1 + source.line_shift;
                if name.span.header.is_none() {
                    self.notes.push((range, Note::ReadsLine));
                }
                (Number, line.to_string().into())
            }
            "__FILE__" => {
                let path = source
                    .header
                    .as_ref()
                    .map_or_else(|| includes.file_name(), |it| it.path.display().to_string());
                (
                    SyntaxKind::String,
                    source
                        .file_name
                        .clone()
                        .unwrap_or_else(|| format!("\"{}\"", escape(&path)).into()),
                )
            }
            "__COUNTER__" => {
                self.counter += 1;
                (Number, (self.counter - 1).to_string().into())
            }
            _ => return self.pragma_operator(name),
        };
        Some(Token { kind, text, ..name })
    }

    fn pragma_operator(&mut self, name: Token) -> Option<Token> {
        if !self.next_is_parenthesis() {
            return Some(name);
        }
        let (mut arguments, _) = self.arguments(
            &name,
            &Parameters {
                names: vec![Name::default()],
                variadic: false,
            },
        )?;
        let argument = self.expand_all(arguments.remove(0));
        let text = literal::split_quoted(&argument.first()?.text)?
            .1
            .replace("\\\"", "\"");
        let words = tokenize(&text).filter(|(kind, _)| !kind.is_trivia());
        let tokens: Vec<_> = words
            .map(|(kind, at)| Token {
                kind,
                text: text[at.bytes()].into(),
                ..name.clone()
            })
            .collect();
        self.pragma(&tokens, &name.span);
        None
    }

    /// Reads the arguments of a call, and gives them with the span of the whole call.
    fn arguments(
        &mut self,
        name: &Token,
        parameters: &Parameters,
    ) -> Option<(Vec<Vec<Token>>, Span)> {
        let wanted = parameters.names.len();
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0u32);
        self.next_unexpanded();
        let close = loop {
            let Some(token) = self.next_unexpanded() else {
                self.error(
                    &name.span,
                    format!("this call of the macro `{}` has no closing `)`", name.text),
                );
                return None;
            };
            match token.kind {
                RParen if depth == 0 => break token,
                Comma if depth == 0 && !(parameters.variadic && arguments.len() + 1 == wanted) => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                LParen => depth += 1,
                RParen => depth -= 1,
                _ => {}
            }
            current.push(token);
        };
        if wanted > 0 || !current.is_empty() || !arguments.is_empty() {
            arguments.push(current);
        }
        if parameters.variadic && arguments.len() + 1 == wanted {
            arguments.push(Vec::new());
        }
        let call = name.span.clone().cover(&close.span);
        if arguments.len() != wanted {
            let (plural, given) = (if wanted == 1 { "" } else { "s" }, arguments.len());
            self.error(
                &call,
                format!(
                    "the macro `{}` takes {wanted} argument{plural}, not {given}",
                    name.text
                ),
            );
            return None;
        }
        Some((arguments, call))
    }

    /// The body with its parameters replaced and `#` and `##` carried out.
    fn substitute(
        &mut self,
        definition: &Macro,
        arguments: &[Vec<Token>],
        span: &Span,
    ) -> Vec<Token> {
        let make = |kind, text, space_before| Token {
            kind,
            text,
            span: span.clone(),
            space_before,
            painted: false,
        };
        let variadic = definition
            .parameters
            .as_ref()
            .filter(|list| list.variadic)
            .map(|list| list.names.len() - 1);
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut result: Vec<Token> = Vec::new();
        // Where the left operand of a `##` starts. It is empty if that is the end of `result`.
        let (mut left, mut pasting) = (0, false);
        let mut body = definition.body.iter().peekable();
        while let Some(token) = body.next().filter(|_| !self.is_exhausted()) {
            if token.kind == HashHash {
                pasting = true;
                continue;
            }
            let start = result.len();
            let pasted = pasting || body.peek().is_some_and(|next| next.kind == HashHash);
            let stringized = (token.kind == Hash)
                .then(|| body.next_if(|next| next.parameter.is_some())?.parameter);
            match (stringized.flatten(), token.parameter) {
                (Some(index), _) => result.push(make(
                    SyntaxKind::String,
                    stringize(&arguments[index]),
                    false,
                )),
                (_, Some(index)) if pasted => result.extend_from_slice(&arguments[index]),
                (_, Some(index)) => result.extend_from_slice(
                    expanded[index]
                        .get_or_insert_with(|| self.expand_all(arguments[index].clone())),
                ),
                _ => result.push(make(token.kind, token.text.clone(), false)),
            }
            self.spend(
                result[start..]
                    .iter()
                    .map(|token| 1 + token.text.len() / 32)
                    .sum(),
            );
            if let Some(first) = result.get_mut(start) {
                first.space_before = token.space_before;
            }
            if !std::mem::take(&mut pasting) {
                left = start;
            } else if left < start
                && result[start - 1].kind == Comma
                && variadic.is_some()
                && token.parameter == variadic
            {
                // GNU C: `, ## __VA_ARGS__` drops the comma when there are no arguments.
                result.truncate(if result.len() == start {
                    start - 1
                } else {
                    result.len()
                });
            } else if left < start && start < result.len() {
                let text =
                    Name::from([result[start - 1].text.as_str(), &result[start].text].concat());
                match lexer::token_at(&text, 0) {
                    (kind, end) if end as usize == text.len() && !kind.is_trivia() => {
                        result[start - 1] = make(kind, text, result[start - 1].space_before);
                        result.remove(start);
                    }
                    _ => self.error(span, format!("`##` makes `{text}`, which is not one token")),
                }
            }
        }
        result
    }
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('\n', "\\n")
        .replace('\r', "\\r")
}

fn stringize(argument: &[Token]) -> Name {
    let escaped = argument.iter().map(|token| match token.kind {
        SyntaxKind::String | SyntaxKind::Character => Token {
            text: escape(&token.text).into(),
            ..token.clone()
        },
        _ => token.clone(),
    });
    format!("\"{}\"", spell(&escaped.collect::<Vec<_>>())).into()
}
