//! Code sinking: moves a computation into the only arm of a branch that uses it, so that the other
//! arm does not pay for it. It is a simple form of partial dead-code elimination (Knoop, Rüthing
//! and Steffen, 1994).
//!
//! ```before
//! function f(a, b, c) -> i32 {
//! B0:
//!   product = mul a, b
//!   sum = add product, 1
//!   if c != 0 goto B1 else B2
//! B1:
//!   return sum
//! B2:
//!   return 0
//! }
//! ```
//! ```after
//! function f(a, b, c) -> i32 {
//! B0:
//!   if c != 0 goto B1 else B2
//! B1:
//!   product = mul a, b
//!   sum = add product, 1
//!   return sum
//! B2:
//!   return 0
//! }
//! ```
//!
//! The clearing of a local array sinks in the same way. Last, `delayed_steps` moves the step of a
//! loop's variable down inside its block.

mod delayed_steps;

use std::mem;

use cranelift_entity::{EntitySet, SecondaryMap};

use self::delayed_steps::delay_steps;
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{Base, Block, Exit, Function, Inst, Op, Operand, Reg, Slot};
use crate::opt::rewrite::edges::{self, PhiMove};
use crate::opt::{Context, Pass};

pub(crate) const SINKING: Pass = Pass::new("sinking", run);

/// How many branches one instruction may pass.
const MOST_BRANCHES: usize = 7;

fn run(function: &mut Function, _: &mut Context<'_>) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let moves = edges::phi_moves(function);
    let mut sinker = Sinker::new(function, &cfg, &dominators);

    // Backwards, so that every use of a value is seen before its definition.
    for &block in dominators.preorder().iter().rev() {
        sinker.note_uses_at_exit(function, block, &moves[block]);
        sinker.sink_from(block, function);
    }
    sinker.insert_sunk_instructions(function);

    delay_steps(function, &moves);
}

/// The first and last uses of a value, as positions in the dominator tree's preorder. A block that
/// dominates both dominates every use.
#[derive(Clone, Copy)]
struct UseSpan {
    first: usize,
    last: usize,
}

impl UseSpan {
    fn extend(span: &mut Option<Self>, position: usize) {
        let span = span.get_or_insert(Self {
            first: position,
            last: position,
        });
        span.first = span.first.min(position);
        span.last = span.last.max(position);
    }
}

struct Sinker<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    loops: Loops,
    /// The position of each block in the dominator tree's preorder.
    positions: SecondaryMap<Block, usize>,
    reg_uses: SecondaryMap<Reg, Option<UseSpan>>,
    slot_uses: SecondaryMap<Slot, Option<UseSpan>>,
    /// The slots whose address the entry takes. That may come before the slot is cleared, and then
    /// `slot_uses` would not tell of the accesses through the pointer.
    addressed_in_entry: EntitySet<Slot>,
    /// The instructions that have sunk to each block, last first.
    sunk: SecondaryMap<Block, Vec<Inst>>,
}

impl<'a> Sinker<'a> {
    fn new(function: &Function, cfg: &'a Cfg, dominators: &'a Dominators) -> Self {
        let mut positions = SecondaryMap::new();
        for (position, &block) in dominators.preorder().iter().enumerate() {
            positions[block] = position;
        }

        let mut addressed_in_entry = EntitySet::new();
        for inst in &function.blocks[Function::ENTRY].insts {
            if let Op::AddressOf { address, .. } = inst.op
                && let Base::Slot(slot) = address.base
            {
                addressed_in_entry.insert(slot);
            }
        }

        Self {
            cfg,
            dominators,
            loops: Loops::new(cfg, dominators),
            positions,
            reg_uses: SecondaryMap::with_capacity(function.regs.len()),
            slot_uses: SecondaryMap::new(),
            addressed_in_entry,
            sunk: SecondaryMap::new(),
        }
    }

    /// Takes the instructions that can sink out of the block.
    fn sink_from(&mut self, block: Block, function: &mut Function) {
        let insts = mem::take(&mut function.blocks[block].insts);
        let mut kept = Vec::new();

        // Nothing sinks past a call in its block: its operands would have to survive the call.
        let mut call_follows = false;
        for mut inst in insts.into_iter().rev() {
            call_follows |= matches!(inst.op, Op::Call(_));

            let destination = match self.uses_if_movable(&inst.op, block) {
                Some(uses) if !call_follows => self.deepest_arm(block, uses, function),
                _ => block,
            };
            self.note_uses(&mut inst.op, destination);

            if destination == block {
                kept.push(inst);
            } else {
                self.sunk[destination].push(inst);
            }
        }

        kept.reverse();
        function.blocks[block].insts = kept;
    }

