//! Soft float. A float that the machine has no register for becomes an integer with the same bits,
//! and libgcc computes with it.
//!
//! ```before
//! ; rv32im
//! function f(x: f32, y: f32) -> f32 {
//! B0:
//!   sum: f32 = add x, 1.0f
//!   if sum < y goto B1 else B2
//! B1:
//!   sum = neg sum
//!   goto B2
//! B2:
//!   return sum
//! }
//! ```
//! ```after
//! function f(x, y) -> i32 {
//! B0:
//!   sum = call @__addsf3(x, 1065353216)
//!   %4 = call @__ltsf2(sum, y)
//!   if %4 < 0 goto B1 else B2
//! B1:
//!   sum = xor sum, -2147483648
//!   goto B2
//! B2:
//!   return sum
//! }
//! ```
//!
//! On RV64 a `float` becomes an `I64`, and its upper half means nothing. An `I32` would have to be
//! sign-extended, and the psABI does not promise that of a `float` in an integer register.

use cranelift_entity::PrimaryMap;
use glassc_hir::Machine;

use super::{Libgcc, mode};
use crate::ir::{
    Access, BinaryOp, Block, Const, Exit, Function, Op, Operand, Reg, Test, Type, UnaryOp,
};
use crate::opt::Emitter;

pub(super) fn soften(function: &mut Function, machine: &Machine, libgcc: &mut Libgcc) {
    let mut softener = Softener {
        word: Type::word(function.target),
        float_register_bytes: machine.float_register_bytes(),
        old_types: function.regs.values().map(|info| info.ty).collect(),
        libgcc,
    };

    for info in function.regs.values_mut() {
        info.ty = softener.new_type(info.ty);
    }
    for result in &mut function.results {
        *result = softener.new_type(*result);
    }
    for block in function.blocks.keys() {
        softener.rewrite_block(function, block);
    }
}

struct Softener<'a> {
    word: Type,
    /// 4 if the machine has registers for `float`, and otherwise 0.
    float_register_bytes: u64,
    old_types: PrimaryMap<Reg, Type>,
    libgcc: &'a mut Libgcc,
}

