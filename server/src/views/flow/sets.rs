//! Writes sets as text, such as `{a, b, c}`.
//!
//! A function of n instructions can have a set of n members at each of them. So in a large
//! function the sets are cut short, as in `{a, b, …}`.

use std::cell::Cell;
use std::fmt::{Display, Write};

use glassc_backend::ir::Function;
use unicode_width::UnicodeWidthStr;

use crate::views::{Line, Output};

/// About how many members a view may print in all, if it has one set for each instruction.
const MEMBERS_IN_ALL: usize = 200_000;
const MIN_LIMIT: usize = 4;
const MAX_LIMIT: usize = 100;
/// In a box, a set is wrapped to about this many columns.
const WRAP_WIDTH: usize = 52;
const PACKED_WIDTH: usize = 36;

pub(super) struct SetWriter {
    /// How many members of a set are shown.
    pub(super) limit: usize,
    has_cut: Cell<bool>,
}

impl SetWriter {
    pub(super) fn new(function: &Function) -> Self {
        Self::for_size(function.size())
    }

    /// For a view that writes about `size` sets.
    pub(super) fn for_size(size: usize) -> Self {
        Self {
            limit: (MEMBERS_IN_ALL / size).clamp(MIN_LIMIT, MAX_LIMIT),
            has_cut: Cell::new(false),
        }
    }

    pub(super) fn write<T: Display>(&self, members: impl IntoIterator<Item = T>) -> String {
        let mut members = members.into_iter();
        let mut text = String::from("{");
        let mut separator = "";

        for member in members.by_ref().take(self.limit) {
            write!(text, "{separator}{member}").expect("a string takes any text");
            separator = ", ";
        }

        if members.next().is_some() {
            self.has_cut.set(true);
            text += separator;
            text += "…";
        }
        text + "}"
    }

    /// Says what `…` means, if any set was cut short.
    pub(super) fn explain_cuts(&self, output: &mut Output) {
        if self.has_cut.get() {
            let limit = self.limit;
            output.start_paragraph(format!(
                "; A set that ends in … is cut short: at most {limit} members are shown."
            ));
        }
    }
}

/// Breaks each set between its members, and lines up the later rows under the first member.
pub(super) fn wrapped(sets: &[String]) -> Vec<Line> {
    let mut rows = Vec::new();
    for set in sets {
        let indent = " ".repeat(set.find('{').map_or(0, |brace| brace + 1));
        let mut members = set.split_inclusive(", ");
        let mut row = members.next().unwrap_or_default().to_owned();

        for member in members {
            if row.width() + member.width() > WRAP_WIDTH {
                rows.push(Line::new(row.trim_end(), None));
                row.clone_from(&indent);
            }
            row += member;
        }
        rows.push(Line::new(row.trim_end(), None));
    }
    rows
}

/// Short sets share one row.
pub(super) fn packed(sets: &[String]) -> Vec<String> {
    let together = sets.join("  ");
    if (1..=PACKED_WIDTH).contains(&together.width()) {
        vec![together]
    } else {
        sets.to_vec()
    }
}

#[cfg(test)]
mod tests {
    use super::wrapped;

    #[test]
    fn a_long_set_is_wrapped_under_its_first_member() {
        let set = "in   {first_long_name, second_long_name, third_long_name, x}";
        let rows: Vec<_> = wrapped(&[set.into()])
            .into_iter()
            .map(|row| row.text)
            .collect();
        assert_eq!(
            rows,
            [
                "in   {first_long_name, second_long_name,",
                "      third_long_name, x}"
            ]
        );
    }
}
