//! Sets as text. In a large function they are cut short, or a view would grow with the square of its size.

use std::cell::Cell;
use std::fmt::{Display, Write};

use glassc_backend::ir::Function;
use unicode_width::UnicodeWidthStr;

use crate::views::Output;

/// About how many members a view may print for each set that it has per instruction.
const MEMBERS_IN_ALL: usize = 200_000;

pub(super) struct SetWriter {
    pub(super) limit: usize,
    has_cut: Cell<bool>,
}

impl SetWriter {
    pub(super) fn new(function: &Function) -> Self {
        Self {
            limit: (MEMBERS_IN_ALL / function.size()).clamp(4, 100),
            has_cut: Cell::new(false),
        }
    }

    pub(super) fn write<T: Display>(&self, members: impl IntoIterator<Item = T>) -> String {
        self.write_some(members, false)
    }

    /// `has_more` if the set has members beyond these.
    pub(super) fn write_some<T: Display>(
        &self,
        members: impl IntoIterator<Item = T>,
        has_more: bool,
    ) -> String {
        let (mut text, mut members) = (String::from("{"), members.into_iter());
        let mut separator = "";
        for member in members.by_ref().take(self.limit) {
            _ = write!(text, "{}{member}", std::mem::replace(&mut separator, ", "));
        }
        if has_more || members.next().is_some() {
            self.has_cut.set(true);
            _ = write!(text, "{separator}…");
        }
        text + "}"
    }

    /// Says what the ellipses mean, if there are any.
    pub(super) fn explain_cuts(&self, output: &mut Output) {
        if self.has_cut.get() {
            output.push("", None);
            output.push(
                format!(
                    "; A set that ends in … is cut short: at most {} members are shown.",
                    self.limit
                ),
                None,
            );
        }
    }
}

/// `text`, with spaces up to `width` columns.
pub(super) fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// The width of a column of these texts. A few very long ones may stick out of it.
pub(super) fn column_width<'a>(texts: impl IntoIterator<Item = &'a String>, most: usize) -> usize {
    texts
        .into_iter()
        .map(|text| text.width())
        .filter(|&width| width <= most)
        .max()
        .unwrap_or(0)
}
