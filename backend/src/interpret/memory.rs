//! The program's memory: a table of separate objects, each with an address, a size and a lifetime.
//!
//! An access goes to the object that its pointer's provenance names, so it cannot stray into a neighbour. A pointer
//! that was made from an integer has no provenance, and its object is found by address.
//!
//! Contents are kept in cells of four bytes. The upper half of a cell is their shadow: the provenance of a pointer
//! stored there, and four bits that tell which bytes are unset. A new object's cells are all zero, so the host maps
//! no page of a huge array until it is touched.

use std::collections::{BTreeMap, VecDeque};

use glassc_hir::Target;
use rustc_hash::FxHashMap;

use super::fault::{Fault, Step};
use super::host::Host;
use super::value::{Provenance, Value};

/// For registers and local variables together.
pub(super) const STACK_BYTES: u64 = 512 << 20;
/// For variables of static storage and the heap together.
const DATA_BYTES: u64 = 1 << 30;
/// How many dead objects are remembered, so that a fault can name them.
const REMEMBERED: usize = 256;
/// Cells of this many bytes or fewer are cleared and used again, which saves a call the cost of allocating.
const RECYCLED_BYTES: u64 = 1 << 20;
/// What the host needs for an object besides its cells and its place: a node of `data`, and entries in lists.
const BOOKKEEPING_BYTES: u64 = 96;
/// What the heap leaves, so that a program can go on calling functions after `malloc` has returned null.
const LEFT_BY_HEAP: Spare = Spare {
    places: 1 << 12,
    bytes: 48 << 20,
};
/// What any other object leaves, for the report of a fault.
const LEFT_BY_OTHERS: Spare = Spare {
    places: 0,
    bytes: 16 << 20,
};
const ALL_UNSET: u64 = 0xf << 32;

/// Places in the table of objects, and bytes of the host.
struct Spare {
    places: usize,
    bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind<'p> {
    Static(&'p str),
    Literal,
    /// With its position among the program's symbols.
    Function(u32),
    /// A variable, or with no name a temporary.
    Local(&'p str),
    VariadicArguments,
    Heap,
}

impl Kind<'_> {
    fn describe(self) -> String {
        match self {
            Self::Static(name) | Self::Local(name)
                if !name.is_empty() && !name.starts_with('.') =>
            {
                // A static variable in a function has a suffix in the assembly.
                format!("`{}`", name.split('.').next().unwrap_or(name))
            }
            Self::Static(_) | Self::Local(_) => "an unnamed object".into(),
            Self::Literal => "a literal".into(),
            Self::Function(_) => "a function".into(),
            Self::VariadicArguments => "the arguments of the call".into(),
            Self::Heap => "a block from `malloc`".into(),
        }
    }
}

struct Object<'p> {
    provenance: Provenance,
    base: i64,
    /// Zero once it is dead.
    size: u64,
    /// The size, or zero if it cannot be modified.
    writable: u64,
    /// What a cell of zeros stands for: zeros that are set, or [`ALL_UNSET`].
    blank: u64,
    cells: Vec<u64>,
    kind: Kind<'p>,
    is_alive: bool,
}

impl Object<'_> {
    fn start(&self) -> Value {
        Value {
            bits: self.base,
            provenance: self.provenance,
            unset: 0,
        }
    }

    #[inline(always)]
    fn word(&self, cell: usize) -> Value {
        let cell = self.cells[cell] ^ self.blank;
        let shadow = (cell >> 32) as u32;
        Value {
            bits: (cell as u32).into(),
            provenance: Provenance(shadow & !0xf),
            unset: shadow & 0xf,
        }
    }

    #[inline(always)]
    fn set_word(&mut self, cell: usize, value: Value) {
        let shadow = value.provenance.0 | value.unset & 0xf;
        self.cells[cell] = (u64::from(shadow) << 32 | u64::from(value.bits as u32)) ^ self.blank;
    }

    #[inline(always)]
    fn read(&self, offset: usize, bytes: usize) -> Value {
        if bytes < 4 || !offset.is_multiple_of(4) {
            return self.read_bytes(offset, bytes);
        }
        let low = self.word(offset / 4);
        if bytes == 4 {
            return low;
        }
        let high = self.word(offset / 4 + 1);
        Value {
            bits: low.bits | high.bits << 32,
            unset: low.unset | high.unset << 4,
            ..low
        }
    }

    fn read_bytes(&self, offset: usize, bytes: usize) -> Value {
        (0..bytes).fold(Value::default(), |value, byte| {
            let (word, at) = (self.word((offset + byte) / 4), (offset + byte) % 4);
            let bits = value.bits | (word.bits >> (8 * at) & 0xff) << (8 * byte);
            Value {
                bits,
                unset: value.unset | (word.unset >> at & 1) << byte,
                ..value
            }
        })
    }

    #[inline(always)]
    fn write(&mut self, offset: usize, bytes: usize, value: Value) {
        if bytes < 4 || !offset.is_multiple_of(4) {
            return self.write_bytes(offset, bytes, value);
        }
        self.set_word(offset / 4, value);
        if bytes == 8 {
            let high = Value {
                bits: value.bits >> 32,
                provenance: Provenance::NONE,
                unset: value.unset >> 4,
            };
            self.set_word(offset / 4 + 1, high);
        }
    }

    fn write_bytes(&mut self, offset: usize, bytes: usize, value: Value) {
        for byte in 0..bytes {
            let (cell, at) = ((offset + byte) / 4, (offset + byte) % 4);
            let old = self.word(cell);
            let bits =
                old.bits & !(0xff << (8 * at)) | (value.bits >> (8 * byte) & 0xff) << (8 * at);
            let unset = old.unset & !(1 << at) | (value.unset >> byte & 1) << at;
            self.set_word(
                cell,
                Value {
                    bits,
                    provenance: Provenance::NONE,
                    unset,
                },
            );
        }
    }
}

