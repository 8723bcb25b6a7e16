//! The parse tree, as indented text and as a picture. A rejected sample has the part that was built.

use glassc_automata::context_free::{NodeId, ProductionId};
use glassc_syntax::FileRange;

use super::run::Run;
use crate::graph::{Arrangement, Edge, Graph, Line, Node, Shape};
use crate::views::Output;
use crate::views::grammar::translate::Translation;

/// A larger tree is cut, and has no picture.
const MAX_NODES: usize = 5000;
/// Deeper levels are not indented further.
const MAX_INDENT: usize = 40;

/// A node that is still to be written.
struct Pending {
    /// `None` for the `ε` below an empty production.
    node: Option<NodeId>,
    /// The parent's place in the graph, and its production.
    parent: Option<(usize, ProductionId)>,
    depth: usize,
    is_last: bool,
}

struct Writer<'a> {
    run: &'a Run<'a>,
    translation: Option<&'a Translation>,
    graph: Graph,
    /// For each level above the node in hand, whether a sibling is still to come there.
    has_next_sibling: Vec<bool>,
}

/// With a translation, each node shows its value.
pub(crate) fn write(run: &Run, translation: Option<&Translation>, output: &mut Output) {
    let tree = run.trace.tree();
    if tree.roots().is_empty() {
        return;
    }

    let title = match run.trace.rejection() {
        None => "parse tree",
        Some(_) => "what was parsed so far",
    };
    output.start_paragraph(format!("{title}:"));

    let graph = Graph::captioned(title).arranged(Arrangement::Tree);
    let mut writer = Writer {
        run,
        translation,
        graph,
        has_next_sibling: Vec::new(),
    };
    let root = |&node| Pending {
        node: Some(node),
        parent: None,
        depth: 0,
        is_last: true,
    };
    let mut pending: Vec<Pending> = tree.roots().iter().rev().map(root).collect();

    while let Some(next) = pending.pop() {
        if writer.graph.nodes.len() == MAX_NODES {
            output.push(
                format!("  … the tree passes the limit of {MAX_NODES} nodes"),
                None,
            );
            return;
        }
        pending.extend(writer.children(&next).into_iter().rev());
        writer.write_node(&next, output);
    }
    output.graph = Some(writer.graph);
}

impl Writer<'_> {
    /// `parent` must be the next node to be written.
    fn children(&self, parent: &Pending) -> Vec<Pending> {
        let node = parent.node.map(|id| self.run.trace.tree().node(id));
        let Some((node, production)) = node.and_then(|node| Some((node, node.production?))) else {
            return Vec::new();
        };

        let child = |child: Option<NodeId>| Pending {
            node: child,
            parent: Some((self.graph.nodes.len(), production)),
            depth: parent.depth + 1,
            is_last: child == node.children.last().copied(),
        };
        if node.children.is_empty() {
            return vec![child(None)];
        }
        node.children.iter().copied().map(Some).map(child).collect()
    }

    fn write_node(&mut self, pending: &Pending, output: &mut Output) {
        let source = self.source(pending);
        let texts = pending
            .node
            .map_or_else(|| vec!["ε".to_owned()], |id| self.texts(id));
        let index = self.graph.nodes.len();

        if let Some((from, _)) = pending.parent {
            self.graph.edges.push(Edge {
                from,
                to: index,
                ..Edge::default()
            });
        }
        self.graph.nodes.push(Node {
            id: format!("n{index}"),
            line: output.lines.len(),
            source,
            rows: texts.iter().map(|text| Line::new(text, source)).collect(),
            facts_below: texts.len() - 1,
            shape: Shape::Bare,
            ..Node::default()
        });

        output.push(
            format!("  {}{}", self.branches(pending), texts.join("  ")),
            source,
        );
    }

    /// The symbol, and then its value or its lexeme, if that says more.
    fn texts(&self, id: NodeId) -> Vec<String> {
        let Run {
            context,
            sample,
            trace,
            ..
        } = self.run;
        let node = trace.tree().node(id);
        let name = context.grammar.name(node.symbol);

        let value = self
            .translation
            .and_then(|translation| translation.value(id));
        let lexeme = node.token.map(|position| sample.shown(*context, position));
        let lexeme =
            lexeme.filter(|lexeme| lexeme != name && lexeme != name.trim_matches(['\'', '"']));

        let detail = value.map(|value| format!("= {value}")).or(lexeme);
        [name.to_owned()].into_iter().chain(detail).collect()
    }

    /// A leaf leads to the production that it stands in.
    fn source(&self, pending: &Pending) -> Option<FileRange> {
        let node = pending.node.map(|id| self.run.trace.tree().node(id));
        let own = node.and_then(|node| node.production);

        match own.or(pending.parent.map(|(_, production)| production)) {
            Some(production) => self.run.context.source(production),
            None => self.run.context.symbol_source(node?.symbol),
        }
    }

    fn branches(&mut self, pending: &Pending) -> String {
        let Some(levels_above) = pending.depth.checked_sub(1) else {
            return String::new();
        };
        self.has_next_sibling.truncate(levels_above);

        let mut branches = String::new();
        for &has_next in self.has_next_sibling.iter().take(MAX_INDENT) {
            branches += if has_next { "│  " } else { "   " };
        }
        if levels_above > MAX_INDENT {
            branches += &format!("… level {} ", pending.depth);
        }

        self.has_next_sibling.push(!pending.is_last);
        branches
            + if pending.is_last {
                "└─ "
            } else {
                "├─ "
            }
    }
}
