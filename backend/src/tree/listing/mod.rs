//! Each stage as a reader sees it: lines of text that know their source, and trees to draw.

mod canonical;
mod spelling;
mod tiles;
mod traces;
mod trees;

use glassc_hir::NodeId;

use super::frame::Frame;

#[derive(Default)]
#[non_exhaustive]
pub struct Listing {
    pub lines: Vec<Line>,
    pub figures: Vec<Figure>,
}

#[non_exhaustive]
pub struct Line {
    pub text: String,
    pub source: Option<NodeId>,
}

/// The tree of one statement.
#[non_exhaustive]
pub struct Figure {
    pub caption: String,
    /// In preorder.
    pub nodes: Vec<FigureNode>,
    /// The nodes of each tile.
    pub tiles: Vec<Vec<usize>>,
}

#[non_exhaustive]
pub struct FigureNode {
    /// Such as `BINOP PLUS`.
    pub title: String,
    /// At the root of a tile, the mnemonics of its instructions.
    pub mnemonics: Option<String>,
    pub children: Vec<usize>,
    pub source: NodeId,
    /// The line of the listing that shows it.
    pub line: usize,
}

impl Listing {
    /// Starts with the function's name and parameters, its variables in memory, and its strings.
    fn headed(frame: &Frame) -> Self {
        let mut listing = Self::default();
        let name = |&temp| frame.temps[temp].name.as_str();
        let formals: Vec<_> = frame.formals.iter().map(name).collect();
        let header = format!("function {}({})", frame.name, formals.join(", "));
        listing.push(header, frame.source);

        for local in frame.locals.iter().filter(|local| !local.name.is_empty()) {
            let text = format!("# {} is at %FP - {}", local.name, local.depth);
            listing.push(text, local.source);
        }
        for string in &frame.strings {
            let bytes = string.bytes.strip_suffix(&[0]).unwrap_or(&string.bytes);
            let text = format!("# {} is \"{}\"", string.label, bytes.escape_ascii());
            listing.push(text, string.source);
        }
        listing
    }

    fn push(&mut self, text: impl Into<String>, source: impl Into<Option<NodeId>>) {
        self.lines.push(Line {
            text: text.into(),
            source: source.into(),
        });
    }

    fn start_section(&mut self, title: &str) {
        self.push("", None);
        self.push(title, None);
    }
}
