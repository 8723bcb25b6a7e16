//! Splits a text into statements, and those into tokens. Any text can be split.
//!
//! A line break or a `;` ends a statement. `#` and `//` start a comment, and so does `/*`.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// A mnemonic, a directive, a register or a symbol.
    Name,
    /// What starts with a digit. That includes `1f`, which names a numeric label.
    Number,
    /// With its quotes. The last quote is missing if the line ends first.
    String,
    Character,
    Punctuation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// An offset in bytes.
    pub start: usize,
}

/// `loop: addi a0, a0, -1`. It has a label, or tokens, or both.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement<'a> {
    /// Without their colons.
    pub labels: Vec<Token<'a>>,
    pub tokens: Vec<Token<'a>>,
    /// The first line is 0.
    pub line: u32,
}

/// The iterator that [`statements`] returns.
#[derive(Clone, Debug)]
pub struct Statements<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
}

const PAIRS: [&str; 9] = ["<<", ">>", "<=", ">=", "==", "!=", "<>", "&&", "||"];
const BYTE_ORDER_MARK: char = '\u{feff}';

pub fn statements(text: &str) -> Statements<'_> {
    Statements {
        text,
        offset: 0,
        line: 0,
    }
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// The name of the symbol that it spells. An unusual name is written in quotes.
    pub fn symbol(&self) -> Option<&'a str> {
        match self.kind {
            TokenKind::Name => Some(self.text),
            TokenKind::String => self.text[1..]
                .strip_suffix('"')
                .filter(|name| !name.is_empty()),
            _ => None,
        }
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    fn next(&mut self) -> Option<Statement<'a>> {
        while self.offset < self.text.len() {
            let statement = self.statement();
            if !statement.labels.is_empty() || !statement.tokens.is_empty() {
                return Some(statement);
            }
        }
        None
    }
}

impl<'a> Statements<'a> {
    /// Reads up to the directive that closes a block. Returns the text before it, and the directive.
    pub(super) fn block(
        &mut self,
        openers: &[&str],
        closers: &[&str],
    ) -> Option<(&'a str, &'a str)> {
        let (text, start) = (self.text, self.offset);
        let mut depth = 0;

        for statement in self {
            let Some(first) = statement.tokens.first() else {
                continue;
            };
            let is_among = |words: &[&str]| {
                words
                    .iter()
                    .any(|word| word.eq_ignore_ascii_case(first.text))
            };

            if is_among(openers) {
                depth += 1;
            } else if is_among(closers) {
                if depth == 0 {
                    return Some((&text[start..first.start], first.text));
                }
                depth -= 1;
            }
        }
        None
    }

    fn statement(&mut self) -> Statement<'a> {
        let mut statement = Statement {
            line: self.line,
            ..Statement::default()
        };

        while let Some(token) = self.token() {
            if statement.tokens.is_empty() {
                statement.line = self.line;
            }

            match statement.tokens[..] {
                [label] if token.text == ":" && label.kind != TokenKind::Punctuation => {
                    statement.labels.push(label);
                    statement.tokens.clear();
                }
                _ => statement.tokens.push(token),
            }
        }
        statement
    }

    /// At the end of a statement, this passes what ends it, and gives `None`.
    fn token(&mut self) -> Option<Token<'a>> {
        self.skip_blanks();
        let (start, rest) = (self.offset, &self.text[self.offset..]);

        let first = rest.chars().next()?;
        let name_length = || rest.find(|next| !is_in_name(next)).unwrap_or(rest.len());
        let (kind, length) = match first {
            '\n' | ';' => {
                self.offset += 1;
                self.line += u32::from(first == '\n');
                return None;
            }
            '"' => (TokenKind::String, string_length(rest)),
            '\'' => (TokenKind::Character, character_length(rest)),
            '0'..='9' => (TokenKind::Number, name_length()),
            _ if is_in_name(first) => (TokenKind::Name, name_length()),
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => (TokenKind::Punctuation, 2),
            _ => (TokenKind::Punctuation, first.len_utf8()),
        };

        self.offset += length;
        Some(Token {
            kind,
            text: &rest[..length],
            start,
        })
    }

    fn skip_blanks(&mut self) {
        loop {
            let mut rest = self.text[self.offset..].trim_start_matches(is_blank);

            let is_block_comment = rest.starts_with("/*");
            if is_block_comment {
                let (comment, after) = rest[2..].split_once("*/").unwrap_or((rest, ""));
                self.line += comment.matches('\n').count() as u32;
                rest = after;
            } else if rest.starts_with('#') || rest.starts_with("//") {
                rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
            }

            self.offset = self.text.len() - rest.len();
            if !is_block_comment {
                return;
            }
        }
    }
}

fn is_blank(character: char) -> bool {
    character != '\n' && (character.is_whitespace() || character == BYTE_ORDER_MARK)
}

/// Most characters beyond ASCII count as letters, but not the punctuation of Chinese text.
pub(super) fn is_in_name(character: char) -> bool {
    match character {
        '_' | '.' | '$' => true,
        '\0'..='\x7f' => character.is_ascii_alphanumeric(),
        '\u{3000}'..='\u{3003}' | '\u{ff01}'..='\u{ff20}' => false,
        _ => !is_blank(character),
    }
}

fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (offset, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' => return text[..offset].trim_end_matches('\r').len(),
            b'"' if !is_escaped => return offset + 1,
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    text.len()
}

/// GNU as needs no closing quote: `'a` is `'a'`.
fn character_length(text: &str) -> usize {
    let is_escape = text[1..].starts_with('\\');
    let mut rest = &text[1 + usize::from(is_escape)..];
    rest = rest
        .strip_prefix(|character| character != '\n')
        .unwrap_or(rest);

    if is_escape {
        rest = rest.trim_start_matches(|digit: char| digit.is_ascii_hexdigit());
    }
    text.len() - rest.strip_prefix('\'').unwrap_or(rest).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Vec<String> {
        let describe = |statement: Statement| {
            let labels = statement
                .labels
                .iter()
                .map(|label| format!("{}:", label.text));
            let tokens = statement.tokens.iter().map(|token| token.text.to_owned());
            format!(
                "{} {}",
                statement.line,
                labels.chain(tokens).collect::<Vec<_>>().join(" ")
            )
        };
        statements(text).map(describe).collect()
    }

    #[test]
    fn comments_and_separators_count_only_outside_quotes() {
        let text = "\u{feff}a: 1: li a0,'#' # 注释\r\n/* x\ny */ .ascii \"a;\\\"#\"; ret // z";
        assert_eq!(
            split(text),
            ["0 a: 1: li a0 , '#'", "2 .ascii \"a;\\\"#\"", "2 ret"]
        );
    }

    #[test]
    fn an_open_string_ends_with_its_line() {
        assert_eq!(split(".ascii \"a\r\nret"), ["0 .ascii \"a", "1 ret"]);
    }
}
