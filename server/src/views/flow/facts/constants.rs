//! Describes constant propagation. It has no `gen` and `kill`: a fact gives each variable a value.
//!
//! ```text
//! B3:
//!   meet x: 2 (B1) ∧ 3 (B2) = NAC
//!   in   {x = NAC, y = 5, z = UNDEF}
//!     z = add y, 1    z = 6
//! ```

use glassc_backend::analysis::{Analysis, ConstantLattice, LatticeMap, LatticeValue, Solution};
use glassc_backend::ir::{Block, Reg};

use super::solver::{Solved, Solver};
use super::{BlockFacts, Facts};
use crate::views::flow::blocks::Flow;

/// Of more different values than this, the rest of a meet is left out.
const MAX_VALUES_MET: usize = 4;

pub(super) fn describe(solver: &Solver<'_>) -> Facts {
    let flow = solver.flow;
    let is_notable = solver.notable_registers();
    let notable = flow.function().regs.keys().filter(|&reg| is_notable(reg));
    let writer = Writer {
        flow,
        analysis: ConstantLattice::new(flow.function(), &flow.cfg, solver.checkpoint),
        // One more than a set can show, so that it ends in `…`.
        shown: notable.take(flow.sets.limit + 1).collect(),
    };

    let Solved { solution, steps } =
        solver.solve(&writer.analysis, |values| writer.map(values.as_ref()));

    let mut blocks = Vec::new();
    for block in flow.cfg.blocks() {
        (solver.checkpoint)();
        blocks.push(writer.block(block, &solution));
    }
    Facts { blocks, steps }
}

struct Writer<'a> {
    flow: &'a Flow<'a>,
    analysis: ConstantLattice<'a>,
    shown: Vec<Reg>,
}

/// What arrives along one edge.
struct Arrival {
    from: Block,
    values: LatticeMap,
}

impl Writer<'_> {
    fn block(&self, block: Block, solution: &Solution<Option<LatticeMap>>) -> BlockFacts {
        let at_entry = solution.at_entry(block).as_ref();
        let arrivals = self.arrivals(block, solution);
        let meet = |&reg: &Reg| self.meet(reg, &arrivals);

        BlockFacts {
            working: self.shown.iter().filter_map(meet).collect(),
            at_entry: self.map(at_entry),
            at_exit: self.map(solution.at_exit(block).as_ref()),
            beside: self.effects(block, at_entry.cloned()),
            labels: Vec::new(),
            is_reached: at_entry.is_some(),
        }
    }

    fn arrivals(&self, block: Block, solution: &Solution<Option<LatticeMap>>) -> Vec<Arrival> {
        let arrival = |&from: &Block| {
            let mut fact = solution.at_exit(from).clone();
            self.analysis.transfer_edge(from, block, &mut fact);
            fact.map(|values| Arrival { from, values })
        };
        let predecessors = self.flow.cfg.predecessors(block);
        predecessors.iter().filter_map(arrival).collect()
    }

    /// `None` if all the edges agree. Each value is written once, with the first block that gives it.
    fn meet(&self, reg: Reg, arrivals: &[Arrival]) -> Option<String> {
        let mut met = Vec::new();
        let mut terms = Vec::new();
        for Arrival { from, values } in arrivals {
            let value = values.value(reg.into());
            if met.contains(&value) {
                continue;
            }
            if met.len() == MAX_VALUES_MET {
                terms.push("…".into());
                break;
            }
            met.push(value);
            terms.push(format!("{value} ({from})"));
        }

        let name = self.flow.names.reg(reg);
        let result = met.into_iter().reduce(LatticeValue::meet)?;
        (terms.len() > 1).then(|| format!("meet {name}: {} = {result}", terms.join(" ∧ ")))
    }

    /// What each instruction assigns, and where the exit goes if that is known.
    fn effects(&self, block: Block, mut values: Option<LatticeMap>) -> Vec<String> {
        let function = self.flow.function();

        let mut effects = Vec::new();
        for inst in &function.blocks[block].insts {
            let mut facts = Vec::new();
            if let Some(values) = &mut values {
                values.step(function, &inst.op);
                facts.extend(inst.op.defs().iter().map(|&reg| self.fact(reg, values)));
            }
            effects.push(facts.join(", "));
        }

        let only = self.analysis.only_successor(block);
        effects.push(only.map_or(String::new(), |to| format!("always goes to {to}")));
        effects
    }

    fn map(&self, values: Option<&LatticeMap>) -> String {
        let Some(values) = values else {
            return "unreachable".into();
        };
        let facts = self.shown.iter().map(|&reg| self.fact(reg, values));
        self.flow.sets.write(facts)
    }

    fn fact(&self, reg: Reg, values: &LatticeMap) -> String {
        let name = self.flow.names.reg(reg);
        format!("{name} = {}", values.value(reg.into()))
    }
}
