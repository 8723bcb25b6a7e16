//! Remembers what recent loads, stores and pure calls have shown memory to hold.
//!
//! ```text
//! x = load [p]            known: [p] is x
//! store [p + 4], 7        known: [p] is x, [p + 4] is 7
//! store [q], 0            known: [q] is 0, since `q` may point at either of the others
//! ```
//!
//! - A write makes the walk forget whatever it may overlap.
//! - A join keeps what all its edges know, in a phi if they know different values.
//! - A loop's header keeps what nothing in the loop may change.

use std::mem;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::constant_data;
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{Access, Block, Function, Op, Operand, Reg, Type};
use crate::opt::facts::alias::Aliases;
use crate::opt::facts::program::Program;
use crate::opt::facts::writes::Writes;

/// With this many facts, the oldest makes room for a new one.
const MOST_FACTS: usize = 32;

pub(super) struct Memory<'a> {
    cfg: &'a Cfg,
    aliases: Aliases<'a>,
    loops: Loops,
    writes: Writes,
    /// What is known at this point of the walk, oldest first.
    known: Vec<Fact>,
    /// What is known at the end of each block. Nothing is known of one that is yet to come.
    at_exits: SecondaryMap<Block, Vec<Fact>>,
}

/// Says that a load or a pure call would give `value`.
#[derive(Clone)]
struct Fact {
    /// Its destination means nothing.
    read: Rc<Op>,
    value: Operand,
    /// If so, memory has only the low bits of `value`, and a load would extend them.
    is_truncated: bool,
}

/// What the facts say of an instruction.
pub(super) enum Verdict {
    Needed,
    /// It is a read, and would give this value.
    KnownResult(Operand),
    /// It is a narrow load, and would give the low bits of this value.
    KnownLowBits(Operand, Access),
    /// It stores the value that is there already.
    ChangesNothing,
}

impl<'a> Memory<'a> {
    pub(super) fn new(
        function: &Function,
        cfg: &'a Cfg,
        dominators: &Dominators,
        program: &'a dyn Program,
    ) -> Self {
        let aliases = Aliases::new(function, program);
        let loops = Loops::new(cfg, dominators);
        let writes = Writes::new(function, &loops, &aliases);

        Self {
            cfg,
            aliases,
            loops,
            writes,
            known: Vec::new(),
            at_exits: SecondaryMap::new(),
        }
    }

    /// Works out what is known at the top of a block. Returns the phis that the facts need.
    pub(super) fn enter(&mut self, block: Block, function: &mut Function) -> Vec<Op> {
        let mut entries = SmallVec::<[Block; 4]>::from_slice(self.cfg.predecessors(block));
        entries.retain(|from| !self.loops.is_back_edge(*from, block));
        let Some((&first, others)) = entries.split_first() else {
            return Vec::new();
        };
        let headed_loop = self.loops.with_header(block);

        let mut phis = Vec::new();
        for fact in &self.at_exits[first] {
            if headed_loop.is_some_and(|id| self.writes.disturb(id, &fact.read, &self.aliases)) {
                continue;
            }

            let at_exit = |&from: &Block| lookup(&self.at_exits[from], &fact.read);
            let Some(on_edges) = others
                .iter()
                .map(at_exit)
                .collect::<Option<SmallVec<[_; 4]>>>()
            else {
                continue;
            };
            let is_truncated = fact.is_truncated || on_edges.iter().any(|other| other.is_truncated);

            let ty = function.type_of(fact.value);
            if on_edges.iter().all(|other| other.value == fact.value) {
                self.known.push(Fact {
                    is_truncated,
                    ..fact.clone()
                });
            } else if headed_loop.is_none()
                && let Some(sources) = self.phi_sources(&entries, &fact.read, ty, function)
            {
                let dst = function.temporary(ty);
                phis.push(Op::Phi { dst, sources });
                self.known.push(Fact {
                    read: fact.read.clone(),
                    value: dst.into(),
                    is_truncated,
                });
            }
        }
        phis
    }

