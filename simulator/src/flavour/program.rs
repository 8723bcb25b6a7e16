//! The part of a linked program that is written out, and the names of its places.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::{Flavour, Written};
use crate::assembler::is_mnemonic;
use crate::image::{Image, SymbolKind};
use crate::isa::{ROUNDING_MODES, Register, csr_number};
use crate::linker::map::{Map, Piece, Reference, ReferenceKind};

/// The start-up and far branches have labels with this prefix, which no other label gets.
pub(super) const OWN_PREFIX: &str = "_start";

pub(super) const NO_LABEL: &str = "a jump to an address without a label is not supported";

pub(super) struct Program<'a> {
    pub(super) flavour: Flavour,
    pub(super) image: &'a Image,
    pub(super) map: &'a Map,
    /// Indices into the map's pieces.
    kept: BTreeSet<usize>,
    labels: BTreeMap<Place, String>,
}

/// A piece and an address. The end of one piece has the address of the next one's start.
pub(super) type Place = (usize, u64);

impl<'a> Program<'a> {
    pub(super) fn new(flavour: Flavour, image: &'a Image, map: &'a Map) -> Written<Self> {
        if !image.constructors.is_empty() || !image.destructors.is_empty() {
            return Err("constructors and destructors are not supported".into());
        }
        if image.thread_pointer.is_some() {
            return Err("thread-local variables are not supported".into());
        }

        let mut program = Self {
            flavour,
            image,
            map,
            kept: BTreeSet::new(),
            labels: BTreeMap::new(),
        };
        program.keep_what_is_needed()?;
        program.name_places()?;
        Ok(program)
    }

    /// In order of address.
    pub(super) fn pieces(&self) -> impl Iterator<Item = (usize, &'a Piece)> {
        let map = self.map;
        self.kept
            .iter()
            .map(move |&index| (index, &map.pieces[index]))
    }

