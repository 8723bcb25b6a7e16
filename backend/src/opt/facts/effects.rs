//! The side effects of a function: what memory a call of it may read and write, and whether it does
//! anything else that can be seen. Textbooks call these sets REF and MOD.
//!
//! ```text
//! int get(int *p) { return *p + base; }      reads `base`, and through pointers
//! void reset(void) { count = 0; }            writes `count`
//! ```

use glassc_hir::asm::Template;
use smol_str::SmolStr;

/// A function that names more variables than this counts as naming all.
const MOST_NAMES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects {
    pub(crate) reads: Footprint,
    pub(crate) writes: Footprint,
    /// It may do input or output, or make a volatile access.
    pub(crate) is_observable: bool,
    /// It may end the program, jump out of its caller, or loop for ever on purpose.
    pub(crate) may_not_return: bool,
}

/// The effects of a function of which nothing is known.
pub(crate) static UNKNOWN: Effects = Effects {
    reads: Footprint::ALL,
    writes: Footprint::ALL,
    is_observable: true,
    may_not_return: true,
};

/// The effects of a `volatile` `asm` that leaves memory alone.
static OBSERVABLE: Effects = Effects {
    reads: Footprint::NONE,
    writes: Footprint::NONE,
    is_observable: true,
    may_not_return: true,
};

static NONE: Effects = Effects {
    reads: Footprint::NONE,
    writes: Footprint::NONE,
    is_observable: false,
    may_not_return: false,
};

impl Effects {
    /// An operand in memory counts as the `memory` clobber does.
    pub(crate) fn of_asm(template: &Template) -> &'static Self {
        if template.touches_memory {
            &UNKNOWN
        } else if template.is_volatile {
            &OBSERVABLE
        } else {
            &NONE
        }
    }

    /// The effects of a function of SysY's library, if it has one of this name.
    pub(crate) fn of_sysy_library(name: &str) -> Option<Self> {
        let function = glassc_hir::library::find(name.trim_start_matches("_sysy_"))?;

        let mut effects = Self {
            is_observable: true,
            ..Self::default()
        };
        effects.reads.through_pointers = matches!(function.name, "putarray" | "putfarray" | "putf");
        effects.writes.through_pointers =
            matches!(function.name, "getarray" | "getfarray" | "putf");
        Some(effects)
    }

    /// Whether a call does nothing but give its result. It may still read memory.
    pub(crate) fn is_pure(&self) -> bool {
        self.writes.is_empty() && !self.is_observable
    }

    /// Adds the effects of `other` to these.
    pub(crate) fn include(&mut self, other: &Self) {
        self.reads.include(&other.reads);
        self.writes.include(&other.writes);
        self.is_observable |= other.is_observable;
        self.may_not_return |= other.may_not_return;
    }
}

/// A part of the memory outside a function's own frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Footprint {
    /// The variables that are accessed by name, sorted.
    names: Vec<SmolStr>,
    /// Whether every variable counts as being in `names`.
    has_all_names: bool,
    /// Whether it includes every object whose address has escaped.
    pub(crate) through_pointers: bool,
}

impl Footprint {
    const NONE: Self = Self {
        names: Vec::new(),
        has_all_names: false,
        through_pointers: false,
    };

    const ALL: Self = Self {
        names: Vec::new(),
        has_all_names: true,
        through_pointers: true,
    };

    pub(crate) fn is_empty(&self) -> bool {
        !self.through_pointers && !self.has_any_name()
    }

    pub(crate) fn has_any_name(&self) -> bool {
        self.has_all_names || !self.names.is_empty()
    }

    pub(crate) fn has_name(&self, name: &SmolStr) -> bool {
        self.has_all_names || self.names.binary_search(name).is_ok()
    }

    pub(crate) fn add_name(&mut self, name: &SmolStr) {
        if self.has_all_names {
            return;
        }

        if let Err(position) = self.names.binary_search(name) {
            self.names.insert(position, name.clone());
            self.has_all_names = self.names.len() > MOST_NAMES;
        }
    }

    fn include(&mut self, other: &Self) {
        self.through_pointers |= other.through_pointers;
        self.has_all_names |= other.has_all_names;

        for name in &other.names {
            self.add_name(name);
        }
    }
}
