//! Store elimination: removes the writes that nothing can read.
//!
//! A write is dead if a later one in its block covers it with no read between, if it goes to the frame just before
//! the function returns, or if it goes to a slot that is never read at all.

use cranelift_entity::SecondaryMap;

use crate::ir::{Exit, Function, Op, Slot};
use crate::opt::facts::alias::{Aliases, Place, Root};
use crate::opt::{Context, Pass};

pub(crate) const DEAD_STORES: Pass = Pass::new("dead-stores", run);

/// How many later writes are remembered.
const WINDOW: usize = 16;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let aliases = Aliases::new(function, context.program);
    let mut is_read = SecondaryMap::<Slot, bool>::new();
    for place in function.insts().filter_map(|inst| Place::read_by(&inst.op)) {
        if let Root::Slot(slot) = aliases.root(place.address.base) {
            is_read[slot] = true;
        }
    }
    for block in function.blocks.values_mut() {
        let (mut overwritten, mut frame_is_dead) =
            (Vec::<Place>::new(), matches!(block.exit, Exit::Return(_)));
        block.insts.reverse();
        block.insts.retain(|inst| {
            if let Some(place) =
                Place::written_by(&inst.op).filter(|_| !matches!(inst.op, Op::Store { volatile: true, .. }))
            {
                let root = aliases.root(place.address.base);
                let is_unread =
                    matches!(root, Root::Slot(slot) if frame_is_dead || !(is_read[slot] || aliases.escapes(root)));
                if is_unread || overwritten.iter().any(|later| later.covers(place)) {
                    return false;
                } else if overwritten.len() == WINDOW {
                    overwritten.remove(0);
                }
                overwritten.push(place);
            }
            if matches!(inst.op, Op::Call(_)) || Place::read_by(&inst.op).is_some() {
                overwritten.retain(|&place| !aliases.may_read(&inst.op, place));
                frame_is_dead = false;
            }
            true
        });
        block.insts.reverse();
    }
}
