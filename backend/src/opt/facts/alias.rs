//! Alias analysis in SSA form: which accesses may touch the same bytes.
//!
//! Each pointer is traced to its root, the object that it points into. Two objects never overlap. A pointer of unknown
//! root can reach only the objects whose addresses escape: are stored, passed, returned or turned into numbers.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use smallvec::SmallVec;

use crate::ir::{
    Address, Base, BinaryOp, Call, Exit, Function, Global, GlobalInfo, Op, Operand, Reg, Slot,
};
use crate::opt::facts::effects::{self, Callees, Effects, Footprint};
use crate::opt::facts::program::{ObjectFacts, Program};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Root {
    Slot(Slot),
    Global(Global),
    /// The caller's pointer, which cannot lead into this frame.
    Parameter,
    Unknown,
}

/// A run of bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) address: Address,
    pub(crate) size: u64,
}

impl Place {
    pub(crate) fn read_by(op: &Op) -> Option<Self> {
        match *op {
            Op::Load {
                address, access, ..
            } => Some(Self {
                address,
                size: access.bytes(),
            }),
            Op::CopyMemory { from, size, .. } => Some(Self {
                address: from,
                size,
            }),
            _ => None,
        }
    }

    pub(crate) fn written_by(op: &Op) -> Option<Self> {
        match *op {
            Op::Store {
                address, access, ..
            } => Some(Self {
                address,
                size: access.bytes(),
            }),
            Op::Clear { address, size, .. }
            | Op::CopyMemory {
                to: address, size, ..
            } => Some(Self { address, size }),
            _ => None,
        }
    }

    /// The offsets of its first byte and of the one after its last.
    pub(crate) fn span(self) -> (i64, i64) {
        (
            self.address.offset.into(),
            i64::from(self.address.offset) + self.size as i64,
        )
    }

    pub(crate) fn covers(self, other: Self) -> bool {
        self.address.base == other.address.base
            && self.span().0 <= other.span().0
            && other.span().1 <= self.span().1
    }
}

pub(crate) struct Aliases<'a> {
    roots: SecondaryMap<Reg, Option<Root>>,
    slot_escapes: SecondaryMap<Slot, bool>,
    /// As far as this function is concerned.
    global_escapes: SecondaryMap<Global, bool>,
    globals: PrimaryMap<Global, (GlobalInfo, Option<&'a ObjectFacts>)>,
    callees: Callees<'a>,
}

impl<'a> Aliases<'a> {
    pub(crate) fn new(function: &Function, program: &'a dyn Program) -> Self {
        let callees = effects::of_callees(function, program);
        let facts = |global, info: &GlobalInfo| {
            (info.is_defined && info.bytes.is_none() && callees[global].is_none())
                .then(|| program.object(&info.name))
                .flatten()
        };
        let globals = function
            .globals
            .iter()
            .map(|(global, info)| (info.clone(), facts(global, info)))
            .collect();
        let mut aliases = Self {
            roots: roots(function),
            slot_escapes: SecondaryMap::new(),
            global_escapes: SecondaryMap::new(),
            globals,
            callees,
        };
        aliases.find_escapes(function);
        aliases
    }

    fn find_escapes(&mut self, function: &Function) {
        let roots = &self.roots;
        let root = |operand: Operand| operand.as_reg().and_then(|reg| roots[reg]);
        let mut escape = |operand: Operand| match root(operand) {
            Some(Root::Slot(slot)) => self.slot_escapes[slot] = true,
            Some(Root::Global(global)) => self.global_escapes[global] = true,
            _ => {}
        };
        for block in function.blocks.values() {
            for inst in &block.insts {
                match inst.op {
                    Op::Store { value: it, .. }
                    | Op::Binary {
                        op: BinaryOp::Offset,
                        right: it,
                        ..
                    } => escape(it),
                    Op::Phi { dst, .. } if roots[dst] != Some(Root::Unknown) => {}
                    Op::Binary {
                        op: BinaryOp::Sub,
                        left,
                        right,
                        ..
                    } if root(left) == root(right) => {}
                    Op::Copy { .. } | Op::Compare { .. } | Op::AddressOf { .. } => {}
                    Op::Load { .. } | Op::Clear { .. } | Op::CopyMemory { .. } => {}
                    ref op => op.for_each_use(|&reg| escape(reg.into())),
                }
            }
            if !matches!(block.exit, Exit::Branch { .. }) {
                block.exit.for_each_use(|&reg| escape(reg.into()));
            }
        }
    }

    /// Learns of an instruction that a pass has just made.
    pub(crate) fn note(&mut self, op: &Op) {
        match *op {
            Op::AddressOf { dst, address } => self.roots[dst] = Some(self.root(address.base)),
            Op::Binary {
                dst,
                op: BinaryOp::Offset,
                left: Operand::Reg(left),
                ..
            } => self.roots[dst] = self.roots[left],
            _ => {}
        }
    }

    pub(crate) fn root(&self, base: Base) -> Root {
        match base {
            Base::Slot(slot) => Root::Slot(slot),
            Base::Global(global) => Root::Global(global),
            Base::Reg(reg) => self.roots[reg].unwrap_or(Root::Unknown),
        }
    }

    pub(crate) fn lets_escape(&self, global: Global) -> bool {
        self.global_escapes[global]
    }

    pub(crate) fn escapes(&self, root: Root) -> bool {
        match root {
            Root::Slot(slot) => self.slot_escapes[slot],
            Root::Global(global) => {
                self.global_escapes[global] || self.object(global).is_none_or(|it| it.escapes)
            }
            Root::Parameter | Root::Unknown => true,
        }
    }

