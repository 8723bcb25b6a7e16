//! The function that is being checked, in its two forms, and the way from the typed to the written.

use glassc_syntax::{SyntaxElement, SyntaxKind, SyntaxNode, SyntaxToken, TreeRange};

use crate::check::typeck;
use crate::db::Db;
use crate::file_scope::lookup;
use crate::ids::NodeId;
use crate::incremental::{Item, node_ranges};
use crate::surface::NodeRanges;
use crate::symbol::Namespace;
use crate::typed::{BinaryOp, Body, ExprId, ExprKind, Stmt, StmtKind};

pub(super) struct Subject<'a> {
    db: &'a dyn Db,
    item: Item<'a>,
    pub(super) body: &'a Body,
    /// At any depth.
    pub(super) statements: Vec<&'a Stmt>,
    root: SyntaxNode,
    ranges: &'a NodeRanges,
}

/// A binary operator on its operands, which are without their implicit conversions.
pub(super) struct Operation {
    pub(super) whole: ExprId,
    pub(super) op: BinaryOp,
    pub(super) left: ExprId,
    pub(super) right: ExprId,
}

impl<'a> Subject<'a> {
    /// `None` unless the item is a function without errors.
    pub(super) fn new(db: &'a dyn Db, item: Item<'a>) -> Option<Self> {
        let body = item.is_function(db).then(|| typeck(db, item))?;
        if body.function.is_none() || body.is_flawed {
            return None;
        }

        Some(Self {
            db,
            item,
            body,
            statements: body.statements().collect(),
            root: item.syntax(db).syntax(),
            ranges: node_ranges(db, item),
        })
    }

    /// Whether the file declares `name` above the function.
    pub(super) fn sees(&self, name: &str) -> bool {
        lookup(self.db, self.item, Namespace::Ordinary, name.into()).is_some()
    }

    pub(super) fn operation(&self, whole: ExprId) -> Option<Operation> {
        let ExprKind::Binary(op, left, right) = self.body[whole].kind else {
            return None;
        };
        Some(Operation {
            whole,
            op,
            left: self.body.unconverted(left),
            right: self.body.unconverted(right),
        })
    }

    pub(super) fn operations(&self) -> impl Iterator<Item = Operation> {
        self.body.exprs().filter_map(|(id, _)| self.operation(id))
    }

    pub(super) fn comparisons(&self) -> impl Iterator<Item = Operation> {
        self.operations()
            .filter(|operation| operation.op.is_comparison())
    }

    pub(super) fn integer(&self, expr: ExprId) -> Option<i128> {
        self.body.constant(expr)?.as_int()
    }

    /// The expression inside all conversions, casts included.
    pub(super) fn without_casts(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Convert { operand, .. } = self.body[expr].kind {
            expr = operand;
        }
        expr
    }

    pub(super) fn range(&self, node: NodeId) -> TreeRange {
        self.ranges[node]
    }

    pub(super) fn range_of(&self, expr: ExprId) -> TreeRange {
        self.range(self.body[expr].node)
    }

    /// The smallest node of the tree that holds `node`.
    pub(super) fn syntax(&self, node: NodeId) -> SyntaxNode {
        match self.root.covering_element(self.range(node)) {
            SyntaxElement::Node(node) => node,
            SyntaxElement::Token(token) => token.parent().unwrap_or_else(|| self.root.clone()),
        }
    }

    pub(super) fn syntax_of(&self, expr: ExprId) -> SyntaxNode {
        self.syntax(self.body[expr].node)
    }

    /// The operator's token. `None` for an operation that the checker has made up.
    pub(super) fn operator(&self, operation: &Operation) -> Option<SyntaxToken> {
        let right = self.syntax_of(operation.right).first_token()?;
        let mut earlier = std::iter::successors(right.prev_token(), SyntaxToken::prev_token);

        let token = earlier
            .find(|token| !token.kind().is_trivia() && token.kind() != SyntaxKind::LParen)?;
        (token.text() == operation.op.spelling()).then_some(token)
    }

    /// Every `if`, `while` and `for`, as it is written.
    pub(super) fn guards(&self) -> impl Iterator<Item = SyntaxNode> {
        self.statements
            .iter()
            .filter_map(|statement| match statement.kind {
                StmtKind::If(..) => self
                    .syntax(statement.node)
                    .ancestors()
                    .find(|node| node.kind() == SyntaxKind::IfStmt),
                StmtKind::Loop {
                    tests_first: true, ..
                } => Some(self.syntax(statement.node)),
                _ => None,
            })
    }
}
