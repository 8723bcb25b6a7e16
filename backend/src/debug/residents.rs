//! Finds which variables are in their registers at each instruction of unoptimised code.
//!
//! A variable shares its register with others, so it is there only for a while:
//!
//! ```text
//!                         n is in a0
//! mv      s0, a0          n is in a0, and copy in s0
//! li      a0, 5           copy is in s0
//! call    g               copy is in s0
//! ```
//!
//! This is a forward analysis, like that of available expressions. A variable arrives with an
//! instruction that names it, and leaves with any other write to its register. Where paths meet, it
//! must be there on all of them. An optimiser also removes assignments, and the register would then
//! hold an old value. So this is right only at `-O0`.

use glassc_hir::typed::LocalId;
use rustc_hash::FxHashMap;

use super::flow::Flow;
use crate::codegen::{Code, Entry};
use crate::machine::{Function, Inst, Opcode, Origin, Reg};
use crate::regalloc::Home;

/// A variable that is in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Resident {
    pub(crate) local: LocalId,
    pub(crate) reg: Reg,
}

/// The residents before each instruction of `code`. `selected` is that code before allocation.
pub(crate) fn residents(code: &Code, selected: &Function) -> Vec<Vec<Resident>> {
    let analysis = Analysis::new(code, selected);
    let states = analysis.solve();

    let mut all = Vec::new();
    for (entry, state) in code.entries.iter().zip(states) {
        if let Entry::Inst(inst) = entry {
            all.push(analysis.with_operands(state.unwrap_or_default(), inst));
        }
    }
    all
}

/// Tells an instruction from the others, both before and after allocation.
#[derive(PartialEq, Eq, Hash)]
struct Anchor {
    op: u32,
    origin: Origin,
    operands: [Reg; 3],
}

impl Anchor {
    fn new(inst: &Inst, operands: [Reg; 3]) -> Self {
        Self {
            op: inst.op as u32,
            origin: inst.origin,
            operands,
        }
    }
}

struct Analysis<'a> {
    code: &'a Code,
    /// For each virtual register that holds the whole of a variable, and is not spilled.
    variables: FxHashMap<Reg, Resident>,
    /// The allocator drops a move from a register to itself, but the variable arrives all the same.
    /// These are such arrivals, by the instruction before the move.
    silent_arrivals: FxHashMap<Anchor, Vec<Resident>>,
    /// Those that no instruction precedes: the parameters that stay where they were passed.
    on_entry: Vec<Resident>,
}

impl<'a> Analysis<'a> {
    fn new(code: &'a Code, selected: &Function) -> Self {
        let mut analysis = Self {
            code,
            variables: variables(code, selected),
            silent_arrivals: FxHashMap::default(),
            on_entry: Vec::new(),
        };

        for (block, contents) in &selected.blocks {
            let is_dropped = |inst: &Inst| is_dropped_move(code, inst);
            for run in contents.insts.chunk_by(|_, next| is_dropped(next)) {
                analysis.note_arrivals(run, block == Function::ENTRY);
            }
        }
        analysis
    }

    /// All of `run` but perhaps its first instruction are dropped moves.
    fn note_arrivals(&mut self, run: &[Inst], is_in_entry_block: bool) {
        let arrived = run.iter().filter_map(|inst| self.variables.get(&inst.rd));
        let arrived: Vec<_> = arrived.copied().collect();

        if !is_dropped_move(self.code, &run[0]) {
            // Two instructions that look alike cannot tell which one is meant.
            let anchor = Anchor::new(&run[0], run[0].operands());
            let entry = self.silent_arrivals.entry(anchor);
            entry.and_modify(Vec::clear).or_insert(arrived);
        } else if is_in_entry_block {
            self.on_entry = arrived;
        }
    }

    /// The residents before each entry. `None` where no path leads.
    fn solve(&self) -> Vec<Option<Vec<Resident>>> {
        let entries = &self.code.entries;
        let flow = Flow::new(&self.code.function, entries);
        let mut states = vec![None; entries.len()];
        if entries.is_empty() {
            return states;
        }

        states[0] = Some(self.on_entry.clone());
        let mut worklist = vec![0];
        while let Some(position) = worklist.pop() {
            let before = states[position].clone().unwrap_or_default();
            let after = match &entries[position] {
                Entry::Label(_) => before,
                Entry::Inst(inst) => self.transfer(before, inst),
            };

            for next in flow.successors(position) {
                if meet(&mut states[next], &after) {
                    worklist.push(next);
                }
            }
        }
        states
    }

    fn transfer(&self, before: Vec<Resident>, inst: &Inst) -> Vec<Resident> {
        // Finished code does not say which registers inline assembly changes.
        if inst.op == Opcode::AsmText {
            return Vec::new();
        }

        let mut after = self.with_operands(before, inst);
        after.retain(|resident| !inst.defs().physical.contains(resident.reg));

        let silent = self.silent_arrivals.get(&Anchor::new(inst, inst.virtuals));
        let written = self.variables.get(&inst.virtuals[0]);
        add(&mut after, silent.into_iter().flatten().chain(written));
        after
    }

    /// A variable that an instruction reads is surely there.
    fn with_operands(&self, mut residents: Vec<Resident>, inst: &Inst) -> Vec<Resident> {
        let read = inst.virtuals[1..].iter();
        add(
            &mut residents,
            read.filter_map(|reg| self.variables.get(reg)),
        );
        residents
    }
}

fn add<'a>(residents: &mut Vec<Resident>, new: impl Iterator<Item = &'a Resident>) {
    for resident in new {
        if !residents.contains(resident) {
            residents.push(*resident);
        }
    }
}

/// Keeps in `state` only what `incoming` has too. Returns whether that changed it.
fn meet(state: &mut Option<Vec<Resident>>, incoming: &[Resident]) -> bool {
    let Some(residents) = state else {
        *state = Some(incoming.to_vec());
        return true;
    };

    let count = residents.len();
    residents.retain(|resident| incoming.contains(resident));
    residents.len() < count
}

fn variables(code: &Code, selected: &Function) -> FxHashMap<Reg, Resident> {
    let mut parts = FxHashMap::<LocalId, Vec<Reg>>::default();
    for (index, info) in selected.virtuals.iter().enumerate() {
        if let Some(local) = info.variable.as_ref().and_then(|variable| variable.local) {
            let reg = Reg::new(Reg::PHYSICAL + index);
            parts.entry(local).or_default().push(reg);
        }
    }

    let whole = |(local, regs): (LocalId, Vec<Reg>)| match regs[..] {
        [only] => physical(code, only).map(|reg| (only, Resident { local, reg })),
        _ => None,
    };
    parts.into_iter().filter_map(whole).collect()
}

fn physical(code: &Code, reg: Reg) -> Option<Reg> {
    let Some(index) = reg.index().checked_sub(Reg::PHYSICAL) else {
        return Some(reg);
    };
    match code.homes[index] {
        Home::Reg(home) => Some(home),
        _ => None,
    }
}

fn is_dropped_move(code: &Code, inst: &Inst) -> bool {
    let target = physical(code, inst.rd);
    inst.op.is_move() && target.is_some() && target == physical(code, inst.rs1)
}
