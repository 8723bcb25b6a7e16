//! `<string.h>` and `<strings.h>`, in the "C" locale.

use super::call::{
    Arguments, Builtin, Libc, NO_LIMIT, Reply, builtin, reply, reply_number, reply_size,
};
use super::stdlib::allocate;
use crate::interpret::fault::Step;
use crate::interpret::value::{Contents, Value};

pub(super) const FUNCTIONS: &[Builtin] = &[
    builtin("memcpy", memmove),
    builtin("memmove", memmove),
    builtin("memset", memset),
    builtin("memcmp", memcmp),
    builtin("memchr", memchr),
    builtin("strlen", strlen),
    builtin("strnlen", strnlen),
    builtin("strcpy", strcpy),
    builtin("strncpy", strncpy),
    builtin("strcat", |libc, args| append(libc, args, NO_LIMIT)),
    builtin("strncat", |libc, args| append(libc, args, args.size(2))),
    builtin("strdup", |libc, args| duplicate(libc, args, NO_LIMIT)),
    builtin("strndup", |libc, args| duplicate(libc, args, args.size(1))),
    builtin("strxfrm", strxfrm),
    builtin("strcmp", strcmp),
    builtin("strcoll", strcmp),
    builtin("strncmp", strncmp),
    builtin("strcasecmp", strcasecmp),
    builtin("strncasecmp", strncasecmp),
    builtin("strchr", strchr),
    builtin("strpbrk", strpbrk),
    builtin("strrchr", strrchr),
    builtin("strstr", strstr),
    builtin("strspn", strspn),
    builtin("strcspn", strcspn),
    builtin("strtok", strtok),
];

// Blocks of memory

fn memmove(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    libc.machine.copy(args[0], args[1], args.size(2))?;
    reply(args[0])
}

fn memset(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    libc.machine
        .fill(args[0], args.int(1) as u8, args.size(2))?;
    reply(args[0])
}

/// Structs are often compared with their padding, so unset bytes give no warning here.
fn memcmp(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    for index in 0..args.size(2) {
        let left = libc.machine.load_byte(args[0].plus(index as i64))?;
        let right = libc.machine.load_byte(args[1].plus(index as i64))?;
        if left.bits != right.bits {
            return reply_number(left.bits - right.bits);
        }
    }
    reply_number(0)
}

fn memchr(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let wanted = args.int(1) as u8;
    let index = search(libc, args[0], args.size(2), |byte| byte == wanted)?;
    reply_found(args[0], index)
}

// Measuring and copying strings

fn strlen(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply_size(span(libc, args[0], |_| true)?)
}

fn strnlen(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply_size(libc.string_within(args[0], args.size(1))?.len())
}

fn strcpy(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let bytes = libc.string(args[1])?;
    libc.store_string(args[0], &bytes)?;
    reply(args[0])
}

fn strncpy(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let size = args.size(2);
    let bytes = libc.string_within(args[1], size)?;
    libc.machine.fill(args[0], 0, size)?;
    libc.machine.store_bytes(args[0], &bytes)?;
    reply(args[0])
}

fn append(libc: &mut Libc<'_>, args: &Arguments<'_>, limit: u64) -> Reply {
    let length = span(libc, args[0], |_| true)?;
    let bytes = libc.string_within(args[1], limit)?;
    libc.store_string(args[0].plus(length as i64), &bytes)?;
    reply(args[0])
}

fn duplicate(libc: &mut Libc<'_>, args: &Arguments<'_>, limit: u64) -> Reply {
    let bytes = libc.string_within(args[0], limit)?;
    let block = allocate(libc, bytes.len() as u64 + 1, 1, Contents::Unset)?;
    if !block.is_null() {
        libc.store_string(block, &bytes)?;
    }
    reply(block)
}

