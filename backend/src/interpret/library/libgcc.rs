//! The helpers that compiled code expects from libgcc: counting bits, and arithmetic on `long double` and `__int128`.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, StatusAnd};

use super::{Arguments, Builtin, Fault, Process, Reply, Step, Value, give, number};

pub(super) const FUNCTIONS: &[Builtin] = &[
    Builtin("__popcountdi2", |_, a| number(a[0].bits.count_ones())),
    Builtin("__clzdi2", |_, a| number(a[0].bits.leading_zeros())),
    Builtin("__ctzdi2", |_, a| number(a[0].bits.trailing_zeros())),
    Builtin("__bswapsi2", |_, a| number(a.int(0).swap_bytes())),
    Builtin("__bswapdi2", |_, a| number(a[0].bits.swap_bytes())),
    Builtin("__addtf3", |p, a| arithmetic(p, a, |x, y| x + y)),
    Builtin("__subtf3", |p, a| arithmetic(p, a, |x, y| x - y)),
    Builtin("__multf3", |p, a| arithmetic(p, a, |x, y| x * y)),
    Builtin("__divtf3", |p, a| arithmetic(p, a, |x, y| x / y)),
    Builtin("__negtf2", |p, a| {
        operand(p, a, first(p), 0).and_then(|x| result(p, a, -x))
    }),
    Builtin("__eqtf2", |p, a| compare(p, a, Ordering::Greater)),
    Builtin("__netf2", |p, a| compare(p, a, Ordering::Greater)),
    Builtin("__lttf2", |p, a| compare(p, a, Ordering::Greater)),
    Builtin("__letf2", |p, a| compare(p, a, Ordering::Greater)),
    Builtin("__gttf2", |p, a| compare(p, a, Ordering::Less)),
    Builtin("__getf2", |p, a| compare(p, a, Ordering::Less)),
    Builtin("__unordtf2", |p, a| {
        number(operand(p, a, 0, 0)?.is_nan() || operand(p, a, 0, 1)?.is_nan())
    }),
    Builtin("__extendsftf2", |p, a| {
        result(
            p,
            a,
            converted(Single::from_bits(scalar(p, a) as u32 as u128)),
        )
    }),
    Builtin("__extenddftf2", |p, a| {
        result(
            p,
            a,
            converted(Double::from_bits(scalar(p, a) as u64 as u128)),
        )
    }),
    Builtin("__trunctfsf2", |p, a| {
        number(converted::<_, Single>(operand(p, a, 0, 0)?).to_bits() as i64)
    }),
    Builtin("__trunctfdf2", |p, a| {
        number(converted::<_, Double>(operand(p, a, 0, 0)?).to_bits() as i64)
    }),
    Builtin("__floatsitf", |p, a| {
        result(p, a, Quad::from_i128(scalar(p, a).into()).value)
    }),
    Builtin("__floatditf", |p, a| {
        result(p, a, Quad::from_i128(scalar(p, a).into()).value)
    }),
    Builtin("__floatunsitf", |p, a| {
        result(p, a, Quad::from_u128(scalar(p, a) as u32 as u128).value)
    }),
    Builtin("__floatunditf", |p, a| {
        result(p, a, Quad::from_u128(scalar(p, a) as u64 as u128).value)
    }),
    Builtin("__fixtfsi", |p, a| {
        number(operand(p, a, 0, 0)?.to_i128(32).value as i64)
    }),
    Builtin("__fixtfdi", |p, a| {
        number(operand(p, a, 0, 0)?.to_i128(64).value as i64)
    }),
    Builtin("__fixunstfsi", |p, a| {
        number(operand(p, a, 0, 0)?.to_u128(32).value as i64)
    }),
    Builtin("__fixunstfdi", |p, a| {
        number(operand(p, a, 0, 0)?.to_u128(64).value as i64)
    }),
    Builtin("__divti3", |_, a| {
        divide(a, |x, y| (x as i128).wrapping_div(y as i128) as u128)
    }),
    Builtin("__modti3", |_, a| {
        divide(a, |x, y| (x as i128).wrapping_rem(y as i128) as u128)
    }),
    Builtin("__udivti3", |_, a| divide(a, u128::wrapping_div)),
    Builtin("__umodti3", |_, a| divide(a, u128::wrapping_rem)),
    Builtin("__ashlti3", |_, a| {
        pair(joined(a[0], a[1]).wrapping_shl(a.int(2) as u32))
    }),
    Builtin("__lshrti3", |_, a| {
        pair(joined(a[0], a[1]).wrapping_shr(a.int(2) as u32))
    }),
    Builtin("__ashrti3", |_, a| {
        pair((joined(a[0], a[1]) as i128).wrapping_shr(a.int(2) as u32) as u128)
    }),
    Builtin("__floattisf", |_, a| {
        pair(
            Single::from_i128(joined(a[0], a[1]) as i128)
                .value
                .to_bits(),
        )
    }),
    Builtin("__floatuntisf", |_, a| {
        pair(Single::from_u128(joined(a[0], a[1])).value.to_bits())
    }),
    Builtin("__fixsfti", |_, a| {
        pair(float::<Single>(a).to_i128(128).value as u128)
    }),
    Builtin("__fixunssfti", |_, a| {
        pair(float::<Single>(a).to_u128(128).value)
    }),
    Builtin("__floattidf", |_, a| {
        pair(
            Double::from_i128(joined(a[0], a[1]) as i128)
                .value
                .to_bits(),
        )
    }),
    Builtin("__floatuntidf", |_, a| {
        pair(Double::from_u128(joined(a[0], a[1])).value.to_bits())
    }),
    Builtin("__fixdfti", |_, a| {
        pair(float::<Double>(a).to_i128(128).value as u128)
    }),
    Builtin("__fixunsdfti", |_, a| {
        pair(float::<Double>(a).to_u128(128).value)
    }),
    Builtin("__floattitf", |_, a| {
        pair(Quad::from_i128(joined(a[0], a[1]) as i128).value.to_bits())
    }),
    Builtin("__floatuntitf", |_, a| {
        pair(Quad::from_u128(joined(a[0], a[1])).value.to_bits())
    }),
    Builtin("__fixtfti", |_, a| {
        pair(float::<Quad>(a).to_i128(128).value as u128)
    }),
    Builtin("__fixunstfti", |_, a| {
        pair(float::<Quad>(a).to_u128(128).value)
    }),
];

