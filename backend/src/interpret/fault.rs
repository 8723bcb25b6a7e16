//! What can go wrong in a run, and where.

use std::fmt;

use crate::ir::Origin;

/// A place in the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site {
    /// A position in the list of functions that was linked.
    pub function: usize,
    pub origin: Origin,
}

/// A fault, and the calls that led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub fault: Fault,
    /// The library function in which it happened.
    pub inside: Option<&'static str>,
    /// The innermost first. A number tells how many calls in a row are at the same site.
    pub stack: Vec<(Site, usize)>,
}

/// The strings describe an object, as in "`a`" or "a block from `malloc`".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    Index {
        index: i64,
        length: u64,
    },
    OutOfBounds {
        object: String,
        size: u64,
        offset: i64,
        bytes: u64,
    },
    NullPointer,
    UnsetPointer,
    WildPointer(u64),
    /// The object is described if it is still remembered.
    Dangling(Option<String>),
    Freed,
    ReadOnly(String),
    BadFree,
    NotAFunction,
    DivisionByZero,
    StackOverflow,
    OutOfMemory,
    Unreachable,
    Abort,
    Assertion(String),
    /// A library function was called in a way that C leaves undefined, or that is not modelled.
    Misuse(String),
    /// The output was closed, as by `head`.
    OutputClosed,
    /// A warning: an access just out of bounds, whose value is only compared.
    Peek(Box<Fault>),
    /// A warning. The string names what depends on the value.
    Uninitialized(&'static str),
    InlineAssembly,
}

impl Fault {
    /// The stable name that users and tools see.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Index { .. } | Self::OutOfBounds { .. } | Self::Peek(_) => "out-of-bounds",
            Self::NullPointer | Self::UnsetPointer | Self::WildPointer(_) => "bad-pointer",
            Self::ReadOnly(_) | Self::BadFree | Self::NotAFunction => "bad-pointer",
            Self::Dangling(_) | Self::Freed => "dangling-pointer",
            Self::DivisionByZero => "division-by-zero",
            Self::StackOverflow => "stack-overflow",
            Self::OutOfMemory => "out-of-memory",
            Self::Unreachable | Self::Abort | Self::Assertion(_) => "abort",
            Self::Misuse(_) | Self::OutputClosed => "library",
            Self::Uninitialized(_) => "uninitialized",
            Self::InlineAssembly => "unsupported",
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index { index, length } => {
                write!(f, "index {index} is outside an array of length {length}")
            }
            Self::OutOfBounds {
                object,
                size,
                offset,
                bytes,
            } => {
                write!(
                    f,
                    "a {bytes}-byte access at offset {offset} is outside {object}, whose size is {size}"
                )
            }
            Self::NullPointer => f.write_str("the pointer is null"),
            Self::UnsetPointer => f.write_str("the pointer was never given a value"),
            Self::WildPointer(address) => write!(f, "the address {address:#x} is in no object"),
            Self::Dangling(Some(object)) => write!(
                f,
                "the pointer refers to {object}, whose lifetime has ended"
            ),
            Self::Dangling(None) => {
                f.write_str("the pointer refers to an object whose lifetime has ended")
            }
            Self::Freed => f.write_str("the pointer refers to a block that has been freed"),
            Self::ReadOnly(object) => write!(f, "{object} cannot be modified"),
            Self::BadFree => {
                f.write_str("the pointer is not one that `malloc`, `calloc` or `realloc` returned")
            }
            Self::NotAFunction => {
                f.write_str("the pointer that is called does not point to a function")
            }
            Self::DivisionByZero => f.write_str("division by zero"),
            Self::StackOverflow => f.write_str("stack overflow"),
            Self::OutOfMemory => {
                f.write_str("the program's variables need more memory than a run is given")
            }
            Self::Unreachable => {
                f.write_str("control reached a place that was declared unreachable")
            }
            Self::Abort => f.write_str("the program aborted"),
            Self::Assertion(condition) => write!(f, "the assertion `{condition}` failed"),
            Self::Misuse(message) => f.write_str(message),
            Self::OutputClosed => f.write_str("the output cannot be written"),
            Self::Peek(fault) => {
                write!(f, "{fault}; the value is only compared, so the run goes on")
            }
            Self::Uninitialized(what) => write!(f, "{what} depends on an uninitialised value"),
            Self::InlineAssembly => f.write_str("the interpreter cannot run inline assembly"),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.inside {
            Some(function) => write!(f, "in `{function}`: {}", self.fault),
            None => self.fault.fmt(f),
        }
    }
}

/// Why execution cannot go on. It is boxed, since every access in the inner loop may return it.
#[derive(Debug)]
pub(super) struct Stop(pub(super) Box<Cause>);

#[derive(Debug)]
pub(super) enum Cause {
    Exit(i32),
    Fault(Fault),
}

impl Stop {
    pub(super) fn exit(status: i32) -> Self {
        Self(Box::new(Cause::Exit(status)))
    }
}

impl From<Fault> for Stop {
    #[cold]
    fn from(fault: Fault) -> Self {
        Self(Box::new(Cause::Fault(fault)))
    }
}

/// The result of anything that may end the run.
pub(super) type Step<T = ()> = Result<T, Stop>;

/// Ends the run with [`Fault::Misuse`].
pub(super) fn misuse<T>(message: impl Into<String>) -> Step<T> {
    Err(Fault::Misuse(message.into()).into())
}
