//! An item: the unit in which the later stages work, and in which they notice changes.

use rowan::{GreenNode, GreenNodeData, NodeOrToken};

use crate::{Name, SyntaxKind, SyntaxNode, TreeOffset};

/// How far down the tree an item's key may be. The first name of an enum without a tag is deepest.
const KEY_DEPTH: usize = 6;

/// A declaration or a function at file scope.
#[derive(Clone, Debug)]
pub struct Item {
    pub(super) green: GreenNode,
    /// The first name that it declares, or the empty name.
    pub name: Name,
    pub has_errors: bool,
    /// Whether an `#include` brought it.
    pub in_header: bool,
}

impl Item {
    /// The item as a tree of its own, in which offsets start at zero.
    pub fn syntax(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }

    /// What best tells it from other items: its name, or else its first word, such as the tag of a
    /// struct.
    pub fn key(&self) -> Name {
        if self.name.is_empty() {
            first_identifier(&self.green, KEY_DEPTH)
                .unwrap_or_default()
                .into()
        } else {
            self.name.clone()
        }
    }

    pub fn is_function(&self) -> bool {
        self.green.kind() == SyntaxKind::FunctionDef.into()
    }

    pub fn width(&self) -> TreeOffset {
        self.green.text_len()
    }
}

fn first_identifier(node: &GreenNodeData, depth: usize) -> Option<&str> {
    node.children().find_map(|child| match child {
        NodeOrToken::Node(node) => first_identifier(node, depth.checked_sub(1)?),
        NodeOrToken::Token(token) => {
            (token.kind() == SyntaxKind::Ident.into()).then(|| token.text())
        }
    })
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        // An item that a parse has taken over shares its tree, which spares the deep comparison.
        let shares_tree = std::ptr::eq(&*self.green, &*other.green);

        self.has_errors == other.has_errors
            && self.in_header == other.in_header
            && (shares_tree || self.green == other.green)
    }
}

impl Eq for Item {}
