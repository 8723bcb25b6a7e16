//! What the checks report: a message, the instruction to blame, and the call stack.

use super::registers::RegisterSet;
use super::unset::{Source, Word};
use super::{Machine, position};
use crate::image::Xlen;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Check {
    CalleeSaved,
    CallerSaved,
    StackPointer,
    ReturnAddress,
    StackAlignment,
    UnsetRegister,
    UnsetMemory,
    BelowStack,
    BadAddress,
    BadJump,
    StackOverflow,
    IllegalInstruction,
    EnvironmentCall,
    Ebreak,
}

impl Check {
    /// The stable name that users and tools see.
    pub fn name(self) -> &'static str {
        match self {
            Self::CalleeSaved => "callee-saved",
            Self::CallerSaved => "caller-saved",
            Self::StackPointer => "stack-pointer",
            Self::ReturnAddress => "return-address",
            Self::StackAlignment => "stack-alignment",
            Self::UnsetRegister => "unset-register",
            Self::UnsetMemory => "unset-memory",
            Self::BelowStack => "below-stack",
            Self::BadAddress => "bad-address",
            Self::BadJump => "bad-jump",
            Self::StackOverflow => "stack-overflow",
            Self::IllegalInstruction => "illegal-instruction",
            Self::EnvironmentCall => "environment-call",
            Self::Ebreak => "abort",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    pub check: Check,
    pub message: String,
    /// The instruction to blame. For an unset value, it is the one that first read it.
    pub address: u64,
    pub notes: Vec<Note>,
    /// Where the program was when the fault came to light, and the calls that led there.
    pub stack: Vec<Call>,
}

/// Another instruction that has a part in a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    pub address: u64,
    pub text: String,
}

impl Note {
    pub(super) fn new(address: u64, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { address, text }
    }
}

/// A line of a call stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    pub address: u64,
    /// How many calls in a row were made there.
    pub times: usize,
}

/// The result of anything that a check may stop.
pub type Checked<T = ()> = Result<T, Box<Fault>>;

impl Machine {
    /// The present instruction, and then each call that has not returned, the innermost first.
    pub fn call_stack(&self) -> Vec<Call> {
        let place = self.last_place();
        let mut calls = self
            .frames
            .iter()
            .rev()
            .map(|frame| u64::from(frame.call))
            .peekable();
        if place != self.pc {
            calls.next_if_eq(&place);
        }

        let mut stack: Vec<Call> = Vec::new();
        for address in std::iter::once(place).chain(calls) {
            match stack.last_mut() {
                Some(last) if last.address == address => last.times += 1,
                _ if self.is_in_code(address) => stack.push(Call { address, times: 1 }),
                _ => {}
            }
        }
        stack
    }

    /// The present instruction, or if control has left the code, the last one.
    pub(super) fn last_place(&self) -> u64 {
        match position(self.pc) {
            _ if self.is_in_code(self.pc) => self.pc,
            end if end < self.code.len() => self.pc - 4,
            _ => self.last_jump,
        }
    }

    fn is_in_code(&self, address: u64) -> bool {
        position(address) < self.code.len() - 1
    }

    #[cold]
    pub(super) fn fault(&self, check: Check, message: impl Into<String>) -> Box<Fault> {
        let mut message = message.into();
        if let Some(import) = self.running_import() {
            message = format!("in `{}`: {message}", import.name);
        }

        Box::new(Fault {
            check,
            message,
            address: self.last_place(),
            notes: Vec::new(),
            stack: self.call_stack(),
        })
    }

    /// Reports a fault that hardware would let pass.
    pub(super) fn violate(
        &mut self,
        check: Check,
        describe: impl FnOnce(&Self) -> Box<Fault>,
    ) -> Checked {
        if !self.keeps_going {
            return Err(describe(self));
        }
        self.warn(check, describe);
        Ok(())
    }

    fn warn(&mut self, check: Check, describe: impl FnOnce(&Self) -> Box<Fault>) {
        if self.warned.insert((check, self.last_place())) {
            self.warnings.push(*describe(self));
        }
    }

    /// Warns if the present instruction reads a register that the latest call has left alone.
    pub(super) fn check_stale(&mut self, reads: RegisterSet) {
        let Some(register) = self.registers.take_stale(reads).next() else {
            return;
        };

        self.warn(Check::CallerSaved, |it| {
            let message = format!(
                "`{register}` is caller-saved, and is read after a call; \
                 this works only because the callee has left it as it was"
            );
            let mut fault = it.fault(Check::CallerSaved, message);
            fault.notes.push(Note::new(
                it.last_call,
                format!("this call may change `{register}`"),
            ));
            fault
        });
    }

    /// The bits of a word on which `what` depends, as in "this branch". They must all be set.
    pub fn require(&mut self, word: Word, what: &str) -> Checked<u64> {
        if !word.is_set() {
            let check = match word.origin.source {
                Source::Stack | Source::Heap => Check::UnsetMemory,
                Source::Register(_) => Check::UnsetRegister,
                Source::Call(..) => Check::CallerSaved,
            };
            self.violate(check, |it| it.describe_unset(check, word, what))?;
        }
        Ok(word.bits)
    }

    fn describe_unset(&self, check: Check, word: Word, what: &str) -> Box<Fault> {
        let subject = match word.origin.source {
            Source::Stack => "a stack slot is read before anything is stored there".into(),
            Source::Heap => "memory from `malloc` is read before anything is stored there".into(),
            Source::Register(register) => {
                format!("`{register}` is read before it is given a value")
            }
            Source::Call(register, _) => {
                format!("`{register}` is caller-saved, and is read after a call that changes it")
            }
        };

        let mut fault = self.fault(check, format!("{subject}; {what} depends on that"));
        if let Source::Call(register, call) = word.origin.source {
            fault.notes.push(Note::new(
                call.into(),
                format!("this call changes `{register}`"),
            ));
        }

        let read_at = word.origin.read_at.into();
        if self.is_in_code(read_at) && read_at != fault.address {
            fault
                .notes
                .push(Note::new(fault.address, "the value is used here"));
            fault.address = read_at;
        }
        fault
    }

    /// As in "`main`".
    pub(super) fn function_name(&self, address: u64) -> String {
        match self.image.symbol_at(address) {
            Some(symbol) => format!("`{}`", symbol.name),
            None => "the function".into(),
        }
    }

    /// A small number in decimal, and any other in hexadecimal.
    pub(super) fn number(&self, bits: u64) -> String {
        match self.image.xlen {
            _ if (bits as i64).unsigned_abs() < 1 << 16 => (bits as i64).to_string(),
            Xlen::Rv32 if bits == bits as i32 as u64 => format!("{:#x}", bits as u32),
            _ => format!("{bits:#x}"),
        }
    }
}
