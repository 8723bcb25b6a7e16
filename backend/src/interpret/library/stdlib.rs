//! `<stdlib.h>` and its neighbours: the heap, numbers from strings, integer arithmetic, random
//! numbers and the clock.

use super::call::{
    Arguments, Builtin, Libc, Outcome, Reply, builtin, reply, reply_number, reply_void,
};
use super::ctype::is_space;
use super::errno::Errno;
use super::machine::Storage;
use super::numeral::{self, Cursor, Range};
use super::random::Random;
use crate::interpret::fault::{Fault, Step};
use crate::interpret::value::{Contents, Value};
use crate::ir::{BinaryOp, Type};

pub(super) const FUNCTIONS: &[Builtin] = &[
    builtin("malloc", malloc),
    builtin("calloc", calloc),
    builtin("aligned_alloc", aligned_alloc),
    builtin("realloc", realloc),
    builtin("free", free),
    builtin("atoi", atol),
    builtin("atol", atol),
    builtin("atoll", atoll),
    builtin("strtol", strtol),
    builtin("strtoul", strtoul),
    builtin("strtoll", strtoll),
    builtin("strtoull", strtoull),
    builtin("strtoimax", strtoll),
    builtin("strtoumax", strtoull),
    builtin("atof", atof),
    builtin("strtod", strtod),
    builtin("strtof", strtof),
    builtin("abs", abs),
    builtin("labs", abs),
    builtin("llabs", abs),
    builtin("imaxabs", abs),
    builtin("div", |libc, args| divide(libc, args, Type::I32)),
    builtin("ldiv", ldiv),
    builtin("lldiv", |libc, args| divide(libc, args, Type::I64)),
    builtin("imaxdiv", |libc, args| divide(libc, args, Type::I64)),
    builtin("__ctype_get_mb_cur_max", |_, _| reply_number(1)),
    builtin("rand", |libc, _| reply_number(libc.state.random.next())),
    builtin("srand", srand),
    // A run has no environment and no clock, so it can be repeated.
    builtin("getenv", getenv),
    builtin("clock", |_, _| reply_number(-1)),
    builtin("time", time),
];

// The heap

fn malloc(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply(allocate(libc, args.size(0), 1, Contents::Unset)?)
}

fn calloc(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let size = args.size(0).saturating_mul(args.size(1));
    reply(allocate(libc, size, 1, Contents::Zeros)?)
}

fn aligned_alloc(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply(allocate(libc, args.size(1), args.size(0), Contents::Unset)?)
}

/// The block always moves, so a pointer into the old one is always caught. A size of 0 frees it.
fn realloc(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let old = args[0];
    let size = args.size(1);
    if size == 0 && !old.is_null() {
        release(libc, old)?;
        return reply(Value::NULL);
    }

    let old_size = if old.is_null() {
        0
    } else {
        libc.machine.block_size(old)?
    };
    let new = allocate(libc, size, 1, Contents::Unset)?;
    if !new.is_null() {
        libc.machine.copy(new, old, size.min(old_size))?;
        release(libc, old)?;
    }
    reply(new)
}

fn free(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    release(libc, args[0])?;
    reply_void()
}

/// A new block of the heap. If there is no room, the result is null and `errno` is set.
pub(super) fn allocate(
    libc: &mut Libc<'_>,
    size: u64,
    align: u64,
    contents: Contents,
) -> Step<Value> {
    if let Some(block) = libc.machine.allocate(Storage::Heap, size, align, contents) {
        return Ok(block);
    }

    libc.set_errno(Errno::NoMemory)?;
    Ok(Value::NULL)
}

/// Freeing null does nothing. An unset pointer looks like null, but the machine must report it.
fn release(libc: &mut Libc<'_>, block: Value) -> Step {
    if block.is_null() && block.unset == 0 {
        return Ok(());
    }
    libc.machine.free(block)
}

// Numbers from strings

fn atol(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    parse_integer(libc, args[0], Value::NULL, 10, Range::signed(libc.word))
}

fn atoll(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    parse_integer(libc, args[0], Value::NULL, 10, Range::signed(8))
}

fn strtol(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    parse_integer(
        libc,
        args[0],
        args[1],
        args.int(2),
        Range::signed(libc.word),
    )
}

fn strtoul(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    parse_integer(
        libc,
        args[0],
        args[1],
        args.int(2),
        Range::unsigned(libc.word),
    )
}

fn strtoll(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    parse_integer(libc, args[0], args[1], args.int(2), Range::signed(8))
}

