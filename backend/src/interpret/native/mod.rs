//! The interpreter's library, for a program that runs as machine code on a simulator.
//!
//! The library's functions take values and give values. Here they get them from the registers of a
//! [`Processor`], where the psABI puts them:
//!
//! ```text
//! ldexp: d(di)    on lp64d: fa0, a0 -> fa0    on ilp32: a0 and a1, a2 -> a0 and a1
//! ```
//!
//! [`signatures`] has the type of each function, [`convention`] finds the registers, and [`bridge`]
//! makes a processor look like the interpreter.

mod bridge;
mod convention;
mod signatures;

use glassc_hir::Machine;

use self::bridge::Bridge;
use self::convention::Convention;
use self::signatures::Signature;
use super::fault::{Cause, Fault, Step};
use super::interpreter::Streams;
use super::library::{self, Builtin, Export, Library, Outcome, RealLibrary};
use super::value::Value;

/// What gcc's `-fstack-protector` keeps beside a function's arrays.
const STACK_GUARD: u64 = 0x6b3d_1f00;

/// A running program of machine code, as the library sees it. Each method checks its access.
pub trait Processor {
    /// A fault that one of its checks has found.
    type Error;
    /// What it knows about bits that were never set.
    type Unset: Copy;

    /// The lowest bytes of a register, extended with zeros. They must be set.
    fn argument(&mut self, register: ArgumentRegister, bytes: usize) -> Result<u64, Self::Error>;

    /// Stores `a0` to `a7` just below the arguments on the stack, and gives the address of `a0`.
    fn spill_arguments(&mut self) -> Result<u64, Self::Error>;

    /// Reads up to eight bytes, and extends them with zeros.
    fn load(&self, address: u64, bytes: usize) -> Result<(u64, Option<Self::Unset>), Self::Error>;

    /// Says that `what`, such as "the output", depends on unset bits.
    fn depend_on(&mut self, unset: Self::Unset, what: &str) -> Result<(), Self::Error>;

    fn store(&mut self, address: u64, bytes: usize, bits: u64) -> Result<(), Self::Error>;

    /// The two ranges may overlap.
    fn copy(&mut self, to: u64, from: u64, size: u64) -> Result<(), Self::Error>;

    fn fill(&mut self, address: u64, byte: u8, size: u64) -> Result<(), Self::Error>;

    /// A new block of unset bytes, or `None` if there is no room.
    fn allocate(&mut self, size: u64, align: u64) -> Option<u64>;

    fn block_size(&self, block: u64) -> Result<u64, Self::Error>;

    fn free(&mut self, block: u64) -> Result<(), Self::Error>;

    /// Memory that lasts until the library function returns.
    fn reserve_stack(&mut self, size: u64) -> u64;

    /// Arranges that the program goes on in one of its functions. When that has returned,
    /// [`NativeLibrary::resume`] must be called.
    fn call(&mut self, function: u64, arguments: &[u64]);

    /// For `setjmp`.
    fn save_context(&mut self, buffer: u64) -> Result<(), Self::Error>;

    /// For `longjmp`. The result is the number of library functions that will now never be resumed.
    fn restore_context(&mut self, buffer: u64) -> Result<usize, Self::Error>;
}

/// One of `a0` to `a7`, or of `fa0` to `fa7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentRegister {
    Int(u8),
    Float(u8),
}

/// What the library defines under a name.
#[derive(Clone, Copy)]
pub enum NativeSymbol {
    Function(NativeFunction),
    /// A constant of the size of a pointer, such as `stdout`.
    Variable(u64),
}

#[derive(Clone, Copy)]
pub struct NativeFunction {
    builtin: &'static Builtin,
    signature: Signature,
}

impl NativeSymbol {
    pub fn named(name: &str) -> Option<Self> {
        if name == "__stack_chk_guard" {
            return Some(Self::Variable(STACK_GUARD));
        }

        Some(match library::find_for_machine_code(name)? {
            Export::Stream(stream) => Self::Variable(stream.handle().bits as u64),
            Export::Function(builtin) => Self::Function(NativeFunction {
                builtin,
                signature: Signature::of(builtin.name)?,
            }),
        })
    }
}

