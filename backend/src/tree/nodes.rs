//! Statements and expressions as one kind of node, for code that only walks a tree.

use std::ops::Index;

use glassc_hir::NodeId;
use smallvec::{SmallVec, smallvec};

use super::language::{Exp, ExpKind, Stm, StmKind};

#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Stm(&'a Stm),
    Exp(&'a Exp),
}

impl<'a> Node<'a> {
    pub(super) fn source(self) -> NodeId {
        match self {
            Self::Stm(stm) => stm.source,
            Self::Exp(exp) => exp.source,
        }
    }

    pub(super) fn as_exp(self) -> Option<&'a Exp> {
        match self {
            Self::Stm(_) => None,
            Self::Exp(exp) => Some(exp),
        }
    }

    /// From left to right.
    pub(super) fn children(self) -> SmallVec<[Self; 2]> {
        match self {
            Self::Stm(stm) => match &stm.kind {
                StmKind::Jump(_) | StmKind::Label(_) => smallvec![],
                StmKind::Exp(only) => smallvec![Self::Exp(only)],
                StmKind::Move(left, right) => smallvec![Self::Exp(left), Self::Exp(right)],
                StmKind::Cjump(cjump) => smallvec![Self::Exp(&cjump.left), Self::Exp(&cjump.right)],
                StmKind::Seq(statements) => statements.iter().map(Self::Stm).collect(),
            },
            Self::Exp(exp) => match &exp.kind {
                ExpKind::Const(_) | ExpKind::Name(_) | ExpKind::Temp(_) => smallvec![],
                ExpKind::Unop(_, only) | ExpKind::Mem(_, only) => smallvec![Self::Exp(only)],
                ExpKind::Binop(_, left, right) => smallvec![Self::Exp(left), Self::Exp(right)],
                ExpKind::Call { operands, .. } => operands.iter().map(Self::Exp).collect(),
                ExpKind::Eseq(first, value) => smallvec![Self::Stm(first), Self::Exp(value)],
            },
        }
    }

    /// The expressions at any depth, with this one, in preorder.
    pub(super) fn exps(self) -> impl Iterator<Item = &'a Exp> {
        let mut stack = vec![self];
        let nodes = std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(node.children().into_iter().rev());
            Some(node)
        });
        nodes.filter_map(Self::as_exp)
    }
}

/// A node's number in a [`Preorder`]. It is less than those of its children.
pub(super) type Position = usize;

/// The nodes of one statement, numbered in preorder.
pub(super) struct Preorder<'a> {
    nodes: Vec<Node<'a>>,
    children: Vec<SmallVec<[Position; 2]>>,
}

impl<'a> Preorder<'a> {
    pub(super) const ROOT: Position = 0;

    pub(super) fn new(statement: &'a Stm) -> Self {
        let mut tree = Self {
            nodes: Vec::new(),
            children: Vec::new(),
        };
        tree.add(Node::Stm(statement));
        tree
    }

    fn add(&mut self, node: Node<'a>) -> Position {
        let position = self.nodes.len();
        self.nodes.push(node);
        self.children.push(SmallVec::new());

        for child in node.children() {
            let child = self.add(child);
            self.children[position].push(child);
        }
        position
    }

    pub(super) fn count(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn children(&self, position: Position) -> &[Position] {
        &self.children[position]
    }
}

impl<'a> Index<Position> for Preorder<'a> {
    type Output = Node<'a>;

    fn index(&self, position: Position) -> &Node<'a> {
        &self.nodes[position]
    }
}