fn strtoull(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    parse_integer(libc, args[0], args[1], args.int(2), Range::unsigned(8))
}

fn atof(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    parse_real(libc, args[0], Value::NULL, size_of::<f64>())
}

fn strtod(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    parse_real(libc, args[0], args[1], size_of::<f64>())
}

fn strtof(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    parse_real(libc, args[0], args[1], size_of::<f32>())
}

fn parse_integer(libc: &mut Libc<'_>, text: Value, end: Value, radix: i32, range: Range) -> Reply {
    if !matches!(radix, 0 | 2..=36) {
        libc.set_errno(Errno::Invalid)?;
        return reply_number(0);
    }

    let read = |cursor: &mut Cursor<'_>| numeral::integer(cursor, radix as u32);
    let value = parse(libc, text, end, read)?.unwrap_or(0);
    let fitted = range.fit(value);
    if fitted != value {
        libc.set_errno(Errno::Range)?;
    }
    reply_number(fitted as i64)
}

fn parse_real(libc: &mut Libc<'_>, text: Value, end: Value, bytes: usize) -> Reply {
    let read = |cursor: &mut Cursor<'_>| numeral::real(cursor, bytes);
    let real = parse(libc, text, end, read)?.unwrap_or_default();
    if real.is_out_of_range {
        libc.set_errno(Errno::Range)?;
    }
    reply_number(real.bits as i64)
}

/// Reads a number from the start of `text`. Unless `end` is null, it gets where the number ends.
fn parse<T>(
    libc: &mut Libc<'_>,
    text: Value,
    end: Value,
    read: impl Fn(&mut Cursor<'_>) -> Option<T>,
) -> Step<Option<T>> {
    let word = first_word(libc, text)?;
    let mut rest = word.as_slice();
    let mut cursor = Cursor::new(&mut rest);
    cursor.skip_spaces();
    let value = read(&mut cursor);

    if !end.is_null() {
        let taken = if value.is_some() { cursor.taken } else { 0 };
        libc.machine
            .store(end, libc.word, text.plus(taken as i64))?;
    }
    Ok(value)
}

/// The leading spaces of a string, and then the bytes that may belong to a number. A program may
/// walk through a long text with `strtol`, so fetching the whole string would take quadratic time.
fn first_word(libc: &mut Libc<'_>, text: Value) -> Step<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        let byte = libc.byte(text, bytes.len())?;
        let is_leading_space = is_space(byte) && bytes.last().is_none_or(|&last| is_space(last));
        let may_be_in_number = byte.is_ascii_alphanumeric() || b"+-.(_)".contains(&byte);
        if !is_leading_space && !may_be_in_number {
            return Ok(bytes);
        }
        bytes.push(byte);
    }
}

// Integer arithmetic

fn abs(_: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply(args[0].derived(args[0].bits.wrapping_abs()))
}

fn ldiv(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    divide(libc, args, Type::word(libc.machine.target()))
}

/// The quotient and the remainder are a struct. The psABI returns it in one register, in two, or
/// through a pointer that comes before the other arguments.
fn divide(libc: &mut Libc<'_>, args: &Arguments<'_>, ty: Type) -> Reply {
    let bytes = ty.bytes() as usize;
    let returns_in_memory = bytes > libc.word;
    let first = usize::from(returns_in_memory);
    let dividend = args[first];
    let divisor = args[first + 1];

    let evaluate = |op: BinaryOp| match op.evaluate(dividend.typed(ty), divisor.typed(ty)) {
        Some(result) => Ok(dividend.combined(divisor, result.bits)),
        None => Err(Fault::DivisionByZero),
    };
    let quotient = evaluate(BinaryOp::Div)?;
    let remainder = evaluate(BinaryOp::Rem)?;

    if returns_in_memory {
        libc.machine.store(args[0], bytes, quotient)?;
        libc.machine
            .store(args[0].plus(bytes as i64), bytes, remainder)?;
    } else if bytes < libc.word {
        let packed = remainder.bits << 32 | quotient.bits & 0xffff_ffff;
        return reply(quotient.combined(remainder, packed));
    }
    Ok(Outcome::Returned([quotient, remainder]))
}

// Random numbers, the environment and the clock

fn srand(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    libc.state.random = Random::new(libc.state.real, args.int(0));
    reply_void()
}

/// The name is read only to check it.
fn getenv(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    libc.string(args[0])?;
    reply(Value::NULL)
}

fn time(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let unknown = Value::number(-1);
    if !args[0].is_null() {
        libc.machine.store(args[0], 8, unknown)?;
    }
    reply(unknown)
}
