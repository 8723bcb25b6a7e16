//! What the flow of control tells about a function's text: warnings, and facts for hover and hints.

use std::collections::BTreeMap;

use cranelift_entity::EntityRef;
use glassc_hir::typed::{LocalId, StmtKind};
use glassc_hir::{Code, Db, Finding, Item, NodeId, function_named, typeck};
use rustc_hash::FxHashMap;

use super::middle::{checked_ir, ir, lower_checked};
use crate::analysis::{self, BitSet, Cfg, ConstantPropagation, Group, Point, try_solve};
use crate::ir::{Exit, Function, Op, Reg};
use crate::warnings::source::{self, Source};
use crate::warnings::{can_return, check, end_at_calls, spelled};

/// How many calls deep to look for the `exit` that keeps a function such as `die` from returning.
const CALL_DEPTH: u8 = 2;
const MAX_LIVE_VARIABLES: usize = 24;

#[salsa::tracked(returns(deref))]
pub fn warnings<'db>(db: &'db dyn Db, item: Item<'db>) -> Vec<Finding> {
    let Some(mut function) = (!item.in_header(db))
        .then(|| lower_checked(db, item))
        .flatten()
    else {
        return Vec::new();
    };
    let check = |function: &Function| {
        check(item.id(), typeck(db, item), function, &|| {
            db.unwind_if_revision_cancelled()
        })
    };
    let mut findings = check(&function);
    // Only a function with such a warning comes to depend on the bodies of those that it calls.
    let needs_path = |it: &Finding| {
        !matches!(
            it.code,
            Code::DeadStore | Code::Unreachable | Code::ConstantCondition
        )
    };
    if findings.iter().any(needs_path) && end_at_fatal_calls(db, item, &mut function, CALL_DEPTH) {
        findings.retain(|it| !needs_path(it));
        findings.extend(check(&function).into_iter().filter(needs_path));
    }
    findings
}

fn end_at_fatal_calls(db: &dyn Db, item: Item<'_>, function: &mut Function, depth: u8) -> bool {
    end_at_calls(function, |name| {
        function_named(db, item.unit(db), name).is_some_and(|it| never_returns(db, it, depth))
    })
}

#[salsa::tracked(returns(copy))]
fn never_returns<'db>(db: &'db dyn Db, item: Item<'db>, depth: u8) -> bool {
    lower_checked(db, item).is_some_and(|mut function| {
        if depth > 0 {
            end_at_fatal_calls(db, item, &mut function, depth - 1);
        }
        !can_return(&function)
    })
}

/// What is known of a variable at one mention of it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct VariableFacts {
    /// Its value, if that is always the same. Where it is assigned, the new one.
    pub value: Option<String>,
    /// Where it is read, the assignments that reach there, in order. A parameter's or an initialiser's is the name.
    pub definitions: Vec<NodeId>,
    /// Whether its declaration without a value reaches there too.
    pub may_be_unset: bool,
}

/// `None` for a variable that lives in memory, and in a function with errors.
pub fn variable_facts(
    db: &dyn Db,
    item: Item<'_>,
    local: LocalId,
    mention: NodeId,
) -> Option<VariableFacts> {
    let (function, body) = (checked_ir(db, item).as_ref()?, typeck(db, item));
    let reg = function
        .regs
        .keys()
        .find(|&reg| source::local_of(function, reg) == Some(local))?;
    let (source, cfg, checkpoint) = (Source::new(body, function), Cfg::new(function), &|| {
        db.unwind_if_revision_cancelled()
    });
    let expr = source
        .expr_at(mention)
        .filter(|_| mention != body[local].node);
    let read = expr.and_then(|expr| source.reader(expr, reg));
    let assignment = expr
        .and_then(|expr| source.parent(expr))
        .map_or(mention, |parent| body[parent].node);
    let point = read.or_else(|| after_assignment(function, reg, assignment))?;
    let block = &function.blocks[point.block];

    let mut facts = VariableFacts::default();
    if let Some(mut known) = try_solve(&cfg, &ConstantPropagation::new(function), checkpoint)?
        .at_entry(point.block)
        .clone()
    {
        block.insts[..point.index]
            .iter()
            .for_each(|inst| known.step(function, &inst.op));
        facts.value = known
            .value(reg.into())
            .map(|value| spelled(value, &body[local].ty));
    }
    if read.is_some() {
        let reaching = analysis::reaching_definitions(function, |it| it == reg);
        let mut set = try_solve(&cfg, &reaching, checkpoint)?
            .at_entry(point.block)
            .clone();
        (0..point.index).for_each(|index| reaching.step(Point { index, ..point }, &mut set));
        for definition in reaching.members(&reaching.select(Group::Writes(reg), &set)) {
            match definition
                .point
                .map(|it| &function.blocks[it.block].insts[it.index])
            {
                Some(inst) if matches!(inst.op, Op::Forget(_)) => facts.may_be_unset = true,
                inst => facts
                    .definitions
                    .push(inst.map_or(body[local].node, |inst| inst.origin.node)),
            }
        }
        facts.definitions.sort_unstable();
    }
    Some(facts)
}

