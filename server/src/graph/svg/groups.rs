//! Draws one outline around a group of nodes and the edges between them.
//!
//! Each node gets a rectangle, and each edge a band. They are all drawn with a border, and then
//! again without one, which leaves only the border around their union.

use crate::graph::geometry::{Vector, at};
use crate::graph::layout::{Layout, Route};
use crate::graph::style::{OUTLINE, PAPER, Paint};
use crate::graph::{Part, Tint};

/// Half the width of the band around an edge.
const BAND: f64 = 5.0;
/// A group's colour is this much fainter than a node's, so that text on it is easy to read.
const FAINTNESS: f64 = 0.5;

pub(super) fn draw(part: &Part<'_>, layout: &Layout, sizes: &[Vector]) -> String {
    let mut elements = String::new();

    for (number, group) in part.groups.iter().enumerate() {
        let shapes = shapes(group, part, layout, sizes);
        let each = |attributes: &str| -> String {
            let element = |shape| format!("<{shape}{attributes}/>\n");
            shapes.iter().map(element).collect()
        };

        let Paint { colour, opacity } = Tint::Colour(number).paint();
        let opacity = FAINTNESS * opacity;
        elements += "<g class=\"group\">\n";
        elements += &each(&format!(
            " class=\"box\" fill=\"{PAPER}\" stroke=\"{OUTLINE}\" stroke-width=\"2.4\""
        ));
        elements += &each(&format!(" class=\"background\" fill=\"{PAPER}\""));
        elements += &format!("<g fill=\"{colour}\" opacity=\"{opacity:.2}\">\n");
        elements += &each("");
        elements += "</g>\n</g>\n";
    }
    elements
}

/// Each is an element's name and geometry.
fn shapes(group: &[usize], part: &Part<'_>, layout: &Layout, sizes: &[Vector]) -> Vec<String> {
    let mut shapes = Vec::new();
    for &node in group {
        let index = node - part.nodes.start;
        shapes.push(rectangle(layout.centres[index], sizes[index]));
    }

    for (edge, route) in part.edges.iter().zip(&layout.routes) {
        if edge.is_inside(group) {
            shapes.push(band(route));
        }
    }
    shapes
}

fn rectangle(centre: Vector, size: Vector) -> String {
    let Vector { x, y } = centre - size * 0.5;
    format!(
        "rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{:.1}\" height=\"{:.1}\" rx=\"9\"",
        size.x, size.y
    )
}

/// The edge is straight, and leads down. The band reaches a little into the nodes at its ends.
fn band(route: &Route) -> String {
    let start = route.points[0];
    let end = route.end();
    let side = (end - start).unit().normal() * BAND;
    let inward = at(0.0, 2.0 * BAND);

    let corners = [
        start - inward,
        start + side,
        end + side,
        end + inward,
        end - side,
        start - side,
    ];
    let points = corners.map(|corner| corner.to_string()).join(" ");
    format!("polygon points=\"{points}\"")
}
