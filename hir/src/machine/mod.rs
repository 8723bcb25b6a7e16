//! The machine that code is made for: its instruction set and its calling convention. They are what
//! gcc's `-march` and `-mabi` name.
//!
//! - `isa` reads a string such as `rv32imac_zicsr`.
//! - `macros` gives the macros by which a program can ask about the machine.

mod isa;
mod macros;

use std::sync::Arc;

use self::isa::Isa;
use crate::options::Target;

/// An instruction set, and a calling convention that fits it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Machine {
    isa: Arc<Isa>,
    /// A bit for each [`Extension`] that `isa` has.
    extensions: u16,
    float_abi: FloatAbi,
}

/// The extensions that decide which instructions the compiler may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Extension {
    /// Multiplication and division.
    M,
    /// Atomic instructions.
    A,
    /// `float`.
    F,
    /// `double`.
    D,
    /// Instructions of 16 bits. The assembler chooses them.
    C,
    /// The control and status registers.
    Zicsr,
    /// `fence.i`.
    Zifencei,
    /// Multiplication without division.
    Zmmul,
    /// Address arithmetic, such as `sh2add`.
    Zba,
    /// Basic bit manipulation, such as `clz` and `rol`.
    Zbb,
}

const EXTENSION_NAMES: [(Extension, &str); 10] = [
    (Extension::M, "m"),
    (Extension::A, "a"),
    (Extension::F, "f"),
    (Extension::D, "d"),
    (Extension::C, "c"),
    (Extension::Zicsr, "zicsr"),
    (Extension::Zifencei, "zifencei"),
    (Extension::Zmmul, "zmmul"),
    (Extension::Zba, "zba"),
    (Extension::Zbb, "zbb"),
];

/// Which values the calling convention passes in float registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatAbi {
    /// None: `ilp32` and `lp64`.
    Soft,
    /// A `float`: `ilp32f` and `lp64f`.
    Single,
    /// A `float` or a `double`: `ilp32d` and `lp64d`.
    Double,
}

const ABI_NAMES: [(&str, Target, FloatAbi); 6] = [
    ("ilp32", Target::Rv32, FloatAbi::Soft),
    ("ilp32f", Target::Rv32, FloatAbi::Single),
    ("ilp32d", Target::Rv32, FloatAbi::Double),
    ("lp64", Target::Rv64, FloatAbi::Soft),
    ("lp64f", Target::Rv64, FloatAbi::Single),
    ("lp64d", Target::Rv64, FloatAbi::Double),
];

impl FloatAbi {
    /// The size of the largest value that goes in a float register. The psABI calls it `ABI_FLEN`.
    pub fn bytes(self) -> u64 {
        match self {
            Self::Soft => 0,
            Self::Single => 4,
            Self::Double => 8,
        }
    }
}

impl Machine {
    /// The machine that a target stands for, if nothing more is said.
    pub fn of(target: Target) -> Self {
        Self::parse(plain_march(target), None).expect("both strings are valid")
    }

    /// The machine of `-march` and `-mabi`. Without `mabi`, floats are passed in the registers that
    /// the machine has. The error is a message for the user.
    pub fn parse(march: &str, mabi: Option<&str>) -> Result<Self, String> {
        let isa = Isa::parse(march).map_err(|reason| format!("`-march={march}`: {reason}"))?;
        let present = EXTENSION_NAMES.iter().filter(|(_, name)| isa.has(name));

        let mut machine = Self {
            extensions: present.map(|&(extension, _)| 1 << extension as u16).sum(),
            isa: Arc::new(isa),
            float_abi: FloatAbi::Soft,
        };
        machine.float_abi = machine.widest_float_abi();

        match mabi {
            Some(mabi) => machine.with_abi(mabi),
            None => Ok(machine),
        }
    }

