//! `<stdio.h>`, for the three standard streams. No function opens a file.

use std::collections::VecDeque;
use std::io::ErrorKind;

use super::numeral::{Cursor, Source};
use super::print::{Printed, format};
use super::scan::scan;
use super::{
    Arguments, Builtin, Fault, Process, Reply, Step, Streams, Value, VariadicList, give, length,
    misuse, nothing, number,
};

const EOF: i32 = -1;

pub(super) const FUNCTIONS: &[Builtin] = &[
    Builtin("printf", printf),
    Builtin("vprintf", |p, a| {
        print_to(p, Stream::Output, a[0], VariadicList(a[1]))
    }),
    Builtin("fprintf", |p, a| {
        VariadicList::after(p, a, 2).and_then(|list| print_to(p, writer(a[0])?, a[1], list))
    }),
    Builtin("vfprintf", |p, a| {
        print_to(p, writer(a[0])?, a[1], VariadicList(a[2]))
    }),
    Builtin("sprintf", |p, a| {
        VariadicList::after(p, a, 2).and_then(|list| print_into(p, a[0], u64::MAX, a[1], list))
    }),
    Builtin("vsprintf", |p, a| {
        print_into(p, a[0], u64::MAX, a[1], VariadicList(a[2]))
    }),
    Builtin("snprintf", |p, a| {
        VariadicList::after(p, a, 3).and_then(|list| print_into(p, a[0], a.size(1), a[2], list))
    }),
    Builtin("vsnprintf", |p, a| {
        print_into(p, a[0], a.size(1), a[2], VariadicList(a[3]))
    }),
    Builtin("scanf", |p, a| {
        VariadicList::after(p, a, 1).and_then(|list| scan(p, None, a[0], list))
    }),
    Builtin("vscanf", |p, a| scan(p, None, a[0], VariadicList(a[1]))),
    Builtin("fscanf", |p, a| {
        reader(a[0])
            .and(VariadicList::after(p, a, 2))
            .and_then(|list| scan(p, None, a[1], list))
    }),
    Builtin("vfscanf", |p, a| {
        reader(a[0]).and_then(|()| scan(p, None, a[1], VariadicList(a[2])))
    }),
    Builtin("sscanf", |p, a| {
        VariadicList::after(p, a, 2).and_then(|list| scan(p, Some(a[0]), a[1], list))
    }),
    Builtin("vsscanf", |p, a| {
        scan(p, Some(a[0]), a[1], VariadicList(a[2]))
    }),
    Builtin("putchar", |p, a| put_character(p, Stream::Output, a[0])),
    Builtin("putc", |p, a| put_character(p, writer(a[1])?, a[0])),
    Builtin("fputc", |p, a| put_character(p, writer(a[1])?, a[0])),
    Builtin("puts", |p, a| put_string(p, Stream::Output, a[0], b"\n")),
    Builtin("fputs", |p, a| put_string(p, writer(a[1])?, a[0], b"")),
    Builtin("fwrite", fwrite),
    Builtin("getchar", |p, _| get_character(p)),
    Builtin("getc", |p, a| reader(a[0]).and_then(|()| get_character(p))),
    Builtin("fgetc", |p, a| reader(a[0]).and_then(|()| get_character(p))),
    Builtin("ungetc", ungetc),
    Builtin("fgets", fgets),
    Builtin("fread", fread),
    Builtin("feof", |p, a| {
        number(Stream::of(a[0])? == Stream::Input && p.library.streams.has_ended)
    }),
    Builtin("ferror", |_, a| Stream::of(a[0]).and(number(0))),
    Builtin("clearerr", |p, a| {
        p.library.streams.has_ended &= Stream::of(a[0])? != Stream::Input;
        nothing(())
    }),
    Builtin("fflush", |p, _| p.library.flush().and_then(nothing)),
    // Output is flushed before every wait for input and many times a second, so no mode could be told apart.
    Builtin("setbuf", |_, a| Stream::of(a[0]).and(number(0))),
    Builtin("setvbuf", |_, a| Stream::of(a[0]).and(number(0))),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::interpret) enum Stream {
    Input = 1,
    Output,
    Errors,
}

impl Stream {
    const ALL: [(&str, Self); 3] = [
        ("stdin", Self::Input),
        ("stdout", Self::Output),
        ("stderr", Self::Errors),
    ];

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// Its `FILE *`, which points to nothing.
    pub(in crate::interpret) fn handle(self) -> Value {
        Value::number(self as i64 * 0x1000)
    }

    fn of(handle: Value) -> Step<Self> {
        let found = Self::ALL
            .iter()
            .find(|it| it.1.handle().bits == handle.bits);
        found.map_or_else(
            || misuse("the stream is not `stdin`, `stdout` or `stderr`"),
            |it| Ok(it.1),
        )
    }
}

fn reader(handle: Value) -> Step {
    if Stream::of(handle)? == Stream::Input {
        Ok(())
    } else {
        misuse("only `stdin` can be read")
    }
}

fn writer(handle: Value) -> Step<Stream> {
    match Stream::of(handle)? {
        Stream::Input => misuse("`stdin` cannot be written"),
        stream => Ok(stream),
    }
}

