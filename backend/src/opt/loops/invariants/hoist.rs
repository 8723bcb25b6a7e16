//! Moves invariant instructions to the preheaders of their loops, in either form of the IR.
//!
//! An instruction can leave a loop if:
//!
//! - the loop assigns none of its operands;
//! - it is the only definition of its result, and dominates every use;
//! - the pass's own rule allows it.
//!
//! Blocks are visited in a preorder of the dominator tree, so a definition comes before its uses.
//! When `t = a * b` has moved, `u = t + 1` is seen to be invariant too, and one visit is enough.

use rustc_hash::FxHashSet;

use crate::analysis::LoopId;
use crate::ir::{Block, Function, Op, Reg};
use crate::opt::Context;
use crate::opt::facts::definitions::Definitions;
use crate::opt::loops::nest::Nest;

/// In a loop of more blocks than this, a block that not every iteration runs is taken to be rare.
const MOST_BLOCKS: usize = 48;

/// An operation whose operands are invariant in the loop `id`, and the block where it now is.
pub(super) struct Candidate<'a> {
    pub(super) function: &'a Function,
    pub(super) nest: &'a Nest,
    pub(super) id: LoopId,
    pub(super) block: Block,
    pub(super) op: &'a Op,
}

impl Candidate<'_> {
    /// Whether it may run even where the program would not have run it.
    pub(super) fn is_harmless(&self) -> bool {
        match *self.op {
            Op::Binary { op, right, .. } if op.is_division() => {
                right.as_int().is_some_and(|divisor| divisor != 0)
            }
            Op::Binary { .. } | Op::Unary { .. } | Op::Compare { .. } | Op::AddressOf { .. } => {
                true
            }
            _ => false,
        }
    }

    /// A hoisted value holds a register throughout the loop. In a large loop those are scarce, and
    /// go only to what every iteration needs.
    pub(super) fn is_worth_a_register(&self) -> bool {
        self.nest.is_in_every_iteration(self.id, self.block)
            || self.nest.loops.blocks(self.id).len() <= MOST_BLOCKS
    }
}

/// Moves each invariant instruction out of as many loops as `may_leave` allows.
pub(super) fn hoist(
    function: &mut Function,
    nest: Nest,
    context: &mut Context<'_>,
    may_leave: impl Fn(&Candidate<'_>) -> bool,
) {
    let mut hoister = Hoister::new(function, nest);

    for block in hoister.blocks_in_loops() {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            let destination = hoister.destination(function, block, &inst.op, &may_leave);

            if destination != block {
                hoister.nest.defined_in[inst.op.defs()[0]] = Some(destination);

                // The parts of an address are too small to be worth a remark each.
                if !matches!(inst.op, Op::AddressOf { .. } | Op::Unary { .. }) {
                    context.remark(inst.origin, "hoisted out of the loop");
                }
            }
            function.blocks[destination].insts.push(inst);
        }
    }
}

struct Hoister {
    /// Its `defined_in` follows the instructions as they move. It is `None` for a register that
    /// lacks a single dominating definition.
    nest: Nest,
    /// Each such register, with each loop that assigns it.
    assigned_in: FxHashSet<(Reg, LoopId)>,
}

impl Hoister {
    fn new(function: &Function, mut nest: Nest) -> Self {
        let definitions = Definitions::new(function, &nest.dominators);
        let mut assigned_in = FxHashSet::default();

        for (block, code) in &function.blocks {
            for &reg in code.insts.iter().flat_map(|inst| inst.op.defs()) {
                if definitions.only(reg).is_none() {
                    nest.defined_in[reg] = None;
                    assigned_in.extend(nest.around(block).map(|id| (reg, id)));
                }
            }
        }
        Self { nest, assigned_in }
    }

    /// Each block comes after those that dominate it.
    fn blocks_in_loops(&self) -> Vec<Block> {
        let mut blocks = self.nest.dominators.preorder().to_vec();
        blocks.retain(|&block| self.nest.around(block).next().is_some());
        blocks
    }

    /// The preheader of the outermost loop that `op` can leave, or else its own `block`.
    fn destination(
        &self,
        function: &Function,
        block: Block,
        op: &Op,
        may_leave: impl Fn(&Candidate<'_>) -> bool,
    ) -> Block {
        let nest = &self.nest;
        let is_only_definition = matches!(*op.defs(), [dst] if nest.defined_in[dst].is_some());
        if !is_only_definition {
            return block;
        }

        let mut destination = block;
        for id in nest.around(block) {
            let candidate = Candidate {
                function,
                nest,
                id,
                block: destination,
                op,
            };
            if !self.has_invariant_operands(id, op) || !may_leave(&candidate) {
                break;
            }
            destination = nest.preheader(id);
        }
        destination
    }

    fn has_invariant_operands(&self, id: LoopId, op: &Op) -> bool {
        op.uses().into_iter().all(|reg| {
            self.nest.is_invariant(id, reg.into()) && !self.assigned_in.contains(&(reg, id))
        })
    }
}
