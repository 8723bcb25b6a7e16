//! Puts a call's arguments into a macro's body (C17 6.10.3.1 to 6.10.3.3), with GNU C's `, ##` and
//! C23's `__VA_OPT__`.
//!
//! ```text
//! #define N 4
//! #define F(a, b) a #a a ## b
//! F(N, 2)        becomes        4 "N" N2
//! ```
//!
//! The body is a row of operands, some with `##` between them. An operand that gives no tokens
//! leaves a placemarker, so that `##` always has a token on each side. A placemarker also holds the
//! white space before it, which `#` can show.

use super::arguments::Arguments;
use super::definition::{BodyToken, optional_part};
use super::{Macro, Preprocessor, Token, spell};
use crate::SyntaxKind::{self, Comma, Hash, HashHash};
use crate::{Name, Span, lexer, literal};

/// The kind of a placemarker: one that no other token in an expansion has.
const PLACEMARKER: SyntaxKind = SyntaxKind::Eof;
/// A long token counts as one for each so many bytes.
const BYTES_PER_TOKEN: usize = 32;

/// Tokens, and whether white space follows the last.
#[derive(Default)]
pub(super) struct Expansion {
    pub(super) tokens: Vec<Token>,
    pub(super) space_after: bool,
}

/// How an argument is put into the body.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Expanded,
    /// Beside a `##` or after a `#`.
    AsWritten,
}

/// The call that is being replaced.
struct Call<'c> {
    arguments: &'c Arguments,
    /// Each argument with its macros expanded, once the body has asked for that.
    expanded: Vec<Option<Expansion>>,
    /// The number of the parameter `...`.
    variadic: Option<usize>,
    span: &'c Span,
}

impl Call<'_> {
    fn token(&self, kind: SyntaxKind, text: Name) -> Token {
        Token {
            kind,
            text,
            span: self.span.clone(),
            space_before: false,
            written_space: false,
            painted: false,
            expanded_at: None,
        }
    }

    fn placemarker(&self, space_before: bool) -> Token {
        Token {
            space_before,
            ..self.token(PLACEMARKER, Name::default())
        }
    }

    /// How many tokens the operand at the start of `body` has.
    fn operand_length(&self, body: &[BodyToken]) -> usize {
        let takes_arguments = !self.expanded.is_empty();
        match body {
            [first, rest @ ..] if first.kind == Hash && takes_arguments => {
                1 + self.operand_length(rest)
            }
            // `__VA_OPT__`, `(` and `)` are three tokens.
            _ if self.variadic.is_some() => optional_part(body).map_or(1, |part| part.len() + 3),
            _ => 1,
        }
    }
}

