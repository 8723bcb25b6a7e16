//! Receives values from another function: the parameters at the entry, and the results of a call.
//!
//! Each moves at once from its physical register to a virtual one. A variadic function first
//! stores the argument registers that no parameter uses.
//!
//! ```before
//! function f(a, b, c, d, x: f32, e, g, ...) {
//! B0:
//!   rest: i64 = varargs()
//!   return
//! }
//! ```
//! ```after
//! B0:
//!   sd      a6, slot0(sp)
//!   sd      a7, slot0+8(sp)
//!   mv      a, a0
//!   mv      b, a1
//!   mv      c, a2
//!   mv      d, a3
//!   mv      e, a4
//!   mv      g, a5
//!   fmv.s   x, fa0
//!   addi    rest, sp, slot0
//!   ret
//! ```

use super::convention::{Convention, Location, Placement};
use super::pairs::Pair;
use super::{Selector, ZERO};
use crate::ir::{self, Operand};
use crate::machine::{Class, Imm, Inst, Opcode, Reg, SlotRole, Type};

/// A move from a place of the convention, which has still to be emitted.
struct Move {
    to: Reg,
    from: Location,
}

/// A `double` that arrives in two halves, on RV32.
struct SplitDouble {
    to: Reg,
    halves: Pair,
}

impl Selector<'_> {
    pub(super) fn receive_parameters(&mut self) {
        let convention = self.receive(&self.source.parameters);
        if self.source.variadic {
            self.store_variadic_registers(&convention);
        }
    }

    /// The registers go just beneath the arguments on the stack, so that `va_arg` finds them all in
    /// a row.
    fn store_variadic_registers(&mut self, convention: &Convention) {
        let word = self.word.bytes();
        let size = convention.free_registers().len() as u64 * word;
        let start = convention.stack_bytes() as i64 - size as i64;
        let area = self
            .function
            .new_slot(size, SlotRole::Variadic, Some(start));
        self.variadic_area = Some(Imm::Slot(area, 0));

        let stores = convention
            .free_registers()
            .zip(0..)
            .map(|(reg, position)| Inst {
                imm: Imm::Slot(area, position * word as i32),
                ..Inst::store(self.word, reg, area, self.origin)
            });
        self.function.blocks[self.block].insts.splice(0..0, stores);
    }

    pub(super) fn address_of_variadic_area(&mut self, dst: ir::Reg) {
        let rd = self.reg(dst);
        let area = self.variadic_area.expect("the function is variadic");
        self.emit(Opcode::Addi, [rd, Reg::SP, ZERO], area);
    }

    /// Takes parameters or results from their places. The result tells which places are left.
    pub(super) fn receive(&mut self, regs: &[ir::Reg]) -> Convention {
        let mut convention = Convention::new(&self.options.machine, None);
        let mut moves = Vec::new();
        let mut doubles = Vec::new();

        for &reg in regs {
            let to = self.reg(reg);
            match convention.place(self.source.regs[reg].ty) {
                Placement::Whole(from) => moves.push(Move { to, from }),
                Placement::Halves(locations) if self.is_pair(Operand::Reg(reg)) => {
                    let halves = self.pair(Operand::Reg(reg));
                    moves.extend(moves_to_pair(halves, locations));
                }
                // A `double` that is all on the stack takes one load.
                Placement::Halves([from @ Location::Stack(_), _]) => moves.push(Move { to, from }),
                Placement::Halves(locations) => {
                    let low = self.temporary(Type::I32);
                    let high = self.temporary(Type::I32);
                    let halves = Pair { low, high };
                    moves.extend(moves_to_pair(halves, locations));
                    doubles.push(SplitDouble { to, halves });
                }
            }
        }

        // What needs a temporary waits until every argument register has been read.
        moves.sort_by_key(|pending| {
            let is_on_stack = matches!(pending.from, Location::Stack(_));
            (is_on_stack, self.function[pending.to].ty.is_float())
        });
        for Move { to, from } in moves {
            self.receive_in(to, from);
        }
        for SplitDouble { to, halves } in doubles {
            self.join_double(to, halves);
        }
        convention
    }

    fn receive_in(&mut self, rd: Reg, location: Location) {
        let ty = self.function[rd].ty;

        match location {
            Location::Reg(reg) if reg.class() == Class::of(ty) => self.move_reg(ty, rd, reg),
            Location::Reg(reg) if ty == Type::F32 => self.set(Opcode::FmvWX, rd, reg, ZERO),
            Location::Reg(reg) => self.set(Opcode::FmvDX, rd, reg, ZERO),
            Location::Stack(offset) => {
                let size = ty.bytes().max(self.word.bytes());
                let slot = self
                    .function
                    .new_slot(size, SlotRole::Incoming, Some(offset as i64));

                let variable = self.function.variable(rd).cloned();
                self.function.slots[slot].variables.extend(variable);
                self.push(Inst::load(ty, rd, slot, self.origin));
            }
        }
    }
}

fn moves_to_pair(pair: Pair, [low, high]: [Location; 2]) -> [Move; 2] {
    [
        Move {
            to: pair.low,
            from: low,
        },
        Move {
            to: pair.high,
            from: high,
        },
    ]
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
    fn the_ninth_parameter_is_loaded() {
        check(
            "function f(a, b, c, d, e, g, h, i, ninth) {
            B0:
              return
            }",
            expect![[r#"
                B0:
                  mv      a, a0
                  mv      b, a1
                  mv      c, a2
                  mv      d, a3
                  mv      e, a4
                  mv      g, a5
                  mv      h, a6
                  mv      i, a7
                  lw      ninth, slot0(sp)
                  ret
            "#]],
        );
    }
}
