//! A linked program, and loading it: giving each symbol an address, and each variable its first
//! value.

use std::ops::Range;
use std::sync::Arc;

use glassc_hir::Target;
use glassc_hir::typed::DatumKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Instruction, Routine};
use super::data::Data;
use super::fault::{Fault, Site, Step};
use super::library::RealLibrary;
use super::library::{Builtin, Stream};
use super::memory::{Kind, Memory};
use super::value::{Contents, Value};

/// A program that is ready to run.
pub struct Program {
    pub(super) target: Target,
    pub(super) library: RealLibrary,
    /// All that `main` can reach. The first is `main` itself.
    pub(super) symbols: Vec<Symbol>,
    /// The code of all routines, one after another.
    pub(super) code: Vec<Instruction>,
    /// The site of each instruction.
    pub(super) sites: Vec<Site>,
    /// The reads of memory whose value is compared and not otherwise used.
    pub(super) peeks: FxHashSet<Site>,
    /// What an `aligned` attribute asks for, by the position of its symbol.
    pub(super) alignments: FxHashMap<usize, u64>,
    /// The symbols to call before `main`, in order.
    pub(super) constructors: Vec<u32>,
    /// The symbols to call after `main`, the last first.
    pub(super) destructors: Vec<u32>,
    /// The sections whose ends the program names.
    pub(super) sections: Vec<Section>,
}

/// Variables that lie one after another, in one object. So a pointer may step from one to the next.
pub(super) struct Section {
    pub(super) name: String,
    /// The positions of their symbols.
    pub(super) members: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Bound {
    Start,
    Stop,
}

/// Where the sections and their members have been put.
#[derive(Default)]
struct Placement {
    /// For each section.
    extents: Vec<Range<Value>>,
    /// By the position of the symbol.
    members: FxHashMap<usize, Value>,
}

/// Something that has an address.
pub(super) enum Symbol {
    Routine(Routine),
    Builtin(&'static Builtin),
    Variable {
        data: Data,
        /// The symbol of each address in its initialiser, in order.
        pointees: Vec<u32>,
    },
    Literal(Arc<[u8]>),
    Stream(Stream),
    /// An end of the section at this position.
    Bound(usize, Bound),
    /// A weak name that nothing defines.
    Absent,
}

impl Program {
    /// The position of `main` among the symbols.
    pub(super) const MAIN: u32 = 0;

    pub(super) fn empty(target: Target, library: RealLibrary) -> Self {
        Self {
            target,
            library,
            symbols: Vec::new(),
            code: Vec::new(),
            sites: Vec::new(),
            peeks: FxHashSet::default(),
            alignments: FxHashMap::default(),
            constructors: Vec::new(),
            destructors: Vec::new(),
            sections: Vec::new(),
        }
    }

    /// Makes every access out of bounds an error, even one whose value is only compared.
    pub fn forbid_peeks(&mut self) {
        self.peeks.clear();
    }

    /// Creates the objects of static storage, and gives the address of each symbol.
    pub(super) fn load<'p>(&'p self, memory: &mut Memory<'p>) -> Step<Vec<Value>> {
        // An initialiser may hold any address, so all addresses are chosen first.
        let placement = self.place_sections(memory)?;
        let mut addresses = Vec::new();
        for position in 0..self.symbols.len() {
            addresses.push(self.allocate(position, &placement, memory)?);
        }

        for (position, symbol) in self.symbols.iter().enumerate() {
            let start = addresses[position];
            match symbol {
                Symbol::Routine(_) | Symbol::Builtin(_) | Symbol::Bound(..) | Symbol::Absent => {}
                Symbol::Variable { data, pointees } => {
                    let pointees = pointees.iter().map(|&symbol| addresses[symbol as usize]);
                    initialise(memory, start, data, pointees)?;

                    let shares_its_object = placement.members.contains_key(&position);
                    if data.is_constant && !shares_its_object {
                        memory.protect(start);
                    }
                }
                Symbol::Literal(bytes) => {
                    memory.store_bytes(start, bytes)?;
                    memory.protect(start);
                }
                Symbol::Stream(stream) => memory.store(start, memory.word, stream.handle())?,
            }
        }
        Ok(addresses)
    }

    fn place_sections<'p>(&'p self, memory: &mut Memory<'p>) -> Step<Placement> {
        let mut placement = Placement::default();

        for section in &self.sections {
            let mut size = 0u64;
            let mut align = 1;
            let mut offsets = Vec::new();
            for &position in &section.members {
                if let Symbol::Variable { data, .. } = &self.symbols[position] {
                    let own_align = data.align.max(self.wanted_alignment(position));
                    let offset = size.next_multiple_of(own_align);
                    offsets.push((position, offset));
                    size = offset + data.size;
                    align = align.max(own_align);
                }
            }

            let start = memory.allocate(Kind::Static(&section.name), size, align, Contents::Zeros);
            let start = start.ok_or(Fault::OutOfMemory)?;
            placement.extents.push(start..start.plus(size as i64));
            for (position, offset) in offsets {
                placement
                    .members
                    .insert(position, start.plus(offset as i64));
            }
        }
        Ok(placement)
    }

    fn wanted_alignment(&self, position: usize) -> u64 {
        self.alignments.get(&position).copied().unwrap_or(1)
    }

    fn allocate<'p>(
        &'p self,
        position: usize,
        placement: &Placement,
        memory: &mut Memory<'p>,
    ) -> Step<Value> {
        if let Some(&address) = placement.members.get(&position) {
            return Ok(address);
        }

        let (kind, size, align) = match &self.symbols[position] {
            Symbol::Routine(_) | Symbol::Builtin(_) => (Kind::Function(position as u32), 0, 1),
            Symbol::Variable { data, .. } => (Kind::Static(&data.link), data.size, data.align),
            Symbol::Literal(bytes) => (Kind::Literal, bytes.len() as u64, 1),
            Symbol::Stream(_) => (Kind::Static(""), memory.word as u64, 1),
            Symbol::Bound(section, Bound::Start) => return Ok(placement.extents[*section].start),
            Symbol::Bound(section, Bound::Stop) => return Ok(placement.extents[*section].end),
            Symbol::Absent => return Ok(Value::NULL),
        };

        let align = align.max(self.wanted_alignment(position));
        let start = memory.allocate(kind, size, align, Contents::Zeros);
        Ok(start.ok_or(Fault::OutOfMemory)?)
    }
}

/// Stores a variable's first value. `pointees` has the address of each symbol that it names.
fn initialise(
    memory: &mut Memory<'_>,
    start: Value,
    data: &Data,
    mut pointees: impl Iterator<Item = Value>,
) -> Step {
    for datum in data.parts.iter() {
        let place = start.plus(datum.offset as i64);
        match &datum.kind {
            DatumKind::Number { bytes, bits } => {
                memory.store(place, usize::from(*bytes), Value::number(*bits as i64))?;
            }
            DatumKind::Address(address) => {
                let (_, offset) = **address;
                let pointee = pointees.next().unwrap_or_default();
                memory.store(place, memory.word, pointee.plus(offset))?;
            }
        }
    }
    Ok(())
}
