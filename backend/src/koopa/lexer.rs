//! The tokens of Koopa IR. Its comments are those of C++, and its annotations are comments too.

use glassc_hir::Code;

use super::{Outcome, Span, fail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// `@name`, `%name` or `%12`.
    Symbol,
    Number(i32),
    /// A keyword, an operator such as `add`, or a misspelling of one.
    Word,
    Punctuation,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub(super) kind: Kind,
    pub(super) text: &'t str,
    pub(super) span: Span,
    /// A `ret` takes its value only from its own line.
    pub(super) starts_line: bool,
}

#[derive(Clone)]
pub(super) struct Lexer<'t> {
    text: &'t str,
    offset: usize,
}

impl<'t> Lexer<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, offset: 0 }
    }

    pub(super) fn next_token(&mut self) -> Outcome<Token<'t>> {
        let previous_end = self.offset;
        self.skip_trivia()?;
        let starts_line = self.text[previous_end..self.offset].contains(['\n', '\r']);

        let rest = &self.text[self.offset..];
        let text = &rest[..token_length(rest)];
        let span = self.span(text.len());
        self.offset += text.len();

        let kind = kind_of(text, span)?;
        Ok(Token {
            kind,
            text,
            span,
            starts_line,
        })
    }

    fn span(&self, length: usize) -> Span {
        Span {
            start: self.offset as u32,
            end: (self.offset + length) as u32,
        }
    }

    fn skip_trivia(&mut self) -> Outcome<()> {
        loop {
            let rest = self.text[self.offset..].trim_ascii_start();
            self.offset = self.text.len() - rest.len();

            if rest.starts_with("//") {
                self.offset += rest.find(['\n', '\r']).unwrap_or(rest.len());
            } else if let Some(inside) = rest.strip_prefix("/*") {
                let Some(length) = inside.find("*/") else {
                    return fail(Code::Syntax, self.span(2), "this comment has no `*/`");
                };
                self.offset += length + "/**/".len();
            } else {
                return Ok(());
            }
        }
    }
}

/// A name or a number runs on through all that could be meant as a part of it. So `%a.1` and `0x10`
/// are each one faulty token.
fn token_length(rest: &str) -> usize {
    let is_inside = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.' | '$');

    let Some(first) = rest.chars().next() else {
        return 0;
    };
    let (head, tail) = rest.split_at(first.len_utf8());
    if !is_inside(first) && !matches!(first, '@' | '%' | '-') {
        return head.len();
    }
    head.len() + tail.find(|letter| !is_inside(letter)).unwrap_or(tail.len())
}

fn kind_of(text: &str, span: Span) -> Outcome<Kind> {
    let Some(first) = text.chars().next() else {
        return Ok(Kind::End);
    };

    match first {
        '@' | '%' if is_symbol(text) => Ok(Kind::Symbol),
        '@' | '%' => {
            let message = format!(
                "`{text}` is no symbol: a name as in C must follow the `@` or `%`, or a number the `%`"
            );
            fail(Code::Syntax, span, message)
        }
        // As in the course's tools, a number wraps around to 32 bits.
        '-' | '0'..='9' => match text.parse::<i64>() {
            Ok(number) => Ok(Kind::Number(number as i32)),
            Err(_) => fail(
                Code::BadLiteral,
                span,
                format!("`{text}` is not a decimal integer of 32 bits"),
            ),
        },
        'a'..='z' | 'A'..='Z' | '_' => Ok(Kind::Word),
        _ if first.is_ascii_graphic() => Ok(Kind::Punctuation),
        _ => {
            let message = format!(
                "the character U+{:04X} has no meaning in Koopa IR",
                u32::from(first)
            );
            fail(Code::BadCharacter, span, message)
        }
    }
}

fn is_symbol(text: &str) -> bool {
    let (sigil, name) = text.split_at(1);
    match name.as_bytes() {
        [] | [b'0', _, ..] => false,
        digits @ [b'0'..=b'9', ..] => sigil == "%" && digits.iter().all(u8::is_ascii_digit),
        letters => letters
            .iter()
            .all(|&letter| letter.is_ascii_alphanumeric() || letter == b'_'),
    }
}
