//! `<string.h>` and `<strings.h>`, in the "C" locale.

use std::convert::identity;

use super::stdlib::allocate;
use super::{Arguments, Builtin, Process, Reply, Step, Value, give, length, number};

pub(super) const FUNCTIONS: &[Builtin] = &[
    Builtin("memcpy", |p, a| {
        p.memory.copy(a[0], a[1], a.size(2)).and(give(a[0]))
    }),
    Builtin("memmove", |p, a| {
        p.memory.copy(a[0], a[1], a.size(2)).and(give(a[0]))
    }),
    Builtin("memset", |p, a| {
        p.memory
            .fill(a[0], a.int(1) as u8, a.size(2))
            .and(give(a[0]))
    }),
    Builtin("memcmp", memcmp),
    Builtin("memchr", |p, a| {
        found(
            a[0],
            search(p, a[0], a.size(2), |byte| byte == a.int(1) as u8)?,
        )
    }),
    Builtin("strlen", |p, a| length(span(p, a[0], |_| true)?)),
    Builtin("strnlen", |p, a| {
        length(p.string_within(a[0], a.size(1))?.len())
    }),
    Builtin("strcpy", |p, a| {
        copy(p, a[0], a[1], u64::MAX).and(give(a[0]))
    }),
    Builtin("strncpy", strncpy),
    Builtin("strcat", |p, a| append(p, a, u64::MAX)),
    Builtin("strncat", |p, a| append(p, a, a.size(2))),
    Builtin("strdup", |p, a| duplicate(p, a[0], u64::MAX)),
    Builtin("strndup", |p, a| duplicate(p, a[0], a.size(1))),
    Builtin("strcmp", |p, a| compare(p, a, u64::MAX, identity)),
    Builtin("strcoll", |p, a| compare(p, a, u64::MAX, identity)),
    Builtin("strncmp", |p, a| compare(p, a, a.size(2), identity)),
    Builtin("strcasecmp", |p, a| {
        compare(p, a, u64::MAX, |byte| byte.to_ascii_lowercase())
    }),
    Builtin("strncasecmp", |p, a| {
        compare(p, a, a.size(2), |byte| byte.to_ascii_lowercase())
    }),
    Builtin("strchr", |p, a| first_of(p, a[0], &[a.int(1) as u8])),
    Builtin("strpbrk", |p, a| {
        p.string(a[1]).and_then(|set| first_of(p, a[0], &set))
    }),
    Builtin("strrchr", |p, a| {
        let bytes = [p.string(a[0])?, vec![0]].concat();
        found(a[0], bytes.iter().rposition(|&byte| byte == a.int(1) as u8))
    }),
    Builtin("strstr", |p, a| {
        let (text, part) = (p.string(a[0])?, p.string(a[1])?);
        found(
            a[0],
            (0..=text.len()).find(|&at| text[at..].starts_with(&part)),
        )
    }),
    Builtin("strspn", |p, a| {
        p.string(a[1])
            .and_then(|set| length(span(p, a[0], |byte| set.contains(&byte))?))
    }),
    Builtin("strcspn", |p, a| {
        p.string(a[1])
            .and_then(|set| length(span(p, a[0], |byte| !set.contains(&byte))?))
    }),
    Builtin("strxfrm", strxfrm),
    Builtin("strtok", strtok),
];

fn found(start: Value, position: Option<usize>) -> Reply {
    give(position.map_or(Value::default(), |at| start.plus(at as i64)))
}

/// Reads no further than the first byte that is wanted.
fn search(
    process: &mut Process<'_>,
    start: Value,
    limit: u64,
    is_wanted: impl Fn(u8) -> bool,
) -> Step<Option<usize>> {
    for at in 0..limit as usize {
        if is_wanted(process.byte(start, at)?) {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

/// How many bytes at the start of a string are accepted.
fn span(process: &mut Process<'_>, string: Value, accept: impl Fn(u8) -> bool) -> Step<usize> {
    Ok(search(process, string, u64::MAX, |byte| byte == 0 || !accept(byte))?.unwrap_or_default())
}

fn first_of(process: &mut Process<'_>, string: Value, set: &[u8]) -> Reply {
    let at = span(process, string, |byte| !set.contains(&byte))?;
    found(
        string,
        set.contains(&process.byte(string, at)?).then_some(at),
    )
}

fn copy(process: &mut Process<'_>, to: Value, from: Value, limit: u64) -> Step {
    let bytes = process.string_within(from, limit)?;
    process.store_string(to, &bytes)
}

fn strncpy(process: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    let bytes = process.string_within(arguments[1], arguments.size(2))?;
    process.memory.fill(arguments[0], 0, arguments.size(2))?;
    process.memory.store_bytes(arguments[0], &bytes)?;
    give(arguments[0])
}

fn append(process: &mut Process<'_>, arguments: &Arguments<'_>, limit: u64) -> Reply {
    let end = arguments[0].plus(span(process, arguments[0], |_| true)? as i64);
    copy(process, end, arguments[1], limit)?;
    give(arguments[0])
}

fn duplicate(process: &mut Process<'_>, string: Value, limit: u64) -> Reply {
    let bytes = process.string_within(string, limit)?;
    let block = allocate(process, bytes.len() as u64 + 1, 1, false)?;
    if block.bits != 0 {
        process.store_string(block, &bytes)?;
    }
    give(block)
}

/// Structs are often compared with their padding, so unset bytes give no warning here.
fn memcmp(process: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    for at in 0..arguments.size(2) {
        let byte = |side: usize| {
            process
                .memory
                .load(arguments[side].plus(at as i64), 1)
                .map(|value| value.bits)
        };
        let difference = byte(0)? - byte(1)?;
        if difference != 0 {
            return number(difference);
        }
    }
    number(0)
}

fn compare(
    process: &mut Process<'_>,
    arguments: &Arguments<'_>,
    limit: u64,
    fold: fn(u8) -> u8,
) -> Reply {
    for at in 0..limit as usize {
        let (left, right) = (
            fold(process.byte(arguments[0], at)?),
            fold(process.byte(arguments[1], at)?),
        );
        if left != right || left == 0 {
            return number(i32::from(left) - i32::from(right));
        }
    }
    number(0)
}

fn strtok(process: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    let separators = process.string(arguments[1])?;
    let rest = if arguments[0].bits == 0 {
        process.library.token
    } else {
        arguments[0]
    };
    let start = rest.plus(span(process, rest, |byte| separators.contains(&byte))? as i64);
    let length = span(process, start, |byte| !separators.contains(&byte))?;
    let end = start.plus(length as i64);
    let has_more = process.byte(end, 0)? != 0;
    if has_more {
        process.store_string(end, b"")?;
    }
    process.library.token = end.plus(has_more.into());
    found(start, (length > 0).then_some(0))
}

/// In the "C" locale a string is its own key.
fn strxfrm(process: &mut Process<'_>, arguments: &Arguments<'_>) -> Reply {
    let bytes = process.string(arguments[1])?;
    if (bytes.len() as u64) < arguments.size(2) {
        process.store_string(arguments[0], &bytes)?;
    }
    length(bytes.len())
}
