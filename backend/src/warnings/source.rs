//! The way between an instruction and the text that it came from.
//!
//! A variable in a register is read by no instruction of its own. In `return x + 1`, the addition
//! reads `x`. So a mention of a variable is matched with the instruction of the nearest expression
//! around it.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use glassc_hir::NodeId;
use glassc_hir::typed::{Body, ExprId, ExprKind, LocalId};
use rustc_hash::FxHashMap;

use crate::analysis::Point;
use crate::ir::{Function, Reg};

pub(crate) struct Source<'a> {
    body: &'a Body,
    /// An expression shares its node with its implicit conversions. This is the innermost.
    by_node: FxHashMap<NodeId, ExprId>,
    parents: FxHashMap<ExprId, ExprId>,
    /// For each local, the expressions that name it.
    mentions: Vec<Vec<ExprId>>,
    /// For each variable's register, the first instruction of each origin that reads it.
    readers: SecondaryMap<Reg, BTreeMap<NodeId, Point>>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(body: &'a Body, function: &Function) -> Self {
        let mut source = Self {
            body,
            by_node: FxHashMap::default(),
            parents: FxHashMap::default(),
            mentions: vec![Vec::new(); body.locals.len()],
            readers: SecondaryMap::new(),
        };
        source.index_expressions();
        source.index_readers(function);
        source
    }

    fn index_expressions(&mut self) {
        for (id, expr) in self.body.exprs() {
            self.by_node.entry(expr.node).or_insert(id);
            for operand in expr.kind.operands() {
                self.parents.insert(operand, id);
            }
            if let ExprKind::Local(local) = expr.kind {
                self.mentions[local.index()].push(id);
            }
        }
    }

    fn index_readers(&mut self, function: &Function) {
        for (block, code) in &function.blocks {
            let insts = code.insts.iter().map(|inst| (inst.origin, inst.op.uses()));
            let exit = (code.exit_origin, code.exit.uses());

            for (index, (origin, uses)) in insts.chain([exit]).enumerate() {
                for reg in uses {
                    if function.regs[reg].variable.is_some() {
                        let point = Point { block, index };
                        self.readers[reg].entry(origin.node).or_insert(point);
                    }
                }
            }
        }
    }

    pub(crate) fn expr_at(&self, node: NodeId) -> Option<ExprId> {
        self.by_node.get(&node).copied()
    }

    pub(crate) fn parent(&self, expr: ExprId) -> Option<ExprId> {
        self.parents.get(&expr).copied()
    }

    pub(super) fn mentions(&self, local: LocalId) -> &[ExprId] {
        &self.mentions[local.index()]
    }

    /// Whether it is the left side of an `=`.
    pub(crate) fn is_assigned(&self, mention: ExprId) -> bool {
        let Some(parent) = self.parent(mention) else {
            return false;
        };
        matches!(self.body[parent].kind, ExprKind::Assign { place, .. } if place == mention)
    }

    pub(super) fn is_cast_to_void(&self, mention: ExprId) -> bool {
        let Some(parent) = self.parent(mention) else {
            return false;
        };
        matches!(self.body[parent].kind, ExprKind::Convert { .. }) && self.body[parent].ty.is_void()
    }

    /// The instruction that reads `reg` for this mention of its variable.
    pub(crate) fn reader(&self, mention: ExprId, reg: Reg) -> Option<Point> {
        if self.is_assigned(mention) || self.is_cast_to_void(mention) {
            return None;
        }

        let readers = &self.readers[reg];
        for expr in std::iter::successors(Some(mention), |&expr| self.parent(expr)) {
            if let Some(&point) = readers.get(&self.body[expr].node) {
                return Some(point);
            }
        }

        // Then it is the declaration or the `return`, whose node comes before all that it holds.
        let (_, &point) = readers.range(..=self.body[mention].node).next_back()?;
        Some(point)
    }
}

/// The local variable that lives in `reg`.
pub(crate) fn local_of(function: &Function, reg: Reg) -> Option<LocalId> {
    function.regs[reg].variable.as_ref()?.local
}
