//! Chooses the form of each operand, from those that its constraint allows. A constant is best,
//! then a register, and then memory:
//!
//! ```text
//! "rI"(5)        the number 5
//! "rI"(5000)     a register, since `I` ends at 2047
//! "rm"(record)   memory, since no register holds a struct
//! ```

use glassc_syntax::Name;

use super::constraint::{Constraint, Direction};
use crate::asm::text::with_offset;
use crate::asm::{Bank, Binding, Operand};
use crate::check::Checker;
use crate::surface::{self, AsmOperand};
use crate::ty::Qualifiers;
use crate::typed::{AddressBase, Datum, DatumKind, ExprId};
use crate::{IntKind, Length, NodeId, Role, Symbol, SymbolKind, Ty};

/// What stands for an operand in the text.
pub(super) enum Form {
    Number(i64),
    /// With its offset, as in `table+8`.
    Symbol(String),
    /// A position in [`Operands::registers`].
    Register(usize),
    /// The same, for the register with the operand's address.
    Memory(usize),
    /// The same, for a constant that the back end must find.
    Awaited(usize),
}

#[derive(Default)]
pub(super) struct Operands {
    /// One for each operand that is written in the statement, the outputs first.
    pub(super) forms: Vec<Form>,
    pub(super) registers: Vec<Operand>,
    /// One for each of `registers`.
    pub(super) bindings: Vec<Binding>,
    pub(super) has_memory: bool,
    /// How many outputs have a `+`.
    pub(super) updated: usize,
}

impl Operands {
    fn add_register(&mut self, operand: Operand, expr: ExprId) -> usize {
        self.registers.push(operand);
        self.bindings.push(Binding {
            input: operand.is_read.then_some(expr),
            output: operand.is_written.then_some(expr),
        });
        self.registers.len() - 1
    }
}