pub(super) struct Files<'p> {
    streams: Streams<'p>,
    unread: VecDeque<u8>,
    has_ended: bool,
    pub(super) was_interrupted: bool,
}

impl<'p> Files<'p> {
    pub(super) fn new(streams: Streams<'p>) -> Self {
        Self {
            streams,
            unread: VecDeque::new(),
            has_ended: false,
            was_interrupted: false,
        }
    }

    pub(super) fn flush(&mut self) -> Step {
        Ok(self
            .streams
            .output
            .flush()
            .map_err(|_| Fault::OutputClosed)?)
    }

    pub(super) fn write(&mut self, stream: Stream, bytes: &[u8]) -> Step {
        if stream == Stream::Errors {
            self.flush()?;
        }
        let sink = if stream == Stream::Errors {
            &mut self.streams.errors
        } else {
            &mut self.streams.output
        };
        Ok(sink.write_all(bytes).map_err(|_| Fault::OutputClosed)?)
    }
}

impl Source for Files<'_> {
    fn peek(&mut self, ahead: usize) -> Option<u8> {
        while self.unread.len() <= ahead && !self.has_ended {
            // A prompt must be seen before the wait. If that fails, so will the next write.
            _ = self.flush();
            let filled = self.streams.input.fill_buf();
            self.was_interrupted =
                matches!(&filled, Err(error) if error.kind() == ErrorKind::Interrupted);
            let bytes = filled.unwrap_or_default();
            let count = bytes.len().min(1 << 16);
            self.unread.extend(&bytes[..count]);
            self.streams.input.consume(count);
            self.has_ended = count == 0;
        }
        self.unread.get(ahead).copied()
    }

    fn advance(&mut self) {
        self.unread.pop_front();
    }
}

pub(super) fn printf(process: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    let list = VariadicList::after(process, arguments, 1)?;
    print_to(process, Stream::Output, arguments[0], list)
}

fn print_to(
    process: &mut Process<'_>,
    stream: Stream,
    template: Value,
    list: VariadicList,
) -> Reply {
    let printed = format(process, template, list)?;
    process.library.streams.write(stream, &printed.text)?;
    number(printed.result)
}

fn print_into(
    process: &mut Process<'_>,
    buffer: Value,
    size: u64,
    template: Value,
    list: VariadicList,
) -> Reply {
    let Printed { text, result } = format(process, template, list)?;
    if let Some(room) = size.checked_sub(1) {
        process.store_string(buffer, &text[..room.min(text.len() as u64) as usize])?;
    }
    number(result)
}

pub(super) fn put_character(process: &mut Process<'_>, stream: Stream, character: Value) -> Reply {
    let byte = process.observe(character, "the output") as u8;
    process.library.streams.write(stream, &[byte])?;
    number(byte)
}

fn put_string(process: &mut Process<'_>, stream: Stream, string: Value, ending: &[u8]) -> Reply {
    let text = [&process.string(string)?, ending].concat();
    process.library.streams.write(stream, &text)?;

    // C asks only for a result that is not negative.
    match ending {
        _ if !process.has_glibc() => number(0),
        [] => number(1),
        _ => length(text.len()),
    }
}

fn fwrite(process: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    let (stream, size) = (
        writer(arguments[3])?,
        arguments.size(1).saturating_mul(arguments.size(2)),
    );
    let bytes = (0..size as usize)
        .map(|at| process.byte(arguments[0], at))
        .collect::<Step<Vec<_>>>()?;
    process.library.streams.write(stream, &bytes)?;
    if size == 0 {
        number(0)
    } else {
        give(arguments[2])
    }
}

pub(super) fn get_character(process: &mut Process<'_>) -> Reply {
    number(
        Cursor::new(&mut process.library.streams)
            .take_if(|_| true)
            .map_or(EOF, i32::from),
    )
}

fn ungetc(process: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    reader(arguments[1])?;
    if arguments.int(0) == EOF {
        return number(EOF);
    }
    process
        .library
        .streams
        .unread
        .push_front(arguments.int(0) as u8);
    process.library.streams.has_ended = false;
    number(arguments.int(0) as u8)
}

fn fgets(process: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    reader(arguments[2])?;
    let Ok(room) = usize::try_from(i64::from(arguments.int(1)) - 1) else {
        return number(0);
    };
    let mut cursor = Cursor::new(&mut process.library.streams);
    cursor.width = room;
    let mut line = cursor.take_while(|byte| byte != b'\n');
    line.extend(cursor.take_if(|_| true));
    if line.is_empty() && room > 0 {
        return number(0);
    }
    process.store_string(arguments[0], &line)?;
    give(arguments[0])
}

fn fread(process: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    reader(arguments[3])?;
    let mut cursor = Cursor::new(&mut process.library.streams);
    cursor.width = arguments.size(1).saturating_mul(arguments.size(2)) as usize;
    let bytes = cursor.take_while(|_| true);
    process.memory.store_bytes(arguments[0], &bytes)?;
    length(
        bytes
            .len()
            .checked_div(arguments.size(1) as usize)
            .unwrap_or(0),
    )
}
