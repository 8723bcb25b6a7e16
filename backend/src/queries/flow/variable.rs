//! What hover says of a variable at one mention: its value, and the assignments that reach there.

use glassc_hir::typed::LocalId;
use glassc_hir::{Db, Item, NodeId, typeck};

use crate::Checkpoint;
use crate::analysis::{
    self, Cfg, ConstantPropagation, Constants, Definition, Group, Point, try_solve,
};
use crate::ir::{Function, Op, Reg};
use crate::queries::middle::checked_ir;
use crate::warnings::source::{self, Source};
use crate::warnings::spelled;

/// What is known of a variable at one mention of it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct VariableFacts {
    /// Its value, if that is always the same. Where it is assigned, the new one.
    pub value: Option<String>,
    /// Where it is read, the assignments that reach there, in order. For a parameter or an
    /// initialiser, that is the variable's name.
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
    let function = checked_ir(db, item).as_ref()?;
    let body = typeck(db, item);
    let variable = &body[local];
    let is_variable = |&reg: &Reg| source::local_of(function, reg) == Some(local);
    let reg = function.regs.keys().find(is_variable)?;

    // The point before the instruction that reads it, or else after the one that assigns it.
    let source = Source::new(body, function);
    let expr = source.expr_at(mention).filter(|_| mention != variable.node);
    let read = expr.and_then(|expr| source.reader(expr, reg));
    let parent = expr.and_then(|expr| source.parent(expr));
    let assignment = parent.map_or(mention, |parent| body[parent].node);
    let point = read.or_else(|| after_assignment(function, reg, assignment))?;

    let flow = Flow {
        function,
        cfg: Cfg::new(function),
        checkpoint: &|| db.unwind_if_revision_cancelled(),
    };
    let mut facts = VariableFacts::default();

    if let Some(known) = flow.constants_at(point)? {
        facts.value = known
            .value(reg.into())
            .map(|value| spelled(value, &variable.ty));
    }
    if read.is_some() {
        let definitions = flow.definitions_reaching(point, reg)?;
        facts.add_definitions(function, &definitions, variable.node);
    }
    Some(facts)
}

impl VariableFacts {
    fn add_definitions(&mut self, function: &Function, definitions: &[Definition], name: NodeId) {
        for definition in definitions {
            // A parameter is defined by no instruction.
            let Some(Point { block, index }) = definition.point else {
                self.definitions.push(name);
                continue;
            };

            let inst = &function.blocks[block].insts[index];
            match inst.op {
                Op::Forget(_) => self.may_be_unset = true,
                _ => self.definitions.push(inst.origin.node),
            }
        }
        self.definitions.sort_unstable();
    }
}

fn after_assignment(function: &Function, reg: Reg, origin: NodeId) -> Option<Point> {
    for (block, code) in &function.blocks {
        for (index, inst) in code.insts.iter().enumerate() {
            if inst.origin.node == origin && inst.op.defs() == [reg] {
                return Some(Point {
                    block,
                    index: index + 1,
                });
            }
        }
    }
    None
}

/// Runs an analysis for one point. Each gives `None` if the solver runs out of its budget.
struct Flow<'a> {
    function: &'a Function,
    cfg: Cfg,
    checkpoint: Checkpoint<'a>,
}

impl Flow<'_> {
    /// There are no constants at a point that cannot be reached.
    fn constants_at(&self, point: Point) -> Option<Option<Constants>> {
        let analysis = ConstantPropagation::new(self.function);
        let solution = try_solve(&self.cfg, &analysis, self.checkpoint)?;

        let mut constants = solution.at_entry(point.block).clone();
        if let Some(known) = &mut constants {
            for inst in &self.function.blocks[point.block].insts[..point.index] {
                known.step(self.function, &inst.op);
            }
        }
        Some(constants)
    }

    fn definitions_reaching(&self, point: Point, reg: Reg) -> Option<Vec<Definition>> {
        let analysis = analysis::reaching_definitions(self.function, |defined| defined == reg);
        let solution = try_solve(&self.cfg, &analysis, self.checkpoint)?;

        let mut reaching = solution.at_entry(point.block).clone();
        for index in 0..point.index {
            analysis.step(Point { index, ..point }, &mut reaching);
        }

        let of_reg = analysis.select(Group::Writes(reg), &reaching);
        Some(analysis.members(&of_reg).collect())
    }
}