pub(super) struct Memory<'p> {
    objects: Vec<Object<'p>>,
    /// The places of dead objects, oldest first.
    vacant: VecDeque<usize>,
    spare_cells: Vec<Vec<u64>>,
    /// The places of the objects on the stack. Their addresses fall.
    stack: Vec<usize>,
    stack_top: i64,
    /// The places of the other objects, by address.
    data: BTreeMap<i64, usize>,
    data_end: i64,
    data_bytes: u64,
    /// Addresses that the heap can use again, by the room there.
    free_addresses: FxHashMap<u64, Vec<i64>>,
    pub(super) word: usize,
    pub(super) host: Host,
}

/// The addresses that an object takes up. One past its end is still its own, and few sizes occur.
fn room(size: u64) -> u64 {
    (size + 1).next_multiple_of((size.next_power_of_two() / 16).max(16))
}

impl<'p> Memory<'p> {
    pub(super) fn new(target: Target) -> Self {
        // On rv64 no address fits in 32 bits, so a pointer that was cut short is caught. On rv32 all are positive.
        let (data_end, stack_top) = if target == Target::Rv64 {
            (1 << 36, 1 << 38)
        } else {
            (1 << 16, 0x7fff_0000)
        };
        let mut memory = Self {
            objects: Vec::new(),
            vacant: VecDeque::new(),
            spare_cells: Vec::new(),
            stack: Vec::new(),
            stack_top,
            data: BTreeMap::new(),
            data_end,
            data_bytes: 0,
            free_addresses: FxHashMap::default(),
            word: target.word_bytes() as usize,
            host: Host::default(),
        };
        // The first place belongs to pointers without provenance. No access fits in it.
        memory.create(Kind::Literal, 0, 0, 0);
        memory
    }

    #[inline]
    fn has_room(&mut self, kind: Kind<'p>, size: u64) -> bool {
        let spare = if matches!(kind, Kind::Heap) {
            LEFT_BY_HEAP
        } else {
            LEFT_BY_OTHERS
        };
        let has_place = self.vacant.len() > REMEMBERED
            || self.objects.len() + spare.places < Provenance::PLACES
                && self.host.reserve(&mut self.objects, spare.places + 1);

        // A cell takes twice the bytes that it holds.
        has_place && self.host.take(2 * size + BOOKKEEPING_BYTES, spare.bytes)
    }

    fn create(&mut self, kind: Kind<'p>, base: i64, size: u64, blank: u64) -> Option<usize> {
        if !self.has_room(kind, size) {
            return None;
        }

        let length = size.div_ceil(4) as usize;
        let is_recycled =
            matches!(kind, Kind::Local(_) | Kind::VariadicArguments) && size <= RECYCLED_BYTES;
        let cells = match self.spare_cells.pop_if(|_| is_recycled) {
            Some(mut cells) => {
                cells.clear();
                cells.resize(length, 0);
                cells
            }
            None => vec![0; length],
        };
        let object = |provenance| Object {
            provenance,
            base,
            size,
            writable: size,
            blank,
            cells,
            kind,
            is_alive: true,
        };
        if self.vacant.len() > REMEMBERED {
            let place = self.vacant.pop_front()?;
            self.objects[place] = object(self.objects[place].provenance.successor());
            return Some(place);
        }
        let place = self.objects.len();
        self.objects.push(object(Provenance::first_at(place)));
        Some(place)
    }

