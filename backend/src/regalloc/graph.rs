//! The interference graph.
//!
//! A register that an instruction writes interferes with all that is live after it, except with the source of a
//! move (Chaitin). Only virtual registers are nodes: a conflict with a physical register is a bit in the node's mask.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::liveness::{LiveSet, Liveness};
use crate::Checkpoint;
use crate::analysis::Cfg;
use crate::machine::{Class, Function, Imm, Inst, Reg, RegSet};

/// Up to this many registers, the edges are a triangular bit matrix of at most 1 MB.
const MOST_IN_MATRIX: usize = 4096;

/// Its tables have an entry for each register, though a physical one's stays empty.
#[derive(Clone)]
pub struct Interference {
    pub neighbours: Vec<Vec<Reg>>,
    /// The physical registers that each node may still be given.
    pub colours: Vec<RegSet>,
    /// Whether the register is virtual and some instruction names it.
    pub(super) is_node: Vec<bool>,
    /// The most frequent first.
    pub moves: Vec<Move>,
    edges: Edges,
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub to: Reg,
    pub from: Reg,
    pub(super) frequency: u64,
    pub(super) may_coalesce: bool,
}

#[derive(Clone)]
enum Edges {
    Matrix(FixedBitSet),
    /// The matrix's words that are not zero. Neighbours have close numbers, so this mostly stays in the cache.
    Hashed(FxHashMap<usize, u64>),
}

fn edge_index(a: Reg, b: Reg) -> usize {
    let (low, high) = (a.min(b).index(), a.max(b).index());
    high * (high - 1) / 2 + low
}

/// Whether it is a move between registers that the allocator is concerned with.
pub(super) fn is_copy(inst: &Inst) -> bool {
    inst.op.is_move()
        && [inst.rd, inst.rs1]
            .iter()
            .all(|reg| reg.is_virtual() || RegSet::ALLOCATABLE.contains(*reg))
}

impl Interference {
    pub(super) fn build(
        function: &Function,
        cfg: &Cfg,
        liveness: &Liveness,
        checkpoint: Checkpoint<'_>,
    ) -> Self {
        let count = function.reg_count();
        let mut graph = Self {
            neighbours: vec![Vec::new(); count],
            colours: vec![RegSet::EMPTY; count],
            is_node: vec![false; count],
            moves: Vec::new(),
            edges: if count <= MOST_IN_MATRIX {
                Edges::Matrix(FixedBitSet::with_capacity(count * count / 2))
            } else {
                Edges::Hashed(FxHashMap::default())
            },
        };
        let mut classes = vec![Class::Int; count];
        for reg in function.virtual_regs() {
            classes[reg.index()] = Class::of(function[reg].ty);
            graph.colours[reg.index()] =
                RegSet::ALLOCATABLE & RegSet::of_class(classes[reg.index()]);
        }

        let mut live = LiveSet::new(function);
        for &id in cfg.reverse_postorder().iter().rev() {
            let block = &function.blocks[id];
            live.reset(liveness.live_out[id].iter().copied());
            let mut live_physical = RegSet::EMPTY;
            for (index, inst) in block.insts.iter().enumerate().rev() {
                if index % 1024 == 0 {
                    checkpoint();
                }
                let source = if is_copy(inst) { inst.rs1 } else { Reg::ZERO };
                if is_copy(inst)
                    && inst.rd != source
                    && (inst.rd.is_virtual() || source.is_virtual())
                {
                    let may_coalesce = inst.imm != Imm::Split;
                    graph.moves.push(Move {
                        to: inst.rd,
                        from: source,
                        frequency: block.frequency(),
                        may_coalesce,
                    });
                }
                let others = live
                    .members()
                    .iter()
                    .copied()
                    .filter(|other| *other != inst.rd && *other != source);
                if inst.rd.is_virtual() {
                    graph.forbid(inst.rd, live_physical - RegSet::of(source));
                    for other in
                        others.filter(|other| classes[other.index()] == classes[inst.rd.index()])
                    {
                        graph.connect(inst.rd, other);
                    }
                } else if !inst.writes().is_empty() {
                    others.for_each(|other| graph.forbid(other, inst.writes()));
                }
                live_physical = (live_physical - inst.writes()) | inst.reads();
                live.step_back(inst);
                for reg in [inst.rd, inst.rs1, inst.rs2] {
                    graph.is_node[reg.index()] = reg.is_virtual();
                }
            }
        }
        graph.moves.reverse();
        graph
            .moves
            .sort_by_key(|it| std::cmp::Reverse(it.frequency));
        graph
    }

    pub(super) fn forbid(&mut self, node: Reg, regs: RegSet) {
        self.colours[node.index()] = self.colours[node.index()] - regs;
    }

    pub(super) fn interferes(&self, a: Reg, b: Reg) -> bool {
        let index = edge_index(a, b);
        match &self.edges {
            Edges::Matrix(bits) => bits.contains(index),
            Edges::Hashed(words) => words
                .get(&(index / 64))
                .is_some_and(|word| word & (1 << (index % 64)) != 0),
        }
    }

    /// Returns whether the edge is new.
    pub(super) fn connect(&mut self, a: Reg, b: Reg) -> bool {
        let index = edge_index(a, b);
        let is_new = match &mut self.edges {
            Edges::Matrix(bits) => !bits.put(index),
            Edges::Hashed(words) => {
                let (word, bit) = (words.entry(index / 64).or_default(), 1 << (index % 64));
                std::mem::replace(word, *word | bit) & bit == 0
            }
        };
        if is_new {
            self.neighbours[a.index()].push(b);
            self.neighbours[b.index()].push(a);
        }
        is_new
    }

    pub fn nodes(&self) -> impl Iterator<Item = Reg> {
        (0..self.is_node.len())
            .filter(|index| self.is_node[*index])
            .map(Reg::new)
    }
}
