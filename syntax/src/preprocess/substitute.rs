//! Puts a call's arguments into a macro's body (C17 6.10.3.1 to 6.10.3.3), with GNU C's `, ##` and C23's `__VA_OPT__`.
//!
//! ```text
//! #define N 4
//! #define F(a, b) a #a a ## b
//! F(N, 2)        becomes        4 "N" N2
//! ```
//!
//! The body is a row of operands, some with `##` between them. One that gives no tokens leaves a placemarker, so
//! that `##` always has a token on each side. A placemarker also holds the white space before it, which `#` can show.

use super::expand::{Arguments, BodyToken};
use super::{Macro, Preprocessor, Token, spell};
use crate::SyntaxKind::{self, Comma, Hash, HashHash, LParen, RParen};
use crate::{Name, Span, lexer};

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
            _ if self.variadic.is_some() => optional_part(body).map_or(1, |part| part.len() + 3),
            _ => 1,
        }
    }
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

        without_placemarkers(self.replace(&mut call, &definition.body))
    }

    fn replace(&mut self, call: &mut Call, mut body: &[BodyToken]) -> Vec<Token> {
        let mut result: Vec<Token> = Vec::with_capacity(body.len());
        let mut follows_paste = false;
        while let Some(first) = body.first().filter(|_| !self.is_exhausted()) {
            if first.kind == HashHash {
                follows_paste = true;
                body = &body[1..];
                continue;
            }

            let (operand, rest) = body.split_at(call.operand_length(body));
            let is_pasted = follows_paste || rest.first().is_some_and(|next| next.kind == HashHash);
            let start = result.len();
            let follows_comma = follows_paste && result[start - 1].kind == Comma;

            match call.variadic {
                // GNU C: `, ## __VA_ARGS__` pastes nothing, and drops the comma if the arguments are left out.
                Some(index) if follows_comma && first.parameter == Some(index) => {
                    if call.arguments.omits_variadic {
                        result[start - 1] = call.placemarker(false);
                    }
                    result.extend_from_slice(&call.arguments.values[index]);
                    if let Some(first) = result.get_mut(start) {
                        first.space_before = first.written_space;
                    }
                    self.spend_on_tokens(&result[start..]);
                }
                _ => {
                    self.append_operand(call, operand, is_pasted, &mut result);
                    self.spend_on_tokens(&result[start..]);
                    if follows_paste {
                        let right = result.remove(start);
                        self.paste(call, &mut result[start - 1], right);
                        self.spend_on_call(result[start - 1].text.len() / BYTES_PER_TOKEN);
                    } else if start > 0 {
                        result[start].space_before |= first.space_before;
                    }
                }
            }

            follows_paste = false;
            body = rest;
        }
        result
    }

    fn spend_on_tokens(&mut self, tokens: &[Token]) {
        let cost = |token: &Token| 1 + token.text.len() / BYTES_PER_TOKEN;
        self.spend_on_call(tokens.iter().map(cost).sum());
    }

    /// Appends at least one token. An argument beside `##` is not expanded.
    fn append_operand(
        &mut self,
        call: &mut Call,
        operand: &[BodyToken],
        is_pasted: bool,
        result: &mut Vec<Token>,
    ) {
        let start = result.len();
        match operand {
            [token] => match token.parameter {
                None => result.push(Token {
                    written_space: token.space_before,
                    ..call.token(token.kind, token.text.clone())
                }),
                Some(index) if is_pasted => result.extend(call.arguments.trimmed(index)),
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
                self.append_operand(call, quoted, true, &mut tokens);
                let text = stringize(without_placemarkers(tokens).tokens);
                result.push(call.token(SyntaxKind::String, text));
            }
            _ => result.extend(self.replace_optional(call, operand)),
        }

        if result.len() == start {
            result.push(call.placemarker(false));
        }
    }

    /// `__VA_OPT__(...)` stands for what is inside it, unless the variadic arguments expand to nothing.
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
                    return self.error(call.span, message);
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

fn stringize(mut tokens: Vec<Token>) -> Name {
    for token in &mut tokens {
        if matches!(token.kind, SyntaxKind::String | SyntaxKind::Character) {
            token.text = escape(&token.text).into();
        }
    }

    // A stray backslash at the end would escape the closing quote, so gcc drops it.
    let mut text = spell(&tokens);
    if (text.len() - text.trim_end_matches('\\').len()) % 2 == 1 {
        text.pop();
    }
    format!("\"{text}\"").into()
}
