//! The program's memory: a table of separate objects, each with an address, a size and a lifetime.
//!
//! ```text
//! low addresses    variables, literals, the heap -->      <-- the stack    high addresses
//! ```
//!
//! This file creates and destroys objects. [`object`] holds their contents, [`access`] checks each
//! read and write, and [`host`] finds out whether the host has the memory for them.
//! [`rows`] limits a pointer to a part of an object.

mod access;
mod host;
mod object;
mod rows;

use std::collections::{BTreeMap, VecDeque};

use glassc_hir::Target;
use rustc_hash::FxHashMap;

use self::host::Host;
pub(super) use self::object::Kind;
use self::object::{CELL_BYTES, Object, blank_cell};
use self::rows::Rows;
use super::fault::{Fault, Step};
use super::value::{Contents, Provenance, Value};

/// For registers and local variables together.
pub(super) const STACK_BYTES: u64 = 512 << 20;
/// For variables of static storage and the heap together.
const DATA_BYTES: u64 = 1 << 30;
/// How many dead objects are remembered, so that a fault can name them.
const REMEMBERED: usize = 256;
/// The cells of a local variable up to this size are used again, so that a call need not allocate.
const RECYCLED_BYTES: u64 = 1 << 20;
/// What the host needs for an object besides its cells and its place in the table: a node of
/// `data`, and entries in lists.
const BOOKKEEPING_BYTES: u64 = 96;
/// What the heap leaves, so that a program can still call functions after `malloc` has failed.
const LEFT_BY_HEAP: Spare = Spare {
    places: 1 << 12,
    bytes: 48 << 20,
};
/// What any other object leaves, for the report of a fault.
const LEFT_BY_OTHERS: Spare = Spare {
    places: 0,
    bytes: 16 << 20,
};
/// Every object starts at a multiple of this.
const LEAST_ALIGN: u64 = 16;

/// Places in the table of objects, and bytes of the host.
struct Spare {
    places: usize,
    bytes: u64,
}

pub(super) struct Memory<'p> {
    /// The table of objects. An index into it is called a place.
    objects: Vec<Object<'p>>,
    /// The places of dead objects, oldest first.
    vacant: VecDeque<usize>,
    /// The cells of dead local variables, to be used again.
    spare_cells: Vec<Vec<u64>>,

    /// The places of the objects on the stack. Their addresses fall.
    stack: Vec<usize>,
    stack_top: i64,

    /// The places of the other objects, by address.
    data: BTreeMap<i64, usize>,
    /// The first address that none of those has ever had.
    data_end: i64,
    /// The sum of their sizes.
    data_bytes: u64,
    /// Addresses that the heap can use again, by the room there.
    free_addresses: FxHashMap<u64, Vec<i64>>,

    rows: Rows,

    /// The size of a pointer.
    pub(super) word: usize,
    pub(super) host: Host,
}

/// How many addresses an object takes up. The address one past its end is still its own. The result
/// is rounded up to one of a few sizes, so that freed addresses are likely to fit again.
fn room(size: u64) -> u64 {
    let granule = (size.next_power_of_two() / 16).max(LEAST_ALIGN);
    (size + 1).next_multiple_of(granule)
}

impl<'p> Memory<'p> {
    pub(super) fn new(target: Target) -> Self {
        // On rv64 no address fits in 32 bits, so a pointer that was cut short is caught.
        // On rv32 all addresses are positive.
        let addresses = match target {
            Target::Rv64 => 1 << 36..1 << 38,
            Target::Rv32 => 1 << 16..0x7fff_0000,
        };

        let mut memory = Self {
            objects: Vec::new(),
            vacant: VecDeque::new(),
            spare_cells: Vec::new(),
            stack: Vec::new(),
            stack_top: addresses.end,
            data: BTreeMap::new(),
            data_end: addresses.start,
            data_bytes: 0,
            free_addresses: FxHashMap::default(),
            rows: Rows::default(),
            word: target.word_bytes() as usize,
            host: Host::default(),
        };

        // The first place belongs to pointers without provenance. No access fits in it.
        memory.create(Kind::Literal, 0, 0, Contents::Zeros);
        memory
    }

    // The heap and the variables of static storage

    /// An object outside the stack, or `None` if there is no room.
    pub(super) fn allocate(
        &mut self,
        kind: Kind<'p>,
        size: u64,
        align: u64,
        contents: Contents,
    ) -> Option<Value> {
        if size > DATA_BYTES - self.data_bytes || align > DATA_BYTES {
            return None;
        }

        let base = self.choose_address(size, align);
        let end = base + room(size) as i64;
        if end > self.stack_top - STACK_BYTES as i64 {
            return None;
        }

        let place = self.create(kind, base, size, contents)?;
        self.data_end = self.data_end.max(end);
        self.data_bytes += size;
        self.data.insert(base, place);
        Some(self.objects[place].start())
    }

