//! Liveness for the machine IR. A register is live where its value may still be read.
//!
//! ```text
//! live_in(block)  = uses(block) ∪ (live_out(block) − defs(block))
//! live_out(block) = the union of live_in(successor) over the block's successors
//! ```
//!
//! ```before
//! B0:
//!     mv      %n, a0
//!     li      %sum, 0
//!     j       B1
//! B1:
//!     add     %sum, %sum, %n
//!     addi    %n, %n, -1
//!     bnez    %n, B1 else B2
//! B2:
//!     mv      a0, %sum
//!     ret     {a0}
//! ```
//! ```after
//! live_out(B0) = {%n, %sum}
//! live_out(B1) = {%n, %sum}
//! live_out(B2) = {}
//! ```
//!
//! The two kinds of register need different sets:
//!
//! - Virtual registers are many, and few are live at once. [`Liveness`] lists them for the end of
//!   each block, and [`LiveSet`] follows them backward through a block.
//! - Physical registers fit in one word. [`physical_live_out`] and [`physical_live_before`] do the
//!   same two jobs for them. Before allocation, none is live from one block to the next.

use cranelift_entity::SecondaryMap;

use super::{Function, Inst, Reg, RegSet};
use crate::analysis::Cfg;
use crate::ir::Block;

/// The virtual registers that are live at the end of each block.
///
/// They are found by path exploration, one register at a time: from each use, walk backward until
/// a definition is met. The work is in step with the size of the answer.
#[derive(Clone)]
pub struct Liveness {
    pub live_out: SecondaryMap<Block, Vec<Reg>>,
}

/// The result of [`Liveness::within`].
pub(crate) struct LimitedLiveness {
    /// What it says of the registers that were given up is incomplete.
    pub(crate) liveness: Liveness,
    pub(crate) given_up: Vec<Reg>,
}

impl Liveness {
    pub(crate) fn new(function: &Function, cfg: &Cfg) -> Self {
        Self::within(function, cfg, usize::MAX, |_| 0).liveness
    }

    /// Explores the registers in the order of their `rank`, the lowest first. A register is given
    /// up if it reaches the end of a block where `limit` others are live.
    pub(crate) fn within(
        function: &Function,
        cfg: &Cfg,
        limit: usize,
        rank: impl Fn(Reg) -> u64,
    ) -> LimitedLiveness {
        let UsesAndDefs { mut uses, mut defs } = UsesAndDefs::new(function, cfg);
        uses.sort_unstable_by_key(|&mention| (rank(mention.reg), mention));
        defs.sort_unstable();

        let mut explorer = Explorer::new(cfg, limit);
        for uses_of_reg in uses.chunk_by(|a, b| a.reg == b.reg) {
            let reg = uses_of_reg[0].reg;
            let first = defs.partition_point(|def| def.reg < reg);
            let end = defs.partition_point(|def| def.reg <= reg);
            explorer.explore(reg, uses_of_reg, &defs[first..end]);
        }

        LimitedLiveness {
            liveness: Self {
                live_out: explorer.live_out,
            },
            given_up: explorer.given_up,
        }
    }
}

/// A virtual register, and a block that uses or defines it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Mention {
    reg: Reg,
    block: Block,
}

/// The sets `uses` and `defs` of all reachable blocks.
struct UsesAndDefs {
    /// Only the upward-exposed uses: those that come before any definition in their block.
    uses: Vec<Mention>,
    defs: Vec<Mention>,
}

impl UsesAndDefs {
    fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut uses = Vec::new();
        let mut defs = Vec::new();
        let mut last_mentioned_in = vec![None; function.reg_count()];
        let mut last_defined_in = vec![None; function.reg_count()];

        for &block in cfg.reverse_postorder() {
            for inst in &function.blocks[block].insts {
                for reg in inst.uses().virtuals() {
                    if last_mentioned_in[reg.index()] != Some(block) {
                        uses.push(Mention { reg, block });
                    }
                    last_mentioned_in[reg.index()] = Some(block);
                }

                for reg in inst.defs().virtuals() {
                    if last_defined_in[reg.index()] != Some(block) {
                        defs.push(Mention { reg, block });
                    }
                    last_defined_in[reg.index()] = Some(block);
                    last_mentioned_in[reg.index()] = Some(block);
                }
            }
        }
        Self { uses, defs }
    }
}

struct Explorer<'a> {
    cfg: &'a Cfg,
    /// The most registers that may be live at the end of a block.
    limit: usize,
    live_out: SecondaryMap<Block, Vec<Reg>>,
    given_up: Vec<Reg>,
    // A mark on a block names the register that it is about, so marks never need clearing.
    defines: SecondaryMap<Block, Option<Reg>>,
    visited: SecondaryMap<Block, Option<Reg>>,
    /// Blocks at whose start the register is live.
    worklist: Vec<Block>,
}

impl<'a> Explorer<'a> {
    fn new(cfg: &'a Cfg, limit: usize) -> Self {
        Self {
            cfg,
            limit,
            live_out: SecondaryMap::new(),
            given_up: Vec::new(),
            defines: SecondaryMap::new(),
            visited: SecondaryMap::new(),
            worklist: Vec::new(),
        }
    }

