//! The symbols of a function: where each is defined, its type, and what holds its value.

use cranelift_entity::EntityRef;
use glassc_hir::Code;
use rustc_hash::FxHashSet;

use super::Outer;
use super::function::Lowerer;
use crate::analysis::Cfg;
use crate::ir::{self, Address, Base, Block, GlobalInfo, Operand, Reg, Slot};
use crate::koopa::syntax::{Invocation, Name, Type, Value, ValueKind};
use crate::koopa::{Outcome, fail};

#[derive(Clone)]
pub(super) struct Symbol {
    pub(super) ty: Type,
    pub(super) home: Home,
    block: Block,
}

#[derive(Clone, Copy)]
pub(super) enum Home {
    /// A number or a pointer.
    Value(Reg),
    /// A whole array that has been loaded.
    Array(Slot),
    /// The symbol is the address of this slot or global.
    AddressOf(Base),
    /// The symbol is the address of a cell that is only loaded and stored. A register stands for
    /// the cell, which is several times faster to run.
    Cell(Reg),
}

impl<'t> Lowerer<'_, 't> {
    /// Checks that each symbol is defined once. That is done in the order of the text, so that the
    /// second definition is blamed.
    pub(super) fn check_definitions(&self, cfg: &Cfg) -> Outcome<()> {
        let source = self.source;
        let mut defined = FxHashSet::default();
        let mut define = |name: Name<'t>| match defined.insert(name.text) {
            true => Ok(()),
            false => {
                let message = format!(
                    "this function already defines `{}`; each symbol is defined only once",
                    name.text
                );
                fail(Code::Redefined, name.span, message)
            }
        };

        for (name, _) in &source.parameters {
            define(*name)?;
        }
        for block in cfg.blocks().filter(|&block| cfg.is_reachable(block)) {
            for name in source.blocks[block.index()].definitions() {
                if let Some(Outer::Variable(_)) = self.outers.get(name.text) {
                    let message = format!(
                        "`{}` is a global variable, so no local symbol can have that name",
                        name.text
                    );
                    return fail(Code::Redefined, name.span, message);
                }
                define(name)?;
            }
        }
        Ok(())
    }

    pub(super) fn define(&mut self, name: Name<'t>, ty: Type, home: Home) {
        let block = self.block;
        self.symbols.insert(name.text, Symbol { ty, home, block });
    }

    pub(super) fn symbol(&mut self, name: Name<'t>) -> Outcome<Symbol> {
        match (self.symbols.get(name.text), self.outers.get(name.text)) {
            (Some(symbol), _) if self.dominators.dominates(symbol.block, self.block) => {
                Ok(symbol.clone())
            }
            (None, Some(Outer::Variable(ty))) => Ok(Symbol {
                ty: Type::Pointer(ty.clone().into()),
                home: Home::AddressOf(Base::Global(self.global(name.text))),
                block: ir::Function::ENTRY,
            }),
            _ => fail(Code::Undeclared, name.span, self.why_unknown(name.text)),
        }
    }

    fn why_unknown(&self, name: &str) -> String {
        let mut blocks = self.source.blocks.iter();
        let definer = blocks.find(|block| block.definitions().any(|defined| defined.text == name));

        match definer.map(|block| block.label.text) {
            Some(label) if label == self.source.blocks[self.block.index()].label.text => {
                format!("`{name}` is used before its definition")
            }
            Some(label) => format!(
                "`{name}` is defined in `{label}`, but a path gets here without going through that block"
            ),
            None if self.outers.contains_key(name) => {
                format!("`{name}` is a function, so it can only be called")
            }
            None => format!("`{name}` is not defined"),
        }
    }

    /// `link` is what the linker calls a variable or a function.
    pub(super) fn global(&mut self, link: &'t str) -> ir::Global {
        let info = || GlobalInfo {
            name: link.into(),
            is_defined: true,
            is_read_only: false,
            bytes: None,
        };
        *self
            .globals
            .entry(link)
            .or_insert_with(|| self.function.globals.push(info()))
    }

    /// The symbol that a value names, which must have the type `wanted`.
    pub(super) fn typed_symbol(&mut self, name: Name<'t>, wanted: &Type) -> Outcome<Symbol> {
        let symbol = self.symbol(name)?;
        if symbol.ty == *wanted {
            return Ok(symbol);
        }

        let advice = match &symbol.ty {
            Type::Pointer(pointee) if **pointee == *wanted => "; `load` it first",
            Type::Pointer(pointee) if pointee.is_array() => {
                "; `getelemptr` gives the address of an element"
            }
            _ => "",
        };
        let message = format!(
            "`{}` has the type `{}`, but `{wanted}` is needed{advice}",
            name.text, symbol.ty
        );
        fail(Code::TypeMismatch, name.span, message)
    }

    /// `wanted` is no array.
    pub(super) fn operand(&mut self, value: &Value<'t>, wanted: &Type) -> Outcome<Operand> {
        let span = value.span;
        match (&value.kind, wanted) {
            (&ValueKind::Symbol(text), _) => {
                let symbol = self.typed_symbol(Name { text, span }, wanted)?;
                Ok(self.in_register(symbol.home).into())
            }
            (&ValueKind::Number(number), Type::Int) => {
                Ok(Operand::int(ir::Type::I32, number.into()))
            }
            (ValueKind::Zeros, _) => Ok(Operand::int(ir::Type::I32, 0)),
            (ValueKind::Undefined, _) => {
                Ok(self.compute(|reg| ir::Op::Forget(Base::Reg(reg))).into())
            }
            (ValueKind::Number(_), _) => fail(
                Code::TypeMismatch,
                span,
                format!("this is an `i32`, but a `{wanted}` is needed"),
            ),
            (ValueKind::List(_), _) => fail(
                Code::TypeMismatch,
                span,
                format!("this is a list, but `{wanted}` is no array"),
            ),
        }
    }

    pub(super) fn in_register(&mut self, home: Home) -> Reg {
        match home {
            Home::Value(reg) => reg,
            Home::AddressOf(base) => {
                let address = Address::new(base);
                self.compute(|dst| ir::Op::AddressOf { dst, address })
            }
            Home::Array(_) | Home::Cell(_) => {
                unreachable!("it is a scalar that is used as a value")
            }
        }
    }

    /// The arguments of a call or a jump.
    pub(super) fn arguments<'w>(
        &mut self,
        call: &Invocation<'t>,
        wanted: impl ExactSizeIterator<Item = &'w Type>,
    ) -> Outcome<Vec<Operand>> {
        let (expected, given) = (wanted.len(), call.arguments.len());
        if expected != given {
            let ending = if expected == 1 { "" } else { "s" };
            let message = format!(
                "`{}` takes {expected} argument{ending}, but gets {given}",
                call.name.text
            );
            return fail(Code::ArgumentCount, call.name.span, message);
        }

        let pairs = call.arguments.iter().zip(wanted);
        pairs
            .map(|(argument, ty)| self.operand(argument, ty))
            .collect()
    }
}