    /// Where the work of an instruction is needed. `None` if it has to stay, or nothing needs it.
    fn uses_if_movable(&self, op: &Op, block: Block) -> Option<UseSpan> {
        match *op {
            Op::Unary { dst, .. }
            | Op::Binary { dst, .. }
            | Op::Compare { dst, .. }
            | Op::AddressOf { dst, .. } => self.reg_uses[dst],

            // The entry runs once, so all that reads the slot comes later, and has been seen.
            Op::Clear { address, .. } if block == Function::ENTRY => match address.base {
                Base::Slot(slot) if !self.addressed_in_entry.contains(slot) => self.slot_uses[slot],
                _ => None,
            },
            _ => None,
        }
    }

    /// Goes down from `block` through branches, for as long as one arm holds all the uses.
    fn deepest_arm(&self, mut block: Block, uses: UseSpan, function: &Function) -> Block {
        for _ in 0..MOST_BRANCHES {
            if !matches!(function.blocks[block].exit, Exit::Branch { .. }) {
                break;
            }

            let mut arms = self.cfg.successors(block).iter();
            match arms.find(|&&arm| self.may_sink(block, arm, uses)) {
                Some(&arm) => block = arm,
                None => break,
            }
        }
        block
    }

    fn may_sink(&self, from: Block, arm: Block, uses: UseSpan) -> bool {
        let preorder = self.dominators.preorder();

        self.cfg.predecessors(arm).len() == 1
            && self.loops.innermost(arm) == self.loops.innermost(from)
            && self.dominators.dominates(arm, preorder[uses.first])
            && self.dominators.dominates(arm, preorder[uses.last])
    }

    /// Notes what an instruction uses, given the block in which it ends up.
    fn note_uses(&mut self, op: &mut Op, block: Block) {
        if !op.is_phi() {
            op.for_each_use(|&reg| self.note_use(reg, block));
        }

        op.for_each_address_mut(|address| {
            if let Base::Slot(slot) = address.base {
                UseSpan::extend(&mut self.slot_uses[slot], self.positions[block]);
            }
        });
    }

    /// The phis of the successors read their sources at the exit too.
    fn note_uses_at_exit(&mut self, function: &Function, block: Block, moves: &[PhiMove]) {
        let exit = &function.blocks[block].exit;
        exit.for_each_use(|&reg| self.note_use(reg, block));

        for phi_move in moves {
            if let Operand::Reg(source) = phi_move.source {
                self.note_use(source, block);
            }
        }
    }

    fn note_use(&mut self, reg: Reg, block: Block) {
        UseSpan::extend(&mut self.reg_uses[reg], self.positions[block]);
    }

    fn insert_sunk_instructions(mut self, function: &mut Function) {
        for (block, sunk) in self.sunk.iter_mut() {
            let code = &mut function.blocks[block];
            let top = code.phi_count();
            code.insts.splice(top..top, sunk.drain(..).rev());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::SINKING;
    use crate::opt::testing::check_prevented;

    const ONE_ARM: &str = "
        function f(a, p: i64) -> i32 {
        B0:
          x = mul a, a
          store [p], a
          if a != 0 goto B1 else B2
        B1:
          return x
        B2:
          return 0
        }";

    #[test]
    fn a_value_that_both_arms_use_stays() {
        check_prevented(SINKING, ONE_ARM, "return 0", "return x");
    }

    #[test]
    fn a_load_stays() {
        check_prevented(SINKING, ONE_ARM, "mul a, a", "load [p]");
    }

    #[test]
    fn nothing_sinks_past_a_call() {
        check_prevented(SINKING, ONE_ARM, "store [p], a", "call @g()");
    }

    #[test]
    fn nothing_sinks_into_a_loop() {
        check_prevented(SINKING, ONE_ARM, "return x", "if x != 0 goto B1 else B2");
    }

    #[test]
    fn an_array_that_a_pointer_may_read_is_cleared_at_once() {
        let text = "function f(c) -> i32 {
              slot array, 64 align 4
            B0:
              p: i64 = address [@other]
              clear [array], 64 align 4
              first = load [p]
              if c != 0 goto B1 else B2
            B1:
              second = load [array + 4]
              return second
            B2:
              return first
            }";
        check_prevented(SINKING, text, "[@other]", "[array]");
    }
}
