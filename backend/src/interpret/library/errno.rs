//! `errno`, and the functions that describe its values.

use super::call::{Arguments, Builtin, Libc, Reply, builtin, reply, reply_void};
use super::error_messages::{glibc_message, picolibc_message};
use super::machine::Storage;
use super::streams::Stream;
use crate::interpret::fault::{Fault, Step};
use crate::interpret::value::{Contents, Value};

pub(super) const FUNCTIONS: &[Builtin] = &[
    builtin("__errno_location", |libc, _| reply(libc.state.errno)),
    builtin("strerror", strerror),
    builtin("perror", perror),
];

/// The errors that this library can set.
#[derive(Clone, Copy)]
pub(super) enum Errno {
    NoMemory,
    Invalid,
    Domain,
    Range,
    NotACharacter,
}

impl Libc<'_> {
    /// It exists from the start, because `malloc` sets it when there is no room for anything.
    pub(super) fn create_errno(&mut self) -> Step {
        let storage = Storage::Variable("errno");
        let errno = self.machine.allocate(storage, 4, 4, Contents::Zeros);
        self.state.errno = errno.ok_or(Fault::OutOfMemory)?;
        Ok(())
    }

    pub(super) fn set_errno(&mut self, error: Errno) -> Step {
        let code = match error {
            Errno::NoMemory => 12,
            Errno::Invalid => 22,
            Errno::Domain => 33,
            Errno::Range => 34,
            Errno::NotACharacter if self.has_glibc() => 84,
            Errno::NotACharacter => 138,
        };
        self.machine.store(self.state.errno, 4, Value::number(code))
    }

    /// The meaning of the present value of `errno`.
    pub(super) fn last_error(&self) -> Step<String> {
        let code = self.machine.load(self.state.errno, 4)?.bits as i32;
        Ok(self.describe_error(code))
    }

    fn describe_error(&self, code: i32) -> String {
        if self.has_glibc() {
            glibc_message(code).map_or_else(|| format!("Unknown error {code}"), String::from)
        } else {
            picolibc_message(code).into()
        }
    }
}

fn strerror(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let code = args.int(0);
    if let Some(&message) = libc.state.messages.get(&code) {
        return reply(message);
    }

    let text = libc.describe_error(code);
    let size = text.len() as u64 + 1;
    let message = libc
        .machine
        .allocate(Storage::Literal, size, 1, Contents::Zeros)
        .ok_or(Fault::OutOfMemory)?;
    libc.machine.store_bytes(message, text.as_bytes())?;

    libc.state.messages.insert(code, message);
    reply(message)
}

fn perror(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let mut text = if args[0].is_null() {
        Vec::new()
    } else {
        libc.string(args[0])?
    };
    if !text.is_empty() {
        text.extend(b": ");
    }
    text.extend(libc.last_error()?.bytes());
    text.push(b'\n');

    libc.write(Stream::Errors, &text)?;
    reply_void()
}
