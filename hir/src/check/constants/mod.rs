//! Constant expressions (C17 6.6): what is known before the program runs.
//!
//! There is no separate evaluator. Each operator is folded when it is checked, so asking whether
//! `2 * 3 + 1` is a constant is only looking whether it has a value. This folder has the rest:
//!
//! - here: the places where C needs an integer constant.
//! - [`addresses`]: constants such as `&table[2]`, whose values only the linker knows.
//! - [`const_objects`]: reading a part of a `const` variable.
//! - [`identities`]: expressions such as `0 * n`.
//! - [`static_data`]: turning constants into the bytes of a static object.
//! - [`explanation`]: telling the user why an expression is not a constant.

mod addresses;
mod const_objects;
mod explanation;
mod identities;
mod static_data;

use std::ops::RangeInclusive;

use super::Checker;
use crate::surface::{self, Bounds};
use crate::{Code, Value};

impl Checker<'_> {
    /// The value of an integer constant expression. `None` after an error, whose message calls the
    /// expression `what`.
    pub(super) fn constant_integer(&mut self, written: &surface::Expr, what: &str) -> Option<i128> {
        let expr = self.value(written);
        let ty = self.ty(expr);
        if ty.is_error() {
            return None;
        }

        if !ty.is_integer() {
            let message = format!("{what} must be an integer, not `{ty}`");
            self.report(Code::NotConstant, written.node, message);
            return None;
        }
        let Some(Value::Int(value)) = self.needed_constant(expr) else {
            self.report_not_constant(expr, what);
            return None;
        };

        // An `unsigned __int128` whose top bit is set looks negative.
        let is_huge = value.unsigned_abs() > u64::MAX.into() || (value < 0 && !ty.is_signed());
        if is_huge {
            let message = format!("{what} must fit in 64 bits");
            self.report(Code::TooLarge, written.node, message);
            return None;
        }
        Some(value)
    }

    /// The values of `first` or of `first ... last`, in a `case` or a designator.
    pub(super) fn constant_bounds(
        &mut self,
        bounds: &Bounds,
        what: &str,
    ) -> Option<RangeInclusive<i128>> {
        let first = self.constant_integer(&bounds.first, what)?;
        let last = match &bounds.last {
            Some(last) => self.constant_integer(last, what)?,
            None => first,
        };
        Some(first..=last)
    }

    /// `_Static_assert(condition, text)` (C17 6.7.10)
    pub(super) fn static_assertion(
        &mut self,
        condition: &surface::Expr,
        text: Option<&surface::Expr>,
    ) {
        if self.constant_integer(condition, "the condition of a static assertion") != Some(0) {
            return;
        }

        let mut message = String::from("this static assertion fails");
        if let Some(surface::ExprKind::String(pieces)) = text.map(|text| &text.kind) {
            message += &format!(": {}", pieces.join(" "));
        }
        self.report(Code::StaticAssert, condition.node, message);
    }

    /// Runs `check` with `const` variables counting as constants.
    pub(super) fn folding_const<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.folds_const, true);
        let result = check(self);
        self.folds_const = outer;
        result
    }
}
