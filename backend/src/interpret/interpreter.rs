//! The state of a run: its memory, registers and frames, and the place that it has reached.
//!
//! The other files of this folder each add the methods for one job.

use std::io::{BufRead, Write};

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Pc, Register, Routine};
use super::fault::{Fault, Report, Site};
use super::memory::Memory;
use super::program::Program;
use super::value::Value;

/// All that a program can touch of the host.
pub struct Streams<'p> {
    /// An error of the kind `Interrupted` ends the run with a fault. Any other error is the end of
    /// the input.
    pub input: &'p mut dyn BufRead,
    pub output: &'p mut dyn Write,
    pub errors: &'p mut dyn Write,
}

pub(super) struct Interpreter<'p> {
    pub(super) program: &'p Program,
    pub(super) memory: Memory<'p>,
    pub(super) streams: Streams<'p>,

    /// The address of each symbol. It is empty until the program has been loaded.
    pub(super) addresses: Vec<Value>,
    /// For each symbol that is a routine, the values of its presets.
    pub(super) presets: Vec<Vec<Value>>,

    /// The registers of all frames, one frame after another.
    pub(super) registers: Vec<Value>,
    /// The call stack, with `main` first.
    pub(super) frames: Vec<Frame<'p>>,
    pub(super) calls_made: u32,
    /// The instruction after the one that is being executed.
    pub(super) pc: Pc,
    /// The library function that is running.
    pub(super) inside: Option<&'static str>,
    pub(super) has_ended: bool,

    /// How often control has jumped to each instruction.
    pub(super) counts: Vec<u64>,
    /// How often `longjmp` has entered a block at an instruction, less how often it has left there.
    pub(super) detours: FxHashMap<Pc, i64>,

    /// The warnings that have not been handed out yet.
    pub(super) warnings: Vec<Report>,
    warned_sites: FxHashSet<Site>,
}

/// A call that has not returned yet.
pub(super) struct Frame<'p> {
    pub(super) routine: &'p Routine,
    /// The position of its first register.
    pub(super) base: usize,
    /// How many objects were on the stack before its own.
    pub(super) stack_depth: usize,
    pub(super) return_to: Pc,
    /// What `va_start` gives.
    pub(super) variadic_area: Value,
    /// Tells this call from others at the same depth.
    pub(super) serial: u32,
    /// Whether the library made the call, and waits for its result.
    pub(super) is_callback: bool,
}

impl<'p> Interpreter<'p> {
    pub(super) fn new(program: &'p Program, streams: Streams<'p>) -> Self {
        Self {
            program,
            memory: Memory::new(program.target),
            streams,
            addresses: Vec::new(),
            presets: Vec::new(),
            registers: Vec::new(),
            frames: Vec::new(),
            calls_made: 0,
            pc: 0,
            inside: None,
            has_ended: false,
            counts: vec![0; program.code.len()],
            detours: FxHashMap::default(),
            warnings: Vec::new(),
            warned_sites: FxHashSet::default(),
        }
    }

    /// The frame of the function that is running.
    #[inline(always)]
    pub(super) fn frame(&self) -> &Frame<'p> {
        &self.frames[self.frames.len() - 1]
    }

    #[inline(always)]
    pub(super) fn frame_mut(&mut self) -> &mut Frame<'p> {
        let top = self.frames.len() - 1;
        &mut self.frames[top]
    }

    #[inline(always)]
    pub(super) fn set_register(&mut self, register: Register, value: Value) {
        let position = self.frame().base + register.index();
        self.registers[position] = value;
    }

    pub(super) fn site_before(&self, pc: Pc) -> Site {
        self.program.sites[pc.saturating_sub(1) as usize]
    }

    /// Where each caller will go on, the outermost first. `main` has no caller.
    pub(super) fn return_addresses(&self) -> impl DoubleEndedIterator<Item = Pc> {
        self.frames.iter().skip(1).map(|frame| frame.return_to)
    }

    /// Adds the present call stack to a fault.
    pub(super) fn report(&self, fault: Fault) -> Report {
        let mut stack: Vec<(Site, usize)> = Vec::new();
        for pc in std::iter::once(self.pc).chain(self.return_addresses().rev()) {
            let site = self.site_before(pc);
            match stack.last_mut() {
                Some((last, times)) if *last == site => *times += 1,
                _ => stack.push((site, 1)),
            }
        }

        let inside = match fault {
            // The user wrote `assert`, and does not know the function behind it.
            Fault::Assertion(_) => None,
            _ => self.inside,
        };
        Report {
            fault,
            inside,
            stack,
        }
    }

    /// Notes a fault that does not end the run, unless this site has had a warning before.
    pub(super) fn add_warning(&mut self, fault: Fault) {
        if self.warned_sites.insert(self.site_before(self.pc)) {
            self.warnings.push(self.report(fault));
        }
    }
}
