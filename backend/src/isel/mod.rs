//! Instruction selection by maximal munch.
//!
//! Each IR instruction becomes the fewest RISC-V instructions that cover it and its constant operands: a small
//! constant becomes an immediate, an offset goes into the load or store, and a comparison into the branch.
//! Blocks keep their numbers. Every IR register becomes one virtual register, or two for an `I64` on RV32.

mod arithmetic;
mod calls;
mod conditions;
mod convention;
mod memory;
mod pairs;

use cranelift_entity::EntityRef;
use glassc_hir::Target;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Checkpoint;
use crate::ir::{self, Const, Exit, Op, Operand};
use crate::machine::{
    BasicBlock, Block, Function, Global, Imm, Inst, Opcode, Origin, Reg, Slot, SlotInfo, SlotRole,
    Type, fits_immediate,
};

const ZERO: Reg = Reg::ZERO;

pub(crate) fn select(source: &ir::Function, checkpoint: Checkpoint<'_>) -> Function {
    let mut function = Function::new(source.name.clone(), source.target, source.origin);
    function.globals = source.globals.clone();
    function.inlined = source.inlined.clone();
    function.blocks = source
        .blocks
        .keys()
        .map(|_| BasicBlock::default())
        .collect();
    for slot in source.slots.values() {
        let variables = slot.variable.iter().cloned().collect();
        function.slots.push(SlotInfo {
            size: slot.size,
            align: slot.align,
            role: SlotRole::Local,
            variables,
            offset: None,
        });
    }
    let mut selector = Selector {
        source,
        word: function.word(),
        function,
        regs: vec![ZERO; source.regs.len()],
        block: Function::ENTRY,
        origin: source.origin,
        variadic_area: None,
        transfer_slot: None,
        made_up: FxHashMap::default(),
    };
    selector.reserve_outgoing();
    selector.receive_parameters();
    for (id, block) in &source.blocks {
        checkpoint();
        selector.block = id;
        for inst in &block.insts {
            selector.origin = inst.origin;
            selector.instruction(&inst.op);
        }
        selector.origin = block.exit_origin;
        selector.exit(&block.exit);
    }
    selector.function
}

struct Selector<'a> {
    source: &'a ir::Function,
    function: Function,
    word: Type,
    /// The virtual register of each IR register, once it has been met. The upper half of a pair is the next one.
    regs: Vec<Reg>,
    block: Block,
    origin: Origin,
    variadic_area: Option<Imm>,
    /// Where a `double` crosses between a float register and two integer ones, on RV32.
    transfer_slot: Option<Slot>,
    made_up: FxHashMap<MadeUp, Global>,
}

/// A symbol that the IR does not name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum MadeUp {
    Double(i64),
    Routine(&'static str),
}

