//! The interference graph, and Appel's `Build`.
//!
//! A register that an instruction writes interferes with every register that is live after it. The
//! source of a move is an exception, since both hold the same value (Chaitin).
//!
//! Only virtual registers are nodes. Interference with a physical register takes that register out
//! of the node's set of colours. Below, the colours are shown only for `a0`, `a1` and `s0`.
//!
//! ```before
//! B0:
//!     mv      %x, a0
//!     mv      %y, a1
//!     mv      %copy, %y
//!     add     %z, %copy, %y
//!     mv      a0, %z
//!     call    g {a0}
//!     mv      a0, %x
//!     ret     {a0}
//! ```
//! ```after
//! %x interferes with {%z, %copy, %y} and may get {s0}
//! %y interferes with {%x} and may get {s0, a0, a1}
//! %copy interferes with {%x} and may get {s0, a0, a1}
//! %z interferes with {%x} and may get {s0, a0, a1}
//! ```

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::Checkpoint;
use crate::analysis::Cfg;
use crate::machine::liveness::{LiveSet, Liveness, physical_live_before};
use crate::machine::{Class, Function, Imm, Inst, Reg, RegSet};

/// Up to this many registers, the edges are a triangular bit matrix of at most 1 MB.
const MOST_IN_MATRIX: usize = 4096;
const INSTRUCTIONS_PER_CHECKPOINT: usize = 1024;

/// Its tables have an entry for each register, though that of a physical one stays empty.
#[derive(Clone)]
pub struct Interference {
    /// Appel's `adjList`.
    pub neighbours: Vec<Vec<Reg>>,
    /// The physical registers that each node may still be given.
    pub colours: Vec<RegSet>,
    /// Whether the register is virtual and some instruction names it.
    is_node: Vec<bool>,
    /// The most frequent first.
    pub moves: Vec<Move>,
    /// Appel's `adjSet`.
    edges: EdgeSet,
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub to: Reg,
    pub from: Reg,
    pub(super) frequency: u64,
    /// False for a move that splits a live range on purpose.
    pub(super) may_coalesce: bool,
}

impl Interference {
    pub(super) fn build(
        function: &Function,
        cfg: &Cfg,
        liveness: &Liveness,
        checkpoint: Checkpoint<'_>,
    ) -> Self {
        let mut builder = Builder::new(function);

        for &block in cfg.reverse_postorder().iter().rev() {
            let code = &function.blocks[block];
            builder.live.reset(liveness.live_out[block].iter().copied());
            builder.live_physical = RegSet::EMPTY;

            for (index, inst) in code.insts.iter().enumerate().rev() {
                if index % INSTRUCTIONS_PER_CHECKPOINT == 0 {
                    checkpoint();
                }
                builder.add_move(inst, code.frequency());
                builder.add_interferences(inst);
                builder.step_back(inst);
            }
        }

        // Moves of equal frequency stay in the order of the program.
        let mut graph = builder.graph;
        graph.moves.reverse();
        graph.moves.sort_by_key(|copy| Reverse(copy.frequency));
        graph
    }

    pub fn nodes(&self) -> impl Iterator<Item = Reg> {
        let regs = (0..self.is_node.len()).map(Reg::new);
        regs.filter(|&reg| self.is_node(reg))
    }

    pub(super) fn is_node(&self, reg: Reg) -> bool {
        self.is_node[reg.index()]
    }

    pub(super) fn interferes(&self, a: Reg, b: Reg) -> bool {
        self.edges.contains(a, b)
    }

    /// Returns whether the edge is new.
    pub(super) fn add_edge(&mut self, a: Reg, b: Reg) -> bool {
        let is_new = self.edges.insert(a, b);
        if is_new {
            self.neighbours[a.index()].push(b);
            self.neighbours[b.index()].push(a);
        }
        is_new
    }

    /// Makes `node` interfere with the physical registers `regs`.
    pub(super) fn forbid(&mut self, node: Reg, regs: RegSet) {
        self.colours[node.index()] -= regs;
    }
}

/// Whether it is a move between registers that the allocator hands out, unlike `zero` or `sp`.
pub(super) fn is_copy(inst: &Inst) -> bool {
    let is_allocatable = |reg: Reg| reg.is_virtual() || RegSet::ALLOCATABLE.contains(reg);
    inst.op.is_move() && is_allocatable(inst.rd) && is_allocatable(inst.rs1)
}

/// The state of the backward walk that builds the graph.
struct Builder {
    graph: Interference,
    /// The class of each virtual register. Registers of different classes never interfere.
    classes: Vec<Class>,
    /// The virtual registers that are live after the current instruction.
    live: LiveSet,
    /// The physical ones.
    live_physical: RegSet,
}