    fn destroy(&mut self, place: usize) -> Vec<u64> {
        let object = &mut self.objects[place];
        (object.size, object.writable, object.is_alive) = (0, 0, false);
        self.vacant.push_back(place);
        std::mem::take(&mut object.cells)
    }

    /// An object outside the stack, or `None` if there is no room.
    pub(super) fn allocate(
        &mut self,
        kind: Kind<'p>,
        size: u64,
        align: u64,
        is_zeroed: bool,
    ) -> Option<Value> {
        if size > DATA_BYTES - self.data_bytes || align > DATA_BYTES {
            return None;
        }
        let reused = self
            .free_addresses
            .get_mut(&room(size))
            .filter(|_| align <= 16)
            .and_then(Vec::pop);
        let base = reused.unwrap_or((self.data_end as u64).next_multiple_of(align.max(16)) as i64);
        let end = base + room(size) as i64;
        if end > self.stack_top - STACK_BYTES as i64 {
            return None;
        }
        let place = self.create(kind, base, size, if is_zeroed { 0 } else { ALL_UNSET })?;
        self.data_end = self.data_end.max(end);
        self.data_bytes += size;
        self.data.insert(base, place);
        Some(self.objects[place].start())
    }

    /// Forbids writes to an object that has just been allocated and filled.
    pub(super) fn protect(&mut self, start: Value) {
        self.objects[start.provenance.place()].writable = 0;
    }

    /// The size of the heap block that starts at the pointer.
    pub(super) fn block_size(&self, pointer: Value) -> Step<u64> {
        let object = &self.objects[self.find(pointer)?];
        if object.kind == Kind::Heap && object.base == pointer.bits {
            Ok(object.size)
        } else {
            Err(Fault::BadFree.into())
        }
    }

    pub(super) fn free(&mut self, pointer: Value) -> Step {
        let size = self.block_size(pointer)?;
        self.destroy(self.find(pointer)?);
        self.data.remove(&pointer.bits);
        self.data_bytes -= size;
        self.free_addresses
            .entry(room(size))
            .or_default()
            .push(pointer.bits);
        Ok(())
    }

    pub(super) fn stack_depth(&self) -> usize {
        self.stack.len()
    }

    pub(super) fn stack_bytes(&self) -> u64 {
        self.stack.last().map_or(0, |&place| {
            (self.stack_top - self.objects[place].base) as u64
        })
    }

    pub(super) fn push(&mut self, kind: Kind<'p>, size: u64) -> Step<Value> {
        let used = self.stack_bytes() + (size.min(STACK_BYTES) + 1).next_multiple_of(16);
        let place = (used <= STACK_BYTES)
            .then(|| self.create(kind, self.stack_top - used as i64, size, ALL_UNSET));
        let place = place.flatten().ok_or(Fault::StackOverflow)?;
        self.stack.push(place);
        Ok(self.objects[place].start())
    }

    #[inline]
    pub(super) fn pop_to(&mut self, depth: usize) {
        while self.stack.len() > depth
            && let Some(place) = self.stack.pop()
        {
            let cells = self.destroy(place);
            if cells.capacity() as u64 <= RECYCLED_BYTES / 2 && self.spare_cells.len() < REMEMBERED
            {
                self.spare_cells.push(cells);
            }
        }
    }

    /// How many objects on the stack start at this address or above it.
    pub(super) fn depth_at(&self, address: i64) -> usize {
        self.stack
            .partition_point(|&place| self.objects[place].base >= address)
    }

    /// Makes every byte of a local variable unset again.
    pub(super) fn forget(&mut self, start: Value) {
        let cells = &mut self.objects[start.provenance.place()].cells;
        if cells.len() as u64 > RECYCLED_BYTES && !self.host.is_scarce {
            *cells = vec![0; cells.len()]
        } else {
            cells.fill(0)
        }
    }

