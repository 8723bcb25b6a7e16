//! The flags of gcc that change the code, such as `-march=rv32imac` and `-ffreestanding`.
//!
//! A command line, a build's database and the `flags` of a `glassc.toml` are all read here.

use glassc_hir::{CodeModel, CodeOptions, Machine, Standard, Target};
use serde::{Deserialize, Serialize};

use super::TargetName;

/// The flags of one source of settings, or of several, with the strongest last.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Vec<String>")]
pub(crate) struct CodeFlags(Vec<String>);

/// What one word means.
enum CodeFlag {
    Architecture(Machine),
    Abi(String),
    Model(CodeModel),
    Standard(Standard),
    NoBuiltin(String),
    /// `-fPIE`, or its opposite.
    Executable {
        is_movable: bool,
    },
    Set(Switch, bool),
}

/// What a pair of flags such as `-fcommon` and `-fno-common` turns on and off.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Switch {
    PositionIndependent,
    SignedChar,
    ShortEnums,
    Freestanding,
    Builtins,
    FunctionSections,
    DataSections,
    Common,
    FramePointer,
    StrictAlign,
}

/// Each name with its switch, and the state in which it puts that. `no-` before it gives the other.
const SWITCHES: [(&str, Switch, bool); 14] = [
    ("-fPIC", Switch::PositionIndependent, true),
    ("-fpic", Switch::PositionIndependent, true),
    ("-fsigned-char", Switch::SignedChar, true),
    ("-funsigned-char", Switch::SignedChar, false),
    ("-fshort-enums", Switch::ShortEnums, true),
    ("-ffreestanding", Switch::Freestanding, true),
    ("-fhosted", Switch::Freestanding, false),
    ("-fbuiltin", Switch::Builtins, true),
    ("-ffunction-sections", Switch::FunctionSections, true),
    ("-fdata-sections", Switch::DataSections, true),
    ("-fcommon", Switch::Common, true),
    ("-fomit-frame-pointer", Switch::FramePointer, false),
    ("-mstrict-align", Switch::StrictAlign, true),
    ("-munaligned-access", Switch::StrictAlign, false),
];

impl CodeFlag {
    /// `None` if the word is another kind of flag.
    fn parse(word: &str) -> Result<Option<Self>, String> {
        let unsupported = || format!("`{word}` is not supported");

        Ok(Some(match word.split_once('=').unwrap_or((word, "")) {
            ("-march", march) => Self::Architecture(Machine::parse(march, None)?),
            ("-mabi", mabi) => Self::Abi(mabi.into()),
            ("-mcmodel", "medlow" | "small") => Self::Model(CodeModel::Medlow),
            ("-mcmodel", "medany" | "medium") => Self::Model(CodeModel::Medany),
            ("-mcmodel", _) => return Err(unsupported()),
            ("-std" | "--std", name) => {
                Self::Standard(Standard::named(name).ok_or_else(unsupported)?)
            }
            ("-ansi", "") => return Self::parse("-std=c90"),
            ("-fPIE" | "-fpie", "") => Self::Executable { is_movable: true },
            ("-fno-PIE" | "-fno-pie", "") => Self::Executable { is_movable: false },
            _ => match word.strip_prefix("-fno-builtin-") {
                Some(name) => Self::NoBuiltin(name.into()),
                None => return Ok(Self::switch(word)),
            },
        }))
    }

    fn switch(word: &str) -> Option<Self> {
        let (kind, name) = word.split_at_checked(2)?;
        let negated = name.strip_prefix("no-");
        let positive = format!("{kind}{}", negated.unwrap_or(name));

        let &(_, switch, state) = SWITCHES.iter().find(|(known, ..)| *known == positive)?;
        Some(Self::Set(switch, state == negated.is_none()))
    }
}

impl CodeFlags {
    /// Takes `word` if it is one of these flags, and tells whether it was. The error names a value
    /// that is not supported.
    pub(crate) fn take(&mut self, word: &str) -> Result<bool, String> {
        let is_known = CodeFlag::parse(word)?.is_some();
        if is_known {
            self.0.push(word.into());
        }
        Ok(is_known)
    }

    /// Adds what gcc does unasked, and glassc does not: it avoids misaligned accesses.
    pub(crate) fn add_defaults_of_gcc(&mut self) {
        self.0.insert(0, "-mstrict-align".into());
    }

    /// Takes `-march` and `-mabi` out, and gives the machine that they name. What they leave out
    /// comes from `named`.
    pub(super) fn take_target(
        &mut self,
        named: Option<TargetName>,
    ) -> Result<Option<TargetName>, String> {
        let mut architecture = None;
        let mut abi = None;
        for word in std::mem::take(&mut self.0) {
            match CodeFlag::parse(&word)? {
                Some(CodeFlag::Architecture(machine)) => architecture = Some(machine),
                Some(CodeFlag::Abi(name)) => abi = Some(name),
                _ => self.0.push(word),
            }
        }

        if architecture.is_some() {
            self.add_defaults_of_gcc();
        }
        let Some(abi) = abi else {
            return Ok(architecture.map(TargetName).or(named));
        };

        let is_32_bit = abi.starts_with("ilp32");
        let target = if is_32_bit {
            Target::Rv32
        } else {
            Target::Rv64
        };
        let machine = architecture
            .or(named.map(|name| name.0))
            .unwrap_or_else(|| Machine::of(target));
        Ok(Some(TargetName(machine.with_abi(&abi)?)))
    }

