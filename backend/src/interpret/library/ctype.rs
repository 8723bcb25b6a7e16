//! `<ctype.h>`, in the "C" locale.
//!
//! C asks only that a test give nonzero. glibc gives the class's bit in its table, so
//! `isalpha('a')` is 1024. These functions do the same. Otherwise a program that prints the result,
//! or adds it to a count, would seem right here and be wrong on the real machine.

use super::call::{Arguments, Builtin, Libc, Reply, builtin, reply};
use super::machine::Storage;
use crate::interpret::fault::Fault;
use crate::interpret::value::{Contents, Value};

pub(super) const FUNCTIONS: &[Builtin] = &[
    builtin("isblank", |libc, args| test(libc, args, Class::Blank)),
    builtin("iscntrl", |libc, args| test(libc, args, Class::Control)),
    builtin("ispunct", |libc, args| test(libc, args, Class::Punctuation)),
    builtin("isalnum", |libc, args| test(libc, args, Class::Alnum)),
    builtin("isupper", |libc, args| test(libc, args, Class::Upper)),
    builtin("islower", |libc, args| test(libc, args, Class::Lower)),
    builtin("isalpha", |libc, args| test(libc, args, Class::Alpha)),
    builtin("isdigit", |libc, args| test(libc, args, Class::Digit)),
    builtin("isxdigit", |libc, args| test(libc, args, Class::HexDigit)),
    builtin("isspace", |libc, args| test(libc, args, Class::Space)),
    builtin("isprint", |libc, args| test(libc, args, Class::Printable)),
    builtin("isgraph", |libc, args| test(libc, args, Class::Graphic)),
    builtin("tolower", |_, args| convert(args, u8::to_ascii_lowercase)),
    builtin("toupper", |_, args| convert(args, u8::to_ascii_uppercase)),
];

/// A class of characters, with its bit in glibc's table.
#[derive(Clone, Copy)]
enum Class {
    Blank = 0x1,
    Control = 0x2,
    Punctuation = 0x4,
    Alnum = 0x8,
    Upper = 0x100,
    Lower = 0x200,
    Alpha = 0x400,
    Digit = 0x800,
    HexDigit = 0x1000,
    Space = 0x2000,
    Printable = 0x4000,
    Graphic = 0x8000,
}

impl Class {
    const ALL: [Self; 12] = [
        Self::Blank,
        Self::Control,
        Self::Punctuation,
        Self::Alnum,
        Self::Upper,
        Self::Lower,
        Self::Alpha,
        Self::Digit,
        Self::HexDigit,
        Self::Space,
        Self::Printable,
        Self::Graphic,
    ];

    fn contains(self, byte: u8) -> bool {
        match self {
            Self::Blank => byte == b' ' || byte == b'\t',
            Self::Control => byte.is_ascii_control(),
            Self::Punctuation => byte.is_ascii_punctuation(),
            Self::Alnum => byte.is_ascii_alphanumeric(),
            Self::Upper => byte.is_ascii_uppercase(),
            Self::Lower => byte.is_ascii_lowercase(),
            Self::Alpha => byte.is_ascii_alphabetic(),
            Self::Digit => byte.is_ascii_digit(),
            Self::HexDigit => byte.is_ascii_hexdigit(),
            Self::Space => is_space(byte),
            Self::Printable => byte == b' ' || byte.is_ascii_graphic(),
            Self::Graphic => byte.is_ascii_graphic(),
        }
    }
}

/// Unlike Rust's `is_ascii_whitespace`, this includes the vertical tab.
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn test(libc: &Libc<'_>, args: &Arguments<'_>, class: Class) -> Reply {
    let is_member = u8::try_from(args.int(0)).is_ok_and(|byte| class.contains(byte));
    let result = if is_member && libc.has_glibc() {
        class as i64
    } else {
        is_member.into()
    };
    reply(args[0].derived(result))
}

/// What is not a byte, such as `EOF`, stays as it is.
fn convert(args: &Arguments<'_>, change_case: fn(&u8) -> u8) -> Reply {
    let result = match u8::try_from(args.int(0)) {
        Ok(byte) => change_case(&byte).into(),
        Err(_) => args[0].bits,
    };
    reply(args[0].derived(result))
}

/// One of the tables in which glibc's macros look a character up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Table {
    Classes,
    Lower,
    Upper,
}

impl Table {
    fn entry(self, index: i64) -> i64 {
        match (self, u8::try_from(index)) {
            (Self::Classes, Ok(byte)) => {
                let classes = Class::ALL.into_iter().filter(|class| class.contains(byte));
                classes.map(|class| class as i64).sum()
            }
            (Self::Classes, Err(_)) => 0,
            (Self::Lower, Ok(byte)) => byte.to_ascii_lowercase().into(),
            (Self::Upper, Ok(byte)) => byte.to_ascii_uppercase().into(),
            (_, Err(_)) => index,
        }
    }
}

/// The address of a pointer to a table. Its indices go from -128 to 255.
pub(super) fn table(libc: &mut Libc<'_>, table: Table) -> Reply {
    if let Some(&pointer) = libc.state.tables.get(&table) {
        return reply(pointer);
    }

    let entry_bytes = if table == Table::Classes { 2 } else { 4 };
    let size = 8 + 384 * entry_bytes as u64;
    let pointer = libc
        .machine
        .allocate(Storage::Literal, size, 8, Contents::Unset);
    let pointer = pointer.ok_or(Fault::OutOfMemory)?;

    let origin = pointer.plus(8 + 128 * entry_bytes);
    libc.machine.store(pointer, libc.word, origin)?;
    for index in -128..256 {
        let entry = Value::number(table.entry(index));
        libc.machine.store(
            origin.plus(index * entry_bytes),
            entry_bytes as usize,
            entry,
        )?;
    }

    libc.state.tables.insert(table, pointer);
    reply(pointer)
}
