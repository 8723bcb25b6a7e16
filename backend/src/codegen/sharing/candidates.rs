//! Finds the instructions that build a constant or an address, and what a base would save each.

use cranelift_entity::SecondaryMap;

use super::REACH;
use crate::analysis::Cfg;
use crate::codegen::bits::{Links, Position};
use crate::codegen::data_layout::{DataLayout, Run};
use crate::machine::size::{Expansion, ShortForm};
use crate::machine::{Block, Function, Global, Imm, Inst, Opcode};

/// Values of one family are at known distances from each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Family {
    /// A number that takes one instruction. Only its equals gain by sharing it.
    ShortNumber(i64),
    LongNumber,
    Run(Run),
    /// The addresses within a symbol that lies in no run.
    Symbol(Global),
    /// The address of a symbol that may be in a shared library.
    Imported(Global),
}

/// An instruction that builds a constant or an address.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) position: Position,
    pub(super) inst: Inst,
    pub(super) family: Family,
    /// Its value, counted from the start of its family.
    pub(super) value: i64,
    /// The range of values that a base must reach in its place.
    pub(super) lowest: i64,
    pub(super) highest: i64,
    pub(super) uses: Uses,
    pub(super) is_only_definition: bool,
    /// No call stands between two candidates of one stretch.
    pub(super) stretch: u32,
}

/// How a register is read.
#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    /// How many loads and stores have it as their base.
    accesses: u32,
    /// How many of those move a whole word or more, and so have short forms.
    pub(super) wide_accesses: u32,
    lowest_offset: i64,
    highest_offset: i64,
    has_others: bool,
}

impl Candidate {
    /// Whether the offsets of its users can take in its distance from a base, so that it goes.
    pub(super) fn folds(&self) -> bool {
        self.is_only_definition && self.uses.accesses > 0 && !self.uses.has_others
    }

    /// The linker may reach it from `gp`, which takes one instruction less.
    fn is_small_data(&self) -> bool {
        matches!(self.family, Family::Run(run) if run.is_small_data)
    }

    /// The bytes and the cycles that it takes to build.
    pub(super) fn cost(&self) -> [f64; 2] {
        match self.inst.number().map(Expansion::of_li) {
            Some(expansion) => [expansion.bytes, expansion.instructions].map(f64::from),
            None if self.is_small_data() => [8.0, 1.0],
            None => [8.0, 2.0],
        }
    }

    /// The bytes and the cycles that are saved if a register holds `base` already.
    pub(super) fn saving(&self, base: i64) -> [f64; 2] {
        let [bytes, cycles] = self.cost();

        if self.folds() && self.uses.accesses == 1 && self.inst.op == Opcode::Lla {
            // Alone, it would have become half of one access to the symbol.
            [4.0 + f64::from(self.uses.wide_accesses), cycles - 1.0]
        } else if self.folds() || (self.value == base && self.is_only_definition) {
            [bytes, cycles]
        } else if self.value == base {
            [bytes - 2.0, cycles - 1.0]
        } else {
            [bytes - 4.0, cycles - 1.0]
        }
    }
}

pub(super) fn find_candidates(
    function: &Function,
    cfg: &Cfg,
    layout: &DataLayout,
) -> Vec<Candidate> {
    let links = Links::new(function);
    let uses = uses_of_registers(function);
    let mut candidates = Vec::new();

    for (position, stretch) in stretches(function, cfg) {
        let inst = function[position];
        let Some((family, value)) = classify(function, layout, &inst) else {
            continue;
        };

        let mut candidate = Candidate {
            position,
            inst,
            family,
            value,
            lowest: value,
            highest: value,
            uses: uses[inst.rd.index()],
            is_only_definition: links.definition(inst.rd).is_some(),
            stretch,
        };

        // `la` takes no offset, and a short number is no address.
        if matches!(family, Family::Imported(_) | Family::ShortNumber(_)) {
            candidate.uses.has_others = true;
        }
        if candidate.folds() {
            candidate.lowest = value.saturating_add(candidate.uses.lowest_offset);
            candidate.highest = value.saturating_add(candidate.uses.highest_offset);
        }

        // A move would take the place of the `li`, and cost as much.
        if candidate.is_only_definition || !matches!(family, Family::ShortNumber(_)) {
            candidates.push(candidate);
        }
    }
    candidates
}

/// The family and the value of what `inst` builds.
fn classify(function: &Function, layout: &DataLayout, inst: &Inst) -> Option<(Family, i64)> {
    match (inst.op, inst.imm) {
        // Near the ends of its type, a sum could wrap.
        (Opcode::Li, Imm::Int(value)) => {
            let margin = i64::MAX >> (64 - function.word().bits());
            let is_far_from_ends = value.unsigned_abs() < (margin - 2 * REACH) as u64;
            match Expansion::of_li(value).instructions {
                2.. if is_far_from_ends => Some((Family::LongNumber, value)),
                _ => Some((Family::ShortNumber(value), value)),
            }
        }
        (Opcode::La, Imm::Global(global, 0)) => Some((Family::Imported(global), 0)),
        (Opcode::Lla, Imm::Global(global, offset)) => {
            Some(match layout.place_of(&function.globals[global].name) {
                Some(place) => (Family::Run(place.run), place.offset + i64::from(offset)),
                None => (Family::Symbol(global), offset.into()),
            })
        }
        _ => None,
    }
}

fn uses_of_registers(function: &Function) -> Vec<Uses> {
    let mut all = vec![Uses::default(); function.reg_count()];

    for inst in function.insts() {
        all[inst.rs2.index()].has_others = true;

        let uses = &mut all[inst.rs1.index()];
        let Some(offset) = inst.number().filter(|_| inst.op.accesses_memory()) else {
            uses.has_others = true;
            continue;
        };
        if uses.accesses == 0 {
            uses.lowest_offset = offset;
            uses.highest_offset = offset;
        }

        let imm = Imm::Int(0);
        let can_be_short = ShortForm::of(&Inst { imm, ..*inst }, function.target).is_some();
        uses.accesses += 1;
        uses.wide_accesses += u32::from(can_be_short);
        uses.lowest_offset = uses.lowest_offset.min(offset);
        uses.highest_offset = uses.highest_offset.max(offset);
    }
    all
}

/// Each instruction, with the number of its stretch. A new stretch starts after a call, and where
/// two stretches meet.
fn stretches(function: &Function, cfg: &Cfg) -> Vec<(Position, u32)> {
    let mut at_end = SecondaryMap::<Block, Option<u32>>::new();
    let mut count = 0;
    let mut all = Vec::new();

    for &block in cfg.reverse_postorder() {
        // Back edges are not known yet. `hoist` has taken most constants out of the loops anyway.
        let mut incoming = cfg.predecessors(block).iter().filter_map(|&it| at_end[it]);
        let first = incoming.next();
        let inherited = first.filter(|&first| incoming.all(|other| other == first));

        count += 1;
        let mut stretch = inherited.unwrap_or(count);
        for (index, inst) in function.blocks[block].insts.iter().enumerate() {
            all.push((Position { block, index }, stretch));
            if inst.op.is_call() || inst.op.is_asm() {
                count += 1;
                stretch = count;
            }
        }
        at_end[block] = Some(stretch);
    }
    all
}
