//! A guess at how often each block runs in one call, after Wu and Larus (1994).
//!
//! The entry runs once, and a block shares its frequency among its successors:
//!
//! - The header of a loop runs ten times for each time that the loop is entered.
//! - So an edge that leaves a loop gets a tenth.
//! - An edge to a trap, or to a call such as `abort()`, gets a hundredth.
//! - Other edges get equal parts.
//!
//! ```before
//! B0:
//!     beqz    a0, B1 else B2
//! B1:
//!     addi    a1, a1, -1
//!     bnez    a1, B1 else B2
//! B2:
//!     ret
//! ```
//! ```after
//! B0: 1.00
//! B1: 5.00
//! B2: 1.00
//! ```

use cranelift_entity::SecondaryMap;

use super::{Block, Function, Opcode};
use crate::analysis::Cfg;

const ITERATIONS: f64 = 10.0;

/// The weights of the edges that leave one block. Each gets its part of their sum.
const USUAL_WEIGHT: f64 = ITERATIONS - 1.0;
const LOOP_EXIT_WEIGHT: f64 = 1.0;
const TRAP_WEIGHT: f64 = 0.1;

/// However many branches lead to a block, it keeps this part of what its loops give it.
const LEAST_PART: f64 = 0.01;

pub(crate) type Frequencies = SecondaryMap<Block, f64>;

pub(crate) fn estimate(function: &Function, cfg: &Cfg) -> Frequencies {
    let mut frequencies = Frequencies::new();
    frequencies[Function::ENTRY] = 1.0;

    for &block in cfg.reverse_postorder() {
        let code = &function.blocks[block];
        let comes_later = |&other: &Block| cfg.position(other) >= cfg.position(block);
        if cfg.predecessors(block).iter().any(comes_later) {
            frequencies[block] *= ITERATIONS;
        }

        // A loop with many exits would hand on more than it was given.
        let most = code.frequency() as f64;
        frequencies[block] = frequencies[block].clamp(most * LEAST_PART, most);

        let total = total_weight(function, block);
        for &successor in &code.successors {
            if cfg.position(successor) > cfg.position(block) {
                let part = weight(function, block, successor) / total;
                frequencies[successor] += frequencies[block] * part;
            }
        }
    }
    frequencies
}

/// How likely control is to go on from `block` to its successor `to`.
pub(crate) fn probability(function: &Function, block: Block, to: Block) -> f64 {
    weight(function, block, to) / total_weight(function, block)
}

fn total_weight(function: &Function, block: Block) -> f64 {
    let successors = function.blocks[block].successors.iter();
    successors.map(|&to| weight(function, block, to)).sum()
}

fn weight(function: &Function, from: Block, to: Block) -> f64 {
    let target = &function.blocks[to];
    if matches!(target.exit().op, Opcode::Unreachable | Opcode::Ebreak) {
        TRAP_WEIGHT
    } else if target.depth < function.blocks[from].depth {
        LOOP_EXIT_WEIGHT
    } else {
        USUAL_WEIGHT
    }
}

#[cfg(test)]
mod tests {
    use super::estimate;
    use crate::codegen::testing::parse;

    #[test]
    fn the_example_is_true() {
        crate::doc_examples::check(file!(), |text| {
            let function = parse(text);
            let frequencies = estimate(&function, &function.cfg());

            let line = |block| format!("{block}: {:.2}\n", frequencies[block]);
            function.blocks.keys().map(line).collect()
        });
    }
}
