//! Register allocation by iterated register coalescing: build, colour, and where that fails, spill and start again.

#[cfg(test)]
mod checker;
mod colour;
mod graph;
mod liveness;
mod pressure;
mod spill;
#[cfg(test)]
mod tests;
mod trace;

pub use self::graph::{Interference, Move};
pub use self::liveness::{LiveSet, Liveness};
pub use self::trace::{Choice, Round, Rule, Step, Trace};
use crate::Checkpoint;
use crate::machine::{Function, Reg, RegSet, Slot};

/// Where a virtual register's value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Reg(Reg),
    Spilled(Slot),
    /// It is a constant, which is built again at each use.
    Rematerialised,
    /// No instruction names it.
    Unused,
}

/// Replaces every virtual register by one of `registers`, adds spill code, and drops the moves that became
/// pointless. Returns the home of each of [`Function::virtuals`].
///
/// Every block must be reachable, and no physical register may be live across an edge.
pub fn allocate(
    function: &mut Function,
    registers: RegSet,
    mut trace: Option<&mut Trace>,
    checkpoint: Checkpoint<'_>,
) -> Vec<Home> {
    let reserved = if function.has_frame_pointer {
        RegSet::of(Reg::FP)
    } else {
        RegSet::EMPTY
    };
    let (cfg, mut homes) = (function.cfg(), Vec::new());
    let mut costs = spill::costs(function);
    let excess = pressure::excess(function, &cfg, &costs);
    if !excess.is_empty() {
        spill::rewrite(
            function,
            &excess.iter().map(|reg| (*reg, *reg)).collect::<Vec<_>>(),
            &mut homes,
        );
        costs = spill::costs(function);
        trace
            .iter_mut()
            .for_each(|trace| trace.relieved.clone_from(&excess));
    }
    loop {
        let liveness = Liveness::new(function, &cfg);
        let mut graph = Interference::build(function, &cfg, &liveness, checkpoint);
        function
            .virtual_regs()
            .for_each(|reg| graph.forbid(reg, reserved));
        let mut round = trace.is_some().then(|| Round {
            function: function.clone(),
            liveness,
            graph: graph.clone(),
            costs: costs.clone(),
            steps: Vec::new(),
            colours: Vec::new(),
        });
        let steps = round.as_mut().map(|round| &mut round.steps);
        let mut colouring = colour::colour(function, graph, registers, &costs, steps, checkpoint);
        if let (Some(trace), Some(round)) = (&mut trace, round) {
            trace.rounds.push(Round {
                colours: colouring.colours.clone(),
                ..round
            });
        }
        if colouring.spilled.is_empty() {
            assign(function, &colouring.colours, &mut homes);
            return homes;
        }
        colouring
            .spilled
            .retain(|(reg, _)| !function[*reg].is_fleeting);
        if function
            .globals
            .values()
            .any(|global| crate::ir::returns_twice(&global.name))
        {
            // After `longjmp` a value is live again, so no other may have taken over its slot.
            colouring
                .spilled
                .iter_mut()
                .for_each(|(reg, group)| *group = *reg);
        }
        spill::rewrite(function, &colouring.spilled, &mut homes);
        costs = spill::costs(function);
    }
}

fn assign(function: &mut Function, colours: &[Option<Reg>], homes: &mut Vec<Home>) {
    homes.resize(function.virtuals.len(), Home::Unused);
    for (home, colour) in homes.iter_mut().zip(&colours[Reg::PHYSICAL..]) {
        *home = colour.map_or(*home, Home::Reg);
    }
    let colour = |reg: Reg| colours[reg.index()].expect("each register that is named has a colour");
    for block in function.blocks.values_mut() {
        block.insts.retain_mut(|inst| {
            inst.virtuals = [inst.rd, inst.rs1, inst.rs2];
            [inst.rd, inst.rs1, inst.rs2] = inst.virtuals.map(colour);
            !(inst.op.is_move() && inst.rd == inst.rs1)
        });
    }
}
