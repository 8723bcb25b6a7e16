//! The variables that are live after each statement, for the `live` hints.
//!
//! Liveness is known at instructions. What holds after a statement is what holds at the last
//! instruction that came from it.

use std::collections::BTreeMap;

use cranelift_entity::EntityRef;
use glassc_hir::typed::{Body, ExprId, LocalId, Stmt, StmtKind};
use glassc_hir::{Db, Item, NodeId, typeck};
use rustc_hash::FxHashMap;

use crate::Checkpoint;
use crate::analysis::{self, BitSet, Cfg, Point, try_solve};
use crate::ir::{Exit, Function, Reg};
use crate::queries::middle::ir;
use crate::warnings::source;

const MAX_LIVE_VARIABLES: usize = 24;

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
    let Some(function) = ir(db, item) else {
        return Vec::new();
    };
    let Some(live_after) = live_after_nodes(function, &|| db.unwind_if_revision_cancelled()) else {
        return Vec::new();
    };

    let body = typeck(db, item);
    let statements = Statements {
        body,
        function,
        live_after,
        last_nodes: last_nodes(body),
    };

    let mut all: Vec<_> = body
        .statements()
        .filter_map(|statement| statements.describe(statement))
        .collect();
    all.sort_by_key(|live| live.node);
    all
}

/// The registers that are live after an instruction.
struct LiveOut {
    point: Point,
    regs: BitSet,
}

/// For each node of the source, what is live after the last instruction that came from it.
fn live_after_nodes(
    function: &Function,
    checkpoint: Checkpoint<'_>,
) -> Option<BTreeMap<NodeId, LiveOut>> {
    let liveness = analysis::live_variables(function);
    let solution = try_solve(&Cfg::new(function), &liveness, checkpoint)?;

    let mut live_after = BTreeMap::<NodeId, LiveOut>::new();
    for (block, code) in &function.blocks {
        liveness.replay(&solution, block, |point, regs| {
            let origin = match (code.insts.get(point.index), &code.exit) {
                (Some(inst), _) => inst.origin,
                (None, Exit::Jump(_)) => code.exit_origin,
                (None, _) => return,
            };

            let known = live_after.get(&origin.node);
            if known.is_none_or(|known| known.point < point) {
                live_after.insert(
                    origin.node,
                    LiveOut {
                        point,
                        regs: regs.clone(),
                    },
                );
            }
        });
    }
    Some(live_after)
}

/// The highest node in each expression. A statement's nodes are numbered without a gap, from its
/// own to this one of its expression.
fn last_nodes(body: &Body) -> FxHashMap<ExprId, NodeId> {
    let mut last_nodes = FxHashMap::<ExprId, NodeId>::default();

    for (id, expr) in body.exprs() {
        let mut last = expr.node;
        for operand in expr.kind.operands() {
            if let Some(&inner) = last_nodes.get(&operand) {
                last = last.max(inner);
            }
        }
        last_nodes.insert(id, last);
    }
    last_nodes
}

struct Statements<'a> {
    body: &'a Body,
    function: &'a Function,
    live_after: BTreeMap<NodeId, LiveOut>,
    last_nodes: FxHashMap<ExprId, NodeId>,
}

impl Statements<'_> {
    fn describe(&self, statement: &Stmt) -> Option<LiveAfter> {
        let (node, last_node) = match &statement.kind {
            StmtKind::Expr(expr) => (statement.node, self.last_nodes[expr]),
            StmtKind::Let(_, Some(initializer)) => {
                let values = initializer.parts.iter().map(|part| part.value);
                values
                    .map(|value| (self.body[value].node, self.last_nodes[&value]))
                    .max()?
            }
            _ => return None,
        };

        let nodes = statement.node..=last_node.max(statement.node);
        let candidates = self.live_after.range(nodes).map(|(_, live)| live);
        let live = candidates.max_by_key(|live| live.point)?;

        let regs = live.regs.ones().map(Reg::new);
        let mut variables = regs.filter_map(|reg| source::local_of(self.function, reg));
        Some(LiveAfter {
            node,
            variables: variables.by_ref().take(MAX_LIVE_VARIABLES).collect(),
            has_more: variables.next().is_some(),
        })
    }
}
