//! Warnings where a textbook grammar is probably not read as it was meant.
//!
//! Nothing in such a grammar is declared, so a slip gives another grammar and no error.
//!
//! ```text
//! S → A b            `A` looks like a nonterminal, but has no rule
//! S → a S b | ab     `ab` is one terminal
//! E → IF E THEN E    `THEN` is split at the nonterminal `E`
//! ```

use glassc_hir::Code;
use glassc_syntax::FileRange;
use rustc_hash::FxHashSet;

use super::names::is_letter;
use crate::codes::grammars::UNCLEAR_SYMBOL;
use crate::languages::Diagnostic;
use crate::languages::grammar::reading::{Class, Declared, Element, Origin, Reading};

pub(super) fn warnings(text: &str, reading: &Reading) -> Vec<Diagnostic> {
    let bodies = reading
        .alternatives
        .iter()
        .map(|alternative| &alternative.body);
    let touch = |left: &Element, right: &Element| {
        let is_word = |element: &Element| text[element.range].chars().all(is_letter);
        left.range.end == right.range.start && is_word(left) && is_word(right)
    };
    let words = bodies.flat_map(|body| body.chunk_by(touch));
    let mut warnings: Vec<Diagnostic> = words
        .filter_map(|word| split_word(text, reading, word))
        .collect();

    // The pieces of a split word get no warnings of their own.
    let split: Vec<FileRange> = warnings.iter().map(|warning| warning.range).collect();
    let is_piece = |range: FileRange| {
        let started = split.partition_point(|word| word.start <= range.start);
        split[..started]
            .last()
            .is_some_and(|word| word.contains(range))
    };

    let terminals = reading
        .symbols
        .iter()
        .filter(|symbol| symbol.class == Class::Token);
    let names: FxHashSet<&str> = terminals
        .clone()
        .map(|symbol| symbol.name.as_str())
        .collect();
    for terminal in
        terminals.filter(|symbol| symbol.origin == Origin::Name && !is_piece(symbol.range))
    {
        warnings.extend(missing_rule(terminal).or_else(|| joined_terminals(terminal, &names)));
    }
    warnings
}

/// A word in one case that is cut at a nonterminal, and leaves a terminal that looks like debris.
fn split_word(text: &str, reading: &Reading, word: &[Element]) -> Option<Diagnostic> {
    let [first, .., last] = word else {
        return None;
    };
    let range = first.range.cover(last.range);
    let whole = &text[range];

    let letters = whole.chars().filter(|&letter| letter != '_');
    let is_lower_case = letters.clone().all(char::is_lowercase);
    let is_upper_case = letters.clone().all(char::is_uppercase);
    let mut terminals = word
        .iter()
        .filter(|piece| reading[piece.symbol].class == Class::Token);

    // One capital that is left over is a nonterminal without a rule, as in `AB`.
    let is_debris =
        |piece: &Element| is_lower_case || is_upper_case && text[piece.range].chars().count() > 1;
    if !terminals.any(is_debris) {
        return None;
    }

    let pieces: Vec<&str> = word.iter().map(|piece| &text[piece.range]).collect();
    let message = format!(
        "`{whole}` is read as `{}`; write `'{whole}'` for one terminal, or put spaces between the symbols",
        pieces.join(" ")
    );
    Some(Diagnostic::new(UNCLEAR_SYMBOL, range, message))
}

/// By convention, a capital letter, a name with a prime and an `<angle name>` are nonterminals.
fn missing_rule(terminal: &Declared) -> Option<Diagnostic> {
    let name = &terminal.name;
    let mut letters = name.chars();
    let is_capital =
        letters.next().is_some_and(char::is_uppercase) && letters.all(char::is_numeric);
    if !is_capital && !name.starts_with('<') && !name.ends_with('\'') {
        return None;
    }

    let message = format!("`{name}` is undefined: it has no rule, so it is read as a terminal");
    Some(Diagnostic::warning(
        Code::Undeclared,
        terminal.range,
        message,
    ))
}

/// A terminal whose letters are all terminals too.
fn joined_terminals(terminal: &Declared, terminals: &FxHashSet<&str>) -> Option<Diagnostic> {
    let name = &terminal.name;
    let letters: Vec<String> = name.chars().map(String::from).collect();
    if letters.len() < 2
        || !letters
            .iter()
            .all(|letter| terminals.contains(letter.as_str()))
    {
        return None;
    }

    let message = format!(
        "`{name}` is read as one terminal; write `{}` for {} of them, or `'{name}'` for one",
        letters.join(" "),
        letters.len()
    );
    Some(Diagnostic::new(UNCLEAR_SYMBOL, terminal.range, message))
}
