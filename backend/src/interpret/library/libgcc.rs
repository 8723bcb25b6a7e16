//! The helpers that compiled code expects from libgcc: counting bits, and arithmetic on
//! `long double` and `__int128`.
//!
//! A name spells its operation and its types. `__fixtfsi` converts a `long double` to an `int`:
//!
//! ```text
//! si  32-bit integer     sf  float          float     integer to floating point
//! di  64-bit integer     df  double         fix       floating point to integer
//! ti  128-bit integer    tf  long double    un, uns   unsigned
//! ```
//!
//! On rv64 a 128-bit value is passed in two registers. On rv32 a `long double` is passed by
//! reference, and a function that returns one takes the address for it as its first argument.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, StatusAnd};

use super::call::{
    Arguments, Builtin, Libc, Outcome, Reply, builtin, join_halves, reply, reply_number,
};
use crate::interpret::fault::{Fault, Step};
use crate::interpret::value::Value;

pub(super) const FUNCTIONS: &[Builtin] = &[
    // Bits
    builtin("__popcountsi2", |_, args| {
        reply_number((args[0].bits as u32).count_ones())
    }),
    builtin("__clzsi2", |_, args| {
        reply_number((args[0].bits as u32).leading_zeros())
    }),
    builtin("__ctzsi2", |_, args| {
        reply_number((args[0].bits as u32).trailing_zeros())
    }),
    builtin("__popcountdi2", |_, args| {
        reply_number(args[0].bits.count_ones())
    }),
    builtin("__clzdi2", |_, args| {
        reply_number(args[0].bits.leading_zeros())
    }),
    builtin("__ctzdi2", |_, args| {
        reply_number(args[0].bits.trailing_zeros())
    }),
    builtin("__bswapsi2", |_, args| {
        reply_number(args.int(0).swap_bytes())
    }),
    builtin("__bswapdi2", |_, args| {
        reply_number(args[0].bits.swap_bytes())
    }),
    // Arithmetic on `long double`
    builtin("__addtf3", |libc, args| {
        arithmetic(libc, args, |x, y| x + y)
    }),
    builtin("__subtf3", |libc, args| {
        arithmetic(libc, args, |x, y| x - y)
    }),
    builtin("__multf3", |libc, args| {
        arithmetic(libc, args, |x, y| x * y)
    }),
    builtin("__divtf3", |libc, args| {
        arithmetic(libc, args, |x, y| x / y)
    }),
    builtin("__negtf2", negate),
    builtin("__eqtf2", compare_with_nan_greater),
    builtin("__netf2", compare_with_nan_greater),
    builtin("__lttf2", compare_with_nan_greater),
    builtin("__letf2", compare_with_nan_greater),
    builtin("__gttf2", compare_with_nan_less),
    builtin("__getf2", compare_with_nan_less),
    builtin("__unordtf2", unordered),
    // Conversions of `long double`
    builtin("__extendsftf2", float_to_quad),
    builtin("__extenddftf2", double_to_quad),
    builtin("__trunctfsf2", truncate_quad::<Single>),
    builtin("__trunctfdf2", truncate_quad::<Double>),
    builtin("__floatsitf", signed_to_quad),
    builtin("__floatditf", signed_to_quad),
    builtin("__floatunsitf", u32_to_quad),
    builtin("__floatunditf", u64_to_quad),
    builtin("__fixtfsi", quad_to_signed::<32>),
    builtin("__fixtfdi", quad_to_signed::<64>),
    builtin("__fixunstfsi", quad_to_unsigned::<32>),
    builtin("__fixunstfdi", quad_to_unsigned::<64>),
    // Arithmetic on `__int128`
    builtin("__divti3", |_, args| divide(args, signed_quotient)),
    builtin("__modti3", |_, args| divide(args, signed_remainder)),
    builtin("__udivti3", |_, args| divide(args, u128::wrapping_div)),
    builtin("__umodti3", |_, args| divide(args, u128::wrapping_rem)),
    builtin("__ashlti3", |_, args| shift(args, u128::wrapping_shl)),
    builtin("__lshrti3", |_, args| shift(args, u128::wrapping_shr)),
    builtin("__ashrti3", |_, args| shift(args, signed_shift_right)),
    // Conversions of `__int128`
    builtin("__floattisf", from_i128::<Single>),
    builtin("__floattidf", from_i128::<Double>),
    builtin("__floattitf", from_i128::<Quad>),
    builtin("__floatuntisf", from_u128::<Single>),
    builtin("__floatuntidf", from_u128::<Double>),
    builtin("__floatuntitf", from_u128::<Quad>),
    builtin("__fixsfti", to_i128::<Single>),
    builtin("__fixdfti", to_i128::<Double>),
    builtin("__fixtfti", to_i128::<Quad>),
    builtin("__fixunssfti", to_u128::<Single>),
    builtin("__fixunsdfti", to_u128::<Double>),
    builtin("__fixunstfti", to_u128::<Quad>),
];

// Arithmetic on `long double`

fn arithmetic(
    libc: &mut Libc<'_>,
    args: &Arguments<'_>,
    op: fn(Quad, Quad) -> StatusAnd<Quad>,
) -> Reply {
    let first = first_operand(libc);
    let left = quad(libc, args, first)?;
    let right = quad(libc, args, first + 1)?;
    reply_quad(libc, args, op(left, right).value)
}

