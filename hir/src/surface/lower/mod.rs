//! Lowers an item's syntax tree to the surface form, and numbers its nodes.
//!
//! Nodes get their numbers in the order in which they are lowered, and a table beside the result
//! keeps the range of each. So adding a comment changes only the table.
//!
//! The tree may have holes, where the parser reported an error. A missing statement or expression
//! gets a placeholder, so the checker always sees a whole item.

mod asm;
mod declarations;
mod declarators;
mod expressions;
mod statements;
mod tables;

use std::ops::Index;
use std::sync::Arc;

use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{SyntaxNode, TreeRange};

use super::{Function, Ident, Item};
use crate::ids::NodeId;

/// How much of a function to lower. Its header gets the same numbers either way.
#[derive(Clone, Copy)]
pub(crate) enum Extent {
    /// All but the block.
    Header,
    Whole,
}

#[derive(PartialEq, Eq)]
pub(crate) struct Lowered {
    pub(crate) item: Arc<Item>,
    pub(crate) ranges: NodeRanges,
}

/// The range of each node, from the start of its item.
#[derive(PartialEq, Eq)]
pub(crate) struct NodeRanges(Box<[TreeRange]>);

impl Index<NodeId> for NodeRanges {
    type Output = TreeRange;

    fn index(&self, node: NodeId) -> &TreeRange {
        &self.0[node.0 as usize]
    }
}

pub(crate) fn lower(syntax: &glassc_syntax::Item, extent: Extent) -> Lowered {
    let root = syntax.syntax();

    // Node 0 is the whole item.
    let mut lowerer = Lowerer {
        ranges: vec![root.text_range()],
    };
    let item = lowerer.item(root, extent);

    Lowered {
        item: Arc::new(item),
        ranges: NodeRanges(lowerer.ranges.into()),
    }
}

struct Lowerer {
    /// The ranges of the nodes that have been numbered.
    ranges: Vec<TreeRange>,
}

impl Lowerer {
    fn item(&mut self, root: SyntaxNode, extent: Extent) -> Item {
        if let Some(function) = ast::FunctionDef::cast(root.clone())
            && let Some(head) = function.head()
        {
            Item::Function(Box::new(self.function(&function, &head, extent)))
        } else {
            Item::Other(self.statement_or_empty(ast::Stmt::cast(root)))
        }
    }

    fn function(
        &mut self,
        function: &ast::FunctionDef,
        head: &ast::InitDeclarator,
        extent: Extent,
    ) -> Function {
        let specifiers = self.specifiers(function.specifiers());
        let head = self.init_declarator(head);
        let parameter_declarations = function
            .parameter_declarations()
            .map(|declaration| self.declaration(&declaration))
            .collect();
        let block = match extent {
            Extent::Header => None,
            Extent::Whole => function.body().map(|block| self.block(&block)),
        };

        Function {
            specifiers,
            head,
            parameter_declarations,
            block,
        }
    }

    /// Gives a range the next number.
    fn number(&mut self, range: TreeRange) -> NodeId {
        self.ranges.push(range);
        self.last_node()
    }

    fn node(&mut self, node: &SyntaxNode) -> NodeId {
        self.number(node.text_range())
    }

    /// The last number given. Something that is missing from the tree borrows it.
    fn last_node(&self) -> NodeId {
        NodeId(self.ranges.len() as u32 - 1)
    }

    fn ident(&mut self, node: &SyntaxNode) -> Ident {
        Ident {
            name: ast::leaf_text(node).into(),
            node: self.node(node),
        }
    }

    fn name(&mut self, name: Option<ast::Name>) -> Option<Ident> {
        name.map(|name| self.ident(name.syntax()))
    }
}
