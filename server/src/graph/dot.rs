//! A graph in Graphviz's language, with the look of the SVG.

use super::{Edge, EdgeKind, FACT_INK, Graph, INK, Node, OUTLINE, Tint, escape};

impl Graph {
    pub(crate) fn dot(&self) -> String {
        let (keyword, engine, shape) = match self.undirected {
            true => (
                "graph",
                ", layout=fdp, overlap=false, splines=true",
                "ellipse",
            ),
            false => ("digraph", "", "plain"),
        };
        let mut lines = vec![
            format!("{keyword} {{"),
            format!(
                "  graph [fontname=monospace, fontsize=12, labelloc=t, pencolor=transparent{engine}]"
            ),
            format!(
                "  node [fontname=monospace, fontsize=11, fontcolor=\"{INK}\", color=\"{OUTLINE}\", shape={shape}]"
            ),
            "  edge [fontname=monospace, fontsize=10, arrowsize=0.8]".into(),
        ];
        for (number, part) in self.parts().into_iter().enumerate() {
            lines.push(format!("  subgraph cluster_{number} {{"));
            if !part.caption.is_empty() {
                lines.push(format!("    label=<<b>{}</b>>", label_text(part.caption)));
            }
            for node in &self.nodes[part.nodes] {
                let attributes = if self.undirected {
                    round(node)
                } else {
                    table(node)
                };
                lines.push(format!("    \"{}\" [{attributes}]", node.id));
            }
            lines.extend(part.edges.iter().map(|edge| self.dot_edge(edge)));
            lines.push("  }".into());
        }
        lines.join("\n") + "\n}\n"
    }

    fn dot_edge(&self, edge: &Edge) -> String {
        let colour = edge.kind.look().1;
        let mut attributes = format!("color=\"{colour}\"");
        if !edge.label.is_empty() {
            attributes += &format!(
                ", fontcolor=\"{colour}\", label=< {}>",
                label_text(&edge.label)
            );
        }
        if edge.kind.is_dashed() {
            attributes += ", style=dashed";
        }
        if edge.kind == EdgeKind::Back {
            attributes += ", weight=0";
        }
        let arrow = if self.undirected { "--" } else { "->" };
        format!(
            "    \"{}\" {arrow} \"{}\" [{attributes}]",
            self.nodes[edge.from].id, self.nodes[edge.to].id
        )
    }
}

/// Graphviz gives `\N` and the like a meaning even in HTML labels, and refuses an empty element.
fn label_text(text: &str) -> String {
    if text.is_empty() {
        " ".into()
    } else {
        escape(text).replace('\\', "\\\\")
    }
}

fn fill(node: &Node) -> String {
    let (colour, opacity) = node.tint.map_or(("#ffffff", 1.0), Tint::paint);
    format!("{colour}{:02x}", (255.0 * opacity) as u8)
}

fn round(node: &Node) -> String {
    let rows: Vec<_> = node.rows.iter().map(|row| label_text(&row.text)).collect();
    let style = if node.tint == Some(Tint::Excluded) {
        "filled,dashed"
    } else {
        "filled"
    };
    format!(
        "style=\"{style}\", fillcolor=\"{}\", label=<{}>",
        fill(node),
        rows.join("<br/>")
    )
}

fn table(node: &Node) -> String {
    let mut cells: Vec<String> = Vec::new();
    for (index, row) in node.rows.iter().enumerate() {
        let text = match label_text(&row.text) {
            text if index == 0 => format!("<b>{text}</b>"),
            text if node.is_fact(index) => format!("<font color=\"{FACT_INK}\">{text}</font>"),
            text => text,
        };
        if index == 0 || node.has_rule_above(index) {
            cells.push(String::new());
        }
        cells
            .last_mut()
            .expect("the first row starts a cell")
            .push_str(&format!("{text}<br align=\"left\"/>"));
    }
    let rows: Vec<_> = cells
        .iter()
        .map(|cell| format!("<tr><td align=\"left\">{cell}</td></tr>"))
        .collect();
    let style = if node.tint == Some(Tint::Excluded) {
        " style=\"dashed\""
    } else {
        ""
    };
    format!(
        "label=<<table cellborder=\"0\" cellspacing=\"0\" cellpadding=\"4\" bgcolor=\"{}\"{style}>{}</table>>",
        fill(node),
        rows.join("<hr/>")
    )
}
