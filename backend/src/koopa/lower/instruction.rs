//! The instructions inside a block, each with its rule for types.

use glassc_hir::Code;

use super::function::Lowerer;
use super::symbols::Home;
use super::{Outer, for_each_number};
use crate::ir::{
    self, Access, Address, Base, BinaryOp, Callee, Operand, RegInfo, Slot, SlotInfo, Variable,
};
use crate::koopa::syntax::{
    Invocation, Name, Op, Operator, Statement, Type, Value, ValueKind, WORD_BYTES,
};
use crate::koopa::{Outcome, fail};

const WORD: Access = Access::Whole(ir::Type::I32);

/// What an instruction gives.
type Typed = (Type, Home);

impl<'t> Lowerer<'_, 't> {
    pub(super) fn statement(&mut self, statement: &Statement<'t>) -> Outcome<()> {
        let Some(result) = statement.result else {
            return match &statement.op {
                Op::Store(value, pointer) => self.store(value, *pointer),
                Op::Call(call) => self.call(call).map(drop),
                _ => unreachable!("the parser asks any other for a result"),
            };
        };

        let (ty, home) = match &statement.op {
            Op::Alloc(ty) => self.alloc(result, ty),
            Op::Load(pointer) => self.load(*pointer)?,
            Op::GetPointer(pointer, index) => self.get_pointer(*pointer, index)?,
            Op::GetElementPointer(pointer, index) => self.get_element_pointer(*pointer, index)?,
            Op::Binary(operator, left, right) => self.binary(*operator, left, right)?,
            Op::Call(call) => self.call_for_value(call, result)?,
            Op::Store(..) => unreachable!("the parser gives it no result"),
        };
        self.define(result, ty, home);
        Ok(())
    }

    /// Each time that it runs, the cell starts without a value.
    fn alloc(&mut self, name: Name<'t>, ty: &Type) -> Typed {
        let variable = Some(Variable {
            name: name.text.into(),
            local: None,
        });

        let (base, home) = if ty.is_array() || self.escaping.contains(name.text) {
            let base = Base::Slot(self.new_slot(ty, variable));
            (base, Home::AddressOf(base))
        } else {
            let reg = self.function.regs.push(RegInfo {
                ty: ir::Type::I32,
                variable,
            });
            (Base::Reg(reg), Home::Cell(reg))
        };

        self.push(ir::Op::Forget(base));
        (Type::Pointer(ty.clone().into()), home)
    }

    fn new_slot(&mut self, ty: &Type, variable: Option<Variable>) -> Slot {
        self.function.slots.push(SlotInfo {
            size: ty.size(),
            align: WORD_BYTES,
            variable,
        })
    }

    /// A symbol that must be a pointer, with the type that it points to.
    fn pointer(&mut self, name: Name<'t>) -> Outcome<Typed> {
        let symbol = self.symbol(name)?;
        match symbol.ty {
            Type::Pointer(pointee) => Ok((Type::clone(&pointee), symbol.home)),
            ty => fail(
                Code::TypeMismatch,
                name.span,
                format!(
                    "`{}` has the type `{ty}`, but a pointer is needed",
                    name.text
                ),
            ),
        }
    }

    fn load(&mut self, pointer: Name<'t>) -> Outcome<Typed> {
        let (ty, home) = self.pointer(pointer)?;
        if ty.is_array() {
            let copy = self.new_slot(&ty, None);
            self.copy_array(Address::new(Base::Slot(copy)), address(home), &ty);
            return Ok((ty, Home::Array(copy)));
        }

        let reg = self.compute(|dst| match home {
            Home::Cell(cell) => ir::Op::Copy {
                dst,
                src: cell.into(),
            },
            _ => ir::Op::Load {
                dst,
                access: WORD,
                address: address(home),
                volatile: false,
            },
        });
        Ok((ty, Home::Value(reg)))
    }

    fn store(&mut self, value: &Value<'t>, pointer: Name<'t>) -> Outcome<()> {
        let (ty, home) = self.pointer(pointer)?;
        if ty.is_array() {
            return self.store_array(value, address(home), &ty);
        }

        let src = self.operand(value, &ty)?;
        self.push(match home {
            Home::Cell(dst) => ir::Op::Copy { dst, src },
            _ => store_word(src, address(home)),
        });
        Ok(())
    }

    fn store_array(&mut self, value: &Value<'t>, to: Address, ty: &Type) -> Outcome<()> {
        if let ValueKind::Symbol(text) = value.kind {
            let array = self.typed_symbol(
                Name {
                    text,
                    span: value.span,
                },
                ty,
            )?;
            self.copy_array(to, address(array.home), ty);
            return Ok(());
        }

        self.push(ir::Op::Clear {
            address: to,
            size: ty.size(),
            align: WORD_BYTES as u8,
        });
        for_each_number(value, ty, 0, &mut |offset, number| {
            let address = Address {
                offset: offset as i32,
                ..to
            };
            self.push(store_word(
                Operand::int(ir::Type::I32, number.into()),
                address,
            ));
        })
    }

    fn copy_array(&mut self, to: Address, from: Address, ty: &Type) {
        self.push(ir::Op::CopyMemory {
            to,
            from,
            size: ty.size(),
            align: WORD_BYTES as u8,
        });
    }

    /// `*T` and an index give a `*T`.
    fn get_pointer(&mut self, pointer: Name<'t>, index: &Value<'t>) -> Outcome<Typed> {
        let (element, home) = self.pointer(pointer)?;
        self.step(home, index, element)
    }

    /// `*[T, n]` and an index give a `*T`.
    fn get_element_pointer(&mut self, pointer: Name<'t>, index: &Value<'t>) -> Outcome<Typed> {
        let (pointee, home) = self.pointer(pointer)?;
        let advice = match &pointee {
            Type::Array(element, _) => return self.step(home, index, Type::clone(element)),
            Type::Pointer(_) => "`load` it, and use `getptr`",
            Type::Int => "use `getptr`",
        };

        let message = format!(
            "`getelemptr` needs a pointer to an array, but `{}` has the type `*{pointee}`; {advice}",
            pointer.text
        );
        fail(Code::TypeMismatch, pointer.span, message)
    }

    /// The index is not checked against the array's length, since a compiler may treat a table as
    /// one row. The interpreter still keeps each access inside its variable.
    fn step(&mut self, start: Home, index: &Value<'t>, element: Type) -> Outcome<Typed> {
        let start = self.in_register(start);
        let index = self.operand(index, &Type::Int)?;

        let size = Operand::int(ir::Type::I32, element.size() as i64);
        let bytes = self.compute(|dst| ir::Op::Binary {
            dst,
            op: BinaryOp::Mul,
            left: index,
            right: size,
        });
        let reg = self.compute(|dst| ir::Op::Binary {
            dst,
            op: BinaryOp::Offset,
            left: start.into(),
            right: bytes.into(),
        });
        Ok((Type::Pointer(element.into()), Home::Value(reg)))
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: &Value<'t>,
        right: &Value<'t>,
    ) -> Outcome<Typed> {
        let left = self.operand(left, &Type::Int)?;
        let right = self.operand(right, &Type::Int)?;

        let reg = self.compute(|dst| match operator {
            Operator::Arithmetic(op) => ir::Op::Binary {
                dst,
                op,
                left,
                right,
            },
            Operator::Comparison(test) => ir::Op::Compare {
                dst,
                test,
                left,
                right,
            },
        });
        Ok((Type::Int, Home::Value(reg)))
    }

    fn call_for_value(&mut self, call: &Invocation<'t>, result: Name<'t>) -> Outcome<Typed> {
        if let Some(typed) = self.call(call)? {
            return Ok(typed);
        }
        let message = format!(
            "`{}` returns nothing; leave out `{} =`",
            call.name.text, result.text
        );
        fail(Code::VoidValue, result.span, message)
    }

    /// `None` if the function has no result.
    fn call(&mut self, call: &Invocation<'t>) -> Outcome<Option<Typed>> {
        let name = call.name;
        let Some(Outer::Function(signature)) = self.outers.get(name.text) else {
            let message = format!(
                "no `fun` or `decl` above this line gives the function `{}`",
                name.text
            );
            return fail(Code::Undeclared, name.span, message);
        };

        let arguments = self.arguments(call, signature.parameters.iter())?;
        let callee = Callee::Direct(self.global(name.without_sigil()));
        let result = signature.result.clone().map(|ty| (ty, self.temporary()));

        self.push(ir::Op::Call(Box::new(ir::Call {
            callee,
            arguments,
            fixed: None,
            results: result.iter().map(|&(_, reg)| reg).collect(),
        })));
        Ok(result.map(|(ty, reg)| (ty, Home::Value(reg))))
    }
}

/// Where a pointer points, or where a loaded array lies.
fn address(home: Home) -> Address {
    Address::new(match home {
        Home::Value(reg) => Base::Reg(reg),
        Home::Array(slot) => Base::Slot(slot),
        Home::AddressOf(base) => base,
        Home::Cell(_) => unreachable!("a cell in a register has no address"),
    })
}

fn store_word(value: Operand, address: Address) -> ir::Op {
    ir::Op::Store {
        value,
        access: WORD,
        address,
        volatile: false,
    }
}
