//! Register promotion: keeps a global, or any other fixed place, in a register while a loop runs
//! (Cooper and Lu, "Register promotion in C programs", 1997).
//!
//! The place is loaded before the loop and stored at each way out. Nothing in the loop may touch it
//! under another name.
//!
//! ```before
//! function f() {
//! B0:
//!   goto B1
//! B1:
//!   old = load [@total]
//!   new = add old, 3
//!   store [@total], new
//!   if new < 100 goto B1 else B2
//! B2:
//!   return
//! }
//! ```
//! ```after
//! function f() {
//! B0:
//!   %3 = load [@total]
//!   total = %3
//!   goto B1
//! B1:
//!   total.1 = phi(B0: total, B1: total.2)
//!   old = total.1
//!   new = add old, 3
//!   total.2 = new
//!   if new < 100 goto B1 else B3
//! B2:
//!   return
//! B3:
//!   store [@total], total.2
//!   goto B2
//! }
//! ```
//!
//! A loop that never stored must not store on its way out, since an interrupt or another thread
//! may own the place (C17 5.1.2.4). So where no store is sure to have run, the way out has a test:
//!
//! ```text
//! while (...) if (...) total++;       old = r = total;
//!                                     while (...) if (...) r++;
//!                                     if (r != old) total = r;
//! ```

use std::collections::BTreeMap;

use super::nest::{Edge, Nest};
use crate::analysis::LoopId;
use crate::ir::{
    Access, Base, Block, Exit, Function, Op, Operand, Origin, Reg, RegInfo, Test, Type, UnaryOp,
    Variable,
};
use crate::opt::facts::alias::{Aliases, Place};
use crate::opt::rewrite::emitter::Emitter;
use crate::opt::rewrite::{algebra, edges};
use crate::opt::{Context, Pass, ssa};

pub(crate) const REGISTER_PROMOTION: Pass = Pass::new("register-promotion", run);

/// How many places are tried in each loop.
const MOST_CANDIDATES: usize = 24;
/// How many are promoted. Each takes a register for the whole loop.
const MOST_PROMOTED: usize = 8;
/// A loop with more ways out is left alone, since each of them gets a store.
const MOST_EXITS: usize = 8;

/// A place to which the loop stores values of one type.
#[derive(Clone, Copy)]
struct Candidate {
    place: Place,
    access: Access,
    /// Whether the loop stores to it before it can end.
    is_surely_stored: bool,
}

impl Candidate {
    /// Whether `op` is a plain load or store of just this place and type.
    fn is_accessed_by(&self, op: &Op) -> bool {
        match *op {
            Op::Load {
                address,
                access,
                volatile,
                ..
            }
            | Op::Store {
                address,
                access,
                volatile,
                ..
            } => !volatile && address == self.place.address && access.moves_same_bytes(self.access),
            _ => false,
        }
    }
}

/// The store that each way out of the loop must make.
#[derive(Clone, Copy)]
struct WriteBack {
    candidate: Candidate,
    /// The register that stands for the place.
    reg: Reg,
    /// The value before the loop.
    old: Operand,
    origin: Origin,
}

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let aliases = Aliases::new(function, context.program);
    let has_few_exits = |&id: &LoopId| (1..=MOST_EXITS).contains(&nest.exits(id).count());

    let mut write_backs = BTreeMap::<Edge, Vec<WriteBack>>::new();
    for id in nest.outside_in().filter(has_few_exits) {
        for candidate in promotable(function, &nest, id, &aliases) {
            let write_back = promote(function, &nest, id, candidate);
            context.remark(write_back.origin, "kept in a register during the loop");

            for edge in nest.exits(id) {
                write_backs.entry(edge).or_default().push(write_back);
            }
        }
    }
    if write_backs.is_empty() {
        return;
    }

    // Each store goes in before those that are there, so the last is inserted first.
    for (Edge { from, mut to }, on_edge) in write_backs {
        for write_back in on_edge.iter().rev() {
            to = write_back.insert(function, from, to);
        }
    }

    // The new registers are assigned many times.
    ssa::construct(function);
}

/// Loads the place before the loop, and turns its accesses in the loop into copies.
fn promote(function: &mut Function, nest: &Nest, id: LoopId, candidate: Candidate) -> WriteBack {
    let Candidate { place, access, .. } = candidate;
    let ty = access.ty();

    // The views show the register under the global's name.
    let variable = match place.address.base {
        Base::Global(global) => Some(Variable {
            name: function.globals[global].name.clone(),
            local: None,
        }),
        _ => None,
    };
    let reg = function.regs.push(RegInfo { ty, variable });

    let mut origin = function.origin;
    for &block in nest.loops.blocks(id) {
        let insts = function.blocks[block].insts.iter_mut();
        for inst in insts.filter(|inst| candidate.is_accessed_by(&inst.op)) {
            match inst.op {
                Op::Load { dst, access, .. } => {
                    inst.op = algebra::reloaded(dst, reg.into(), access)
                }
                Op::Store { value: src, .. } => {
                    origin = inst.origin;
                    inst.op = Op::Copy { dst: reg, src };
                }
                _ => unreachable!("only loads and stores access a place"),
            }
        }
    }

    let mut code = Emitter::new(function, origin);
    let old = code.compute(ty, |dst| Op::Load {
        dst,
        access,
        address: place.address,
        volatile: false,
    });
    code.push(Op::Copy { dst: reg, src: old });
    code.append_to(nest.preheader(id));

    WriteBack {
        candidate,
        reg,
        old,
        origin,
    }
}

