//! Lines up text in columns. A CJK character is two columns wide.

use glassc_syntax::FileRange;
use unicode_width::UnicodeWidthStr;

use super::{Line, Output};

/// A longer cell sticks out of its column, and does not make the column wider.
const MAX_CELL_WIDTH: usize = 64;

/// `text`, with spaces up to `width` columns.
pub(crate) fn padded(text: &str, width: usize) -> String {
    let spaces = " ".repeat(width.saturating_sub(text.width()));
    format!("{text}{spaces}")
}

/// The width of a column of these texts. Those wider than `max` stick out of it.
pub(crate) fn column_width<'a>(texts: impl IntoIterator<Item = &'a String>, max: usize) -> usize {
    let widths = texts.into_iter().map(|text| text.width());
    widths.filter(|&width| width <= max).max().unwrap_or(0)
}

/// Rows of `N` cells each.
pub(crate) struct Table<const N: usize> {
    rows: Vec<Row<N>>,
}

struct Row<const N: usize> {
    cells: [String; N],
    /// Where the row comes from. Its text is not used.
    links: Line,
}

impl<const N: usize> Table<N> {
    pub(crate) fn new() -> Self {
        Self { rows: Vec::new() }
    }

    pub(crate) fn with_header(titles: [&str; N]) -> Self {
        let mut table = Self::new();
        table.push(titles.map(String::from), None);
        table
    }

    pub(crate) fn push(&mut self, cells: [String; N], source: Option<FileRange>) {
        self.push_linked(cells, Line::new("", source));
    }

    /// Adds a row that comes from the same places as the line `links`.
    pub(crate) fn push_linked(&mut self, cells: [String; N], links: Line) {
        self.rows.push(Row { cells, links });
    }

    /// Adds one line for each row. A column that is empty takes no room.
    pub(crate) fn write(self, output: &mut Output) {
        let widths: [usize; N] = std::array::from_fn(|column| {
            let cells = self.rows.iter().map(|row| &row.cells[column]);
            column_width(cells, MAX_CELL_WIDTH)
        });

        for row in self.rows {
            let mut text = String::new();
            for (cell, width) in row.cells.iter().zip(widths) {
                if width > 0 || !cell.is_empty() {
                    text += "  ";
                    text += &padded(cell, width);
                }
            }

            output
                .lines
                .push(row.links.with_text(text.trim_end().into()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Output, Table};

    #[test]
    fn cells_line_up_by_their_width_on_the_screen() {
        let mut table = Table::with_header(["name", "", "gets"]);
        table.push(["总和值", "", "a0"].map(String::from), None);

        let mut output = Output::default();
        table.write(&mut output);

        let texts: Vec<_> = output.lines.iter().map(|line| &line.text).collect();
        assert_eq!(texts, ["  name    gets", "  总和值  a0"]);
    }
}
