//! Draws a graph as an SVG picture.
//!
//! The colours for a light background are in presentation attributes, which any style sheet
//! overrides. Each element has a class for that:
//!
//! - `background` and `caption`, and `bar` in a chart.
//! - `node`, with `box`, `tint`, `rule`, `title`, `code` and `fact` inside it.
//! - `group`, with `box` and `background` inside it.
//! - `edge`, together with one of `plain`, `true`, `false`, `back`, `dashed`, `faint` and `start`.
//!   An edge takes its colour from the property `color`.

mod chart;
mod edges;
mod groups;
mod limits;
mod nodes;
mod text;

use self::limits::TooLarge;
use super::geometry::{FONT_SIZE, ROW_HEIGHT, Vector, at, start_arrow_width, text_width};
use super::layout::Layout;
use super::style::{INK, PAPER};
use super::{Arrangement, Graph, Node, Part, layered, left_to_right, springs, tree};

const FONT: &str = "DejaVu Sans Mono,Menlo,Consolas,monospace";
const MARGIN: f64 = 16.0;
const CAPTION_HEIGHT: f64 = 30.0;
/// The room between the pictures of two functions.
const PART_GAP: f64 = 48.0;
/// Functions stand side by side until a row of them is this wide.
const MAX_ROW_WIDTH: f64 = 1800.0;

/// SVG elements, with their top left corner at the origin.
struct Picture {
    elements: String,
    size: Vector,
}

impl Graph {
    pub(crate) fn svg(&self) -> Result<String, TooLarge> {
        let parts = self.parts();
        limits::check(self, &parts)?;

        let pictures = parts.iter().map(|part| match part.chart {
            Some(chart) => side_by_side(chart::draw(chart), self.draw_part(part)),
            None => self.draw_part(part),
        });
        let Picture { elements, size } = above_legend(arrange_in_rows(pictures), &self.legend);

        let width = size.x.ceil();
        let height = size.y.ceil();
        let size = format!("width=\"{width}\" height=\"{height}\"");
        Ok(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} viewBox=\"0 0 {width} {height}\" \
             font-family=\"{FONT}\" font-size=\"{FONT_SIZE}\">\n\
             <rect class=\"background\" {size} fill=\"{PAPER}\"/>\n\
             {elements}</svg>\n"
        ))
    }

    fn draw_part(&self, part: &Part<'_>) -> Picture {
        let nodes = &self.nodes[part.nodes.clone()];
        let size = |node: &Node| node.shape.size(node);
        let sizes: Vec<_> = nodes.iter().map(size).collect();
        let layout = match self.arrangement {
            _ if self.undirected => springs::layout(part, &sizes),
            Arrangement::TopDown => layered::layout(part, &sizes),
            Arrangement::LeftToRight => left_to_right::layout(part, nodes, &sizes),
            Arrangement::Tree => tree::layout(part, &sizes),
        };

        // The groups and the edges come first, so that the nodes are drawn over them.
        let mut elements = groups::draw(part, &layout, &sizes);
        for (edge, route) in part.edges.iter().zip(&layout.routes) {
            elements += &edges::draw(self, edge, route);
        }

        let mut bounds = Bounds::of(part, &layout, &sizes);
        for (index, node) in nodes.iter().enumerate() {
            let centre = layout.centres[index];
            elements += &node.shape.draw(node, centre, sizes[index]);

            if let Some(label) = &node.start {
                let left_side = centre - at(sizes[index].x / 2.0, 0.0);
                elements += &edges::draw_start(label, left_side);
                bounds.include(left_side - at(start_arrow_width(label), 0.0));
            }
        }

        under_caption(part.caption, &elements, bounds)
    }
}

fn side_by_side(left: Picture, right: Picture) -> Picture {
    let offset = at(left.size.x + PART_GAP, 0.0);
    Picture {
        elements: left.elements + &translated(&right.elements, offset),
        size: at(offset.x + right.size.x, left.size.y.max(right.size.y)),
    }
}