impl Preprocessor<'_> {
    /// The body with its parameters replaced and `#` and `##` carried out.
    pub(super) fn substitute(
        &mut self,
        definition: &Macro,
        arguments: &Arguments,
        span: &Span,
    ) -> Expansion {
        let parameters = definition.parameters.as_ref();
        let mut call = Call {
            arguments,
            expanded: arguments.values.iter().map(|_| None).collect(),
            variadic: parameters
                .filter(|list| list.variadic)
                .map(|list| list.names.len() - 1),
            span,
        };

        if call.variadic.is_some() {
            self.expand_arguments_in_order(&mut call, &definition.body);
        }
        without_placemarkers(self.replace(&mut call, &definition.body))
    }

    /// gcc expands an argument even if only a `__VA_OPT__` that is left out mentions it.
    /// `__COUNTER__` shows that.
    fn expand_arguments_in_order(&mut self, call: &mut Call, body: &[BodyToken]) {
        for (position, token) in body.iter().enumerate() {
            let before = body[..position].last().map(|before| before.kind);
            let after = body.get(position + 1).map(|after| after.kind);
            let is_as_written = matches!(before, Some(Hash | HashHash)) || after == Some(HashHash);

            if !is_as_written && let Some(index) = token.parameter {
                self.expanded_argument(call, index);
            }
        }
    }

    /// Replaces the operands of `body` one by one.
    fn replace(&mut self, call: &mut Call, mut body: &[BodyToken]) -> Vec<Token> {
        let mut result: Vec<Token> = Vec::with_capacity(body.len());
        let mut follows_paste = false;

        while !body.is_empty() && !self.is_exhausted() {
            if body[0].kind == HashHash {
                follows_paste = true;
                body = &body[1..];
                continue;
            }

            let (operand, rest) = body.split_at(call.operand_length(body));
            let precedes_paste = rest.first().is_some_and(|next| next.kind == HashHash);
            let follows_comma = result.last().is_some_and(|last| last.kind == Comma);

            let start = result.len();
            if follows_paste
                && follows_comma
                && !precedes_paste
                && let Some(variadic) = call.variadic
                && operand[0].parameter == Some(variadic)
            {
                append_variadic_after_comma(call, variadic, &mut result);
                self.spend_on_tokens(&result[start..]);
            } else if follows_paste {
                self.paste_operand(call, operand, &mut result);
            } else {
                let form = if precedes_paste {
                    Form::AsWritten
                } else {
                    Form::Expanded
                };
                self.append_operand(call, operand, form, &mut result);
                self.spend_on_tokens(&result[start..]);
                if start > 0 {
                    result[start].space_before |= operand[0].space_before;
                }
            }

            follows_paste = false;
            body = rest;
        }
        result
    }

    /// Appends the operand after a `##`, and joins its first token to the token before.
    fn paste_operand(&mut self, call: &mut Call, operand: &[BodyToken], result: &mut Vec<Token>) {
        let start = result.len();
        self.append_operand(call, operand, Form::AsWritten, result);
        self.spend_on_tokens(&result[start..]);

        let right = result.remove(start);
        let left = &mut result[start - 1];
        self.paste(call, left, right);
        self.spend_on_call(left.text.len() / BYTES_PER_TOKEN);
    }

    fn spend_on_tokens(&mut self, tokens: &[Token]) {
        let cost = |token: &Token| 1 + token.text.len() / BYTES_PER_TOKEN;
        self.spend_on_call(tokens.iter().map(cost).sum());
    }

    /// Appends at least one token.
    fn append_operand(
        &mut self,
        call: &mut Call,
        operand: &[BodyToken],
        form: Form,
        result: &mut Vec<Token>,
    ) {
        let start = result.len();
        match operand {
            [token] => match token.parameter {
                None => result.push(Token {
                    written_space: token.space_before,
                    ..call.token(token.kind, token.text.clone())
                }),
                Some(index) if form == Form::AsWritten => {
                    result.extend(call.arguments.trimmed(index))
                }
                Some(index) => {
                    let argument = self.expanded_argument(call, index);
                    result.extend_from_slice(&argument.tokens);
                    if argument.space_after {
                        result.push(call.placemarker(true));
                    }
                }
            },
            [hash, quoted @ ..] if hash.kind == Hash => {
                let mut tokens = Vec::new();
                self.append_operand(call, quoted, Form::AsWritten, &mut tokens);
                let text = stringize(without_placemarkers(tokens).tokens);
                result.push(call.token(SyntaxKind::String, text));
            }
            _ => result.extend(self.replace_optional(call, operand)),
        }

        if result.len() == start {
            result.push(call.placemarker(false));
        }
    }

    /// `__VA_OPT__(x)` stands for `x`, unless the variadic arguments expand to nothing.
    fn replace_optional(&mut self, call: &mut Call, operand: &[BodyToken]) -> Vec<Token> {
        let has_arguments = call
            .variadic
            .is_some_and(|index| !self.expanded_argument(call, index).tokens.is_empty());

        match optional_part(operand) {
            Some(part) if has_arguments => self.replace(call, part),
            _ => Vec::new(),
        }
    }

    fn expanded_argument<'c>(&mut self, call: &'c mut Call, index: usize) -> &'c Expansion {
        let arguments = call.arguments;
        call.expanded[index]
            .get_or_insert_with(|| self.expand_argument(arguments.trimmed(index).collect()))
    }

    /// `##`: makes one token of two, in the place of `left`.
    fn paste(&mut self, call: &Call, left: &mut Token, right: Token) {
        let space_before = left.space_before;
        let pasted = match (left.kind, right.kind) {
            (_, PLACEMARKER) => return,
            (PLACEMARKER, _) => right,
            _ => {
                let text = Name::from([left.text.as_str(), &right.text].concat());
                let (kind, end) = lexer::token_at(&text, 0);
                if end as usize != text.len() || kind.is_trivia() {
                    let message = format!("`##` makes `{text}`, which is not one token");
                    self.error(call.span, message);
                    return;
                }
                Token {
                    written_space: left.written_space,
                    ..call.token(kind, text)
                }
            }
        };

        *left = Token {
            space_before,
            ..pasted
        };
    }
}

/// GNU C: `, ## __VA_ARGS__` pastes nothing, and drops the comma if the arguments are left out.
fn append_variadic_after_comma(call: &Call, variadic: usize, result: &mut Vec<Token>) {
    let start = result.len();
    if call.arguments.omits_variadic {
        result[start - 1] = call.placemarker(false);
    }

    result.extend_from_slice(&call.arguments.values[variadic]);
    if let Some(first) = result.get_mut(start) {
        first.space_before = first.written_space;
    }
}

/// The white space before a placemarker goes to the next token.
fn without_placemarkers(mut tokens: Vec<Token>) -> Expansion {
    let mut space = false;
    tokens.retain_mut(|token| {
        token.space_before |= space;
        space = token.kind == PLACEMARKER && token.space_before;
        token.kind != PLACEMARKER
    });

    Expansion {
        tokens,
        space_after: space,
    }
}

/// `text` as it is spelled inside a string literal.
pub(super) fn escape(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('\n', "\\n")
        .replace('\r', "\\r")
}

/// `#`: makes a string literal of `tokens`.
fn stringize(mut tokens: Vec<Token>) -> Name {
    for token in &mut tokens {
        if matches!(token.kind, SyntaxKind::String | SyntaxKind::Character) {
            token.text = escape(&token.text).into();
        }
    }

    // A stray backslash at the end would escape the closing quote, so gcc drops it.
    let mut text = spell(&tokens);
    if literal::ends_in_escape(&text) {
        text.pop();
    }
    format!("\"{text}\"").into()
}
