//! Writes a tree as text and as a figure. A node that is too long for a line has one line for each
//! child.

use super::spelling::{Spelling, one_line};
use super::{Figure, FigureNode, Listing};
use crate::tree::frame::Frame;
use crate::tree::language::{Stm, StmKind};
use crate::tree::nodes::{Node, Position, Preorder};

/// The bytes that a subtree may take on one line, after its indentation.
const WIDTH: usize = 80;

impl Listing {
    /// Each statement at the top of the function is a figure of its own.
    pub(in crate::tree) fn of_tree(frame: &Frame, body: &Stm) -> Self {
        let mut listing = Self::headed(frame);
        let tree = Preorder::new(body);
        let lines = listing.push_tree(&tree, frame, 0);

        let mut statements = std::slice::from_ref(body);
        let mut first = Preorder::ROOT;
        if let StmKind::Seq(inner) = &body.kind
            && !inner.is_empty()
        {
            statements = inner;
            first += 1;
        }

        for (number, statement) in (1..).zip(statements) {
            let tree = Preorder::new(statement);
            let caption = format!("{}, statement {number}", frame.name);
            let figure = Figure::new(caption, &tree, frame, &lines[first..]);
            listing.figures.push(figure);
            first += tree.count();
        }
        listing
    }

    pub(super) fn push_statements(&mut self, statements: &[Stm], frame: &Frame) {
        for statement in statements {
            let is_label = matches!(statement.kind, StmKind::Label(_));
            self.push_tree(&Preorder::new(statement), frame, usize::from(!is_label));
        }
    }

    /// Gives the line on which each node stands.
    pub(super) fn push_tree(
        &mut self,
        tree: &Preorder<'_>,
        frame: &Frame,
        depth: usize,
    ) -> Vec<usize> {
        let mut writer = TreeWriter {
            listing: self,
            tree,
            frame,
            lines: vec![0; tree.count()],
        };
        writer.write(Preorder::ROOT, depth);

        // A node that starts no line shares that of the node before it.
        let mut lines = writer.lines;
        for position in 1..lines.len() {
            lines[position] = lines[position].max(lines[position - 1]);
        }
        lines
    }
}

struct TreeWriter<'a> {
    listing: &'a mut Listing,
    tree: &'a Preorder<'a>,
    frame: &'a Frame,
    /// For each node that starts a line, that line.
    lines: Vec<usize>,
}

impl TreeWriter<'_> {
    fn write(&mut self, at: Position, depth: usize) {
        let node = self.tree[at];
        let children = self.tree.children(at);
        let spelling = Spelling::of(node, self.frame);
        let is_seq = matches!(node, Node::Stm(stm) if matches!(stm.kind, StmKind::Seq(_)));

        if children.is_empty() {
            return self.start_line(at, depth, &spelling.title());
        }
        if !is_seq && let Some(text) = one_line(node, self.frame, WIDTH) {
            return self.start_line(at, depth, &text);
        }

        self.start_line(at, depth, spelling.opening().trim_end());
        for (index, &child) in children.iter().enumerate() {
            if index > 0 {
                self.append(",");
            }
            self.write(child, depth + 1);
        }
        self.append(&spelling.closing());
    }

    fn start_line(&mut self, at: Position, depth: usize, text: &str) {
        self.lines[at] = self.listing.lines.len();
        let text = "  ".repeat(depth) + text;
        self.listing.push(text, self.tree[at].source());
    }

    fn append(&mut self, text: &str) {
        if let Some(line) = self.listing.lines.last_mut() {
            line.text += text;
        }
    }
}

impl Figure {
    /// `lines` has the line of each node.
    pub(super) fn new(
        caption: String,
        tree: &Preorder<'_>,
        frame: &Frame,
        lines: &[usize],
    ) -> Self {
        let node = |at: Position| FigureNode {
            title: Spelling::of(tree[at], frame).title(),
            mnemonics: None,
            children: tree.children(at).to_vec(),
            source: tree[at].source(),
            line: lines[at],
        };

        Self {
            caption,
            nodes: (0..tree.count()).map(node).collect(),
            tiles: Vec::new(),
        }
    }
}
