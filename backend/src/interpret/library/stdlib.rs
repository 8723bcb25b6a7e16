//! The heap, numbers from strings, and random numbers.

use super::super::arithmetic::binary;
use super::numeral::{self, Cursor, Range, Real};
use super::random::Random;
use super::{Arguments, Builtin, Errno, Kind, Process, Reply, Step, Value, give, nothing, number};
use crate::ir::{BinaryOp, Type};

pub(super) const FUNCTIONS: &[Builtin] = &[
    Builtin("malloc", |p, a| give(allocate(p, a.size(0), 1, false)?)),
    Builtin("calloc", |p, a| {
        give(allocate(p, a.size(0).saturating_mul(a.size(1)), 1, true)?)
    }),
    Builtin("aligned_alloc", |p, a| {
        give(allocate(p, a.size(1), a.size(0), false)?)
    }),
    Builtin("realloc", realloc),
    Builtin("free", |p, a| free(p, a[0]).and_then(nothing)),
    Builtin("atoi", |p, a| {
        integer(p, a[0], Value::default(), 10, Range::signed(p.memory.word))
    }),
    Builtin("atol", |p, a| {
        integer(p, a[0], Value::default(), 10, Range::signed(p.memory.word))
    }),
    Builtin("atoll", |p, a| {
        integer(p, a[0], Value::default(), 10, Range::signed(8))
    }),
    Builtin("strtol", |p, a| {
        integer(p, a[0], a[1], a.int(2), Range::signed(p.memory.word))
    }),
    Builtin("strtoll", |p, a| {
        integer(p, a[0], a[1], a.int(2), Range::signed(8))
    }),
    Builtin("strtoul", |p, a| {
        integer(p, a[0], a[1], a.int(2), Range::unsigned(p.memory.word))
    }),
    Builtin("strtoull", |p, a| {
        integer(p, a[0], a[1], a.int(2), Range::unsigned(8))
    }),
    Builtin("strtoimax", |p, a| {
        integer(p, a[0], a[1], a.int(2), Range::signed(8))
    }),
    Builtin("strtoumax", |p, a| {
        integer(p, a[0], a[1], a.int(2), Range::unsigned(8))
    }),
    Builtin("atof", |p, a| real(p, a[0], Value::default(), 8)),
    Builtin("strtod", |p, a| real(p, a[0], a[1], 8)),
    Builtin("strtof", |p, a| real(p, a[0], a[1], 4)),
    Builtin("abs", absolute),
    Builtin("labs", absolute),
    Builtin("llabs", absolute),
    Builtin("imaxabs", absolute),
    Builtin("imaxdiv", |p, a| divide(p, a, Type::I64)),
    Builtin("div", |p, a| divide(p, a, Type::I32)),
    Builtin("ldiv", |p, a| divide(p, a, Type::word(p.program.target))),
    Builtin("lldiv", |p, a| divide(p, a, Type::I64)),
    Builtin("__ctype_get_mb_cur_max", |_, _| number(1)),
    Builtin("rand", |p, _| number(p.library.random.next())),
    Builtin("srand", |p, a| {
        p.library.random = Random::new(p.program.target, a.int(0));
        nothing(())
    }),
    // A run has no environment and no clock, so it can be repeated.
    Builtin("getenv", |p, a| p.string(a[0]).and(number(0))),
    Builtin("clock", |_, _| number(-1)),
    Builtin("time", |p, a| {
        if a[0].bits != 0 {
            p.memory.store(a[0], 8, Value::number(-1))?;
        }
        number(-1)
    }),
];

pub(super) fn allocate(
    process: &mut Process<'_>,
    size: u64,
    align: u64,
    is_zeroed: bool,
) -> Step<Value> {
    match process.memory.allocate(Kind::Heap, size, align, is_zeroed) {
        Some(block) => Ok(block),
        None => process
            .set_errno(Errno::NoMemory)
            .map(|()| Value::default()),
    }
}

