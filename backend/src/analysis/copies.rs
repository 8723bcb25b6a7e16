//! Available copies: the assignments `x = y` that every path has made, with no change to `x` or
//! `y` since.
//!
//! ```text
//! in[b] = ⋂ out[p]        out[b] = gen[b] ∪ (in[b] − kill[b])
//! ```
//!
//! After `x = y; z = w; y = 0`, only `z = w` is available.

use super::{BitSet, Direction, GenKill, GenKillBuilder, Group, Meet};
use crate::ir::{Function, Op, Operand, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AvailableCopy {
    pub dst: Reg,
    pub src: Reg,
}

pub fn available_copies(function: &Function) -> GenKill<AvailableCopy> {
    GenKillBuilder::new(Direction::Forward, Meet::Intersection).build(function, |copies, _, op| {
        let Some(op) = op else { return };
        for &reg in op.defs() {
            copies.kill_group(Group::Writes(reg));
            copies.kill_group(Group::Reads(reg));
        }

        if let Op::Copy {
            dst,
            src: Operand::Reg(src),
        } = *op
            && dst != src
        {
            let copy = AvailableCopy { dst, src };
            copies.add_to(Group::Writes(dst), copy);
            copies.add_to(Group::Reads(src), copy);
            copies.generate(copy);
        }
    })
}

impl GenKill<AvailableCopy> {
    /// The register that `reg` is a copy of, where `available` holds.
    pub fn source_of(&self, reg: Reg, available: &BitSet) -> Option<Reg> {
        self.members(&self.select(Group::Writes(reg), available))
            .next()
            .map(|copy| copy.src)
    }
}
