//! Register allocation by iterated register coalescing (George and Appel, 1996), as in chapter 11
//! of Appel's *Modern Compiler Implementation*.
//!
//! Two values *interfere* if they are live at the same time. The allocator colours the graph of
//! interferences, with one colour for each register. If some nodes get no colour, it keeps them in
//! memory and starts again.
//!
//! | Appel's procedure                   | file                  |
//! | ----------------------------------- | --------------------- |
//! | `Main`                              | [`allocate`], below   |
//! | `LivenessAnalysis`                  | `machine/liveness.rs` |
//! | `Build`                             | `graph.rs`            |
//! | `Simplify`, `Freeze`, `SelectSpill` | `colour/mod.rs`       |
//! | `Coalesce`                          | `colour/coalesce.rs`  |
//! | `AssignColors`                      | `colour/assign.rs`    |
//! | `RewriteProgram`                    | `spill.rs`            |
//!
//! # A worked example
//!
//! There are three registers: `a0` and `a1`, which a call may change, and the callee-saved `s0`.
//! Both `%x` and `%y` live across the call, so both can only have `s0`: their K is 1. Round 1
//! spills `%y`, which is used less. In round 2, its short-lived temporary `%y.2` is easy to colour.
//!
//! ```before
//! B0:
//!     mv      %x, a0
//!     mv      %y, a1
//!     call    g
//!     mul     %square, %x, %x
//!     add     %sum, %square, %x
//!     add     %result, %sum, %y
//!     mv      a0, %result
//!     ret     {a0}
//! ```
//! ```after
//! Round 1
//!     simplify %square: degree 2, K = 3
//!     simplify %sum: degree 1, K = 3
//!     keep the move between a0 and %x, which interfere
//!     keep the move between a1 and %y, which interfere
//!     coalesce %result into a0, by George's test
//!     select %y as a possible spill: cost 3, degree 1
//!     simplify %x: degree 0, K = 1
//!     assign s0 to %x
//!     spill %y
//!     assign a0 to %sum
//!     assign a0 to %square
//!
//! Round 2
//!     simplify %square: degree 1, K = 3
//!     simplify %sum: degree 1, K = 3
//!     simplify %y.2: degree 0, K = 3
//!     keep the move between a0 and %x, which interfere
//!     simplify %x: degree 0, K = 1
//!     coalesce %result into a0, by George's test
//!     assign s0 to %x
//!     assign a0 to %y.2
//!     assign a1 to %sum
//!     assign a0 to %square
//!
//! slot0: Spill, 8 bytes
//! B0:
//!     mv      s0, a0
//!     sd      a1, slot0(sp)
//!     call    g
//!     mul     a0, s0, s0
//!     add     a1, a0, s0
//!     ld      a0, slot0(sp)
//!     add     a0, a1, a0
//!     ret     {a0}
//! ```
//!
//! # Differences from the book
//!
//! - Physical registers are not precoloured nodes. Each node has the set of registers that it may
//!   still get, and the size of that set is its own K.
//! - Callee-saved registers are not copied to temporaries at the entry. The frame saves those that
//!   are used, and `assign_colours` weighs that cost against a spill.
//! - `assign_colours` prefers the register at the other end of a move (biased colouring).
//! - Two virtual registers are coalesced if either Briggs's or George's test allows it. The book
//!   keeps George's for precoloured nodes.
//! - Moves are tried in order of their frequency, and each only a limited number of times.
//! - Coalescing is forgotten after a spill, as in the book's simple version, but registers that
//!   were spilled as one node share a slot.
//! - A spilled constant takes no slot. It is rematerialised: built again at each use.
//! - In a large function, `pressure.rs` spills some values before the first graph is built.
//! - At `-O2`, `compress.rs` then exchanges colours, so that more instructions take 2 bytes.

#[cfg(test)]
mod checker;
mod colour;
mod compress;
mod cost;
mod graph;
mod pressure;
mod spill;
#[cfg(test)]
mod tests;
mod trace;

use self::colour::Colouring;
pub use self::graph::{Interference, Move};
use self::spill::Spilled;
pub use self::trace::{Choice, Round, Rule, Step, Trace};
pub use crate::machine::liveness::{LiveSet, Liveness};
use crate::machine::{Function, Reg, RegSet, Slot};
use crate::{Checkpoint, ir};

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

