//! Carries out the [`Check`]s of strict code.

use super::fault::{Step, misuse};
use super::memory::Memory;
use super::value::Value;
use crate::ir::{Check, Type};

/// `ty` is the type of the left operand. The result counts only for a check that gives one.
#[inline(never)]
pub(super) fn check(
    memory: &mut Memory<'_>,
    check: Check,
    ty: Type,
    left: Value,
    right: Value,
) -> Step<Value> {
    let a = i128::from(left.bits);
    let b = i128::from(right.bits);

    match check {
        Check::Sum if !fits(a + b, ty) => overflow(a, "+", b, ty),
        Check::Difference if !fits(a - b, ty) => overflow(a, "-", b, ty),
        Check::Product if !fits(a * b, ty) => overflow(a, "*", b, ty),
        Check::Quotient if b == -1 && !fits(-a, ty) => overflow(a, "/", b, ty),

        Check::ShiftCount if !(0..b).contains(&a) => {
            misuse(format!("a value of {b} bits is shifted by {a}"))
        }
        Check::ShiftedOut if a < 0 => misuse(format!("the negative {a} is shifted to the left")),
        Check::ShiftedOut if !fits(a << b, ty) => overflow(a, "<<", b, ty),

        Check::FitsSigned | Check::FitsUnsigned => {
            truncate(left.typed(ty).as_float(), check, right.bits as i32)?;
            Ok(left)
        }
        Check::SameObject if memory.are_apart(left, right) => {
            misuse("the two pointers point into different objects")
        }

        Check::Row => Ok(memory.row(left, right.bits as u64)),
        Check::Taint if right.unset != 0 => Ok(Value {
            unset: Value::UNSET.unset,
            ..left
        }),
        Check::Writable => {
            memory.set_writable(left, right.bits != 0);
            Ok(left)
        }
        _ => Ok(left),
    }
}

fn fits(number: i128, ty: Type) -> bool {
    let limit = 1 << (ty.bits() - 1);
    (-limit..limit).contains(&number)
}

fn overflow(left: i128, operator: &str, right: i128, ty: Type) -> Step<Value> {
    let bits = ty.bits();
    misuse(format!(
        "{left} {operator} {right} overflows a signed integer of {bits} bits"
    ))
}

fn truncate(number: f64, check: Check, bits: i32) -> Step {
    let (range, kind) = match check {
        Check::FitsSigned => (-(2f64.powi(bits - 1))..2f64.powi(bits - 1), "a signed"),
        _ => (0.0..2f64.powi(bits), "an unsigned"),
    };

    if range.contains(&number.trunc()) {
        return Ok(());
    }
    misuse(format!(
        "{number:e} does not fit in {kind} integer of {bits} bits"
    ))
}
