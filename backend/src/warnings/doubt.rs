//! Tells a path that a run plainly can take from one that the programmer may know it cannot.
//!
//! ```c
//! if (p->kind == LEAF) x = 1;
//! if (is_leaf(p)) use(x);
//! ```
//!
//! Nothing here shows that the two tests agree, but they probably do. So these edges of the flow
//! graph are in doubt:
//!
//! - The edge to the read, from a test that comes after an assignment, decides whether the read
//!   happens, and is about a value from memory, a call or arithmetic.
//! - The edge past all the cases of a `switch` on an enum.

use cranelift_entity::SecondaryMap;
use glassc_hir::NodeId;
use glassc_hir::typed::StmtKind;
use rustc_hash::FxHashSet;

use super::Flow;
use crate::analysis::{Cfg, Point};
use crate::ir::{Block, Exit, Function, Op, Operand, Reg, Test};

type BlockSet = SecondaryMap<Block, bool>;

/// Whether a path with no doubtful edge gets to `read` with `variable` unassigned.
pub(super) fn has_plain_path(flow: &Flow<'_>, read: Point, variable: Reg) -> bool {
    let function = flow.function;
    let cfg = &flow.feasible;

    let assigns = |block: Block| {
        let mut ops = function.blocks[block].insts.iter().map(|inst| &inst.op);
        ops.any(|op| op.defs().contains(&variable) && !matches!(op, Op::Forget(_)))
    };
    let assignments = function.blocks.keys().filter(|&block| assigns(block));
    let after_assignment = closure(assignments.collect(), |block| {
        cfg.successors(block).to_vec()
    });
    let leads_to_read = closure(vec![read.block], |block| {
        let predecessors = cfg.predecessors(block).iter().copied();
        predecessors.filter(|&from| !assigns(from)).collect()
    });

    let is_opaque = opaque_registers(function);
    let guards_read = |block: Block| {
        after_assignment[block]
            && cfg.successors(block).iter().any(|&to| !leads_to_read[to])
            && tests_opaque_value(function, block, &is_opaque)
    };
    let enum_switches = enum_switches(flow);

    let plain = Cfg::from_successors(cfg.block_count(), |block| {
        let is_guard = guards_read(block);
        let past_cases = edge_past_cases(function, block, &enum_switches);
        let is_doubtful = |to: Block| Some(to) == past_cases || (is_guard && leads_to_read[to]);

        let mut successors = cfg.successors(block).to_vec();
        successors.retain(|&to| !is_doubtful(to));
        successors
    });
    plain.is_reachable(read.block) && flow.paths().reaches_unassigned(&plain, read, variable)
}

/// The blocks that are in `worklist`, or any number of steps from one.
fn closure(mut worklist: Vec<Block>, step: impl Fn(Block) -> Vec<Block>) -> BlockSet {
    let mut seen = BlockSet::new();
    while let Some(block) = worklist.pop() {
        if !seen[block] {
            seen[block] = true;
            worklist.extend(step(block));
        }
    }
    seen
}

/// The registers whose values the search for paths cannot trace to parameters and constants.
fn opaque_registers(function: &Function) -> SecondaryMap<Reg, bool> {
    let mut is_opaque = SecondaryMap::<Reg, bool>::new();
    for inst in function.insts() {
        let is_traced = match inst.op {
            Op::Copy { .. } | Op::Compare { .. } | Op::Unary { .. } | Op::Forget(_) => {
                inst.op.uses().iter().all(|&reg| !is_opaque[reg])
            }
            _ => false,
        };
        for &reg in inst.op.defs() {
            is_opaque[reg] |= !is_traced;
        }
    }
    is_opaque
}

/// A variable counts only as a flag or a status, not as a counter or a bound, as in `i < n`.
fn tests_opaque_value(
    function: &Function,
    block: Block,
    is_opaque: &SecondaryMap<Reg, bool>,
) -> bool {
    match function.blocks[block].exit {
        Exit::Branch {
            test, left, right, ..
        } => {
            let is_equality = matches!(test, Test::Eq | Test::Ne);
            let mut regs = [left, right].into_iter().filter_map(Operand::as_reg);
            regs.any(|reg| is_opaque[reg] && (is_equality || function.regs[reg].variable.is_none()))
        }
        Exit::Table { .. } => true,
        _ => false,
    }
}

/// The values of the `switch`es on an enum that have no `default`.
fn enum_switches(flow: &Flow<'_>) -> FxHashSet<NodeId> {
    let body = flow.body;
    let mut values = FxHashSet::default();

    for statement in body.statements() {
        if let StmtKind::Switch(switch) = &statement.kind
            && switch.default.is_none()
            && body[body.unconverted(switch.value)].ty.is_enum()
        {
            values.insert(body[switch.value].node);
        }
    }
    values
}

/// Where `block` goes when it is the last test of one of the `switches`, and that fails.
fn edge_past_cases(
    function: &Function,
    block: Block,
    switches: &FxHashSet<NodeId>,
) -> Option<Block> {
    let Exit::Branch { otherwise, .. } = function.blocks[block].exit else {
        return None;
    };

    let node = function.blocks[block].exit_origin.node;
    let next = &function.blocks[otherwise];
    let has_next_test = matches!(next.exit, Exit::Branch { .. }) && next.exit_origin.node == node;
    (switches.contains(&node) && !has_next_test).then_some(otherwise)
}
