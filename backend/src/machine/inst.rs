//! One machine instruction, and the registers that it uses and defines.
//!
//! Every instruction has the same fields, named as in the RISC-V manual. A register operand that
//! it does not have is `zero`:
//!
//! | instruction       | `rd`   | `rs1` | `rs2`  | `imm`    |
//! | ----------------- | ------ | ----- | ------ | -------- |
//! | `add a0, a1, a2`  | `a0`   | `a1`  | `a2`   | `None`   |
//! | `lw a0, 8(a1)`    | `a0`   | `a1`  | `zero` | `Int(8)` |
//! | `sw a0, 8(a1)`    | `zero` | `a1`  | `a0`   | `Int(8)` |

use super::{Format, Opcode, Reg, RegSet, Slot};
use crate::ir::{Block, Global, Origin, Type};

/// The width of the signed immediate in `addi`, a load or a store.
const IMMEDIATE_BITS: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Opcode,
    pub rd: Reg,
    pub rs1: Reg,
    pub rs2: Reg,
    pub imm: Imm,
    pub origin: Origin,
    /// What `rd`, `rs1` and `rs2` were before allocation, so that a listing can name variables.
    pub virtuals: [Reg; 3],
}

/// The operand that is not a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Imm {
    None,
    Int(i64),
    /// An offset from a slot. `rs1` is `sp`.
    Slot(Slot, i32),
    /// An offset from a symbol. In a `lui` it stands for the upper part of that address, and beside
    /// an `rs1` for the lower part.
    Global(Global, i32),
    /// A position in [`Function::tables`](super::Function::tables).
    Table(u32),
    /// The number of the source line.
    Line,
    /// For a call or a way out of the function: the direct callee, and the registers that carry
    /// arguments or results. For `asm.in` and `asm.out`: the registers that are read or changed.
    Passes(Option<Global>, RegSet),
    /// Where a branch or a jump leads, once the blocks are laid out.
    Label(Block),
    /// Marks a move that splits a live range on purpose. It must not be coalesced.
    Split,
    /// A line of inline assembly: the global that has the line for its name, and the most
    /// instructions that the line may become.
    Text(Global, u32),
}

/// The registers that an instruction uses, or those that it defines.
#[derive(Clone, Copy)]
pub(crate) struct Registers {
    /// The physical ones, whether the instruction names them or not.
    pub(crate) physical: RegSet,
    /// A virtual register is always one of these operands.
    operands: [Reg; 2],
}

impl Registers {
    /// The virtual ones, in the order of the operands.
    pub(crate) fn virtuals(self) -> impl Iterator<Item = Reg> {
        self.operands.into_iter().filter(|reg| reg.is_virtual())
    }
}

impl Inst {
    pub fn new(op: Opcode, [rd, rs1, rs2]: [Reg; 3], imm: Imm, origin: Origin) -> Self {
        Self {
            op,
            rd,
            rs1,
            rs2,
            imm,
            origin,
            virtuals: [Reg::ZERO; 3],
        }
    }

    /// An instruction without register operands.
    pub fn bare(op: Opcode, imm: Imm, origin: Origin) -> Self {
        Self::new(op, [Reg::ZERO; 3], imm, origin)
    }

    pub fn copy(ty: Type, to: Reg, from: Reg, origin: Origin) -> Self {
        let op = match ty {
            Type::F32 => Opcode::FmvS,
            Type::F64 => Opcode::FmvD,
            Type::I32 | Type::I64 => Opcode::Mv,
        };
        Self::new(op, [to, from, Reg::ZERO], Imm::None, origin)
    }

    pub(crate) fn load(ty: Type, to: Reg, slot: Slot, origin: Origin) -> Self {
        let operands = [to, Reg::SP, Reg::ZERO];
        Self::new(Opcode::load(ty), operands, Imm::Slot(slot, 0), origin)
    }

    pub(crate) fn store(ty: Type, from: Reg, slot: Slot, origin: Origin) -> Self {
        let operands = [Reg::ZERO, Reg::SP, from];
        Self::new(Opcode::store(ty), operands, Imm::Slot(slot, 0), origin)
    }

    /// The registers that it reads. A call reads its arguments, and `ret` the results.
    pub(crate) fn uses(&self) -> Registers {
        let physical = match self.imm {
            Imm::Passes(..) if self.op == Opcode::AsmOut => RegSet::EMPTY,
            Imm::Passes(_, passed) => passed | RegSet::of(self.rs1),
            Imm::Global(..) if self.op.format() == Format::Load => {
                RegSet::of(self.rs1) - RegSet::of(Reg::ZERO)
            }
            _ => RegSet::of(self.rs1) | RegSet::of(self.rs2),
        };
        Registers {
            physical,
            operands: [self.rs1, self.rs2],
        }
    }

    /// The registers that it may change. A call may change every caller-saved register.
    pub(crate) fn defs(&self) -> Registers {
        let physical = if self.op.is_call() {
            RegSet::CALLER_SAVED
        } else if let (Opcode::AsmOut, Imm::Passes(_, changed)) = (self.op, self.imm) {
            changed
        } else {
            let temporary = self.address_temporary().unwrap_or(Reg::ZERO);
            (RegSet::of(self.rd) | RegSet::of(temporary)) - RegSet::of(Reg::ZERO)
        };
        Registers {
            physical,
            operands: [self.rd, Reg::ZERO],
        }
    }

