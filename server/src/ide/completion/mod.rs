//! Completion: the names that can be typed at the cursor, the best first.
//!
//! ```text
//! int main() {
//!     puti|          offers `putint`, and inserts `putint(`
//! ```
//!
//! 1. `offer` looks at the cursor, and gathers each `candidate`. In a preprocessor line they come
//!    from `directives`. In code, `position` says what may stand there, and they come from `names`,
//!    `keywords` and `templates`. In an initialiser, `designators` finds the struct.
//! 2. `ranking` drops those that do not match the letters typed, and sorts the rest.
//! 3. `item` describes the best ones, and says what each inserts.
//!
//! In a half-typed macro call, `macro_arguments` first makes a text that these steps can read.

mod candidate;
mod designators;
mod directives;
mod item;
mod keywords;
mod macro_arguments;
mod names;
mod offer;
mod position;
mod ranking;
mod templates;
#[cfg(test)]
mod tests;

use glassc_syntax::{Edit, FileRange, Name};

pub(crate) use self::item::Item;
use self::offer::Offer;
use self::position::Position;
use super::File;

/// With more candidates than this, the editor is told to ask again after the next letter.
const MAX_ITEMS: usize = 200;

pub(crate) struct Completions {
    /// The letters that an item replaces.
    pub(crate) range: FileRange,
    /// The best first.
    pub(crate) items: Vec<Item>,
    /// Whether the editor must ask again after the next letter, and not only filter this list.
    pub(crate) is_incomplete: bool,
    /// An edit that goes with any of the items.
    pub(crate) also: Option<Edit>,
}

pub(crate) fn complete(file: File, offset: u32) -> Option<Completions> {
    let Some(text) = macro_arguments::text_without_calls(file, offset) else {
        return complete_as_parsed(file, offset);
    };

    let (db, unit) = file.unit.trial(file.db, text.into());
    complete_as_parsed(
        File {
            db: &db,
            unit,
            ..file
        },
        offset,
    )
}

fn complete_as_parsed(file: File, offset: u32) -> Option<Completions> {
    let offer = Offer::at(file, offset)?;
    let typed = &file.text()[offer.range];
    let mut ranked = ranking::rank(file, &offer, typed);

    // Enter after `else` must start a line, and not accept a suggestion. So the list is empty once
    // the word is whole, and the editor has to ask again up to its last letter.
    let mut last_words = keywords::ENDING_LINES.iter();
    let may_end_line = !typed.is_empty() && last_words.any(|word| word.starts_with(typed));
    let is_incomplete = offer.may_grow || may_end_line || ranked.len() > MAX_ITEMS;
    if keywords::ENDING_LINES.contains(&typed) {
        ranked.clear();
    }

    let best = ranked.into_iter().take(MAX_ITEMS);
    let items = best
        .map(|candidate| Item::new(file, &offer, candidate))
        .collect();
    Some(Completions {
        range: offer.range,
        items,
        is_incomplete,
        also: offer.also,
    })
}

/// The names that could stand in the place of the word at `offset`.
pub(crate) fn names_at(file: File, offset: u32) -> Vec<Name> {
    let anchor = file.token_before(offset);
    let Some(position) = Position::after(file, anchor.as_ref(), offset) else {
        return Vec::new();
    };

    let candidates = names::fitting(file, &position, anchor.as_ref(), offset);
    candidates
        .into_iter()
        .map(|candidate| candidate.name)
        .collect()
}
