//! `division-by-zero`: an integer divisor that is known to be 0. Floats may be divided by 0.
//!
//! It rests on constant propagation.
//!
//! ```before
//! int warned(int n) { int d = 3; d -= 3; return n % d; }
//! float quiet(float x) { return x / 0; }
//! ```
//! ```after
//! in warned, at `n % d`:
//!     division by zero: `d` is 0 here
//! ```

use glassc_hir::{Code, Finding};

use super::Flow;
use super::known_values::because;
use crate::analysis::Constants;
use crate::ir::{Inst, Op};

pub(super) fn check(flow: &Flow<'_>, inst: &Inst, known: &Constants) -> Option<Finding> {
    let divisor = match inst.op {
        Op::Binary { op, right, .. } if op.is_division() => right,
        _ => return None,
    };
    let value = known.value(divisor)?;
    if value.ty.is_float() || value.bits != 0 {
        return None;
    }

    let message = format!("division by zero{}", because(flow, &[divisor], known));
    Some(Finding::new(
        Code::DivisionByZero,
        inst.origin.node,
        message,
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::warnings::tests::check_example(file!());
    }
}