    /// `rd`, `rs1` and `rs2`.
    pub(crate) fn operands(&self) -> [Reg; 3] {
        [self.rd, self.rs1, self.rs2]
    }

    pub(crate) fn rename_operands(&mut self, new_name: impl Fn(Reg) -> Reg) {
        self.rd = new_name(self.rd);
        self.rs1 = new_name(self.rs1);
        self.rs2 = new_name(self.rs2);
    }

    /// Whether the register is one of its operands.
    pub fn names(&self, reg: Reg) -> bool {
        self.operands().contains(&reg)
    }

    /// Its immediate, if that is a plain number.
    pub(crate) fn number(&self) -> Option<i64> {
        match self.imm {
            Imm::Int(value) => Some(value),
            _ => None,
        }
    }

    /// The slot that it loads, stores, or takes the address of.
    pub(crate) fn slot(&self) -> Option<Slot> {
        match self.imm {
            Imm::Slot(slot, _) => Some(slot),
            _ => None,
        }
    }

    /// For a load or a store that names a symbol, the register in which the assembler builds the
    /// address: `t0` in `sw a0, counter, t0`. It is kept in an operand that is otherwise free.
    ///
    /// - An integer load needs none but its own `rd`.
    /// - A float load has it in `rs2`.
    /// - A store has it in `rd`.
    pub(crate) fn address_temporary(&self) -> Option<Reg> {
        match (self.imm, self.op.format()) {
            _ if self.rs1 != Reg::ZERO => None,
            (Imm::Global(..), Format::Load) if self.rs2 != Reg::ZERO => Some(self.rs2),
            (Imm::Global(..), Format::Load | Format::Store) => Some(self.rd),
            _ => None,
        }
    }

    /// Whether it gives the same value wherever it stands, and reads no allocatable register.
    pub(crate) fn is_constant(&self) -> bool {
        match self.imm {
            Imm::Slot(..) => self.op == Opcode::Addi,
            Imm::Line => false,
            _ => self.op.is_pure() && self.rs1 == Reg::ZERO && self.rs2 == Reg::ZERO,
        }
    }

    /// Whether it moves a register to itself.
    pub(crate) fn is_useless_move(&self) -> bool {
        self.op.is_move() && self.rd == self.rs1
    }

    /// Whether it is a return or a tail call.
    pub(crate) fn leaves_function(&self) -> bool {
        !self.op.is_call() && !self.op.is_asm() && matches!(self.imm, Imm::Passes(..))
    }

    /// An upper bound on the number of real instructions that the assembler makes of it.
    pub(crate) fn most_words(&self) -> u32 {
        match self.imm {
            Imm::Int(value) if self.op == Opcode::Li => most_words_of_li(value),
            Imm::Text(_, words) => words,
            Imm::Table(_) if self.op == Opcode::Jr => 1,
            Imm::Global(..) | Imm::Table(_) | Imm::Line | Imm::Passes(Some(_), _) => 2,
            _ if self.op == Opcode::Jump => 2,
            _ => 1,
        }
    }
}

/// `li` becomes `addi`, `lui` or both for a 32-bit number, and a longer sequence for a wider one.
fn most_words_of_li(value: i64) -> u32 {
    let needs_only_lui = value.trailing_zeros() >= IMMEDIATE_BITS;
    match i32::try_from(value) {
        Ok(_) if fits_immediate(value) || needs_only_lui => 1,
        Ok(_) => 2,
        Err(_) => 8,
    }
}

/// Whether an instruction's 12-bit field can hold `value`.
pub(crate) fn fits_immediate(value: i64) -> bool {
    let limit = 1 << (IMMEDIATE_BITS - 1);
    (-limit..limit).contains(&value)
}

/// Splits a number into a multiple of 4096 and a rest that fits an immediate: 7000 is 8192 − 1192.
pub(crate) fn split_immediate(value: i64) -> (i64, i64) {
    let upper_bits = i64::BITS - IMMEDIATE_BITS;
    let low = (value << upper_bits) >> upper_bits;
    (value.wrapping_sub(low), low)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::testing::parse;

    fn inst(text: &str) -> Inst {
        *parse(&format!("B0:\n{text}")).insts().next().unwrap()
    }

    #[test]
    fn a_store_uses_both_its_registers_and_defines_none() {
        let store = inst("sw %value, 8(a1)");
        assert_eq!(store.uses().physical, RegSet::of(store.rs1));
        assert!(store.uses().virtuals().eq([store.rs2]));
        assert!(store.defs().physical.is_empty());
        assert_eq!(store.defs().virtuals().count(), 0);
    }

    #[test]
    fn a_call_uses_its_arguments_and_defines_the_caller_saved_registers() {
        let call = inst("call g {a0, fa0}");
        let arguments = call.uses().physical & RegSet::ALLOCATABLE;
        assert!(arguments.iter().map(Reg::name).eq(["a0", "fa0"]));
        assert_eq!(call.defs().physical, RegSet::CALLER_SAVED);
    }

    #[test]
    fn the_low_part_of_a_number_is_signed() {
        assert_eq!(split_immediate(2047), (0, 2047));
        assert_eq!(split_immediate(2048), (4096, -2048));
        assert_eq!(split_immediate(7000), (8192, -1192));
    }
}
