//! `uninitialized`: a read that the variable's declaration reaches without an assignment in between.
//!
//! Two facts flow forward for each variable, that it may be unset and that it may be set. An array, a struct or a
//! variable whose address is taken is followed as a whole: any store to it, and any use of its address but to load from
//! it, sets it. So for those only a read that nothing at all precedes is reported.

use cranelift_entity::SecondaryMap;
use glassc_hir::typed::{ExprKind, LocalId};
use glassc_hir::{Code, Finding, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Flow, source};
use crate::analysis::{Direction, GenKill, GenKillBuilder, Meet, Point, try_solve};
use crate::ir::{Address, Base, BinaryOp, Function, Op, Operand, Reg, Slot};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Unset(Base),
    Set(Base),
}

/// For each temporary that holds an address in a slot, that slot.
struct Pointers(SecondaryMap<Reg, Option<Slot>>);

pub(super) fn check(flow: &Flow<'_>, findings: &mut Vec<Finding>) {
    let function = flow.function;
    let pointers = Pointers::new(function);
    let states = states(function, &pointers);
    // Nothing in the graph shows the second return of `setjmp`.
    let solution =
        (!function.calls_setjmp()).then(|| try_solve(&flow.feasible, &states, flow.checkpoint));
    let Some(solution) = solution.flatten() else {
        return;
    };

    // Each suspect read, and whether the variable is unset there on every path.
    let mut suspects = Vec::new();
    for (block, data) in function
        .blocks
        .iter()
        .filter(|&(block, _)| flow.feasible.is_reachable(block))
    {
        states.replay(&solution, block, |point, set| {
            let mut read = |base| {
                if states.holds(State::Unset(base), set) {
                    suspects.push((base, point, !states.holds(State::Set(base), set)));
                }
            };
            let mut read_reg = |&reg: &Reg| {
                function.regs[reg]
                    .variable
                    .iter()
                    .for_each(|_| read(Base::Reg(reg)))
            };
            let Some(inst) = data.insts.get(point.index) else {
                return data.exit.for_each_use(read_reg);
            };
            inst.op.for_each_use(&mut read_reg);
            if let Op::Load {
                address,
                volatile: false,
                ..
            } = inst.op
            {
                pointers
                    .slot(address)
                    .into_iter()
                    .for_each(|slot| read(Base::Slot(slot)));
            }
        });
    }
    let (mut reported, mut mentions) = (FxHashSet::default(), FxHashMap::default());
    for (base, point, is_certain) in suspects {
        if reported.contains(&base) {
            continue;
        }
        let read = match base {
            Base::Reg(reg) => source::local_of(function, reg).and_then(|local| {
                let node = *mentions
                    .entry(reg)
                    .or_insert_with(|| reads_by_point(flow, local, reg))
                    .get(&point)?;
                (is_certain || flow.paths().reaches_unassigned(&flow.feasible, point, reg))
                    .then_some((local, node))
            }),
            Base::Slot(slot) if is_certain => load_in_source(flow, slot, point),
            _ => None,
        };
        let Some((local, node)) = read else { continue };
        let (local, verb) = (&flow.body[local], if is_certain { "is" } else { "may be" });
        let message = format!("`{}` {verb} used before it has a value", local.name);
        let mut finding = Finding::new(Code::Uninitialized, node, message);
        finding.see(
            flow.place(local.node),
            format!("`{}` is declared here", local.name),
        );
        findings.push(finding);
        reported.insert(base);
    }
}

fn states(function: &Function, pointers: &Pointers) -> GenKill<State> {
    let mut states = GenKillBuilder::new(Direction::Forward, Meet::Union);
    // A jump may skip a declaration, and `int x = x;` reads before it writes.
    let mut is_followed = SecondaryMap::<Reg, bool>::new();
    function
        .regs
        .iter()
        .for_each(|(reg, info)| is_followed[reg] = info.variable.is_some());
    function
        .parameters
        .iter()
        .for_each(|&reg| is_followed[reg] = false);
    for reg in function.regs.keys().filter(|&reg| is_followed[reg]) {
        states.holds_at_boundary(State::Unset(Base::Reg(reg)));
    }
    states.build(function, |states, _, op| {
        let Some(op) = op else { return };
        if let Op::Forget(base) = *op {
            states.kill(State::Set(base));
            return states.generate(State::Unset(base));
        }
        let mut set = |base| {
            states.kill(State::Unset(base));
            states.generate(State::Set(base));
        };
        op.defs()
            .iter()
            .filter(|&&reg| is_followed[reg])
            .for_each(|&reg| set(Base::Reg(reg)));
        if !matches!(op, Op::Load { .. }) && op.defs().iter().all(|&reg| pointers.0[reg].is_none())
        {
            op.for_each_use(|&reg| {
                pointers.0[reg]
                    .into_iter()
                    .for_each(|slot| set(Base::Slot(slot)))
            });
            if let Op::Store { address, .. }
            | Op::Clear { address, .. }
            | Op::CopyMemory { to: address, .. }
            | Op::AddressOf { address, .. } = *op
            {
                pointers
                    .slot(address)
                    .into_iter()
                    .for_each(|slot| set(Base::Slot(slot)));
            }
        }
    })
}

impl Pointers {
    fn new(function: &Function) -> Self {
        let mut this = Self(SecondaryMap::new());
        for inst in function.insts() {
            if let Some(slot) = this.result(function, &inst.op) {
                this.0[inst.op.defs()[0]] = Some(slot);
            }
        }
        // The result of `c ? a : b` is assigned twice, and is no one slot's address.
        let mut is_assigned = SecondaryMap::<Reg, bool>::new();
        for &reg in function.insts().flat_map(|inst| inst.op.defs()) {
            if std::mem::replace(&mut is_assigned[reg], true) {
                this.0[reg] = None;
            }
        }
        this
    }

    /// The slot whose address the operation puts in a temporary.
    fn result(&self, function: &Function, op: &Op) -> Option<Slot> {
        let (dst, slot) = match *op {
            Op::AddressOf { dst, address } => (dst, self.slot(address)),
            Op::Binary {
                dst,
                op: BinaryOp::Offset,
                left: Operand::Reg(base),
                ..
            } => (dst, self.0[base]),
            _ => return None,
        };
        slot.filter(|_| function.regs[dst].variable.is_none())
    }

    fn slot(&self, address: Address) -> Option<Slot> {
        match address.base {
            Base::Slot(slot) => Some(slot),
            Base::Reg(reg) => self.0[reg],
            Base::Global(_) => None,
        }
    }
}

/// The first mention of the variable that each instruction reads it for.
fn reads_by_point(flow: &Flow<'_>, local: LocalId, reg: Reg) -> FxHashMap<Point, NodeId> {
    let mentions = flow.source().mentions(local).iter().rev();
    mentions
        .filter_map(|&mention| Some((flow.source().reader(mention, reg)?, flow.body[mention].node)))
        .collect()
}

/// `None` for a load that the source does not ask for, such as the one that a store to a bit-field needs.
fn load_in_source(flow: &Flow<'_>, slot: Slot, point: Point) -> Option<(LocalId, NodeId)> {
    let node = flow.function.blocks[point.block].insts[point.index]
        .origin
        .node;
    let kind = &flow.body[flow
        .source()
        .expr_at(node)
        .filter(|&it| !flow.source().is_cast_to_void(it))?]
    .kind;
    let is_read = matches!(
        kind,
        ExprKind::Local(_) | ExprKind::Index { .. } | ExprKind::Member { .. } | ExprKind::Deref(_)
    );
    is_read.then_some((flow.function.slots[slot].variable.as_ref()?.local?, node))
}
