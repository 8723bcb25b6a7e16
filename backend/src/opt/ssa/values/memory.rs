//! Load elimination: remembers what recent loads, stores and pure calls have shown memory to hold.
//!
//! A write makes the walk forget what it may overlap. A join keeps what all its edges know, in a phi if they know
//! different values. A loop's header keeps what nothing in the loop disturbs.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use glassc_hir::typed::DatumKind;

use super::Values;
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{Access, Address, Base, Block, Const, Function, Op, Operand, Reg};
use crate::opt::facts::alias::Aliases;
use crate::opt::facts::program::Program;
use crate::opt::facts::writes::Writes;

/// The oldest fact makes room for a new one.
const MOST_FACTS: usize = 24;

/// A read, whose destination means nothing, and what it would give.
type Fact = (Rc<Op>, Operand);

pub(super) struct Memory<'a> {
    pub(super) aliases: Aliases<'a>,
    loops: Loops,
    writes: Writes,
    known: Vec<Fact>,
    /// What is known at the end of each block that the walk has left.
    at_exits: SecondaryMap<Block, Vec<Fact>>,
}

impl<'a> Memory<'a> {
    pub(super) fn new(
        function: &Function,
        cfg: &Cfg,
        dominators: &Dominators,
        program: &'a dyn Program,
    ) -> Self {
        let (aliases, loops) = (Aliases::new(function, program), Loops::new(cfg, dominators));
        let writes = Writes::new(function, &loops, &aliases);
        Self {
            aliases,
            loops,
            writes,
            known: Vec::new(),
            at_exits: SecondaryMap::new(),
        }
    }

    pub(super) fn leave(&mut self, block: Block) {
        self.at_exits[block] = std::mem::take(&mut self.known);
    }

    fn learn(&mut self, read: Op, value: Operand) {
        if self.known.len() == MOST_FACTS {
            self.known.remove(0);
        }
        self.known.push((Rc::new(read), value));
    }

    /// The contents of an object that never changes.
    fn constant(&self, function: &Function, op: &Op) -> Option<Operand> {
        let Op::Load {
            access,
            address:
                Address {
                    base: Base::Global(global),
                    offset,
                },
            ..
        } = *op
        else {
            return None;
        };
        let (start, mut bytes) = (u64::try_from(offset).ok()?, [0; 8]);
        let end = start + access.bytes();
        if let Some(image) = &function.globals[global].bytes {
            bytes[..access.bytes() as usize]
                .copy_from_slice(image.get(start as usize..end as usize)?);
        } else {
            let data = self
                .aliases
                .object(global)
                .filter(|it| end <= it.size)?
                .constant
                .as_ref()?;
            let nearby = data[data.partition_point(|it| it.offset + 8 <= start)..]
                .iter()
                .take_while(|it| it.offset < end);
            for datum in nearby {
                let DatumKind::Number {
                    bytes: length,
                    bits,
                } = datum.kind
                else {
                    return None;
                };
                for position in start.max(datum.offset)..end.min(datum.offset + u64::from(length)) {
                    bytes[(position - start) as usize] |=
                        bits.to_le_bytes()[(position - datum.offset) as usize];
                }
            }
        }
        let bits = i64::from_le_bytes(bytes);
        let bits = match access {
            Access::I8 => (bits as i8).into(),
            Access::I16 => (bits as i16).into(),
            _ => bits,
        };
        Some(Const::new(access.ty(), bits).into())
    }
}

fn lookup(facts: &[Fact], read: &Op) -> Option<Operand> {
    let is_same = |other: &Op| match (read, other) {
        (
            Op::Load {
                access, address, ..
            },
            Op::Load {
                access: a,
                address: b,
                ..
            },
        ) => (access, address) == (a, b),
        (Op::Call(call), Op::Call(other)) => {
            call.callee == other.callee && call.arguments == other.arguments
        }
        _ => false,
    };
    facts
        .iter()
        .find(|(other, _)| is_same(other))
        .map(|fact| fact.1)
}

impl Values<'_> {
    /// Works out what is known at the top of the block. An edge from a block that is yet to come knows nothing.
    pub(super) fn recall_memory(&mut self, cfg: &Cfg) {
        let (Some(memory), block) = (&mut self.memory, self.block) else {
            return;
        };
        let entering = || {
            cfg.predecessors(block)
                .iter()
                .copied()
                .filter(|&from| !memory.loops.is_back_edge(from, block))
        };
        let (Some(first), repeats) = (entering().next(), memory.loops.with_header(block)) else {
            return;
        };
        let (mut known, mut phis) = (Vec::new(), Vec::new());
        for (read, value) in &memory.at_exits[first] {
            if repeats.is_some_and(|id| memory.writes.disturb(id, read, &memory.aliases)) {
                continue;
            }
            let on_edge = |from: Block| lookup(&memory.at_exits[from], read);
            if entering().skip(1).all(|from| on_edge(from) == Some(*value)) {
                known.push((read.clone(), *value));
            } else if repeats.is_none()
                && let Some(sources) = entering()
                    .map(|from| Some((from, on_edge(from)?)))
                    .collect::<Option<Vec<_>>>()
                && sources
                    .iter()
                    .all(|source| self.function.type_of(source.1) == self.function.type_of(*value))
            {
                let dst = self.function.temporary(self.function.type_of(*value));
                phis.push(Op::Phi { dst, sources });
                known.push((read.clone(), dst.into()));
            }
        }
        memory.known = known;
        let code = &self.function.blocks[block];
        self.origin = self
            .insts
            .first()
            .map_or(code.exit_origin, |phi| phi.origin);
        phis.into_iter().for_each(|phi| self.push(phi));
    }

    /// Keeps an instruction that is not pure, unless what is known of memory makes it needless.
    pub(super) fn visit_memory(&mut self, op: Op) {
        if let Op::Forget(Base::Reg(reg)) = op {
            return self.equate(reg, Operand::int(self.function.regs[reg].ty, 0));
        }
        let Some(memory) = &mut self.memory else {
            return self.push(op);
        };
        if memory.aliases.is_plain_read(&op) {
            let dst = op.defs()[0];
            let value = lookup(&memory.known, &op).or_else(|| memory.constant(self.function, &op));
            match value.filter(|&value| self.function.type_of(value) == self.function.regs[dst].ty)
            {
                Some(value) => return self.equate(dst, value),
                None => memory.learn(op.clone(), dst.into()),
            }
        } else if memory.aliases.writes_memory(&op) {
            let shown = match op {
                Op::Store {
                    value,
                    access: access @ Access::Whole(_),
                    address,
                    volatile: false,
                } => Some((
                    Op::Load {
                        dst: Reg::from_u32(0),
                        access,
                        address,
                        volatile: false,
                    },
                    value,
                )),
                _ => None,
            };
            if shown
                .as_ref()
                .is_some_and(|(read, value)| lookup(&memory.known, read) == Some(*value))
            {
                return;
            }
            memory
                .known
                .retain(|(read, _)| !memory.aliases.disturbs(&op, read));
            shown
                .into_iter()
                .for_each(|(read, value)| memory.learn(read, value));
        }
        self.push(op);
    }
}
