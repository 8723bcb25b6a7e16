//! The machine, and those flags of gcc's that change the code.

use std::sync::LazyLock;

use glassc_syntax::Name;

use crate::machine::Machine;
use crate::options::Target;

/// What a build decides about a file's code, beside its [`Options`](crate::Options).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CodeOptions {
    /// `-march` and `-mabi`.
    pub machine: Machine,
    /// `-mcmodel`.
    pub code_model: CodeModel,
    /// `-std`.
    pub standard: Standard,
    /// `-fPIC`: the code may go into a shared object.
    pub is_position_independent: bool,
    /// `-fsigned-char`.
    pub is_char_signed: bool,
    /// `-fshort-enums`: an enum has the smallest type that holds its values.
    pub has_short_enums: bool,
    /// `-ffreestanding`: there may be no C library, and `main` is a function like any other.
    pub is_freestanding: bool,
    /// The opposite of `-fno-builtin`. Ask [`Self::knows_library_function`].
    pub has_builtins: bool,
    /// The names in `-fno-builtin-NAME`.
    pub disabled_builtins: Vec<Name>,
    /// `-ffunction-sections`.
    pub has_function_sections: bool,
    /// `-fdata-sections`.
    pub has_data_sections: bool,
    /// `-fcommon`: several files may define one variable, if at most one initialises it.
    pub has_common_variables: bool,
    /// `-fno-omit-frame-pointer`.
    pub keeps_frame_pointer: bool,
    /// `-mstrict-align`: no load or store may be misaligned.
    pub is_strictly_aligned: bool,
    /// What tells `-O2`, `-O3` and `-Os` apart.
    pub goal: Goal,
}

/// What the optimiser prefers where faster code would be larger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// `-O2` and below: code grows only a little, and only where that gains much.
    #[default]
    Balance,
    /// `-O3`: speed at any size.
    Speed,
    /// `-Os`: the fewest bytes.
    Size,
}

/// How code reaches a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CodeModel {
    /// By its absolute address, which must be within 2 GiB of 0.
    Medlow,
    /// By its distance from the instruction, which must be within 2 GiB.
    #[default]
    Medany,
}

/// What `-std` names, such as `gnu17` or `c99`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Standard {
    pub edition: Edition,
    /// Whether it is `c17` rather than `gnu17`.
    pub is_strict: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Edition {
    C89,
    C99,
    C11,
    #[default]
    C17,
    C23,
}

impl CodeOptions {
    /// The options of a build that gives no other flag.
    pub fn new(machine: Machine) -> Self {
        Self {
            machine,
            code_model: CodeModel::default(),
            standard: Standard::default(),
            is_position_independent: false,
            is_char_signed: false,
            has_short_enums: false,
            is_freestanding: false,
            has_builtins: true,
            disabled_builtins: Vec::new(),
            has_function_sections: false,
            has_data_sections: false,
            has_common_variables: false,
            keeps_frame_pointer: false,
            is_strictly_aligned: false,
            goal: Goal::default(),
        }
    }

    /// The options of a build that names only the target.
    pub fn of(target: Target) -> &'static Self {
        static RV64: LazyLock<CodeOptions> =
            LazyLock::new(|| CodeOptions::new(Machine::of(Target::Rv64)));
        static RV32: LazyLock<CodeOptions> =
            LazyLock::new(|| CodeOptions::new(Machine::of(Target::Rv32)));

        match target {
            Target::Rv64 => &RV64,
            Target::Rv32 => &RV32,
        }
    }

    /// Whether a function of this name may be taken for the C library's.
    pub fn knows_library_function(&self, name: &str) -> bool {
        self.has_builtins && !self.disabled_builtins.iter().any(|other| other == name)
    }
}

impl Standard {
    /// `name` is what follows `-std=`.
    pub fn named(name: &str) -> Option<Self> {
        let strict_year = name.strip_prefix("iso9899:").or(name.strip_prefix('c'));
        let edition = match strict_year.or(name.strip_prefix("gnu"))? {
            "89" | "90" | "1990" | "199409" => Edition::C89,
            "99" | "9x" | "1999" => Edition::C99,
            "11" | "1x" | "2011" => Edition::C11,
            "17" | "18" | "2017" | "2018" => Edition::C17,
            "23" | "2x" | "2024" => Edition::C23,
            _ => return None,
        };

        Some(Self {
            edition,
            is_strict: strict_year.is_some(),
        })
    }
}

impl Edition {
    /// The value of `__STDC_VERSION__`. That of C23 is gcc 12's, which has only a part of it.
    pub(crate) fn version(self) -> Option<&'static str> {
        match self {
            Self::C89 => None,
            Self::C99 => Some("199901L"),
            Self::C11 => Some("201112L"),
            Self::C17 => Some("201710L"),
            Self::C23 => Some("202000L"),
        }
    }
}