fn free(process: &mut Process<'_>, block: Value) -> Step {
    if block.bits == 0 && block.unset == 0 {
        Ok(())
    } else {
        process.memory.free(block)
    }
}

/// The block always moves, so a pointer into the old one is always caught. A size of 0 frees it.
fn realloc(process: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    let (old, size) = (arguments[0], arguments.size(1));
    if size == 0 && old.bits != 0 {
        return free(process, old).and(number(0));
    }

    let old_size = if old.bits == 0 {
        0
    } else {
        process.memory.block_size(old)?
    };
    let new = allocate(process, size, 1, false)?;
    if new.bits != 0 {
        process.memory.copy(new, old, size.min(old_size))?;
        free(process, old)?;
    }
    give(new)
}

/// The quotient and the remainder are a struct, which the psABI returns in one word, in two, or through a pointer.
fn divide(process: &mut Process<'_>, arguments: &Arguments<'_>, ty: Type) -> Reply {
    let (bytes, word) = (ty.bytes() as usize, process.memory.word);
    let first = usize::from(bytes > word);
    let part = |op| binary(op, ty, arguments[first], arguments[first + 1]);
    let (quotient, remainder) = (part(BinaryOp::Div)?, part(BinaryOp::Rem)?);
    if bytes > word {
        process.memory.store(arguments[0], bytes, quotient)?;
        process
            .memory
            .store(arguments[0].plus(bytes as i64), bytes, remainder)?;
    } else if bytes < word {
        return give(quotient.with(
            remainder,
            remainder.bits << 32 | quotient.bits & 0xffff_ffff,
        ));
    }
    Ok(Some([quotient, remainder]))
}

fn absolute(_: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    give(arguments[0].with(arguments[0], arguments[0].bits.wrapping_abs()))
}

/// Reads the start of a string, and stores where it stopped through `end`.
fn parse<T>(
    process: &mut Process<'_>,
    text: Value,
    end: Value,
    read: impl Fn(&mut Cursor<'_>) -> Option<T>,
) -> Step<Option<T>> {
    // Only the first word is fetched, since a program may walk a long text with these functions.
    let mut bytes = Vec::new();
    loop {
        let byte = process.byte(text, bytes.len())?;
        let is_leading =
            super::is_space(byte) && bytes.last().is_none_or(|&last| super::is_space(last));
        if !(is_leading || byte.is_ascii_alphanumeric() || b"+-.(_)".contains(&byte)) {
            break;
        }
        bytes.push(byte);
    }
    let mut rest = bytes.as_slice();
    let mut cursor = Cursor::new(&mut rest);
    cursor.skip_spaces();
    let value = read(&mut cursor);
    if end.bits != 0 {
        let taken = if value.is_some() { cursor.taken } else { 0 };
        process
            .memory
            .store(end, process.memory.word, text.plus(taken as i64))?;
    }
    Ok(value)
}

fn integer(process: &mut Process<'_>, text: Value, end: Value, radix: i32, range: Range) -> Reply {
    if !matches!(radix, 0 | 2..=36) {
        return process.set_errno(Errno::Invalid).and(number(0));
    }

    let read = |cursor: &mut Cursor<'_>| numeral::integer(cursor, radix as u32);
    let value = parse(process, text, end, read)?.unwrap_or(0);
    let fitted = range.fit(value);
    if fitted != value {
        process.set_errno(Errno::Range)?;
    }
    number(fitted as i64)
}

fn real(process: &mut Process<'_>, text: Value, end: Value, bytes: usize) -> Reply {
    let read = |cursor: &mut Cursor<'_>| numeral::real(cursor, bytes);
    let Real {
        bits,
        is_out_of_range,
    } = parse(process, text, end, read)?.unwrap_or_default();
    if is_out_of_range {
        process.set_errno(Errno::Range)?;
    }
    number(bits as i64)
}