    /// Adds `reg` to `live_out` on every path from one of its `defs` to one of its `uses`.
    fn explore(&mut self, reg: Reg, uses: &[Mention], defs: &[Mention]) {
        for def in defs {
            self.defines[def.block] = Some(reg);
        }
        self.worklist.clear();
        self.worklist.extend(uses.iter().map(|used| used.block));

        while let Some(block) = self.worklist.pop() {
            if self.visited[block] == Some(reg) {
                continue;
            }
            self.visited[block] = Some(reg);

            for &predecessor in self.cfg.predecessors(block) {
                let live_out = &mut self.live_out[predecessor];
                if live_out.last() == Some(&reg) || !self.cfg.is_reachable(predecessor) {
                    continue;
                }
                if live_out.len() >= self.limit {
                    self.given_up.push(reg);
                    return;
                }

                live_out.push(reg);
                if self.defines[predecessor] != Some(reg) {
                    self.worklist.push(predecessor);
                }
            }
        }
    }
}

/// The virtual registers that are live at one point of a backward walk through a block.
///
/// It is a sparse set (Briggs and Torczon, 1993): adding, removing and clearing take constant time.
pub struct LiveSet {
    members: Vec<Reg>,
    /// Where each member stands in `members`. The entries of other registers mean nothing.
    positions: Vec<u32>,
}

impl LiveSet {
    pub fn new(function: &Function) -> Self {
        Self {
            members: Vec::new(),
            positions: vec![0; function.reg_count()],
        }
    }

    /// Makes the virtual registers among `regs` the only members.
    pub fn reset(&mut self, regs: impl IntoIterator<Item = Reg>) {
        self.members.clear();
        for reg in regs {
            self.insert(reg);
        }
    }

    /// Goes from what is live after `inst` to what is live before it.
    pub fn step_back(&mut self, inst: &Inst) {
        for reg in inst.defs().virtuals() {
            self.remove(reg);
        }
        for reg in inst.uses().virtuals() {
            self.insert(reg);
        }
    }

    pub fn members(&self) -> &[Reg] {
        &self.members
    }

    pub fn contains(&self, reg: Reg) -> bool {
        let position = self.positions[reg.index()] as usize;
        self.members.get(position) == Some(&reg)
    }

    fn insert(&mut self, reg: Reg) {
        if reg.is_virtual() && !self.contains(reg) {
            self.positions[reg.index()] = self.members.len() as u32;
            self.members.push(reg);
        }
    }

    pub(crate) fn remove(&mut self, reg: Reg) {
        if !self.contains(reg) {
            return;
        }

        let position = self.positions[reg.index()];
        self.members.swap_remove(position as usize);
        if let Some(moved) = self.members.get(position as usize) {
            self.positions[moved.index()] = position;
        }
    }
}

/// The physical registers that are live before `inst`.
pub(crate) fn physical_live_before(inst: &Inst, live_after: RegSet) -> RegSet {
    inst.uses().physical | (live_after - inst.defs().physical)
}

/// The physical registers that are live at the end of each block, by the worklist algorithm.
pub(crate) fn physical_live_out(function: &Function) -> SecondaryMap<Block, RegSet> {
    let mut defs = SecondaryMap::<Block, RegSet>::new();
    let mut live_in = SecondaryMap::<Block, RegSet>::new();
    for (block, code) in &function.blocks {
        for inst in code.insts.iter().rev() {
            defs[block] |= inst.defs().physical;
            live_in[block] = physical_live_before(inst, live_in[block]);
        }
    }

    // A block comes back only when its set has grown, so at most once for each register.
    let cfg = function.cfg();
    let mut live_out = SecondaryMap::<Block, RegSet>::new();
    let mut worklist = cfg.reverse_postorder().to_vec();
    while let Some(block) = worklist.pop() {
        let needed = live_in[block];
        for &predecessor in cfg.predecessors(block) {
            live_out[predecessor] |= needed;

            let newly_live = needed - defs[predecessor] - live_in[predecessor];
            if !newly_live.is_empty() {
                live_in[predecessor] |= newly_live;
                worklist.push(predecessor);
            }
        }
    }
    live_out
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::testing::{name_list, parse};
    use crate::doc_examples;

    #[test]
    fn the_example_is_true() {
        doc_examples::check(file!(), |text| {
            let function = parse(text);
            let liveness = Liveness::new(&function, &function.cfg());

            let mut lines = String::new();
            for block in function.blocks.keys() {
                let live = name_list(&function, liveness.live_out[block].iter().copied());
                lines += &format!("live_out({block}) = {{{live}}}\n");
            }
            lines
        });
    }

    #[test]
    fn a_physical_register_is_live_round_a_loop_but_not_above_its_definition() {
        let function = parse(
            "B0:
                j B1
            B1:
                li a0, 0
                j B2
            B2:
                add a0, a0, a1
                blt a0, a2, B2 else B3
            B3:
                ret {a0}",
        );

        let live_out = physical_live_out(&function);
        let names = |block| name_list(&function, (live_out[block] & RegSet::ALLOCATABLE).iter());
        let names: Vec<_> = function.blocks.keys().map(names).collect();
        assert_eq!(names, ["a1, a2", "a0, a1, a2", "a0, a1, a2", ""]);
    }
}
