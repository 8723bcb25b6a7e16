//! Which virtual registers are live at the end of each block.
//!
//! `live_in = uses ∪ (live_out − defs)` and `live_out = ⋃ live_in(successor)`, solved by path exploration: from each
//! use that a block does not itself define, walk up to the definitions. The work equals the size of the answer, and
//! a register can be given up halfway, which the relief of pressure needs. No physical register is live across an
//! edge before allocation.

use cranelift_entity::SecondaryMap;

use crate::analysis::Cfg;
use crate::machine::{Block, Function, Inst, Reg};

#[derive(Clone)]
pub struct Liveness {
    pub live_out: SecondaryMap<Block, Vec<Reg>>,
}

impl Liveness {
    pub(crate) fn new(function: &Function, cfg: &Cfg) -> Self {
        Self::within(function, cfg, usize::MAX, |_| 0).0
    }

    /// Takes the registers in the order of their `rank`, and gives up those that reach the end of a block where
    /// `limit` others are live. It returns these too; what it says of them is incomplete.
    pub(super) fn within(
        function: &Function,
        cfg: &Cfg,
        limit: usize,
        rank: impl Fn(Reg) -> u64,
    ) -> (Self, Vec<Reg>) {
        let (mut exposed, mut defs) = (Vec::new(), Vec::new());
        let mut mentioned_in = vec![None; function.reg_count()];
        let mut defined_in = mentioned_in.clone();
        for &block in cfg.reverse_postorder() {
            for inst in &function.blocks[block].insts {
                for reg in [inst.rs1, inst.rs2] {
                    if reg.is_virtual() && mentioned_in[reg.index()].replace(block) != Some(block) {
                        exposed.push((reg, block));
                    }
                }
                mentioned_in[inst.rd.index()] = Some(block);
                if inst.rd.is_virtual() && defined_in[inst.rd.index()].replace(block) != Some(block)
                {
                    defs.push((inst.rd, block));
                }
            }
        }
        exposed.sort_unstable_by_key(|&(reg, block)| (rank(reg), reg, block));
        defs.sort_unstable();

        let mut live_out = SecondaryMap::<Block, Vec<Reg>>::new();
        // Each block's marks name the register that they are about, so they need no clearing.
        let mut defines = SecondaryMap::<Block, Option<Reg>>::new();
        let (mut visited, mut given_up, mut stack) = (defines.clone(), Vec::new(), Vec::new());
        for uses in exposed.chunk_by(|a, b| a.0 == b.0) {
            let reg = uses[0].0;
            let own_defs = defs[defs.partition_point(|def| def.0 < reg)..]
                .iter()
                .take_while(|def| def.0 == reg);
            own_defs.for_each(|&(_, block)| defines[block] = Some(reg));
            stack.clear();
            stack.extend(uses.iter().map(|&(_, block)| block));
            'walk: while let Some(block) = stack.pop() {
                if visited[block].replace(reg) == Some(reg) {
                    continue;
                }
                for &predecessor in cfg.predecessors(block) {
                    let live = &mut live_out[predecessor];
                    if live.last() == Some(&reg) || !cfg.is_reachable(predecessor) {
                        continue;
                    }
                    if live.len() >= limit {
                        given_up.push(reg);
                        break 'walk;
                    }
                    live.push(reg);
                    if defines[predecessor] != Some(reg) {
                        stack.push(predecessor);
                    }
                }
            }
        }
        (Self { live_out }, given_up)
    }
}

/// The virtual registers that are live at one point of a backward walk. A sparse set, after Briggs and Torczon.
pub struct LiveSet {
    members: Vec<Reg>,
    positions: Vec<u32>,
}

impl LiveSet {
    pub fn new(function: &Function) -> Self {
        Self {
            members: Vec::new(),
            positions: vec![0; function.reg_count()],
        }
    }

    pub fn reset(&mut self, regs: impl IntoIterator<Item = Reg>) {
        self.members.clear();
        regs.into_iter().for_each(|reg| self.insert(reg));
    }

    pub fn members(&self) -> &[Reg] {
        &self.members
    }

    pub fn contains(&self, reg: Reg) -> bool {
        self.members.get(self.positions[reg.index()] as usize) == Some(&reg)
    }

    pub(super) fn insert(&mut self, reg: Reg) {
        if reg.is_virtual() && !self.contains(reg) {
            self.positions[reg.index()] = self.members.len() as u32;
            self.members.push(reg);
        }
    }

    pub(crate) fn remove(&mut self, reg: Reg) {
        if self.contains(reg) {
            let position = self.positions[reg.index()];
            self.members.swap_remove(position as usize);
            if let Some(moved) = self.members.get(position as usize) {
                self.positions[moved.index()] = position;
            }
        }
    }

    /// From what is live after `inst` to what is live before it.
    pub fn step_back(&mut self, inst: &Inst) {
        self.remove(inst.rd);
        self.insert(inst.rs1);
        self.insert(inst.rs2);
    }
}
