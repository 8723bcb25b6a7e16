//! How often each part of the program has run.
//!
//! A run counts only the jumps to each block. The instructions of a block ran as often as it was entered, except
//! after a point where a call has not returned, or never will:
//!
//! ```text
//! B1: entered 3 times
//!     x = call f      3
//!     y = add x, 1    2     the third call is still in `f`, or faulted there, or left by `longjmp`
//! ```

use super::code::{Instruction, Pc};
use super::execute::Process;
use super::fault::Site;
use super::link::Symbol;

impl Process<'_> {
    /// For each function that `main` can reach, its position and how often each of its blocks has been entered.
    pub fn block_counts(&self) -> impl Iterator<Item = (usize, Vec<u64>)> {
        self.program.symbols.iter().filter_map(|symbol| {
            let Symbol::Routine(routine) = symbol else {
                return None;
            };
            let counts = routine.blocks.iter().map(|&pc| self.counts[pc as usize]);
            Some((routine.function, counts.collect()))
        })
    }

    /// For each instruction that `main` can reach, its site and how often it has been started. Several share a site.
    pub fn instruction_counts(&self) -> impl Iterator<Item = (Site, u64)> {
        let mut changes: Vec<i64> = self.counts.iter().map(|&count| count as i64).collect();
        for (&pc, &change) in &self.detours {
            changes[pc as usize] += change;
        }
        for pc in self.unfinished() {
            changes[pc as usize] -= 1;
        }

        let mut count = 0;
        let code = self.program.code.iter().zip(&self.program.sites);
        code.zip(changes)
            .map(move |((instruction, &site), change)| {
                let own = count + change;
                count = if instruction.ends_block() { 0 } else { own };
                (site, own.max(0) as u64)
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
    fn unfinished(&self) -> impl Iterator<Item = Pc> {
        let callers = self.frames.iter().skip(1).map(|frame| frame.return_to);
        // A pause may come between a jump, which has been counted, and its target.
        let is_pending =
            !self.frames.is_empty() && (!self.has_ended || self.is_inside_block(self.pc));
        callers
            .filter(|&pc| self.is_inside_block(pc))
            .chain(is_pending.then_some(self.pc))
    }

    fn is_inside_block(&self, pc: Pc) -> bool {
        let before = pc
            .checked_sub(1)
            .map(|before| &self.program.code[before as usize]);
        before.is_some_and(|before| !before.ends_block())
    }
}

impl Instruction {
    fn ends_block(&self) -> bool {
        matches!(
            self,
            Self::Jump(_)
                | Self::BranchEq(_)
                | Self::BranchLt(_)
                | Self::Branch(..)
                | Self::Table(..)
                | Self::Return(_)
                | Self::Unreachable
                | Self::Trap
        )
    }
}
