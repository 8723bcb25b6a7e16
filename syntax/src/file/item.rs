//! An item: the unit in which the later stages work, and in which they notice changes.

use rowan::GreenNode;

use crate::{Name, SyntaxKind, SyntaxNode, TreeOffset};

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

    pub fn is_function(&self) -> bool {
        self.green.kind() == SyntaxKind::FunctionDef.into()
    }

    pub fn width(&self) -> TreeOffset {
        self.green.text_len()
    }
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