impl Builder {
    fn new(function: &Function) -> Self {
        let mut available = RegSet::ALLOCATABLE;
        if function.has_frame_pointer {
            available -= RegSet::of(Reg::FP);
        }

        let count = function.reg_count();
        let mut classes = vec![Class::Int; count];
        let mut colours = vec![RegSet::EMPTY; count];
        for reg in function.virtual_regs() {
            let class = Class::of(function[reg].ty);
            classes[reg.index()] = class;
            colours[reg.index()] = available & RegSet::of_class(class);
        }

        Self {
            graph: Interference {
                neighbours: vec![Vec::new(); count],
                colours,
                is_node: vec![false; count],
                moves: Vec::new(),
                edges: EdgeSet::new(count),
            },
            classes,
            live: LiveSet::new(function),
            live_physical: RegSet::EMPTY,
        }
    }

    /// Lists `inst` if it is a move that a good choice of registers could remove.
    fn add_move(&mut self, inst: &Inst, frequency: u64) {
        let has_virtual_end = inst.rd.is_virtual() || inst.rs1.is_virtual();
        if is_copy(inst) && inst.rd != inst.rs1 && has_virtual_end {
            self.graph.moves.push(Move {
                to: inst.rd,
                from: inst.rs1,
                frequency,
                may_coalesce: inst.imm != Imm::Split,
            });
        }
    }

    /// Makes what `inst` defines interfere with what is live after it.
    fn add_interferences(&mut self, inst: &Inst) {
        let source = if is_copy(inst) { inst.rs1 } else { Reg::ZERO };
        let live = self.live.members().iter().copied();
        let others = live.filter(|&other| other != inst.rd && other != source);
        let physical_defs = inst.defs().physical;

        if inst.rd.is_virtual() {
            self.graph
                .forbid(inst.rd, self.live_physical - RegSet::of(source));

            let class = self.classes[inst.rd.index()];
            for other in others {
                if self.classes[other.index()] == class {
                    self.graph.add_edge(inst.rd, other);
                }
            }
        } else if !physical_defs.is_empty() {
            for other in others {
                self.graph.forbid(other, physical_defs);
            }
        }
    }

    /// Makes nodes of the operands of `inst`, and moves to the point before it.
    fn step_back(&mut self, inst: &Inst) {
        for reg in inst.operands() {
            self.graph.is_node[reg.index()] = reg.is_virtual();
        }
        self.live.step_back(inst);
        self.live_physical = physical_live_before(inst, self.live_physical);
    }
}

/// A set of edges that tells in constant time whether it has one.
#[derive(Clone)]
enum EdgeSet {
    /// The lower triangle of the adjacency matrix, row by row.
    Matrix(FixedBitSet),
    /// The matrix's words that are not zero. Neighbours have close numbers, so this mostly stays in
    /// the cache.
    Hashed(FxHashMap<usize, u64>),
}

const WORD_BITS: usize = u64::BITS as usize;

impl EdgeSet {
    fn new(reg_count: usize) -> Self {
        if reg_count <= MOST_IN_MATRIX {
            Self::Matrix(FixedBitSet::with_capacity(reg_count * reg_count / 2))
        } else {
            Self::Hashed(FxHashMap::default())
        }
    }

    /// The number of the edge's bit in the matrix.
    fn index(a: Reg, b: Reg) -> usize {
        let row = a.max(b).index();
        let column = a.min(b).index();
        row * (row - 1) / 2 + column
    }

    fn contains(&self, a: Reg, b: Reg) -> bool {
        let index = Self::index(a, b);
        match self {
            Self::Matrix(bits) => bits.contains(index),
            Self::Hashed(words) => {
                let word = words.get(&(index / WORD_BITS)).unwrap_or(&0);
                word & (1 << (index % WORD_BITS)) != 0
            }
        }
    }

    /// Returns whether the edge is new.
    fn insert(&mut self, a: Reg, b: Reg) -> bool {
        let index = Self::index(a, b);
        match self {
            Self::Matrix(bits) => !bits.put(index),
            Self::Hashed(words) => {
                let word = words.entry(index / WORD_BITS).or_default();
                let bit = 1 << (index % WORD_BITS);
                let is_new = *word & bit == 0;
                *word |= bit;
                is_new
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::testing::{name, name_list, parse};
    use crate::doc_examples;

    #[test]
    fn the_example_is_true() {
        doc_examples::check(file!(), |text| {
            let function = parse(text);
            let cfg = function.cfg();
            let liveness = Liveness::new(&function, &cfg);
            let graph = Interference::build(&function, &cfg, &liveness, &|| ());

            let mut lines = String::new();
            for node in graph.nodes() {
                let neighbours = graph.neighbours[node.index()].iter().copied();
                let colours = graph.colours[node.index()] & RegSet::limited(3);
                lines += &format!(
                    "{} interferes with {{{}}} and may get {{{}}}\n",
                    name(&function, node),
                    name_list(&function, neighbours),
                    name_list(&function, colours.iter()),
                );
            }
            lines
        });
    }

    #[test]
    fn both_kinds_of_edge_set_are_symmetric() {
        let [a, b, c] = [64, 200, 201].map(Reg::new);
        for mut edges in [EdgeSet::new(202), EdgeSet::new(MOST_IN_MATRIX + 1)] {
            assert!(edges.insert(a, b));
            assert!(!edges.insert(b, a));
            assert!(edges.contains(b, a));
            assert!(!edges.contains(a, c));
        }
    }
}
