//! Writes a graph in DOT, the language of Graphviz, with the same look as the SVG.
//!
//! ```text
//! digraph {
//!   subgraph cluster_0 {                  one cluster for each function
//!     "B0" [label=<<table>…</table>>]     a box is an HTML table
//!     "B0" -> "B1" [color="#57606a"]
//!   }
//! }
//! ```

use super::style::{FACT_INK, INK, OUTLINE, PAPER, Paint, escape};
use super::{Arrangement, Chart, Edge, EdgeKind, Graph, Node, Part, Shape, Tint};

impl Graph {
    pub(crate) fn dot(&self) -> String {
        let mut text = self.dot_preamble();
        for (number, part) in self.parts().iter().enumerate() {
            text += &self.dot_cluster(number, part);
        }
        text + &self.dot_legend() + "}\n"
    }

    /// Opens the graph, and sets the attributes that all its nodes and edges share.
    fn dot_preamble(&self) -> String {
        let keyword = if self.undirected { "graph" } else { "digraph" };
        let engine = match self.arrangement {
            _ if self.undirected => ", layout=fdp, overlap=false, splines=true",
            Arrangement::TopDown => "",
            Arrangement::LeftToRight => ", rankdir=LR",
            Arrangement::Tree => ", ordering=out",
        };

        let graph = format!("fontsize=12, labelloc=t, pencolor=transparent{engine}");
        let node = format!("fontsize=11, fontcolor=\"{INK}\", color=\"{OUTLINE}\", shape=plain");

        let mut text = format!("{keyword} {{\n");
        text += &format!("  graph [fontname=monospace, {graph}]\n");
        text += &format!("  node [fontname=monospace, {node}]\n");
        text += "  edge [fontname=monospace, fontsize=10, arrowsize=0.8]\n";
        if self.arrangement == Arrangement::Tree {
            text += "  edge [arrowhead=none]\n";
        }
        text
    }

    /// The label of the whole graph. It is set after the clusters, so that they do not inherit it.
    fn dot_legend(&self) -> String {
        if self.legend.is_empty() {
            return String::new();
        }

        let row = |line: &String| label_text(line) + "<br align=\"left\"/>";
        let rows: String = self.legend.iter().map(row).collect();
        format!("  graph [labelloc=b, label=<{rows}>]\n")
    }

    fn dot_cluster(&self, number: usize, part: &Part<'_>) -> String {
        let mut text = format!("  subgraph cluster_{number} {{\n");
        if !part.caption.is_empty() {
            text += &format!("    label=<<b>{}</b>>\n", label_text(part.caption));
        }

        for node in &self.nodes[part.nodes.clone()] {
            let attributes = match node.shape {
                Shape::Box => box_attributes(node),
                Shape::Circle | Shape::DoubleCircle => circle_attributes(node),
                Shape::Bare => format!("label=<{}>", centred_rows(node)),
            };
            text += &format!("    \"{}\" [{attributes}]\n", node.id);
            text += &start_arrow(node);
        }

        if let Some(chart) = part.chart {
            text += &format!("    \"chart {number}\" [label=<{}>]\n", chart_table(chart));
        }

        for (colour, group) in part.groups.iter().enumerate() {
            text += &self.dot_group(group, colour);
        }

        let arrow = if self.undirected { "--" } else { "->" };
        let is_present = |edge: &&&Edge| edge.kind != EdgeKind::Faint;
        for edge in part.edges.iter().filter(is_present) {
            let from = &self.nodes[edge.from].id;
            let to = &self.nodes[edge.to].id;
            let mut attributes = edge_attributes(edge);
            if part.groups.iter().any(|group| edge.is_inside(group)) {
                attributes += ", penwidth=4";
            }
            text += &format!("    \"{from}\" {arrow} \"{to}\" [{attributes}]\n");
        }
        text + "  }\n"
    }

    /// Gives the nodes of a group one colour. A cluster would change the order of a tree's children.
    fn dot_group(&self, group: &[usize], number: usize) -> String {
        let fill = fill_colour(Some(Tint::Colour(number)));
        let attributes = format!("shape=box, style=\"rounded,filled\", fillcolor=\"{fill}\"");

        let line = |&node: &usize| format!("    \"{}\" [{attributes}]\n", self.nodes[node].id);
        group.iter().map(line).collect()
    }
}