    /// Each with the address of its field.
    pub(super) fn references(
        &self,
        piece: &Piece,
    ) -> impl Iterator<Item = (u64, Reference)> + use<'a> {
        let inside = self.map.references.range(piece.addresses.clone());
        inside.map(|(&at, &reference)| (at, reference))
    }

    pub(super) fn label(&self, place: Place) -> Option<&str> {
        self.labels.get(&place).map(String::as_str)
    }

    /// Each with its address, in order.
    pub(super) fn labels_in(&self, piece: usize) -> impl Iterator<Item = (u64, &str)> {
        let inside = self.labels.range((piece, 0)..(piece + 1, 0));
        inside.map(|(&(_, address), label)| (address, label.as_str()))
    }

    /// The label of an address that is referred to.
    pub(super) fn label_at(&self, address: u64) -> Written<&str> {
        let label = self.label(self.place(address)?);
        label.ok_or_else(|| NO_LABEL.into())
    }

    /// A label, and how far the reference's address is from it.
    pub(super) fn anchor(&self, reference: Reference) -> Written<(&str, i64)> {
        let place = self.anchor_place(reference)?;
        let offset = reference.address().wrapping_sub(place.1) as i64;
        Ok((&self.labels[&place], offset))
    }

    pub(super) fn byte(&self, address: u64) -> u8 {
        let mut segments = self.image.segments.iter();
        let segment = segments.find(|it| it.addresses().contains(&address));
        let byte = segment.and_then(|it| it.bytes.get((address - it.address) as usize));
        byte.copied().unwrap_or(0)
    }

    pub(super) fn word(&self, address: u64) -> u32 {
        u32::from_le_bytes([0, 1, 2, 3].map(|offset| self.byte(address + offset)))
    }

    /// The function or variable around an address, for a message.
    pub(super) fn owner(&self, address: u64) -> String {
        let symbol = self.image.symbol_at(address);
        symbol.map_or("the program".into(), |it| format!("`{}`", it.name))
    }

    fn place(&self, address: u64) -> Written<Place> {
        let problem = match (self.map.piece_at(address), self.image.import_at(address)) {
            (Some(piece), _) => return Ok((piece, address)),
            (_, Some(import)) if import.name == "__read" => {
                "the program reads its input, but Venus has no standard input".into()
            }
            (_, Some(import)) => format!(
                "`{}` is neither in the file nor in the library for {}",
                import.name,
                self.flavour.name()
            ),
            (None, None) => "a symbol outside the program is not supported".into(),
        };
        Err(problem)
    }

    /// An instruction can add a small offset to a symbol. Any other place needs a label of its own,
    /// which it can have only inside the symbol's piece.
    fn anchor_place(&self, reference: Reference) -> Written<Place> {
        let (piece, symbol) = self.place(reference.symbol)?;
        let addresses = &self.map.pieces[piece].addresses;
        let is_inside = (addresses.start..=addresses.end).contains(&reference.address());

        let is_split = matches!(reference.kind, ReferenceKind::Upper | ReferenceKind::Lower);
        let is_added = is_split && (-2048..2048).contains(&reference.addend);
        match is_inside && !is_added {
            true => Ok((piece, reference.address())),
            false => Ok((piece, symbol)),
        }
    }

    fn keep_what_is_needed(&mut self) -> Written {
        let pieces = &self.map.pieces;
        let mut stack: Vec<_> = (0..pieces.len())
            .filter(|&it| pieces[it].file == 0)
            .collect();

        while let Some(index) = stack.pop() {
            if self.kept.insert(index) {
                for (_, reference) in self.references(&pieces[index]) {
                    stack.push(self.place(reference.symbol)?.0);
                }
            }
        }
        Ok(())
    }

    fn name_places(&mut self) -> Written {
        let mut places = BTreeSet::new();
        for symbol in (self.image.symbols.iter()).filter(|it| it.kind != SymbolKind::Label) {
            let place = self.place(symbol.address).ok();
            places.extend(place.filter(|(piece, _)| self.kept.contains(piece)));
        }
        for (at, reference) in self.pieces().flat_map(|(_, piece)| self.references(piece)) {
            places.insert(self.anchor_place(reference)?);
            if let ReferenceKind::Distance { from } = reference.kind {
                places.insert(self.place(from)?);
            } else if reference.kind == ReferenceKind::Other {
                let owner = self.owner(at);
                return Err(format!(
                    "{owner} has an expression on addresses that is not supported"
                ));
            }
        }

        let mut taken = FxHashSet::default();
        for place in places {
            let mut name = plain_name(&self.original_name(place.1));
            while is_reserved(&name) || !taken.insert(name.clone()) {
                name.push('_');
            }
            self.labels.insert(place, name);
        }
        Ok(())
    }

    /// For a place inside `table`, that is `table_8`.
    fn original_name(&self, address: u64) -> String {
        match self.map.labels.range(..=address).next_back() {
            Some((&start, name)) if start < address => format!("{name}_{}", address - start),
            Some((_, name)) if name.parse::<u64>().is_err() => name.clone(),
            _ => format!("L{address:x}"),
        }
    }
}

/// Only ASCII letters, digits and `_`, with no digit in front. `.Lmain.3` becomes `Lmain_3`.
fn plain_name(name: &str) -> String {
    let plain = |character: char| match character {
        _ if character.is_ascii_alphanumeric() => character.to_string(),
        _ if character.is_ascii() => "_".into(),
        _ => format!("u{:x}", u32::from(character)),
    };
    let name: String = name.trim_start_matches('.').chars().map(plain).collect();

    let needs_prefix = name.starts_with(OWN_PREFIX) || name.starts_with(char::is_numeric);
    if needs_prefix {
        format!("L{name}")
    } else {
        name
    }
}

/// RARS takes none of these for a label.
fn is_reserved(name: &str) -> bool {
    is_mnemonic(name)
        || Register::named(name).is_some()
        || csr_number(name).is_some()
        || ROUNDING_MODES.contains(&name)
        || matches!(name, "Inf" | "NaN")
}
