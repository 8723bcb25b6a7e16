//! The parts of an instruction: names, constants, addresses and lists.

use std::str::FromStr;

use cranelift_entity::EntityRef;

use super::Parser;
use super::tokens::{self, number_after};
use crate::ir::{Address, Base, Block, Global, GlobalInfo, Operand, Reg, RegInfo, Type, Variable};

/// A list in parentheses, in which `...` may stand.
pub(super) struct Arguments<T> {
    pub(super) items: Vec<T>,
    /// How many items come before the `...`.
    pub(super) fixed: Option<usize>,
}

impl Parser<'_> {
    /// Items between commas, up to `end` or the end of the line.
    pub(super) fn list<T>(
        &mut self,
        end: &str,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();

        while !self.eat(end) && !self.tokens.is_empty() {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    pub(super) fn arguments<T>(
        &mut self,
        item: impl Fn(&mut Self) -> Option<T>,
    ) -> Option<Arguments<T>> {
        let item_or_dots = |parser: &mut Self| {
            if parser.eat("...") {
                Some(None)
            } else {
                item(parser).map(Some)
            }
        };

        self.expect("(")?;
        let entries = self.list(")", item_or_dots)?;
        Some(Arguments {
            fixed: entries.iter().position(Option::is_none),
            items: entries.into_iter().flatten().collect(),
        })
    }

    /// base = temporary | `@` name | name
    pub(super) fn base(&mut self) -> Option<Base> {
        let name = self.next()?;
        if let Some(number) = tokens::temporary(name) {
            return Some(Base::Reg(Reg::new(number)));
        }
        if let Some(&known) = self.names.get(name) {
            return Some(known);
        }

        let base = self.declare(name);
        self.names.insert(name, base);
        Some(base)
    }

    fn declare(&mut self, name: &str) -> Base {
        match name.strip_prefix('@') {
            Some(name) => Base::Global(self.function.globals.push(GlobalInfo {
                name: name.into(),
                is_defined: true,
                is_read_only: false,
                bytes: None,
            })),
            None => Base::Reg(self.function.regs.push(RegInfo {
                ty: Type::I32,
                variable: Some(variable(name)),
            })),
        }
    }

    pub(super) fn global(&mut self) -> Option<Global> {
        match self.base()? {
            Base::Global(global) => Some(global),
            _ => None,
        }
    }

    pub(super) fn reg(&mut self) -> Option<Reg> {
        match self.base()? {
            Base::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    /// typed_reg = register [`:` type]
    pub(super) fn typed_reg(&mut self) -> Option<Reg> {
        let reg = self.reg()?;
        if self.eat(":") {
            self.function.regs[reg].ty = self.ty()?;
        }
        Some(reg)
    }

    pub(super) fn ty(&mut self) -> Option<Type> {
        Type::spelled(self.next()?)
    }

    /// operand = constant | register
    pub(super) fn operand(&mut self) -> Option<Operand> {
        let starts_number = |first: char| first == '-' || first.is_ascii_digit();

        match self.tokens.pop_if(|token| token.starts_with(starts_number)) {
            Some(token) => tokens::constant(token).map(Operand::Const),
            None => self.reg().map(Operand::Reg),
        }
    }

    pub(super) fn block(&mut self) -> Option<Block> {
        number_after("B", self.next()?).map(Block::new)
    }

    /// address = `[` base [(`+` | `-`) number] `]`
    pub(super) fn address(&mut self) -> Option<Address> {
        let base = self.after("[", Self::base)?;

        let offset: i64 = if self.eat("+") {
            self.number()?
        } else if self.eat("-") {
            self.number::<i64>()?.checked_neg()?
        } else {
            0
        };

        self.expect("]")?;
        Some(Address {
            base,
            offset: offset.try_into().ok()?,
        })
    }

    pub(super) fn size_and_align(&mut self) -> Option<(u64, u8)> {
        let size = self.after(",", Self::number)?;
        let align = self.after("align", Self::number)?;
        Some((size, align))
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Option<T> {
        self.next()?.parse().ok()
    }
}

pub(super) fn variable(name: &str) -> Variable {
    Variable {
        name: name.into(),
        local: None,
    }
}