fn edge_attributes(edge: &Edge) -> String {
    let colour = edge.kind.colour();
    let mut attributes = format!("color=\"{colour}\"");

    if !edge.label.is_empty() {
        let label = label_text(&edge.label);
        attributes += &format!(", fontcolor=\"{colour}\", label=< {label}>");
    }
    if edge.kind.is_dashed() {
        attributes += ", style=dashed";
    }
    if edge.kind == EdgeKind::Back {
        attributes += ", weight=0";
    }
    attributes
}

/// The arrow comes from a node that is only its label.
fn start_arrow(node: &Node) -> String {
    let Some(label) = &node.start else {
        return String::new();
    };

    let id = &node.id;
    let label = label_text(label);
    format!(
        "    \"start {id}\" [label=<{label}>]\n    \"start {id}\" -> \"{id}\" [color=\"{OUTLINE}\"]\n"
    )
}

fn centred_rows(node: &Node) -> String {
    let rows: Vec<_> = node.rows.iter().map(|row| label_text(&row.text)).collect();
    rows.join("<br/>")
}

fn circle_attributes(node: &Node) -> String {
    let shape = if node.rows.len() > 1 {
        "ellipse"
    } else {
        "circle"
    };
    let outlines = if node.shape == Shape::DoubleCircle {
        2
    } else {
        1
    };
    let attributes = ellipse_attributes(node);
    format!("shape={shape}, peripheries={outlines}, {attributes}")
}

fn ellipse_attributes(node: &Node) -> String {
    let label = centred_rows(node);
    let fill = fill_colour(node.tint);
    let dashed = if node.is_dashed() { ",dashed" } else { "" };
    let bold = if node.is_marked { ",bold" } else { "" };
    format!("style=\"filled{dashed}{bold}\", fillcolor=\"{fill}\", label=<{label}>")
}

/// A new cell starts wherever the node has a rule.
fn box_attributes(node: &Node) -> String {
    let line = |index| row_text(node, index) + "<br align=\"left\"/>";

    // The facts beside the code follow the first cell, and span all the rows.
    let mut side = String::new();
    if node.facts_beside > 0 {
        let facts: String = node.side_rows().map(line).collect();
        side = format!("<vr/><td align=\"left\" valign=\"top\" rowspan=\"2\">{facts}</td>");
    }

    let mut cells = String::from("<tr><td align=\"left\">");
    for index in node.main_rows() {
        if node.has_rule_above(index) {
            let side = std::mem::take(&mut side);
            cells += &format!("</td>{side}</tr><hr/><tr><td align=\"left\">");
        }
        cells += &line(index);
    }
    cells += "</td></tr>";

    let spacing = "cellborder=\"0\" cellspacing=\"0\" cellpadding=\"4\"";
    let fill = fill_colour(node.tint);
    let style = if node.is_dashed() {
        " style=\"dashed\""
    } else {
        ""
    };
    format!("label=<<table {spacing} bgcolor=\"{fill}\"{style}>{cells}</table>>")
}

/// A column for the listing, and one for each bar.
fn chart_table(chart: &Chart) -> String {
    let mut cells = String::from("<tr><td></td>");
    for bar in &chart.bars {
        let [name, below] = bar.heading.each_ref().map(|line| label_text(line));
        cells += &format!("<td><b>{name}</b><br/>{below}</td>");
    }

    for (number, row) in chart.rows.iter().enumerate() {
        cells += &format!("</tr><tr><td align=\"left\">{}</td>", label_text(row));
        for bar in &chart.bars {
            let cover = bar.covers[number];
            let fill = fill_colour((cover.upper || cover.lower).then_some(bar.tint));
            cells += &format!("<td bgcolor=\"{fill}\">{}</td>", cover.glyph());
        }
    }
    format!("<table border=\"0\" cellspacing=\"0\">{cells}</tr></table>")
}

fn row_text(node: &Node, index: usize) -> String {
    let text = label_text(&node.rows[index].text);
    if index == 0 {
        format!("<b>{text}</b>")
    } else if node.is_fact(index) {
        format!("<font color=\"{FACT_INK}\">{text}</font>")
    } else {
        text
    }
}

/// In the form `#rrggbbaa`.
fn fill_colour(tint: Option<Tint>) -> String {
    let untinted = Paint {
        colour: PAPER,
        opacity: 1.0,
    };
    let Paint { colour, opacity } = tint.map_or(untinted, Tint::paint);
    format!("{colour}{:02x}", (255.0 * opacity) as u8)
}

/// Graphviz gives `\N` and the like a meaning even in HTML labels, and refuses an empty element.
fn label_text(text: &str) -> String {
    if text.is_empty() {
        " ".into()
    } else {
        escape(text).replace('\\', "\\\\")
    }
}
