//! The SysY library. It reads and writes as `scanf` and `printf` do, like the one that
//! `glassc run --qemu` links.

use super::call::{Arguments, Builtin, Libc, Reply, builtin, reply, reply_number, reply_void};
use super::float::Float;
use super::numeral::{self, Cursor, Range};
use super::stdio;
use super::streams::Stream;
use crate::interpret::fault::Step;
use crate::interpret::value::Value;

/// The size of an `int` and of a `float`.
const ELEMENT_BYTES: usize = 4;

pub(super) const FUNCTIONS: &[Builtin] = &[
    builtin("getint", |libc, _| reply(read_int(libc))),
    builtin("getch", stdio::getchar),
    builtin("getfloat", |libc, _| reply(read_float(libc))),
    builtin("getarray", |libc, args| get_array(libc, args, read_int)),
    builtin("getfarray", |libc, args| get_array(libc, args, read_float)),
    builtin("putint", |libc, args| put(libc, args, int_text)),
    builtin("putch", stdio::putchar),
    builtin("putfloat", |libc, args| put(libc, args, float_text)),
    builtin("putarray", |libc, args| put_array(libc, args, int_text)),
    builtin("putfarray", |libc, args| put_array(libc, args, float_text)),
    builtin("putf", stdio::printf),
    // The real timers print nothing on standard output, and the time of an interpreted run would
    // mean nothing.
    builtin("starttime", |_, _| reply_void()),
    builtin("stoptime", |_, _| reply_void()),
    builtin("_sysy_starttime", |_, _| reply_void()),
    builtin("_sysy_stoptime", |_, _| reply_void()),
];

fn read_int(libc: &mut Libc<'_>) -> Value {
    let mut cursor = Cursor::new(libc);
    cursor.skip_spaces();
    let value = numeral::scanned_integer(&mut cursor, 10).unwrap_or(0);
    Value::number(Range::signed(8).fit(value) as i64)
}

fn read_float(libc: &mut Libc<'_>) -> Value {
    let mut cursor = Cursor::new(libc);
    cursor.skip_spaces();
    let real = numeral::scanned_real(&mut cursor, ELEMENT_BYTES).unwrap_or_default();
    Value::number(real.bits as i64)
}

/// Reads a count, and then that many elements.
fn get_array(libc: &mut Libc<'_>, args: &Arguments<'_>, read: fn(&mut Libc<'_>) -> Value) -> Reply {
    let count = read_int(libc).bits as i32;
    for index in 0..count {
        let value = read(libc);
        libc.machine
            .store(element(args[0], index), ELEMENT_BYTES, value)?;
    }
    reply_number(count)
}

fn put(libc: &mut Libc<'_>, args: &Arguments<'_>, text: fn(Value) -> String) -> Reply {
    write_value(libc, args[0], text)?;
    reply_void()
}

/// Writes a line such as `3: 10 20 30`.
fn put_array(libc: &mut Libc<'_>, args: &Arguments<'_>, text: fn(Value) -> String) -> Reply {
    write_value(libc, args[0], int_text)?;
    libc.write(Stream::Output, b":")?;

    for index in 0..args.int(0) {
        let value = libc.machine.load(element(args[1], index), ELEMENT_BYTES)?;
        libc.write(Stream::Output, b" ")?;
        write_value(libc, value, text)?;
    }

    libc.write(Stream::Output, b"\n")?;
    reply_void()
}

fn element(array: Value, index: i32) -> Value {
    array.plus(i64::from(index) * ELEMENT_BYTES as i64)
}

fn write_value(libc: &mut Libc<'_>, value: Value, text: fn(Value) -> String) -> Step {
    libc.observe(value, "the output");
    libc.write(Stream::Output, text(value).as_bytes())
}

fn int_text(value: Value) -> String {
    (value.bits as i32).to_string()
}

/// As `%a` prints it.
fn float_text(value: Value) -> String {
    let float = Float::of_double(value.as_float().into());
    let sign = if float.is_negative { "-" } else { "" };
    format!("{sign}{}", float.hexadecimal(None, false))
}
