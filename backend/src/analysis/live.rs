//! Live variables: the registers that some path reads before it writes them.
//!
//! ```text
//! live_out[b] = ⋃ live_in[s]        live_in[b] = use[b] ∪ (live_out[b] − def[b])
//! ```

use super::{Direction, GenKill, GenKillBuilder, Meet, phi_moves};
use crate::ir::{Function, Op, Operand, Reg};

/// A register's number in the sets is its own index. A phi reads each source at the end of that source's block.
pub fn live_variables(function: &Function) -> GenKill<Reg> {
    let mut live = GenKillBuilder::new(Direction::Backward, Meet::Union);
    for reg in function.regs.keys() {
        live.number(reg);
    }
    for ((from, to), moves) in phi_moves(function) {
        for (_, source) in moves {
            if let Operand::Reg(source) = source {
                live.generate_on_edge(from, to, source);
            }
        }
    }
    live.build(function, |live, point, op| match op {
        Some(Op::Phi { dst, .. }) => live.kill(*dst),
        Some(op) => {
            op.defs().iter().for_each(|&reg| live.kill(reg));
            op.for_each_use(|&reg| live.generate(reg));
        }
        None => function.blocks[point.block]
            .exit
            .for_each_use(|&reg| live.generate(reg)),
    })
}