/// Centres the legend below a picture, which has a margin already.
fn above_legend(picture: Picture, legend: &[String]) -> Picture {
    if legend.is_empty() {
        return picture;
    }

    let widths = legend.iter().map(|line| text_width(line));
    let legend_width = widths.fold(0.0, f64::max);
    let width = picture.size.x.max(legend_width + 2.0 * MARGIN);
    let mut elements = translated(&picture.elements, at((width - picture.size.x) / 2.0, 0.0));

    let attributes = format!("class=\"caption\" fill=\"{INK}\"");
    let mut top = picture.size.y;
    for line in legend {
        let start = at((width - legend_width) / 2.0, top + ROW_HEIGHT / 2.0);
        elements += &text::draw(&attributes, start, line);
        top += ROW_HEIGHT;
    }

    Picture {
        elements,
        size: at(width, top + MARGIN),
    }
}

/// Centres a caption and the elements below it.
fn under_caption(caption: &str, elements: &str, bounds: Bounds) -> Picture {
    let drawn = bounds.bottom_right - bounds.top_left;
    let top = if caption.is_empty() {
        0.0
    } else {
        CAPTION_HEIGHT
    };
    let size = at(drawn.x.max(text_width(caption)), drawn.y + top);

    let attributes =
        format!("class=\"caption\" fill=\"{INK}\" font-weight=\"bold\" text-anchor=\"middle\"");
    let caption = text::draw(&attributes, at(size.x / 2.0, ROW_HEIGHT / 2.0), caption);

    let offset = at((size.x - drawn.x) / 2.0, top) - bounds.top_left;
    Picture {
        elements: caption + &translated(elements, offset),
        size,
    }
}

/// Sets the pictures from left to right, like words on a page, with a margin around them all.
fn arrange_in_rows(pictures: impl Iterator<Item = Picture>) -> Picture {
    let margin = at(MARGIN, MARGIN);
    let mut elements = String::new();
    let mut next = margin;
    let mut bottom_right = margin;

    for picture in pictures {
        let is_first_in_row = next.x <= MARGIN;
        if !is_first_in_row && next.x + picture.size.x > MAX_ROW_WIDTH {
            next = at(MARGIN, bottom_right.y + PART_GAP);
        }
        elements += &translated(&picture.elements, next);

        let end = next + picture.size;
        bottom_right = at(bottom_right.x.max(end.x), bottom_right.y.max(end.y));
        next.x += picture.size.x + PART_GAP;
    }

    Picture {
        elements,
        size: bottom_right + margin,
    }
}

fn translated(elements: &str, offset: Vector) -> String {
    format!("<g transform=\"translate({offset})\">\n{elements}</g>\n")
}

/// The smallest rectangle around all that is drawn.
struct Bounds {
    top_left: Vector,
    bottom_right: Vector,
}

impl Bounds {
    fn of(part: &Part<'_>, layout: &Layout, sizes: &[Vector]) -> Self {
        let mut bounds = Self {
            top_left: layout.centres[0],
            bottom_right: layout.centres[0],
        };

        for (&centre, &size) in layout.centres.iter().zip(sizes) {
            bounds.include_rectangle(centre, size);
        }
        for (edge, route) in part.edges.iter().zip(&layout.routes) {
            bounds.include_rectangle(route.label, at(text_width(&edge.label), ROW_HEIGHT));
            for point in route.samples() {
                bounds.include(point);
            }
        }
        bounds
    }

    fn include_rectangle(&mut self, centre: Vector, size: Vector) {
        self.include(centre - size * 0.5);
        self.include(centre + size * 0.5);
    }

    fn include(&mut self, Vector { x, y }: Vector) {
        self.top_left = at(self.top_left.x.min(x), self.top_left.y.min(y));
        self.bottom_right = at(self.bottom_right.x.max(x), self.bottom_right.y.max(y));
    }
}
