//! `<ctype.h>`, in the "C" locale.
//!
//! C asks only that a test give nonzero. glibc gives the class's bit in its table, and a program that prints the
//! result, or adds it to a count, should not seem right here and be wrong there.

use super::{Arguments, Builtin, Process, Reply, give, is_space};

pub(super) const FUNCTIONS: &[Builtin] = &[
    Builtin("isblank", |p, a| {
        classify(p, a, 0x1, |&byte| byte == b' ' || byte == b'\t')
    }),
    Builtin("iscntrl", |p, a| classify(p, a, 0x2, u8::is_ascii_control)),
    Builtin("ispunct", |p, a| {
        classify(p, a, 0x4, u8::is_ascii_punctuation)
    }),
    Builtin("isalnum", |p, a| {
        classify(p, a, 0x8, u8::is_ascii_alphanumeric)
    }),
    Builtin("isupper", |p, a| {
        classify(p, a, 0x100, u8::is_ascii_uppercase)
    }),
    Builtin("islower", |p, a| {
        classify(p, a, 0x200, u8::is_ascii_lowercase)
    }),
    Builtin("isalpha", |p, a| {
        classify(p, a, 0x400, u8::is_ascii_alphabetic)
    }),
    Builtin("isdigit", |p, a| classify(p, a, 0x800, u8::is_ascii_digit)),
    Builtin("isxdigit", |p, a| {
        classify(p, a, 0x1000, u8::is_ascii_hexdigit)
    }),
    Builtin("isspace", |p, a| {
        classify(p, a, 0x2000, |&byte| is_space(byte))
    }),
    Builtin("isprint", |p, a| {
        classify(p, a, 0x4000, |&byte| {
            byte == b' ' || byte.is_ascii_graphic()
        })
    }),
    Builtin("isgraph", |p, a| {
        classify(p, a, 0x8000, u8::is_ascii_graphic)
    }),
    Builtin("tolower", |_, a| change_case(a, u8::to_ascii_lowercase)),
    Builtin("toupper", |_, a| change_case(a, u8::to_ascii_uppercase)),
];

fn classify(
    process: &Process<'_>,
    arguments: &Arguments<'_>,
    glibc_bit: i64,
    test: fn(&u8) -> bool,
) -> Reply {
    let is_member = u8::try_from(arguments.int(0)).is_ok_and(|byte| test(&byte));
    let result = match is_member {
        true if process.has_glibc() => glibc_bit,
        _ => is_member.into(),
    };
    give(arguments[0].with(arguments[0], result))
}

fn change_case(arguments: &Arguments<'_>, change: fn(&u8) -> u8) -> Reply {
    let changed =
        u8::try_from(arguments.int(0)).map_or(arguments[0].bits, |byte| change(&byte).into());
    give(arguments[0].with(arguments[0], changed))
}