    /// The same instruction set with the calling convention of `-mabi`.
    pub fn with_abi(self, mabi: &str) -> Result<Self, String> {
        let Some(&(_, target, float_abi)) = ABI_NAMES.iter().find(|(name, ..)| *name == mabi)
        else {
            return Err(format!(
                "`-mabi={mabi}` is not supported; \
                 the choices are ilp32, ilp32f, ilp32d, lp64, lp64f and lp64d"
            ));
        };

        let need = if target != self.target() {
            format!("a {}-bit machine", 8 * target.word_bytes())
        } else if float_abi <= self.widest_float_abi() {
            return Ok(Self { float_abi, ..self });
        } else if float_abi == FloatAbi::Double {
            "the D extension".into()
        } else {
            "the F extension".into()
        };
        let march = self.march();
        Err(format!(
            "`-mabi={mabi}` does not fit `-march={march}`: it needs {need}"
        ))
    }

    /// The convention that uses all the float registers that the machine has.
    pub fn widest_float_abi(&self) -> FloatAbi {
        if self.has(Extension::D) {
            FloatAbi::Double
        } else if self.has(Extension::F) {
            FloatAbi::Single
        } else {
            FloatAbi::Soft
        }
    }

    pub fn target(&self) -> Target {
        self.isa.target
    }

    pub fn has(&self, extension: Extension) -> bool {
        self.extensions & (1 << extension as u16) != 0
    }

    /// Whether it has `mul` and `mulh`.
    pub fn can_multiply(&self) -> bool {
        self.has(Extension::M) || self.has(Extension::Zmmul)
    }

    /// The size of a float register, or 0 if there are none. The ISA manual calls it `FLEN`.
    pub fn float_register_bytes(&self) -> u64 {
        self.widest_float_abi().bytes()
    }

    pub fn float_abi(&self) -> FloatAbi {
        self.float_abi
    }

    /// Whether its C library is picolibc, for a board without an operating system. Only `lp64d` has
    /// Linux's glibc.
    pub fn is_bare_metal(&self) -> bool {
        self.target() == Target::Rv32 || self.float_abi != FloatAbi::Double
    }

    /// Whether it is just `rv64` or `rv32`: the machine that a [`Target`] stands for.
    pub fn is_plain(&self) -> bool {
        self.march() == plain_march(self.target()) && self.float_abi == FloatAbi::Double
    }

    /// The value of `-march`, as the user wrote it.
    pub fn march(&self) -> &str {
        &self.isa.spelling
    }

    /// The value of `-mabi`.
    pub fn mabi(&self) -> &'static str {
        let is_own = |&&(_, target, float_abi): &&(&str, Target, FloatAbi)| {
            target == self.target() && float_abi == self.float_abi
        };
        ABI_NAMES.iter().find(is_own).expect("all are listed").0
    }
}

fn plain_march(target: Target) -> &'static str {
    match target {
        Target::Rv64 => "rv64gc",
        Target::Rv32 => "rv32imfd",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_an_abi_the_float_registers_decide() {
        for (march, mabi) in [
            ("rv32imac", "ilp32"),
            ("rv32imafc", "ilp32f"),
            ("rv32id", "ilp32d"),
            ("rv64imac", "lp64"),
            ("rv64g", "lp64d"),
        ] {
            assert_eq!(Machine::parse(march, None).unwrap().mabi(), mabi);
        }
    }

    #[test]
    fn an_abi_must_fit_the_instruction_set() {
        let error = |march, mabi| Machine::parse(march, Some(mabi)).unwrap_err();

        assert!(error("rv32imac", "lp64").ends_with("needs a 64-bit machine"));
        assert!(error("rv32imac", "ilp32f").ends_with("needs the F extension"));
        assert!(error("rv64imafc", "lp64d").ends_with("needs the D extension"));
        assert!(error("rv32i", "ilp32e").starts_with("`-mabi=ilp32e` is not supported"));

        let soft = Machine::parse("rv64gc", Some("lp64")).unwrap();
        assert!(soft.has(Extension::D) && soft.float_abi() == FloatAbi::Soft);
    }
}
