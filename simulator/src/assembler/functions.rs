//! The code of an object, function by function, for the tools that read code and do not run it.
//!
//! Assembly has only labels, so this takes a label for a function's start if:
//!
//! - `.type` says so, it is global, it is named `main`, or a call names it; or
//! - nothing refers to it, and it follows a return.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::fixup::{Field, Fixup, Relocation};
use super::object::Object;
use super::sections::Position;
use super::symbols::{Definition, Symbol};
use super::value::Resolved;
use crate::isa::{self, Decoded, Register, Transfer};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// Code that has no label goes by the name of its section.
    pub name: String,
    /// Where its label stands, or else its first instruction.
    pub head: Range<usize>,
    /// Never empty.
    pub instructions: Vec<Listed>,
    /// Whether the next function starts right after its last instruction.
    pub touches_next: bool,
}

/// A machine instruction of a [`Function`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listed {
    pub word: u32,
    /// If not, a field of the word is still zero, because only the linker knows its value.
    pub is_final: bool,
    /// The statement that it came from.
    pub range: Range<usize>,
    /// The last of the labels that stand before it.
    pub label: Option<String>,
    /// Whether a table or a register is given its address, so that `jr` may lead to it.
    pub is_address_taken: bool,
    /// Where a branch, a jump or a call leads.
    pub target: Option<Target>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// These are indices: of one of the file's functions, and of an instruction in it.
    Code { function: usize, instruction: usize },
    /// A symbol at which this file has no instruction.
    Symbol(String),
}

/// A section, and an offset in it.
type Address = (usize, u64);

/// An index here is one into [`Object::instructions`].
struct Lister<'a> {
    object: &'a Object,
    values: Vec<Resolved>,
    addresses: Vec<Address>,
    fixups: FxHashMap<Address, &'a Fixup>,
    /// The labels before each instruction that has any, in the order of the text.
    labels: BTreeMap<usize, Vec<&'a Symbol>>,
    uses: Vec<Use>,
}

/// How the file refers to an instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    None,
    Target,
    Address,
}

impl Object {
    /// In the order of their sections, and then of their addresses.
    pub fn functions(&self) -> Vec<Function> {
        let lister = Lister::new(self);
        let count = self.instructions.len();
        let starts: Vec<_> = (0..count)
            .filter(|&index| lister.starts_function(index))
            .collect();

        let ends = starts.iter().copied().skip(1).chain([count]);
        let extents = starts.iter().zip(ends);
        extents
            .map(|(&start, end)| lister.function(start..end, &starts))
            .collect()
    }
}

impl<'a> Lister<'a> {
    fn new(object: &'a Object) -> Self {
        let address = |at: Position| (at.section, object.offset(at));
        let instructions = object.instructions.iter();
        let fixups = object.fixups.iter();

        let mut lister = Self {
            object,
            values: object.resolve_locally(),
            addresses: instructions.map(|it| address(it.at)).collect(),
            fixups: fixups.map(|fixup| (address(fixup.at), fixup)).collect(),
            labels: BTreeMap::new(),
            uses: vec![Use::None; object.instructions.len()],
        };
        lister.find_labels();
        lister.find_uses();
        lister
    }

    fn find_labels(&mut self) {
        for (symbol, &value) in self.object.symbols.iter().zip(&self.values) {
            if matches!(symbol.definition, Definition::Label(_))
                && !symbol.name.is_empty()
                && let Some(index) = self.index_at(value)
            {
                self.labels.entry(index).or_default().push(symbol);
            }
        }

        for labels in self.labels.values_mut() {
            labels.sort_by_key(|label| label.span.start);
        }
    }

    fn find_uses(&mut self) {
        for fixup in &self.object.fixups {
            let kind = match (fixup.field, fixup.relocation) {
                (_, Relocation::OfAuipc) => continue,
                (Field::Whole(_), _) => Use::Target,
                _ => Use::Address,
            };

            // An entry of a jump table may be a difference, as `.L3 - .Ltable` is.
            let symbol = fixup
                .value
                .symbol
                .map(|id| &self.object.symbols[id.index()]);
            let value = match symbol.map(|symbol| symbol.definition) {
                Some(Definition::Operation(left, ..)) => left,
                _ => fixup.value,
            };
            if let Some(index) = self.index_at(value.resolved(&self.values)) {
                self.uses[index] = self.uses[index].max(kind);
            }
        }
    }

    fn index_at(&self, value: Resolved) -> Option<usize> {
        let Resolved::InSection { section, offset } = value else {
            return None;
        };
        let address = (section, u64::try_from(offset).ok()?);
        self.addresses.binary_search(&address).ok()
    }

    fn decoded(&self, index: usize) -> Option<Decoded> {
        isa::decode(self.object.instructions[index].word, self.object.xlen)
    }

    fn labels_at(&self, index: usize) -> &[&'a Symbol] {
        self.labels.get(&index).map_or(&[], Vec::as_slice)
    }

