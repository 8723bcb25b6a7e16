//! Purity analysis: what memory a call may read and write, and whether it does anything else that can be seen.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::analysis::Cfg;
use crate::ir::{Block, Call, Callee, Exit, Function, Global, Op};
use crate::opt::facts::alias::{Aliases, Place, Root};
use crate::opt::facts::program::Program;

/// A function that names more variables than this counts as touching all.
const MOST_NAMES: usize = 32;

/// A part of the memory outside a function's own frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Footprint {
    /// Sorted.
    names: Vec<SmolStr>,
    /// Whatever has let its address escape.
    pub(crate) through_pointers: bool,
    has_all_names: bool,
}

impl Footprint {
    const ALL: Self = Self {
        names: Vec::new(),
        through_pointers: true,
        has_all_names: true,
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

    fn add(&mut self, name: &SmolStr) {
        if let (Err(position), false) = (self.names.binary_search(name), self.has_all_names) {
            self.names.insert(position, name.clone());
            self.has_all_names = self.names.len() > MOST_NAMES;
        }
    }

    fn include(&mut self, other: &Self) {
        self.through_pointers |= other.through_pointers;
        self.has_all_names |= other.has_all_names;
        other.names.iter().for_each(|name| self.add(name));
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects {
    pub(crate) reads: Footprint,
    pub(crate) writes: Footprint,
    /// Input, output or a volatile access.
    is_observable: bool,
    /// It may end the program, jump out of its caller, or loop for ever on purpose.
    pub(crate) may_not_return: bool,
}

pub(crate) static UNKNOWN: Effects = Effects {
    reads: Footprint::ALL,
    writes: Footprint::ALL,
    is_observable: true,
    may_not_return: true,
};

impl Effects {
    /// Whether a call does nothing but give its result.
    pub(crate) fn is_pure(&self) -> bool {
        self.writes.is_empty() && !self.is_observable
    }

    pub(crate) fn include(&mut self, other: &Self) {
        self.reads.include(&other.reads);
        self.writes.include(&other.writes);
        self.is_observable |= other.is_observable;
        self.may_not_return |= other.may_not_return;
    }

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

    /// The effects of all but the direct calls, and every variable that is written by name.
    pub(crate) fn of_body(function: &Function, aliases: &Aliases<'_>) -> (Self, FxHashSet<Global>) {
        let (mut effects, mut written) = (Self::default(), FxHashSet::default());
        if !always_can_return(function) {
            effects.include(&UNKNOWN);
        }
        for inst in function.insts() {
            match &inst.op {
                Op::Call(call) if matches!(call.callee, Callee::Indirect(_)) => {
                    effects.include(&UNKNOWN)
                }
                Op::Load { volatile, .. } | Op::Store { volatile, .. } => {
                    effects.is_observable |= volatile
                }
                _ => {}
            }
            for (place, footprint) in [
                (Place::read_by(&inst.op), &mut effects.reads),
                (Place::written_by(&inst.op), &mut effects.writes),
            ] {
                match place.map(|place| aliases.root(place.address.base)) {
                    Some(Root::Global(global)) if !function.globals[global].is_read_only => {
                        footprint.add(&function.globals[global].name)
                    }
                    Some(Root::Parameter | Root::Unknown) => footprint.through_pointers = true,
                    _ => {}
                }
            }
            if let Some(Root::Global(global)) =
                Place::written_by(&inst.op).map(|place| aliases.root(place.address.base))
            {
                written.insert(global);
            }
        }
        (effects, written)
    }
}

/// Whether a path leads from every block to a `return`. C lets a compiler take it that such a path is found.
fn always_can_return(function: &Function) -> bool {
    let (cfg, mut can_return) = (Cfg::new(function), SecondaryMap::<Block, bool>::new());
    let mut stack: Vec<_> = cfg
        .blocks()
        .filter(|&block| matches!(function.blocks[block].exit, Exit::Return(_)))
        .collect();
    while let Some(block) = stack.pop() {
        if !std::mem::replace(&mut can_return[block], true) {
            stack.extend(cfg.predecessors(block));
        }
    }
    cfg.blocks().all(|block| can_return[block])
}

/// The effects of the functions that a function names, where they are known.
pub(crate) type Callees<'a> = SecondaryMap<Global, Option<&'a Effects>>;

pub(crate) fn of_callees<'a>(function: &Function, program: &'a dyn Program) -> Callees<'a> {
    let mut callees = Callees::new();
    for inst in function.insts() {
        if let Op::Call(call) = &inst.op
            && let Callee::Direct(global) = call.callee
        {
            callees[global].get_or_insert_with(|| {
                program
                    .function(&function.globals[global].name)
                    .map_or(&UNKNOWN, |it| &it.effects)
            });
        }
    }
    callees
}

pub(crate) fn of_call<'a>(callees: &Callees<'a>, call: &Call) -> &'a Effects {
    if let Callee::Direct(global) = call.callee {
        callees[global].unwrap_or(&UNKNOWN)
    } else {
        &UNKNOWN
    }
}
