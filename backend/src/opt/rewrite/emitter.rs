//! Writes new instructions for a pass, leaving out those that fold away.

use crate::ir::{BinaryOp, Block, Function, Inst, Op, Operand, Origin, Reg, Test, Type, UnaryOp};
use crate::opt::scalar::algebra;

pub(crate) struct Emitter<'a> {
    pub(crate) function: &'a mut Function,
    pub(crate) origin: Origin,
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

    /// Gives `rule` each instruction of the block. Where it returns a value, that and what it emitted replace it.
    pub(crate) fn rewrite(
        function: &'a mut Function,
        block: Block,
        mut rule: impl FnMut(&mut Self, &Op) -> Option<Operand>,
    ) {
        let old = std::mem::take(&mut function.blocks[block].insts);
        let mut code = Self {
            origin: function.origin,
            function,
            insts: Vec::with_capacity(old.len()),
        };
        for inst in old {
            code.origin = inst.origin;
            let first_new = code.function.regs.next_key();
            match (rule(&mut code, &inst.op), code.insts.last_mut()) {
                (None, _) => code.insts.push(inst),
                (Some(Operand::Reg(reg)), Some(last))
                    if reg >= first_new && last.op.defs() == [reg] =>
                {
                    last.op.defs_mut()[0] = inst.op.defs()[0];
                }
                (Some(src), _) => code.push(Op::Copy {
                    dst: inst.op.defs()[0],
                    src,
                }),
            }
        }
        code.append_to(block);
    }

    /// Puts what was emitted before the block's exit.
    pub(crate) fn append_to(mut self, block: Block) {
        let insts = &mut self.function.blocks[block].insts;
        if insts.is_empty() {
            *insts = self.insts
        } else {
            insts.append(&mut self.insts)
        }
    }

    pub(crate) fn push(&mut self, op: Op) {
        self.insts.push(Inst {
            op,
            origin: self.origin,
        });
    }

    pub(crate) fn compute(&mut self, ty: Type, op: impl FnOnce(Reg) -> Op) -> Operand {
        let mut op = op(self.function.regs.next_key());
        while let Some(simpler) = algebra::simplified(&op, ty) {
            op = simpler;
        }
        if let Op::Copy { src, .. } = op {
            return src;
        }
        self.push(op);
        self.function.temporary(ty).into()
    }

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