impl WriteBack {
    /// Puts the store on an edge. Returns the block to which `from` then leads.
    fn insert(&self, function: &mut Function, from: Block, to: Block) -> Block {
        if self.candidate.is_surely_stored {
            return self.insert_store(function, from, to);
        }

        // The blocks are made from last to first: `from`, `check`, perhaps `store`, `join`, `to`.
        let join = edges::funnel(function, &[from], to);
        let store = self.insert_store(function, from, join);
        let check = edges::funnel(function, &[from], store);

        let mut code = Emitter::new(function, self.origin);
        let left = bits(&mut code, self.reg.into());
        let right = bits(&mut code, self.old);
        code.append_to(check);

        function.blocks[check].exit = Exit::Branch {
            test: Test::Ne,
            left,
            right,
            then: store,
            otherwise: join,
        };
        check
    }

    fn insert_store(&self, function: &mut Function, from: Block, to: Block) -> Block {
        let block = edges::funnel(function, &[from], to);

        let mut code = Emitter::new(function, self.origin);
        code.push(Op::Store {
            value: self.reg.into(),
            access: self.candidate.access,
            address: self.candidate.place.address,
            volatile: false,
        });
        code.append_to(block);
        block
    }
}

/// Floats are compared by their bits, since `0.0 == -0.0`.
fn bits(code: &mut Emitter<'_>, value: Operand) -> Operand {
    match code.function.type_of(value) {
        Type::F32 => code.unary(UnaryOp::Reinterpret, value, Type::I32),
        Type::F64 => code.unary(UnaryOp::Reinterpret, value, Type::I64),
        Type::I32 | Type::I64 => value,
    }
}

/// The places that the loop stores to, and touches in no way but by plain loads and stores.
fn promotable(
    function: &Function,
    nest: &Nest,
    id: LoopId,
    aliases: &Aliases<'_>,
) -> Vec<Candidate> {
    let mut candidates = stored_places(function, nest, id, aliases);

    candidates.retain(|candidate| {
        let place = candidate.place;
        let interferes = |op| {
            !candidate.is_accessed_by(op)
                && (aliases.may_read(op, place) || aliases.may_write(op, place))
        };
        !aliases.is_read_only(place) && !nest.ops(function, id).any(|(_, op)| interferes(op))
    });
    candidates.truncate(MOST_PROMOTED);
    candidates
}

/// The fixed places to which the loop stores, and which it is safe to load before the loop.
fn stored_places(
    function: &Function,
    nest: &Nest,
    id: LoopId,
    aliases: &Aliases<'_>,
) -> Vec<Candidate> {
    let last_sure = nest.last_sure_block(id);
    let mut candidates = Vec::<Candidate>::new();

    for (block, op) in nest.ops(function, id) {
        let Op::Store {
            address, access, ..
        } = *op
        else {
            continue;
        };
        let place = Place {
            address,
            size: access.bytes(),
        };
        let is_surely_stored = nest.dominators.dominates(block, last_sure);

        // Only a global is sure to have an old value to compare with.
        let is_safe = match address.base {
            Base::Reg(reg) => is_surely_stored && nest.is_invariant(id, reg.into()),
            Base::Slot(_) => is_surely_stored,
            Base::Global(_) => is_surely_stored || aliases.surely_exists(function, place),
        };

        let is_same =
            |known: &Candidate| known.place == place && known.access.moves_same_bytes(access);
        if let Some(position) = candidates.iter().position(is_same) {
            candidates[position].is_surely_stored |= is_surely_stored;
        } else if is_safe && candidates.len() < MOST_CANDIDATES {
            candidates.push(Candidate {
                place,
                access,
                is_surely_stored,
            });
        }
    }
    candidates
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::opt::testing::{check, check_unchanged};

    const RARE_STORE: &str = "function f(p: i64, n) {
        B0:
          goto B1
        B1:
          i = phi(B0: 0, B3: next)
          x = load [@other]
          if i == x goto B2 else B3
        B2:
          store [@found], i
          goto B3
        B3:
          next = add i, 1
          if next < n goto B1 else B4
        B4:
          return
        }";

    #[track_caller]
    fn check_stays_in_memory(old: &str, new: &str) {
        check_unchanged(REGISTER_PROMOTION, &RARE_STORE.replace(old, new));
    }

    #[test]
    fn a_global_that_may_not_be_stored_is_written_back_only_if_it_changed() {
        check(
            REGISTER_PROMOTION,
            RARE_STORE,
            expect![[r#"
            function f(p: i64, n) {
            B0:
              %6 = load [@found]
              found = %6
              goto B1
            B1:
              found.1 = phi(B0: found, B3: found.3)
              i = phi(B0: 0, B3: next)
              x = load [@other]
              if i == x goto B2 else B3
            B2:
              found.2 = i
              goto B3
            B3:
              found.3 = phi(B1: found.1, B2: found.2)
              next = add i, 1
              if next < n goto B1 else B7
            B4:
              return
            B5:
              goto B4
            B6:
              store [@found], found.3
              goto B5
            B7:
              if found.3 != %6 goto B6 else B5
            }
        "#]],
        );
    }

    #[test]
    fn nothing_else_may_touch_the_place() {
        check_stays_in_memory("load [@other]", "load [p]");
        check_stays_in_memory("load [@other]", "load.u8 [@found]");
        check_stays_in_memory("load [@other]", "call @unknown()");
    }

    #[test]
    fn a_volatile_store_stays() {
        check_stays_in_memory("store", "store volatile");
    }

    #[test]
    fn a_place_that_may_not_exist_is_not_loaded_early() {
        check_stays_in_memory("[@found]", "[@found + 4000]");
    }
}
