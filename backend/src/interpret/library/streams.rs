//! The three standard streams. Output goes straight to the machine. Input goes through a buffer,
//! so that `scanf` can look ahead and `ungetc` can put a byte back.

use std::collections::VecDeque;
use std::io::ErrorKind;

use super::machine::Machine;
use crate::interpret::fault::{Fault, Step, misuse};
use crate::interpret::value::Value;

/// What a function returns at the end of the input.
pub(super) const EOF: i32 = -1;

/// The most bytes that are taken from the machine at once.
const LARGEST_CHUNK: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::interpret) enum Stream {
    Input = 1,
    Output,
    Errors,
}

impl Stream {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "stdin" => Some(Self::Input),
            "stdout" => Some(Self::Output),
            "stderr" => Some(Self::Errors),
            _ => None,
        }
    }

    /// Its `FILE *`, which points to nothing.
    pub(in crate::interpret) fn handle(self) -> Value {
        Value::number(self as i64 * 0x1000)
    }

    pub(super) fn of(handle: Value) -> Step<Self> {
        for stream in [Self::Input, Self::Output, Self::Errors] {
            if stream.handle().bits == handle.bits {
                return Ok(stream);
            }
        }
        misuse("the stream is not `stdin`, `stdout` or `stderr`")
    }
}

pub(super) fn write(machine: &mut dyn Machine, stream: Stream, bytes: &[u8]) -> Step {
    let sink = if stream == Stream::Errors {
        // The two streams often go to one terminal, where their order must be kept.
        flush(machine)?;
        machine.errors()
    } else {
        machine.output()
    };
    sink.write_all(bytes)
        .map_err(|_| Fault::OutputClosed.into())
}

pub(super) fn flush(machine: &mut dyn Machine) -> Step {
    machine
        .output()
        .flush()
        .map_err(|_| Fault::OutputClosed.into())
}

/// The part of standard input that the machine has given, and the program has not read yet.
#[derive(Default)]
pub(super) struct InputBuffer {
    unread: VecDeque<u8>,
    /// What `feof` tells.
    pub(super) has_ended: bool,
    pub(super) was_interrupted: bool,
}

impl InputBuffer {
    pub(super) fn peek(&mut self, machine: &mut dyn Machine, ahead: usize) -> Option<u8> {
        while self.unread.len() <= ahead && !self.has_ended {
            self.refill(machine);
        }
        self.unread.get(ahead).copied()
    }

    pub(super) fn advance(&mut self) {
        self.unread.pop_front();
    }

    pub(super) fn put_back(&mut self, byte: u8) {
        self.unread.push_front(byte);
        self.has_ended = false;
    }

    fn refill(&mut self, machine: &mut dyn Machine) {
        // A prompt must be seen before the wait. If the flush fails, so will the next write.
        flush(machine).ok();

        let input = machine.input();
        let filled = input.fill_buf();
        self.was_interrupted =
            matches!(&filled, Err(error) if error.kind() == ErrorKind::Interrupted);

        let bytes = filled.unwrap_or_default();
        let count = bytes.len().min(LARGEST_CHUNK);
        self.unread.extend(&bytes[..count]);
        input.consume(count);
        self.has_ended = count == 0;
    }
}
