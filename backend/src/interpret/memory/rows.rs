//! Pointers that may reach only one row of a matrix. Only strict code makes them.
//!
//! ```c
//! int m[3][4];
//! int fifth(int row[]) { return row[4]; }    // in `m`, but outside `m[0]`
//! int main() { return fifth(m[0]); }
//! ```
//!
//! A row has a place in the table of objects, but no bytes. So each access through it misses the
//! fast path, and the slow one checks the row's bounds and then turns to the whole matrix.

use rustc_hash::FxHashMap;

use super::{Kind, Memory};
use crate::interpret::fault::Fault;
use crate::interpret::value::{Contents, Provenance, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Row {
    whole: u32,
    base: i64,
    size: u64,
}

impl Row {
    fn holds(self, address: i64, bytes: u64) -> bool {
        let offset = address.wrapping_sub(self.base) as u64;
        offset <= self.size && bytes <= self.size - offset
    }
}

#[derive(Default)]
pub(super) struct Rows {
    by_place: FxHashMap<usize, Row>,
    /// A row that is passed again and again takes only one place.
    provenances: FxHashMap<Row, Provenance>,
}

impl Memory<'_> {
    /// The same address, as a pointer to a row of `size` bytes that starts there.
    pub(in crate::interpret) fn row(&mut self, pointer: Value, size: u64) -> Value {
        let outer = self.rows.by_place.get(&pointer.provenance.place());
        if outer.is_some_and(|outer| !outer.holds(pointer.bits, size)) {
            return pointer;
        }

        let row = Row {
            whole: self.whole(pointer).provenance.0,
            base: pointer.bits,
            size,
        };
        Value {
            provenance: self.provenance_of(row).unwrap_or(pointer.provenance),
            ..pointer
        }
    }

    /// `None` if the table of objects is full.
    fn provenance_of(&mut self, row: Row) -> Option<Provenance> {
        if let Some(&known) = self.rows.provenances.get(&row) {
            return Some(known);
        }

        let place = self.create(Kind::Literal, row.base, 0, Contents::Zeros)?;
        let provenance = self.objects[place].provenance;
        self.rows.by_place.insert(place, row);
        self.rows.provenances.insert(row, provenance);
        Some(provenance)
    }

    /// The same address, as a pointer into the whole object.
    pub(super) fn whole(&self, pointer: Value) -> Value {
        match self.row_of(pointer) {
            Some(row) => Value {
                provenance: Provenance(row.whole),
                ..pointer
            },
            None => pointer,
        }
    }

    /// Fails if the pointer is to a row, and the access leaves it.
    pub(super) fn check_row(
        &self,
        pointer: Value,
        bytes: u64,
        kind: Kind<'_>,
    ) -> Result<(), Fault> {
        match self.row_of(pointer) {
            Some(row) if !row.holds(pointer.bits, bytes) => Err(Fault::OutOfBounds {
                object: format!("its row of {}", kind.describe()),
                size: row.size,
                offset: pointer.bits.wrapping_sub(row.base),
                bytes,
            }),
            _ => Ok(()),
        }
    }

    /// A pointer to a dead object may name a place that a row has taken since.
    fn row_of(&self, pointer: Value) -> Option<&Row> {
        let place = pointer.provenance.place();
        let row = self.rows.by_place.get(&place)?;
        (self.objects[place].provenance == pointer.provenance).then_some(row)
    }

    /// Whether two pointers are known to come from different objects.
    pub(in crate::interpret) fn are_apart(&self, first: Value, second: Value) -> bool {
        let provenances = [first, second].map(|pointer| self.whole(pointer).provenance);
        !provenances.contains(&Provenance::NONE) && provenances[0] != provenances[1]
    }
}
