//! Takes room on the stack while the function runs, as an array of variable length does.
//!
//! The size is rounded up, since `sp` must stay a multiple of 16. The area for outgoing arguments
//! stays at the bottom of the stack, so the new bytes lie just above it.
//!
//! ```before
//! function f(size: i64) {
//! B0:
//!   array: i64 = alloca size
//!   return
//! }
//! ```
//! ```after
//! B0:
//!   mv      size, a0
//!   addi    v0, size, 15
//!   andi    v1, v0, -16
//!   sub     sp, sp, v1
//!   mv      array, sp
//!   ret
//! ```

use super::Selector;
use super::convention::STACK_ALIGN;
use super::operands::integer_constant;
use crate::ir::{self, Operand};
use crate::machine::{Opcode, Reg};

impl Selector<'_> {
    pub(super) fn alloca(&mut self, dst: ir::Reg, size: Operand, below: Option<ir::Reg>) {
        self.function.has_frame_pointer = true;
        let outgoing = self.function.outgoing as i64;

        let size = self.rounded_size(size);
        match below {
            Some(below) => {
                let top = self.reg(below);
                let start = self.compute(Opcode::Sub, top, size);
                self.add_constant(Reg::SP, start, -outgoing);
            }
            None => self.set(Opcode::Sub, Reg::SP, Reg::SP, size),
        }

        let rd = self.reg(dst);
        self.add_constant(rd, Reg::SP, outgoing);
    }

    fn rounded_size(&mut self, size: Operand) -> Reg {
        let low_bits = STACK_ALIGN as i64 - 1;
        if let Some(size) = integer_constant(size) {
            return self.integer(size.wrapping_add(low_bits) & !low_bits);
        }

        let size = self.value(size);
        let padded = self.compute_immediate(Opcode::Addi, size, low_bits);
        self.compute_immediate(Opcode::Andi, padded, !low_bits)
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
    fn the_new_bytes_lie_above_the_outgoing_arguments() {
        check(
            "function f() {
            B0:
              p: i64 = alloca 20L
              call @g(0, 0, 0, 0, 0, 0, 0, 0, p)
              return
            }",
            expect![[r#"
                B0:
                  li      v0, 32
                  sub     sp, sp, v0
                  addi    p, sp, 16
                  sd      p, 0(sp)
                  li      a0, 0
                  li      a1, 0
                  li      a2, 0
                  li      a3, 0
                  li      a4, 0
                  li      a5, 0
                  li      a6, 0
                  li      a7, 0
                  call    g
                  ret
            "#]],
        );
    }
}
