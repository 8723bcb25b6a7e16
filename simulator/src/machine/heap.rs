//! The addresses between the program's variables and [`Image::LIMIT`].
//!
//! ```text
//! variables | what `sbrk` has given -->          <-- the blocks of `malloc` | LIMIT
//! ```
//!
//! A gap follows each block, so an access just outside one is caught.

use rustc_hash::FxHashMap;

use super::Machine;
use super::fault::{Check, Checked};
use super::memory::flag;
use crate::image::Image;

/// Every block starts at a multiple of this, and has at least as many absent bytes after it.
const GAP: u64 = 16;

#[derive(Clone)]
pub(super) struct Heap {
    /// The end of what `sbrk` has given.
    pub(super) program_break: u64,
    lowest_block: u64,
    /// The size of each block in use, by its address.
    blocks: FxHashMap<u64, u64>,
    /// The addresses of freed blocks, by the room there.
    free: FxHashMap<u64, Vec<u64>>,
}

/// How many addresses a block takes up. There are few such sizes, so a freed block often fits again.
fn room(size: u64) -> u64 {
    let granule = (size.next_power_of_two() / 16).max(GAP);
    (size + GAP).next_multiple_of(granule)
}

impl Heap {
    pub(super) fn new(start: u64) -> Self {
        Self {
            program_break: start,
            lowest_block: Image::LIMIT,
            blocks: FxHashMap::default(),
            free: FxHashMap::default(),
        }
    }

    /// Whether an address is among the blocks, or just before them.
    pub(super) fn covers(&self, address: u64) -> bool {
        !self.blocks.is_empty() && (self.lowest_block - GAP..Image::LIMIT).contains(&address)
    }

    fn choose_address(&mut self, size: u64, align: u64) -> Option<u64> {
        if align <= GAP
            && let Some(address) = self.free.get_mut(&room(size)).and_then(Vec::pop)
        {
            return Some(address);
        }

        let highest = self.lowest_block.checked_sub(room(size))?;
        let address = highest & !(align.max(GAP).checked_next_power_of_two()? - 1);
        if address < self.program_break + GAP {
            return None;
        }
        self.lowest_block = address;
        Some(address)
    }
}

impl Machine {
    /// A block of unset bytes, or `None` if there is no room.
    pub fn allocate(&mut self, size: u64, align: u64) -> Option<u64> {
        if size > Image::LIMIT {
            return None;
        }

        let address = self.heap.choose_address(size, align)?;
        self.heap.blocks.insert(address, size);
        self.memory.mark(address..address + size, flag::UNSET);
        self.memory
            .mark(address + size..address + room(size), flag::ABSENT);
        Some(address)
    }

    pub fn block_size(&self, block: u64) -> Checked<u64> {
        self.heap.blocks.get(&block).copied().ok_or_else(|| {
            let message = format!("{block:#x} is not a block from `malloc` that is still in use");
            self.fault(Check::BadAddress, message)
        })
    }

    pub fn free(&mut self, block: u64) -> Checked {
        let size = self.block_size(block)?;
        self.heap.blocks.remove(&block);
        self.heap.free.entry(room(size)).or_default().push(block);
        self.memory
            .mark(block..block + size, flag::ABSENT | flag::FREED);
        Ok(())
    }

    /// Does what Linux's `brk` does, and tells whether there was room. New bytes are zero.
    pub(super) fn move_break(&mut self, end: u64) -> bool {
        if !(self.image.end()..self.heap.lowest_block - GAP).contains(&end) {
            return false;
        }

        let old = std::mem::replace(&mut self.heap.program_break, end);
        self.memory.fill(old..end, 0);
        self.memory.mark(end..old, flag::ABSENT);
        true
    }
}
