//! The library that interpreted programs call: SysY's, the common parts of C's, and the helpers of libgcc.
//!
//! These functions reach memory only through its checks, and the host only through the three streams.
//!
//! Where C leaves a choice, they make glibc's. On `rv32` the C library is picolibc, whose error numbers, messages and
//! random numbers they have there.

mod control;
mod ctype;
mod decimal;
mod errno;
mod float;
mod format;
mod libgcc;
mod math;
mod numeral;
mod print;
mod random;
mod scan;
mod stdio;
mod stdlib;
mod string;
mod sysy;

use glassc_hir::Target;
use rustc_hash::FxHashMap;
pub(super) use stdio::Stream;

use self::errno::Errno;
use super::execute::{Process, Streams};
use super::fault::{Fault, Step};
use super::link::Symbol;
use super::memory::Kind;
use super::value::Value;
use crate::ir::Type;

/// The results of a library function, or `None` if it has passed control elsewhere.
type Reply = Step<Option<[Value; 2]>>;

pub(super) struct Builtin(
    pub(super) &'static str,
    pub(super) fn(&mut Process<'_>, &Arguments<'_>) -> Reply,
);

const TABLES: &[&[Builtin]] = &[
    sysy::FUNCTIONS,
    stdio::FUNCTIONS,
    stdlib::FUNCTIONS,
    control::FUNCTIONS,
    string::FUNCTIONS,
    ctype::FUNCTIONS,
    errno::FUNCTIONS,
    math::FUNCTIONS,
    libgcc::FUNCTIONS,
];

pub(super) fn find(name: &str) -> Option<Symbol> {
    // glibc's own headers rename some functions.
    let name = name.strip_prefix("__isoc99_").unwrap_or(name);
    let function = TABLES
        .iter()
        .copied()
        .flatten()
        .find(|builtin| builtin.0 == name);
    function
        .map(Symbol::Builtin)
        .or(Stream::named(name).map(Symbol::Stream))
}

pub(super) struct State<'p> {
    streams: stdio::Files<'p>,
    tasks: control::Tasks,
    random: random::Random,
    /// Where `strtok` goes on.
    token: Value,
    /// The address of `errno`, once the program has been loaded.
    errno: Value,
    /// What `strerror` has returned for each number.
    messages: FxHashMap<i32, Value>,
}

impl<'p> State<'p> {
    pub(super) fn new(streams: Streams<'p>, target: Target) -> Self {
        Self {
            streams: stdio::Files::new(streams),
            tasks: control::Tasks::default(),
            random: random::Random::new(target, 1),
            token: Value::default(),
            errno: Value::default(),
            messages: FxHashMap::default(),
        }
    }

    pub(super) fn flush(&mut self) -> Step {
        self.streams.flush()
    }

    /// Fails if a wait for input was cut short, since the program must not take that for the end of its input.
    pub(super) fn check_input(&self) -> Step {
        if self.streams.was_interrupted {
            return misuse("the wait for input was interrupted");
        }
        Ok(())
    }
}

pub(super) struct Arguments<'a>(pub(super) &'a [(Value, Type)]);

impl std::ops::Index<usize> for Arguments<'_> {
    type Output = Value;

    /// A program may declare a function wrongly, and pass it too few arguments.
    fn index(&self, position: usize) -> &Value {
        self.0
            .get(position)
            .map_or(&Value::UNSET, |argument| &argument.0)
    }
}

impl Arguments<'_> {
    fn int(&self, position: usize) -> i32 {
        self[position].bits as i32
    }

    fn size(&self, position: usize) -> u64 {
        let is_narrow = self
            .0
            .get(position)
            .is_some_and(|argument| argument.1 == Type::I32);
        if is_narrow {
            (self[position].bits as u32).into()
        } else {
            self[position].bits as u64
        }
    }
}

fn give(value: Value) -> Reply {
    Ok(Some([value, Value::default()]))
}

fn number(bits: impl Into<i64>) -> Reply {
    give(Value::number(bits.into()))
}

fn length(count: usize) -> Reply {
    number(count as i64)
}

fn nothing((): ()) -> Reply {
    number(0)
}

fn misuse<T>(message: impl Into<String>) -> Step<T> {
    Err(Fault::Misuse(message.into()).into())
}

