//! The machine IR: RISC-V instructions in basic blocks, on virtual registers at first and physical ones at last.
//!
//! On RV64 a register that holds a 32-bit integer, signed or not, always holds it sign-extended.

mod opcode;
mod registers;

use cranelift_entity::{PrimaryMap, entity_impl};
use glassc_hir::Target;
use smallvec::SmallVec;
use smol_str::SmolStr;

pub use self::opcode::{Format, Opcode};
pub use self::registers::{Class, Reg, RegSet};
use crate::analysis::Cfg;
pub use crate::ir::{Block, Global, Origin, Type, Variable};

// These live in `codegen`. They are named here for programs that use their older paths.
pub use crate::codegen::{Code, Entry, compile, prepare};

/// A piece of the frame. The first ones are the IR's slots, in their order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(u32);
entity_impl!(Slot, "slot");

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub name: SmolStr,
    pub target: Target,
    pub virtuals: Vec<Virtual>,
    pub slots: PrimaryMap<Slot, SlotInfo>,
    pub globals: PrimaryMap<Global, crate::ir::GlobalInfo>,
    /// The first is the entry, and nothing jumps to it.
    pub blocks: PrimaryMap<Block, BasicBlock>,
    /// The targets of each jump table.
    pub tables: Vec<Vec<Block>>,
    /// The bytes at the bottom of the frame in which calls take their stack arguments.
    pub outgoing: u64,
    /// Whether `sp` moves in the body, so that `s0` must point to the frame.
    pub has_frame_pointer: bool,
    pub origin: Origin,
    pub inlined: Vec<SmolStr>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Virtual {
    pub ty: Type,
    pub variable: Option<Variable>,
    /// It only carries a spilled value to or from one instruction, so spilling it would free nothing.
    pub is_fleeting: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlotInfo {
    pub size: u64,
    pub align: u64,
    pub role: SlotRole,
    pub variables: SmallVec<[Variable; 1]>,
    /// From `sp` as the function finds it. It is known from the start for an incoming argument.
    pub offset: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotRole {
    Local,
    Spill,
    /// An argument in the caller's frame.
    Incoming,
    /// The argument registers of a variadic function, which it stores beneath the stack arguments.
    Variadic,
    Saved(Reg),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BasicBlock {
    /// The last is a branch, a jump or a way out of the function; no other is.
    pub insts: Vec<Inst>,
    /// For a branch, the block that it goes to when taken comes first.
    pub successors: SmallVec<[Block; 2]>,
    /// How many loops contain it.
    pub depth: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Opcode,
    pub rd: Reg,
    pub rs1: Reg,
    pub rs2: Reg,
    pub imm: Imm,
    pub origin: Origin,
    /// What `rd`, `rs1` and `rs2` were before allocation, so that a listing can name their variables.
    pub virtuals: [Reg; 3],
}

/// The operand that is not a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Imm {
    None,
    Int(i64),
    /// An offset from a slot. `rs1` is `sp`.
    Slot(Slot, i32),
    Global(Global, i32),
    /// A position in [`Function::tables`].
    Table(u32),
    /// The number of the source line.
    Line,
    /// For a call or a way out of the function: the direct callee, and the registers that carry values there.
    Passes(Option<Global>, RegSet),
    /// Once the blocks are laid out, where a branch or a jump leads.
    Label(Block),
    /// On a move that splits a live range on purpose: it is not to be coalesced.
    Split,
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
        Self::new(
            Opcode::load(ty),
            [to, Reg::SP, Reg::ZERO],
            Imm::Slot(slot, 0),
            origin,
        )
    }

    pub(crate) fn store(ty: Type, from: Reg, slot: Slot, origin: Origin) -> Self {
        Self::new(
            Opcode::store(ty),
            [Reg::ZERO, Reg::SP, from],
            Imm::Slot(slot, 0),
            origin,
        )
    }

    /// Whether the register is one of its operands.
    pub fn names(&self, reg: Reg) -> bool {
        [self.rd, self.rs1, self.rs2].contains(&reg)
    }

    /// The physical registers that it reads, named or not.
    pub(crate) fn reads(&self) -> RegSet {
        match self.imm {
            Imm::Passes(_, passed) => passed | RegSet::of(self.rs1),
            Imm::Global(..) if self.op.format() == Format::Load => RegSet::EMPTY,
            _ => RegSet::of(self.rs1) | RegSet::of(self.rs2),
        }
    }

    /// For a load or a store that names a symbol, the register in which the assembler builds the address. It is the
    /// `rd` of a store or of an integer load, and the `rs2` of a float load.
    pub(crate) fn address_temporary(&self) -> Option<Reg> {
        match (self.imm, self.op.format()) {
            (Imm::Global(..), Format::Load) if self.rs2 != Reg::ZERO => Some(self.rs2),
            (Imm::Global(..), Format::Load | Format::Store) => Some(self.rd),
            _ => None,
        }
    }

    /// The physical registers that it may change.
    pub(crate) fn writes(&self) -> RegSet {
        if self.op.is_call() {
            return RegSet::CALLER_SAVED;
        }
        (RegSet::of(self.rd) | RegSet::of(self.address_temporary().unwrap_or(Reg::ZERO)))
            - RegSet::of(Reg::ZERO)
    }

    /// Whether it gives the same value wherever it stands, and reads no allocatable register.
    pub(crate) fn is_constant(&self) -> bool {
        match self.imm {
            Imm::Slot(..) => self.op == Opcode::Addi,
            Imm::Line => false,
            _ => self.op.is_pure() && self.rs1 == Reg::ZERO && self.rs2 == Reg::ZERO,
        }
    }

    /// At least the number of real instructions that the assembler makes of it.
    pub(crate) fn most_words(&self) -> u32 {
        match self.imm {
            Imm::Int(value) if self.op == Opcode::Li => match i32::try_from(value) {
                Ok(_) if fits_immediate(value) || value & 0xfff == 0 => 1,
                Ok(_) => 2,
                Err(_) => 8,
            },
            Imm::Table(_) if self.op == Opcode::Jr => 1,
            Imm::Global(..) | Imm::Table(_) | Imm::Line | Imm::Passes(Some(_), _) => 2,
            _ => 1 + u32::from(self.op == Opcode::Jump),
        }
    }

    pub(crate) fn leaves_function(&self) -> bool {
        !self.op.is_call() && matches!(self.imm, Imm::Passes(..))
    }
}

impl Opcode {
    pub(crate) fn load(ty: Type) -> Self {
        [Self::Lw, Self::Ld, Self::Flw, Self::Fld][ty as usize]
    }

    pub(crate) fn store(ty: Type) -> Self {
        [Self::Sw, Self::Sd, Self::Fsw, Self::Fsd][ty as usize]
    }
}

impl Class {
    pub fn of(ty: Type) -> Self {
        if ty.is_float() {
            Self::Float
        } else {
            Self::Int
        }
    }
}

impl BasicBlock {
    pub(crate) fn jump_to(target: Block, origin: Origin, depth: u32) -> Self {
        Self {
            insts: vec![Inst::bare(Opcode::J, Imm::None, origin)],
            successors: smallvec::smallvec![target],
            depth,
        }
    }

    /// Replaces the exit.
    pub(crate) fn end_with_jump(&mut self, target: Block) {
        let exit = self.insts.last_mut().expect("a block ends with its exit");
        *exit = Inst::bare(Opcode::J, Imm::None, exit.origin);
        self.successors = smallvec::smallvec![target];
    }

    pub(crate) fn exit(&self) -> &Inst {
        self.insts.last().expect("a block ends with its exit")
    }

    /// A guess at how often it runs in one call.
    pub(crate) fn frequency(&self) -> u64 {
        10u64.pow(self.depth.min(9))
    }
}

impl Function {
    pub const ENTRY: Block = crate::ir::Function::ENTRY;

    pub fn new(name: SmolStr, target: Target, origin: Origin) -> Self {
        Self {
            name,
            target,
            virtuals: Vec::new(),
            slots: PrimaryMap::new(),
            globals: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            tables: Vec::new(),
            outgoing: 0,
            has_frame_pointer: false,
            origin,
            inlined: Vec::new(),
        }
    }

    pub fn new_virtual(&mut self, ty: Type, variable: Option<Variable>) -> Reg {
        self.virtuals.push(Virtual {
            ty,
            variable,
            is_fleeting: false,
        });
        Reg::new(self.reg_count() - 1)
    }

    pub(crate) fn new_slot(&mut self, size: u64, role: SlotRole, offset: Option<i64>) -> Slot {
        self.slots.push(SlotInfo {
            size,
            align: size,
            role,
            variables: SmallVec::new(),
            offset,
        })
    }

    /// The length of a table with an entry for each register, physical or virtual.
    pub fn reg_count(&self) -> usize {
        Reg::PHYSICAL + self.virtuals.len()
    }

    pub fn virtual_regs(&self) -> impl DoubleEndedIterator<Item = Reg> + use<> {
        (Reg::PHYSICAL..self.reg_count()).map(Reg::new)
    }

    pub fn variable(&self, reg: Reg) -> Option<&Variable> {
        self.virtuals[reg.index().checked_sub(Reg::PHYSICAL)?]
            .variable
            .as_ref()
    }

    pub(crate) fn word(&self) -> Type {
        Type::word(self.target)
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.values().flat_map(|block| &block.insts)
    }

    /// The blocks that can be reached, each before those that it leads forward to.
    pub fn blocks_in_order(&self) -> Vec<Block> {
        self.cfg().reverse_postorder().to_vec()
    }

    pub(crate) fn cfg(&self) -> Cfg {
        Cfg::from_successors(self.blocks.len(), |block| {
            self.blocks[block].successors.iter().copied()
        })
    }

    /// Changes where the edges that leave `block` lead.
    pub(crate) fn redirect(&mut self, block: Block, mut map: impl FnMut(Block) -> Block) {
        let block = &mut self.blocks[block];
        block
            .successors
            .iter_mut()
            .for_each(|target| *target = map(*target));
        if let Imm::Table(table) = block.exit().imm {
            self.tables[table as usize]
                .iter_mut()
                .for_each(|target| *target = map(*target));
        }
    }

    /// How often each register is written, and how often read.
    pub(crate) fn count_mentions(&self) -> (Vec<u32>, Vec<u32>) {
        let (mut defs, mut uses) = (vec![0; self.reg_count()], vec![0; self.reg_count()]);
        for inst in self.insts() {
            defs[inst.rd.index()] += 1;
            uses[inst.rs1.index()] += 1;
            uses[inst.rs2.index()] += 1;
        }
        (defs, uses)
    }
}

impl std::ops::Index<Reg> for Function {
    type Output = Virtual;

    fn index(&self, reg: Reg) -> &Virtual {
        &self.virtuals[reg.index() - Reg::PHYSICAL]
    }
}

impl std::ops::IndexMut<Reg> for Function {
    fn index_mut(&mut self, reg: Reg) -> &mut Virtual {
        &mut self.virtuals[reg.index() - Reg::PHYSICAL]
    }
}

/// Whether an instruction's 12-bit field can hold `value`.
pub(crate) fn fits_immediate(value: i64) -> bool {
    (-2048..2048).contains(&value)
}

/// Splits a number into a multiple of 4096 and a rest that fits an immediate.
pub(crate) fn split_immediate(value: i64) -> (i64, i64) {
    let low = value << 52 >> 52;
    (value.wrapping_sub(low), low)
}
