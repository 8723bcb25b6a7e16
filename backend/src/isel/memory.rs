//! Addresses, loads and stores.
//!
//! RISC-V has one address mode: a register plus a 12-bit offset. The upper part of a larger offset
//! is added to the register first. A slot keeps its name until the frame is laid out.
//!
//! ```before
//! function f(p: i64) -> i32 {
//!   slot array, 40 align 4
//! B0:
//!   near = load [p + 8]
//!   far = load [p + 5000]
//!   store [array + 4], near
//!   store.i8 [@flag], 0
//!   return far
//! }
//! ```
//! ```after
//! B0:
//!   mv      p, a0
//!   lw      near, 8(p)
//!   li      v1, 4096
//!   add     v0, p, v1
//!   lw      far, 904(v0)
//!   sw      near, slot0+4(sp)
//!   lla     v2, flag
//!   sb      zero, 0(v2)
//!   mv      a0, far
//!   ret
//! ```

use cranelift_entity::EntityRef;

use super::pairs::HALF_BYTES;
use super::{Selector, ZERO};
use crate::ir::{self, Access, Address, Base, Const, Operand};
use crate::machine::Opcode::{self, *};
use crate::machine::{Global, Imm, Reg, Slot, Type, fits_immediate, split_immediate};

/// An offset may reach far outside its object, where `lla` might not. One below this is safe.
const NEAR_BYTES: u32 = 1 << 24;

/// The `offset(base)` of a load or a store.
#[derive(Clone, Copy)]
pub(super) struct AddressMode {
    base: Reg,
    offset: Imm,
}

impl AddressMode {
    pub(super) fn register(base: Reg, offset: i64) -> Self {
        Self {
            base,
            offset: Imm::Int(offset),
        }
    }

    pub(super) fn slot(slot: Slot, offset: i32) -> Self {
        Self {
            base: Reg::SP,
            offset: Imm::Slot(slot, offset),
        }
    }

    pub(super) fn plus(self, bytes: u64) -> Self {
        match self.offset {
            Imm::Slot(slot, offset) => Self::slot(slot, offset + bytes as i32),
            Imm::Int(offset) => Self::register(self.base, offset + bytes as i64),
            _ => unreachable!("an address is a slot or a register with an offset"),
        }
    }
}

impl Selector<'_> {
    pub(super) fn load(&mut self, dst: ir::Reg, access: Access, address: Address) {
        if self.is_pair(Operand::Reg(dst)) {
            let mode = self.address_mode(address, HALF_BYTES);
            let pair = self.pair(Operand::Reg(dst));
            self.load_from(Lw, pair.low, mode);
            self.load_from(Lw, pair.high, mode.plus(HALF_BYTES));
            return;
        }

        let opcode = match access {
            Access::I8 => Lb,
            Access::U8 => Lbu,
            Access::I16 => Lh,
            Access::U16 => Lhu,
            Access::Whole(ty) => Opcode::load(ty),
        };
        let mode = self.address_mode(address, 0);
        let rd = self.reg(dst);
        self.load_from(opcode, rd, mode);
    }

    pub(super) fn store(
        &mut self,
        value: Operand,
        access: Access,
        address: Address,
        volatile: bool,
    ) {
        // On RV32, the bits of a `double` would take two stores.
        let cheaper = as_integer_if_cheaper(value);
        let value = if volatile && self.is_pair(cheaper) {
            value
        } else {
            cheaper
        };

        let opcode = match access {
            Access::I8 | Access::U8 => Sb,
            Access::I16 | Access::U16 => Sh,
            Access::Whole(_) if self.is_pair(value) => Sw,
            Access::Whole(_) => Opcode::store(self.source.type_of(value)),
        };

        let parts = self.parts(value);
        let last_offset = (parts.len() as u64 - 1) * HALF_BYTES;
        let mode = self.address_mode(address, last_offset);
        for (part, offset) in parts.into_iter().zip([0, HALF_BYTES]) {
            self.store_to(opcode, part, mode.plus(offset));
        }
    }

    pub(super) fn load_from(&mut self, opcode: Opcode, rd: Reg, mode: AddressMode) {
        self.emit(opcode, [rd, mode.base, ZERO], mode.offset);
    }

    pub(super) fn store_to(&mut self, opcode: Opcode, value: Reg, mode: AddressMode) {
        self.emit(opcode, [ZERO, mode.base, value], mode.offset);
    }

    /// A mode for `address`, whose offset still fits when up to `reach` bytes are added.
    pub(super) fn address_mode(&mut self, address: Address, reach: u64) -> AddressMode {
        if let Base::Slot(slot) = address.base {
            return AddressMode::slot(machine_slot(slot), address.offset);
        }

        let (high, low) = split_immediate(address.offset.into());
        if let Ok(high) = i32::try_from(high)
            && fits_immediate(low + reach as i64)
        {
            let base = match address.base {
                Base::Reg(reg) if high == 0 => self.reg(reg),
                base => self.pointer(Address { base, offset: high }),
            };
            return AddressMode::register(base, low);
        }
        AddressMode::register(self.pointer(address), 0)
    }

    /// A new register that holds the address.
    pub(super) fn pointer(&mut self, address: Address) -> Reg {
        let rd = self.temporary(self.word);
        self.address_of(rd, address);
        rd
    }

    pub(super) fn address_of(&mut self, rd: Reg, Address { base, offset }: Address) {
        match base {
            Base::Slot(slot) => {
                let place = Imm::Slot(machine_slot(slot), offset);
                self.emit(Addi, [rd, Reg::SP, ZERO], place);
            }
            Base::Global(global) => self.address_in_global(rd, global, offset),
            Base::Reg(reg) => {
                let start = self.reg(reg);
                self.add_constant(rd, start, offset.into());
            }
        }
    }

    fn address_in_global(&mut self, rd: Reg, global: Global, offset: i32) {
        // What this file may not define can be in a shared library, which only `la` reaches.
        let is_defined = self.function.globals[global].is_defined;
        let opcode = if is_defined { Lla } else { La };

        if offset == 0 || (is_defined && offset.unsigned_abs() < NEAR_BYTES) {
            self.emit(opcode, [rd, ZERO, ZERO], Imm::Global(global, offset));
        } else {
            let start = self.temporary(self.word);
            self.emit(opcode, [start, ZERO, ZERO], Imm::Global(global, 0));
            self.add_constant(rd, start, offset.into());
        }
    }
}

