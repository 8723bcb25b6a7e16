//! Lists, and tables whose number of columns depends on the grammar.

use glassc_syntax::FileRange;
use unicode_width::UnicodeWidthStr;

use crate::views::Output;
use crate::views::columns::{column_width, padded};

/// A table with more columns is written as lists.
pub(super) const MAX_COLUMNS: usize = 48;
/// A longer cell sticks out of its column.
const MAX_CELL_WIDTH: usize = 64;
const LINE_WIDTH: usize = 100;

/// `1 state`, `2 states` or `no states`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// `a, b, c`, or `a, b, … 7 more` if there are more than `max`.
pub(super) fn listed<'a>(mut words: impl Iterator<Item = &'a str>, max: usize) -> String {
    let shown: Vec<&str> = words.by_ref().take(max).collect();
    match words.count() {
        0 => shown.join(", "),
        more => format!("{}, … {more} more", shown.join(", ")),
    }
}

/// Writes `label` and the words, with commas between them, on as many lines as they need.
pub(super) fn write_wrapped(
    label: &str,
    words: impl IntoIterator<Item = impl AsRef<str>>,
    source: Option<FileRange>,
    output: &mut Output,
) {
    let mut line = label.to_owned();
    let mut separator = "";

    for word in words {
        line += separator;
        if !separator.is_empty() && line.width() + word.as_ref().width() >= LINE_WIDTH {
            output.push(line, source);
            line = " ".repeat(label.width());
        }
        line += " ";
        line += word.as_ref();
        separator = ",";
    }
    output.push(line, source);
}

/// Says how many lines were left out, if any.
pub(super) fn write_rest(total: usize, shown: usize, output: &mut Output) {
    if total > shown {
        output.push(format!("  … {} more", total - shown), None);
    }
}

/// Rows with the same number of cells.
#[derive(Default)]
pub(super) struct Grid {
    rows: Vec<Row>,
}

struct Row {
    cells: Vec<String>,
    source: Option<FileRange>,
}

impl Grid {
    pub(super) fn push(
        &mut self,
        cells: impl IntoIterator<Item = String>,
        source: Option<FileRange>,
    ) {
        let cells = cells.into_iter().collect();
        self.rows.push(Row { cells, source });
    }

    pub(super) fn write(self, output: &mut Output) {
        let columns = self.rows.first().map_or(0, |row| row.cells.len());
        let width = |column| {
            column_width(
                self.rows.iter().map(|row| &row.cells[column]),
                MAX_CELL_WIDTH,
            )
        };
        let widths: Vec<usize> = (0..columns).map(width).collect();

        for row in &self.rows {
            let cells = row.cells.iter().zip(&widths);
            let text: String = cells
                .map(|(cell, &width)| format!("  {}", padded(cell, width)))
                .collect();
            output.push(text.trim_end(), row.source);
        }
    }
}