    /// The place of the live object that a pointer refers to.
    fn find(&self, pointer: Value) -> Result<usize, Fault> {
        if pointer.provenance != Provenance::NONE {
            let object = &self.objects[pointer.provenance.place()];
            return match object.kind {
                _ if object.provenance != pointer.provenance => Err(Fault::Dangling(None)),
                _ if object.is_alive => Ok(pointer.provenance.place()),
                Kind::Heap => Err(Fault::Freed),
                kind => Err(Fault::Dangling(Some(kind.describe()))),
            };
        }
        let on_stack = self
            .stack
            .get(self.depth_at(pointer.bits.saturating_add(1)));
        let below = on_stack.or_else(|| {
            self.data
                .range(..=pointer.bits)
                .next_back()
                .map(|(_, place)| place)
        });
        let is_near = |&&place: &&usize| {
            let object = &self.objects[place];
            ((pointer.bits - object.base) as u64) < object.size + 16
        };
        below.filter(is_near).copied().ok_or(match pointer.bits {
            _ if pointer.unset != 0 => Fault::UnsetPointer,
            0..4096 => Fault::NullPointer,
            address => Fault::WildPointer(address as u64 & u64::MAX >> (64 - 8 * self.word)),
        })
    }

    pub(super) fn kind(&self, pointer: Value) -> Step<Kind<'p>> {
        Ok(self.objects[self.find(pointer)?].kind)
    }

    /// Checks an access, and gives the object's place and the offset in it.
    #[inline(always)]
    fn locate(&self, pointer: Value, bytes: u64, writes: bool) -> Step<(usize, usize)> {
        let object = &self.objects[pointer.provenance.place()];
        let offset = pointer.bits.wrapping_sub(object.base) as u64;
        let limit = if writes { object.writable } else { object.size };
        if object.provenance == pointer.provenance && offset < limit && bytes <= limit - offset {
            return Ok((pointer.provenance.place(), offset as usize));
        }
        self.locate_slowly(pointer, bytes, writes)
    }

    #[cold]
    fn locate_slowly(&self, pointer: Value, bytes: u64, writes: bool) -> Step<(usize, usize)> {
        let place = self.find(pointer)?;
        let Object {
            base,
            size,
            writable,
            kind,
            ..
        } = self.objects[place];
        let offset = pointer.bits.wrapping_sub(base);
        if offset as u64 > size || bytes > size - offset as u64 {
            Err(Fault::OutOfBounds {
                object: kind.describe(),
                size,
                offset,
                bytes,
            }
            .into())
        } else if writes && writable < size {
            Err(Fault::ReadOnly(kind.describe()).into())
        } else {
            Ok((place, offset as usize))
        }
    }

    /// Reads up to eight bytes, and extends them with zeros.
    #[inline(always)]
    pub(super) fn load(&self, pointer: Value, bytes: usize) -> Step<Value> {
        let (place, offset) = self.locate(pointer, bytes as u64, false)?;
        Ok(self.objects[place].read(offset, bytes))
    }

    #[inline(always)]
    pub(super) fn store(&mut self, pointer: Value, bytes: usize, value: Value) -> Step {
        let (place, offset) = self.locate(pointer, bytes as u64, true)?;
        self.objects[place].write(offset, bytes, value);
        Ok(())
    }

    pub(super) fn store_bytes(&mut self, pointer: Value, bytes: &[u8]) -> Step {
        (0..)
            .zip(bytes)
            .try_for_each(|(at, &byte)| self.store(pointer.plus(at), 1, Value::number(byte.into())))
    }

    pub(super) fn fill(&mut self, pointer: Value, byte: u8, size: u64) -> Step {
        if size == 0 {
            return Ok(());
        }
        let (place, offset) = self.locate(pointer, size, true)?;
        let (object, value) = (
            &mut self.objects[place],
            Value::number(i64::from_le_bytes([byte; 8])),
        );
        let words = if offset.is_multiple_of(4) {
            size as usize / 4
        } else {
            0
        };
        object.cells[offset / 4..][..words].fill(u64::from(value.bits as u32) ^ object.blank);
        (4 * words..size as usize).for_each(|at| object.write_bytes(offset + at, 1, value));
        Ok(())
    }

    /// Copies bytes with their shadows. The two ranges may overlap.
    pub(super) fn copy(&mut self, to: Value, from: Value, size: u64) -> Step {
        if size == 0 {
            return Ok(());
        }
        let ((source, read_at), (target, write_at)) = (
            self.locate(from, size, false)?,
            self.locate(to, size, true)?,
        );
        let words = if (read_at | write_at).is_multiple_of(4) {
            size as usize / 4
        } else {
            0
        };
        let pieces = (0..words)
            .map(|word| (4 * word, 4))
            .chain((4 * words..size as usize).map(|at| (at, 1)));
        let copy = |(at, bytes)| {
            let value = self.objects[source].read(read_at + at, bytes);
            self.objects[target].write(write_at + at, bytes, value);
        };
        if write_at > read_at {
            pieces.rev().for_each(copy)
        } else {
            pieces.for_each(copy)
        }
        Ok(())
    }
}
