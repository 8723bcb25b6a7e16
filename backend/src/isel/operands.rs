//! Puts the IR's operands in registers.
//!
//! An integer is one `li`. A float comes by way of an integer register, unless its bits would take
//! long to build there. Then it is loaded from a constant in memory.
//!
//! ```before
//! function f() -> f64 {
//! B0:
//!   n = 100000
//!   half: f64 = 0.5
//!   tenth: f64 = 0.1
//!   return tenth
//! }
//! ```
//! ```after
//! B0:
//!   li      n, 100000
//!   li      v0, 4602678819172646912
//!   fmv.d.x half, v0
//!   lla     v1, .L.data.f.0
//!   fld     tenth, 0(v1)
//!   fmv.d   fa0, tenth
//!   ret
//! ```

use cranelift_entity::EntityRef;
use glassc_hir::Target;
use smallvec::{SmallVec, smallvec};
use smol_str::format_smolstr;

use super::{Selector, ZERO};
use crate::ir::{self, Const, GlobalInfo, Operand};
use crate::machine::{Function, Global, Imm, Opcode, Reg, Type};

/// A `double` whose bits end in this many zeros is quick to build: a small number and a shift.
const ZEROS_IN_A_SHORT_DOUBLE: u32 = 40;

/// A symbol that the code needs and the IR does not name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ExtraSymbol {
    /// A constant with these bits.
    Double(i64),
    /// A function of libgcc.
    Routine(&'static str),
}

impl Selector<'_> {
    pub(super) fn copy(&mut self, dst: ir::Reg, src: Operand) {
        if self.is_pair(src) {
            let value = self.pair(src);
            self.set_pair(dst, value);
        } else {
            let rd = self.reg(dst);
            self.copy_to(rd, src);
        }
    }

    pub(super) fn copy_to(&mut self, rd: Reg, operand: Operand) {
        match operand {
            Operand::Reg(reg) => {
                let from = self.reg(reg);
                self.move_reg(self.source.regs[reg].ty, rd, from);
            }
            Operand::Const(constant) if constant.ty.is_float() => self.float_constant(rd, constant),
            Operand::Const(constant) => self.set_immediate(Opcode::Li, rd, ZERO, constant.bits),
        }
    }

    /// Whether the operand takes two integer registers.
    pub(super) fn is_pair(&self, operand: Operand) -> bool {
        self.word == Type::I32 && self.source.type_of(operand) == Type::I64
    }

    /// The virtual register for an IR register. For a pair, it is the low half.
    pub(super) fn reg(&mut self, reg: ir::Reg) -> Reg {
        if self.regs[reg.index()] == ZERO {
            self.regs[reg.index()] = self.new_reg_for(reg);
        }
        self.regs[reg.index()]
    }

    fn new_reg_for(&mut self, reg: ir::Reg) -> Reg {
        let info = &self.source.regs[reg];
        if !self.is_pair(Operand::Reg(reg)) {
            return self.function.new_virtual(info.ty, info.variable.clone());
        }

        let low = self.function.new_virtual(Type::I32, info.variable.clone());
        let _high = self.function.new_virtual(Type::I32, info.variable.clone());
        low
    }

    /// A register that holds the operand.
    pub(super) fn value(&mut self, operand: Operand) -> Reg {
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
    pub(super) fn parts(&mut self, operand: Operand) -> SmallVec<[Reg; 2]> {
        if self.is_pair(operand) {
            self.pair(operand).halves().into()
        } else {
            smallvec![self.value(operand)]
        }
    }

    /// A register that holds as many low bits of `value` as it has room for.
    pub(super) fn integer(&mut self, value: i64) -> Reg {
        let value = match self.word {
            Type::I32 => i64::from(value as i32),
            _ => value,
        };

        if value == 0 {
            ZERO
        } else {
            self.compute_immediate(Opcode::Li, ZERO, value)
        }
    }

    fn float_constant(&mut self, rd: Reg, Const { ty, bits }: Const) {
        let is_short = bits.trailing_zeros() >= ZEROS_IN_A_SHORT_DOUBLE;

        if ty == Type::F32 {
            let bits = self.integer(i64::from(bits as i32));
            self.set(Opcode::FmvWX, rd, bits, ZERO);
        } else if bits == 0 {
            self.set(Opcode::FcvtDW, rd, ZERO, ZERO);
        } else if is_short && self.source.target == Target::Rv64 {
            let bits = self.integer(bits);
            self.set(Opcode::FmvDX, rd, bits, ZERO);
        } else {
            let address = self.temporary(self.word);
            let constant = self.extra_symbol(ExtraSymbol::Double(bits));
            self.emit(Opcode::Lla, [address, ZERO, ZERO], Imm::Global(constant, 0));
            self.set_immediate(Opcode::Fld, rd, address, 0);
        }
    }

    /// The global for `symbol`. It is added to the function at its first use.
    pub(super) fn extra_symbol(&mut self, symbol: ExtraSymbol) -> Global {
        let entry = self.extra_symbols.entry(symbol);
        *entry.or_insert_with(|| symbol.add_to(&mut self.function))
    }
}

impl ExtraSymbol {
    fn add_to(self, function: &mut Function) -> Global {
        let info = match self {
            Self::Routine(name) => GlobalInfo {
                name: name.into(),
                is_defined: false,
                is_read_only: true,
                bytes: None,
            },
            Self::Double(bits) => GlobalInfo {
                name: format_smolstr!(".L{}.double{}", function.name, function.globals.len()),
                is_defined: true,
                is_read_only: true,
                bytes: Some(bits.to_le_bytes().into()),
            },
        };
        function.globals.push(info)
    }
}

/// The operand's value, if it is an integer constant.
pub(super) fn integer_constant(operand: Operand) -> Option<i64> {
    match operand {
        Operand::Const(constant) if !constant.ty.is_float() => Some(constant.bits),
        _ => None,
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
    fn a_double_in_memory_is_there_once() {
        check(
            "; rv32
            function f() {
            B0:
              zero_point_zero: f64 = 0.0
              x: f64 = 0.5
              y: f64 = 0.5
              z: f32 = 0.5f
              return
            }",
            expect![[r#"
                B0:
                  fcvt.d.w zero_point_zero, zero
                  lla     v0, .L.data.f.0
                  fld     x, 0(v0)
                  lla     v1, .L.data.f.0
                  fld     y, 0(v1)
                  li      v2, 1056964608
                  fmv.w.x z, v2
                  ret
            "#]],
        );
    }
}
