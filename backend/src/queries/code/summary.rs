//! What hints and hover say of a function's code: its size, and where its variables live.

use std::fmt;

use cranelift_entity::EntitySet;
use glassc_hir::typed::LocalId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::codegen::Code;
use crate::frame_record::FrameRecord;
use crate::machine::{Reg, Slot, SlotRole, Variable};
use crate::regalloc::Home;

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
    pub(super) fn of(code: &Code, record: &FrameRecord) -> Self {
        let mut summary = Self {
            frame_size: code.frame.size,
            instructions: code.insts().count(),
            spills: 0,
            locations: FxHashMap::default(),
        };

        let spilled_to = summary.add_registers(code);
        summary.add_slots(code, &spilled_to, record);

        for locations in summary.locations.values_mut() {
            locations.sort_unstable();
            locations.dedup();
        }
        summary
    }

    /// Notes the variables that the allocator kept out of memory. Returns the slots of the others.
    fn add_registers(&mut self, code: &Code) -> EntitySet<Slot> {
        let mut spilled_to = EntitySet::new();

        for (info, &home) in code.function.virtuals.iter().zip(&code.homes) {
            match (home, &info.variable) {
                // It only carries a spilled value to or from one instruction.
                _ if info.is_fleeting => {}
                (Home::Spilled(slot), _) => {
                    spilled_to.insert(slot);
                }
                (Home::Reg(reg), Some(variable)) => self.add(variable, Location::Register(reg)),
                (Home::Rematerialised, Some(variable)) => {
                    self.add(variable, Location::Rematerialised)
                }
                _ => {}
            }
        }
        spilled_to
    }

    fn add_slots(&mut self, code: &Code, spilled_to: &EntitySet<Slot>, record: &FrameRecord) {
        for (slot, info) in &code.function.slots {
            let Some((base, offset)) = code.frame.address(&code.function, slot) else {
                continue;
            };

            if record.fills(info) {
                for (local, inside) in record.variables() {
                    let location = Location::Frame(base, offset + inside as i64);
                    self.locations.entry(local).or_default().push(location);
                }
            }

            let location = match info.role {
                SlotRole::Spill => {
                    self.spills += 1;
                    Location::Spilled(base, offset)
                }
                // An argument that is loaded once lives in its register.
                SlotRole::Incoming if !spilled_to.contains(slot) => continue,
                _ => Location::Frame(base, offset),
            };
            for variable in &info.variables {
                self.add(variable, location);
            }
        }
    }

    fn add(&mut self, variable: &Variable, location: Location) {
        if let Some(local) = variable.local {
            self.locations.entry(local).or_default().push(location);
        }
    }

    /// None if the variable is optimised out, and several if its life was split or it needs a pair
    /// of registers.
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