    /// The address of a freed block that fits, or else a new one.
    fn choose_address(&mut self, size: u64, align: u64) -> i64 {
        if align <= LEAST_ALIGN
            && let Some(addresses) = self.free_addresses.get_mut(&room(size))
            && let Some(address) = addresses.pop()
        {
            return address;
        }
        (self.data_end as u64).next_multiple_of(align.max(LEAST_ALIGN)) as i64
    }

    /// Forbids writes to an object that has just been allocated and filled.
    pub(super) fn protect(&mut self, start: Value) {
        self.objects[start.provenance.place()].writable = 0;
    }

    /// Allows or forbids writes to a local variable.
    pub(super) fn set_writable(&mut self, start: Value, is_writable: bool) {
        let object = &mut self.objects[start.provenance.place()];
        object.writable = if is_writable { object.size } else { 0 };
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

    // The stack

    /// How many objects are on the stack.
    pub(super) fn stack_depth(&self) -> usize {
        self.stack.len()
    }

    pub(super) fn stack_bytes(&self) -> u64 {
        match self.stack.last() {
            Some(&place) => (self.stack_top - self.objects[place].base) as u64,
            None => 0,
        }
    }

    /// Creates an unset object on top of the stack.
    pub(super) fn push(&mut self, kind: Kind<'p>, size: u64) -> Step<Value> {
        let room = (size.min(STACK_BYTES) + 1).next_multiple_of(LEAST_ALIGN);
        let used = self.stack_bytes() + room;
        if used > STACK_BYTES {
            return Err(Fault::StackOverflow.into());
        }

        let base = self.stack_top - used as i64;
        let Some(place) = self.create(kind, base, size, Contents::Unset) else {
            return Err(Fault::StackOverflow.into());
        };
        self.stack.push(place);
        Ok(self.objects[place].start())
    }

    /// Destroys objects on the stack until only `depth` are left.
    #[inline]
    pub(super) fn pop_to(&mut self, depth: usize) {
        while self.stack.len() > depth
            && let Some(place) = self.stack.pop()
        {
            let cells = self.destroy(place);
            let is_small = cells.capacity() as u64 <= RECYCLED_BYTES / 2;
            if is_small && self.spare_cells.len() < REMEMBERED {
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
            // Fresh pages are zero already, so this does not touch them.
            *cells = vec![0; cells.len()];
        } else {
            cells.fill(0);
        }
    }

    // The table of objects

    /// Adds an object to the table and gives its place, or `None` if there is no room.
    fn create(
        &mut self,
        kind: Kind<'p>,
        base: i64,
        size: u64,
        contents: Contents,
    ) -> Option<usize> {
        if !self.has_room(kind, size) {
            return None;
        }

        let cells = self.zeroed_cells(kind, size);
        let object = |provenance| Object {
            provenance,
            base,
            size,
            writable: size,
            blank: blank_cell(contents),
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

    #[inline]
    fn has_room(&mut self, kind: Kind<'p>, size: u64) -> bool {
        let spare = match kind {
            Kind::Heap => LEFT_BY_HEAP,
            _ => LEFT_BY_OTHERS,
        };
        let has_place = self.vacant.len() > REMEMBERED
            || self.objects.len() + spare.places < Provenance::PLACES
                && self.host.reserve(&mut self.objects, spare.places + 1);

        // A cell takes twice the bytes that it holds.
        has_place && self.host.take(2 * size + BOOKKEEPING_BYTES, spare.bytes)
    }

    #[inline]
    fn zeroed_cells(&mut self, kind: Kind<'p>, size: u64) -> Vec<u64> {
        let length = size.div_ceil(CELL_BYTES as u64) as usize;
        let is_on_stack = matches!(kind, Kind::Local(_) | Kind::VariadicArguments);
        if is_on_stack
            && size <= RECYCLED_BYTES
            && let Some(mut cells) = self.spare_cells.pop()
        {
            cells.clear();
            cells.resize(length, 0);
            return cells;
        }
        vec![0; length]
    }

    /// Ends an object's life, and gives its cells. It keeps its place for a while, so that a report
    /// can name it.
    fn destroy(&mut self, place: usize) -> Vec<u64> {
        let object = &mut self.objects[place];
        object.size = 0;
        object.writable = 0;
        object.is_alive = false;

        self.vacant.push_back(place);
        std::mem::take(&mut object.cells)
    }
}