fn after_assignment(function: &Function, reg: Reg, origin: NodeId) -> Option<Point> {
    function.blocks.iter().find_map(|(block, data)| {
        let index = data
            .insts
            .iter()
            .position(|inst| inst.origin.node == origin && inst.op.defs() == [reg])?;
        Some(Point {
            block,
            index: index + 1,
        })
    })
}

/// The variables in registers that are live after a statement.
#[derive(Debug, PartialEq, Eq)]
pub struct LiveAfter {
    /// An expression statement, or the end of an initialiser.
    pub node: NodeId,
    pub variables: Vec<LocalId>,
    /// Whether there are more than a hint has room for.
    pub has_more: bool,
}

#[salsa::tracked(returns(deref))]
pub fn live_after_statements<'db>(db: &'db dyn Db, item: Item<'db>) -> Vec<LiveAfter> {
    let (Some(function), body) = (ir(db, item), typeck(db, item)) else {
        return Vec::new();
    };
    let (cfg, live) = (Cfg::new(function), analysis::live_variables(function));
    let Some(solution) = try_solve(&cfg, &live, &|| db.unwind_if_revision_cancelled()) else {
        return Vec::new();
    };

    let mut after = BTreeMap::<NodeId, (Point, BitSet)>::new();
    for (block, data) in &function.blocks {
        live.replay(&solution, block, |point, set| {
            let jump = matches!(data.exit, Exit::Jump(_)).then_some(data.exit_origin);
            let Some(origin) = data.insts.get(point.index).map(|inst| inst.origin).or(jump) else {
                return;
            };
            if after
                .get(&origin.node)
                .is_none_or(|(other, _)| *other < point)
            {
                after.insert(origin.node, (point, set.clone()));
            }
        });
    }
    // A statement's nodes are numbered without a gap, from its own to this one of its expression.
    let mut last_nodes = FxHashMap::default();
    for (id, expr) in body.exprs() {
        let inner = source::operands(&expr.kind)
            .into_iter()
            .filter_map(|it| last_nodes.get(&it).copied());
        last_nodes.insert(id, inner.fold(expr.node, NodeId::max));
    }
    let describe = |statement: &glassc_hir::typed::Stmt| {
        let (node, last) = match &statement.kind {
            StmtKind::Expr(expr) => (statement.node, last_nodes[expr]),
            StmtKind::Let(_, Some(initializer)) => initializer
                .parts
                .iter()
                .map(|part| (body[part.value].node, last_nodes[&part.value]))
                .max()?,
            _ => return None,
        };
        let (_, set) = after
            .range(statement.node..=last.max(statement.node))
            .map(|it| it.1)
            .max_by_key(|it| it.0)?;
        let mut variables = set
            .ones()
            .filter_map(|index| source::local_of(function, Reg::new(index)));
        Some(LiveAfter {
            node,
            variables: variables.by_ref().take(MAX_LIVE_VARIABLES).collect(),
            has_more: variables.next().is_some(),
        })
    };
    let mut all: Vec<_> = source::statements(body).filter_map(describe).collect();
    all.sort_by_key(|it| it.node);
    all
}
