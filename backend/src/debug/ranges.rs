//! Follows a function line by line, and collects the stretches of code over which something holds:
//! that the code belongs to an inlined call, or that a variable is in a register.

use super::program::{Function, InRegister, Instruction};
use crate::machine::{Reg, RegSet};

/// A stretch of code between two labels.
#[derive(Clone)]
pub(super) struct CodeRange {
    pub(super) start: String,
    pub(super) end: String,
}

/// A stretch of code in which a variable is in `reg`.
#[derive(Clone)]
pub(super) struct Stay {
    pub(super) range: CodeRange,
    pub(super) reg: Reg,
}

pub(super) struct Ranges<'a> {
    function: &'a Function,
    /// For each of [`Function::inlined`], its code with that of the calls inside it.
    pub(super) inlined: Vec<Vec<CodeRange>>,
    /// For each of [`Function::locals`].
    pub(super) stays: Vec<Vec<Stay>>,
    /// The label at which something last changed.
    last_change: String,
}

impl<'a> Ranges<'a> {
    /// `start` is the label of the first instruction.
    pub(super) fn new(function: &'a Function, start: String) -> Self {
        Self {
            function,
            inlined: vec![Vec::new(); function.inlined.len()],
            stays: vec![Vec::new(); function.locals.len()],
            last_change: start,
        }
    }

    /// Whether a label is needed between two instructions.
    pub(super) fn change_between(first: &Instruction, second: &Instruction) -> bool {
        first.inlined != second.inlined || first.in_registers != second.in_registers
    }

    /// What holds at `last` has held since the last change, and up to the label `end` after it.
    pub(super) fn close(&mut self, last: &Instruction, end: &str) {
        let start = std::mem::replace(&mut self.last_change, end.into());
        let range = CodeRange {
            start,
            end: end.into(),
        };

        let parent = |&call: &usize| self.function.inlined[call].parent;
        for call in std::iter::successors(last.inlined, parent) {
            match self.inlined[call].last_mut() {
                Some(earlier) if earlier.end == range.start => earlier.end = end.into(),
                _ => self.inlined[call].push(range.clone()),
            }
        }

        for &InRegister { local, reg } in &last.in_registers {
            // While the callee runs, a debugger asks about the last byte of the call.
            let mut range = range.clone();
            if last.is_call && RegSet::CALLER_SAVED.contains(reg) {
                range.end += "-1";
            }

            match self.stays[local].last_mut() {
                Some(earlier) if earlier.range.end == range.start && earlier.reg == reg => {
                    earlier.range.end = range.end;
                }
                _ => self.stays[local].push(Stay { range, reg }),
            }
        }
    }
}