/// In the "C" locale a string is its own key.
fn strxfrm(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let bytes = libc.string(args[1])?;
    if (bytes.len() as u64) < args.size(2) {
        libc.store_string(args[0], &bytes)?;
    }
    reply_size(bytes.len())
}

// Comparing strings

fn strcmp(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    compare(libc, args, NO_LIMIT, |byte| byte)
}

fn strncmp(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    compare(libc, args, args.size(2), |byte| byte)
}

fn strcasecmp(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    compare(libc, args, NO_LIMIT, |byte| byte.to_ascii_lowercase())
}

fn strncasecmp(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    compare(libc, args, args.size(2), |byte| byte.to_ascii_lowercase())
}

/// Compares the first two arguments by the `key` of each byte.
fn compare(libc: &mut Libc<'_>, args: &Arguments<'_>, limit: u64, key: impl Fn(u8) -> u8) -> Reply {
    for index in 0..limit as usize {
        let left = key(libc.byte(args[0], index)?);
        let right = key(libc.byte(args[1], index)?);
        if left != right || left == 0 {
            return reply_number(i32::from(left) - i32::from(right));
        }
    }
    reply_number(0)
}

// Searching in strings

fn strchr(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    first_of(libc, args[0], &[args.int(1) as u8])
}

fn strpbrk(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let set = libc.string(args[1])?;
    first_of(libc, args[0], &set)
}

/// The terminator can be found too, if it is in the set.
fn first_of(libc: &mut Libc<'_>, string: Value, set: &[u8]) -> Reply {
    let index = span(libc, string, |byte| !set.contains(&byte))?;
    let is_found = set.contains(&libc.byte(string, index)?);
    reply_found(string, is_found.then_some(index))
}

fn strrchr(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let wanted = args.int(1) as u8;
    let mut bytes = libc.string(args[0])?;
    bytes.push(0);
    reply_found(args[0], bytes.iter().rposition(|&byte| byte == wanted))
}

fn strstr(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let text = libc.string(args[0])?;
    let part = libc.string(args[1])?;
    let index = (0..=text.len()).find(|&index| text[index..].starts_with(&part));
    reply_found(args[0], index)
}

fn strspn(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let set = libc.string(args[1])?;
    reply_size(span(libc, args[0], |byte| set.contains(&byte))?)
}

fn strcspn(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let set = libc.string(args[1])?;
    reply_size(span(libc, args[0], |byte| !set.contains(&byte))?)
}

fn strtok(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let separators = libc.string(args[1])?;
    let rest = if args[0].is_null() {
        libc.state.next_token
    } else {
        args[0]
    };

    let skipped = span(libc, rest, |byte| separators.contains(&byte))?;
    let start = rest.plus(skipped as i64);
    let length = span(libc, start, |byte| !separators.contains(&byte))?;
    let end = start.plus(length as i64);

    if libc.byte(end, 0)? == 0 {
        libc.state.next_token = end;
    } else {
        libc.store_string(end, b"")?;
        libc.state.next_token = end.plus(1);
    }
    reply(if length > 0 { start } else { Value::NULL })
}

/// How many bytes at the start of a string are accepted.
fn span(libc: &mut Libc<'_>, string: Value, accept: impl Fn(u8) -> bool) -> Step<usize> {
    let end = search(libc, string, NO_LIMIT, |byte| byte == 0 || !accept(byte))?;
    Ok(end.unwrap_or_default())
}

/// The index of the first byte that is wanted. Nothing after that byte is read.
fn search(
    libc: &mut Libc<'_>,
    start: Value,
    limit: u64,
    is_wanted: impl Fn(u8) -> bool,
) -> Step<Option<usize>> {
    for index in 0..limit as usize {
        if is_wanted(libc.byte(start, index)?) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Returns a pointer to the byte at `index`, or null if there is none.
fn reply_found(start: Value, index: Option<usize>) -> Reply {
    match index {
        Some(index) => reply(start.plus(index as i64)),
        None => reply(Value::NULL),
    }
}
