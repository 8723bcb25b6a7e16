//! What holds at each point of a function: its flow graph, dominators and loops, and the dataflow
//! analyses.
//!
//! | part | files |
//! | --- | --- |
//! | the shape of the graph | `cfg`, `dominators`, `loops` |
//! | the dataflow framework | `solver`, and `gen_kill` for problems on sets |
//! | the textbook's analyses | `live`, `reaching`, `available`, `copies`, `constants`, `lattice` |
//!
//! [`Cfg`], [`Dominators`], [`Loops`] and the solver work on any numbered blocks, so the machine IR
//! uses them too. Neighbouring blocks share the parts of their facts that agree (`shared_vec`), so
//! a solution takes room for the changes that the blocks make, and not for blocks times facts.

mod available;
mod bit_set;
mod cfg;
mod constants;
mod copies;
mod dominators;
mod gen_kill;
mod lattice;
mod lengauer_tarjan;
mod lists;
mod live;
mod loops;
mod reaching;
mod shared_vec;
mod solver;
#[cfg(test)]
mod tests;
mod worklist;

pub use available::{Expression, available_expressions};
pub use bit_set::BitSet;
pub use cfg::Cfg;
pub use constants::{ConstantPropagation, Constants};
pub use copies::{AvailableCopy, available_copies};
pub use dominators::Dominators;
pub use gen_kill::{GenKill, GenKillBuilder, Group, Meet};
pub use lattice::{ConstantLattice, LatticeMap, LatticeValue};
pub use live::live_variables;
pub use loops::{Loop, LoopId, Loops};
pub use reaching::{Definition, reaching_definitions};
pub use solver::{Analysis, Direction, Solution, Visit, solve, solve_watched, try_solve};

use crate::ir::{Block, Function, Op, Operand, Reg};

/// An instruction's place. The index after a block's last instruction stands for its exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point<B = Block> {
    pub block: B,
    pub index: usize,
}

/// For each edge, the assignments that the phis of its target make on it, all at once.
type PhiMoves = rustc_hash::FxHashMap<(Block, Block), Vec<(Reg, Operand)>>;

fn phi_moves(function: &Function) -> PhiMoves {
    let mut moves = PhiMoves::default();
    for (block, data) in &function.blocks {
        for inst in &data.insts {
            let Op::Phi { dst, sources } = &inst.op else {
                break;
            };
            for &(from, source) in sources {
                moves.entry((from, block)).or_default().push((*dst, source));
            }
        }
    }
    moves
}