/// The IR's slots come first in the machine's function, and keep their numbers.
pub(super) fn machine_slot(slot: ir::Slot) -> Slot {
    Slot::new(slot.index())
}

/// A `float` constant, or a `double` zero, is stored as its bits. It needs no float register.
fn as_integer_if_cheaper(value: Operand) -> Operand {
    let Operand::Const(Const { ty, bits }) = value else {
        return value;
    };

    match ty {
        Type::F32 => Operand::Const(Const {
            ty: Type::I32,
            bits: i64::from(bits as i32),
        }),
        Type::F64 if bits == 0 => Operand::Const(Const {
            ty: Type::I64,
            bits,
        }),
        _ => value,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::isel::testing::{check, check_example};

    #[test]
    fn example() {
        check_example(file!());
    }

    #[test]
    fn an_offset_has_twelve_bits() {
        check(
            "function f(p: i64) {
            B0:
              x = load.u8 [p + 2047]
              x = load.i8 [p + 2048]
              x = load.u16 [p - 2048]
              x = load [@array + 8192]
              x = load [@array + 16777216]
              return
            }",
            expect![[r#"
                B0:
                  mv      p, a0
                  lbu     x, 2047(p)
                  li      v1, 4096
                  add     v0, p, v1
                  lb      x, -2048(v0)
                  lhu     x, -2048(p)
                  lla     v2, array+8192
                  lw      x, 0(v2)
                  lla     v4, array
                  li      v5, 16777216
                  add     v3, v4, v5
                  lw      x, 0(v3)
                  ret
            "#]],
        );
    }

    #[test]
    fn both_halves_of_a_pair_are_in_reach() {
        check(
            "; rv32
            function f(p) {
            B0:
              x: i64 = load [p + 2040]
              store [p + 2044], x
              return
            }",
            expect![[r#"
                B0:
                  mv      p, a0
                  lw      x.low, 2040(p)
                  lw      x.high, 2044(p)
                  addi    v0, p, 2044
                  sw      x.low, 0(v0)
                  sw      x.high, 4(v0)
                  ret
            "#]],
        );
    }

    #[test]
    fn a_float_constant_is_stored_as_its_bits() {
        check(
            "function f(p: i64) {
            B0:
              store [p], 1.0f
              store [p], 0.0
              return
            }",
            expect![[r#"
                B0:
                  mv      p, a0
                  li      v0, 1065353216
                  sw      v0, 0(p)
                  sd      zero, 0(p)
                  ret
            "#]],
        );
    }
}
