//! The tokens of a textbook grammar.
//!
//! Spaces separate symbols. A run without spaces is split at the longest names of nonterminals,
//! and at punctuation:
//!
//! ```text
//! aAd    →   a A d
//! +TE'   →   + T E'
//! (id)   →   ( id )
//! ```
//!
//! So the text is read twice. The first pass only finds the heads of the rules.

use glassc_syntax::FileRange;

use super::names::{Names, is_letter, is_prime, plain};
use crate::languages::grammar::tree::{Kind, Token};

/// A longer head is no name, and a longer `<…>` or quotation is not one symbol.
pub(super) const MAX_NAME_BYTES: usize = 200;

const ARROWS: [&str; 9] = ["→", "-->", "->", "::=", "⟶", "∷=", "⩴", "—>", "➔"];

/// The signs of several characters that stay one terminal. A longer one comes before its prefix.
const OPERATORS: [&str; 25] = [
    "===", "...", "<<=", ">>=", ":=", "==", "!=", "<=", ">=", "<>", "&&", "||", "++", "--", "<<",
    ">>", "+=", "-=", "*=", "/=", "%=", "**", "=>", "::", "..",
];

pub(super) fn tokenize(text: &str) -> Vec<Token> {
    let unsplit = tokens_with(text, &Names::default());
    let starts_line = |token: &Token| text[token.range].contains(['\n', '\r']);

    let mut names = Names::default();
    for head in unsplit
        .split(starts_line)
        .filter_map(|line| head_of(text, line))
    {
        names.insert(&text[head]);
    }
    tokens_with(text, &names)
}

/// The name before the first arrow of a line. It may hold hyphens, as `if-statement` does.
fn head_of(text: &str, line: &[Token]) -> Option<FileRange> {
    let arrow = line.iter().position(|token| token.kind == Kind::Arrow)?;
    let first = line[..arrow]
        .iter()
        .position(|token| !token.kind.is_trivia())?;
    let last = line[..arrow]
        .iter()
        .rposition(|token| !token.kind.is_trivia())?;

    let fits = |token: &Token| token.kind == Kind::Name || &text[token.range] == "-";
    let is_name = line[first].kind == Kind::Name && line[first..=last].iter().all(fits);
    let range = line[first].range.cover(line[last].range);
    (is_name && range.bytes().len() <= MAX_NAME_BYTES).then_some(range)
}

fn tokens_with(text: &str, names: &Names) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut start = 0;
    let mut is_line_start = true;

    while start < text.len() {
        let rest = &text[start..];
        let margin = is_line_start.then(|| margin_token(rest)).flatten();
        let (kind, length) = margin.unwrap_or_else(|| next_token(rest, names));

        let range = FileRange::new(start as u32, (start + length) as u32);
        is_line_start =
            kind == Kind::Whitespace && (is_line_start || text[range].contains(['\n', '\r']));
        tokens.push(Token { kind, range });
        start += length;
    }
    tokens
}

/// What can only start a line: a `#` comment, or a rule's number as in `(1)`, `1)` or `1.`.
fn margin_token(rest: &str) -> Option<(Kind, usize)> {
    let line = &rest[..line_length(rest)];
    if line.starts_with('#') {
        return Some((Kind::Comment, line.len()));
    }

    let number = after_sign(line, "(").unwrap_or(line);
    let after_digits = number.trim_start_matches(|digit| plain(digit).is_ascii_digit());
    let rule = after_sign(after_digits, ")").or_else(|| after_sign(after_digits, "."))?;

    let has_arrow = rule
        .char_indices()
        .any(|(offset, _)| arrow_length(&rule[offset..]).is_some());
    (after_digits.len() < number.len() && has_arrow)
        .then_some((Kind::RuleNumber, line.len() - rule.len()))
}

