//! Decides what each name means that a file does not keep to itself.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::placement::Placement;
use super::{Input, LinkError, fail_with};
use crate::assembler::symbols::{Binding, Definition, Symbol};
use crate::assembler::value::{Resolved, resolve};
use crate::assembler::{Code, Diagnostic};
use crate::image::Import;

pub(super) struct Globals<'a> {
    /// The definition that wins, and its file.
    definitions: FxHashMap<&'a str, (&'a Symbol, Input<'a>)>,
    values: FxHashMap<&'a str, Resolved>,
    pub(super) imports: Vec<Import>,
}

impl<'a> Globals<'a> {
    pub(super) fn new(inputs: &[Input<'a>], placement: &Placement) -> Result<Self, Vec<LinkError>> {
        let mut globals = Self {
            definitions: FxHashMap::default(),
            values: FxHashMap::default(),
            imports: Vec::new(),
        };

        let mut errors = Vec::new();
        for input in inputs {
            let exported = input
                .object
                .symbols
                .iter()
                .filter(|symbol| symbol.is_exported() && symbol.is_defined());
            errors.extend(exported.filter_map(|symbol| globals.offer(symbol, *input).err()));
        }
        fail_with(errors)?;

        for input in inputs {
            globals.add_values(input);
        }
        for input in inputs {
            globals.add_missing(input, inputs, placement);
        }
        Ok(globals)
    }

    /// The value of each symbol of a file.
    pub(super) fn resolve(&self, input: &Input) -> Vec<Resolved> {
        resolve(&input.object.symbols, |symbol| {
            let is_elsewhere = !symbol.is_defined() || self.is_overridden(symbol);
            match (self.values.get(&*symbol.name), symbol.definition) {
                (Some(&value), _) if is_elsewhere => Some(value),
                (None, Definition::Undefined) if symbol.binding == Binding::Weak => {
                    Some(Resolved::Number(0))
                }
                (_, Definition::Label(at)) => Some(Resolved::Number(input.address(at) as i64)),
                _ => None,
            }
        })
    }

    /// Whether another file's definition of the name wins.
    pub(super) fn is_overridden(&self, symbol: &Symbol) -> bool {
        let winner = || self.definitions.get(&*symbol.name);
        symbol.is_exported() && winner().is_some_and(|&(winner, _)| !std::ptr::eq(winner, symbol))
    }

    fn offer(&mut self, symbol: &'a Symbol, input: Input<'a>) -> Result<(), LinkError> {
        let (rival, file) = *self
            .definitions
            .entry(&symbol.name)
            .or_insert((symbol, input));
        let size = |symbol: &Symbol| symbol.size.map(|size| size.addend);

        let wins = match (symbol.binding.cmp(&rival.binding), symbol.binding) {
            (Ordering::Equal, Binding::Global) if file.index != input.index => {
                let message = format!(
                    "`{}` is also defined in {}, on line {}",
                    symbol.name,
                    file.name,
                    rival.span.line + 1
                );
                return Err(input.error(Diagnostic::error(Code::Redefined, symbol.span, message)));
            }
            (Ordering::Equal, Binding::Common) => size(symbol) > size(rival),
            (order, _) => order == Ordering::Greater,
        };
        if wins {
            self.definitions.insert(&symbol.name, (symbol, input));
        }
        Ok(())
    }

    fn add_values(&mut self, input: &Input<'a>) {
        for (symbol, value) in input.object.symbols.iter().zip(self.resolve(input)) {
            if symbol.is_exported() && symbol.is_defined() && !self.is_overridden(symbol) {
                self.values.insert(&symbol.name, value);
            }
        }
    }

    /// A name that no file defines is the linker's own, or else an import.
    fn add_missing(&mut self, input: &Input<'a>, inputs: &[Input], placement: &Placement) {
        for (symbol, span) in input.object.needed_symbols() {
            let name = &*symbol.name;
            if self.values.contains_key(name) {
                continue;
            }

            let address = match provided(name, placement).or_else(|| section_bound(name, inputs)) {
                Some(address) => address,
                None if symbol.binding == Binding::Weak => continue,
                None => {
                    let address = placement.imports + self.imports.len() as u64 * Import::SIZE;
                    self.imports.push(Import {
                        name: name.into(),
                        address,
                        place: input.place(span),
                    });
                    address
                }
            };
            self.values.insert(name, Resolved::Number(address as i64));
        }
    }
}

/// The symbols that GNU ld's usual script defines.
fn provided(name: &str, placement: &Placement) -> Option<u64> {
    Some(match name {
        "__global_pointer$" => placement.variables.start + 0x800,
        "_etext" | "etext" | "__etext" => placement.code.end,
        "_edata" | "edata" => placement.variables.end,
        "__bss_start" => placement.zeros.start,
        "_end" | "end" | "__BSS_END__" => placement.zeros.end,
        "__init_array_start" => placement.constructors.start,
        "__init_array_end" => placement.constructors.end,
        "__fini_array_start" => placement.destructors.start,
        "__fini_array_end" => placement.destructors.end,
        _ => return None,
    })
}

/// `__start_NAME` and `__stop_NAME` are the bounds of the sections with that name.
fn section_bound(name: &str, inputs: &[Input]) -> Option<u64> {
    let (bound, wanted) = name.strip_prefix("__")?.split_once('_')?;
    let sections = inputs
        .iter()
        .flat_map(|input| input.object.sections.iter().zip(input.sections));
    let named = sections.filter(|(section, _)| section.name == wanted);

    match bound {
        "start" => named.map(|(_, &address)| address).min(),
        "stop" => named
            .map(|(section, address)| address + section.size())
            .max(),
        _ => None,
    }
}
