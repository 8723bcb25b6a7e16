//! The SysY library. It reads and writes as `scanf` and `printf` do, like the one that `--qemu` links.

use super::float::{Float, hexadecimal_float};
use super::numeral::{self, Cursor, Range};
use super::stdio::{self, Stream};
use super::{Arguments, Builtin, Process, Reply, Step, Value, give, nothing, number};

pub(super) const FUNCTIONS: &[Builtin] = &[
    Builtin("getint", |p, _| give(read_int(p))),
    Builtin("getch", |p, _| stdio::get_character(p)),
    Builtin("getfloat", |p, _| give(read_float(p))),
    Builtin("getarray", |p, a| read_array(p, a, read_int)),
    Builtin("getfarray", |p, a| read_array(p, a, read_float)),
    Builtin("putint", |p, a| write(p, a[0], int_text).and_then(nothing)),
    Builtin("putch", |p, a| {
        stdio::put_character(p, Stream::Output, a[0])
    }),
    Builtin("putfloat", |p, a| {
        write(p, a[0], float_text).and_then(nothing)
    }),
    Builtin("putarray", |p, a| write_array(p, a, int_text)),
    Builtin("putfarray", |p, a| write_array(p, a, float_text)),
    Builtin("putf", stdio::printf),
    // The timers print nothing on standard output, and the time of an interpreted run would tell nothing.
    Builtin("starttime", |_, _| nothing(())),
    Builtin("stoptime", |_, _| nothing(())),
    Builtin("_sysy_starttime", |_, _| nothing(())),
    Builtin("_sysy_stoptime", |_, _| nothing(())),
];

fn read_int(process: &mut Process<'_>) -> Value {
    let mut cursor = Cursor::new(&mut process.library.streams);
    cursor.skip_spaces();
    let value = numeral::scanned_integer(&mut cursor, 10).unwrap_or(0);
    Value::number(Range::signed(8).fit(value) as i64)
}

fn read_float(process: &mut Process<'_>) -> Value {
    let mut cursor = Cursor::new(&mut process.library.streams);
    cursor.skip_spaces();
    Value::number(
        numeral::scanned_real(&mut cursor, 4)
            .unwrap_or_default()
            .bits as i64,
    )
}

fn read_array(
    process: &mut Process<'_>,
    arguments: &Arguments<'_>,
    read: fn(&mut Process<'_>) -> Value,
) -> Reply {
    let count = read_int(process).bits as i32;
    for index in 0..i64::from(count) {
        let element = read(process);
        process
            .memory
            .store(arguments[0].plus(4 * index), 4, element)?;
    }
    number(count)
}

fn int_text(value: Value) -> String {
    (value.bits as i32).to_string()
}

fn float_text(value: Value) -> String {
    let float = Float::of_double(value.as_float().into());
    format!(
        "{}{}",
        if float.is_negative { "-" } else { "" },
        hexadecimal_float(&float, None, false)
    )
}

fn write(process: &mut Process<'_>, value: Value, text: fn(Value) -> String) -> Step {
    process.observe(value, "the output");
    process
        .library
        .streams
        .write(Stream::Output, text(value).as_bytes())
}

fn write_array(
    process: &mut Process<'_>,
    arguments: &Arguments<'_>,
    text: fn(Value) -> String,
) -> Reply {
    write(process, arguments[0], int_text)?;
    process.library.streams.write(Stream::Output, b":")?;
    for index in 0..i64::from(arguments.int(0)) {
        let element = process.memory.load(arguments[1].plus(4 * index), 4)?;
        process.library.streams.write(Stream::Output, b" ")?;
        write(process, element, text)?;
    }
    process
        .library
        .streams
        .write(Stream::Output, b"\n")
        .and_then(nothing)
}
