//! Completion in a textbook grammar: its symbols, and `ε`.
//!
//! Most symbols are one letter, and Enter after one must start a line. So there is no list while
//! the typed letters are a symbol that the grammar has elsewhere.

use glassc_syntax::FileRange;
use rustc_hash::FxHashSet;

use super::names::{is_letter, is_prime};
use crate::ide::completion::{Completions, Item};
use crate::ide::outline::Kind as Icon;
use crate::languages::grammar::GrammarFile;
use crate::languages::grammar::completion::{item, ranked, symbols};
use crate::languages::grammar::tree::Kind;

/// `ε` is offered from so many letters of `epsilon` on, since `e` may well be a terminal.
const LETTERS_FOR_EPSILON: usize = 2;

pub(super) fn completions(file: GrammarFile, offset: u32) -> Option<Completions> {
    let text = file.text();
    let mut tokens = file.tree().tokens();
    let current = tokens.find(|token| token.range.end >= offset)?;
    if matches!(current.kind, Kind::Comment | Kind::String | Kind::Unknown) {
        return None;
    }

    let before =
        text[..offset as usize].trim_end_matches(|letter| is_letter(letter) || is_prime(letter));
    let start = before.strip_suffix('<').unwrap_or(before).len();
    let range = FileRange::new(start as u32, offset);
    let typed = &text[range];

    // The unfinished word is a terminal of the grammar too, but only here.
    let reading = file.reading();
    let elsewhere = reading
        .mentions
        .iter()
        .filter(|mention| !mention.range.touches(offset));
    let known: FxHashSet<&str> = elsewhere
        .map(|mention| reading[mention.symbol].name.as_str())
        .collect();

    let mut items = symbols(file, |symbol| known.contains(symbol.name.as_str()));
    items.retain(|candidate| {
        candidate
            .label
            .trim_start_matches('<')
            .starts_with(typed.trim_start_matches('<'))
    });
    if typed.is_empty() || typed.len() >= LETTERS_FOR_EPSILON && "epsilon".starts_with(typed) {
        items.push(Item {
            snippet: Some("ε".into()),
            ..item("epsilon", Icon::Keyword, "ε, the empty string")
        });
    }
    if known.contains(typed) {
        items.clear();
    }

    Some(Completions {
        is_incomplete: true,
        ..ranked(text, range, items)
    })
}
