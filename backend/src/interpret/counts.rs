//! How often each part of the program has run.
//!
//! A run counts only the jumps to each block. The instructions of a block ran as often as it was
//! entered, except after a call that has not returned, or never will:
//!
//! ```text
//! B1: entered 3 times
//!     x = call f      3
//!     y = add x, 1    2     the third call is still in `f`, or left it by `longjmp`
//! ```

use super::code::Pc;
use super::fault::Site;
use super::interpreter::Interpreter;
use super::program::Symbol;

impl Interpreter<'_> {
    pub(super) fn block_counts(&self) -> impl Iterator<Item = (usize, Vec<u64>)> {
        self.program.symbols.iter().filter_map(|symbol| {
            let Symbol::Routine(routine) = symbol else {
                return None;
            };
            let counts = routine.blocks.iter().map(|&pc| self.counts[pc as usize]);
            Some((routine.function, counts.collect()))
        })
    }

    pub(super) fn instruction_counts(&self) -> impl Iterator<Item = (Site, u64)> {
        // How much more often each instruction was started than the one before it in its block.
        let mut changes: Vec<i64> = self.counts.iter().map(|&count| count as i64).collect();
        for (&pc, &change) in &self.detours {
            changes[pc as usize] += change;
        }
        for pc in self.unfinished() {
            changes[pc as usize] -= 1;
        }

        let mut count_before = 0;
        changes.into_iter().enumerate().map(move |(pc, change)| {
            let count = count_before + change;
            count_before = if self.program.code[pc].ends_block() {
                0
            } else {
                count
            };
            (self.program.sites[pc], count.max(0) as u64)
        })
    }

    /// Notes that control leaves its block before this instruction, and does not come back.
    pub(super) fn count_departure(&mut self, pc: Pc) {
        if self.is_inside_block(pc) {
            *self.detours.entry(pc).or_default() -= 1;
        }
    }

    /// Notes that control enters a block at this instruction, with no jump.
    pub(super) fn count_arrival(&mut self, pc: Pc) {
        *self.detours.entry(pc).or_default() += 1;
    }

    /// The instruction with which each frame would go on.
    fn unfinished(&self) -> Vec<Pc> {
        let callers = self.return_addresses();
        let mut unfinished: Vec<_> = callers.filter(|&pc| self.is_inside_block(pc)).collect();

        // A pause may come between a jump, which has been counted, and its target.
        if !self.frames.is_empty() && (!self.has_ended || self.is_inside_block(self.pc)) {
            unfinished.push(self.pc);
        }
        unfinished
    }

    /// Whether the instruction is not the first of its block.
    fn is_inside_block(&self, pc: Pc) -> bool {
        pc > 0 && !self.program.code[pc as usize - 1].ends_block()
    }
}
