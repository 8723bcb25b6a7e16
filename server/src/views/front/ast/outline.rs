//! An ordered tree of labels, and its two forms: lines with branches, and a graph.
//!
//! ```text
//! +               +
//! ├─ a           / \
//! └─ 1          a   1
//! ```

use glassc_syntax::FileRange;

use crate::graph::{Arrangement, Edge, Graph, Node, Shape};
use crate::views::{Line, Output};

/// Deeper nodes are indented no further. Otherwise the text could grow with the square of the file.
const MAX_DEPTH: usize = 60;

/// The nodes are in one list, since a long chain of operators is too deep to drop by recursion.
#[derive(Default)]
pub(super) struct Outline {
    items: Vec<Item>,
}

#[derive(Clone, Copy)]
pub(super) struct ItemId(usize);

pub(super) struct Item {
    pub(super) label: String,
    /// It follows the label in the text, and stands below it in the picture.
    pub(super) detail: Option<String>,
    /// What it is to its parent, where its place among the children would not tell.
    pub(super) role: Option<&'static str>,
    pub(super) source: FileRange,
    pub(super) children: Vec<ItemId>,
}

/// A node that waits to be written.
struct Visit {
    item: ItemId,
    /// The position of its parent in the graph.
    parent: Option<usize>,
    depth: usize,
    is_last_child: bool,
}

impl Outline {
    pub(super) fn add(&mut self, item: Item) -> ItemId {
        self.items.push(item);
        ItemId(self.items.len() - 1)
    }

    pub(super) fn item_mut(&mut self, id: ItemId) -> &mut Item {
        &mut self.items[id.0]
    }

    /// Adds the lines of the tree below `root` to `output`, and returns its graph.
    pub(super) fn write(&self, root: ItemId, output: &mut Output) -> Graph {
        let mut graph = Graph::default().arranged(Arrangement::Tree);
        let mut branches = Branches::default();

        let mut waiting = vec![Visit {
            item: root,
            parent: None,
            depth: 0,
            is_last_child: true,
        }];
        while let Some(visit) = waiting.pop() {
            let item = &self.items[visit.item.0];
            let position = graph.nodes.len();

            graph.nodes.push(item.node(position, output.lines.len()));
            graph.edges.extend(item.edge(visit.parent, position));
            output.push(
                branches.leading_to(&visit) + &item.text(),
                Some(item.source),
            );

            for (from_the_end, &child) in item.children.iter().rev().enumerate() {
                waiting.push(Visit {
                    item: child,
                    parent: Some(position),
                    depth: visit.depth + 1,
                    is_last_child: from_the_end == 0,
                });
            }
        }
        graph
    }
}

impl Item {
    fn text(&self) -> String {
        let role = self.role.map(|role| format!("{role}:"));
        let parts = [role.as_ref(), Some(&self.label), self.detail.as_ref()];
        let parts: Vec<_> = parts.into_iter().flatten().map(String::as_str).collect();
        parts.join(" ")
    }

    fn node(&self, position: usize, line: usize) -> Node {
        let source = Some(self.source);
        let texts = std::iter::once(&self.label).chain(&self.detail);
        Node {
            id: position.to_string(),
            line,
            source,
            rows: texts.map(|text| Line::new(text, source)).collect(),
            shape: Shape::Bare,
            ..Node::default()
        }
    }

    fn edge(&self, parent: Option<usize>, position: usize) -> Option<Edge> {
        Some(Edge {
            from: parent?,
            to: position,
            label: self.role.unwrap_or_default().into(),
            ..Edge::default()
        })
    }
}

/// For each ancestor of the present node but the root, what stands below its branch.
#[derive(Default)]
struct Branches(Vec<&'static str>);

impl Branches {
    fn leading_to(&mut self, visit: &Visit) -> String {
        let Some(ancestors) = visit.depth.checked_sub(1) else {
            return String::new();
        };
        let (branch, below) = if visit.is_last_child {
            ("└─ ", "   ")
        } else {
            ("├─ ", "│  ")
        };

        self.0.truncate(ancestors);
        let mut text = self.0[..ancestors.min(MAX_DEPTH)].concat();
        if ancestors > MAX_DEPTH {
            text += &format!("(depth {}) ", visit.depth);
        }
        self.0.push(below);
        text + branch
    }
}
