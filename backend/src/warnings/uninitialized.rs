//! `uninitialized`: a read that the variable's declaration reaches with no assignment in between.
//!
//! It rests on a forward gen/kill analysis with two facts for each variable: that it may be unset,
//! and that it may be set. Where both hold, `paths` must find a path on which it is unset. If
//! all such paths are in `doubt`, the warning is only a hint.
//!
//! ```before
//! int warned(int c) { int x; if (c) x = 1; return x; }
//! int quiet(int c) { int x; if (c) x = 1; return c ? x : 0; }
//! ```
//! ```after
//! in warned, at `x`:
//!     `x` may be used before it has a value
//! ```
//!
//! An array, a struct or a variable whose address is taken is followed as a whole. Any store to it
//! sets it, and so does any use of its address but a load. So a read of it is reported only if it
//! is unset on every path.

use cranelift_entity::SecondaryMap;
use glassc_hir::typed::{ExprKind, LocalId};
use glassc_hir::{Code, Finding, NodeId, Severity};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Flow, doubt, source};
use crate::analysis::{Direction, GenKill, GenKillBuilder, Meet, Point, try_solve};
use crate::ir::{Address, Base, BinaryOp, Function, Op, Operand, Reg, Slot};

/// Each takes a walk over the whole function. Any further variables get a warning.
const MAX_DOUBTED: usize = 64;

/// A fact that may hold of a variable, which is a register or a slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Unset(Base),
    Set(Base),
}

/// A read of a variable that may be unset.
struct Suspect {
    variable: Base,
    point: Point,
    /// Whether it is unset there on every path.
    is_certain: bool,
}

/// A read as the source writes it.
struct Read {
    local: LocalId,
    node: NodeId,
}

/// Reports the first bad read of each variable.
pub(super) fn check(flow: &Flow<'_>, findings: &mut Vec<Finding>) {
    // Nothing in the graph shows the second return of `setjmp`.
    if flow.function.calls_setjmp() {
        return;
    }

    let mut reported = FxHashSet::default();
    let mut mentions = FxHashMap::default();
    for suspect in suspects(flow) {
        if reported.contains(&suspect.variable) {
            continue;
        }

        let read = match suspect.variable {
            Base::Reg(reg) => {
                let mentions = mentions
                    .entry(reg)
                    .or_insert_with(|| mentions_by_reader(flow, reg));
                register_read(flow, &suspect, reg, mentions)
            }
            Base::Slot(slot) if suspect.is_certain => slot_read(flow, slot, suspect.point),
            _ => None,
        };
        if let Some(read) = read {
            let mut finding = finding(flow, &suspect, &read);
            if reported.len() < MAX_DOUBTED && is_doubtful(flow, &suspect) {
                finding.severity = Severity::Hint;
            }
            findings.push(finding);
            reported.insert(suspect.variable);
        }
    }
}

fn is_doubtful(flow: &Flow<'_>, suspect: &Suspect) -> bool {
    match suspect.variable {
        Base::Reg(reg) if !suspect.is_certain => !doubt::has_plain_path(flow, suspect.point, reg),
        _ => false,
    }
}

fn finding(flow: &Flow<'_>, suspect: &Suspect, read: &Read) -> Finding {
    let local = &flow.body[read.local];
    let name = &local.name;
    let verb = if suspect.is_certain { "is" } else { "may be" };

    let message = format!("`{name}` {verb} used before it has a value");
    let mut finding = Finding::new(Code::Uninitialized, read.node, message);
    finding.see(flow.place(local.node), format!("`{name}` is declared here"));
    finding
}

fn suspects(flow: &Flow<'_>) -> Vec<Suspect> {
    let function = flow.function;
    let pointers = Pointers::new(function);
    let states = states(function, &pointers);
    let Some(solution) = try_solve(&flow.feasible, &states, flow.checkpoint) else {
        return Vec::new();
    };

    let mut suspects = Vec::new();
    for (id, block) in &function.blocks {
        if !flow.feasible.is_reachable(id) {
            continue;
        }

        states.replay(&solution, id, |point, facts| {
            let op = block.insts.get(point.index).map(|inst| &inst.op);
            let regs = op.map_or_else(|| block.exit.uses(), Op::uses);
            let variables = regs
                .into_iter()
                .filter(|&reg| function.regs[reg].variable.is_some());
            let loaded = op.and_then(|op| pointers.loaded_slot(op));

            for variable in variables.map(Base::Reg).chain(loaded.map(Base::Slot)) {
                if states.holds(State::Unset(variable), facts) {
                    let is_certain = !states.holds(State::Set(variable), facts);
                    suspects.push(Suspect {
                        variable,
                        point,
                        is_certain,
                    });
                }
            }
        });
    }
    suspects
}

