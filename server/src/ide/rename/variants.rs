//! Changes to a copy that make the compiler look at what it would pass over. None of them moves any
//! other text.
//!
//! ```text
//! #ifdef TRACE          →   #if 1
//! assert(size > 0);     →         (size > 0);
//! ```

use std::collections::BTreeMap;
use std::sync::Arc;

use super::project::Scanned;
use super::source::{Change, Spot};
use crate::ide::scan::Condition;

/// Makes each `#if` that tests one of `conditions` go that way. Where two disagree, the first
/// holds.
pub(super) fn forcing(conditions: &[Condition], files: &[Arc<Scanned>]) -> Vec<Change> {
    let outcomes: BTreeMap<_, _> = conditions
        .iter()
        .rev()
        .map(|condition| (&condition.test, condition.holds))
        .collect();

    let mut changes = Vec::new();
    for file in files {
        for choice in file.scan.choices() {
            let Some(&holds) = outcomes.get(&choice.condition.test) else {
                continue;
            };

            let keyword = if choice.is_first { "#if" } else { "#elif" };
            let is_chosen = u8::from(holds == choice.condition.holds);
            let directive = format!("{keyword} {is_chosen}");

            let mut change = blank(file, file.spot(choice.directive));
            if directive.len() <= change.text.len() {
                change.text.replace_range(..directive.len(), &directive);
                changes.push(change);
            }
        }
    }
    changes
}

/// Puts spaces in the place of `spot`. Without its macro's name, a call is an expression in
/// parentheses.
pub(super) fn blank(file: &Scanned, spot: Spot) -> Change {
    let bytes = file.scan.text()[spot.range].bytes();
    let text = bytes
        .map(|byte| match byte {
            b'\n' | b'\r' => char::from(byte),
            _ => ' ',
        })
        .collect();
    Change { spot, text }
}
