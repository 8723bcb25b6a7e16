//! Orders copies that must seem to happen all at once, so that none overwrites what another has yet
//! to read. A copy waits until nothing reads its destination, and a temporary breaks a cycle.
//!
//! ```text
//! (a, b, c) = (b, a, a)           c = a
//!                                 t = a
//!                                 a = b
//!                                 b = t
//! ```

use rustc_hash::FxHashMap;

use crate::ir::{Function, Op, Operand, Reg};

/// One part of a parallel copy. No two parts have the same destination.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) dst: Reg,
    pub(super) src: Operand,
}

pub(super) fn sequence(function: &mut Function, moves: &[Move]) -> Vec<Op> {
    let mut sequencer = Sequencer::default();
    for &Move { dst, src } in moves {
        sequencer.pending.insert(dst, src);
        *sequencer.readers.entry(src).or_default() += 1;
    }

    for first in moves {
        sequencer.emit_chain(first.dst);
    }

    // Each move that is left has its destination read by another, so they form cycles.
    for first in moves {
        if sequencer.pending.contains_key(&first.dst) {
            sequencer.emit_cycle(first.dst, function);
        }
    }
    sequencer.copies
}

#[derive(Default)]
struct Sequencer {
    /// The source of each move that has not been emitted, under its destination.
    pending: FxHashMap<Reg, Operand>,
    /// How many of those moves read each operand.
    readers: FxHashMap<Operand, usize>,
    copies: Vec<Op>,
}

impl Sequencer {
    /// Emits the move into `dst` if it need not wait. That may free the move into its source.
    fn emit_chain(&mut self, mut dst: Reg) {
        while !self.is_read(dst)
            && let Some(src) = self.pending.remove(&dst)
        {
            self.copies.push(Op::Copy { dst, src });
            self.readers.entry(src).and_modify(|count| *count -= 1);

            match src {
                Operand::Reg(freed) => dst = freed,
                Operand::Const(_) => break,
            }
        }
    }

    fn is_read(&self, reg: Reg) -> bool {
        let count = self.readers.get(&reg.into());
        count.is_some_and(|&count| count > 0)
    }

    fn emit_cycle(&mut self, first: Reg, function: &mut Function) {
        let saved = function.temporary(function.regs[first].ty);
        self.emit_copy(saved, first);

        let mut dst = first;
        while let Some(Operand::Reg(src)) = self.pending.remove(&dst) {
            self.emit_copy(dst, if src == first { saved } else { src });
            dst = src;
        }
    }

    fn emit_copy(&mut self, dst: Reg, src: Reg) {
        let src = src.into();
        self.copies.push(Op::Copy { dst, src });
    }
}