/// The kind and the length of the token at the start of `rest`, which is not empty.
fn next_token(rest: &str, names: &Names) -> (Kind, usize) {
    let first = rest.chars().next().unwrap_or_default();
    let spaces = length_while(rest, |character| plain(character).is_whitespace());

    if spaces > 0 {
        (Kind::Whitespace, spaces)
    } else if rest.starts_with("//") {
        (Kind::Comment, line_length(rest))
    } else if let Some(comment) = rest.strip_prefix("/*") {
        match comment.find("*/") {
            Some(length) => (Kind::Comment, length + 4),
            None => (Kind::Unknown, rest.len()),
        }
    } else if let Some(length) = arrow_length(rest) {
        (Kind::Arrow, length)
    } else if let Some(length) = epsilon_length(rest) {
        (Kind::Epsilon, length)
    } else if let Some(length) = name_length(rest, names) {
        // The primes belong to the name even if no rule defines that, which is then reported.
        (Kind::Name, length + length_while(&rest[length..], is_prime))
    } else if let Some(length) = quotation_length(rest) {
        (Kind::String, length)
    } else if let Some(after) = OPERATORS.iter().find_map(|sign| after_sign(rest, sign)) {
        (Kind::Sign, rest.len() - after.len())
    } else if plain(first) == '|' {
        (Kind::Bar, first.len_utf8())
    } else {
        (Kind::Sign, first.len_utf8())
    }
}

fn arrow_length(rest: &str) -> Option<usize> {
    let after = ARROWS.iter().find_map(|arrow| after_sign(rest, arrow))?;
    Some(rest.len() - after.len())
}

fn epsilon_length(rest: &str) -> Option<usize> {
    let word = after_sign(rest, "epsilon").filter(|after| !after.starts_with(is_letter));
    let after = word.or_else(|| after_sign(rest, "ε"))?;
    Some(rest.len() - after.len())
}

/// A nonterminal, an `<angle name>`, or the letters up to the next nonterminal.
fn name_length(rest: &str, names: &Names) -> Option<usize> {
    if let Some(length) = names
        .longest_at(rest)
        .or_else(|| angle_name_length(rest, names))
    {
        return Some(length);
    }

    let mut letters = rest.char_indices();
    let end = letters.find(|&(offset, letter)| {
        !is_letter(letter) || names.longest_at(&rest[offset..]).is_some()
    });
    Some(end.map_or(rest.len(), |(offset, _)| offset)).filter(|&length| length > 0)
}

/// `<if statement>` is a name. `<S>` is not, if `S` is a nonterminal.
fn angle_name_length(rest: &str, names: &Names) -> Option<usize> {
    let inside = after_sign(rest, "<").filter(|inside| inside.starts_with(is_letter))?;
    let inside_start = rest.len() - inside.len();

    let fits = |letter| is_letter(letter) || is_prime(letter) || matches!(letter, ' ' | '-' | '.');
    let length = length_while(&inside[..inside.floor_char_boundary(MAX_NAME_BYTES)], fits);
    let name = &inside[..length];
    let after = after_sign(&inside[length..], ">")?;

    let is_name = !name.ends_with([' ', '-']) && !names.contains(name);
    is_name.then_some(inside_start + inside.len() - after.len())
}

/// `'|'` or `"if"`, with no space inside.
fn quotation_length(rest: &str) -> Option<usize> {
    let mut characters = rest.char_indices();
    let quote = characters.next().map(|(_, first)| plain(first))?;
    if quote != '\'' && quote != '"' {
        return None;
    }

    let mut inside =
        characters.take_while(|&(offset, next)| offset < MAX_NAME_BYTES && !next.is_whitespace());
    let (offset, closing) = inside.find(|&(_, next)| plain(next) == quote)?;
    Some(offset + closing.len_utf8())
}

/// What follows `sign` at the start of `text`. The sign may be in full width.
fn after_sign<'t>(text: &'t str, sign: &str) -> Option<&'t str> {
    let mut characters = text.chars();
    let is_there = sign
        .chars()
        .all(|wanted| characters.next().map(plain) == Some(wanted));
    is_there.then_some(characters.as_str())
}

fn length_while(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(belongs).len()
}

fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}
