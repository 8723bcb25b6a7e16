//! Conversions between types. libgcc does those to and from `long double`.
//!
//! A `char` or a `short` is kept in an `i32` that is in its range, so a conversion to one wraps:
//!
//! ```before
//! double f(long n) { return (unsigned char)n; }
//! ```
//! ```after
//! function f(n: i64) -> f64 {
//! B0:
//!   %1 = trunc n
//!   %2 = and %1, 255
//!   %3: f64 = utof %2
//!   return %3
//! }
//! ```

use glassc_hir::Ty;
use glassc_hir::typed::BinaryOp as SourceOp;

use super::abi::Shape;
use super::builder::Sign;
use super::call::Argument;
use super::leaves::access;
use super::{Lowerer, Value};
use crate::ir::{Access, BinaryOp, Operand, Type, UnaryOp};

impl Lowerer<'_> {
    pub(super) fn convert(&mut self, value: Value, from: &Ty, to: &Ty) -> Value {
        if to.is_void() {
            return Value::Void;
        }
        if to.is_bool() && !from.is_bool() {
            let is_true = self.against_zero(SourceOp::NotEqual, value, from);
            return Value::Scalar(self.code.compare(is_true));
        }
        if from.is_wide_integer() != to.is_wide_integer() {
            return self.wide_conversion(value, from, to);
        }

        match (access(from), access(to)) {
            (None, None) => value,
            (Some(source), None) => self.make_long_double(value, from, source),
            (None, Some(target)) => self.convert_long_double(value, to, target),
            (Some(source), Some(target)) if source == target => value,
            (Some(source), Some(target)) => {
                let converted = self.convert_scalar(value.scalar(), from, to, target.ty());
                let always_fits =
                    source.bytes() < target.bytes() && (to.is_signed() || !from.is_signed());
                Value::Scalar(if always_fits {
                    converted
                } else {
                    self.narrow(converted, target)
                })
            }
        }
    }

    fn convert_scalar(&mut self, value: Operand, from: &Ty, to: &Ty, result: Type) -> Operand {
        let op = match (from.is_float(), to.is_float()) {
            (false, false) => return self.code.resize(value, result, Sign::of(from)),
            (false, true) if from.is_signed() => UnaryOp::SignedToFloat,
            (false, true) => UnaryOp::UnsignedToFloat,
            (true, false) if to.is_signed() => UnaryOp::FloatToSigned,
            (true, false) => UnaryOp::FloatToUnsigned,
            (true, true) => UnaryOp::FloatToFloat,
        };
        self.code.unary(op, value, result)
    }

    fn make_long_double(&mut self, value: Value, from: &Ty, source: Access) -> Value {
        let mode = mode_name(source.ty());
        let name = match Sign::of(from) {
            _ if from.is_float() => format!("__extend{mode}tf2"),
            Sign::Signed => format!("__float{mode}tf"),
            Sign::Unsigned => format!("__floatun{mode}tf"),
        };

        let argument = Argument::new(value, Shape::of(from));
        self.call_runtime(&name, &[argument], Shape::LONG_DOUBLE)
    }

    fn convert_long_double(&mut self, value: Value, to: &Ty, target: Access) -> Value {
        let mode = mode_name(target.ty());
        let name = match Sign::of(to) {
            _ if to.is_float() => format!("__trunctf{mode}2"),
            Sign::Signed => format!("__fixtf{mode}"),
            Sign::Unsigned => format!("__fixunstf{mode}"),
        };

        let argument = Argument::new(value, Shape::LONG_DOUBLE);
        let result = self.call_runtime(&name, &[argument], Shape::of(to));
        Value::Scalar(self.narrow(result.scalar(), target))
    }

    /// Wraps an `I32` into the range of a `char` or a `short`.
    pub(super) fn narrow(&mut self, value: Operand, to: Access) -> Operand {
        match to {
            Access::I8 => self.code.unary(UnaryOp::SignExtend8, value, Type::I32),
            Access::I16 => self.code.unary(UnaryOp::SignExtend16, value, Type::I32),
            Access::U8 => self.code.immediate(BinaryOp::And, value, 0xff),
            Access::U16 => self.code.immediate(BinaryOp::And, value, 0xffff),
            Access::Whole(_) => value,
        }
    }
}

/// libgcc's name for a machine mode.
pub(super) fn mode_name(ty: Type) -> &'static str {
    match ty {
        Type::I32 => "si",
        Type::I64 => "di",
        Type::F32 => "sf",
        Type::F64 => "df",
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