/// The dataflow problem.
fn states(function: &Function, pointers: &Pointers) -> GenKill<State> {
    let mut is_followed = SecondaryMap::<Reg, bool>::new();
    for (reg, info) in &function.regs {
        is_followed[reg] = info.variable.is_some();
    }
    for &parameter in &function.parameters {
        is_followed[parameter] = false;
    }

    // Registers start unset: a jump may skip a declaration, and `int x = x;` reads first.
    let mut states = GenKillBuilder::new(Direction::Forward, Meet::Union);
    for reg in function.regs.keys().filter(|&reg| is_followed[reg]) {
        states.holds_at_boundary(State::Unset(Base::Reg(reg)));
    }

    states.build(function, |states, _, op| {
        let Some(op) = op else { return };
        if let Op::Forget(variable) = *op {
            states.kill(State::Set(variable));
            states.generate(State::Unset(variable));
            return;
        }

        let regs = op.defs().iter().copied().filter(|&reg| is_followed[reg]);
        let slots = pointers.slots_set_by(op).into_iter();
        for variable in regs.map(Base::Reg).chain(slots.map(Base::Slot)) {
            states.kill(State::Unset(variable));
            states.generate(State::Set(variable));
        }
    })
}

/// `None` if the source has no such read, or no path gets there with the variable unset.
fn register_read(
    flow: &Flow<'_>,
    suspect: &Suspect,
    reg: Reg,
    mentions: &FxHashMap<Point, NodeId>,
) -> Option<Read> {
    let local = source::local_of(flow.function, reg)?;
    let node = *mentions.get(&suspect.point)?;

    let has_path = || {
        flow.paths()
            .reaches_unassigned(&flow.feasible, suspect.point, reg)
    };
    (suspect.is_certain || has_path()).then_some(Read { local, node })
}

/// For each instruction that reads the variable in `reg`, the first mention that it reads it for.
fn mentions_by_reader(flow: &Flow<'_>, reg: Reg) -> FxHashMap<Point, NodeId> {
    let mut mentions = FxHashMap::default();
    let Some(local) = source::local_of(flow.function, reg) else {
        return mentions;
    };

    for &mention in flow.source().mentions(local) {
        if let Some(reader) = flow.source().reader(mention, reg) {
            mentions.entry(reader).or_insert(flow.body[mention].node);
        }
    }
    mentions
}

/// `None` for a load that the source does not ask for, such as the one that a store to a bit-field
/// needs. Also for a variable that a nested function uses, since any call may have set that.
fn slot_read(flow: &Flow<'_>, slot: Slot, point: Point) -> Option<Read> {
    let load = &flow.function.blocks[point.block].insts[point.index];
    let node = load.origin.node;
    let expr = flow.source().expr_at(node)?;

    let is_place = matches!(
        flow.body[expr].kind,
        ExprKind::Local(_) | ExprKind::Index { .. } | ExprKind::Member { .. } | ExprKind::Deref(_)
    );
    if !is_place || flow.source().is_cast_to_void(expr) {
        return None;
    }

    let local = flow.function.slots[slot].variable.as_ref()?.local?;
    (!flow.body.is_captured(local)).then_some(Read { local, node })
}

/// For each temporary that holds an address in a slot, that slot.
struct Pointers {
    slots: SecondaryMap<Reg, Option<Slot>>,
}

impl Pointers {
    fn new(function: &Function) -> Self {
        let mut pointers = Self {
            slots: SecondaryMap::new(),
        };
        for inst in function.insts() {
            if let Some(slot) = pointers.computed_slot(&inst.op)
                && let &[dst] = inst.op.defs()
                && function.regs[dst].variable.is_none()
            {
                pointers.slots[dst] = Some(slot);
            }
        }

        // The result of `c ? a : b` is assigned twice, and is no one slot's address.
        let mut is_assigned = SecondaryMap::<Reg, bool>::new();
        for &reg in function.insts().flat_map(|inst| inst.op.defs()) {
            if is_assigned[reg] {
                pointers.slots[reg] = None;
            }
            is_assigned[reg] = true;
        }
        pointers
    }

    /// The slot in which the operation computes an address.
    fn computed_slot(&self, op: &Op) -> Option<Slot> {
        match *op {
            Op::AddressOf { address, .. } => self.slot(address),
            Op::Binary {
                op: BinaryOp::Offset,
                left: Operand::Reg(base),
                ..
            } => self.slots[base],
            _ => None,
        }
    }

    fn loaded_slot(&self, op: &Op) -> Option<Slot> {
        match *op {
            Op::Load {
                address,
                volatile: false,
                ..
            } => self.slot(address),
            _ => None,
        }
    }

    /// The slots that the operation writes, or whose addresses it lets out of sight.
    fn slots_set_by(&self, op: &Op) -> Vec<Slot> {
        let is_followed_address = op.defs().iter().any(|&reg| self.slots[reg].is_some());
        if is_followed_address || matches!(op, Op::Load { .. }) {
            return Vec::new();
        }

        let mut slots: Vec<Slot> = op
            .uses()
            .iter()
            .filter_map(|&reg| self.slots[reg])
            .collect();
        if let Op::Store { address, .. }
        | Op::Clear { address, .. }
        | Op::CopyMemory { to: address, .. }
        | Op::AddressOf { address, .. } = *op
        {
            slots.extend(self.slot(address));
        }
        slots
    }

    fn slot(&self, address: Address) -> Option<Slot> {
        match address.base {
            Base::Slot(slot) => Some(slot),
            Base::Reg(reg) => self.slots[reg],
            Base::Global(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::warnings::tests::check_example(file!());
    }
}
