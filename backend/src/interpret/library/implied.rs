//! Functions that only machine code calls. A compiler puts them in for what its machine lacks, such
//! as a division of 64 bits on RV32, or in the place of other functions. [`super::libgcc`] explains
//! the names of the first kind.

use std::cmp::Ordering;

use super::call::{
    Arguments, Builtin, Libc, Outcome, Reply, builtin, join_halves, reply, reply_number, reply_void,
};
use super::ctype;
use crate::interpret::fault::Fault;
use crate::interpret::value::Value;

/// Other names for functions of the library.
pub(super) const ALIASES: &[(&str, &str)] = &[
    ("bcmp", "memcmp"),
    ("_exit", "_Exit"),
    ("_IO_getc", "getc"),
    ("_IO_putc", "putc"),
    ("__sigsetjmp", "setjmp"),
    ("__stack_chk_fail", "abort"),
];

/// The table, with the functions for `float` and for `double`.
macro_rules! functions {
    ($($mode:literal $float:ident $read:path, $make:expr;)* and $($other:expr,)*) => { &[
        $(
            builtin(concat!("__add", $mode, "3"), |_, args| reply($make($read(args[0]) + $read(args[1])))),
            builtin(concat!("__sub", $mode, "3"), |_, args| reply($make($read(args[0]) - $read(args[1])))),
            builtin(concat!("__mul", $mode, "3"), |_, args| reply($make($read(args[0]) * $read(args[1])))),
            builtin(concat!("__div", $mode, "3"), |_, args| reply($make($read(args[0]) / $read(args[1])))),

            builtin(concat!("__eq", $mode, "2"), |_, args| compare(args, $read, Ordering::Greater)),
            builtin(concat!("__ne", $mode, "2"), |_, args| compare(args, $read, Ordering::Greater)),
            builtin(concat!("__lt", $mode, "2"), |_, args| compare(args, $read, Ordering::Greater)),
            builtin(concat!("__le", $mode, "2"), |_, args| compare(args, $read, Ordering::Greater)),
            builtin(concat!("__gt", $mode, "2"), |_, args| compare(args, $read, Ordering::Less)),
            builtin(concat!("__ge", $mode, "2"), |_, args| compare(args, $read, Ordering::Less)),
            builtin(concat!("__unord", $mode, "2"), |_, args| {
                reply_number($read(args[0]).is_nan() || $read(args[1]).is_nan())
            }),

            builtin(concat!("__floatsi", $mode), |_, args| reply($make(args[0].bits as $float))),
            builtin(concat!("__floatdi", $mode), |_, args| reply($make(args[0].bits as $float))),
            builtin(concat!("__floatunsi", $mode), |_, args| reply($make(args.size(0) as $float))),
            builtin(concat!("__floatundi", $mode), |_, args| reply($make(args.size(0) as $float))),
            builtin(concat!("__fix", $mode, "si"), |_, args| reply_number($read(args[0]) as i32)),
            builtin(concat!("__fix", $mode, "di"), |_, args| reply_number($read(args[0]) as i64)),
            builtin(concat!("__fixuns", $mode, "si"), |_, args| reply_number($read(args[0]) as u32)),
            builtin(concat!("__fixuns", $mode, "di"), |_, args| {
                reply_number($read(args[0]) as u64 as i64)
            }),
        )*
        $($other,)*
    ] };
}

pub(super) const FUNCTIONS: &[Builtin] = functions! {
    "sf" f32 Value::as_float, float;
    "df" f64 Value::as_double, double;
    and
    builtin("__extendsfdf2", |_, args| reply(double(args[0].as_float().into()))),
    builtin("__truncdfsf2", |_, args| reply(float(args[0].as_double() as f32))),

    builtin("__mulsi3", multiply),
    builtin("__muldi3", multiply),
    builtin("__multi3", multiply_128_bits),
    builtin("__divsi3", |_, args| signed(args, i64::wrapping_div)),
    builtin("__divdi3", |_, args| signed(args, i64::wrapping_div)),
    builtin("__modsi3", |_, args| signed(args, i64::wrapping_rem)),
    builtin("__moddi3", |_, args| signed(args, i64::wrapping_rem)),
    builtin("__udivsi3", |_, args| unsigned(args, u64::wrapping_div)),
    builtin("__udivdi3", |_, args| unsigned(args, u64::wrapping_div)),
    builtin("__umodsi3", |_, args| unsigned(args, u64::wrapping_rem)),
    builtin("__umoddi3", |_, args| unsigned(args, u64::wrapping_rem)),
    builtin("__ashldi3", |_, args| reply_number(args[0].bits.wrapping_shl(args.int(1) as u32))),
    builtin("__ashrdi3", |_, args| reply_number(args[0].bits.wrapping_shr(args.int(1) as u32))),
    builtin("__lshrdi3", |_, args| {
        reply_number(args.size(0).wrapping_shr(args.int(1) as u32) as i64)
    }),

    builtin("stpcpy", stpcpy),
    builtin("sincos", |libc, args| sincos(libc, args, args[0].as_double(), 8, double)),
    builtin("sincosf", |libc, args| {
        sincos(libc, args, args[0].as_float().into(), 4, |number| float(number as f32))
    }),
    builtin("__ctype_b_loc", |libc, _| ctype::table(libc, ctype::Table::Classes)),
    builtin("__ctype_tolower_loc", |libc, _| ctype::table(libc, ctype::Table::Lower)),
    builtin("__ctype_toupper_loc", |libc, _| ctype::table(libc, ctype::Table::Upper)),
};

/// On RISC-V, the only NaN that arithmetic gives is the positive quiet one.
fn float(number: f32) -> Value {
    Value::float(if number.is_nan() {
        f32::from_bits(0x7fc0_0000)
    } else {
        number
    })
}

fn double(number: f64) -> Value {
    Value::double(if number.is_nan() {
        f64::from_bits(0x7ff8 << 48)
    } else {
        number
    })
}

fn compare<F: PartialOrd>(
    args: &Arguments<'_>,
    read: fn(Value) -> F,
    unordered: Ordering,
) -> Reply {
    let order = read(args[0]).partial_cmp(&read(args[1]));
    reply_number(order.unwrap_or(unordered) as i8)
}

fn multiply(_: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply_number(args[0].bits.wrapping_mul(args[1].bits))
}

fn multiply_128_bits(_: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let product = join_halves(args[0], args[1]).wrapping_mul(join_halves(args[2], args[3]));
    let halves = [product, product >> 64];
    Ok(Outcome::Returned(
        halves.map(|half| Value::number(half as i64)),
    ))
}

fn signed(args: &Arguments<'_>, divide: fn(i64, i64) -> i64) -> Reply {
    match args[1].bits {
        0 => Err(Fault::DivisionByZero.into()),
        divisor => reply_number(divide(args[0].bits, divisor)),
    }
}

fn unsigned(args: &Arguments<'_>, divide: fn(u64, u64) -> u64) -> Reply {
    match args.size(1) {
        0 => Err(Fault::DivisionByZero.into()),
        divisor => reply_number(divide(args.size(0), divisor) as i64),
    }
}

fn stpcpy(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let bytes = libc.string(args[1])?;
    libc.store_string(args[0], &bytes)?;
    reply(args[0].plus(bytes.len() as i64))
}

fn sincos(
    libc: &mut Libc<'_>,
    args: &Arguments<'_>,
    angle: f64,
    bytes: usize,
    make: fn(f64) -> Value,
) -> Reply {
    libc.machine.store(args[1], bytes, make(angle.sin()))?;
    libc.machine.store(args[2], bytes, make(angle.cos()))?;
    reply_void()
}
