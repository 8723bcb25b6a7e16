//! Coalescing: lets a phi and its sources share one register, so that no copy is needed.
//!
//! Registers that share one form a *class*, and the classes are kept with union-find. Two classes
//! merge only if their live ranges do not overlap. One merge may rule out another, so the copies
//! that would run most often are tried first.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;

use super::live_ranges;
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{Block, Function, Operand, Reg};
use crate::opt::rewrite::edges::PhiMove;
use crate::opt::ssa::names::NameRank;

pub(super) fn coalesce(function: &Function, moves: &SecondaryMap<Block, Vec<PhiMove>>) -> Classes {
    let cfg = Cfg::new(function);
    let candidates = candidates(&cfg, moves);
    let regs: Vec<_> = candidates
        .iter()
        .flat_map(|candidate| [candidate.dst, candidate.source])
        .collect();

    // The range of a class is kept under its leader.
    let mut ranges = live_ranges::find(function, &cfg, moves, &regs);
    let mut classes = Classes::default();

    for candidate in &candidates {
        let a = classes.find(candidate.dst);
        let b = classes.find(candidate.source);
        let may_merge = match (ranges.get(&a), ranges.get(&b)) {
            (Some(range_a), Some(range_b)) => a != b && !range_a.overlaps(range_b),
            _ => false,
        };

        if may_merge {
            let range_a = ranges.remove(&a).unwrap_or_default();
            let range_b = ranges.remove(&b).unwrap_or_default();
            let leader = classes.union(a, b, function);
            ranges.insert(leader, range_a.union(range_b));
        }
    }

    // This shortens every path to one step, so that `leader` is quick.
    for reg in regs {
        classes.find(reg);
    }
    classes
}

/// A copy that coalescing would save.
struct Candidate {
    dst: Reg,
    source: Reg,
    loop_depth: u32,
    is_on_back_edge: bool,
}

/// Those that would run most often come first.
fn candidates(cfg: &Cfg, moves: &SecondaryMap<Block, Vec<PhiMove>>) -> Vec<Candidate> {
    let loops = Loops::new(cfg, &Dominators::new(cfg));

    let mut candidates = Vec::new();
    for (from, moves) in moves.iter() {
        for phi_move in moves {
            if let Operand::Reg(source) = phi_move.source {
                candidates.push(Candidate {
                    dst: phi_move.dst,
                    source,
                    loop_depth: loops.depth(from).min(loops.depth(phi_move.to)),
                    is_on_back_edge: loops.is_back_edge(from, phi_move.to),
                });
            }
        }
    }

    candidates.sort_by_key(|candidate| Reverse((candidate.loop_depth, candidate.is_on_back_edge)));
    candidates
}

/// A union-find forest. The root of each tree is the *leader*, the register that the class shares.
#[derive(Default)]
pub(super) struct Classes {
    parents: SecondaryMap<Reg, Option<Reg>>,
}

impl Classes {
    pub(super) fn leader(&self, mut reg: Reg) -> Reg {
        while let Some(parent) = self.parents[reg] {
            reg = parent;
        }
        reg
    }

    /// Finds the leader, and points every register on the way straight at it (path compression).
    fn find(&mut self, mut reg: Reg) -> Reg {
        let leader = self.leader(reg);

        while let Some(parent) = self.parents[reg] {
            self.parents[reg] = Some(leader);
            reg = parent;
        }
        leader
    }

    /// Merges the classes of two leaders. The one with the better name stays the leader, or else
    /// the older one does.
    fn union(&mut self, a: Reg, b: Reg, function: &Function) -> Reg {
        let rank = |reg| (NameRank::of(reg, function), Reverse(reg));

        if rank(a) > rank(b) {
            self.parents[b] = Some(a);
            a
        } else {
            self.parents[a] = Some(b);
            b
        }
    }
}