impl Process<'_> {
    /// The bits of a value that decides what the library does.
    fn observe(&mut self, value: Value, what: &'static str) -> i64 {
        if value.unset != 0 {
            self.warn(Fault::Uninitialized(what));
        }
        value.bits
    }

    fn byte(&mut self, pointer: Value, at: usize) -> Step<u8> {
        let value = self.memory.load(pointer.plus(at as i64), 1)?;
        Ok(self.observe(value, "the string") as u8)
    }

    /// The bytes before the terminator, but no more than `limit`.
    fn string_within(&mut self, pointer: Value, limit: u64) -> Step<Vec<u8>> {
        let mut bytes = Vec::new();
        while (bytes.len() as u64) < limit {
            match self.byte(pointer, bytes.len())? {
                0 => break,
                byte => bytes.push(byte),
            }
        }
        Ok(bytes)
    }

    fn string(&mut self, pointer: Value) -> Step<Vec<u8>> {
        self.string_within(pointer, u64::MAX)
    }

    fn store_string(&mut self, pointer: Value, bytes: &[u8]) -> Step {
        self.memory.store_bytes(pointer, bytes)?;
        self.memory
            .store_bytes(pointer.plus(bytes.len() as i64), &[0])
    }

    pub(super) fn static_string(&mut self, bytes: &[u8]) -> Step<Value> {
        let start = self
            .memory
            .allocate(Kind::Literal, bytes.len() as u64 + 1, 1, true)
            .ok_or(Fault::OutOfMemory)?;
        self.memory.store_bytes(start, bytes)?;
        Ok(start)
    }

    fn has_glibc(&self) -> bool {
        self.program.target == Target::Rv64
    }
}

/// Reads through a `va_list`.
#[derive(Clone, Copy)]
struct VariadicList(Value);

impl VariadicList {
    fn after(process: &mut Process<'_>, arguments: &Arguments<'_>, fixed: usize) -> Step<Self> {
        process.variadic_area(arguments.0, fixed).map(Self)
    }

    /// The address of the next argument, which has this many bytes.
    fn advance(&mut self, process: &Process<'_>, bytes: usize) -> Value {
        let room = bytes.max(process.memory.word) as i64;
        let start = self.0.plus(self.0.bits.wrapping_neg() & (room - 1));
        self.0 = start.plus(room);
        start
    }

    fn next(&mut self, process: &Process<'_>, bytes: usize) -> Step<Value> {
        process.memory.load(self.advance(process, bytes), bytes)
    }

    fn pointer(&mut self, process: &Process<'_>) -> Step<Value> {
        self.next(process, process.memory.word)
    }
}

/// The length modifier of a conversion, which `printf` and `scanf` share.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Modifier {
    Char,
    Short,
    None,
    Long,
    LongLong,
    LongDouble,
}

impl Modifier {
    fn take(format: &mut &[u8]) -> Self {
        let (modifier, length) = match format {
            [b'h', b'h', ..] => (Self::Char, 2),
            [b'h', ..] => (Self::Short, 1),
            [b'l', b'l', ..] => (Self::LongLong, 2),
            [b'l' | b'z' | b'Z' | b't', ..] => (Self::Long, 1),
            [b'j' | b'q', ..] => (Self::LongLong, 1),
            [b'L', ..] => (Self::LongDouble, 1),
            _ => (Self::None, 0),
        };
        *format = &format[length..];
        modifier
    }

    fn integer_bytes(self, process: &Process<'_>) -> usize {
        match self {
            Self::Char => 1,
            Self::Short => 2,
            Self::None => 4,
            Self::Long => process.memory.word,
            Self::LongLong | Self::LongDouble => 8,
        }
    }
}

/// Takes `byte` from the start of a format, if it is there.
fn eat(format: &mut &[u8], byte: u8) -> bool {
    format
        .strip_prefix(&[byte])
        .map(|rest| *format = rest)
        .is_some()
}

/// Takes a width or a precision from the start of a format.
fn take_count(format: &mut &[u8]) -> Option<usize> {
    let (digits, rest) = format.split_at(
        format
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count(),
    );
    *format = rest;
    digits
        .iter()
        .map(|digit| usize::from(digit - b'0'))
        .reduce(|sum, digit| sum.saturating_mul(10).saturating_add(digit))
}

/// Takes the `2$` that chooses an argument by its number, and gives the position from 0.
fn take_position(format: &mut &[u8]) -> Option<usize> {
    let mut rest = *format;
    let position = take_count(&mut rest)?.checked_sub(1)?;
    eat(&mut rest, b'$').then(|| {
        *format = rest;
        position
    })
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
