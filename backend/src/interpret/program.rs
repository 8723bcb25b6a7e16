//! A linked program, and loading it: giving each symbol an address, and each variable its first
//! value.

use std::sync::Arc;

use glassc_hir::Target;
use glassc_hir::typed::{DatumKind, Object};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Instruction, Routine};
use super::fault::{Fault, Site, Step};
use super::library::{Builtin, Stream};
use super::memory::{Kind, Memory};
use super::value::{Contents, Value};

/// A program that is ready to run.
pub struct Program {
    pub(super) target: Target,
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
}

/// Something that has an address.
pub(super) enum Symbol {
    Routine(Routine),
    Builtin(&'static Builtin),
    Variable {
        object: Object,
        /// The symbol of each address in its initialiser, in order.
        pointees: Vec<u32>,
    },
    Literal(Arc<[u8]>),
    Stream(Stream),
    /// A weak name that nothing defines.
    Absent,
}

impl Program {
    pub(super) fn empty(target: Target) -> Self {
        Self {
            target,
            symbols: Vec::new(),
            code: Vec::new(),
            sites: Vec::new(),
            peeks: FxHashSet::default(),
            alignments: FxHashMap::default(),
        }
    }

    /// Creates the objects of static storage, and gives the address of each symbol.
    pub(super) fn load<'p>(&'p self, memory: &mut Memory<'p>) -> Step<Vec<Value>> {
        // An initialiser may hold any address, so all addresses are chosen first.
        let mut addresses = Vec::new();
        for position in 0..self.symbols.len() {
            addresses.push(self.allocate(position, memory)?);
        }

        for (symbol, &start) in self.symbols.iter().zip(&addresses) {
            match symbol {
                Symbol::Routine(_) | Symbol::Builtin(_) | Symbol::Absent => {}
                Symbol::Variable { object, pointees } => {
                    let pointees = pointees.iter().map(|&symbol| addresses[symbol as usize]);
                    initialise(memory, start, object, pointees)?;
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

    fn allocate<'p>(&'p self, position: usize, memory: &mut Memory<'p>) -> Step<Value> {
        let (kind, size, align) = match &self.symbols[position] {
            Symbol::Routine(_) | Symbol::Builtin(_) => (Kind::Function(position as u32), 0, 1),
            Symbol::Variable { object, .. } => {
                (Kind::Static(&object.link), object.size, object.align)
            }
            Symbol::Literal(bytes) => (Kind::Literal, bytes.len() as u64, 1),
            Symbol::Stream(_) => (Kind::Static(""), memory.word as u64, 1),
            Symbol::Absent => return Ok(Value::NULL),
        };

        let wanted_align = self.alignments.get(&position).copied().unwrap_or(1);
        let start = memory.allocate(kind, size, align.max(wanted_align), Contents::Zeros);
        Ok(start.ok_or(Fault::OutOfMemory)?)
    }
}

/// Stores a variable's first value. `pointees` has the address of each symbol that it names.
fn initialise(
    memory: &mut Memory<'_>,
    start: Value,
    object: &Object,
    mut pointees: impl Iterator<Item = Value>,
) -> Step {
    for datum in object.data.iter() {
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

    if object.ty.innermost().is_const() {
        memory.protect(start);
    }
    Ok(())
}