/// A result in two registers of rv64.
fn pair(bits: u128) -> Reply {
    Ok(Some([
        Value::number(bits as i64),
        Value::number((bits >> 64) as i64),
    ]))
}

fn float<F: Float>(arguments: &Arguments<'_>) -> F {
    F::from_bits(joined(arguments[0], arguments[1]))
}

fn divide(arguments: &Arguments<'_>, op: fn(u128, u128) -> u128) -> Reply {
    match joined(arguments[2], arguments[3]) {
        0 => Err(Fault::DivisionByZero.into()),
        divisor => pair(op(joined(arguments[0], arguments[1]), divisor)),
    }
}

fn joined(low: Value, high: Value) -> u128 {
    u128::from(low.bits as u64) | u128::from(high.bits as u64) << 64
}

impl Process<'_> {
    pub(super) fn load_quad(&self, place: Value) -> Step<u128> {
        Ok(joined(
            self.memory.load(place, 8)?,
            self.memory.load(place.plus(8), 8)?,
        ))
    }
}

/// On rv64 a `long double` travels in two registers. On rv32 it travels by reference, and a function that returns
/// one takes the place for it first. This is the position of such a function's first true argument.
fn first(process: &Process<'_>) -> usize {
    usize::from(process.memory.word == 4)
}

fn scalar(process: &Process<'_>, arguments: &Arguments<'_>) -> i64 {
    arguments[first(process)].bits
}

fn operand(
    process: &Process<'_>,
    arguments: &Arguments<'_>,
    first: usize,
    position: usize,
) -> Step<Quad> {
    Ok(Quad::from_bits(match process.memory.word {
        4 => process.load_quad(arguments[first + position])?,
        _ => joined(arguments[2 * position], arguments[2 * position + 1]),
    }))
}

fn result(process: &mut Process<'_>, arguments: &Arguments<'_>, value: Quad) -> Reply {
    let bits = value.to_bits();
    if process.memory.word == 4 {
        return process
            .memory
            .store_bytes(arguments[0], &bits.to_le_bytes())
            .and(give(arguments[0]));
    }
    pair(bits)
}

fn converted<F: FloatConvert<T>, T: Float>(value: F) -> T {
    value.convert(&mut false).value
}

fn arithmetic(
    process: &mut Process<'_>,
    arguments: &Arguments<'_>,
    op: fn(Quad, Quad) -> StatusAnd<Quad>,
) -> Reply {
    let [left, right] =
        [0, 1].map(|position| operand(process, arguments, first(process), position));
    result(process, arguments, op(left?, right?).value)
}

fn compare(process: &Process<'_>, arguments: &Arguments<'_>, if_unordered: Ordering) -> Reply {
    let [left, right] = [0, 1].map(|position| operand(process, arguments, 0, position));
    number(left?.partial_cmp(&right?).unwrap_or(if_unordered) as i8)
}