/// How far a call of the library has come.
#[derive(Debug, PartialEq, Eq)]
pub enum Progress {
    /// It must return to the program with these bits in these registers.
    Returned(Vec<(ArgumentRegister, u64)>),
    /// It has made a [`Processor::call`].
    Waiting,
    Exit(i32),
    Fault(Fault),
}

/// The library of one run. Every method must be given the same processor.
pub struct NativeLibrary {
    library: Library,
    convention: Convention,
    /// The signatures of the functions that wait for a call into the program, the innermost last.
    waiting: Vec<Signature>,
    is_started: bool,
}

impl NativeLibrary {
    pub fn new(machine: &Machine) -> Self {
        let real = if machine.is_bare_metal() {
            RealLibrary::Picolibc
        } else {
            RealLibrary::Glibc
        };

        Self {
            library: Library::new(real),
            convention: Convention::of(machine),
            waiting: Vec::new(),
            is_started: false,
        }
    }

    /// Does what `atexit` does.
    pub fn call_at_exit(&mut self, function: u64) {
        self.library.call_at_exit(Value::number(function as i64));
    }

    /// Runs a function, whose arguments are in the processor's registers.
    pub fn call<P: Processor>(
        &mut self,
        function: NativeFunction,
        processor: &mut P,
        streams: &mut Streams<'_>,
    ) -> Result<Progress, P::Error> {
        let arguments = self.convention.arguments(function.signature, processor)?;
        self.run(function.signature, processor, streams, |library, bridge| {
            library.call(bridge, function.builtin, &arguments)
        })
    }

    /// Does what follows the return from `main`.
    pub fn exit<P: Processor>(
        &mut self,
        status: i32,
        processor: &mut P,
        streams: &mut Streams<'_>,
    ) -> Result<Progress, P::Error> {
        self.run(Signature::NOTHING, processor, streams, |library, bridge| {
            library.exit(bridge, Value::number(status.into()))
        })
    }

    /// Continues the function that made the latest [`Processor::call`], which has returned.
    pub fn resume<P: Processor>(
        &mut self,
        processor: &mut P,
        streams: &mut Streams<'_>,
    ) -> Result<Progress, P::Error> {
        let signature = self
            .waiting
            .pop()
            .expect("the library has called the program");

        let result = if self.library.needs_result() {
            processor.argument(ArgumentRegister::Int(0), 4)?
        } else {
            0
        };
        self.run(signature, processor, streams, |library, bridge| {
            library.resume(bridge, Value::number(result as i64))
        })
    }

    /// Whether a function waits for [`Self::resume`].
    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Whether a wait for input was cut short.
    pub fn was_interrupted(&self) -> bool {
        self.library.was_interrupted()
    }

    fn run<P: Processor>(
        &mut self,
        signature: Signature,
        processor: &mut P,
        streams: &mut Streams<'_>,
        work: impl FnOnce(&mut Library, &mut dyn library::Machine) -> Step<Outcome>,
    ) -> Result<Progress, P::Error> {
        let mut bridge = Bridge::new(self.convention.target, processor, streams);
        let started = if self.is_started {
            Ok(())
        } else {
            self.library.start(&mut bridge)
        };
        self.is_started = true;
        let outcome = started.and_then(|()| work(&mut self.library, &mut bridge));

        let abandoned = bridge.finish()?;
        self.waiting
            .truncate(self.waiting.len().saturating_sub(abandoned));

        Ok(match outcome.map_err(|stop| *stop.0) {
            Ok(Outcome::Returned(values)) => {
                Progress::Returned(self.convention.results(signature, values))
            }
            Ok(Outcome::Waiting) => {
                self.waiting.push(signature);
                Progress::Waiting
            }
            Err(Cause::Exit(status)) => Progress::Exit(status),
            Err(Cause::Fault(fault)) => Progress::Fault(fault),
        })
    }
}
