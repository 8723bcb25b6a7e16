//! Addresses, loads, stores, and the clearing and copying of blocks of memory.

use cranelift_entity::EntityRef;

use super::{Selector, ZERO, integer_constant};
use crate::ir::{self, Access, Address, Base, Operand};
use crate::machine::Opcode::{self, *};
use crate::machine::{BasicBlock, Global, Imm, Reg, Slot, Type, fits_immediate, split_immediate};

/// A block that takes more stores than this is filled by a loop.
const MOST_INLINE_STORES: u64 = 16;
const STORES_PER_ITERATION: u64 = 8;

/// The `imm(rs1)` of a load or a store.
#[derive(Clone, Copy)]
pub(super) struct Mode(pub(super) Reg, pub(super) Imm);

impl Mode {
    pub(super) fn plus(self, bytes: u64) -> Self {
        match self.1 {
            Imm::Slot(slot, offset) => Self(self.0, Imm::Slot(slot, offset + bytes as i32)),
            Imm::Int(offset) => Self(self.0, Imm::Int(offset + bytes as i64)),
            _ => unreachable!("an address is a slot or a register with an offset"),
        }
    }
}

impl Selector<'_> {
    pub(super) fn address_of(&mut self, rd: Reg, Address { base, offset }: Address) {
        let base = match base {
            Base::Slot(slot) => {
                return self.emit(
                    Addi,
                    [rd, Reg::SP, ZERO],
                    Imm::Slot(Slot::new(slot.index()), offset),
                );
            }
            Base::Global(global) if offset == 0 => return self.global_address(rd, global),
            Base::Global(global) if self.lies_near(global, offset) => {
                return self.emit(Lla, [rd, ZERO, ZERO], Imm::Global(global, offset));
            }
            Base::Global(global) => self.global(global),
            Base::Reg(reg) => self.reg(reg),
        };
        self.add_constant(rd, base, offset.into());
    }

    /// An offset may reach far outside its object, where `lla` might not.
    fn lies_near(&self, global: Global, offset: i32) -> bool {
        self.function.globals[global].is_defined && offset.unsigned_abs() < 1 << 24
    }

    fn global_address(&mut self, rd: Reg, global: Global) {
        let opcode = if self.function.globals[global].is_defined {
            Lla
        } else {
            La
        };
        self.emit(opcode, [rd, ZERO, ZERO], Imm::Global(global, 0));
    }

    fn global(&mut self, global: Global) -> Reg {
        let rd = self.temporary(self.word);
        self.global_address(rd, global);
        rd
    }

    fn pointer(&mut self, address: Address) -> Reg {
        let rd = self.temporary(self.word);
        self.address_of(rd, address);
        rd
    }

    /// An address mode to which `reach` more bytes may be added.
    fn mode(&mut self, address: Address, reach: u64) -> Mode {
        let (high, low) = split_immediate(address.offset.into());
        if let Base::Slot(slot) = address.base {
            return Mode(Reg::SP, Imm::Slot(Slot::new(slot.index()), address.offset));
        }
        let Some(high) = i32::try_from(high)
            .ok()
            .filter(|_| fits_immediate(low + reach as i64))
        else {
            return Mode(self.pointer(address), Imm::Int(0));
        };
        let base = match address.base {
            Base::Reg(reg) if high == 0 => self.reg(reg),
            base => self.pointer(Address { base, offset: high }),
        };
        Mode(base, Imm::Int(low))
    }

    pub(super) fn load_from(&mut self, opcode: Opcode, rd: Reg, mode: Mode) {
        self.emit(opcode, [rd, mode.0, ZERO], mode.1);
    }

    pub(super) fn store_to(&mut self, opcode: Opcode, value: Reg, mode: Mode) {
        self.emit(opcode, [ZERO, mode.0, value], mode.1);
    }

    pub(super) fn load(&mut self, dst: ir::Reg, access: Access, address: Address) {
        if self.is_pair(Operand::Reg(dst)) {
            let mode = self.mode(address, 4);
            let [low, high] = self.pair(Operand::Reg(dst));
            self.load_from(Lw, low, mode);
            return self.load_from(Lw, high, mode.plus(4));
        }
        let opcode = match access {
            Access::I8 => Lb,
            Access::U8 => Lbu,
            Access::I16 => Lh,
            Access::U16 => Lhu,
            Access::Whole(ty) => Opcode::load(ty),
        };
        let (mode, rd) = (self.mode(address, 0), self.reg(dst));
        self.load_from(opcode, rd, mode);
    }

    pub(super) fn store(&mut self, value: Operand, access: Access, address: Address) {
        // A constant float need not visit a float register.
        let value = match value {
            Operand::Const(ir::Const {
                ty: Type::F32,
                bits,
            }) => Operand::Const(ir::Const {
                ty: Type::I32,
                bits: i64::from(bits as i32),
            }),
            Operand::Const(ir::Const {
                ty: Type::F64,
                bits: 0,
            }) => Operand::Const(ir::Const {
                ty: Type::I64,
                bits: 0,
            }),
            value => value,
        };
        let opcode = match access {
            Access::I8 | Access::U8 => Sb,
            Access::I16 | Access::U16 => Sh,
            Access::Whole(_) if self.is_pair(value) => Sw,
            Access::Whole(_) => Opcode::store(self.source.type_of(value)),
        };
        let parts = self.parts(value);
        let mode = self.mode(address, (parts.len() as u64 - 1) * 4);
        for (part, offset) in parts.into_iter().zip([0, 4]) {
            self.store_to(opcode, part, mode.plus(offset));
        }
    }

    /// Copies `size` bytes, or without a source clears them.
    pub(super) fn fill(&mut self, to: Address, from: Option<Address>, size: u64, align: u8) {
        let word = self.word.bytes();
        let mut unit = word;
        for address in std::iter::once(to).chain(from) {
            let mut known = u64::from(align.max(1));
            // A slot can be given the alignment that makes this quick.
            if let (Base::Slot(slot), true) = (
                address.base,
                size >= word && address.offset % word as i32 == 0,
            ) {
                let slot = &mut self.function.slots[Slot::new(slot.index())];
                slot.align = slot.align.max(word);
                known = word;
            }
            unit = unit.min(known);
        }
        if size / unit <= MOST_INLINE_STORES {
            let (to, from) = (self.mode(to, size), from.map(|from| self.mode(from, size)));
            return self.fill_inline(to, from, size, unit);
        }

        let stride = unit * STORES_PER_ITERATION;
        let (to, from, end) = (
            self.pointer(to),
            from.map(|from| self.pointer(from)),
            self.temporary(self.word),
        );
        self.add_constant(end, to, (size - size % stride) as i64);
        let [body, after] = [(); 2].map(|()| self.function.blocks.push(BasicBlock::default()));
        self.emit(J, [ZERO; 3], Imm::None);
        self.function.blocks[self.block].successors.push(body);

        self.block = body;
        let (to_mode, from_mode) = (
            Mode(to, Imm::Int(0)),
            from.map(|from| Mode(from, Imm::Int(0))),
        );
        self.fill_inline(to_mode, from_mode, stride, unit);
        for pointer in from.into_iter().chain([to]) {
            self.set_immediate(Addi, pointer, pointer, stride as i64);
        }
        self.set(Bne, ZERO, to, end);
        self.function.blocks[body].successors = [body, after].into();

        self.block = after;
        self.fill_inline(to_mode, from_mode, size % stride, unit);
    }

    fn fill_inline(&mut self, to: Mode, from: Option<Mode>, size: u64, unit: u64) {
        let mut done = 0;
        while done < size {
            let log = unit.min(size - done).ilog2();
            let (load, store) = [(Lbu, Sb), (Lhu, Sh), (Lw, Sw), (Ld, Sd)][log as usize];
            let value = from.map_or(ZERO, |from| {
                let value = self.temporary(self.word);
                self.load_from(load, value, from.plus(done));
                value
            });
            self.store_to(store, value, to.plus(done));
            done += 1 << log;
        }
    }

    /// The area for outgoing arguments stays at the bottom of the stack, so the new bytes lie just above it.
    pub(super) fn allocate(&mut self, dst: ir::Reg, size: Operand, below: Option<ir::Reg>) {
        self.function.has_frame_pointer = true;
        let outgoing = self.function.outgoing as i64;
        let size = match integer_constant(size) {
            Some(size) => self.integer(size.wrapping_add(15) & -16),
            None => {
                let size = self.value(size);
                let padded = self.with_immediate(Addi, size, 15);
                self.with_immediate(Andi, padded, -16)
            }
        };
        match below {
            Some(below) => {
                let top = self.reg(below);
                let start = self.compute(Sub, top, size);
                self.add_constant(Reg::SP, start, -outgoing);
            }
            None => self.set(Sub, Reg::SP, Reg::SP, size),
        }
        let rd = self.reg(dst);
        self.add_constant(rd, Reg::SP, outgoing);
    }
}
