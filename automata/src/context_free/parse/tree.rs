//! A parse tree. Its nodes are in one list, so a deep tree needs no recursion.

use crate::context_free::symbol::numbered;
use crate::context_free::{ProductionId, Symbol};

numbered! {
    /// A node of a [`ParseTree`].
    NodeId
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseNode {
    pub symbol: Symbol,
    /// `None` for a terminal, and for a nonterminal that a predictive parser did not get to.
    pub production: Option<ProductionId>,
    pub children: Vec<NodeId>,
    /// For a terminal that was read, its place in the input.
    pub token: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ParseTree {
    nodes: Vec<ParseNode>,
    pub(super) roots: Vec<NodeId>,
}

impl ParseTree {
    /// One, unless a shift-reduce parser rejected the input. Then they are the trees on its stack.
    pub fn roots(&self) -> &[NodeId] {
        &self.roots
    }

    pub fn node(&self, id: NodeId) -> &ParseNode {
        &self.nodes[id.index()]
    }

    /// In the order in which they were made. A shift-reduce parser makes children before parents.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId::new)
    }

    pub(super) fn add(&mut self, symbol: Symbol) -> NodeId {
        self.nodes.push(ParseNode {
            symbol,
            production: None,
            children: Vec::new(),
            token: None,
        });
        NodeId::new(self.nodes.len() - 1)
    }

    pub(super) fn set_children(
        &mut self,
        id: NodeId,
        production: ProductionId,
        children: Vec<NodeId>,
    ) {
        let node = &mut self.nodes[id.index()];
        node.production = Some(production);
        node.children = children;
    }

    pub(super) fn set_token(&mut self, id: NodeId, position: usize) {
        self.nodes[id.index()].token = Some(position);
    }
}
