//! Describes constant propagation, whose facts are written like `n = 6`.
//!
//! The analysis has no `gen` and `kill` sets of its own. The view shows the registers that a block
//! assigns as its `kill`, and those of them that end with a known value as its `gen`.

use glassc_backend::analysis::{ConstantPropagation, Constants};
use glassc_backend::ir::{Block, Const, Reg};
use rustc_hash::FxHashSet;

use super::solver::{Solved, Solver};
use super::{BlockFacts, Facts};
use crate::views::flow::blocks::Flow;

/// For each member that a set may show, so many constants are searched for a notable one.
const SEARCHED_PER_MEMBER: usize = 8;

pub(super) fn describe(solver: &Solver<'_>) -> Facts {
    let flow = solver.flow;
    let writer = Writer {
        flow,
        is_notable: &solver.notable_registers(),
    };

    let analysis = ConstantPropagation::new(flow.function());
    let Solved { solution, steps } =
        solver.solve(&analysis, |known| writer.set(known.as_ref(), &[]));

    let mut blocks = Vec::new();
    for block in flow.cfg.blocks() {
        (solver.checkpoint)();
        blocks.push(writer.block(block, solution.at_entry(block).as_ref()));
    }
    Facts { blocks, steps }
}

struct Writer<'a> {
    flow: &'a Flow<'a>,
    is_notable: &'a dyn Fn(Reg) -> bool,
}

impl Writer<'_> {
    /// `at_entry` is `None` if the block is never reached.
    fn block(&self, block: Block, at_entry: Option<&Constants>) -> BlockFacts {
        let function = self.flow.function();

        let mut known = at_entry.cloned();
        let mut after = Vec::new();
        for inst in &function.blocks[block].insts {
            if let Some(known) = &mut known {
                known.step(function, &inst.op);
            }
            after.push(self.set(known.as_ref(), inst.op.defs()));
        }

        let assigned = self.assigned_in(block);
        let generated = assigned.iter().filter_map(|&reg| {
            let value = known.as_ref()?.value(reg.into())?;
            Some(self.fact(reg, value))
        });
        let killed = assigned.iter().map(|&reg| self.flow.names.reg(reg));

        BlockFacts {
            generated: self.flow.sets.write(generated),
            killed: self.flow.sets.write(killed),
            at_entry: self.set(at_entry, &[]),
            at_exit: self.set(known.as_ref(), &[]),
            after,
            labels: Vec::new(),
            is_reached: known.is_some(),
        }
    }

    /// The notable registers that the block assigns, each once.
    fn assigned_in(&self, block: Block) -> Vec<Reg> {
        let mut seen = FxHashSet::default();
        let mut assigned = Vec::new();
        for inst in &self.flow.function().blocks[block].insts {
            for &reg in inst.op.defs() {
                if (self.is_notable)(reg) && seen.insert(reg) {
                    assigned.push(reg);
                }
            }
        }
        assigned
    }

    /// The values of the notable registers, and of those in `just_defined`.
    fn set(&self, known: Option<&Constants>, just_defined: &[Reg]) -> String {
        let Some(known) = known else {
            return "unreachable".into();
        };
        let sets = &self.flow.sets;

        let mut constants = known.iter();
        let searched = constants.by_ref().take(SEARCHED_PER_MEMBER * sets.limit);
        let shown: Vec<_> = searched
            .filter(|(reg, _)| (self.is_notable)(*reg) || just_defined.contains(reg))
            .collect();
        let has_more = constants.next().is_some();

        let facts = shown.into_iter().map(|(reg, value)| self.fact(reg, value));
        sets.write_some(facts, has_more)
    }

    fn fact(&self, reg: Reg, value: Const) -> String {
        format!("{} = {value}", self.flow.names.reg(reg))
    }
}