    fn starts_function(&self, index: usize) -> bool {
        if index == 0 || self.addresses[index - 1].0 != self.addresses[index].0 {
            return true;
        }

        let labels = self.labels_at(index);
        let is_unused = self.uses[index] == Use::None;
        labels.iter().any(|label| label.starts_function())
            || (labels.iter().any(|label| !label.is_temporary())
                && is_unused
                && self.is_return(index - 1))
    }

    fn is_return(&self, index: usize) -> bool {
        let ret = Transfer::Indirect {
            link: Register::Int(0),
            base: Register::Int(1),
        };
        let transfer = self.decoded(index).map(|decoded| decoded.transfer());
        transfer == Some(ret) || transfer == Some(Transfer::LeaveTrap)
    }

    fn function(&self, extent: Range<usize>, starts: &[usize]) -> Function {
        let labels = self.labels_at(extent.start).iter();
        let named = labels.filter(|label| !label.is_temporary());
        let label = named.max_by_key(|label| label.starts_function());

        let first = &self.object.instructions[extent.start];
        let section = &self.object.sections[first.at.section];
        let (last_section, last_offset) = self.addresses[extent.end - 1];

        Function {
            name: label.map_or(&section.name, |label| &label.name).clone(),
            head: label.map_or(first.span, |label| label.span).range(),
            touches_next: self.addresses.get(extent.end) == Some(&(last_section, last_offset + 4)),
            instructions: extent.map(|index| self.listed(index, starts)).collect(),
        }
    }

    fn listed(&self, index: usize, starts: &[usize]) -> Listed {
        let instruction = &self.object.instructions[index];
        let bits = match self.fixups.get(&self.addresses[index]) {
            Some(fixup) => self.known_bits(fixup),
            None => Some(0),
        };

        Listed {
            word: instruction.word | bits.unwrap_or(0),
            is_final: bits.is_some(),
            range: instruction.span.range(),
            label: self.labels_at(index).last().map(|it| it.name.clone()),
            is_address_taken: self.uses[index] == Use::Address,
            target: self.target(index, starts),
        }
    }

    fn known_bits(&self, fixup: &Fixup) -> Option<u32> {
        let number = match (fixup.value.resolved(&self.values), fixup.relocation) {
            (Resolved::Number(number), Relocation::Constant | Relocation::Absolute) => number,
            (Resolved::InSection { section, offset }, Relocation::PcRelative)
                if section == fixup.at.section =>
            {
                offset.wrapping_sub(self.object.offset(fixup.at) as i64)
            }
            _ => return None,
        };
        Some(fixup.bits(number, self.object.xlen).ok()? as u32)
    }

    fn target(&self, index: usize, starts: &[usize]) -> Option<Target> {
        let (section, offset) = self.addresses[index];
        let fixup = self.fixups.get(&(section, offset)).copied();

        let value = match (self.decoded(index)?.transfer(), fixup) {
            (Transfer::Branch(distance) | Transfer::Jump { distance, .. }, None) => {
                let offset = offset as i64 + distance;
                return self.code_at(Resolved::InSection { section, offset }, starts);
            }
            (Transfer::Branch(_) | Transfer::Jump { .. }, Some(fixup)) => fixup.value,
            (Transfer::Indirect { .. }, Some(fixup)) if fixup.relocation == Relocation::OfAuipc => {
                let auipc = self.index_at(fixup.value.resolved(&self.values))?;
                self.fixups.get(&self.addresses[auipc])?.value
            }
            _ => return None,
        };

        let code = self.code_at(value.resolved(&self.values), starts);
        code.or_else(|| {
            let symbol = &self.object.symbols[value.symbol?.index()];
            Some(Target::Symbol(symbol.name.clone()))
        })
    }

    fn code_at(&self, value: Resolved, starts: &[usize]) -> Option<Target> {
        let index = self.index_at(value)?;
        let function = starts.partition_point(|&start| start <= index) - 1;
        Some(Target::Code {
            function,
            instruction: index - starts[function],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assembler::assemble;
    use crate::image::Xlen;

    fn functions(text: &str) -> Vec<Function> {
        assemble(text, Xlen::Rv32).functions()
    }

    #[test]
    fn a_label_starts_a_function_if_it_is_called_or_out_of_reach() {
        let found = functions("jal f; f: beqz a0, done; ret; done: ret; later: nop; body: ret");
        let sizes: Vec<_> = found
            .iter()
            .map(|function| (&*function.name, function.instructions.len()))
            .collect();

        assert_eq!(sizes, [(".text", 1), ("f", 3), ("later", 2)]);
    }

    #[test]
    fn a_call_leads_to_code_or_to_a_symbol() {
        let found = functions("main: call f; tail g; f: ret");
        let instructions = found[0].instructions.iter();
        let targets: Vec<_> = instructions.filter_map(|it| it.target.clone()).collect();

        let f = Target::Code {
            function: 1,
            instruction: 0,
        };
        assert_eq!(targets, [f, Target::Symbol("g".into())]);
    }
}
