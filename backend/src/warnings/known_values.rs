//! `out-of-bounds`, `division-by-zero` and `constant-condition`: faults that constant propagation brings to light.

use std::cell::LazyCell;

use glassc_hir::typed::{Body, ExprId, ExprKind, StmtKind, UnaryOp};
use glassc_hir::{Code, Finding, Length, NodeId, TyKind};
use rustc_hash::FxHashMap;

use super::{Flow, source};
use crate::analysis::Constants;
use crate::ir::{BasicBlock, Const, Exit, Inst, Op, Operand};

pub(super) fn check(flow: &Flow<'_>, findings: &mut Vec<Finding>) {
    let Some(constants) = &flow.constants else {
        return;
    };
    let conditions = LazyCell::new(|| conditions(flow.body));
    for (id, block) in &flow.function.blocks {
        let Some(mut known) = constants.at_entry(id).clone() else {
            continue;
        };
        for inst in &block.insts {
            findings.extend(check_inst(flow, inst, &known));
            known.step(flow.function, &inst.op);
        }
        if let Some((holds, values)) = outcome(flow, block, &known)
            && let Some(&(node, is_negated)) = conditions.get(&block.exit_origin.node)
        {
            let message = format!(
                "this condition is always {}{}",
                holds != is_negated,
                because(flow, &values, &known)
            );
            findings.push(Finding::new(Code::ConstantCondition, node, message));
        }
    }
}

fn check_inst(flow: &Flow<'_>, inst: &Inst, known: &Constants) -> Option<Finding> {
    let node = inst.origin.node;
    match inst.op {
        Op::CheckIndex { index, length } => {
            let index = known
                .value(index)
                .filter(|index| index.unsigned() >= length)?
                .bits;
            let (name, length) = array_at(flow, node).unwrap_or((None, length));
            let array = name.map_or("the array".into(), |name| format!("`{name}`"));
            let message = format!(
                "index {index} is out of bounds: the indices of {array} go from 0 to {}",
                length - 1
            );
            Some(Finding::new(Code::OutOfBounds, node, message))
        }
        Op::Binary { op, right, .. } if op.is_division() => {
            known
                .value(right)
                .filter(|divisor| !divisor.ty.is_float() && divisor.bits == 0)?;
            Some(Finding::new(
                Code::DivisionByZero,
                node,
                format!("division by zero{}", because(flow, &[right], known)),
            ))
        }
        _ => None,
    }
}

/// The array that is indexed at `node`: its name, if it is a whole variable, and its length.
fn array_at<'a>(flow: &Flow<'a>, node: NodeId) -> Option<(Option<&'a str>, u64)> {
    let body = flow.body;
    let ExprKind::Index { pointer, .. } = body[flow.source().expr_at(node)?].kind else {
        return None;
    };
    let ExprKind::AddressOf { place, .. } = body[pointer].kind else {
        return None;
    };
    let TyKind::Array(_, Length::Known(length)) = *body[place].ty.kind() else {
        return None;
    };
    let name = match body[place].kind {
        ExprKind::Local(local) => Some(body[local].name.as_str()),
        ExprKind::Global(symbol) => Some(body.facts[symbol].name.as_str()),
        _ => None,
    };
    Some((name, length))
}

/// Such as ": `n` is 0 here", for the operands that are variables.
fn because(flow: &Flow<'_>, operands: &[Operand], known: &Constants) -> String {
    let describe = |&operand: &Operand| {
        let local = &flow.body[source::local_of(flow.function, operand.as_reg()?)?];
        Some(format!(
            "`{}` is {}",
            local.name,
            spelled(known.value(operand)?, &local.ty)
        ))
    };
    let mut facts: Vec<_> = operands.iter().filter_map(describe).collect();
    facts.dedup();
    if facts.is_empty() {
        String::new()
    } else {
        format!(": {} here", facts.join(" and "))
    }
}

/// The constant as a value of a source type.
pub(crate) fn spelled(value: Const, ty: &glassc_hir::Ty) -> String {
    match value.ty {
        crate::ir::Type::F32 => format!("{:?}", value.as_float() as f32),
        crate::ir::Type::F64 => format!("{:?}", value.as_float()),
        _ if ty.is_signed() => value.bits.to_string(),
        _ => value.unsigned().to_string(),
    }
}

/// Whether the block's branch always finds its test true or always false, and what it compares.
fn outcome(flow: &Flow<'_>, block: &BasicBlock, known: &Constants) -> Option<(bool, [Operand; 2])> {
    let Exit::Branch {
        test,
        left,
        right,
        then,
        otherwise,
    } = block.exit
    else {
        return None;
    };
    let holds = test.evaluate(known.value(left)?, known.value(right)?);
    // An assertion is meant to hold always.
    let is_assertion = matches!(
        flow.function.blocks[if holds { otherwise } else { then }].exit,
        Exit::Unreachable | Exit::Trap
    );
    let is_constant = |operand: Operand| {
        operand.as_reg().is_none_or(|reg| {
            source::local_of(flow.function, reg).is_some_and(|it| flow.body[it].ty.is_const())
        })
    };
    let is_meant = is_assertion || (is_constant(left) && is_constant(right));
    (!is_meant).then_some((holds, [left, right]))
}

/// For each test that the source branches on, the node with the `!`s around it, and whether they negate it.
fn conditions(body: &Body) -> FxHashMap<NodeId, (NodeId, bool)> {
    let mut roots: Vec<ExprId> = Vec::new();
    for statement in source::statements(body) {
        match &statement.kind {
            StmtKind::If(arms, _) => roots.extend(arms.iter().map(|arm| arm.0)),
            StmtKind::Loop { condition, .. } => roots.extend(condition),
            _ => {}
        }
    }
    roots.extend(body.exprs().filter_map(|(_, it)| {
        if let ExprKind::Conditional(test, ..) = it.kind {
            Some(test)
        } else {
            None
        }
    }));
    let mut tests = FxHashMap::default();
    while let Some(root) = roots.pop() {
        let (mut expr, mut is_negated) = (root, false);
        while let ExprKind::Unary(UnaryOp::Not, operand) = body[expr].kind {
            (expr, is_negated) = (operand, !is_negated);
        }
        match &body[expr].kind {
            ExprKind::Logical { operands, .. } => roots.extend(operands),
            _ => _ = tests.insert(body[expr].node, (body[root].node, is_negated)),
        }
    }
    tests
}
