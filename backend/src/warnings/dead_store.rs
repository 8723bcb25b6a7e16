//! `dead-store`: an assignment to a variable that is not live after it.
//!
//! It rests on live variables (`analysis/live.rs`).
//!
//! ```before
//! int warned(int n) { int x = n + 1; x = 2; return x; }
//! int quiet(int n) { int x = n + 1; if (n) x = 2; return x; }
//! ```
//! ```after
//! in warned, at `x`:
//!     the value assigned to `x` here is never read
//! ```

use cranelift_entity::{EntityRef, SecondaryMap};
use glassc_hir::typed::{ExprKind, LocalId};
use glassc_hir::{Code, Finding, NodeId};

use super::{Flow, source};
use crate::analysis::{live_variables, try_solve};
use crate::ir::{Inst, Op, Operand, Reg};

/// `inst` writes `reg`, which is the home of `local`.
struct Assignment<'a> {
    inst: &'a Inst,
    reg: Reg,
    local: LocalId,
}

pub(super) fn check(flow: &Flow<'_>, findings: &mut Vec<Finding>) {
    let dead = dead_assignments(flow);
    if dead.is_empty() {
        return;
    }

    let is_reported = reported_variables(flow);
    for Assignment { inst, reg, local } in dead {
        if is_reported[reg]
            && !is_precaution(flow, inst, local)
            && let Some(node) = assigned_name(flow, inst, local)
        {
            let name = &flow.body[local].name;
            let message = format!("the value assigned to `{name}` here is never read");
            findings.push(Finding::new(Code::DeadStore, node, message));
        }
    }
}

fn dead_assignments<'a>(flow: &Flow<'a>) -> Vec<Assignment<'a>> {
    let function = flow.function;
    let live = live_variables(function);
    let Some(solution) = try_solve(&flow.cfg, &live, flow.checkpoint) else {
        return Vec::new();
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
                dead.push(Assignment { inst, reg, local });
            }
        });
    }
    dead
}

/// The variables whose dead stores are worth a warning. One that nothing reads has a warning of its
/// own, and `(void)x` asks for silence.
fn reported_variables(flow: &Flow<'_>) -> SecondaryMap<Reg, bool> {
    let source = flow.source();
    let mut is_reported = read_only_by_reachable_code(flow);

    for reg in flow.function.regs.keys() {
        let Some(local) = source::local_of(flow.function, reg) else {
            continue;
        };
        let mentions = source.mentions(local);

        // `b = a = 1` reads the register of `a`, though the source does not read `a`.
        let is_read = mentions.iter().any(|&mention| !source.is_assigned(mention));
        let is_silenced = mentions
            .iter()
            .any(|&mention| source.is_cast_to_void(mention));
        is_reported[reg] &= is_read && !is_silenced;
    }
    is_reported
}

/// The registers that are read, but not under something like `if (DEBUG)`, which needs the store.
fn read_only_by_reachable_code(flow: &Flow<'_>) -> SecondaryMap<Reg, bool> {
    let mut result = SecondaryMap::new();

    // The unreachable blocks come second, so that they have the last word.
    for reachable in [true, false] {
        for (id, block) in &flow.function.blocks {
            if flow.cfg.is_reachable(id) != reachable {
                continue;
            }
            let reads = block.insts.iter().flat_map(|inst| inst.op.uses());
            for reg in reads.chain(block.exit.uses()) {
                result[reg] = reachable;
            }
        }
    }
    result
}

/// `int x = 0;`, `int found; found = -1;` and `p = NULL;` are there in case the code around them
/// changes.
fn is_precaution(flow: &Flow<'_>, inst: &Inst, local: LocalId) -> bool {
    let Op::Copy {
        src: Operand::Const(value),
        ..
    } = inst.op
    else {
        return false;
    };

    let first_mention = flow.source().mentions(local).first();
    let is_first = first_mention.is_none_or(|&first| inst.origin.node <= flow.body[first].node);
    let is_null = flow.body[local].ty.pointee().is_some() && value.bits == 0;
    is_null || (is_first && matches!(value.bits, 0 | -1))
}

/// The variable's name in the assignment. It is `None` for an assignment that the user did not
/// write, and for the last `i++` of `a[i++] = x`.
fn assigned_name(flow: &Flow<'_>, inst: &Inst, local: LocalId) -> Option<NodeId> {
    let body = flow.body;
    let source = flow.source();
    let node = inst.origin.node;
    if node == body[local].node {
        // Before the first statement, it is the conversion of a parameter.
        let first_statement = flow.header.statements.first()?;
        return (first_statement.node <= node).then_some(node);
    }

    // The parts of `i++` that the checker makes up have its node too.
    let mut expr = source.expr_at(node)?;
    while body[expr].node == node {
        let parent = source.parent(expr);
        match body[expr].kind {
            ExprKind::Assign { place, .. } => return Some(body[place].node),
            ExprKind::Modify { place, .. } if parent.is_none() => return Some(body[place].node),
            _ => expr = parent?,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::warnings::tests::check_example(file!());
    }
}