    pub(crate) fn object(&self, global: Global) -> Option<&'a ObjectFacts> {
        self.globals[global].1
    }

    pub(crate) fn effects(&self, call: &Call) -> &'a Effects {
        effects::of_call(&self.callees, call)
    }

    pub(crate) fn is_read_only(&self, place: Place) -> bool {
        matches!(self.root(place.address.base), Root::Global(global)
            if self.globals[global].0.is_read_only || self.object(global).is_some_and(|it| it.constant.is_some()))
    }

    /// Whether the place can be read even where the program would not have read it.
    pub(crate) fn surely_exists(&self, function: &Function, place: Place) -> bool {
        let size = match place.address.base {
            Base::Slot(slot) => function.slots[slot].size,
            Base::Global(global) => self.object(global).map_or(0, |it| it.size),
            Base::Reg(_) => 0,
        };
        place.span().0 >= 0 && place.span().1 as u64 <= size
    }

    fn may_overlap(&self, a: Place, b: Place) -> bool {
        if a.address.base == b.address.base {
            return a.span().0 < b.span().1 && b.span().0 < a.span().1;
        }
        match (self.root(a.address.base), self.root(b.address.base)) {
            (Root::Slot(_), Root::Parameter) | (Root::Parameter, Root::Slot(_)) => false,
            (Root::Parameter | Root::Unknown, other) | (other, Root::Parameter | Root::Unknown) => {
                self.escapes(other)
            }
            (a, b) => a == b,
        }
    }

    fn is_in(&self, place: Place, footprint: &Footprint) -> bool {
        let root = self.root(place.address.base);
        (footprint.through_pointers && self.escapes(root))
            || match root {
                Root::Slot(_) => false,
                Root::Global(global) => footprint.has_name(&self.globals[global].0.name),
                Root::Parameter | Root::Unknown => footprint.has_any_name(),
            }
    }

    pub(crate) fn may_read(&self, op: &Op, place: Place) -> bool {
        match op {
            Op::Call(call) => self.is_in(place, &self.effects(call).reads),
            _ => Place::read_by(op).is_some_and(|read| self.may_overlap(read, place)),
        }
    }

    pub(crate) fn may_write(&self, op: &Op, place: Place) -> bool {
        let overlaps = match op {
            Op::Call(call) => self.is_in(place, &self.effects(call).writes),
            _ => Place::written_by(op).is_some_and(|written| self.may_overlap(written, place)),
        };
        overlaps && !self.is_read_only(place)
    }

    pub(crate) fn writes_memory(&self, op: &Op) -> bool {
        if let Op::Call(call) = op {
            !self.effects(call).writes.is_empty()
        } else {
            Place::written_by(op).is_some()
        }
    }

    /// Whether `writer` may change the result of `reader`, which is a load or a pure call.
    pub(crate) fn disturbs(&self, writer: &Op, reader: &Op) -> bool {
        match (Place::read_by(reader), Place::written_by(writer), reader) {
            (Some(read), ..) => self.may_write(writer, read),
            (_, Some(written), _) => self.may_read(reader, written),
            (.., Op::Call(call)) => {
                self.writes_memory(writer) && !self.effects(call).reads.is_empty()
            }
            _ => false,
        }
    }

    /// Whether the instruction gives one result for as long as its operands and the memory that it reads stay the same.
    pub(crate) fn is_plain_read(&self, op: &Op) -> bool {
        match op {
            Op::Call(call) => call.results.len() == 1 && self.effects(call).is_pure(),
            _ => matches!(
                op,
                Op::Load {
                    volatile: false,
                    ..
                }
            ),
        }
    }
}

/// Roots flow along copies, offsets and phis, and where two meet they become unknown.
fn roots(function: &Function) -> SecondaryMap<Reg, Option<Root>> {
    let mut derived = SecondaryMap::<Reg, SmallVec<[Reg; 4]>>::with_capacity(function.regs.len());
    let mut worklist: Vec<_> = function
        .parameters
        .iter()
        .map(|&reg| (reg, Root::Parameter))
        .collect();
    for inst in function.insts() {
        let mut flow = |source, dst| match source {
            Operand::Reg(source) => derived[source].push(dst),
            Operand::Const(_) => worklist.push((dst, Root::Unknown)),
        };
        match inst.op {
            Op::Copy { dst, src }
            | Op::Binary {
                dst,
                op: BinaryOp::Offset,
                left: src,
                ..
            } => flow(src, dst),
            Op::Phi { dst, ref sources } => {
                sources.iter().for_each(|&(_, source)| flow(source, dst))
            }
            Op::AddressOf { dst, address } => match address.base {
                Base::Reg(reg) => flow(reg.into(), dst),
                Base::Slot(slot) => worklist.push((dst, Root::Slot(slot))),
                Base::Global(global) => worklist.push((dst, Root::Global(global))),
            },
            ref op => worklist.extend(op.defs().iter().map(|&reg| (reg, Root::Unknown))),
        }
    }
    let mut roots = SecondaryMap::with_capacity(function.regs.len());
    while let Some((reg, root)) = worklist.pop() {
        let merged = if Option::is_none_or(roots[reg], |known| known == root) {
            root
        } else {
            Root::Unknown
        };
        if roots[reg].replace(merged) != Some(merged) {
            worklist.extend(derived[reg].iter().map(|&dst| (dst, merged)));
        }
    }
    roots
}
