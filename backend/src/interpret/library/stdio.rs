//! `<stdio.h>`, for the three standard streams. No function opens a file.

use super::call::{
    Arguments, Builtin, Libc, NO_LIMIT, Reply, VariadicList, builtin, reply, reply_number,
    reply_size, reply_void,
};
use super::numeral::Cursor;
use super::print::{Printed, format};
use super::scan::{Input, scan};
use super::streams::{EOF, Stream};
use crate::interpret::fault::{Step, misuse};
use crate::interpret::value::Value;

pub(super) const FUNCTIONS: &[Builtin] = &[
    builtin("printf", printf),
    builtin("fprintf", fprintf),
    builtin("sprintf", sprintf),
    builtin("snprintf", snprintf),
    builtin("vprintf", vprintf),
    builtin("vfprintf", vfprintf),
    builtin("vsprintf", vsprintf),
    builtin("vsnprintf", vsnprintf),
    builtin("scanf", scanf),
    builtin("fscanf", fscanf),
    builtin("sscanf", sscanf),
    builtin("vscanf", vscanf),
    builtin("vfscanf", vfscanf),
    builtin("vsscanf", vsscanf),
    builtin("putchar", putchar),
    builtin("putc", fputc),
    builtin("fputc", fputc),
    builtin("puts", puts),
    builtin("fputs", fputs),
    builtin("fwrite", fwrite),
    builtin("getchar", getchar),
    builtin("getc", fgetc),
    builtin("fgetc", fgetc),
    builtin("ungetc", ungetc),
    builtin("fgets", fgets),
    builtin("fread", fread),
    builtin("feof", feof),
    builtin("ferror", check_stream),
    builtin("clearerr", clearerr),
    builtin("fflush", fflush),
    // Output is flushed before every wait for input, and many times a second. So a user could not
    // tell one mode of buffering from another.
    builtin("setbuf", check_stream),
    builtin("setvbuf", check_stream),
];

// The `printf` family

pub(super) fn printf(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let list = VariadicList::after(libc, args, 1)?;
    print_to_stream(libc, Stream::Output, args[0], list)
}

fn fprintf(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let list = VariadicList::after(libc, args, 2)?;
    print_to_stream(libc, writable(args[0])?, args[1], list)
}

fn sprintf(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let list = VariadicList::after(libc, args, 2)?;
    print_to_buffer(libc, args[0], NO_LIMIT, args[1], list)
}

fn snprintf(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let list = VariadicList::after(libc, args, 3)?;
    print_to_buffer(libc, args[0], args.size(1), args[2], list)
}

fn vprintf(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    print_to_stream(libc, Stream::Output, args[0], VariadicList(args[1]))
}

fn vfprintf(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    print_to_stream(libc, writable(args[0])?, args[1], VariadicList(args[2]))
}

fn vsprintf(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    print_to_buffer(libc, args[0], NO_LIMIT, args[1], VariadicList(args[2]))
}

fn vsnprintf(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    print_to_buffer(libc, args[0], args.size(1), args[2], VariadicList(args[3]))
}

fn print_to_stream(
    libc: &mut Libc<'_>,
    stream: Stream,
    template: Value,
    list: VariadicList,
) -> Reply {
    let Printed { text, result } = format(libc, template, list)?;
    libc.write(stream, &text)?;
    reply_number(result)
}

/// `size` includes the terminator.
fn print_to_buffer(
    libc: &mut Libc<'_>,
    buffer: Value,
    size: u64,
    template: Value,
    list: VariadicList,
) -> Reply {
    let Printed { text, result } = format(libc, template, list)?;
    if let Some(room) = size.checked_sub(1) {
        let length = room.min(text.len() as u64) as usize;
        libc.store_string(buffer, &text[..length])?;
    }
    reply_number(result)
}

// The `scanf` family

fn scanf(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let list = VariadicList::after(libc, args, 1)?;
    scan(libc, Input::Standard, args[0], list)
}

fn fscanf(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    check_readable(args[0])?;
    let list = VariadicList::after(libc, args, 2)?;
    scan(libc, Input::Standard, args[1], list)
}

fn sscanf(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let list = VariadicList::after(libc, args, 2)?;
    scan(libc, Input::String(args[0]), args[1], list)
}

