//! Measures and draws a node: its outline, its tint, and its rows of text.

use std::ops::Range;

use super::text;
use crate::graph::geometry::{ROW_HEIGHT, Vector, at, text_width};
use crate::graph::style::{FACT_INK, INK, OUTLINE, PAPER, Paint, escape};
use crate::graph::{Node, Shape};

/// The room between the text of a box and its outline or a rule.
const PADDING: Vector = Vector { x: 9.0, y: 3.0 };
const MIN_BOX_WIDTH: f64 = 72.0;
const MIN_ELLIPSE_HEIGHT: f64 = 40.0;
const ELLIPSE_ROW_HEIGHT: f64 = ROW_HEIGHT - 2.0;
/// The room between the two outlines of a double circle, on both sides together.
const RING: Vector = Vector { x: 8.0, y: 8.0 };

impl Shape {
    pub(super) fn size(self, node: &Node) -> Vector {
        match self {
            Self::Box => box_size(node),
            Self::Circle => ellipse_size(node),
            Self::DoubleCircle => ellipse_size(node) + RING,
            Self::Bare => text_size(node, node.main_rows()) + PADDING * 2.0,
        }
    }

    pub(super) fn draw(self, node: &Node, centre: Vector, size: Vector) -> String {
        let content = match self {
            Self::Box => draw_box(node, centre, size),
            Self::Circle => draw_ellipse(node, centre, size),
            Self::DoubleCircle => {
                draw_untinted(node, &ellipse(centre, size))
                    + &draw_ellipse(node, centre, size - RING)
            }
            Self::Bare => draw_centred_rows(node, centre),
        };
        let id = escape(&node.id);
        format!("<g class=\"node\" data-node=\"{id}\">\n{content}</g>\n")
    }
}

fn text_size(node: &Node, rows: Range<usize>) -> Vector {
    let rows = &node.rows[rows];
    let widths = rows.iter().map(|row| text_width(&row.text));
    at(widths.fold(0.0, f64::max), ROW_HEIGHT * rows.len() as f64)
}

fn box_size(node: &Node) -> Vector {
    let main = main_size(node);
    if node.facts_beside == 0 {
        return main;
    }

    let side = text_size(node, node.side_rows()) + PADDING * 2.0;
    at(main.x + side.x, main.y.max(side.y))
}

/// The size of a box without the facts beside its code.
fn main_size(node: &Node) -> Vector {
    let rules = node.main_rows().filter(|&index| node.has_rule_above(index));
    let sections = rules.count() + 1;

    let padding = at(2.0 * PADDING.x, 2.0 * PADDING.y * sections as f64);
    let size = text_size(node, node.main_rows()) + padding;
    at(size.x.max(MIN_BOX_WIDTH), size.y)
}

/// An ellipse needs more room than its text, and is never narrower than a circle.
fn ellipse_size(node: &Node) -> Vector {
    let text = text_size(node, node.main_rows());
    let height = (text.y + 14.0).max(MIN_ELLIPSE_HEIGHT);
    let width = (text.x * 1.15 + 16.0).max(height);
    at(width, height)
}

fn draw_box(node: &Node, centre: Vector, size: Vector) -> String {
    let Vector { x, mut y } = centre - size * 0.5;
    let width = size.x;
    let height = size.y;
    let rectangle = format!(
        "rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"5\""
    );
    let mut elements = draw_outline(node, &rectangle);
    if node.facts_beside > 0 {
        elements += &draw_side(node, at(x + main_size(node).x, y), height);
    }

    y += PADDING.y;
    for index in node.main_rows() {
        if node.has_rule_above(index) {
            let length = main_size(node).x;
            elements += &draw_rule(at(x, y + PADDING.y), &format!("h{length:.1}"));
            y += 2.0 * PADDING.y;
        }

        let start = at(x + PADDING.x, y + ROW_HEIGHT / 2.0);
        elements += &draw_row(node, index, "start", start);
        y += ROW_HEIGHT;
    }
    elements
}

/// The column of facts, whose top left corner is `corner`.
fn draw_side(node: &Node, corner: Vector, height: f64) -> String {
    let mut elements = draw_rule(corner, &format!("v{height:.1}"));
    for (number, index) in node.side_rows().enumerate() {
        let start = corner + PADDING + at(0.0, ROW_HEIGHT * (number as f64 + 0.5));
        elements += &draw_row(node, index, "start", start);
    }
    elements
}

fn draw_ellipse(node: &Node, centre: Vector, size: Vector) -> String {
    draw_outline(node, &ellipse(centre, size)) + &draw_centred_rows(node, centre)
}

fn ellipse(centre: Vector, size: Vector) -> String {
    let radii = size * 0.5;
    format!(
        "ellipse cx=\"{:.1}\" cy=\"{:.1}\" rx=\"{:.1}\" ry=\"{:.1}\"",
        centre.x, centre.y, radii.x, radii.y
    )
}

fn draw_centred_rows(node: &Node, centre: Vector) -> String {
    let mut elements = String::new();
    let middle_row = (node.rows.len() as f64 - 1.0) / 2.0;
    for index in 0..node.rows.len() {
        let offset = ELLIPSE_ROW_HEIGHT * (index as f64 - middle_row);
        elements += &draw_row(node, index, "middle", centre + at(0.0, offset));
    }
    elements
}

/// `shape` is an element's name and geometry. The tint is the same shape again, drawn on top.
fn draw_outline(node: &Node, shape: &str) -> String {
    let mut elements = draw_untinted(node, shape);
    if let Some(tint) = node.tint {
        let Paint { colour, opacity } = tint.paint();
        elements +=
            &format!("<{shape} class=\"tint\" fill=\"{colour}\" fill-opacity=\"{opacity:.2}\"/>\n");
    }
    elements
}

fn draw_untinted(node: &Node, shape: &str) -> String {
    let dashes = if node.is_dashed() {
        " stroke-dasharray=\"4 3\""
    } else {
        ""
    };
    let thickness = if node.is_marked { 3.6 } else { 1.2 };
    format!(
        "<{shape} class=\"box\" fill=\"{PAPER}\" stroke=\"{OUTLINE}\" \
         stroke-width=\"{thickness}\"{dashes}/>\n"
    )
}

/// `stroke` is a command of an SVG path.
fn draw_rule(start: Vector, stroke: &str) -> String {
    format!(
        "<path class=\"rule\" d=\"M{start} {stroke}\" stroke=\"{OUTLINE}\" \
         stroke-opacity=\"0.4\"/>\n"
    )
}

/// `anchor` is SVG's `text-anchor`: whether `place` is the `start` or the `middle` of the text.
fn draw_row(node: &Node, index: usize, anchor: &str, place: Vector) -> String {
    let class = match index {
        0 => "title",
        _ if node.is_fact(index) => "fact",
        _ => "code",
    };
    let ink = if node.is_fact(index) { FACT_INK } else { INK };
    let weight = if index == 0 { "bold" } else { "normal" };

    let attributes = format!(
        "class=\"{class}\" data-row=\"{index}\" fill=\"{ink}\" font-weight=\"{weight}\" \
         text-anchor=\"{anchor}\""
    );
    text::draw(&attributes, place, &node.rows[index].text)
}
