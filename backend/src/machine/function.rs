//! A function in the machine IR: its basic blocks, its virtual registers and its stack slots.

use cranelift_entity::{PrimaryMap, entity_impl};
use glassc_hir::Target;
use smallvec::{SmallVec, smallvec};
use smol_str::SmolStr;

use super::{Imm, Inst, Opcode, Reg};
use crate::analysis::Cfg;
use crate::ir::{self, Block, Global, GlobalInfo, Origin, Type, Variable};

/// Estimates of cost assume that every loop runs this many times.
const ASSUMED_ITERATIONS: u64 = 10;
/// Deeper loops count as this deep, so that sums of costs do not overflow.
const DEEPEST_COUNTED_LOOP: u32 = 9;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub name: SmolStr,
    pub target: Target,
    /// What is known of `%0`, `%1` and so on. `function[reg]` finds a register's entry.
    pub virtuals: Vec<Virtual>,
    pub slots: PrimaryMap<Slot, SlotInfo>,
    /// The symbols, and also the lines of inline assembly: see [`Imm::Text`].
    pub globals: PrimaryMap<Global, GlobalInfo>,
    /// The first is the entry, and nothing jumps to it.
    pub blocks: PrimaryMap<Block, BasicBlock>,
    /// The targets of each jump table.
    pub tables: Vec<Vec<Block>>,
    /// The bytes at the bottom of the frame in which calls take their stack arguments.
    pub outgoing: u64,
    /// Whether `sp` moves in the body, so that `s0` must point to the frame.
    pub has_frame_pointer: bool,
    pub origin: Origin,
    /// The functions that were inlined into this one. [`Origin::inlined`] refers to them.
    pub inlined: Vec<SmolStr>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BasicBlock {
    /// The last one is the exit: a branch, a jump or a way out of the function. No other is.
    pub insts: Vec<Inst>,
    /// For a branch, the block that it goes to when taken comes first.
    pub successors: SmallVec<[Block; 2]>,
    /// How many loops contain it.
    pub depth: u32,
}

/// What is known of a virtual register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Virtual {
    pub ty: Type,
    pub variable: Option<Variable>,
    /// Whether it is a spill temporary, which only carries a spilled value to or from one
    /// instruction. Spilling it would free nothing.
    pub is_fleeting: bool,
}

