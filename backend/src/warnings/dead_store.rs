//! `dead-store`: an assignment to a variable that is not live after it.

use cranelift_entity::{EntityRef, SecondaryMap};
use glassc_hir::typed::{ExprKind, LocalId};
use glassc_hir::{Code, Finding, NodeId};

use super::{Flow, source};
use crate::analysis::{live_variables, try_solve};
use crate::ir::{Inst, Op, Operand, Reg};

pub(super) fn check(flow: &Flow<'_>, findings: &mut Vec<Finding>) {
    let (function, live) = (flow.function, live_variables(flow.function));
    let Some(solution) = try_solve(&flow.cfg, &live, flow.checkpoint) else {
        return;
    };
    let mut dead = Vec::new();
    for &block in flow.feasible.reverse_postorder() {
        live.replay(&solution, block, |point, live_after| {
            if let Some(inst) = function.blocks[block].insts.get(point.index)
                && let &[reg] = inst.op.defs()
                && let Some(local) = source::local_of(function, reg)
                && !live_after.contains(reg.index())
                && !matches!(inst.op, Op::Forget(_))
                && flow.body[local].ty.is_scalar()
            {
                dead.push((inst, reg, local));
            }
        });
    }
    if dead.is_empty() {
        return;
    }
    let mut worth_reporting = read_only_by_running_code(flow);
    for reg in function.regs.keys() {
        let mentions =
            source::local_of(function, reg).map_or(&[][..], |local| flow.source().mentions(local));
        // `b = a = 1` reads the register of `a`, though the source does not read `a`.
        worth_reporting[reg] &= !mentions
            .iter()
            .all(|&mention| flow.source().is_assigned(mention))
            && !mentions
                .iter()
                .any(|&mention| flow.source().is_cast_to_void(mention));
    }
    for (inst, _, local) in dead
        .into_iter()
        .filter(|&(inst, reg, local)| worth_reporting[reg] && !is_precaution(flow, inst, local))
    {
        let message = format!(
            "the value assigned to `{}` here is never read",
            flow.body[local].name
        );
        findings.extend(
            assigned_name(flow, inst, local)
                .map(|node| Finding::new(Code::DeadStore, node, message)),
        );
    }
}

/// `int x = 0;`, `int found; found = -1;` and `p = NULL;` are there in case the code around them changes.
fn is_precaution(flow: &Flow<'_>, inst: &Inst, local: LocalId) -> bool {
    let Op::Copy {
        src: Operand::Const(value),
        ..
    } = inst.op
    else {
        return false;
    };
    let is_first = flow
        .source()
        .mentions(local)
        .first()
        .is_none_or(|&first| inst.origin.node <= flow.body[first].node);
    (is_first && matches!(value.bits, 0 | -1))
        || (flow.body[local].ty.pointee().is_some() && value.bits == 0)
}

/// A variable that nothing reads has a warning of its own, and one that is read under `if (DEBUG)` is needed there.
fn read_only_by_running_code(flow: &Flow<'_>) -> SecondaryMap<Reg, bool> {
    let mut is_read = SecondaryMap::new();
    for runs in [true, false] {
        for (_, block) in flow
            .function
            .blocks
            .iter()
            .filter(|&(id, _)| flow.cfg.is_reachable(id) == runs)
        {
            block
                .insts
                .iter()
                .for_each(|inst| inst.op.for_each_use(|&reg| is_read[reg] = runs));
            block.exit.for_each_use(|&reg| is_read[reg] = runs);
        }
    }
    is_read
}

/// The variable's name in the assignment. `None` for one that is not the user's, and for the last `i++` of `a[i++] = x`.
fn assigned_name(flow: &Flow<'_>, inst: &Inst, local: LocalId) -> Option<NodeId> {
    let (body, source, node) = (flow.body, flow.source(), inst.origin.node);
    if node == body[local].node {
        return flow
            .header
            .statements
            .first()
            .filter(|first| first.node <= node)
            .map(|_| node);
    }
    // The parts of `i++` that the checker makes up have its node too.
    let mut with_node = std::iter::successors(source.expr_at(node), |&it| {
        source.parent(it).filter(|&it| body[it].node == node)
    });
    with_node.find_map(|expr| match body[expr].kind {
        ExprKind::Assign { place, .. } => Some(body[place].node),
        ExprKind::Modify { place, .. } if source.parent(expr).is_none() => Some(body[place].node),
        _ => None,
    })
}
