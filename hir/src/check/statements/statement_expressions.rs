//! GNU C's `({ ...; value; })`: a block whose last statement gives it a value.
//!
//! A jump may leave one, but may not enter it. To tell which it does, they are numbered in the
//! order in which they begin. Then those inside any one have a range of numbers:
//!
//! ```text
//! ({ ({ }) ({ }) })   ({ })
//! 0  1     2          3           0 holds 0..3, and 3 holds 3..4
//! ```

use rustc_hash::FxHashMap;

use crate::check::Checker;
use crate::typed::{ExprId, ExprKind, LabelId, Stmt, StmtKind};
use crate::{Code, NodeId, surface};

/// The statement expressions of a function, with the labels in them and all its jumps.
#[derive(Default)]
pub(super) struct Nesting {
    /// The innermost one around the statement being checked.
    pub(super) current: Option<usize>,
    /// For each, the number after those of all that it holds.
    ends: Vec<usize>,
    /// The innermost one around each label that has one.
    labels: FxHashMap<LabelId, usize>,
    jumps: Vec<Jump>,
}

struct Jump {
    /// The innermost statement expression around the jump.
    from: Option<usize>,
    to: LabelId,
    node: NodeId,
}

impl Nesting {
    pub(super) fn add_label(&mut self, label: LabelId) {
        if let Some(current) = self.current {
            self.labels.insert(label, current);
        }
    }

    pub(super) fn add_jump(&mut self, from: Option<usize>, to: LabelId, node: NodeId) {
        self.jumps.push(Jump { from, to, node });
    }

    fn enters(&self, jump: &Jump) -> bool {
        let Some(&target) = self.labels.get(&jump.to) else {
            return false;
        };

        let inside_target = target..self.ends[target];
        !jump.from.is_some_and(|from| inside_target.contains(&from))
    }
}

impl Checker<'_> {
    pub(crate) fn block_expression(&mut self, block: &surface::Block, node: NodeId) -> ExprId {
        if !self.in_body() {
            let message = "a statement expression must be inside a function";
            return self.reject(Code::NotConstant, node, message);
        }

        let mut statements = self.inner_statements(block);
        let last = statements.pop_if(|_| ends_with_expression(block));
        let value = match last.map(|last| last.kind) {
            Some(StmtKind::Expr(value)) => Some(value),
            _ => None,
        };

        let ty = match value {
            Some(value) => self.ty(value).unqualified(),
            None => self.types.void.clone(),
        };
        self.add(ExprKind::Block(Box::new((statements, value))), ty, node)
    }

    fn inner_statements(&mut self, block: &surface::Block) -> Vec<Stmt> {
        let number = self.flow.nesting.ends.len();
        self.flow.nesting.ends.push(number);
        let outer = self.flow.nesting.current.replace(number);

        // The declarations in the block must not take the lengths of a type around it.
        let outer_lengths = std::mem::take(&mut self.pending_lengths);
        let statements = self.scoped(block.node, |this| this.statements(&block.statements));
        self.pending_lengths = outer_lengths;

        self.flow.nesting.current = outer;
        self.flow.nesting.ends[number] = self.flow.nesting.ends.len();
        statements
    }

    pub(crate) fn report_jumps_into_expressions(&mut self) {
        let nesting = std::mem::take(&mut self.flow.nesting);

        for jump in nesting.jumps.iter().filter(|jump| nesting.enters(jump)) {
            let message = "a jump cannot enter a statement expression";
            self.report(Code::StrayJump, jump.node, message);
        }
    }
}

/// Whether the last statement is an expression, with or without labels.
fn ends_with_expression(block: &surface::Block) -> bool {
    let mut last = block.statements.last().map(|last| &last.kind);
    if let Some(surface::StmtKind::Labeled(_, statement)) = last {
        last = Some(&statement.kind);
    }
    matches!(last, Some(surface::StmtKind::Expr(_)))
}
