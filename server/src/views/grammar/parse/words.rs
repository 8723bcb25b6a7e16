//! Reads a sample for a grammar that has no lexer. The sample then spells the terminals themselves.
//!
//! ```text
//! id + id      id+id      spaces are optional
//! aabb                    a word that is no terminal is split into terminals
//! x + 12                  or else it is the terminal that is called like `id` or like `num`
//! ```

use std::collections::BTreeSet;

use glassc_automata::context_free::Terminal;
use rustc_hash::FxHashMap;

use super::sample::{Token, place, printable};
use crate::suggestion;
use crate::views::grammar::context::Context;

/// A terminal stands for any name or number if a part of its own name is in the list.
const NAME_WORDS: &[&str] = &["id", "ident", "identifier", "name", "var", "variable"];
const INTEGER_WORDS: &[&str] = &[
    "num", "number", "integer", "digit", "digits", "const", "constant", "int", "float", "real",
];
const FRACTION_WORDS: &[&str] = &[
    "float", "real", "double", "num", "number", "const", "constant",
];

/// What a textbook writes for the end of the input, or for an empty one.
const END_MARKS: [&str; 3] = ["$", "#", "ε"];

struct Spellings {
    terminals: FxHashMap<String, Terminal>,
    /// The lengths in bytes that they have.
    lengths: BTreeSet<usize>,
    name: Option<Terminal>,
    integer: Option<Terminal>,
    fraction: Option<Terminal>,
}

pub(super) fn split(context: Context, text: &str) -> Result<Vec<Token>, String> {
    let spellings = Spellings::new(context);
    let mut tokens = Vec::new();

    let mut start = 0;
    while let Some(character) = text[start..].chars().next() {
        if let Some(found) = spellings.tokens_at(text, start) {
            start = found.last().map_or(text.len(), |token| token.range.end);
            tokens.extend(found);
        } else if character.is_whitespace() {
            start += character.len_utf8();
        } else if END_MARKS.contains(&text[start..].trim_end()) {
            break;
        } else {
            return Err(spellings.complain(text, start));
        }
    }
    Ok(tokens)
}

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn word_length(text: &str) -> usize {
    text.len() - text.trim_start_matches(is_word_part).len()
}

impl Spellings {
    fn new(context: Context) -> Self {
        let grammar = context.grammar;
        let own = || {
            grammar
                .terminals()
                .filter(|&terminal| terminal != Terminal::END)
        };

        let mut terminals = FxHashMap::default();
        for terminal in own() {
            terminals
                .extend(other_spelling(context, terminal).map(|spelling| (spelling, terminal)));
        }
        terminals.extend(own().map(|terminal| (grammar.name(terminal).to_owned(), terminal)));
        terminals.retain(|spelling, _| !spelling.is_empty());

        let called = |words: &[&str]| {
            let has_part = |terminal, word: &str| {
                let mut parts = grammar.name(terminal).split(['_', '-', '<', '>']);
                parts.any(|part| part.eq_ignore_ascii_case(word))
            };
            words
                .iter()
                .find_map(|word| own().find(|&terminal| has_part(terminal, word)))
        };

        Self {
            lengths: terminals.keys().map(String::len).collect(),
            terminals,
            name: called(NAME_WORDS),
            integer: called(INTEGER_WORDS),
            fraction: called(FRACTION_WORDS),
        }
    }

    fn tokens_at(&self, text: &str, start: usize) -> Option<Vec<Token>> {
        let ends_word = |token: &Token| {
            let (before, after) = text.split_at(token.range.end);
            !(before.ends_with(is_word_part) && after.starts_with(is_word_part))
        };
        if let Some(whole) = self.matches(text, start).find(ends_word) {
            return Some(vec![whole]);
        }

        let end = start + word_length(&text[start..]);
        if end == start {
            return None;
        }
        self.pieces(&text[..end], start)
            .or_else(|| Some(vec![self.name_or_number(text, start)?]))
    }

    /// The spellings that stand at `start`, from the longest.
    fn matches(&self, text: &str, start: usize) -> impl Iterator<Item = Token> {
        self.lengths.iter().rev().filter_map(move |length| {
            let range = start..start + length;
            let terminal = *self.terminals.get(text.get(range.clone())?)?;
            Some(Token { terminal, range })
        })
    }

    /// The rest of `text`, if longest matches use it up.
    fn pieces(&self, text: &str, mut start: usize) -> Option<Vec<Token>> {
        let mut tokens = Vec::new();
        while start < text.len() {
            let token = self.matches(text, start).next()?;
            start = token.range.end;
            tokens.push(token);
        }
        Some(tokens)
    }

    fn name_or_number(&self, text: &str, start: usize) -> Option<Token> {
        let is_digit = |character: char| character.is_ascii_digit();
        let mut end = start + word_length(&text[start..]);

        let terminal = if !text[start..].starts_with(is_digit) {
            self.name?
        } else if let Some(fraction) = text[end..]
            .strip_prefix('.')
            .filter(|rest| rest.starts_with(is_digit))
        {
            end += ".".len() + word_length(fraction);
            self.fraction?
        } else {
            self.integer?
        };
        Some(Token {
            terminal,
            range: start..end,
        })
    }

    fn complain(&self, text: &str, start: usize) -> String {
        let end = text.ceil_char_boundary(start + word_length(&text[start..]).max(1));
        let word = printable(&text[start..end]);
        let mut message = format!(
            "{}, `{word}` is no terminal of the grammar",
            place(text, start)
        );

        let sorted: BTreeSet<&str> = self.terminals.keys().map(String::as_str).collect();
        let similar = suggestion::closest(&word, sorted.into_iter());
        if let Some(similar) = similar.filter(|_| word.chars().count() > 1) {
            message += &format!("; did you mean `{similar}`?");
        }
        message
    }
}

/// `+` for `'+'`, and `<=` for a token whose name or alias is `"<="`.
fn other_spelling(context: Context, terminal: Terminal) -> Option<String> {
    let declared = context.declared(terminal)?;
    if let Some(code) = declared.character() {
        return Some(char::from(code).to_string());
    }

    let quoted = declared.alias.as_ref().unwrap_or(&declared.name);
    let inner = quoted
        .strip_prefix(['"', '\''])?
        .strip_suffix(['"', '\''])?;
    Some(inner.to_owned())
}
