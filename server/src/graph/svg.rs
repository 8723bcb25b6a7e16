//! A graph as an SVG picture.
//!
//! The light look is in presentation attributes, which any style sheet overrides, and each element has a class for that:
//! `background`, `caption`, `node` with `box`, `tint`, `rule`, `title`, `code` and `fact` inside it, and `edge` with one
//! of `plain`, `true`, `false`, `back` and `dashed`, which takes its colour from `color`.

use super::layout::{FONT_SIZE, Layout, ROW_HEIGHT, Route, TooLarge, Vector, at, text_width};
use super::{
    Edge, FACT_INK, FONT, Graph, INK, Node, OUTLINE, Part, Tint, escape, layered, springs,
};

const MAX_BOXES: usize = 500;
const MAX_CROSSINGS_OF_LAYERS: usize = 4000;
const MAX_ROUND_NODES: usize = 200;
const MAX_UNDIRECTED_EDGES: usize = 2000;

const MARGIN: f64 = 16.0;
const CAPTION_HEIGHT: f64 = 30.0;
const PADDING: Vector = Vector { x: 9.0, y: 3.0 };
/// Functions stand side by side until a row of them is this wide.
const SHELF_WIDTH: f64 = 1800.0;

impl Graph {
    pub(crate) fn svg(&self) -> Result<String, TooLarge> {
        let parts = self.parts();
        if self.undirected {
            TooLarge::check("nodes", self.nodes.len(), MAX_ROUND_NODES)?;
            TooLarge::check("edges", self.edges.len(), MAX_UNDIRECTED_EDGES)?;
        } else {
            TooLarge::check("nodes", self.nodes.len(), MAX_BOXES)?;
            let crossings = parts.iter().map(layered::crossings_of_layers).sum();
            TooLarge::check(
                "layers for its edges to pass",
                crossings,
                MAX_CROSSINGS_OF_LAYERS,
            )?;
        }
        let (mut body, mut corner, mut extent) =
            (String::new(), at(MARGIN, MARGIN), at(MARGIN, MARGIN));
        for part in &parts {
            let (picture, size) = self.draw_part(part);
            if corner.x > MARGIN && corner.x + size.x > SHELF_WIDTH {
                corner = at(MARGIN, extent.y + 3.0 * MARGIN);
            }
            body += &format!("<g transform=\"translate({corner})\">\n{picture}</g>\n");
            extent = at(
                extent.x.max(corner.x + size.x),
                extent.y.max(corner.y + size.y),
            );
            corner.x += size.x + 3.0 * MARGIN;
        }
        let (width, height) = ((extent.x + MARGIN).ceil(), (extent.y + MARGIN).ceil());
        Ok(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"{FONT}\" font-size=\"{FONT_SIZE}\">\n\
             <rect class=\"background\" width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n{body}</svg>\n"
        ))
    }

    /// The part's picture with its top left corner at the origin, and its size.
    fn draw_part(&self, part: &Part<'_>) -> (String, Vector) {
        let nodes = &self.nodes[part.nodes.clone()];
        let sizes: Vec<_> = nodes
            .iter()
            .map(|node| {
                if self.undirected {
                    round_size(node)
                } else {
                    box_size(node)
                }
            })
            .collect();
        let layout = if self.undirected {
            springs::layout(part, &sizes)
        } else {
            layered::layout(part, &sizes)
        };
        let (least, drawn) = bounds(part, &layout, &sizes);
        let top = if part.caption.is_empty() {
            0.0
        } else {
            CAPTION_HEIGHT
        };
        let size = at(drawn.x.max(text_width(part.caption)), drawn.y + top);

        let caption =
            format!("class=\"caption\" fill=\"{INK}\" font-weight=\"bold\" text-anchor=\"middle\"");
        let mut picture = text(&caption, at(size.x / 2.0, ROW_HEIGHT / 2.0), part.caption);
        picture += &format!(
            "<g transform=\"translate({})\">\n",
            at((size.x - drawn.x) / 2.0, top) - least
        );
        for (edge, route) in part.edges.iter().zip(&layout.routes) {
            picture += &self.draw_edge(edge, route);
        }
        for ((node, &centre), &size) in nodes.iter().zip(&layout.centres).zip(&sizes) {
            let content = if self.undirected {
                draw_round(node, centre, size)
            } else {
                draw_box(node, centre, size)
            };
            picture += &format!(
                "<g class=\"node\" data-node=\"{}\">\n{content}</g>\n",
                escape(&node.id)
            );
        }
        (picture + "</g>\n", size)
    }

    fn draw_edge(&self, edge: &Edge, route: &Route) -> String {
        let (class, colour) = edge.kind.look();
        let (from, to) = (
            escape(&self.nodes[edge.from].id),
            escape(&self.nodes[edge.to].id),
        );
        let points: Vec<_> = route.points.iter().map(Vector::to_string).collect();
        let dashes = if edge.kind.is_dashed() {
            " stroke-dasharray=\"6 4\""
        } else {
            ""
        };
        let mut picture = format!(
            "<g class=\"edge {class}\" data-from=\"{from}\" data-to=\"{to}\" color=\"{colour}\">\n\
             <path d=\"M{} C{}\" fill=\"none\" stroke=\"currentColor\" stroke-width=\"1.4\"{dashes}/>\n",
            points[0],
            points[1..].join(" ")
        );
        let tip = route.end();
        let behind = route
            .points
            .iter()
            .rev()
            .map(|&point| point - tip)
            .find(|way| way.length() > 0.5);
        if let Some(way) = behind
            .filter(|_| !self.undirected)
            .map(|way| way * (9.0 / way.length()))
        {
            let wing = at(way.y, -way.x) * 0.45;
            let (left, right) = (tip + way + wing, tip + way - wing);
            picture +=
                &format!("<polygon points=\"{tip} {left} {right}\" fill=\"currentColor\"/>\n");
        }
        if !edge.label.is_empty() {
            let width = 0.85 * text_width(&edge.label) + 6.0;
            let Vector { x, y } = route.label - at(width / 2.0, 6.0);
            picture += &format!(
                "<rect class=\"background\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"13\" fill=\"#ffffff\"/>\n"
            );
        }
        let label = "class=\"label\" fill=\"currentColor\" font-size=\"11\" text-anchor=\"middle\"";
        picture + &text(label, route.label, &edge.label) + "</g>\n"
    }
}

