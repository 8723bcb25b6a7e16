//! Completion of a grammar's symbols, and the ranking that all its completions share.

use glassc_syntax::FileRange;

use super::GrammarFile;
use super::hover::summary;
use super::outline::kind_of;
use super::reading::{Class, Declared, Origin};
use crate::ide::completion::{Completions, Item};
use crate::ide::fuzzy;
use crate::ide::outline::Kind;

/// With more candidates than this, the editor is told to ask again after the next letter.
const MAX_ITEMS: usize = 200;

pub(in crate::languages) fn item(label: &str, kind: Kind, detail: impl Into<String>) -> Item {
    Item {
        label: label.into(),
        kind,
        detail: Some(detail.into()).filter(|detail| !detail.is_empty()),
        documentation: None,
        snippet: None,
    }
}

/// The defined symbols that have names and are `wanted`.
pub(in crate::languages) fn symbols(
    file: GrammarFile,
    wanted: impl Fn(&Declared) -> bool,
) -> Vec<Item> {
    let symbols = file.reading().symbols.iter();
    symbols
        .filter(|symbol| {
            symbol.class != Class::Undefined && symbol.origin == Origin::Name && wanted(symbol)
        })
        .map(|symbol| {
            item(
                &symbol.name,
                kind_of(symbol),
                summary(file.notation(), symbol),
            )
        })
        .collect()
}

/// The candidates that fit the letters in `range`, the best first.
pub(in crate::languages) fn ranked(
    text: &str,
    range: FileRange,
    mut items: Vec<Item>,
) -> Completions {
    let typed = &text[range];
    items.retain(|item| fuzzy(typed, &item.label).is_some());
    items.sort_by_cached_key(|item| (item.label != typed, fuzzy(typed, &item.label)));

    let is_incomplete = items.len() > MAX_ITEMS;
    items.truncate(MAX_ITEMS);
    Completions {
        range,
        items,
        is_incomplete,
        also: None,
    }
}
