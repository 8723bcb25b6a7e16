//! The macros that describe a machine, as the *RISC-V C API Specification* names them.
//!
//! `rv32im` gives `__riscv_xlen` 32, `__riscv_m` 2000000 (its version, 2.0), `__riscv_mul` 1,
//! `__riscv_float_abi_soft` 1, and a few more.

use super::{Extension, FloatAbi, Machine};

/// The macros that are 1 on a machine with an extension.
const FEATURES: [(Extension, &[&str]); 4] = [
    (Extension::M, &["mul", "div", "muldiv"]),
    (Extension::A, &["atomic"]),
    (Extension::F, &["fdiv", "fsqrt"]),
    (Extension::C, &["compressed"]),
];

impl Machine {
    /// The `#define` lines.
    pub(crate) fn macros(&self) -> String {
        let mut text = String::new();
        let mut define = |name: &str, value: u64| {
            text += &format!("#define __riscv_{name} {value}\n");
        };

        define("xlen", 8 * self.target().word_bytes());
        if self.has(Extension::F) {
            define("flen", 8 * self.float_register_bytes());
        }
        match self.float_abi {
            FloatAbi::Soft => define("float_abi_soft", 1),
            FloatAbi::Single => define("float_abi_single", 1),
            FloatAbi::Double => define("float_abi_double", 1),
        }

        for (_, names) in FEATURES.iter().filter(|(owner, _)| self.has(*owner)) {
            for name in *names {
                define(name, 1);
            }
        }

        define("arch_test", 1);
        for (name, version) in &self.isa.extensions {
            let major = u64::from(version.major);
            define(name, 1_000_000 * major + 1_000 * u64::from(version.minor));
        }
        text
    }
}
