//! What a library function is given, and what it gives back.
//!
//! ```text
//! fn strlen(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
//!     let bytes = libc.string(args[0])?;
//!     reply_size(bytes.len())
//! }
//! ```

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::RealLibrary;
use super::ctype::Table;
use super::machine::{Argument, Machine};
use super::numeral::Source;
use super::random::Random;
use super::streams::{self, InputBuffer, Stream};
use super::tasks::Task;
use crate::interpret::fault::{Fault, Step};
use crate::interpret::value::Value;
use crate::ir::Type;

/// For the functions that take a limit on a length, when there is none.
pub(super) const NO_LIMIT: u64 = u64::MAX;

/// A function of the library.
pub(in crate::interpret) struct Builtin {
    pub(in crate::interpret) name: &'static str,
    pub(super) function: Function,
}

type Function = fn(&mut Libc<'_>, &Arguments<'_>) -> Reply;

pub(super) const fn builtin(name: &'static str, function: Function) -> Builtin {
    Builtin { name, function }
}

/// How a library function gives control back to the machine.
#[derive(Debug, PartialEq, Eq)]
pub(in crate::interpret) enum Outcome {
    /// With the contents of the two result registers.
    Returned([Value; 2]),
    /// It has made a [`Machine::call_back`], and waits for the result.
    Waiting,
}

pub(super) type Reply = Step<Outcome>;

pub(super) fn reply(value: Value) -> Reply {
    Ok(Outcome::Returned([value, Value::default()]))
}

pub(super) fn reply_number(bits: impl Into<i64>) -> Reply {
    reply(Value::number(bits.into()))
}

pub(super) fn reply_size(size: usize) -> Reply {
    reply_number(size as i64)
}

/// The result is 0, in case the program has declared the function to return something.
pub(super) fn reply_void() -> Reply {
    reply_number(0)
}

/// What the library remembers between calls.
pub(super) struct State {
    pub(super) real: RealLibrary,
    pub(super) input: InputBuffer,
    /// The functions that wait for a callback, the innermost last.
    pub(super) waiting: Vec<Task>,
    /// The functions that were given to `atexit`.
    pub(super) exit_handlers: Vec<Value>,
    pub(super) random: Random,
    /// Where `strtok` goes on.
    pub(super) next_token: Value,
    /// The address of `errno`, once the library has been started.
    pub(super) errno: Value,
    /// What `strerror` has returned for each number.
    pub(super) messages: FxHashMap<i32, Value>,
    /// What `__ctype_b_loc` and its kin have returned.
    pub(super) tables: FxHashMap<Table, Value>,
}

impl State {
    pub(super) fn new(real: RealLibrary) -> Self {
        Self {
            real,
            input: InputBuffer::default(),
            waiting: Vec::new(),
            exit_handlers: Vec::new(),
            random: Random::new(real, 1),
            next_token: Value::NULL,
            errno: Value::NULL,
            messages: FxHashMap::default(),
            tables: FxHashMap::default(),
        }
    }
}

/// The library at work on a machine.
pub(super) struct Libc<'a> {
    pub(super) machine: &'a mut dyn Machine,
    pub(super) state: &'a mut State,
    /// The size of a pointer and of a `long`.
    pub(super) word: usize,
}

impl Libc<'_> {
    /// Whether the target's real C library is glibc, and not picolibc.
    pub(super) fn has_glibc(&self) -> bool {
        self.state.real == RealLibrary::Glibc
    }

    /// The bits of a value that decides what the library does. If it is unset, a warning says that
    /// `what` depends on it.
    pub(super) fn observe(&mut self, value: Value, what: &'static str) -> i64 {
        if value.unset != 0 {
            self.machine.warn(Fault::Uninitialized(what));
        }
        value.bits
    }

    pub(super) fn byte(&mut self, string: Value, index: usize) -> Step<u8> {
        let value = self.machine.load_byte(string.plus(index as i64))?;
        Ok(self.observe(value, "the string") as u8)
    }

    /// The bytes before the terminator.
    pub(super) fn string(&mut self, start: Value) -> Step<Vec<u8>> {
        self.string_within(start, NO_LIMIT)
    }

    /// The bytes before the terminator, but no more than `limit`.
    pub(super) fn string_within(&mut self, start: Value, limit: u64) -> Step<Vec<u8>> {
        let mut bytes = Vec::new();
        while (bytes.len() as u64) < limit {
            match self.byte(start, bytes.len())? {
                0 => break,
                byte => bytes.push(byte),
            }
        }
        Ok(bytes)
    }

    /// Stores the bytes and a terminator.
    pub(super) fn store_string(&mut self, start: Value, bytes: &[u8]) -> Step {
        self.machine.store_bytes(start, bytes)?;
        self.machine
            .store_bytes(start.plus(bytes.len() as i64), &[0])
    }

    /// The bits of a `long double`.
    pub(super) fn load_quad(&self, pointer: Value) -> Step<u128> {
        let low = self.machine.load(pointer, 8)?;
        let high = self.machine.load(pointer.plus(8), 8)?;
        Ok(join_halves(low, high))
    }

    pub(super) fn write(&mut self, stream: Stream, bytes: &[u8]) -> Step {
        streams::write(self.machine, stream, bytes)
    }

    pub(super) fn flush(&mut self) -> Step {
        streams::flush(self.machine)
    }
}

/// Reads standard input.
impl Source for Libc<'_> {
    fn peek(&mut self, ahead: usize) -> Option<u8> {
        self.state.input.peek(self.machine, ahead)
    }

    fn advance(&mut self) {
        self.state.input.advance();
    }
}

pub(super) fn join_halves(low: Value, high: Value) -> u128 {
    u128::from(low.bits as u64) | u128::from(high.bits as u64) << 64
}

/// The arguments of a call, by position.
pub(super) struct Arguments<'a>(pub(super) &'a [Argument]);

impl Index<usize> for Arguments<'_> {
    type Output = Value;

    /// A program may declare a function wrongly, and pass it too few arguments.
    fn index(&self, position: usize) -> &Value {
        match self.0.get(position) {
            Some(argument) => &argument.value,
            None => &Value::UNSET,
        }
    }
}

impl Arguments<'_> {
    pub(super) fn int(&self, position: usize) -> i32 {
        self[position].bits as i32
    }

    /// An argument of the type `size_t`.
    pub(super) fn size(&self, position: usize) -> u64 {
        match self.0.get(position) {
            Some(Argument {
                value,
                ty: Type::I32,
            }) => (value.bits as u32).into(),
            _ => self[position].bits as u64,
        }
    }
}

/// A `va_list`: the address of the next variadic argument.
#[derive(Clone, Copy)]
pub(super) struct VariadicList(pub(super) Value);

impl VariadicList {
    /// The list of the arguments after the first `fixed`.
    pub(super) fn after(libc: &mut Libc<'_>, args: &Arguments<'_>, fixed: usize) -> Step<Self> {
        libc.machine.variadic_area(args.0, fixed).map(Self)
    }

    /// Steps over an argument of this many bytes, and gives its address.
    pub(super) fn advance(&mut self, libc: &Libc<'_>, bytes: usize) -> Value {
        // An argument takes at least a word, and is aligned to the room that it takes.
        let room = bytes.max(libc.word) as i64;
        let padding = self.0.bits.wrapping_neg() & (room - 1);

        let start = self.0.plus(padding);
        self.0 = start.plus(room);
        start
    }

    pub(super) fn next_pointer(&mut self, libc: &Libc<'_>) -> Step<Value> {
        let address = self.advance(libc, libc.word);
        libc.machine.load(address, libc.word)
    }
}
