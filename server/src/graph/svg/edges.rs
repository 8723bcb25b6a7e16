//! Draws an edge: its path, the head of its arrow, and its label.

use super::text;
use crate::graph::geometry::{FONT_SIZE, START_ARROW, Vector, at, text_width};
use crate::graph::layout::Route;
use crate::graph::style::{OUTLINE, PAPER, escape};
use crate::graph::{Arrangement, Edge, EdgeKind, Graph};

const ARROW_LENGTH: f64 = 9.0;
/// How far each wing of an arrow's head stands out, as a fraction of its length.
const ARROW_SPREAD: f64 = 0.45;
const SMALL_FONT_SIZE: f64 = 11.0;

pub(super) fn draw(graph: &Graph, edge: &Edge, route: &Route) -> String {
    let class = edge.kind.class();
    let colour = edge.kind.colour();
    let from = escape(&graph.nodes[edge.from].id);
    let to = escape(&graph.nodes[edge.to].id);
    let mut group = format!(
        "<g class=\"edge {class}\" data-from=\"{from}\" data-to=\"{to}\" color=\"{colour}\">\n"
    );

    group += &path(edge, route);
    if graph.has_arrow_heads() {
        group += &arrow_head(route);
    }
    if !edge.label.is_empty() {
        // In an automaton, the labels say as much as the nodes do.
        let font_size = match graph.arrangement {
            Arrangement::LeftToRight => FONT_SIZE,
            Arrangement::TopDown | Arrangement::Tree => SMALL_FONT_SIZE,
        };
        group += &label(&edge.label, route.label, font_size);
    }
    group + "</g>\n"
}

/// The arrow at a start state. It points to the right, and ends at `tip`.
pub(super) fn draw_start(content: &str, tip: Vector) -> String {
    let tail = tip - at(START_ARROW, 0.0);
    let mut route = Route::starting_at(tail);
    route.line_to(tip);

    let path = path(&Edge::default(), &route);
    let head = arrow_head(&route);
    let attributes = "class=\"label\" fill=\"currentColor\" text-anchor=\"end\"";
    let label = text::draw(attributes, tail - at(4.0, 0.0), content);
    format!("<g class=\"edge start\" color=\"{OUTLINE}\">\n{path}{head}{label}</g>\n")
}

fn path(edge: &Edge, route: &Route) -> String {
    let start = route.points[0];
    let curves: Vec<_> = route.points[1..].iter().map(Vector::to_string).collect();
    let curves = curves.join(" ");

    let look = match edge.kind {
        EdgeKind::Faint => " stroke-opacity=\"0.13\"",
        kind if kind.is_dashed() => " stroke-dasharray=\"6 4\"",
        _ => "",
    };
    format!(
        "<path d=\"M{start} C{curves}\" fill=\"none\" stroke=\"currentColor\" \
         stroke-width=\"1.4\"{look}/>\n"
    )
}

fn arrow_head(route: &Route) -> String {
    // The direction comes from the last point that is not on the tip itself.
    let tip = route.end();
    let mut offsets = route.points.iter().rev().map(|&point| point - tip);
    let Some(backward) = offsets.find(|offset| offset.length() > 0.5) else {
        return String::new();
    };

    let shaft = backward * (ARROW_LENGTH / backward.length());
    let wing = at(shaft.y, -shaft.x) * ARROW_SPREAD;
    let left = tip + shaft + wing;
    let right = tip + shaft - wing;
    format!("<polygon points=\"{tip} {left} {right}\" fill=\"currentColor\"/>\n")
}

/// A text, on a rectangle that hides the path behind it.
fn label(content: &str, centre: Vector, font_size: f64) -> String {
    let width = font_size / FONT_SIZE * text_width(content) + 6.0;
    let Vector { x, y } = centre - at(width / 2.0, 6.0);
    let background = format!(
        "<rect class=\"background\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"13\" \
         fill=\"{PAPER}\"/>\n"
    );

    let attributes = format!(
        "class=\"label\" fill=\"currentColor\" font-size=\"{font_size}\" text-anchor=\"middle\""
    );
    background + &text::draw(&attributes, centre, content)
}
