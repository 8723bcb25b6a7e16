//! GNU C's `({ ...; value; })`. A jump may leave one, but may not enter it.

use rustc_hash::FxHashMap;

use super::Checker;
use crate::typed::{ExprId, ExprKind, LabelId, Stmt, StmtKind};
use crate::{Code, NodeId, surface};

/// The statement expressions of a function, numbered in the order in which they begin.
#[derive(Default)]
pub(super) struct Nesting {
    /// The one being checked.
    pub(super) current: Option<usize>,
    /// For each, the number after those of all that it holds.
    ends: Vec<usize>,
    labels: FxHashMap<LabelId, usize>,
    jumps: Vec<Jump>,
}

struct Jump {
    from: Option<usize>,
    to: LabelId,
    node: NodeId,
}

impl Nesting {
    pub(super) fn add_label(&mut self, label: LabelId) {
        self.labels
            .extend(self.current.map(|current| (label, current)));
    }

    pub(super) fn add_jump(&mut self, from: Option<usize>, to: LabelId, node: NodeId) {
        self.jumps.push(Jump { from, to, node });
    }

    fn enters(&self, jump: &Jump) -> bool {
        self.labels.get(&jump.to).is_some_and(|&target| {
            jump.from
                .is_none_or(|from| !(target..self.ends[target]).contains(&from))
        })
    }
}

impl Checker<'_> {
    pub(super) fn block_expression(&mut self, block: &surface::Block, node: NodeId) -> ExprId {
        if self.file.is_some() {
            return self.reject(
                Code::NotConstant,
                node,
                "a statement expression must be inside a function",
            );
        }

        let mut statements = self.inner_statements(block);

        let mut last = block.statements.last().map(|last| &last.kind);
        if let Some(surface::StmtKind::Labeled(_, statement)) = last {
            last = Some(&statement.kind);
        }
        let value = match statements.pop_if(|_| matches!(last, Some(surface::StmtKind::Expr(_)))) {
            Some(Stmt {
                kind: StmtKind::Expr(value),
                ..
            }) => Some(value),
            _ => None,
        };

        let ty = value.map_or(self.types.void.clone(), |value| {
            self.ty(value).unqualified()
        });
        self.add(ExprKind::Block(Box::new((statements, value))), ty, node)
    }

    fn inner_statements(&mut self, block: &surface::Block) -> Vec<Stmt> {
        let number = self.flow.nesting.ends.len();
        self.flow.nesting.ends.push(number);
        let outer = self.flow.nesting.current.replace(number);
        let pending = std::mem::take(&mut self.pending);

        let statements = self.scoped(block.node, |this| this.statements(&block.statements));

        self.pending = pending;
        self.flow.nesting.current = outer;
        self.flow.nesting.ends[number] = self.flow.nesting.ends.len();
        statements
    }

    pub(super) fn report_jumps_into_expressions(&mut self) {
        let nesting = std::mem::take(&mut self.flow.nesting);
        for jump in nesting.jumps.iter().filter(|jump| nesting.enters(jump)) {
            self.report(
                Code::StrayJump,
                jump.node,
                "a jump cannot enter a statement expression",
            );
        }
    }
}
