//! Reading and writing memory, and the checks that come first.
//!
//! An access goes to the object that its pointer's provenance names, so it cannot stray into a
//! neighbour. A pointer that was made from an integer has no provenance, and its object is found by
//! its address.

use super::Memory;
use super::object::{CELL_BYTES, Kind};
use crate::interpret::fault::{Fault, Step};
use crate::interpret::value::{Provenance, Value};

/// An address below this is taken for a null pointer with an offset.
const NULL_PAGE_END: i64 = 4096;
/// An address less than this far past an object's end is reported as outside that object.
const NEAR_BYTES: u64 = 16;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Read,
    Write,
}

/// The place of an object in the table, and an offset in that object.
#[derive(Clone, Copy)]
struct Location {
    place: usize,
    offset: usize,
}

impl<'p> Memory<'p> {
    /// Reads up to eight bytes, and extends them with zeros.
    #[inline(always)]
    pub(in crate::interpret) fn load(&self, pointer: Value, bytes: usize) -> Step<Value> {
        let Location { place, offset } = self.locate(pointer, bytes as u64, Direction::Read)?;
        Ok(self.objects[place].read(offset, bytes))
    }

    #[inline(always)]
    pub(in crate::interpret) fn store(
        &mut self,
        pointer: Value,
        bytes: usize,
        value: Value,
    ) -> Step {
        let Location { place, offset } = self.locate(pointer, bytes as u64, Direction::Write)?;
        self.objects[place].write(offset, bytes, value);
        Ok(())
    }

    pub(in crate::interpret) fn store_bytes(&mut self, pointer: Value, bytes: &[u8]) -> Step {
        for (offset, &byte) in (0..).zip(bytes) {
            self.store(pointer.plus(offset), 1, Value::number(byte.into()))?;
        }
        Ok(())
    }

    pub(in crate::interpret) fn fill(&mut self, pointer: Value, byte: u8, size: u64) -> Step {
        if size == 0 {
            return Ok(());
        }

        let Location { place, offset } = self.locate(pointer, size, Direction::Write)?;
        self.objects[place].fill(offset, byte, size as usize);
        Ok(())
    }

    /// Copies bytes with their shadows. The two ranges may overlap.
    pub(in crate::interpret) fn copy(&mut self, to: Value, from: Value, size: u64) -> Step {
        if size == 0 {
            return Ok(());
        }
        let source = self.locate(from, size, Direction::Read)?;
        let target = self.locate(to, size, Direction::Write)?;

        // Whole cells are copied where that is possible, since only they keep their provenance.
        let size = size as usize;
        let is_aligned = (source.offset | target.offset).is_multiple_of(CELL_BYTES);
        let cells = if is_aligned { size / CELL_BYTES } else { 0 };
        let last_bytes = cells * CELL_BYTES..size;

        // The direction is chosen so that no byte is overwritten before it has been read.
        if target.offset > source.offset {
            for start in last_bytes.rev() {
                self.copy_piece(target, source, start, 1);
            }
            for cell in (0..cells).rev() {
                self.copy_piece(target, source, cell * CELL_BYTES, CELL_BYTES);
            }
        } else {
            for cell in 0..cells {
                self.copy_piece(target, source, cell * CELL_BYTES, CELL_BYTES);
            }
            for start in last_bytes {
                self.copy_piece(target, source, start, 1);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn copy_piece(&mut self, target: Location, source: Location, start: usize, bytes: usize) {
        let value = self.objects[source.place].read(source.offset + start, bytes);
        self.objects[target.place].write(target.offset + start, bytes, value);
    }

    /// The kind of the object that a pointer refers to.
    pub(in crate::interpret) fn kind(&self, pointer: Value) -> Step<Kind<'p>> {
        Ok(self.objects[self.find(pointer)?].kind)
    }

    /// Checks an access. This is the fast path, for a pointer with provenance that is in bounds.
    #[inline(always)]
    fn locate(&self, pointer: Value, bytes: u64, direction: Direction) -> Step<Location> {
        let place = pointer.provenance.place();
        let object = &self.objects[place];
        let offset = pointer.bits.wrapping_sub(object.base) as u64;
        let limit = match direction {
            Direction::Read => object.size,
            Direction::Write => object.writable,
        };

        if object.provenance == pointer.provenance && offset < limit && bytes <= limit - offset {
            return Ok(Location {
                place,
                offset: offset as usize,
            });
        }
        self.locate_slowly(pointer, bytes, direction)
    }

    #[cold]
    fn locate_slowly(&self, pointer: Value, bytes: u64, direction: Direction) -> Step<Location> {
        let place = self.find(pointer)?;
        let object = &self.objects[place];
        self.check_row(pointer, bytes, object.kind)?;

        let size = object.size;
        let offset = pointer.bits.wrapping_sub(object.base);

        if offset as u64 > size || bytes > size - offset as u64 {
            let object = object.kind.describe();
            return Err(Fault::OutOfBounds {
                object,
                size,
                offset,
                bytes,
            }
            .into());
        }
        if direction == Direction::Write && object.writable < size {
            return Err(Fault::ReadOnly(object.kind.describe()).into());
        }

        Ok(Location {
            place,
            offset: offset as usize,
        })
    }

    /// The place of the live object that a pointer refers to.
    pub(super) fn find(&self, pointer: Value) -> Result<usize, Fault> {
        if pointer.provenance != Provenance::NONE {
            return self.find_by_provenance(self.whole(pointer).provenance);
        }
        if let Some(place) = self.find_by_address(pointer.bits) {
            return Ok(place);
        }

        let word_mask = u64::MAX >> (64 - 8 * self.word);
        Err(match pointer.bits {
            _ if pointer.unset != 0 => Fault::UnsetPointer,
            0..NULL_PAGE_END => Fault::NullPointer,
            address => Fault::WildPointer(address as u64 & word_mask),
        })
    }

    fn find_by_provenance(&self, provenance: Provenance) -> Result<usize, Fault> {
        let object = &self.objects[provenance.place()];
        if object.provenance != provenance {
            // Another object has taken the place, so the old one cannot be named.
            return Err(Fault::Dangling(None));
        }

        match object.kind {
            _ if object.is_alive => Ok(provenance.place()),
            Kind::Heap => Err(Fault::Freed),
            kind => Err(Fault::Dangling(Some(kind.describe()))),
        }
    }

    /// The last object that starts at or below the address, if the address is in it or near it.
    fn find_by_address(&self, address: i64) -> Option<usize> {
        let place = match self.stack.get(self.depth_at(address.saturating_add(1))) {
            Some(&place) => place,
            None => *self.data.range(..=address).next_back()?.1,
        };

        let object = &self.objects[place];
        let offset = (address - object.base) as u64;
        (offset < object.size + NEAR_BYTES).then_some(place)
    }
}