/// A piece of the stack frame. The first ones are the IR's slots, in their order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(u32);
entity_impl!(Slot, "slot");

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlotInfo {
    pub size: u64,
    pub align: u64,
    pub role: SlotRole,
    /// The source variables that are kept in it.
    pub variables: SmallVec<[Variable; 1]>,
    /// The distance from `sp` on entry to the function. For an argument it is known from the
    /// start. Other slots get theirs when the frame is laid out.
    pub offset: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotRole {
    /// An array, a struct, or a variable whose address is taken.
    Local,
    /// A value for which the allocator had no register.
    Spill,
    /// An argument in the caller's frame.
    Incoming,
    /// The argument registers of a variadic function, which it stores below the stack arguments.
    Variadic,
    /// The value that a register had in the caller.
    Saved(Reg),
}

impl Function {
    pub const ENTRY: Block = ir::Function::ENTRY;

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
        let reg = Reg::new(self.reg_count());
        self.virtuals.push(Virtual {
            ty,
            variable,
            is_fleeting: false,
        });
        reg
    }

    /// A new virtual register with the type and the source variable of `reg`.
    pub(crate) fn new_virtual_like(&mut self, reg: Reg) -> Reg {
        self.new_virtual(self[reg].ty, self[reg].variable.clone())
    }

    /// A new slot that is aligned to its size.
    pub(crate) fn new_slot(&mut self, size: u64, role: SlotRole, offset: Option<i64>) -> Slot {
        self.slots.push(SlotInfo {
            size,
            align: size,
            role,
            variables: SmallVec::new(),
            offset,
        })
    }

    /// An instruction that has no [`Opcode`], such as `mret`. No stage may move it.
    pub(crate) fn literal(&mut self, text: &str, origin: Origin) -> Inst {
        let line = self.globals.push(GlobalInfo {
            name: text.into(),
            is_defined: true,
            is_read_only: true,
            bytes: None,
        });
        Inst::bare(Opcode::AsmText, Imm::Text(line, 1), origin)
    }

    /// The length of a table with an entry for each register, physical or virtual.
    pub fn reg_count(&self) -> usize {
        Reg::PHYSICAL + self.virtuals.len()
    }

    /// All the registers, physical and virtual, in the order of their indices.
    pub(crate) fn regs(&self) -> impl DoubleEndedIterator<Item = Reg> + use<> {
        (0..self.reg_count()).map(Reg::new)
    }

    pub fn virtual_regs(&self) -> impl DoubleEndedIterator<Item = Reg> + use<> {
        (Reg::PHYSICAL..self.reg_count()).map(Reg::new)
    }

    /// The source variable that a virtual register stands for.
    pub fn variable(&self, reg: Reg) -> Option<&Variable> {
        if reg.is_virtual() {
            self[reg].variable.as_ref()
        } else {
            None
        }
    }

    /// The type of a pointer.
    pub(crate) fn word(&self) -> Type {
        Type::word(self.target)
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.values().flat_map(|block| &block.insts)
    }

    /// The number of instructions. A line of inline assembly counts as all that it may become.
    pub(crate) fn length(&self) -> usize {
        let count = |inst: &Inst| match inst.imm {
            Imm::Text(_, words) => words as usize,
            _ => 1,
        };
        self.insts().map(count).sum()
    }

    pub(crate) fn insts_mut(&mut self) -> impl Iterator<Item = &mut Inst> {
        self.blocks.values_mut().flat_map(|block| &mut block.insts)
    }

    /// The reachable blocks, in reverse postorder.
    pub fn blocks_in_order(&self) -> Vec<Block> {
        self.cfg().reverse_postorder().to_vec()
    }

    pub(crate) fn cfg(&self) -> Cfg {
        Cfg::from_successors(self.blocks.len(), |block| {
            self.blocks[block].successors.iter().copied()
        })
    }

    /// Changes where the edges that leave `block` lead, those of a jump table included.
    pub(crate) fn redirect(&mut self, block: Block, mut new_target: impl FnMut(Block) -> Block) {
        let block = &mut self.blocks[block];
        for target in &mut block.successors {
            *target = new_target(*target);
        }

        if let Imm::Table(table) = block.exit().imm {
            for target in &mut self.tables[table as usize] {
                *target = new_target(*target);
            }
        }
    }

    /// For each register, how many instructions have it as their `rd`.
    pub(crate) fn def_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.reg_count()];
        for inst in self.insts() {
            counts[inst.rd.index()] += 1;
        }
        counts
    }

    /// For each register, how often it stands as an `rs1` or an `rs2`.
    pub(crate) fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.reg_count()];
        for inst in self.insts() {
            counts[inst.rs1.index()] += 1;
            counts[inst.rs2.index()] += 1;
        }
        counts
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

impl BasicBlock {
    /// A block that does nothing but jump.
    pub(crate) fn jump_to(target: Block, origin: Origin, depth: u32) -> Self {
        Self {
            insts: vec![Inst::bare(Opcode::J, Imm::None, origin)],
            successors: smallvec![target],
            depth,
        }
    }

    pub(crate) fn exit(&self) -> &Inst {
        self.insts.last().expect("a block ends with its exit")
    }

    /// Replaces the exit with a jump.
    pub(crate) fn end_with_jump(&mut self, target: Block) {
        let exit = self.insts.last_mut().expect("a block ends with its exit");
        *exit = Inst::bare(Opcode::J, Imm::None, exit.origin);
        self.successors = smallvec![target];
    }

    /// An estimate of how often it runs in one call.
    pub(crate) fn frequency(&self) -> u64 {
        ASSUMED_ITERATIONS.pow(self.depth.min(DEEPEST_COUNTED_LOOP))
    }
}
