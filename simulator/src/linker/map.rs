//! The map of a linked program: where each section lies, and which fields hold addresses.
//! With it, the program can be written out again for other addresses.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Input;
use crate::assembler::fixup::{Field, Fixup, Relocation};
use crate::assembler::sections::SectionKind;
use crate::assembler::symbols::Definition;
use crate::assembler::value::{Operator, Resolved, Value};
use crate::isa::Operand;

#[derive(Default)]
pub(crate) struct Map {
    /// The sections that are not empty, in order of address.
    pub(crate) pieces: Vec<Piece>,
    /// By the address of the field.
    pub(crate) references: BTreeMap<u64, Reference>,
    /// The first label at each address, those that start with `.L` included.
    pub(crate) labels: BTreeMap<u64, String>,
}

pub(crate) struct Piece {
    pub(crate) file: usize,
    pub(crate) addresses: Range<u64>,
    pub(crate) alignment: u64,
    pub(crate) is_code: bool,
}

/// A field that is made from `symbol + addend`.
#[derive(Clone, Copy)]
pub(crate) struct Reference {
    pub(crate) kind: ReferenceKind,
    pub(crate) symbol: u64,
    pub(crate) addend: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ReferenceKind {
    /// Of a branch or a `jal`.
    Jump,
    /// Of a `lui` or an `auipc`.
    Upper,
    /// Of the instruction that completes one of those.
    Lower,
    /// Data of this many bytes.
    Pointer(usize),
    /// Four bytes that hold the distance from this address, as an entry of a jump table does.
    Distance {
        from: u64,
    },
    Other,
}

impl Map {
    /// `values` has the value of each symbol of each file.
    pub(super) fn new(inputs: &[Input], values: &[Vec<Resolved>]) -> Self {
        let mut map = Self::default();
        for (input, values) in inputs.iter().zip(values) {
            map.add_pieces(input);
            map.add_labels(input);
            map.add_references(input, values);
        }
        map.pieces.sort_by_key(|piece| piece.addresses.start);
        map
    }

    /// The index of the piece that holds an address, or else that ends at it.
    pub(crate) fn piece_at(&self, address: u64) -> Option<usize> {
        let after = (self.pieces).partition_point(|piece| piece.addresses.start <= address);
        let index = after.checked_sub(1)?;
        (address <= self.pieces[index].addresses.end).then_some(index)
    }

    fn add_pieces(&mut self, input: &Input) {
        for (section, &start) in input.object.sections.iter().zip(input.sections) {
            if section.size() > 0 && section.kind != SectionKind::Discarded {
                self.pieces.push(Piece {
                    file: input.index,
                    addresses: start..start + section.size(),
                    alignment: section.alignment,
                    is_code: section.kind == SectionKind::Code,
                });
            }
        }
    }

    fn add_labels(&mut self, input: &Input) {
        for symbol in input.object.symbols.iter().filter(|it| !it.name.is_empty()) {
            if let Definition::Label(at) = symbol.definition {
                let label = self.labels.entry(input.address(at));
                label.or_insert_with(|| symbol.name.clone());
            }
        }
    }

    fn add_references(&mut self, input: &Input, values: &[Resolved]) {
        let local_values = input.object.resolve_locally();
        let number = |value: Value| match value.resolved(values) {
            Resolved::Number(number) => number as u64,
            _ => 0,
        };

        // A `%pcrel_lo` takes what its `auipc` refers to, so those come last.
        let mut fixups: Vec<_> = input.object.fixups.iter().collect();
        fixups.retain(|it| !matches!(it.value.resolved(&local_values), Resolved::Number(_)));
        fixups.sort_by_key(|fixup| fixup.relocation == Relocation::OfAuipc);

        for fixup in fixups {
            let symbol = fixup
                .value
                .symbol
                .map(|id| &input.object.symbols[id.index()]);
            let (kind, value) = match (symbol.map(|symbol| symbol.definition), fixup.field) {
                (Some(Definition::Operation(left, Operator::Subtract, right)), Field::Data(4)) => {
                    let from = number(right);
                    (
                        ReferenceKind::Distance { from },
                        left.plus(fixup.value.addend),
                    )
                }
                (Some(Definition::Operation(..)), _) => (ReferenceKind::Other, fixup.value),
                _ => (kind_of(fixup), fixup.value),
            };

            let own = Reference {
                kind,
                symbol: number(Value { addend: 0, ..value }),
                addend: value.addend,
            };
            let reference = match (fixup.relocation, self.references.get(&own.address())) {
                (Relocation::OfAuipc, Some(&upper)) => Reference { kind, ..upper },
                _ => own,
            };
            self.references.insert(input.address(fixup.at), reference);
        }
    }
}

impl Reference {
    pub(crate) fn address(self) -> u64 {
        self.symbol.wrapping_add_signed(self.addend)
    }
}

fn kind_of(fixup: &Fixup) -> ReferenceKind {
    match (fixup.field, fixup.relocation) {
        (_, Relocation::TpRelative) | (Field::Leb, _) => ReferenceKind::Other,
        (Field::Whole(_), _) => ReferenceKind::Jump,
        (Field::Part(Operand::Imm20), _) => ReferenceKind::Upper,
        (Field::Part(_), _) => ReferenceKind::Lower,
        (Field::Data(size), _) => ReferenceKind::Pointer(size),
    }
}
