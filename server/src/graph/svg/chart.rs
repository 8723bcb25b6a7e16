//! Draws a chart: its listing on the left, and a column for each bar.

use super::{Picture, text};
use crate::graph::geometry::{ROW_HEIGHT, at, text_width};
use crate::graph::style::{INK, OUTLINE, Paint};
use crate::graph::{Bar, Chart};

const BAR_WIDTH: f64 = 12.0;
const COLUMN_GAP: f64 = 10.0;
/// The headings of the bars stand above the first row.
const TOP: f64 = 2.25 * ROW_HEIGHT;

pub(super) fn draw(chart: &Chart) -> Picture {
    let attributes = format!("class=\"caption\" fill=\"{INK}\"");
    let mut elements = String::new();
    for (number, row) in chart.rows.iter().enumerate() {
        let middle = TOP + ROW_HEIGHT * (number as f64 + 0.5);
        elements += &text::draw(&attributes, at(0.0, middle), row);
    }

    let mut right = widest(&chart.rows);
    for bar in &chart.bars {
        let width = widest(&bar.heading).max(BAR_WIDTH);
        let middle = right + COLUMN_GAP + width / 2.0;
        elements += &draw_heading(bar, middle);
        elements += &draw_bar(bar, middle);
        right += COLUMN_GAP + width;
    }

    Picture {
        elements: stripes(chart.rows.len(), right) + &elements,
        size: at(right, TOP + ROW_HEIGHT * chart.rows.len() as f64),
    }
}

fn widest(texts: &[String]) -> f64 {
    let widths = texts.iter().map(|text| text_width(text));
    widths.fold(0.0, f64::max)
}

/// Every second row is shaded, to lead the eye from the listing to the bars.
fn stripes(row_count: usize, width: f64) -> String {
    let stripe = |row: usize| {
        let y = TOP + ROW_HEIGHT * row as f64;
        format!(
            "<rect y=\"{y:.1}\" width=\"{width:.1}\" height=\"{ROW_HEIGHT}\" fill=\"#808080\" \
             fill-opacity=\"0.08\"/>\n"
        )
    };
    (0..row_count).step_by(2).map(stripe).collect()
}

fn draw_heading(bar: &Bar, middle: f64) -> String {
    let line = |number: usize, weight: &str| {
        let attributes = format!(
            "class=\"caption\" fill=\"{INK}\" font-weight=\"{weight}\" text-anchor=\"middle\""
        );
        let place = at(middle, ROW_HEIGHT * (number as f64 + 0.5));
        text::draw(&attributes, place, &bar.heading[number])
    };
    line(0, "bold") + &line(1, "normal")
}

/// One rectangle for each run of covered half rows.
fn draw_bar(bar: &Bar, middle: f64) -> String {
    let Paint { colour, opacity } = bar.tint.paint();
    let x = middle - BAR_WIDTH / 2.0;
    let covers = bar.covers.iter();
    let halves: Vec<_> = covers.flat_map(|it| [it.upper, it.lower]).collect();

    let mut elements = String::new();
    let mut y = TOP;
    for run in halves.chunk_by(|half, next| half == next) {
        let height = ROW_HEIGHT / 2.0 * run.len() as f64;
        if run[0] {
            elements += &format!(
                "<rect class=\"bar\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{BAR_WIDTH}\" \
                 height=\"{height:.1}\" rx=\"4\" fill=\"{colour}\" fill-opacity=\"{opacity:.2}\" \
                 stroke=\"{OUTLINE}\"/>\n"
            );
        }
        y += height;
    }
    elements
}
