//! Narrows the instructions inside a block.
//!
//! Some need no statement. A copy that only the next instruction reads becomes an alias. A sum that
//! is only the address of the next load or store goes into its brackets.
//!
//! ```before
//! int count;
//! void f(int array[], unsigned i) { count = array[i] < 5u; }
//! ```
//! ```after
//! var T0 // count
//!
//! f_f [2]
//!   var t0
//!   var t1
//!   var t2
//!   var t3
//!   var t4
//!   t0 = p1 * 4
//!   t1 = p0[t0]
//!   t2 = t1 + -2147483648
//!   t3 = 5 + -2147483648
//!   t4 = t2 < t3
//!   T0 = t4
//!   return
//! end f_f
//! ```

use super::{Narrowed, Narrower, SMALL_INTEGERS};
use crate::course::program::{Element, Operation, Operator, Statement, Value, Variable};
use crate::ir::{Access, Address, Base, BinaryOp, Op, Operand, Reg, Test, Type, UnaryOp};

const BITWISE: &str =
    "bitwise operators, which `char`, `short`, bit-fields and structs passed by value also need";
const ON_RV32: &str = "(on rv32, pointers and `long` have 32 bits)";

impl Narrower<'_> {
    /// `next` is the instruction after it in the block.
    pub(super) fn instruction(&mut self, op: &Op, next: Option<&Op>) -> Narrowed {
        match *op {
            Op::Copy { dst, src } => self.copy(dst, src, next),
            Op::Unary { dst, op, src } => self.unary(dst, op, src, next),
            Op::Binary {
                dst,
                op,
                left,
                right,
            } => {
                let operation = self.arithmetic(op, left, right)?;
                self.binary(dst, operation, next)
            }
            Op::Compare {
                dst,
                test,
                left,
                right,
            } => {
                let comparison = self.comparison(test, left, right)?;
                self.compute(dst, comparison)
            }
            Op::AddressOf { dst, address } => self.address_of(dst, address),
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
            Op::Clear { address, size, .. } => self.fill(address, None, size),
            Op::CopyMemory { to, from, size, .. } => self.fill(to, Some(from), size),
            Op::Call(ref call) => self.call(call),
            Op::Line { dst } => {
                self.aliases.insert(dst, self.line_number());
                Ok(())
            }
            Op::Asm(_) => Err("inline assembly".into()),
            Op::Alloca { .. } => Err("arrays of variable length".into()),
            Op::VariadicArea { .. } => unreachable!("a variadic function has been refused"),
            Op::Phi { .. } | Op::CheckIndex { .. } | Op::Forget(_) => {
                unreachable!("the input is plain three-address code")
            }
        }
    }

    fn copy(&mut self, dst: Reg, src: Operand, next: Option<&Op>) -> Narrowed {
        let value = self.value(src)?;

        if next.is_some_and(|next| self.is_used_only_by(dst, next)) {
            self.aliases.insert(dst, value);
        } else {
            let to = self.reg(dst)?;
            self.push(Statement::Copy(to, value));
        }
        Ok(())
    }

    fn unary(&mut self, dst: Reg, op: UnaryOp, src: Operand, next: Option<&Op>) -> Narrowed {
        // These leave the low 32 bits as they are.
        if let UnaryOp::SignExtend | UnaryOp::ZeroExtend | UnaryOp::Truncate = op {
            return self.copy(dst, src, next);
        }

        // A conversion to or from a float is refused here.
        let to = self.reg(dst)?;
        let value = self.value(src)?;

        match op {
            UnaryOp::Neg => self.push(Statement::Negate(to, value)),
            UnaryOp::Not => return Err(BITWISE.into()),
            _ => return Err(SMALL_INTEGERS.into()),
        }
        Ok(())
    }

    fn binary(&mut self, dst: Reg, operation: Operation, next: Option<&Op>) -> Narrowed {
        if operation.operator == Operator::Add
            && let Value::Variable(base) = operation.left
            && let Some(access @ (Op::Load { address, .. } | Op::Store { address, .. })) = next
            && *address == Address::new(Base::Reg(dst))
            && self.is_used_only_by(dst, access)
        {
            let offset = operation.right;
            self.elements.insert(dst, Element { base, offset });
            return Ok(());
        }
        self.compute(dst, operation)
    }

    fn compute(&mut self, dst: Reg, operation: Operation) -> Narrowed {
        let to = self.reg(dst)?;
        self.push(Statement::Compute(to, operation));
        Ok(())
    }

    fn arithmetic(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Narrowed<Operation> {
        let is_wide = self.ir.type_of(left) == Type::I64;
        let left = self.value(left)?;
        let right = self.value(right)?;

        if op.is_division() && is_wide {
            return Err(format!("64-bit division {ON_RV32}"));
        }
        let operator = match op {
            BinaryOp::Add | BinaryOp::Offset => Operator::Add,
            BinaryOp::Sub => Operator::Sub,
            BinaryOp::Mul => Operator::Mul,
            BinaryOp::Div => Operator::Div,
            BinaryOp::Rem => Operator::Rem,
            BinaryOp::DivUnsigned | BinaryOp::RemUnsigned => return Err("unsigned division".into()),
            _ => return Err(BITWISE.into()),
        };
        Ok(Operation::new(left, operator, right))
    }

    pub(super) fn comparison(
        &mut self,
        test: Test,
        left: Operand,
        right: Operand,
    ) -> Narrowed<Operation> {
        let is_wide = self.ir.type_of(left) == Type::I64;
        let mut left = self.value(left)?;
        let mut right = self.value(right)?;

        if is_wide {
            return Err(format!("a comparison of 64-bit values {ON_RV32}"));
        }
        if test.is_unsigned() {
            left = self.in_signed_order(left);
            right = self.in_signed_order(right);
        }

        let operator = match test {
            Test::Eq => Operator::Eq,
            Test::Ne => Operator::Ne,
            Test::Lt | Test::LtUnsigned => Operator::Lt,
            Test::Le | Test::LeUnsigned => Operator::Le,
            Test::Gt | Test::GtUnsigned => Operator::Gt,
            Test::Ge | Test::GeUnsigned => Operator::Ge,
        };
        Ok(Operation::new(left, operator, right))
    }

    /// Moving numbers by half the range turns their unsigned order into the signed one.
    fn in_signed_order(&mut self, value: Value) -> Value {
        let moved = Operation::new(value, Operator::Add, Value::Number(i32::MIN));
        self.temporary(|to| Statement::Compute(to, moved)).into()
    }

    fn address_of(&mut self, dst: Reg, address: Address) -> Narrowed {
        let element = self.element(address)?;

        // An array's name stands for its address, which never changes.
        let is_array = !matches!(address.base, Base::Reg(_));
        if is_array && element.offset == Value::ZERO && self.is_temporary_with_one_def(dst) {
            self.aliases.insert(dst, element.base.into());
            return Ok(());
        }
        self.compute(dst, element.address())
    }

    fn load(&mut self, dst: Reg, access: Access, address: Address) -> Narrowed {
        check_is_word(access)?;
        let element = self.element(address)?;
        let to = self.reg(dst)?;

        if self.is_global_scalar(element.base) {
            self.push(Statement::Copy(to, element.base.into()));
        } else {
            self.push(Statement::Load(to, element));
        }
        Ok(())
    }

    fn store(&mut self, value: Operand, access: Access, address: Address) -> Narrowed {
        check_is_word(access)?;
        let element = self.element(address)?;
        let value = self.value(value)?;

        if self.is_global_scalar(element.base) {
            self.push(Statement::Copy(element.base, value));
        } else {
            self.push(Statement::Store(element, value));
        }
        Ok(())
    }

    fn is_global_scalar(&self, variable: Variable) -> bool {
        match variable {
            Variable::Global(global) => self.symbols.globals[global].array_bytes.is_none(),
            Variable::Local(_) => false,
        }
    }

    fn is_temporary_with_one_def(&self, reg: Reg) -> bool {
        self.ir.regs[reg].variable.is_none() && self.mentions[reg].defs == 1
    }

    /// Whether `reg` is a temporary with one definition, and `op` has its one use.
    fn is_used_only_by(&self, reg: Reg, op: &Op) -> bool {
        let mut is_used = false;
        op.for_each_use(|&used| is_used |= used == reg);
        is_used && self.mentions[reg].uses == 1 && self.is_temporary_with_one_def(reg)
    }
}

fn check_is_word(access: Access) -> Narrowed {
    match access {
        // The upper half might be read as something else, as it is when a struct is passed.
        Access::Whole(Type::I64) => Err(format!("64-bit values in memory {ON_RV32}")),
        Access::Whole(_) => Ok(()),
        Access::I8 | Access::U8 | Access::I16 | Access::U16 => Err(SMALL_INTEGERS.into()),
    }
}

#[cfg(test)]
mod tests {
    use crate::course::Format;
    use crate::course::testing::check_example;

    #[test]
    fn example() {
        check_example(Format::Eeyore, file!());
    }
}
