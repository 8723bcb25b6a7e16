//! What the host needs to be the program's library: its arguments and results, calls back into the
//! program, and `setjmp`.

use super::calls::HOST;
use super::fault::Checked;
use super::registers::{Register, RegisterSet};
use super::unset::{Source, Word};
use super::{Machine, Stop};
use crate::image::Import;
use crate::isa;

/// How many integer registers carry arguments.
const ARGUMENT_REGISTERS: usize = 8;

/// A call of an import that the host has not finished.
#[derive(Clone, Copy)]
pub(super) struct LibraryCall {
    pub(super) import: usize,
    /// The instruction that jumped to it.
    call: u64,
    return_address: u64,
    sp: u64,
    /// How many frames there were, with its own.
    depth: usize,
}

impl Machine {
    pub(super) fn enter_library(&mut self, import: usize) -> Checked<Stop> {
        let return_address = self.require(self.operand(Register::RA), "the return")?;
        self.library_calls.push(LibraryCall {
            import,
            call: self.last_jump,
            return_address,
            sp: self.sp(),
            depth: self.frames.len(),
        });
        self.charge_for_call();
        Ok(Stop::Import(import))
    }

    /// The import that is at work, unless it waits for a function of the program.
    pub fn running_import(&self) -> Option<&Import> {
        let call = self.library_calls.last()?;
        (call.depth == self.frames.len()).then(|| &self.image.imports[call.import])
    }

    /// Whether all the calls that were made since the latest [`Self::call`] have returned, and it too.
    pub(super) fn has_returned_to_host(&mut self) -> bool {
        let Some(call) = self.library_calls.last() else {
            return self.frames.is_empty();
        };
        if call.depth != self.frames.len() {
            return false;
        }

        self.last_jump = call.call;
        true
    }

    /// A register that holds an argument or a result.
    pub fn register(&self, register: isa::Register) -> Word {
        self.operand(register.into())
    }

    /// Stores `a0` to `a7` just below the arguments on the stack, as a variadic function does. The
    /// result is the address of `a0`.
    pub fn spill_arguments(&mut self) -> Checked<u64> {
        let word = self.image.xlen.bytes() as usize;
        let start = self.reserve_stack((ARGUMENT_REGISTERS * word) as u64);
        for (position, address) in (0..ARGUMENT_REGISTERS).zip((start..).step_by(word)) {
            self.store(address, word, self.operand(Register::argument(position)))?;
        }
        Ok(start)
    }

    /// Lowers `sp` until the import returns, and gives its new value.
    pub fn reserve_stack(&mut self, size: u64) -> u64 {
        let sp = self.sp().saturating_sub(size.next_multiple_of(16));
        self.set_register(Register::SP, sp.into());
        sp
    }

    /// Enters a function. When it has returned, [`Self::run`] gives [`Stop::Returned`].
    pub fn call(&mut self, function: u64, arguments: &[u64]) {
        for (position, &bits) in arguments.iter().enumerate() {
            self.set_register(Register::argument(position), self.fitted(bits).into());
        }
        self.set_register(Register::RA, HOST.into());

        // The library's own frame stands for the call already, unless it was reached by a tail call.
        let call = self.library_calls.last().map_or(0, |library| library.call);
        let is_listed = self
            .frames
            .last()
            .is_some_and(|frame| u64::from(frame.call) == call);
        self.enter(if is_listed { 0 } else { call }, HOST);
        self.pc = function;
    }

    /// Ends the call of an import. Like a real library, it leaves nothing of use in the other
    /// caller-saved registers.
    pub fn return_to_program(
        &mut self,
        results: impl IntoIterator<Item = (isa::Register, u64)>,
    ) -> Checked {
        let Some(library) = self.library_calls.pop() else {
            return Ok(());
        };

        let lowered_sp = self.sp();
        self.set_register(Register::SP, library.sp.into());
        self.release_stack(lowered_sp);
        self.return_to(library.return_address)?;

        for register in RegisterSet::CALLER_SAVED {
            self.registers
                .forget(register, Source::Call(register, library.call as u32));
        }
        for (register, bits) in results {
            self.set_register(register.into(), bits.into());
        }
        self.set_register(Register::RA, library.return_address.into());
        self.pc = library.return_address;
        Ok(())
    }

    /// Makes an import a constant pointer, such as `stdout`.
    pub fn define_variable(&mut self, import: &Import, bits: u64) {
        self.memory.write_bytes(import.address, &bits.to_le_bytes());
    }

    // `setjmp` and `longjmp`

    /// The registers in a `jmp_buf`, each with its address and its size.
    fn context(&self, buffer: u64) -> Vec<(Register, u64, usize)> {
        let mut address = buffer;
        let mut fields = Vec::new();
        for register in [Register::RA, Register::SP]
            .into_iter()
            .chain(RegisterSet::SAVED)
        {
            let bytes = if register.is_float() {
                8
            } else {
                self.image.xlen.bytes()
            };
            fields.push((register, address, bytes as usize));
            address = address.wrapping_add(bytes.into());
        }
        fields
    }

    pub fn save_context(&mut self, buffer: u64) -> Checked {
        for (register, address, bytes) in self.context(buffer) {
            self.store(address, bytes, self.registers.word(register))?;
        }
        Ok(())
    }

    /// Makes the running import return as the `setjmp` that filled the buffer did. The result is
    /// the number of other imports that will now never return.
    pub fn restore_context(&mut self, buffer: u64) -> Checked<usize> {
        let mut words = Vec::new();
        for (register, address, bytes) in self.context(buffer) {
            let mut word = self.load(address, bytes)?;
            if !register.is_float() {
                word.bits = self.fitted(word.bits);
            }
            words.push((register, word));
        }
        let return_address = self.require(words[0].1, "the jump")?;
        let sp = self.require(words[1].1, "the jump")?;
        let Some(own) = self.library_calls.pop() else {
            return Ok(0);
        };

        while self.frames.last().is_some_and(|frame| frame.sp <= sp) {
            self.leave();
        }
        let depth = self.frames.len();
        let surviving = self
            .library_calls
            .partition_point(|call| call.depth <= depth);
        let abandoned = self.library_calls.drain(surviving..).count();

        let old_sp = self.sp();
        for (register, word) in words {
            self.set_register(register, word);
        }
        self.release_stack(old_sp);

        self.enter(own.call, return_address);
        self.library_calls.push(LibraryCall {
            return_address,
            sp,
            depth: depth + 1,
            ..own
        });
        Ok(abandoned)
    }
}
