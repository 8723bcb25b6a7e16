//! Writes new instructions for a pass, and leaves out those that fold away.
//!
//! Each method returns the operand that holds its result. Asked for `mul x, 1`, the emitter writes
//! nothing and returns `x`. So a pass can emit a general formula and ignore the special cases.

use super::algebra;
use crate::ir::{BinaryOp, Block, Function, Inst, Op, Operand, Origin, Reg, Test, Type, UnaryOp};

pub(crate) struct Emitter<'a> {
    pub(crate) function: &'a mut Function,
    /// The piece of the source to which the next instruction belongs.
    pub(crate) origin: Origin,
    /// What has been emitted. It is in no block until [`Self::append_to`].
    insts: Vec<Inst>,
}

impl<'a> Emitter<'a> {
    pub(crate) fn new(function: &'a mut Function, origin: Origin) -> Self {
        Self {
            function,
            origin,
            insts: Vec::new(),
        }
    }

    /// Offers each instruction of the block to `rule`. To replace one, the rule emits other code
    /// and returns the result. To keep it, the rule returns `None`.
    pub(crate) fn rewrite(
        function: &'a mut Function,
        block: Block,
        mut rule: impl FnMut(&mut Self, &Op) -> Option<Operand>,
    ) {
        let old_insts = std::mem::take(&mut function.blocks[block].insts);
        let mut code = Self {
            origin: function.origin,
            function,
            insts: Vec::with_capacity(old_insts.len()),
        };

        for inst in old_insts {
            code.origin = inst.origin;
            let first_new_reg = code.function.regs.next_key();

            match rule(&mut code, &inst.op) {
                Some(result) => code.assign(inst.op.defs()[0], result, first_new_reg),
                None => code.insts.push(inst),
            }
        }
        code.append_to(block);
    }

    /// Emits `dst = src`. If the last instruction computed `src` into a new register, it is made
    /// to write `dst` instead, which saves the copy.
    pub(crate) fn assign(&mut self, dst: Reg, src: Operand, first_new_reg: Reg) {
        if let Operand::Reg(reg) = src
            && reg >= first_new_reg
            && let Some(last) = self.insts.last_mut()
            && last.op.defs() == [reg]
        {
            last.op.defs_mut()[0] = dst;
        } else {
            self.push(Op::Copy { dst, src });
        }
    }

    /// Puts what was emitted at the end of the block, before its exit.
    pub(crate) fn append_to(mut self, block: Block) {
        let insts = &mut self.function.blocks[block].insts;

        if insts.is_empty() {
            *insts = self.insts;
        } else {
            insts.append(&mut self.insts);
        }
    }

    /// Emits the operation just as it is.
    pub(crate) fn push(&mut self, op: Op) {
        self.insts.push(Inst {
            op,
            origin: self.origin,
        });
    }

    /// Emits the simplest form of an operation. `op_into` builds it for a given destination.
    pub(crate) fn compute(&mut self, ty: Type, op_into: impl FnOnce(Reg) -> Op) -> Operand {
        // The destination is created last, since it may not be needed.
        let mut op = op_into(self.function.regs.next_key());
        while let Some(simpler) = algebra::simplified(&op, ty) {
            op = simpler;
        }

        if let Op::Copy { src, .. } = op {
            return src;
        }
        self.push(op);
        self.function.temporary(ty).into()
    }

    /// `ty` is the type of the result.
    pub(crate) fn unary(&mut self, op: UnaryOp, src: Operand, ty: Type) -> Operand {
        self.compute(ty, |dst| Op::Unary { dst, op, src })
    }

    pub(crate) fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.compute(self.function.type_of(left), |dst| Op::Binary {
            dst,
            op,
            left,
            right,
        })
    }

    /// A binary operation whose right operand is an integer constant of the left one's type.
    pub(crate) fn immediate(&mut self, op: BinaryOp, left: Operand, right: i64) -> Operand {
        self.binary(op, left, Operand::int(self.function.type_of(left), right))
    }

    pub(crate) fn compare(&mut self, test: Test, left: Operand, right: Operand) -> Operand {
        self.compute(Type::I32, |dst| Op::Compare {
            dst,
            test,
            left,
            right,
        })
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::ir::parse;

    #[test]
    fn a_rewrite_emits_only_what_does_not_fold() {
        let text = "function f(a) -> i32 {
            B0:
              x = sub a, 5
              y = sub x, 0
              z = neg y
              return z
            }";
        let mut function = parse(text).unwrap();

        // `left - right` becomes `left + right * -1`.
        Emitter::rewrite(&mut function, Function::ENTRY, |code, op| {
            let Op::Binary { left, right, .. } = *op else {
                return None;
            };
            let negated = code.immediate(BinaryOp::Mul, right, -1);
            Some(code.binary(BinaryOp::Add, left, negated))
        });

        expect![[r#"
            function f(a) -> i32 {
            B0:
              x = add a, -5
              y = x
              z = neg y
              return z
            }
        "#]]
        .assert_eq(&function.to_string());
    }
}
