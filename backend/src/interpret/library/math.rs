//! `<math.h>` for `double` and `float`, on the host's own functions. A `float` is computed as a `double`.

use super::{Arguments, Builtin, Errno, Process, Reply, Step, Value, give, number};
use crate::ir::Type;

/// Each function, under its own name and with `f` after it.
macro_rules! both_widths {
    ($($name:literal $function:expr,)*) => {
        &[$(
            Builtin($name, |p, a| $function(Call { process: p, arguments: a, ty: Type::F64 })),
            Builtin(concat!($name, "f"), |p, a| $function(Call { process: p, arguments: a, ty: Type::F32 })),
        )*]
    };
}

pub(super) const FUNCTIONS: &[Builtin] = both_widths! {
    "sin" unary(f64::sin), "cos" unary(f64::cos), "tan" unary(f64::tan),
    "asin" unary(f64::asin), "acos" unary(f64::acos), "atan" unary(f64::atan), "atan2" binary(f64::atan2),
    "sinh" unary(f64::sinh), "cosh" unary(f64::cosh), "tanh" unary(f64::tanh),
    "asinh" unary(f64::asinh), "acosh" unary(f64::acosh), "atanh" unary(f64::atanh),
    "exp" exponential(f64::exp), "exp2" exponential(f64::exp2), "expm1" unary(f64::exp_m1),
    "log" unary(f64::ln), "log2" unary(f64::log2), "log10" unary(f64::log10), "log1p" unary(f64::ln_1p),
    "sqrt" unary(f64::sqrt), "cbrt" unary(f64::cbrt), "pow" pow, "hypot" binary(f64::hypot),
    "floor" unary(f64::floor), "ceil" unary(f64::ceil), "trunc" unary(f64::trunc), "round" unary(f64::round),
    "rint" unary(f64::round_ties_even), "nearbyint" unary(f64::round_ties_even),
    "lround" to_integer(f64::round), "llround" to_integer(f64::round),
    "lrint" to_integer(f64::round_ties_even), "llrint" to_integer(f64::round_ties_even),
    "fabs" unary(f64::abs), "copysign" binary(f64::copysign), "fmod" binary(|x, y| x % y),
    "fmin" binary(fmin), "fmax" binary(|x, y| -fmin(-x, -y)), "fdim" binary(|x, y| if x <= y { 0.0 } else { x - y }),
    "remainder" binary(|x, y| hard(rustc_apfloat::Float::ieee_rem(soft(x), soft(y)).value)),
    "fma" fma, "ldexp" ldexp, "scalbn" ldexp, "frexp" frexp, "modf" modf,
    "__fpclassify" classify, "__signbit" signbit,
};

struct Call<'a, 'p> {
    process: &'a mut Process<'p>,
    arguments: &'a Arguments<'a>,
    ty: Type,
}

impl Call<'_, '_> {
    fn real(&self, position: usize) -> f64 {
        let value = self.arguments[position];
        if self.ty == Type::F32 {
            value.as_float().into()
        } else {
            value.as_double()
        }
    }

    fn value(&self, number: f64) -> Value {
        let value = if self.ty == Type::F32 {
            Value::float(number as f32)
        } else {
            Value::double(number)
        };
        value.with(self.arguments[0], value.bits)
    }

    /// The result of a function of `inputs`, with `errno` set if it has left the numbers.
    fn checked(mut self, inputs: &[f64], mut result: f64) -> Reply {
        if result.is_nan() && !inputs.iter().any(|input| input.is_nan()) {
            self.report(Errno::Domain)?;
            result = f64::NAN.copysign(1.0);
        } else if self.narrowed(result).is_infinite()
            && inputs.iter().all(|input| input.is_finite())
        {
            self.report(Errno::Range)?;
        }
        give(self.value(result))
    }

    /// The same, for a result that is not zero unless it has underflowed or an input is infinite.
    fn checked_nonzero(mut self, inputs: &[f64], result: f64) -> Reply {
        if self.narrowed(result) == 0.0 && inputs.iter().all(|input| input.is_finite()) {
            self.report(Errno::Range)?;
        }
        self.checked(inputs, result)
    }