fn vscanf(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    scan(libc, Input::Standard, args[0], VariadicList(args[1]))
}

fn vfscanf(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    check_readable(args[0])?;
    scan(libc, Input::Standard, args[1], VariadicList(args[2]))
}

fn vsscanf(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    scan(libc, Input::String(args[0]), args[1], VariadicList(args[2]))
}

// Writing characters, lines and blocks

pub(super) fn putchar(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    put_character(libc, Stream::Output, args[0])
}

fn fputc(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    put_character(libc, writable(args[1])?, args[0])
}

fn put_character(libc: &mut Libc<'_>, stream: Stream, character: Value) -> Reply {
    let byte = libc.observe(character, "the output") as u8;
    libc.write(stream, &[byte])?;
    reply_number(byte)
}

fn puts(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let mut line = libc.string(args[0])?;
    line.push(b'\n');
    libc.write(Stream::Output, &line)?;

    // C asks only for a result that is not negative, here and in `fputs`.
    reply_size(if libc.has_glibc() { line.len() } else { 0 })
}

fn fputs(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let stream = writable(args[1])?;
    let text = libc.string(args[0])?;
    libc.write(stream, &text)?;
    reply_number(if libc.has_glibc() { 1 } else { 0 })
}

fn fwrite(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let stream = writable(args[3])?;
    let size = args.size(1).saturating_mul(args.size(2));

    let mut bytes = Vec::new();
    for index in 0..size as usize {
        bytes.push(libc.byte(args[0], index)?);
    }
    libc.write(stream, &bytes)?;

    if size == 0 {
        reply_number(0)
    } else {
        reply(args[2])
    }
}

// Reading characters, lines and blocks

pub(super) fn getchar(libc: &mut Libc<'_>, _: &Arguments<'_>) -> Reply {
    match Cursor::new(libc).take_byte() {
        Some(byte) => reply_number(byte),
        None => reply_number(EOF),
    }
}

fn fgetc(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    check_readable(args[0])?;
    getchar(libc, args)
}

fn ungetc(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    check_readable(args[1])?;
    if args.int(0) == EOF {
        return reply_number(EOF);
    }

    let byte = args.int(0) as u8;
    libc.state.input.put_back(byte);
    reply_number(byte)
}

fn fgets(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    check_readable(args[2])?;
    let buffer = args[0];
    let Ok(room) = usize::try_from(i64::from(args.int(1)) - 1) else {
        return reply(Value::NULL);
    };

    let mut cursor = Cursor::new(libc);
    cursor.width = room;
    let mut line = cursor.take_while(|byte| byte != b'\n');
    if let Some(newline) = cursor.take_byte() {
        line.push(newline);
    }
    if line.is_empty() && room > 0 {
        return reply(Value::NULL);
    }

    libc.store_string(buffer, &line)?;
    reply(buffer)
}

fn fread(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    check_readable(args[3])?;
    let element_size = args.size(1);

    let mut cursor = Cursor::new(libc);
    cursor.width = element_size.saturating_mul(args.size(2)) as usize;
    let bytes = cursor.take_while(|_| true);

    libc.machine.store_bytes(args[0], &bytes)?;
    reply_size(bytes.len().checked_div(element_size as usize).unwrap_or(0))
}

// The state of a stream

fn feof(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply_number(Stream::of(args[0])? == Stream::Input && libc.state.input.has_ended)
}

fn clearerr(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    if Stream::of(args[0])? == Stream::Input {
        libc.state.input.has_ended = false;
    }
    reply_void()
}

fn fflush(libc: &mut Libc<'_>, _: &Arguments<'_>) -> Reply {
    libc.flush()?;
    reply_number(0)
}

/// A function that only checks its stream, and returns 0.
fn check_stream(_: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    Stream::of(args[0])?;
    reply_number(0)
}

fn check_readable(handle: Value) -> Step {
    match Stream::of(handle)? {
        Stream::Input => Ok(()),
        _ => misuse("only `stdin` can be read"),
    }
}

fn writable(handle: Value) -> Step<Stream> {
    match Stream::of(handle)? {
        Stream::Input => misuse("`stdin` cannot be written"),
        stream => Ok(stream),
    }
}
