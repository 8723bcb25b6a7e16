//! `<math.h>` for `double` and `float`, on the host's own functions. A function of `float` is
//! computed as a `double`, and then rounded.

use std::num::FpCategory;

use rustc_apfloat::Float;
use rustc_apfloat::ieee::Double;

use super::call::{Arguments, Builtin, Libc, Reply, builtin, reply, reply_number};
use super::errno::Errno;
use crate::interpret::fault::Step;
use crate::interpret::value::Value;
use crate::ir::Type;

/// Lists each function twice: as `sin` for `double`, and as `sinf` for `float`.
macro_rules! both_widths {
    ($($name:literal => $function:expr,)*) => {
        &[$(
            builtin($name, |libc, args| $function(Call { libc, args, ty: Type::F64 })),
            builtin(concat!($name, "f"), |libc, args| {
                $function(Call { libc, args, ty: Type::F32 })
            }),
        )*]
    };
}

pub(super) const FUNCTIONS: &[Builtin] = both_widths! {
    "sin" => unary(f64::sin),
    "cos" => unary(f64::cos),
    "tan" => unary(f64::tan),
    "asin" => unary(f64::asin),
    "acos" => unary(f64::acos),
    "atan" => unary(f64::atan),
    "atan2" => binary(f64::atan2),
    "sinh" => unary(f64::sinh),
    "cosh" => unary(f64::cosh),
    "tanh" => unary(f64::tanh),
    "asinh" => unary(f64::asinh),
    "acosh" => unary(f64::acosh),
    "atanh" => unary(f64::atanh),
    "exp" => exponential(f64::exp),
    "exp2" => exponential(f64::exp2),
    "expm1" => unary(f64::exp_m1),
    "log" => unary(f64::ln),
    "log2" => unary(f64::log2),
    "log10" => unary(f64::log10),
    "log1p" => unary(f64::ln_1p),
    "sqrt" => unary(f64::sqrt),
    "cbrt" => unary(f64::cbrt),
    "pow" => pow,
    "hypot" => binary(f64::hypot),
    "floor" => unary(f64::floor),
    "ceil" => unary(f64::ceil),
    "trunc" => unary(f64::trunc),
    "round" => unary(f64::round),
    "rint" => unary(f64::round_ties_even),
    "nearbyint" => unary(f64::round_ties_even),
    "lround" => to_integer(f64::round),
    "llround" => to_integer(f64::round),
    "lrint" => to_integer(f64::round_ties_even),
    "llrint" => to_integer(f64::round_ties_even),
    "fabs" => unary(f64::abs),
    "copysign" => binary(f64::copysign),
    "fmod" => binary(|x, y| x % y),
    "fmin" => binary(fmin),
    "fmax" => binary(fmax),
    "fdim" => binary(|x, y| if x <= y { 0.0 } else { x - y }),
    "remainder" => binary(remainder),
    "fma" => fma,
    "ldexp" => ldexp,
    "scalbn" => ldexp,
    "frexp" => frexp,
    "modf" => modf,
    "__fpclassify" => classify,
    "__signbit" => signbit,
};

/// A call of one of these functions.
struct Call<'a, 'p> {
    libc: &'a mut Libc<'p>,
    args: &'a Arguments<'a>,
    /// `F32` or `F64`.
    ty: Type,
}

impl Call<'_, '_> {
    fn real(&self, position: usize) -> f64 {
        let value = self.args[position];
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
        self.args[0].derived(value.bits)
    }

    /// The result of a function of `inputs`, with `errno` set if a NaN or an infinity has arisen.
    fn checked(mut self, inputs: &[f64], mut result: f64) -> Reply {
        if result.is_nan() && !inputs.iter().any(|input| input.is_nan()) {
            self.report(Errno::Domain)?;
            result = f64::NAN.copysign(1.0);
        } else if self.narrowed(result).is_infinite()
            && inputs.iter().all(|input| input.is_finite())
        {
            self.report(Errno::Range)?;
        }
        reply(self.value(result))
    }

    /// The same, for a result that is not zero unless it has underflowed or an input is infinite.
    fn checked_nonzero(mut self, inputs: &[f64], result: f64) -> Reply {
        if self.narrowed(result) == 0.0 && inputs.iter().all(|input| input.is_finite()) {
            self.report(Errno::Range)?;
        }
        self.checked(inputs, result)
    }

    /// The number, rounded to the function's type.
    fn narrowed(&self, number: f64) -> f64 {
        if self.ty == Type::F32 {
            (number as f32).into()
        } else {
            number
        }
    }

    /// picolibc's mathematical functions leave `errno` alone.
    fn report(&mut self, error: Errno) -> Step {
        if self.libc.has_glibc() {
            self.libc.set_errno(error)?;
        }
        Ok(())
    }

    /// Stores a second result through the second argument.
    fn store(&mut self, bytes: u64, value: Value) -> Step {
        self.libc.machine.store(self.args[1], bytes as usize, value)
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
        let x = call.real(0);
        let y = call.real(1);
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
        rounded if rounded.is_nan() => reply_number(i64::MAX),
        rounded => reply_number(rounded as i64),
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

fn fmax(x: f64, y: f64) -> f64 {
    -fmin(-x, -y)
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

/// The number as a software float, which has the operations that Rust's `f64` lacks.
fn to_software(number: f64) -> Double {
    Double::from_bits(number.to_bits().into())
}

fn from_software(number: Double) -> f64 {
    f64::from_bits(number.to_bits() as u64)
}

fn remainder(x: f64, y: f64) -> f64 {
    from_software(to_software(x).ieee_rem(to_software(y)).value)
}

fn ldexp(call: Call<'_, '_>) -> Reply {
    let x = call.real(0);
    let exponent = call.args.int(1);
    if x == 0.0 {
        return reply(call.value(x));
    }
    call.checked_nonzero(&[x], from_software(to_software(x).scalbn(exponent)))
}

fn frexp(mut call: Call<'_, '_>) -> Reply {
    let x = call.real(0);
    let mut exponent = 0;
    let fraction = if x.is_finite() {
        from_software(to_software(x).frexp(&mut exponent))
    } else {
        x
    };
    call.store(4, Value::number(exponent.into()))?;
    reply(call.value(fraction))
}

fn modf(mut call: Call<'_, '_>) -> Reply {
    let x = call.real(0);
    call.store(call.ty.bytes(), call.value(x.trunc()))?;

    let fraction = if x.is_infinite() { 0.0 } else { x.fract() };
    reply(call.value(fraction.copysign(x)))
}

/// Returns the value of `FP_NAN`, `FP_INFINITE` and so on.
fn classify(call: Call<'_, '_>) -> Reply {
    let class = if call.ty == Type::F32 {
        call.args[0].as_float().classify()
    } else {
        call.real(0).classify()
    };

    reply_number(match class {
        FpCategory::Nan => 0,
        FpCategory::Infinite => 1,
        FpCategory::Zero => 2,
        FpCategory::Subnormal => 3,
        FpCategory::Normal => 4,
    })
}

fn signbit(call: Call<'_, '_>) -> Reply {
    reply_number(call.real(0).is_sign_negative())
}
