//! The way between an instruction and the text that it came from.
//!
//! A variable in a register is read by no instruction of its own, so a mention of it has to be matched with the
//! instruction of the nearest expression around it.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use glassc_hir::NodeId;
use glassc_hir::typed::{Body, ExprId, ExprKind, LocalId, Stmt, StmtKind};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::analysis::Point;
use crate::ir::{Function, Reg};

pub(crate) struct Source<'a> {
    body: &'a Body,
    /// An expression shares its node with its implicit conversions. This is the innermost.
    by_node: FxHashMap<NodeId, ExprId>,
    parents: FxHashMap<ExprId, ExprId>,
    mentions: Vec<Vec<ExprId>>,
    /// For each variable's register, the first instruction of each origin that reads it.
    readers: SecondaryMap<Reg, BTreeMap<NodeId, Point>>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(body: &'a Body, function: &Function) -> Self {
        let (by_node, parents, readers) = Default::default();
        let mut this = Self {
            body,
            by_node,
            parents,
            mentions: vec![Vec::new(); body.locals.len()],
            readers,
        };
        for (id, expr) in body.exprs() {
            this.by_node.entry(expr.node).or_insert(id);
            this.parents.extend(
                operands(&expr.kind)
                    .into_iter()
                    .map(|operand| (operand, id)),
            );
            if let ExprKind::Local(local) = expr.kind {
                this.mentions[local.index()].push(id);
            }
        }
        for (block, data) in &function.blocks {
            let mut note = |reg: Reg, node, index| {
                if function.regs[reg].variable.is_some() {
                    this.readers[reg]
                        .entry(node)
                        .or_insert(Point { block, index });
                }
            };
            for (index, inst) in data.insts.iter().enumerate() {
                inst.op
                    .for_each_use(|&reg| note(reg, inst.origin.node, index));
            }
            data.exit
                .for_each_use(|&reg| note(reg, data.exit_origin.node, data.insts.len()));
        }
        this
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

    pub(crate) fn is_assigned(&self, mention: ExprId) -> bool {
        self.parent(mention).is_some_and(
            |it| matches!(self.body[it].kind, ExprKind::Assign { place, .. } if place == mention),
        )
    }

    pub(super) fn is_cast_to_void(&self, mention: ExprId) -> bool {
        self.parent(mention).is_some_and(|it| {
            matches!(self.body[it].kind, ExprKind::Convert { .. }) && self.body[it].ty.is_void()
        })
    }

    /// The instruction that reads `reg` for this mention of its variable.
    pub(crate) fn reader(&self, mention: ExprId, reg: Reg) -> Option<Point> {
        if self.is_assigned(mention) || self.is_cast_to_void(mention) {
            return None;
        }
        let readers = &self.readers[reg];
        let mut around = std::iter::successors(Some(mention), |&expr| self.parent(expr));
        // Failing an expression, it is the declaration or the `return`, whose node comes before all that it holds.
        let statement = || Some(readers.range(..=self.body[mention].node).next_back()?.1);
        around
            .find_map(|expr| readers.get(&self.body[expr].node))
            .or_else(statement)
            .copied()
    }
}

pub(crate) fn local_of(function: &Function, reg: Reg) -> Option<LocalId> {
    function.regs[reg].variable.as_ref()?.local
}

pub(crate) fn operands(kind: &ExprKind) -> SmallVec<[ExprId; 3]> {
    use ExprKind::*;
    match *kind {
        Error | Constant | Local(_) | Global(_) | String(_) | OldValue | Operand | Line
        | VariadicArea | Trap => {
            smallvec![]
        }
        Deref(only) | Unary(_, only) | NextArgument(only) | Alloca(only) => smallvec![only],
        Member { base: only, .. }
        | AddressOf { place: only, .. }
        | Convert { operand: only, .. } => smallvec![only],
        Index { pointer, index, .. } | Offset { pointer, index, .. } => smallvec![pointer, index],
        Binary(_, left, right)
        | Assign {
            place: left,
            value: right,
        } => smallvec![left, right],
        Conditional(a, b, c)
        | Modify {
            place: a,
            operand: b,
            value: c,
            ..
        } => smallvec![a, b, c],
        Logical { ref operands, .. } | Comma(ref operands) => operands[..].into(),
        Call {
            callee,
            ref arguments,
        } => std::iter::once(callee)
            .chain(arguments.iter().copied())
            .collect(),
        CompoundLiteral(_, ref initializer) => {
            initializer.parts.iter().map(|part| part.value).collect()
        }
        Block(ref block) => block.1.into_iter().collect(),
    }
}

/// Every statement at any depth, those of statement expressions included, in no useful order.
pub(crate) fn statements(body: &Body) -> impl Iterator<Item = &Stmt> {
    let inner = body.exprs().filter_map(|(_, it)| {
        if let ExprKind::Block(block) = &it.kind {
            Some(&block.0)
        } else {
            None
        }
    });
    let mut stack: Vec<&Stmt> = body
        .function
        .iter()
        .map(|it| &it.statements)
        .chain(inner)
        .flatten()
        .collect();
    std::iter::from_fn(move || {
        let statement = stack.pop()?;
        match &statement.kind {
            StmtKind::Block(statements) => stack.extend(statements),
            StmtKind::If(arms, otherwise) => {
                stack.extend(arms.iter().map(|arm| &arm.1).chain(otherwise.as_deref()))
            }
            StmtKind::Loop { body, .. } => stack.push(body),
            StmtKind::Switch(switch) => stack.push(&switch.body),
            _ => {}
        }
        Some(statement)
    })
}