/// The top left corner of all that is drawn, and its size.
fn bounds(part: &Part<'_>, layout: &Layout, sizes: &[Vector]) -> (Vector, Vector) {
    let nodes = layout.centres.iter().copied().zip(sizes.iter().copied());
    let label_sizes = part
        .edges
        .iter()
        .map(|edge| at(text_width(&edge.label), ROW_HEIGHT));
    let labels = layout
        .routes
        .iter()
        .map(|route| route.label)
        .zip(label_sizes);
    let corners = nodes
        .chain(labels)
        .flat_map(|(centre, size)| [centre - size * 0.5, centre + size * 0.5]);
    let (mut least, mut most) = (layout.centres[0], layout.centres[0]);
    for point in corners.chain(
        layout
            .routes
            .iter()
            .flat_map(|route| route.points.iter().copied()),
    ) {
        least = at(least.x.min(point.x), least.y.min(point.y));
        most = at(most.x.max(point.x), most.y.max(point.y));
    }
    (least, most - least)
}

/// A line of text whose middle is at the height of `place`.
fn text(attributes: &str, place: Vector, content: &str) -> String {
    if content.is_empty() {
        return String::new();
    }
    let (x, y) = (place.x, place.y + 0.35 * FONT_SIZE);
    format!(
        "<text {attributes} x=\"{x:.1}\" y=\"{y:.1}\" xml:space=\"preserve\">{}</text>\n",
        escape(content)
    )
}

fn draw_row(node: &Node, index: usize, anchor: &str, place: Vector) -> String {
    let (class, ink, weight) = match index {
        0 => ("title", INK, "bold"),
        _ if node.is_fact(index) => ("fact", FACT_INK, "normal"),
        _ => ("code", INK, "normal"),
    };
    let attributes = format!(
        "class=\"{class}\" data-row=\"{index}\" fill=\"{ink}\" font-weight=\"{weight}\" text-anchor=\"{anchor}\""
    );
    text(&attributes, place, &node.rows[index].text)
}

/// `shape` is an element's name and geometry.
fn draw_outline(node: &Node, shape: &str) -> String {
    let dashes = if node.tint == Some(Tint::Excluded) {
        " stroke-dasharray=\"4 3\""
    } else {
        ""
    };
    let mut picture = format!(
        "<{shape} class=\"box\" fill=\"#ffffff\" stroke=\"{OUTLINE}\" stroke-width=\"1.2\"{dashes}/>\n"
    );
    if let Some((colour, opacity)) = node.tint.map(Tint::paint) {
        picture +=
            &format!("<{shape} class=\"tint\" fill=\"{colour}\" fill-opacity=\"{opacity:.2}\"/>\n");
    }
    picture
}

fn text_size(node: &Node) -> Vector {
    at(
        node.rows
            .iter()
            .map(|row| text_width(&row.text))
            .fold(0.0, f64::max),
        ROW_HEIGHT * node.rows.len() as f64,
    )
}

fn round_size(node: &Node) -> Vector {
    let text = text_size(node);
    let height = (text.y + 14.0).max(40.0);
    at((text.x * 1.15 + 16.0).max(height), height)
}

fn draw_round(node: &Node, centre: Vector, size: Vector) -> String {
    let radii = size * 0.5;
    let shape = format!(
        "ellipse cx=\"{:.1}\" cy=\"{:.1}\" rx=\"{:.1}\" ry=\"{:.1}\"",
        centre.x, centre.y, radii.x, radii.y
    );
    let offset =
        |index: usize| (ROW_HEIGHT - 2.0) * (index as f64 - (node.rows.len() - 1) as f64 / 2.0);
    let rows = (0..node.rows.len())
        .map(|index| draw_row(node, index, "middle", centre + at(0.0, offset(index))));
    draw_outline(node, &shape) + &rows.collect::<String>()
}

fn box_size(node: &Node) -> Vector {
    let rules = (0..node.rows.len())
        .filter(|&index| node.has_rule_above(index))
        .count();
    let size = text_size(node) + at(2.0 * PADDING.x, 2.0 * PADDING.y * (rules + 1) as f64);
    at(size.x.max(72.0), size.y)
}

fn draw_box(node: &Node, centre: Vector, size: Vector) -> String {
    let Vector { x, mut y } = centre - size * 0.5;
    let shape = format!(
        "rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{:.1}\" height=\"{:.1}\" rx=\"5\"",
        size.x, size.y
    );
    let mut picture = draw_outline(node, &shape);
    y += PADDING.y;
    for index in 0..node.rows.len() {
        if node.has_rule_above(index) {
            let start = at(x, y + PADDING.y);
            picture += &format!(
                "<path class=\"rule\" d=\"M{start} h{:.1}\" stroke=\"{OUTLINE}\" stroke-opacity=\"0.4\"/>\n",
                size.x
            );
            y += 2.0 * PADDING.y;
        }
        picture += &draw_row(
            node,
            index,
            "start",
            at(x + PADDING.x, y + ROW_HEIGHT / 2.0),
        );
        y += ROW_HEIGHT;
    }
    picture
}