impl Selector<'_> {
    fn instruction(&mut self, op: &Op) {
        match *op {
            Op::Copy { dst, src } if self.is_pair(src) => self.copy_pair(dst, src),
            Op::Copy { dst, src } => {
                let rd = self.reg(dst);
                self.copy(rd, src);
            }
            Op::Unary { dst, op, src } if self.is_pair(src) || self.is_pair(Operand::Reg(dst)) => {
                self.unary_pair(dst, op, src);
            }
            Op::Unary { dst, op, src } => self.unary(dst, op, src),
            Op::Binary {
                dst,
                op,
                left,
                right,
            } if self.is_pair(left) => self.binary_pair(dst, op, left, right),
            Op::Binary {
                dst,
                op,
                left,
                right,
            } => self.binary(dst, op, left, right),
            Op::Compare {
                dst,
                test,
                left,
                right,
            } => {
                let rd = self.reg(dst);
                self.compare(rd, test, left, right);
            }
            Op::AddressOf { dst, address } => {
                let rd = self.reg(dst);
                self.address_of(rd, address);
            }
            Op::Load {
                dst,
                access,
                address,
                ..
            } => self.load(dst, access, address),
            Op::Store {
                value,
                access,
                address,
                ..
            } => self.store(value, access, address),
            Op::Clear {
                address,
                size,
                align,
            } => self.fill(address, None, size, align),
            Op::CopyMemory {
                to,
                from,
                size,
                align,
            } => self.fill(to, Some(from), size, align),
            Op::Call(ref call) => self.call(call),
            Op::Line { dst } => {
                let rd = self.reg(dst);
                self.emit(Opcode::Li, [rd, ZERO, ZERO], Imm::Line);
            }
            Op::VariadicArea { dst } => {
                let (rd, area) = (
                    self.reg(dst),
                    self.variadic_area.expect("the function is variadic"),
                );
                self.emit(Opcode::Addi, [rd, Reg::SP, ZERO], area);
            }
            Op::Alloca { dst, size, below } => self.allocate(dst, size, below),
            Op::CheckIndex { .. } | Op::Forget(_) => {}
            Op::Phi { .. } => unreachable!("selection follows the destruction of SSA"),
        }
    }

    fn exit(&mut self, exit: &Exit) {
        match *exit {
            Exit::Jump(_) => self.emit(Opcode::J, [ZERO; 3], Imm::None),
            Exit::Branch {
                test, left, right, ..
            } => self.branch(test, left, right),
            Exit::Table { index, ref targets } => self.table(index, targets),
            Exit::Return(ref values) => self.give_back(values),
            Exit::TailCall(ref call) => self.tail_call(call),
            Exit::Unreachable => self.emit(Opcode::Unreachable, [ZERO; 3], Imm::None),
            Exit::Trap => self.emit(Opcode::Ebreak, [ZERO; 3], Imm::None),
        }
        let mut successors = exit.successors();
        if let Exit::Table { .. } = exit {
            successors.sort_unstable();
            successors.dedup();
        }
        self.function.blocks[self.block].successors = successors;
    }

    /// The entries are distances from the table, so that they need no relocation when the program is loaded.
    fn table(&mut self, index: Operand, targets: &[Block]) {
        let table = Imm::Table(self.function.tables.len() as u32);
        self.function.tables.push(targets.to_vec());
        let index = self.value(index);
        let start = self.temporary(self.word);
        self.emit(Opcode::Lla, [start, ZERO, ZERO], table);
        let offset = self.with_immediate(Opcode::Slli, index, 2);
        let entry = self.compute(Opcode::Add, start, offset);
        let distance = self.with_immediate(Opcode::Lw, entry, 0);
        let target = self.compute(Opcode::Add, start, distance);
        self.emit(Opcode::Jr, [ZERO, target, ZERO], table);
    }

    fn emit(&mut self, op: Opcode, regs: [Reg; 3], imm: Imm) {
        self.push(Inst::new(op, regs, imm, self.origin));
    }

    fn push(&mut self, inst: Inst) {
        self.function.blocks[self.block].insts.push(inst);
    }

    fn set(&mut self, op: Opcode, rd: Reg, rs1: Reg, rs2: Reg) {
        self.emit(op, [rd, rs1, rs2], Imm::None);
    }

    fn set_immediate(&mut self, op: Opcode, rd: Reg, rs1: Reg, value: i64) {
        self.emit(op, [rd, rs1, ZERO], Imm::Int(value));
    }

    fn move_reg(&mut self, ty: Type, to: Reg, from: Reg) {
        self.push(Inst::copy(ty, to, from, self.origin));
    }

    /// Emits an instruction whose integer result goes to a new register.
    fn compute(&mut self, op: Opcode, rs1: Reg, rs2: Reg) -> Reg {
        let rd = self.temporary(self.word);
        self.set(op, rd, rs1, rs2);
        rd
    }

    fn with_immediate(&mut self, op: Opcode, rs1: Reg, value: i64) -> Reg {
        let rd = self.temporary(self.word);
        self.set_immediate(op, rd, rs1, value);
        rd
    }

    fn add_constant(&mut self, rd: Reg, rs1: Reg, value: i64) {
        if value == 0 {
            self.move_reg(self.word, rd, rs1);
        } else if fits_immediate(value) {
            self.set_immediate(Opcode::Addi, rd, rs1, value);
        } else {
            let value = self.integer(value);
            self.set(Opcode::Add, rd, rs1, value);
        }
    }

    fn temporary(&mut self, ty: Type) -> Reg {
        self.function.new_virtual(ty, None)
    }

    fn is_pair(&self, operand: Operand) -> bool {
        self.word == Type::I32 && self.source.type_of(operand) == Type::I64
    }

    fn reg(&mut self, reg: ir::Reg) -> Reg {
        if self.regs[reg.index()] == ZERO {
            let info = &self.source.regs[reg];
            let (ty, count) = if self.is_pair(Operand::Reg(reg)) {
                (Type::I32, 2)
            } else {
                (info.ty, 1)
            };
            self.regs[reg.index()] = Reg::new(self.function.reg_count());
            for _ in 0..count {
                self.function.new_virtual(ty, info.variable.clone());
            }
        }
        self.regs[reg.index()]
    }

    /// A register that holds the operand.
    fn value(&mut self, operand: Operand) -> Reg {
        match operand {
            Operand::Reg(reg) => self.reg(reg),
            Operand::Const(constant) if constant.ty.is_float() => {
                let rd = self.temporary(constant.ty);
                self.float_constant(rd, constant);
                rd
            }
            Operand::Const(constant) => self.integer(constant.bits),
        }
    }

    /// The registers that hold the operand, the low half first.
    fn parts(&mut self, operand: Operand) -> SmallVec<[Reg; 2]> {
        if self.is_pair(operand) {
            self.pair(operand).into()
        } else {
            smallvec::smallvec![self.value(operand)]
        }
    }

    fn integer(&mut self, value: i64) -> Reg {
        let value = if self.word == Type::I32 {
            i64::from(value as i32)
        } else {
            value
        };
        if value == 0 {
            ZERO
        } else {
            self.with_immediate(Opcode::Li, ZERO, value)
        }
    }

    fn copy(&mut self, rd: Reg, operand: Operand) {
        match operand {
            Operand::Reg(reg) => {
                let from = self.reg(reg);
                self.move_reg(self.source.regs[reg].ty, rd, from);
            }
            Operand::Const(constant) if constant.ty.is_float() => self.float_constant(rd, constant),
            Operand::Const(constant) => self.set_immediate(Opcode::Li, rd, ZERO, constant.bits),
        }
    }

    /// A float comes by way of an integer register, unless its bits would take long to build there.
    fn float_constant(&mut self, rd: Reg, Const { ty, bits }: Const) {
        if ty == Type::F32 {
            let bits = self.integer(i64::from(bits as i32));
            self.set(Opcode::FmvWX, rd, bits, ZERO);
        } else if bits == 0 {
            self.set(Opcode::FcvtDW, rd, ZERO, ZERO);
        } else if self.source.target == Target::Rv64 && bits.trailing_zeros() >= 40 {
            let bits = self.integer(bits);
            self.set(Opcode::FmvDX, rd, bits, ZERO);
        } else {
            let (address, pooled) = (
                self.temporary(self.word),
                self.made_up(MadeUp::Double(bits)),
            );
            self.emit(Opcode::Lla, [address, ZERO, ZERO], Imm::Global(pooled, 0));
            self.set_immediate(Opcode::Fld, rd, address, 0);
        }
    }

    fn made_up(&mut self, what: MadeUp) -> Global {
        let function = &mut self.function;
        *self.made_up.entry(what).or_insert_with(|| {
            let (name, bytes) = match what {
                MadeUp::Routine(name) => (name.into(), None),
                MadeUp::Double(bits) => {
                    let name = smol_str::format_smolstr!(
                        ".L{}.double{}",
                        function.name,
                        function.globals.len()
                    );
                    (name, Some(bits.to_le_bytes().into()))
                }
            };
            function.globals.push(ir::GlobalInfo {
                name,
                is_defined: bytes.is_some(),
                is_read_only: true,
                bytes,
            })
        })
    }
}

/// The operand's value, if it is an integer constant.
fn integer_constant(operand: Operand) -> Option<i64> {
    match operand {
        Operand::Const(constant) if !constant.ty.is_float() => Some(constant.bits),
        _ => None,
    }
}
