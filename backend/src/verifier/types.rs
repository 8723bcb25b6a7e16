//! Checks that the operands and results of each instruction have the types that it needs.

use glassc_hir::asm::Bank;

use crate::ir::{
    Access, Address, Asm, Base, BinaryOp, Call, Callee, Const, Exit, Function, Op, Operand, Type,
    UnaryOp,
};

/// Each method says whether its part of the function is well typed.
pub(super) struct TypeChecker<'a> {
    function: &'a Function,
    word: Type,
}

impl<'a> TypeChecker<'a> {
    pub(super) fn new(function: &'a Function) -> Self {
        Self {
            function,
            word: Type::word(function.target),
        }
    }

    fn is(&self, operand: impl Into<Operand>, ty: Type) -> bool {
        let operand = operand.into();

        // A constant must be in its one canonical form, or equal values would compare unequal.
        let is_canonical = |constant: Const| constant == Const::new(ty, constant.bits);
        self.function.type_of(operand) == ty && operand.as_const().is_none_or(is_canonical)
    }

    fn address(&self, address: Address) -> bool {
        match address.base {
            Base::Reg(reg) => self.is(reg, self.word),
            Base::Slot(slot) => self.function.slots.is_valid(slot),
            Base::Global(global) => self.function.globals.is_valid(global),
        }
    }

    fn access(&self, value: Operand, access: Access, address: Address) -> bool {
        self.is(value, access.ty()) && self.address(address)
    }

    fn call(&self, call: &Call) -> bool {
        call.fixed.is_none_or(|fixed| fixed <= call.arguments.len())
            && match call.callee {
                Callee::Direct(global) => self.function.globals.is_valid(global),
                Callee::Indirect(pointer) => self.is(pointer, self.word),
            }
    }

    /// Each operand of the template has its values, in the right kind of register.
    fn asm(&self, asm: &Asm) -> bool {
        let bank_of = |value: Operand| match self.function.type_of(value) {
            Type::I32 | Type::I64 => Bank::Int,
            Type::F32 | Type::F64 => Bank::Float,
        };
        let inputs = asm.inputs.iter().map(|&input| bank_of(input));
        let outputs = asm.outputs.iter().map(|&output| bank_of(output.into()));

        let operands = &asm.template.operands;
        let read = operands.iter().filter(|operand| operand.is_read);
        let written = operands.iter().filter(|operand| operand.is_written);
        inputs.eq(read.map(|operand| operand.bank))
            && outputs.eq(written.map(|operand| operand.bank))
    }

    fn comparison(&self, is_unsigned: bool, left: Operand, right: Operand) -> bool {
        let ty = self.function.type_of(left);
        self.is(left, ty) && self.is(right, ty) && !(ty.is_float() && is_unsigned)
    }

    fn binary(&self, op: BinaryOp, left: Operand, right: Operand, ty: Type) -> bool {
        let suits_operator = match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div => true,
            BinaryOp::Offset => ty == self.word,
            _ => !ty.is_float(),
        };
        suits_operator && self.is(left, ty) && self.is(right, ty)
    }

    pub(super) fn op(&self, op: &Op) -> bool {
        let ty = op
            .defs()
            .first()
            .map_or(Type::I32, |&dst| self.function.regs[dst].ty);

        match *op {
            Op::Copy { src, .. } => self.is(src, ty),
            Op::Unary { op, src, .. } => converts(op, self.function.type_of(src), ty),
            Op::Binary {
                op, left, right, ..
            } => self.binary(op, left, right, ty),
            Op::Compare {
                test, left, right, ..
            } => ty == Type::I32 && self.comparison(test.is_unsigned(), left, right),
            Op::AddressOf { address, .. } => ty == self.word && self.address(address),
            Op::Load {
                dst,
                access,
                address,
                ..
            } => self.access(dst.into(), access, address),
            Op::Store {
                value,
                access,
                address,
                ..
            } => self.access(value, access, address),
            Op::Clear { address, align, .. } => self.address(address) && align.is_power_of_two(),
            Op::CopyMemory {
                to, from, align, ..
            } => self.address(to) && self.address(from) && align.is_power_of_two(),
            Op::Call(ref call) => self.call(call),
            Op::Asm(ref asm) => self.asm(asm),
            Op::Phi { ref sources, .. } => sources.iter().all(|&(_, source)| self.is(source, ty)),
            Op::Line { .. } => ty == Type::I32,
            Op::VariadicArea { .. } => ty == self.word && self.function.variadic,
            Op::Alloca { size, below, .. } => {
                ty == self.word && self.is(size, ty) && below.is_none_or(|below| self.is(below, ty))
            }
            Op::CheckIndex { index, .. } => !self.function.type_of(index).is_float(),
            Op::Forget(base) => matches!(base, Base::Reg(_)) || self.address(Address::new(base)),
        }
    }

    pub(super) fn exit(&self, exit: &Exit) -> bool {
        let results = &self.function.results;
        match exit {
            &Exit::Branch {
                test, left, right, ..
            } => self.comparison(test.is_unsigned(), left, right),
            Exit::Table { index, targets } => self.is(*index, self.word) && !targets.is_empty(),
            Exit::Return(values) => {
                (values.is_empty() || values.len() == results.len())
                    && values
                        .iter()
                        .zip(results)
                        .all(|(&value, &ty)| self.is(value, ty))
            }
            Exit::TailCall(call) => self.call(call),
            Exit::Jump(_) | Exit::Unreachable | Exit::Trap => true,
        }
    }
}

fn converts(op: UnaryOp, from: Type, to: Type) -> bool {
    match op {
        UnaryOp::Neg => from == to,
        UnaryOp::Not => from == to && !to.is_float(),
        UnaryOp::SignExtend8 | UnaryOp::SignExtend16 => (from, to) == (Type::I32, Type::I32),
        UnaryOp::SignExtend | UnaryOp::ZeroExtend => (from, to) == (Type::I32, Type::I64),
        UnaryOp::Truncate => (from, to) == (Type::I64, Type::I32),
        UnaryOp::SignedToFloat | UnaryOp::UnsignedToFloat => !from.is_float() && to.is_float(),
        UnaryOp::FloatToSigned | UnaryOp::FloatToUnsigned => from.is_float() && !to.is_float(),
        UnaryOp::FloatToFloat => from.is_float() && to.is_float() && from != to,
        UnaryOp::Reinterpret => from.is_float() != to.is_float() && from.bytes() == to.bytes(),
    }
}