    fn narrowed(&self, number: f64) -> f64 {
        if self.ty == Type::F32 {
            (number as f32).into()
        } else {
            number
        }
    }

    /// picolibc's mathematical functions leave `errno` alone.
    fn report(&mut self, error: Errno) -> Step {
        if self.process.has_glibc() {
            self.process.set_errno(error)?;
        }
        Ok(())
    }

    fn store(&mut self, bytes: u64, value: Value) -> Step {
        self.process
            .memory
            .store(self.arguments[1], bytes as usize, value)
    }
}

fn unary(function: fn(f64) -> f64) -> impl Fn(Call<'_, '_>) -> Reply {
    move |call| {
        let x = call.real(0);
        call.checked(&[x], function(x))
    }
}

fn binary(function: fn(f64, f64) -> f64) -> impl Fn(Call<'_, '_>) -> Reply {
    move |call| {
        let (x, y) = (call.real(0), call.real(1));
        call.checked(&[x, y], function(x, y))
    }
}

fn exponential(function: fn(f64) -> f64) -> impl Fn(Call<'_, '_>) -> Reply {
    move |call| {
        let x = call.real(0);
        call.checked_nonzero(&[x], function(x))
    }
}

fn pow(call: Call<'_, '_>) -> Reply {
    let [x, y] = [0, 1].map(|position| call.real(position));
    if x == 0.0 {
        call.checked(&[x, y], x.powf(y))
    } else {
        call.checked_nonzero(&[x, y], x.powf(y))
    }
}

fn to_integer(round: fn(f64) -> f64) -> impl Fn(Call<'_, '_>) -> Reply {
    // RISC-V converts a NaN to the largest integer.
    move |call| match round(call.real(0)) {
        rounded if rounded.is_nan() => number(i64::MAX),
        rounded => number(rounded as i64),
    }
}

/// As RISC-V's instruction, to which -0 is less than 0.
fn fmin(x: f64, y: f64) -> f64 {
    if x == y && y.is_sign_negative() {
        y
    } else if x == y {
        x
    } else {
        x.min(y)
    }
}

fn fma(call: Call<'_, '_>) -> Reply {
    let [x, y, z] = [0, 1, 2].map(|position| call.real(position));
    let result = if call.ty == Type::F32 {
        (x as f32).mul_add(y as f32, z as f32).into()
    } else {
        x.mul_add(y, z)
    };
    call.checked(&[x, y, z], result)
}

fn soft(number: f64) -> rustc_apfloat::ieee::Double {
    rustc_apfloat::Float::from_bits(number.to_bits().into())
}

fn hard(number: impl rustc_apfloat::Float) -> f64 {
    f64::from_bits(number.to_bits() as u64)
}

fn ldexp(call: Call<'_, '_>) -> Reply {
    let (x, exponent) = (call.real(0), call.arguments.int(1));
    if x == 0.0 {
        return give(call.value(x));
    }
    call.checked_nonzero(&[x], hard(rustc_apfloat::Float::scalbn(soft(x), exponent)))
}

fn frexp(mut call: Call<'_, '_>) -> Reply {
    let (x, mut exponent) = (call.real(0), 0);
    let fraction = if x.is_finite() {
        hard(rustc_apfloat::Float::frexp(soft(x), &mut exponent))
    } else {
        x
    };
    call.store(4, Value::number(exponent.into()))?;
    give(call.value(fraction))
}

fn modf(mut call: Call<'_, '_>) -> Reply {
    let x = call.real(0);
    call.store(call.ty.bytes(), call.value(x.trunc()))?;
    give(call.value(if x.is_infinite() { 0.0 } else { x.fract() }.copysign(x)))
}

fn classify(call: Call<'_, '_>) -> Reply {
    use std::num::FpCategory::{Infinite, Nan, Normal, Subnormal, Zero};
    let class = if call.ty == Type::F32 {
        call.arguments[0].as_float().classify()
    } else {
        call.real(0).classify()
    };
    super::length(
        [Nan, Infinite, Zero, Subnormal, Normal]
            .iter()
            .take_while(|&&it| it != class)
            .count(),
    )
}

fn signbit(call: Call<'_, '_>) -> Reply {
    number(call.real(0).is_sign_negative())
}
