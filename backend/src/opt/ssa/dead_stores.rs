//! Dead-store elimination: removes the writes to memory that nothing can read.
//!
//! ```before
//! function f(p: i64) {
//!   slot scratch, 4 align 4
//! B0:
//!   store [p], 1
//!   store [p + 4], 2
//!   store [p], 3
//!   store [scratch], 4
//!   return
//! }
//! ```
//! ```after
//! function f(p: i64) {
//!   slot scratch, 4 align 4
//! B0:
//!   store [p + 4], 2
//!   store [p], 3
//!   return
//! }
//! ```
//!
//! The blocks are scanned backwards, and nothing is carried round a loop.
//! A write is dead in three cases:
//! - on every path a later write covers it, and nothing may read it in between;
//! - it goes to the frame, and the function returns before it reads anything;
//! - it goes to a slot that is never read at all.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::analysis::Cfg;
use crate::ir::{Block, Exit, Function, Op, Slot};
use crate::opt::facts::alias::{Aliases, Place, Root};
use crate::opt::{Context, Pass};

pub(crate) const DEAD_STORES: Pass = Pass::new("dead-stores", run);

/// How many later writes are remembered. Without a limit, a long block would take quadratic time.
const MOST_REMEMBERED: usize = 32;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let aliases = Aliases::new(function, context.program);
    let read_slots = read_slots(function, &aliases);

    let cfg = Cfg::new(function);

    // What each block is sure to overwrite. That is nothing for one that is yet to be scanned.
    let mut overwritten = SecondaryMap::<Block, Vec<Place>>::new();
    for &block in cfg.reverse_postorder().iter().rev() {
        let code = &mut function.blocks[block];
        let mut scan = BackwardScan {
            aliases: &aliases,
            read_slots: &read_slots,
            overwritten: overwritten_by_all(cfg.successors(block), &overwritten),
            frame_is_dead: matches!(code.exit, Exit::Return(_)),
        };

        code.insts.reverse();
        code.insts.retain(|inst| scan.keeps(&inst.op));
        code.insts.reverse();
        overwritten[block] = scan.overwritten;
    }
}

/// The slots that the function's own instructions read.
fn read_slots(function: &Function, aliases: &Aliases<'_>) -> EntitySet<Slot> {
    let mut slots = EntitySet::new();
    for inst in function.insts() {
        if let Some(place) = Place::read_by(&inst.op)
            && let Root::Slot(slot) = aliases.root(place.address.base)
        {
            slots.insert(slot);
        }
    }
    slots
}

fn overwritten_by_all(
    blocks: &[Block],
    overwritten: &SecondaryMap<Block, Vec<Place>>,
) -> Vec<Place> {
    let Some((&first, others)) = blocks.split_first() else {
        return Vec::new();
    };

    let mut places = overwritten[first].clone();
    for &other in others {
        places.retain(|&place| overwritten[other].iter().any(|later| later.covers(place)));
    }
    places
}

/// What is known of the code after the current instruction.
struct BackwardScan<'a> {
    aliases: &'a Aliases<'a>,
    read_slots: &'a EntitySet<Slot>,
    /// The places that will be written before they are read.
    overwritten: Vec<Place>,
    /// Whether the function will return before it reads any memory.
    frame_is_dead: bool,
}

impl BackwardScan<'_> {
    /// Steps back over an instruction, and tells whether it must stay.
    fn keeps(&mut self, op: &Op) -> bool {
        let is_volatile = matches!(op, Op::Store { volatile: true, .. });
        if !is_volatile && let Some(place) = Place::written_by(op) {
            if self.is_dead(place) {
                return false;
            }
            self.remember_write(place);
        }

        if matches!(op, Op::Call(_) | Op::Asm(_)) || Place::read_by(op).is_some() {
            self.overwritten
                .retain(|&place| !self.aliases.may_read(op, place));
            self.frame_is_dead = false;
        }
        true
    }

    fn is_dead(&self, place: Place) -> bool {
        let root = self.aliases.root(place.address.base);
        if let Root::Slot(slot) = root {
            let may_be_read = self.read_slots.contains(slot) || self.aliases.escapes(root);
            if self.frame_is_dead || !may_be_read {
                return true;
            }
        }

        self.overwritten.iter().any(|later| later.covers(place))
    }

    fn remember_write(&mut self, place: Place) {
        if self.overwritten.len() == MOST_REMEMBERED {
            self.overwritten.remove(0);
        }
        self.overwritten.push(place);
    }
}

#[cfg(test)]
mod tests {
    use super::DEAD_STORES;
    use crate::opt::testing::check_prevented;

    const OVERWRITTEN: &str = "
        function f(p: i64, q: i64) -> i32 {
        B0:
          store [p], 1
          x = load [p + 4]
          store [p], 2
          return x
        }";

    #[test]
    fn a_store_that_another_pointer_may_read_stays() {
        check_prevented(DEAD_STORES, OVERWRITTEN, "[p + 4]", "[q]");
    }

    #[test]
    fn a_volatile_store_stays() {
        check_prevented(DEAD_STORES, OVERWRITTEN, "[p], 1", "volatile [p], 1");
    }

    #[test]
    fn a_store_that_is_only_partly_overwritten_stays() {
        check_prevented(DEAD_STORES, OVERWRITTEN, "[p], 2", "[p + 2], 2");
    }

    #[test]
    fn a_store_to_a_slot_that_a_callee_may_read_stays() {
        let text = "function f() {
              slot buffer, 4 align 4
            B0:
              pointer: i64 = address [buffer]
              store [buffer], 1
              call @g(0)
              return
            }";
        check_prevented(DEAD_STORES, text, "@g(0)", "@g(pointer)");
    }

    #[test]
    fn every_path_must_overwrite_the_store() {
        let text = "
            function f(p: i64, c) {
            B0:
              store [p], 1
              if c != 0 goto B1 else B2
            B1:
              store [p], 2
              return
            B2:
              store [p], 3
              return
            }";
        check_prevented(DEAD_STORES, text, "[p], 3", "[p + 4], 3");
    }
}
