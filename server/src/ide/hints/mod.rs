//! Inlay hints: short notes that the editor shows inside the text.
//!
//! ```text
//! int a[N * 2 ‹= 16›] ‹→ sp+8›;
//! ```
//!
//! Each kind of hint is one function in a table below. It looks at one `subject`, which is a
//! function or a declaration, and adds to a list of `hint`s. Only the items in the requested range
//! are looked at, and only the kinds that are switched on.

mod code;
mod constants;
mod conversions;
mod hint;
mod parameters;
mod subject;
#[cfg(test)]
mod tests;

use glassc_hir::Item;
use glassc_syntax::FileRange;

pub(crate) use self::hint::{Hint, Padding};
use self::subject::Subject;
use super::File;
use crate::config::HintKind;

type AddHints = fn(&Subject, &mut Vec<Hint>);

/// The kinds that read an item's text. Hints at one place appear in the order of these two tables.
const TEXT_KINDS: [(HintKind, AddHints); 3] = [
    (HintKind::Parameters, parameters::add),
    (HintKind::Constants, constants::add),
    (HintKind::Conversions, conversions::add),
];

/// The kinds that read a function's code, of which each nested function has its own.
const CODE_KINDS: [(HintKind, AddHints); 4] = [
    (HintKind::Locations, code::add_locations),
    (HintKind::Functions, code::add_function_cost),
    (HintKind::Live, code::add_live_variables),
    (HintKind::Remarks, code::add_remarks),
];

/// The hints in `range`, in the order of the text.
pub(crate) fn hints(file: File, range: FileRange) -> Vec<Hint> {
    let mut hints = Vec::new();
    for item in items_in(file, range) {
        add(&Subject::new(file, item), &TEXT_KINDS, &mut hints);

        let nested = glassc_hir::nested_functions(file.db, item).iter().copied();
        for function in std::iter::once(item).chain(nested) {
            add(&Subject::new(file, function), &CODE_KINDS, &mut hints);
        }
    }

    hints.retain(|hint| range.touches(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    hints
}

fn add(subject: &Subject, kinds: &[(HintKind, AddHints)], hints: &mut Vec<Hint>) {
    for &(kind, add_hints) in kinds {
        if subject.file.settings.shows(kind) {
            add_hints(subject, hints);
        }
    }
}

/// The file's own items that may have a hint in `range`.
fn items_in(file: File<'_>, range: FileRange) -> impl Iterator<Item = Item<'_>> {
    let parse = file.parse();
    let item_before = |offset| parse.item_before(parse.tree_offset(offset));
    let first = item_before(range.start).unwrap_or(0);
    let end = item_before(range.end).map_or(0, |last| last + 1);

    // A hint may stand at the end of the item's last line.
    let reaches_range = move |item: &Item| {
        let text = file.text();
        let last_line = text.line_of(item.span(file.db).range.end);
        text.line(last_line).end >= range.start
    };

    let items = file.items()[first..end].iter().copied();
    items.filter(move |item| !item.in_header(file.db) && reaches_range(item))
}
