//! The simulator as the library sees it. The two crates do not know each other.

use glassc_backend::interpret::{ArgumentRegister, Processor};
use glassc_simulator::isa::Register;
use glassc_simulator::machine::{Checked, Fault, Machine, Word};

/// The number of `a0`, and of `fa0`.
const FIRST_ARGUMENT: u8 = 10;

pub(super) struct Cpu<'m>(pub(super) &'m mut Machine);

pub(super) fn register(argument: ArgumentRegister) -> Register {
    match argument {
        ArgumentRegister::Int(position) => Register::Int(FIRST_ARGUMENT + position),
        ArgumentRegister::Float(position) => Register::Float(FIRST_ARGUMENT + position),
    }
}

impl Processor for Cpu<'_> {
    type Error = Box<Fault>;
    type Unset = Word;

    fn argument(&mut self, argument: ArgumentRegister, bytes: usize) -> Checked<u64> {
        let word = self.0.register(register(argument));
        self.0.require(word.lowest(bytes), "an argument")
    }

    fn spill_arguments(&mut self) -> Checked<u64> {
        self.0.spill_arguments()
    }

    fn load(&self, address: u64, bytes: usize) -> Checked<(u64, Option<Word>)> {
        let word = self.0.peek(address, bytes)?;
        Ok((word.bits, (!word.is_set()).then_some(word)))
    }

    fn depend_on(&mut self, unset: Word, what: &str) -> Checked {
        self.0.require(unset, what).map(drop)
    }

    fn store(&mut self, address: u64, bytes: usize, bits: u64) -> Checked {
        self.0.store(address, bytes, bits.into())
    }

    fn copy(&mut self, to: u64, from: u64, size: u64) -> Checked {
        self.0.copy(to, from, size)
    }

    fn fill(&mut self, address: u64, byte: u8, size: u64) -> Checked {
        self.0.fill(address, byte, size)
    }

    fn allocate(&mut self, size: u64, align: u64) -> Option<u64> {
        self.0.allocate(size, align)
    }

    fn block_size(&self, block: u64) -> Checked<u64> {
        self.0.block_size(block)
    }

    fn free(&mut self, block: u64) -> Checked {
        self.0.free(block)
    }

    fn reserve_stack(&mut self, size: u64) -> u64 {
        self.0.reserve_stack(size)
    }

    fn call(&mut self, function: u64, arguments: &[u64]) {
        self.0.call(function, arguments);
    }

    fn save_context(&mut self, buffer: u64) -> Checked {
        self.0.save_context(buffer)
    }

    fn restore_context(&mut self, buffer: u64) -> Checked<usize> {
        self.0.restore_context(buffer)
    }
}
