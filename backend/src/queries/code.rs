//! From optimised IR to machine code, and what the editor shows of it.

use std::fmt;

use glassc_hir::typed::LocalId;
use glassc_hir::{Db, Item};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::middle::optimised;
use crate::Level;
use crate::machine::{Code, Reg, RegSet, SlotRole, Variable, compile, prepare};
use crate::regalloc::{self, Home, Trace};

/// The finished code of a function. One with errors has none.
pub fn machine<'db>(db: &'db dyn Db, item: Item<'db>, level: Level) -> &'db Option<Code> {
    // Salsa frees a result with its item only if the item is its whole key.
    macro_rules! query {
        ($name:ident, $level:expr) => {{
            #[salsa::tracked]
            fn $name<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<Code> {
                machine_with(db, item, $level, RegSet::ALLOCATABLE)
            }
            $name(db, item)
        }};
    }
    match level {
        Level::O0 => query!(machine_o0, Level::O0),
        Level::O1 => query!(machine_o1, Level::O1),
        Level::O2 => query!(machine_o2, Level::O2),
    }
}

/// The same as [`machine`], if the allocator has only these registers.
pub fn machine_with(db: &dyn Db, item: Item<'_>, level: Level, registers: RegSet) -> Option<Code> {
    let source = optimised(db, item, level)?;
    Some(compile(source, level, registers, &|| {
        db.unwind_if_revision_cancelled()
    }))
}

/// How the allocator reaches the answer that [`machine_with`] gives.
pub fn allocation(db: &dyn Db, item: Item<'_>, level: Level, registers: RegSet) -> Option<Trace> {
    let (checkpoint, mut trace) = (&|| db.unwind_if_revision_cancelled(), Trace::default());
    let mut function = prepare(optimised(db, item, level)?, level, checkpoint);
    trace.homes = regalloc::allocate(&mut function, registers, Some(&mut trace), checkpoint);
    Some(trace)
}

/// A function's code in figures, for hints and hover.
#[derive(Debug, PartialEq, Eq)]
pub struct Summary {
    pub frame_size: u64,
    /// As the listing has them: a pseudo-instruction counts once.
    pub instructions: usize,
    /// How many values the allocator put in the frame.
    pub spills: usize,
    locations: FxHashMap<LocalId, SmallVec<[Location; 1]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    Register(Reg),
    /// An offset from `sp` or from the frame pointer.
    Frame(Reg, i64),
    Spilled(Reg, i64),
    /// A constant that is built again at each use.
    Rematerialised,
}

impl Summary {
    /// None if the variable is optimised out, and several if its life was split or it needs a pair of registers.
    pub fn locations(&self, local: LocalId) -> &[Location] {
        self.locations
            .get(&local)
            .map_or(&[], |locations| locations)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Register(reg) => write!(f, "{reg}"),
            Self::Frame(base, offset) => write!(f, "{base}{offset:+}"),
            Self::Spilled(base, offset) => write!(f, "spilled to {base}{offset:+}"),
            Self::Rematerialised => f.write_str("rematerialised"),
        }
    }
}

pub fn summary(db: &dyn Db, item: Item<'_>, level: Level) -> Option<Summary> {
    summary_with(db, item, level, RegSet::ALLOCATABLE)
}

/// The same as [`summary`], if the allocator has only these registers.
pub fn summary_with(
    db: &dyn Db,
    item: Item<'_>,
    level: Level,
    registers: RegSet,
) -> Option<Summary> {
    if registers == RegSet::ALLOCATABLE {
        machine(db, item, level).as_ref().map(summarise)
    } else {
        machine_with(db, item, level, registers)
            .as_ref()
            .map(summarise)
    }
}

fn summarise(code: &Code) -> Summary {
    let Code {
        function,
        frame,
        homes,
        ..
    } = code;
    let mut locations = FxHashMap::<LocalId, SmallVec<[Location; 1]>>::default();
    let mut add = |variable: &Variable, location| {
        variable
            .local
            .into_iter()
            .for_each(|local| locations.entry(local).or_default().push(location));
    };
    let mut is_spilled_to = vec![false; function.slots.len()];
    for (info, home) in function
        .virtuals
        .iter()
        .zip(homes)
        .filter(|(info, _)| !info.is_fleeting)
    {
        match (*home, &info.variable) {
            (Home::Spilled(slot), _) => is_spilled_to[slot.as_u32() as usize] = true,
            (Home::Reg(reg), Some(variable)) => add(variable, Location::Register(reg)),
            (Home::Rematerialised, Some(variable)) => add(variable, Location::Rematerialised),
            _ => {}
        }
    }
    let mut spills = 0;
    for ((slot, info), is_spilled_to) in function.slots.iter().zip(is_spilled_to) {
        let Some((base, offset)) = frame.address(function, slot) else {
            continue;
        };
        spills += usize::from(info.role == SlotRole::Spill);
        let location = match info.role {
            SlotRole::Spill => Location::Spilled(base, offset),
            SlotRole::Incoming if !is_spilled_to => continue,
            _ => Location::Frame(base, offset),
        };
        info.variables
            .iter()
            .for_each(|variable| add(variable, location));
    }
    for all in locations.values_mut() {
        all.sort_unstable();
        all.dedup();
    }
    Summary {
        frame_size: frame.size,
        instructions: code.insts().count(),
        spills,
        locations,
    }
}
