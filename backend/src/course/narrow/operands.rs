//! Narrows registers, constants and addresses. A register becomes a local, and a slot a local
//! array. Each is made when it is first met.

use smol_str::SmolStr;

use super::globals::array_bytes;
use super::{FLOATS, Narrowed, Narrower};
use crate::course::program::{Element, Local, Statement, Value, Variable};
use crate::ir::{self, Address, Base, Operand, Reg};

impl Narrower<'_> {
    pub(super) fn value(&mut self, operand: Operand) -> Narrowed<Value> {
        match operand {
            Operand::Const(constant) if constant.ty.is_float() => Err(FLOATS.into()),
            Operand::Const(constant) => Ok(Value::Number(constant.bits as i32)),
            Operand::Reg(reg) => match self.aliases.get(&reg) {
                Some(&alias) => Ok(alias),
                None => Ok(self.reg(reg)?.into()),
            },
        }
    }

    pub(super) fn element(&mut self, address: Address) -> Narrowed<Element> {
        if let Base::Reg(reg) = address.base
            && let Some(&element) = self.elements.get(&reg)
        {
            return Ok(element);
        }

        let base = match address.base {
            Base::Reg(reg) => {
                let pointer = self.value(Operand::Reg(reg))?;
                self.in_variable(pointer)
            }
            base => self.variable(base)?,
        };
        let offset = Value::Number(address.offset);
        Ok(Element { base, offset })
    }

    fn in_variable(&mut self, value: Value) -> Variable {
        match value {
            Value::Variable(variable) => variable,
            Value::Number(_) => self.temporary(|to| Statement::Copy(to, value)),
        }
    }

    pub(super) fn reg(&mut self, reg: Reg) -> Narrowed<Variable> {
        self.variable(Base::Reg(reg))
    }

    fn variable(&mut self, base: Base) -> Narrowed<Variable> {
        if let Some(&variable) = self.variables.get(&base) {
            return Ok(variable);
        }

        let variable = match base {
            Base::Reg(reg) if self.ir.regs[reg].ty.is_float() => return Err(FLOATS.into()),
            Base::Reg(reg) => self.new_local(Local {
                name: name_of(&self.ir.regs[reg].variable),
                array_bytes: None,
            }),
            Base::Slot(slot) => self.new_local(Local {
                name: name_of(&self.ir.slots[slot].variable),
                array_bytes: Some(array_bytes(self.ir.slots[slot].size)),
            }),
            Base::Global(global) => self.global(global)?,
        };
        self.variables.insert(base, variable);
        Ok(variable)
    }

    fn global(&self, global: ir::Global) -> Narrowed<Variable> {
        let info = &self.ir.globals[global];
        let name = info.name.as_str();

        if let Some(&position) = self.symbols.positions.get(name) {
            Ok(Variable::Global(position))
        } else if info.bytes.is_some() {
            Err("strings".into())
        } else if self.symbols.functions.contains(name) {
            Err("the address of a function".into())
        } else {
            Err(format!("`{name}`, which this file does not define"))
        }
    }

    /// Makes a temporary, and adds the statement that `define` gives for it.
    pub(super) fn temporary(&mut self, define: impl FnOnce(Variable) -> Statement) -> Variable {
        let temporary = self.new_local(Local::default());
        self.push(define(temporary));
        temporary
    }

    fn new_local(&mut self, local: Local) -> Variable {
        self.function.locals.push(local);
        Variable::Local(self.function.locals.len() - 1)
    }

    /// The number of the source line of the instruction in hand.
    pub(super) fn line_number(&self) -> Value {
        Value::Number((self.input.line_of)(self.position, self.origin) as i32)
    }
}

fn name_of(variable: &Option<ir::Variable>) -> Option<SmolStr> {
    variable.as_ref().map(|variable| variable.name.clone())
}