    /// Puts the flags of a weaker source before these.
    pub(super) fn or(mut self, weaker: &Self) -> Self {
        self.0.splice(..0, weaker.0.iter().cloned());
        self
    }

    pub(crate) fn options(&self, machine: Machine) -> CodeOptions {
        // Only the two plain targets are known to allow misaligned accesses.
        let mut options = CodeOptions::new(machine);
        options.is_strictly_aligned = !options.machine.is_plain();

        let mut is_movable_executable = false;
        for flag in self.0.iter().filter_map(|word| CodeFlag::parse(word).ok()?) {
            match flag {
                CodeFlag::Architecture(_) | CodeFlag::Abi(_) => {}
                CodeFlag::Model(model) => options.code_model = model,
                CodeFlag::Standard(standard) => options.standard = standard,
                CodeFlag::NoBuiltin(name) => options.disabled_builtins.push(name.into()),
                CodeFlag::Set(switch, state) => switch.set(&mut options, state),
                CodeFlag::Executable { is_movable } => {
                    options.is_position_independent = false;
                    is_movable_executable = is_movable;
                }
            }
        }

        // Code for `medany` runs at any address, so `-fPIE` asks for no more than that.
        if is_movable_executable {
            options.code_model = CodeModel::Medany;
        }
        options
    }
}

impl Switch {
    fn set(self, options: &mut CodeOptions, state: bool) {
        match self {
            Self::PositionIndependent => options.is_position_independent = state,
            Self::SignedChar => options.is_char_signed = state,
            Self::ShortEnums => options.has_short_enums = state,
            Self::Freestanding => {
                options.is_freestanding = state;
                options.has_builtins = !state;
            }
            Self::Builtins => options.has_builtins = state,
            Self::FunctionSections => options.has_function_sections = state,
            Self::DataSections => options.has_data_sections = state,
            Self::Common => options.has_common_variables = state,
            Self::FramePointer => options.keeps_frame_pointer = state,
            Self::StrictAlign => options.is_strictly_aligned = state,
        }
    }
}

/// For a list in which every word must be one of these flags.
impl TryFrom<Vec<String>> for CodeFlags {
    type Error = String;

    fn try_from(words: Vec<String>) -> Result<Self, String> {
        let mut flags = Self::default();
        for word in words {
            if !flags.take(&word)? {
                return Err(format!("`{word}` is not a flag that glassc knows"));
            }
        }

        // A `-mabi` that does not fit is reported with the list.
        flags.clone().take_target(None)?;
        Ok(flags)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<CodeOptions, String> {
        let words: Vec<_> = line.split(' ').map(String::from).collect();
        let mut flags = CodeFlags::try_from(words)?;
        let target = flags.take_target(None)?.unwrap_or_default();
        Ok(flags.options(target.0))
    }

    #[test]
    fn the_last_flag_of_a_pair_holds() {
        assert!(
            read("-funsigned-char -fsigned-char")
                .unwrap()
                .is_char_signed
        );
        assert!(read("-fno-unsigned-char").unwrap().is_char_signed);
        assert!(
            !read("-fsigned-char -fno-signed-char")
                .unwrap()
                .is_char_signed
        );
        assert!(read("-fno-omit-frame-pointer").unwrap().keeps_frame_pointer);
    }

    #[test]
    fn freestanding_turns_the_builtins_off() {
        let knows_abs = |line| read(line).unwrap().knows_library_function("abs");

        assert!(!knows_abs("-ffreestanding"));
        assert!(knows_abs("-ffreestanding -fbuiltin"));
        assert!(!knows_abs("-fno-builtin-abs"));
        assert!(knows_abs("-fno-builtin-memcpy"));
    }

    #[test]
    fn a_named_architecture_avoids_misaligned_accesses() {
        let is_strict = |line| read(line).unwrap().is_strictly_aligned;

        assert!(is_strict("-march=rv64gc"));
        assert!(!is_strict("-mno-strict-align -march=rv32i"));
        assert!(!is_strict("-fcommon"));
    }

    #[test]
    fn a_movable_executable_has_no_absolute_addresses() {
        let model = |line| read(line).unwrap().code_model;

        assert_eq!(model("-fPIE -mcmodel=medlow"), CodeModel::Medany);
        assert_eq!(model("-fPIE -mcmodel=medlow -fno-pie"), CodeModel::Medlow);
    }

    #[test]
    fn the_abi_may_stand_first_or_alone() {
        let machine = read("-mabi=ilp32 -march=rv32gc").unwrap().machine;
        assert_eq!((machine.march(), machine.mabi()), ("rv32gc", "ilp32"));

        let machine = read("-mabi=lp64").unwrap().machine;
        assert_eq!((machine.march(), machine.mabi()), ("rv64gc", "lp64"));
    }

    #[test]
    fn what_cannot_be_honoured_is_named() {
        for flag in [
            "-mcmodel=large",
            "-std=c++17",
            "-march=rv32e",
            "-mabi=ilp32e",
            "-fplan9",
        ] {
            assert!(read(flag).unwrap_err().contains(flag));
        }
    }
}