impl Softener<'_> {
    fn is_soft(&self, ty: Type) -> bool {
        ty.is_float() && ty.bytes() > self.float_register_bytes
    }

    fn new_type(&self, ty: Type) -> Type {
        match ty {
            Type::F32 if self.is_soft(ty) => self.word,
            Type::F64 => Type::I64,
            _ => ty,
        }
    }

    fn old_type(&self, operand: Operand) -> Type {
        match operand {
            Operand::Reg(reg) => self.old_types[reg],
            Operand::Const(constant) => constant.ty,
        }
    }

    fn new_operand(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Const(Const { ty, bits }) if self.is_soft(ty) => {
                let bits = Const::new(integer_like(ty), bits).bits;
                Operand::int(self.new_type(ty), bits)
            }
            _ => operand,
        }
    }

    fn rewrite_block(&mut self, function: &mut Function, block: Block) {
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let mut exit = function.blocks[block].exit.clone();
        let exit_origin = function.blocks[block].exit_origin;

        let mut code = Emitter::new(function, exit_origin);
        for inst in insts {
            code.origin = inst.origin;
            self.rewrite(&mut code, inst.op);
        }

        code.origin = exit_origin;
        if let Exit::Branch {
            test, left, right, ..
        } = &mut exit
            && self.is_soft(self.old_type(*left))
        {
            *left = self.order(&mut code, *test, *left, *right);
            *right = Operand::int(Type::I32, 0);
        }
        exit.for_each_operand_mut(|operand| *operand = self.new_operand(*operand));

        code.append_to(block);
        function.blocks[block].exit = exit;
    }

    fn rewrite(&mut self, code: &mut Emitter<'_>, mut op: Op) {
        let first_new_reg = code.function.regs.next_key();
        if let Some(result) = self.computed(code, &op) {
            code.assign(op.defs()[0], result, first_new_reg);
            return;
        }

        op.for_each_operand_mut(|operand| *operand = self.new_operand(*operand));
        if let Op::Store { value, access, .. } = &mut op
            && self.is_soft(access.ty())
        {
            let stored = integer_like(access.ty());
            *value = resized(code, *value, stored);
            *access = Access::Whole(stored);
        }
        code.push(op);
    }

    /// Emits other code for an instruction that reads or makes a soft float, and gives its result.
    fn computed(&mut self, code: &mut Emitter<'_>, op: &Op) -> Option<Operand> {
        match *op {
            Op::Unary { dst, op, src } => self.unary(code, op, src, self.old_types[dst]),
            Op::Binary {
                op, left, right, ..
            } if self.is_soft(self.old_type(left)) => Some(self.binary(code, op, left, right)),
            Op::Compare {
                test, left, right, ..
            } if self.is_soft(self.old_type(left)) => {
                let order = self.order(code, test, left, right);
                Some(code.compare(test, order, Operand::int(Type::I32, 0)))
            }
            Op::Load {
                access: Access::Whole(ty),
                address,
                volatile,
                ..
            } if self.is_soft(ty) => {
                let bits = code.compute(integer_like(ty), |dst| Op::Load {
                    dst,
                    access: Access::Whole(integer_like(ty)),
                    address,
                    volatile,
                });
                Some(resized(code, bits, self.new_type(ty)))
            }
            _ => None,
        }
    }

    fn unary(
        &mut self,
        code: &mut Emitter<'_>,
        op: UnaryOp,
        src: Operand,
        to: Type,
    ) -> Option<Operand> {
        let from = self.old_type(src);
        if !self.is_soft(from) && !self.is_soft(to) {
            return None;
        }
        let src = self.new_operand(src);

        let verb = match op {
            UnaryOp::Neg => {
                let sign_bit = -1 << (from.bits() - 1);
                return Some(code.immediate(BinaryOp::Xor, src, sign_bit));
            }
            UnaryOp::SignedToFloat => "float",
            UnaryOp::UnsignedToFloat => "floatun",
            UnaryOp::FloatToSigned => "fix",
            UnaryOp::FloatToUnsigned => "fixuns",
            UnaryOp::FloatToFloat if from < to => "extend",
            UnaryOp::FloatToFloat if from > to => "trunc",
            // The bits stay as they are.
            _ => return Some(resized(code, src, self.new_type(to))),
        };

        let ending = if op == UnaryOp::FloatToFloat { "2" } else { "" };
        let name = format!("__{verb}{}{}{ending}", mode(from), mode(to));
        Some(self.libgcc.call(code, name, &[src], self.new_type(to)))
    }

    fn binary(
        &mut self,
        code: &mut Emitter<'_>,
        op: BinaryOp,
        left: Operand,
        right: Operand,
    ) -> Operand {
        let verb = match op {
            BinaryOp::Add => "add",
            BinaryOp::Sub => "sub",
            BinaryOp::Mul => "mul",
            BinaryOp::Div => "div",
            _ => unreachable!("{op:?} takes no floats"),
        };

        let ty = self.old_type(left);
        let name = format!("__{verb}{}3", mode(ty));
        let arguments = [left, right].map(|operand| self.new_operand(operand));
        self.libgcc.call(code, name, &arguments, self.new_type(ty))
    }

    /// An integer that passes `test` against 0 just when the floats pass it. Each test has its own
    /// routine, because with a NaN all must fail but `!=`.
    fn order(
        &mut self,
        code: &mut Emitter<'_>,
        test: Test,
        left: Operand,
        right: Operand,
    ) -> Operand {
        let relation = match test {
            Test::Eq => "eq",
            Test::Ne => "ne",
            Test::Lt => "lt",
            Test::Le => "le",
            Test::Gt => "gt",
            Test::Ge => "ge",
            _ => unreachable!("{test:?} takes no floats"),
        };

        let name = format!("__{relation}{}2", mode(self.old_type(left)));
        let arguments = [left, right].map(|operand| self.new_operand(operand));
        self.libgcc.call(code, name, &arguments, Type::I32)
    }
}

/// The integer type of the same size.
fn integer_like(float: Type) -> Type {
    match float {
        Type::F32 => Type::I32,
        _ => Type::I64,
    }
}

/// Widens or narrows an integer, and keeps its low 32 bits.
fn resized(code: &mut Emitter<'_>, value: Operand, to: Type) -> Operand {
    match (code.function.type_of(value), to) {
        (Type::I32, Type::I64) => code.unary(UnaryOp::SignExtend, value, to),
        (Type::I64, Type::I32) => code.unary(UnaryOp::Truncate, value, to),
        _ => value,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::legalised;
    use crate::doc_examples;

    #[test]
    fn example() {
        doc_examples::check(file!(), legalised);
    }

    #[test]
    fn with_f_alone_only_a_double_is_soft() {
        let text = "; rv32imf
            function f(x: f32) -> f64 {
            B0:
              square: f32 = mul x, x
              wide: f64 = ftof square
              wide = div wide, 3.0
              return wide
            }";
        expect![[r#"
            function f(x: f32) -> i64 {
            B0:
              square: f32 = mul x, x
              wide: i64 = call @__extendsfdf2(square)
              wide: i64 = call @__divdf3(wide, 4613937818241073152L)
              return wide
            }
        "#]]
        .assert_eq(&legalised(text));
    }

    #[test]
    fn the_bits_of_a_float_are_extended_on_rv64() {
        let text = "; rv64im
            function f(x: f32) -> i32 {
            B0:
              n = bits x
              return n
            }";
        expect![[r#"
            function f(x: i64) -> i32 {
            B0:
              n = trunc x
              return n
            }
        "#]]
        .assert_eq(&legalised(text));
    }
}