fn negate(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let operand = quad(libc, args, first_operand(libc))?;
    reply_quad(libc, args, -operand)
}

fn compare_with_nan_greater(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply_number(compare(libc, args)?.unwrap_or(Ordering::Greater) as i8)
}

fn compare_with_nan_less(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply_number(compare(libc, args)?.unwrap_or(Ordering::Less) as i8)
}

fn compare(libc: &Libc<'_>, args: &Arguments<'_>) -> Step<Option<Ordering>> {
    let left = quad(libc, args, 0)?;
    let right = quad(libc, args, 1)?;
    Ok(left.partial_cmp(&right))
}

fn unordered(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply_number(quad(libc, args, 0)?.is_nan() || quad(libc, args, 1)?.is_nan())
}

// Conversions of `long double`

fn float_to_quad(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let bits = args[first_operand(libc)].bits as u32;
    reply_quad(libc, args, convert(Single::from_bits(bits.into())))
}

fn double_to_quad(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let bits = args[first_operand(libc)].bits as u64;
    reply_quad(libc, args, convert(Double::from_bits(bits.into())))
}

fn truncate_quad<F: Float>(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply
where
    Quad: FloatConvert<F>,
{
    let narrow: F = convert(quad(libc, args, 0)?);
    reply_number(narrow.to_bits() as i64)
}

fn convert<F: FloatConvert<T>, T: Float>(value: F) -> T {
    let mut loses_precision = false;
    value.convert(&mut loses_precision).value
}

fn signed_to_quad(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let integer = args[first_operand(libc)].bits;
    reply_quad(libc, args, Quad::from_i128(integer.into()).value)
}

fn u32_to_quad(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let integer = args[first_operand(libc)].bits as u32;
    reply_quad(libc, args, Quad::from_u128(integer.into()).value)
}

fn u64_to_quad(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    let integer = args[first_operand(libc)].bits as u64;
    reply_quad(libc, args, Quad::from_u128(integer.into()).value)
}

fn quad_to_signed<const BITS: usize>(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply_number(quad(libc, args, 0)?.to_i128(BITS).value as i64)
}

fn quad_to_unsigned<const BITS: usize>(libc: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply_number(quad(libc, args, 0)?.to_u128(BITS).value as i64)
}

// Arithmetic on `__int128`

fn divide(args: &Arguments<'_>, op: fn(u128, u128) -> u128) -> Reply {
    match pair(args, 1) {
        0 => Err(Fault::DivisionByZero.into()),
        divisor => reply_pair(op(pair(args, 0), divisor)),
    }
}

fn signed_quotient(dividend: u128, divisor: u128) -> u128 {
    (dividend as i128).wrapping_div(divisor as i128) as u128
}

fn signed_remainder(dividend: u128, divisor: u128) -> u128 {
    (dividend as i128).wrapping_rem(divisor as i128) as u128
}

fn shift(args: &Arguments<'_>, op: fn(u128, u32) -> u128) -> Reply {
    reply_pair(op(pair(args, 0), args.int(2) as u32))
}

fn signed_shift_right(value: u128, amount: u32) -> u128 {
    (value as i128).wrapping_shr(amount) as u128
}

// Conversions of `__int128`

fn from_i128<F: Float>(_: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply_pair(F::from_i128(pair(args, 0) as i128).value.to_bits())
}

fn from_u128<F: Float>(_: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply_pair(F::from_u128(pair(args, 0)).value.to_bits())
}

fn to_i128<F: Float>(_: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply_pair(F::from_bits(pair(args, 0)).to_i128(128).value as u128)
}

fn to_u128<F: Float>(_: &mut Libc<'_>, args: &Arguments<'_>) -> Reply {
    reply_pair(F::from_bits(pair(args, 0)).to_u128(128).value)
}

// Passing 128 bits

fn passes_by_reference(libc: &Libc<'_>) -> bool {
    libc.word == 4
}

/// The position of the first operand of a function that returns a `long double`.
fn first_operand(libc: &Libc<'_>) -> usize {
    usize::from(passes_by_reference(libc))
}

/// An argument of a function whose arguments are each a `long double` or the address of one.
fn quad(libc: &Libc<'_>, args: &Arguments<'_>, position: usize) -> Step<Quad> {
    let bits = if passes_by_reference(libc) {
        libc.load_quad(args[position])?
    } else {
        pair(args, position)
    };
    Ok(Quad::from_bits(bits))
}

/// The contents of the first or the second pair of argument registers.
fn pair(args: &Arguments<'_>, position: usize) -> u128 {
    join_halves(args[2 * position], args[2 * position + 1])
}

fn reply_quad(libc: &mut Libc<'_>, args: &Arguments<'_>, value: Quad) -> Reply {
    let bits = value.to_bits();
    if !passes_by_reference(libc) {
        return reply_pair(bits);
    }

    libc.machine.store_bytes(args[0], &bits.to_le_bytes())?;
    reply(args[0])
}

fn reply_pair(bits: u128) -> Reply {
    let low = Value::number(bits as i64);
    let high = Value::number((bits >> 64) as i64);
    Ok(Outcome::Returned([low, high]))
}