impl Checker<'_> {
    /// `None` after an error.
    pub(super) fn asm_operands(&mut self, written: &surface::Asm) -> Option<Operands> {
        let mut operands = Operands::default();

        let mut outputs = Vec::new();
        for output in &written.outputs {
            outputs.push(self.asm_output(output, &mut operands));
        }
        let mut inputs = Vec::new();
        for input in &written.inputs {
            inputs.push(self.asm_input(input, written, &outputs, &mut operands));
        }

        operands.forms = outputs.into_iter().chain(inputs).collect::<Option<_>>()?;
        Some(operands)
    }

    fn asm_output(&mut self, written: &AsmOperand, operands: &mut Operands) -> Option<Form> {
        let constraint = self.asm_constraint(written)?;
        let role = match constraint.direction {
            Direction::Output => Role::Write,
            Direction::Update => Role::Update,
            Direction::Input => {
                self.expr(&written.value);
                let message = "the constraint of an output must start with `=` or `+`";
                return self.bad_asm(written.constraint.node, message);
            }
        };
        operands.updated += usize::from(role == Role::Update);

        // A whole array may be an output in memory, though it cannot be assigned to.
        if constraint.needs_memory() {
            let place = self.expr(&written.value);
            if self.body[place].ty.is_const() {
                return self.bad_asm(written.value.node, "an output cannot be `const`");
            }
            return self.in_memory(place, operands);
        }

        let place = self.assignable_place(&written.value, role);
        let Some(bank) = self.bank_for(place, &constraint) else {
            return self.without_register(place, &constraint, operands);
        };
        let operand = Operand {
            bank,
            fixed: self.register_of(place),
            is_read: role == Role::Update,
            is_written: true,
            is_early: constraint.is_early,
            awaited: None,
        };
        Some(Form::Register(operands.add_register(operand, place)))
    }

    fn asm_input(
        &mut self,
        written: &AsmOperand,
        statement: &surface::Asm,
        outputs: &[Option<Form>],
        operands: &mut Operands,
    ) -> Option<Form> {
        let constraint = self.asm_constraint(written)?;
        if constraint.direction != Direction::Input || constraint.is_early {
            self.expr(&written.value);
            let message = "the constraint of an input takes no `=`, `+` or `&`";
            return self.bad_asm(written.constraint.node, message);
        }
        if constraint.needs_memory() {
            let place = self.expr(&written.value);
            return self.in_memory(place, operands);
        }

        let takes_constant = !constraint.numbers.is_empty();
        let value = if takes_constant {
            self.folding_const(|this| this.value(&written.value))
        } else {
            self.value(&written.value)
        };

        if let Some(reference) = &constraint.matches {
            let Some(output) = output_named(reference, &statement.outputs) else {
                let message = format!("this `asm` has no output `{reference}`");
                return self.bad_asm(written.constraint.node, message);
            };
            return self.in_register_of(outputs[output].as_ref()?, value, operands);
        }
        if let Some(form) = self.as_constant(value, &constraint) {
            return Some(form);
        }
        if let Some(awaited) = constraint.only_constants()
            && self.body.constant(value).is_none()
            && self.may_become_constant(value)
        {
            let operand = Operand {
                awaited: Some(awaited),
                ..Operand::INPUT
            };
            return Some(Form::Awaited(operands.add_register(operand, value)));
        }

        let Some(bank) = self.bank_for(value, &constraint) else {
            return self.without_register(value, &constraint, operands);
        };
        let operand = Operand {
            bank,
            fixed: self.register_of(value),
            ..Operand::INPUT
        };
        Some(Form::Register(operands.add_register(operand, value)))
    }

    fn asm_constraint(&mut self, written: &AsmOperand) -> Option<Constraint> {
        let text = self.asm_string(&written.constraint)?;
        match Constraint::parse(&text) {
            Ok(constraint) => Some(constraint),
            Err(letter) => {
                self.expr(&written.value);
                let what = format!("the constraint `{letter}`");
                self.unsupported_asm(written.constraint.node, &what)
            }
        }
    }

    fn as_constant(&mut self, value: ExprId, constraint: &Constraint) -> Option<Form> {
        if let Some(constant) = self.body.constant(value) {
            // As in gcc, the top bit of the type counts as a sign: `0xffffffff` is -1.
            let spare_bits = 64u64.checked_sub(8 * self.body[value].ty.size()?)?;
            let number = (constant.as_int()? as i64) << spare_bits >> spare_bits;
            return constraint
                .takes_number(number)
                .then_some(Form::Number(number));
        }

        let address = self.static_address(value)?;
        match (address.base, address.offset) {
            (None, number) if constraint.takes_number(number) => Some(Form::Number(number)),
            (Some(base), offset) if constraint.takes_symbol => {
                let name = match base {
                    AddressBase::Symbol(name) => name,
                    AddressBase::String(bytes) => self.name_string(&bytes, self.node(value))?,
                };
                Some(Form::Symbol(with_offset(&name, offset)))
            }
            _ => None,
        }
    }

    fn may_become_constant(&self, value: ExprId) -> bool {
        let ty = &self.body[value].ty;
        !ty.is_float() && self.fits_in(Bank::Int, ty)
    }

    /// Makes a `static` variable of a string, so that the text can name it.
    fn name_string(&mut self, bytes: &[u8], node: NodeId) -> Option<Name> {
        let constant = Qualifiers {
            is_const: true,
            ..Qualifiers::default()
        };
        let character = self.types.integer(IntKind::Char).qualified(constant);
        let ty = Ty::array(character, Length::Known(bytes.len() as u64))?;
        let linked = self.private_link("string");
        let id = self.add_symbol(Symbol::new("".into(), SymbolKind::Object(linked), ty));

        let datum = |(offset, &byte): (u64, &u8)| Datum {
            offset,
            kind: DatumKind::Number {
                bytes: 1,
                bits: byte.into(),
            },
        };
        let data = (0..).zip(bytes).filter(|&(_, &byte)| byte != 0).map(datum);

        // A wide string is read in words.
        let object = self.object(id, data.collect(), Some(4), node);
        Some(self.body.statics.push_mut(object).link.clone())
    }

    /// An input with a matching constraint, such as `"0"`.
    fn in_register_of(
        &mut self,
        output: &Form,
        value: ExprId,
        operands: &mut Operands,
    ) -> Option<Form> {
        let node = self.node(value);
        let &Form::Register(position) = output else {
            return self.unsupported_asm(node, "an input that matches an output in memory");
        };

        let operand = &mut operands.registers[position];
        if operand.is_read {
            return self.bad_asm(node, "the output that this matches already has an input");
        }
        if !self.fits_in(operand.bank, &self.body[value].ty) {
            return self.report_misfit(value);
        }

        operand.is_read = true;
        operand.fixed = operand.fixed.or(self.register_of(value));
        operands.bindings[position].input = Some(value);
        Some(Form::Register(position))
    }

    /// Of the banks that the constraint allows and the value fits in, the one that suits it best.
    fn bank_for(&self, expr: ExprId, constraint: &Constraint) -> Option<Bank> {
        let ty = &self.body[expr].ty;
        let best = match self.register_of(expr) {
            Some(register) => register.bank(),
            None if ty.is_float() => Bank::Float,
            None => Bank::Int,
        };

        let banks = constraint.banks.iter().copied();
        banks
            .filter(|&bank| self.fits_in(bank, ty))
            .max_by_key(|&bank| bank == best)
    }

    fn fits_in(&self, bank: Bank, ty: &Ty) -> bool {
        let word = self.types.target.word_bytes();
        let float_bytes = self.code_options.machine.float_register_bytes();
        let sizes = match bank {
            Bank::Int => 1..=word,
            Bank::Float if ty.is_float() => 4..=float_bytes,
            Bank::Float => 4..=word.min(float_bytes),
        };
        ty.is_scalar() && ty.size().is_some_and(|size| sizes.contains(&size))
    }

    /// An operand that is neither a constant nor in a register is in memory, or else an error.
    fn without_register(
        &mut self,
        expr: ExprId,
        constraint: &Constraint,
        operands: &mut Operands,
    ) -> Option<Form> {
        if constraint.takes_memory {
            return self.in_memory(expr, operands);
        }
        if !constraint.banks.is_empty() || self.is_broken(expr) {
            return self.report_misfit(expr);
        }

        let node = self.node(expr);
        if self.body.constant(expr).is_some() {
            self.bad_asm(node, "this constant does not fit its constraint")
        } else {
            let message = "this constraint needs an integer constant expression, or the address \
                           of a function or a variable; add `r` to allow a register";
            self.bad_asm(node, message)
        }
    }

    fn report_misfit(&mut self, expr: ExprId) -> Option<Form> {
        if self.is_broken(expr) {
            return None;
        }

        let what = format!("a `{}` in this kind of register", self.written_type(expr));
        self.unsupported_asm(self.node(expr), &what)
    }

    fn in_memory(&mut self, place: ExprId, operands: &mut Operands) -> Option<Form> {
        let node = self.node(place);
        if self.is_broken(place) {
            return None;
        }
        if !self.is_place(place) {
            let message = "an operand in memory must be stored somewhere, not a computed value";
            return self.bad_asm(node, message);
        }

        let address = self.address_of(place, node);
        if self.is_broken(address) {
            return None;
        }
        operands.has_memory = true;
        Some(Form::Memory(operands.add_register(Operand::INPUT, address)))
    }
}

/// The position of the output with this number or name.
fn output_named(reference: &str, outputs: &[AsmOperand]) -> Option<usize> {
    match reference.parse::<usize>() {
        Ok(number) => (number < outputs.len()).then_some(number),
        Err(_) => outputs
            .iter()
            .position(|output| output.name.as_deref() == Some(reference)),
    }
}
