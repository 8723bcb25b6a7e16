//! Finds the instruction that defines a register, in code that is not in SSA form.
//!
//! A register with one definition and one use is a *link* between those two instructions. Nothing
//! else sees its value. So a stage may change both instructions where they stand, as long as the
//! second gives the same result.

use crate::analysis::Dominators;
use crate::machine::{Block, Function, Imm, Inst, Opcode, Reg};

/// Where an instruction stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub(crate) block: Block,
    pub(crate) index: usize,
}

impl Position {
    pub(crate) fn all(function: &Function) -> Vec<Self> {
        let blocks = function.blocks.iter();
        blocks
            .flat_map(|(block, code)| (0..code.insts.len()).map(move |index| Self { block, index }))
            .collect()
    }

    /// Whether every path to `other` passes this position.
    pub(crate) fn dominates(self, other: Self, dominators: &Dominators) -> bool {
        if self.block == other.block {
            self.index <= other.index
        } else {
            dominators.dominates(self.block, other.block)
        }
    }
}

impl std::ops::Index<Position> for Function {
    type Output = Inst;

    fn index(&self, position: Position) -> &Inst {
        &self.blocks[position.block].insts[position.index]
    }
}

impl std::ops::IndexMut<Position> for Function {
    fn index_mut(&mut self, position: Position) -> &mut Inst {
        &mut self.blocks[position.block].insts[position.index]
    }
}

/// It stays true while instructions are changed in place, and read no register that they did not.
pub(crate) struct Links {
    /// For each virtual register that is defined once, where.
    definitions: Vec<Option<Position>>,
    use_counts: Vec<u32>,
}

impl Links {
    pub(crate) fn new(function: &Function) -> Self {
        let def_counts = function.def_counts();
        let mut definitions = vec![None; function.reg_count()];

        for (block, code) in &function.blocks {
            for (index, inst) in code.insts.iter().enumerate() {
                if inst.rd.is_virtual() && def_counts[inst.rd.index()] == 1 {
                    definitions[inst.rd.index()] = Some(Position { block, index });
                }
            }
        }

        Self {
            definitions,
            use_counts: function.use_counts(),
        }
    }

    /// The only definition of `reg`.
    pub(crate) fn definition(&self, reg: Reg) -> Option<Position> {
        self.definitions[reg.index()]
    }

    /// The definition of `reg`, if that register is a link.
    pub(crate) fn link(&self, reg: Reg) -> Option<Position> {
        self.definition(reg).filter(|_| self.is_used_once(reg))
    }

    pub(crate) fn is_used_once(&self, reg: Reg) -> bool {
        self.use_counts[reg.index()] == 1
    }

    /// The number that `reg` always holds.
    pub(crate) fn constant(&self, function: &Function, reg: Reg) -> Option<i64> {
        let def = &function[self.definition(reg)?];
        def.number().filter(|_| def.op == Opcode::Li)
    }

    /// The constant with which an `and` or an `andi` masks `rs1`.
    pub(crate) fn mask(&self, function: &Function, inst: &Inst) -> Option<i64> {
        match inst.op {
            Opcode::Andi => inst.number(),
            Opcode::And => self.constant(function, inst.rs2),
            _ => None,
        }
    }
}

/// Makes an instruction compute `rd = rs1 op value`.
pub(super) fn set_immediate(inst: &mut Inst, op: Opcode, value: i64) {
    inst.op = op;
    inst.rs2 = Reg::ZERO;
    inst.imm = Imm::Int(value);
}

/// Makes an instruction copy `rs1`.
pub(super) fn set_move(inst: &mut Inst) {
    inst.op = Opcode::Mv;
    inst.rs2 = Reg::ZERO;
    inst.imm = Imm::None;
}

/// Notes that a link now carries another value, which may fill the register and is no variable's.
pub(super) fn repurpose(function: &mut Function, link: Reg) {
    function[link].ty = function.word();
    function[link].variable = None;
}

/// The `n` for which `mask` is `n` ones at the low end, and zeros above them.
pub(super) fn low_ones(mask: i64) -> Option<i64> {
    let is_low_mask = mask > 0 && mask & mask.wrapping_add(1) == 0;
    is_low_mask.then(|| mask.count_ones().into())
}
