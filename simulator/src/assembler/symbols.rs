//! The symbols of one file.

use rustc_hash::FxHashMap;

use super::diagnostic::Span;
use super::sections::Position;
use super::value::{Operator, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SymbolId(u32);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symbol {
    /// Empty for a symbol that stands for an expression or for `.`.
    pub(crate) name: String,
    pub(crate) definition: Definition,
    pub(crate) binding: Binding,
    /// Whether `.type` calls it a function, or a call names it.
    pub(crate) is_function: bool,
    pub(crate) size: Option<Value>,
    /// Where it is defined. Without a definition, where it is first named.
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Definition {
    Undefined,
    Label(Position),
    Equal(Value),
    Operation(Value, Operator, Value),
}

/// Who sees a symbol. Of two definitions in different files, the greater binding wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Binding {
    /// No directive has said. A definition is then local.
    Unstated,
    Local,
    Weak,
    /// A variable of `.comm`.
    Common,
    Global,
}

#[derive(Default)]
pub(super) struct Symbols {
    pub(super) all: Vec<Symbol>,
    by_name: FxHashMap<String, SymbolId>,
    /// What `1b` means, for each number.
    last_numeric: FxHashMap<u64, SymbolId>,
    /// What `1f` means, for each number that has been used so.
    next_numeric: FxHashMap<u64, SymbolId>,
}

/// A longer chain of `.set` is followed only after the whole file has been read.
const MAX_ALIASES: usize = 8;

impl SymbolId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Symbol {
    pub(crate) fn is_exported(&self) -> bool {
        self.binding >= Binding::Weak
    }

    pub(crate) fn is_defined(&self) -> bool {
        self.definition != Definition::Undefined
    }

    /// Whether it is a function, given that it is a label in code.
    pub(crate) fn starts_function(&self) -> bool {
        !self.is_temporary()
            && (self.is_function
                || self.is_exported()
                || matches!(&*self.name, "main" | "_start" | "__start"))
    }

    /// Whether no other file could know its name, as with `.L3` and `1`.
    pub(crate) fn is_temporary(&self) -> bool {
        let is_numeric = self.name.starts_with(|first: char| first.is_ascii_digit());
        self.name.is_empty() || is_numeric || (self.name.starts_with(".L") && !self.is_exported())
    }
}

impl Definition {
    pub(crate) fn operands(self) -> impl Iterator<Item = SymbolId> {
        let operands = match self {
            Definition::Undefined | Definition::Label(_) => [None, None],
            Definition::Equal(value) => [value.symbol, None],
            Definition::Operation(left, _, right) => [left.symbol, right.symbol],
        };
        operands.into_iter().flatten()
    }
}

impl Symbols {
    pub(super) fn find(&self, name: &str) -> Option<&Symbol> {
        Some(&self.all[self.by_name.get(name)?.index()])
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.find(name).is_some_and(Symbol::is_defined)
    }

    /// The symbol of this name. It is made if this is its first mention.
    pub(super) fn named(&mut self, name: &str, span: Span) -> &mut Symbol {
        let id = self.id(name, span);
        &mut self.all[id.index()]
    }

    pub(super) fn unnamed(&mut self, definition: Definition, span: Span) -> SymbolId {
        self.add(String::new(), definition, span)
    }

    /// A constant gives its present value, so a later `.set` does not change this use.
    pub(super) fn value_of(&mut self, name: &str, span: Span) -> Value {
        let id = self.id(name, span);
        match self.all[id.index()].definition {
            Definition::Equal(value) if value.symbol.is_none() => value,
            _ => Value::of(id),
        }
    }

    /// If the name is taken, this gives the place of its first definition. A name that `.set`
    /// defined can be set again.
    pub(super) fn define(
        &mut self,
        name: &str,
        definition: Definition,
        span: Span,
    ) -> Result<(), Span> {
        let symbol = self.named(name, span);
        match (symbol.definition, definition) {
            (Definition::Undefined, _) => {}
            (Definition::Equal(old), Definition::Equal(_)) if old.symbol.is_none() => {}
            (Definition::Equal(_), Definition::Equal(_)) => self.supersede(name, span),
            _ => return Err(symbol.span),
        }

        let symbol = self.named(name, span);
        symbol.definition = definition;
        symbol.span = span;
        Ok(())
    }

    /// Moves the name to a new symbol. Earlier uses keep the old one.
    fn supersede(&mut self, name: &str, span: Span) {
        let old = self.named(name, span);
        let binding = std::mem::replace(&mut old.binding, Binding::Local);
        old.name.clear();

        self.by_name.remove(name);
        self.named(name, span).binding = binding;
    }

    pub(super) fn define_numeric(&mut self, number: u64, position: Position, span: Span) {
        let id = self.next_numeric(number, span);
        self.next_numeric.remove(&number);
        self.last_numeric.insert(number, id);

        let symbol = &mut self.all[id.index()];
        symbol.definition = Definition::Label(position);
        symbol.span = span;
    }

    pub(super) fn last_numeric(&self, number: u64) -> Option<SymbolId> {
        self.last_numeric.get(&number).copied()
    }

    pub(super) fn next_numeric(&mut self, number: u64, span: Span) -> SymbolId {
        if let Some(&id) = self.next_numeric.get(&number) {
            return id;
        }
        let id = self.add(number.to_string(), Definition::Undefined, span);
        self.next_numeric.insert(number, id);
        id
    }

    /// The label that a value is relative to, and its distance from that label.
    pub(super) fn position_of(&self, mut value: Value) -> Option<(Position, i64)> {
        for _ in 0..MAX_ALIASES {
            match self.all[value.symbol?.index()].definition {
                Definition::Label(position) => return Some((position, value.addend)),
                Definition::Equal(other) => value = other.plus(value.addend),
                _ => break,
            }
        }
        None
    }

    /// The distance between two places, if nothing between them can still grow.
    pub(super) fn fixed_distance(&self, from: Value, to: Value) -> Option<i64> {
        let (from, from_addend) = self.position_of(from)?;
        let (to, to_addend) = self.position_of(to)?;
        Some(
            from.fixed_distance(to)?
                .wrapping_add(to_addend)
                .wrapping_sub(from_addend),
        )
    }

    fn id(&mut self, name: &str, span: Span) -> SymbolId {
        if let Some(&id) = self.by_name.get(name) {
            return id;
        }
        let id = self.add(name.into(), Definition::Undefined, span);
        self.by_name.insert(name.into(), id);
        id
    }

    fn add(&mut self, name: String, definition: Definition, span: Span) -> SymbolId {
        self.all.push(Symbol {
            name,
            definition,
            binding: Binding::Unstated,
            is_function: false,
            size: None,
            span,
        });
        SymbolId(self.all.len() as u32 - 1)
    }
}
