//! The functions of `<fenv.h>` that change the rounding mode, or that touch the exception flags.
//!
//! The IR does not say that a float operation reads the mode and raises flags. So a pass could
//! merge the two divisions here, or move one past a call:
//!
//! ```c
//! fesetround(FE_UPWARD);    double up = a / b;
//! fesetround(FE_DOWNWARD);  double down = a / b;
//! ```

use super::Function;

pub(crate) fn touches_float_environment(function: &str) -> bool {
    matches!(
        function,
        "fesetround"
            | "fetestexcept"
            | "feclearexcept"
            | "fegetexceptflag"
            | "fesetexceptflag"
            | "fegetenv"
            | "fesetenv"
            | "feholdexcept"
            | "feupdateenv"
    )
}

impl Function {
    pub(super) fn touches_float_environment(&self) -> bool {
        let mut globals = self.globals.values();
        globals.any(|global| touches_float_environment(&global.name))
    }
}