    /// What `read` would give at the end of each predecessor, if all know a value of type `ty`.
    fn phi_sources(
        &self,
        predecessors: &[Block],
        read: &Op,
        ty: Type,
        function: &Function,
    ) -> Option<Vec<(Block, Operand)>> {
        let mut sources = Vec::new();

        for &from in predecessors {
            let value = lookup(&self.at_exits[from], read)?.value;
            if function.type_of(value) != ty {
                return None;
            }
            sources.push((from, value));
        }
        Some(sources)
    }

    pub(super) fn leave(&mut self, block: Block) {
        self.at_exits[block] = mem::take(&mut self.known);
    }

    /// Tells the alias analysis of an instruction that may be newer than it is.
    pub(super) fn note_new_pointer(&mut self, op: &Op) {
        self.aliases.note(op);
    }

    /// Steps over an instruction, and learns from it.
    pub(super) fn visit(&mut self, op: &Op, function: &Function) -> Verdict {
        if self.aliases.is_plain_read(op) {
            self.visit_read(op, function)
        } else if self.aliases.writes_memory(op) {
            self.visit_write(op)
        } else {
            Verdict::Needed
        }
    }

    fn visit_read(&mut self, read: &Op, function: &Function) -> Verdict {
        let dst = read.defs()[0];
        let known = lookup(&self.known, read);
        if let (Some(known), &Op::Load { access, .. }) = (known, read)
            && known.is_truncated
        {
            return Verdict::KnownLowBits(known.value, access);
        }

        let constant = || constant_data::value_of(read, function, &self.aliases);
        let value = known
            .map(|known| known.value)
            .or_else(|| constant().map(Operand::Const));

        if let Some(value) = value
            && function.type_of(value) == function.regs[dst].ty
        {
            return Verdict::KnownResult(value);
        }

        self.learn(Fact {
            read: Rc::new(read.clone()),
            value: dst.into(),
            is_truncated: false,
        });
        Verdict::Needed
    }

    fn visit_write(&mut self, write: &Op) -> Verdict {
        let Op::Store {
            value,
            access,
            address,
            volatile: false,
        } = *write
        else {
            self.forget_disturbed_by(write);
            return Verdict::Needed;
        };

        let load = Op::Load {
            dst: Reg::from_u32(0),
            access,
            address,
            volatile: false,
        };
        if lookup(&self.known, &load).is_some_and(|known| known.value == value) {
            return Verdict::ChangesNothing;
        }

        self.forget_disturbed_by(write);
        self.learn(Fact {
            read: Rc::new(load),
            value,
            is_truncated: !matches!(access, Access::Whole(_)),
        });
        Verdict::Needed
    }

    fn forget_disturbed_by(&mut self, write: &Op) {
        self.known
            .retain(|fact| !self.aliases.disturbs(write, &fact.read));
    }

    fn learn(&mut self, fact: Fact) {
        if self.known.len() == MOST_FACTS {
            self.known.remove(0);
        }
        self.known.push(fact);
    }
}

/// What the facts say of one read.
#[derive(Clone, Copy)]
struct Known {
    value: Operand,
    is_truncated: bool,
}

fn lookup(facts: &[Fact], read: &Op) -> Option<Known> {
    let fact = facts.iter().find(|fact| is_same_read(&fact.read, read))?;

    let has_other_sign = match (&*fact.read, read) {
        (Op::Load { access, .. }, Op::Load { access: wanted, .. }) => access != wanted,
        _ => false,
    };
    Some(Known {
        value: fact.value,
        is_truncated: fact.is_truncated || has_other_sign,
    })
}

/// Whether two reads differ in nothing but their destinations and their signs.
fn is_same_read(one: &Op, other: &Op) -> bool {
    match (one, other) {
        (
            Op::Load {
                access, address, ..
            },
            Op::Load {
                access: other_access,
                address: other_address,
                ..
            },
        ) => address == other_address && access.moves_same_bytes(*other_access),
        (Op::Call(call), Op::Call(other)) => {
            call.callee == other.callee && call.arguments == other.arguments
        }
        _ => false,
    }
}
