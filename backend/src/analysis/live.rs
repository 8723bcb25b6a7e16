//! Live variables: the registers that some path reads before it writes them.
//!
//! ```text
//! live_out[b] = ⋃ live_in[s]        live_in[b] = use[b] ∪ (live_out[b] − def[b])
//! ```
//!
//! In `x = a + b; return x`, `a` and `b` are live before the addition, and only `x` is after it.

use super::{Direction, GenKill, GenKillBuilder, Meet, phi_moves};
use crate::ir::{Function, Op, Operand, Reg};

/// A register's number in the sets is its own index.
pub fn live_variables(function: &Function) -> GenKill<Reg> {
    let mut live = GenKillBuilder::new(Direction::Backward, Meet::Union);
    for reg in function.regs.keys() {
        live.number(reg);
    }

    // A phi reads each source on the edge from that source's block, and on no other.
    for ((from, to), moves) in phi_moves(function) {
        for (_, source) in moves {
            if let Operand::Reg(source) = source {
                live.generate_on_edge(from, to, source);
            }
        }
    }

    live.build(function, |live, point, op| {
        for &reg in op.map_or(&[][..], Op::defs) {
            live.kill(reg);
        }

        match op {
            Some(Op::Phi { .. }) => {}
            Some(op) => op.for_each_use(|&reg| live.generate(reg)),
            None => function.blocks[point.block]
                .exit
                .for_each_use(|&reg| live.generate(reg)),
        }
    })
}
