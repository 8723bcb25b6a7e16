//! The contents of the registers, and what the checks know about each.
//!
//! The first write to a register in each call logs the old value. So a return needs to look at only
//! the registers that were written:
//!
//! ```text
//! f:  li s1, 7      logs s1 = 40
//!     li t0, 1      logs t0 = 5
//!     li t0, 2
//!     ret           s1 is not restored; the caller has lost t0
//! ```

use super::instruction::Instruction;
use super::registers::{Register, RegisterSet};
use super::unset::{Origin, Source, Word};

#[derive(Clone)]
pub(super) struct RegisterFile {
    /// On RV32 an integer is kept sign-extended. A `float` is *boxed*: its upper half is all ones.
    /// The array has a place for any byte, so that indexing needs no test.
    bits: [u64; 256],

    /// The registers that are unset or stale. The inner loop reads none of them.
    pub(super) suspect: RegisterSet,
    /// Of the suspect ones, those that the latest call could have changed, and did not.
    stale: RegisterSet,
    /// For each of the other suspect ones, its unset bits and their origin.
    shadows: [(u64, Origin); 64],

    /// The registers whose first write in the present call is still to come.
    unwritten: RegisterSet,
    log: Vec<OldValue>,
}

/// What a register held when a call began.
#[derive(Clone, Copy)]
pub(super) struct OldValue {
    pub(super) register: Register,
    pub(super) bits: u64,
    /// The instruction that first wrote to it.
    pub(super) written_at: u32,
}

/// The caller's part of the log, set aside during a call.
#[derive(Clone, Copy)]
pub(super) struct Bookmark {
    unwritten: RegisterSet,
    log_length: usize,
}

impl RegisterFile {
    /// All zero, and unset.
    pub(super) fn new() -> Self {
        let mut registers = Self {
            bits: [0; 256],
            suspect: RegisterSet::ALL,
            stale: RegisterSet::EMPTY,
            shadows: [(0, Origin::default()); 64],
            unwritten: RegisterSet::EMPTY,
            log: Vec::new(),
        };
        for register in RegisterSet::ALL {
            registers.forget(register, Source::Register(register));
        }
        registers
    }

    #[inline(always)]
    pub(super) fn bits(&self, register: Register) -> u64 {
        self.bits[register.index()]
    }

    pub(super) fn word(&self, register: Register) -> Word {
        let bits = self.bits(register);
        if !(self.suspect & !self.stale).contains(register) {
            return bits.into();
        }

        let (unset, origin) = self.shadows[register.index()];
        Word {
            bits,
            unset,
            origin,
        }
    }

    /// Writes the result of the instruction at `pc`, in which no bit is unset.
    #[inline(always)]
    pub(super) fn write_result(&mut self, instruction: &Instruction, pc: u64, bits: u64) {
        if !(instruction.writes & (self.unwritten | self.suspect)).is_empty() {
            self.prepare_write(instruction.rd, instruction.writes, pc);
        }
        self.bits[instruction.rd.index()] = bits;
    }

    pub(super) fn write(&mut self, register: Register, pc: u64, word: Word) {
        let written = RegisterSet::of(register);
        if written.is_empty() {
            return;
        }

        self.prepare_write(register, written, pc);
        self.bits[register.index()] = word.bits;
        if !word.is_set() {
            self.set_shadow(register, word.unset, word.origin);
        }
    }

    #[inline(always)]
    fn prepare_write(&mut self, register: Register, written: RegisterSet, pc: u64) {
        if !(written & self.unwritten).is_empty() {
            self.log.push(OldValue {
                register,
                bits: self.bits(register),
                written_at: pc as u32,
            });
        }
        self.unwritten &= !written;
        self.suspect &= !written;
    }

    /// Makes a register unset. Its bits stay.
    #[inline]
    pub(super) fn forget(&mut self, register: Register, source: Source) {
        self.set_shadow(register, u64::MAX, Origin::of(source));
    }

    #[inline]
    fn set_shadow(&mut self, register: Register, unset: u64, origin: Origin) {
        self.shadows[register.index()] = (unset, origin);
        self.suspect |= RegisterSet::of(register);
        self.stale &= !RegisterSet::of(register);
    }

    /// Which of these registers are stale. From now on they are not.
    pub(super) fn take_stale(&mut self, registers: RegisterSet) -> RegisterSet {
        let stale = registers & self.suspect & self.stale;
        self.suspect &= !stale;
        stale
    }

    // Calls

    #[inline]
    pub(super) fn begin_call(&mut self) -> Bookmark {
        let bookmark = Bookmark {
            unwritten: self.unwritten,
            log_length: self.log.len(),
        };

        // The callee is not to blame for reading an argument that is stale.
        self.suspect &= !self.stale;
        self.unwritten = RegisterSet::SAVED | RegisterSet::CALLER_SAVED & !RegisterSet::RESULTS;
        bookmark
    }

    /// A callee-saved register that differs from what it was when the call began.
    #[inline]
    pub(super) fn unrestored(&self, bookmark: Bookmark) -> Option<OldValue> {
        let mut written = self.log[bookmark.log_length..].iter().copied();
        written.find(|old| RegisterSet::SAVED.contains(old.register) && self.has_changed(old))
    }

    #[inline]
    fn has_changed(&self, old: &OldValue) -> bool {
        self.bits(old.register) != old.bits
    }

    /// Ends the call at the address `call`. A caller-saved register that holds no result becomes
    /// unset if it has changed, and stale if not.
    #[inline]
    pub(super) fn end_call(&mut self, bookmark: Bookmark, call: u32) {
        self.unwritten = bookmark.unwritten;

        let mut kept = bookmark.log_length;
        for index in bookmark.log_length..self.log.len() {
            let old = self.log[index];
            if !self.has_changed(&old) {
                continue;
            }
            if !RegisterSet::SAVED.contains(old.register) {
                self.forget(old.register, Source::Call(old.register, call));
            }

            // What the callee has changed, the caller has changed too.
            if self.unwritten.contains(old.register) {
                self.unwritten &= !RegisterSet::of(old.register);
                self.log[kept] = old;
                kept += 1;
            }
        }
        self.log.truncate(kept);

        let unset = self.suspect & !self.stale;
        self.stale = RegisterSet::CALLER_SAVED & !RegisterSet::RESULTS & !unset;
        self.suspect = unset | self.stale;
    }
}
