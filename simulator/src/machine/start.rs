//! The state of the machine when a program starts, and where it starts.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::calls::HOST;
use super::decode::decode_all;
use super::float::{BOX, FloatUnit};
use super::heap::Heap;
use super::instruction::Op;
use super::memory::{Memory, flag};
use super::register_file::RegisterFile;
use super::registers::{Register, RegisterSet};
use super::step::{FCSR, FFLAGS};
use super::unset::{Origin, Source, Word};
use super::{Cost, Machine, environment};
use crate::image::{Access, Image, SymbolKind, Xlen};

const STACK_BYTES: u64 = 256 << 20;
/// The bytes at the top of the stack that hold `argv`.
const START_UP_BYTES: u64 = 64;
/// What the callee-saved registers hold at first. No program is likely to compute it by chance.
const UNLIKELY: u64 = 0x5a5a_5a5a_5a5a_5a00;

/// How a program begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// The host must [call](Machine::call) the constructors, and then `main`, at this address.
    Main(u64),
    /// It has start-up code of its own, and the machine is there already.
    StartUp,
}

impl Machine {
    /// The result is `None` if the program has nowhere to begin.
    pub fn new(image: Arc<Image>) -> Option<(Self, Entry)> {
        let code: Arc<[_]> = decode_all(image.code()?, image.xlen).into();
        let has_op = |is_wanted: fn(Op) -> bool| code.iter().any(|it| is_wanted(it.op));
        let has_ecall = has_op(|op| op == Op::EnvironmentCall);
        let keeps_flags = has_op(|op| matches!(op, Op::Csr(_, FFLAGS | FCSR)));

        let is_standalone =
            image.imports.is_empty() && (has_ecall || image.symbol("main").is_none());
        let (pc, entry) = find_entry(&image, is_standalone)?;
        let stack = stack_addresses(image.xlen);

        let mut machine = Self {
            is_standalone,
            has_number_in_a7: environment::has_number_in_a7(&code),
            keeps_going: false,
            pc,
            last_jump: 0,
            last_call: 0,
            registers: RegisterFile::new(),
            floats: FloatUnit {
                keeps_flags,
                ..FloatUnit::default()
            },
            reservation: None,
            memory: Memory::new(stack.end),
            heap: Heap::new(image.end()),
            stack,
            frames: Vec::new(),
            library_calls: Vec::new(),
            executed: 0,
            counts: vec![0; code.len()],
            import_costs: vec![Cost::default(); image.imports.len()],
            warnings: Vec::new(),
            warned: FxHashSet::default(),
            code,
            image,
        };
        machine.load_segments();
        machine.fill_stack();
        machine.fill_registers();
        Some((machine, entry))
    }

    /// `argc`, `argv` and `envp`, as for a command that was given no arguments.
    pub fn arguments_of_main(&self) -> [u64; 3] {
        let word = u64::from(self.image.xlen.bytes());
        let argv = self.stack.end - START_UP_BYTES + word;
        [1, argv, argv + 2 * word]
    }

    fn load_segments(&mut self) {
        for segment in &self.image.segments {
            self.memory.write_bytes(segment.address, &segment.bytes);

            let flags = match segment.access {
                Access::Write => flag::ORDINARY,
                Access::Execute | Access::ReadOnly => flag::READ_ONLY,
            };
            self.memory.mark(segment.addresses(), flags);
        }
    }

    /// As Linux does: `argc`, then `argv`, the environment and the auxiliary vector, each ended by zero.
    fn fill_stack(&mut self) {
        const NAME: &[u8] = b"program\0";
        let word = self.image.xlen.bytes() as usize;
        let sp = self.stack.end - START_UP_BYTES;
        let name = self.stack.end - NAME.len() as u64;

        self.memory.mark(self.stack.clone(), flag::UNSET);
        self.memory.fill(sp..self.stack.end, 0);
        self.memory.write(sp, word, 1.into());
        self.memory.write(sp + word as u64, word, name.into());
        self.memory.write_bytes(name, NAME);
        self.set_register(Register::SP, sp.into());
    }

    fn fill_registers(&mut self) {
        // Where RARS has it.
        self.set_register(Register::GP, (Image::DATA_START + 0x8000).into());
        self.set_register(Register::TP, self.image.thread_pointer.unwrap_or(0).into());

        // RARS and Venus start with zeros, and a program that keeps going should find them.
        if self.is_standalone {
            return;
        }
        for register in RegisterSet::SAVED {
            // A compiler whose language has no `double` may save only the lower half of `fs0`.
            let bits = UNLIKELY + register.index() as u64;
            let bits = if register.is_float() {
                bits | BOX
            } else {
                self.fitted(bits)
            };
            let unset = Word::unset(Origin::of(Source::Register(register)));
            self.set_register(register, Word { bits, ..unset });
        }
    }
}

/// On RV64 the stack lies above 4 GiB, as on Linux, so an address that is cut to 32 bits faults.
fn stack_addresses(xlen: Xlen) -> Range<u64> {
    let end = match xlen {
        Xlen::Rv32 => 0x7fff_0000,
        Xlen::Rv64 => 0x1_3000_0000,
    };
    end - STACK_BYTES..end
}

/// The first value of `pc`, and how the program begins.
fn find_entry(image: &Image, is_standalone: bool) -> Option<(u64, Entry)> {
    let address_of = |name| {
        let symbol = image
            .symbol(name)
            .filter(|symbol| symbol.kind != SymbolKind::Variable);
        symbol.map(|symbol| symbol.address)
    };
    if let Some(start) = address_of("_start").or(address_of("__start")) {
        return Some((start, Entry::StartUp));
    }

    // RARS begins at the first instruction, and there may be code there that calls `main`.
    let begins_with_function = image.symbol_at(Image::TEXT_START).is_some();
    match address_of("main") {
        Some(main) if begins_with_function || !is_standalone => Some((HOST, Entry::Main(main))),
        _ => is_standalone.then_some((Image::TEXT_START, Entry::StartUp)),
    }
}
