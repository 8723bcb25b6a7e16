//! Draws an edge: its path, the head of its arrow, and its label.

use super::text;
use crate::graph::geometry::{Vector, at, text_width};
use crate::graph::layout::Route;
use crate::graph::style::{PAPER, escape};
use crate::graph::{Edge, Graph};

const ARROW_LENGTH: f64 = 9.0;
/// How far each wing of an arrow's head stands out, as a fraction of its length.
const ARROW_SPREAD: f64 = 0.45;

pub(super) fn draw(graph: &Graph, edge: &Edge, route: &Route) -> String {
    let class = edge.kind.class();
    let colour = edge.kind.colour();
    let from = escape(&graph.nodes[edge.from].id);
    let to = escape(&graph.nodes[edge.to].id);
    let mut group = format!(
        "<g class=\"edge {class}\" data-from=\"{from}\" data-to=\"{to}\" color=\"{colour}\">\n"
    );

    group += &path(edge, route);
    if !graph.undirected {
        group += &arrow_head(route);
    }
    if !edge.label.is_empty() {
        group += &label(&edge.label, route.label);
    }
    group + "</g>\n"
}

fn path(edge: &Edge, route: &Route) -> String {
    let start = route.points[0];
    let curves: Vec<_> = route.points[1..].iter().map(Vector::to_string).collect();
    let curves = curves.join(" ");

    let dashes = if edge.kind.is_dashed() {
        " stroke-dasharray=\"6 4\""
    } else {
        ""
    };
    format!(
        "<path d=\"M{start} C{curves}\" fill=\"none\" stroke=\"currentColor\" \
         stroke-width=\"1.4\"{dashes}/>\n"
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

/// A small text, on a rectangle that hides the path behind it.
fn label(content: &str, centre: Vector) -> String {
    let width = 0.85 * text_width(content) + 6.0;
    let Vector { x, y } = centre - at(width / 2.0, 6.0);
    let background = format!(
        "<rect class=\"background\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"13\" \
         fill=\"{PAPER}\"/>\n"
    );

    let attributes =
        "class=\"label\" fill=\"currentColor\" font-size=\"11\" text-anchor=\"middle\"";
    background + &text::draw(attributes, centre, content)
}