/// Replaces every virtual register by one of `registers`, adds spill code, and drops the moves
/// that became pointless. Returns the home of each of [`Function::virtuals`].
///
/// An unreachable block must name no virtual register, and no physical register may be live from
/// one block to the next.
pub fn allocate(
    function: &mut Function,
    registers: RegSet,
    trace: Option<&mut Trace>,
    checkpoint: Checkpoint<'_>,
) -> Vec<Home> {
    allocate_with(function, registers, Extras::default(), trace, checkpoint)
}

/// The stages that the textbook's allocator does not have, and whether each runs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras {
    pub(crate) weighs_branches: bool,
    pub(crate) compresses: bool,
}

/// The same as [`allocate`], with some extra stages.
pub(crate) fn allocate_with(
    function: &mut Function,
    registers: RegSet,
    extras: Extras,
    mut trace: Option<&mut Trace>,
    checkpoint: Checkpoint<'_>,
) -> Vec<Home> {
    // Spill code adds no blocks, so one graph of them serves every round.
    let cfg = function.cfg();
    let mut homes = Vec::new();

    let excess = pressure::excess(function, &cfg);
    if !excess.is_empty() {
        let spilled: Vec<_> = excess.iter().copied().map(Spilled::alone).collect();
        spill::rewrite_program(function, &spilled, &mut homes);
        if let Some(trace) = &mut trace {
            trace.relieved = excess;
        }
    }

    loop {
        let liveness = Liveness::new(function, &cfg);
        let graph = Interference::build(function, &cfg, &liveness, checkpoint);
        let as_built = extras.compresses.then(|| graph.clone());

        let costs = if extras.weighs_branches {
            cost::spill_costs_by_branches(function)
        } else {
            cost::spill_costs(function)
        };

        let record = trace.as_deref_mut();
        let colouring = colour_once(
            function, liveness, graph, costs, registers, record, checkpoint,
        );
        if colouring.spilled.is_empty() {
            let mut colours = colouring.colours;
            if let Some(graph) = &as_built {
                compress::recolour(function, &cfg, graph, registers, &mut colours, checkpoint);
            }
            if let Some(round) = trace.and_then(|trace| trace.rounds.last_mut()) {
                round.colours.clone_from(&colours);
            }
            apply_colours(function, &colours, &mut homes);
            return homes;
        }

        let spilled = registers_to_spill(function, colouring.spilled);
        spill::rewrite_program(function, &spilled, &mut homes);
    }
}

/// Colours the graph of one round.
fn colour_once(
    function: &Function,
    liveness: Liveness,
    graph: Interference,
    costs: Vec<u64>,
    registers: RegSet,
    trace: Option<&mut Trace>,
    checkpoint: Checkpoint<'_>,
) -> Colouring {
    let Some(trace) = trace else {
        return colour::colour(function, graph, registers, &costs, None, checkpoint);
    };

    // Colouring changes the graph, and the views show it as it was built.
    let as_built = graph.clone();
    let mut steps = Vec::new();
    let colouring = colour::colour(
        function,
        graph,
        registers,
        &costs,
        Some(&mut steps),
        checkpoint,
    );
    trace.rounds.push(Round {
        function: function.clone(),
        liveness,
        graph: as_built,
        costs,
        steps,
        colours: colouring.colours.clone(),
    });
    colouring
}

/// Decides what to do with the registers that got no colour.
fn registers_to_spill(function: &Function, mut uncoloured: Vec<Spilled>) -> Vec<Spilled> {
    // A spill temporary may have been coalesced into a spilled node. It tries again next round.
    uncoloured.retain(|spilled| !function[spilled.reg].is_fleeting);

    // After `longjmp` a value is live again, so no other may have taken over its slot.
    let mut globals = function.globals.values();
    if globals.any(|global| ir::returns_twice(&global.name)) {
        for spilled in &mut uncoloured {
            *spilled = Spilled::alone(spilled.reg);
        }
    }
    uncoloured
}

/// Writes the physical registers into the instructions.
fn apply_colours(function: &mut Function, colours: &[Option<Reg>], homes: &mut Vec<Home>) {
    homes.resize(function.virtuals.len(), Home::Unused);
    for (home, colour) in homes.iter_mut().zip(&colours[Reg::PHYSICAL..]) {
        if let Some(reg) = *colour {
            *home = Home::Reg(reg);
        }
    }

    let colour_of = |reg: Reg| colours[reg.index()].expect("each operand has a colour");
    for block in function.blocks.values_mut() {
        block.insts.retain_mut(|inst| {
            inst.virtuals = inst.operands();
            inst.rename_operands(colour_of);
            !inst.is_useless_move()
        });
    }
}
