//! One object of the program's memory: a variable, a literal, a function or a block of the heap.
//!
//! Its contents are kept in cells. A cell holds four bytes of the program, and their shadow:
//!
//! ```text
//! bits 63..36    the provenance, if a pointer starts here
//! bits 35..32    which of the four bytes are unset
//! bits 31..0     the bytes
//! ```
//!
//! A cell is stored XORed with the object's first contents. So the cells of a new object are all
//! zero, and the host maps no page of a huge array until the program touches it.

use crate::interpret::value::{Contents, Provenance, Value};

/// How many bytes of the program a cell holds.
pub(super) const CELL_BYTES: usize = 4;
/// The bits of a cell's shadow that tell which bytes are unset.
const UNSET_BITS: u32 = 0xf;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::interpret) enum Kind<'p> {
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
    /// How a report calls the object.
    pub(super) fn describe(self) -> String {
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

pub(super) struct Object<'p> {
    pub(super) provenance: Provenance,
    /// Its address.
    pub(super) base: i64,
    /// Zero once it is dead, so that every access fails the check of the bounds.
    pub(super) size: u64,
    /// The size, or zero if it cannot be modified.
    pub(super) writable: u64,
    /// What a stored cell of zeros stands for.
    pub(super) blank: u64,
    pub(super) cells: Vec<u64>,
    pub(super) kind: Kind<'p>,
    pub(super) is_alive: bool,
}

/// What each cell of a new object stands for.
pub(super) fn blank_cell(contents: Contents) -> u64 {
    match contents {
        Contents::Zeros => 0,
        Contents::Unset => u64::from(UNSET_BITS) << 32,
    }
}

impl Object<'_> {
    /// A pointer to its first byte.
    pub(super) fn start(&self) -> Value {
        Value {
            bits: self.base,
            provenance: self.provenance,
            unset: 0,
        }
    }

    #[inline(always)]
    pub(super) fn read(&self, offset: usize, bytes: usize) -> Value {
        if bytes < CELL_BYTES || !offset.is_multiple_of(CELL_BYTES) {
            return self.read_bytes(offset, bytes);
        }

        let low = self.cell(offset / CELL_BYTES);
        if bytes == CELL_BYTES {
            return low;
        }

        let high = self.cell(offset / CELL_BYTES + 1);
        Value {
            bits: low.bits | high.bits << 32,
            provenance: low.provenance,
            unset: low.unset | high.unset << 4,
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, offset: usize, bytes: usize, value: Value) {
        if bytes < CELL_BYTES || !offset.is_multiple_of(CELL_BYTES) {
            self.write_bytes(offset, bytes, value);
            return;
        }

        self.set_cell(offset / CELL_BYTES, value);
        if bytes == 2 * CELL_BYTES {
            let high = Value {
                bits: value.bits >> 32,
                provenance: Provenance::NONE,
                unset: value.unset >> 4,
            };
            self.set_cell(offset / CELL_BYTES + 1, high);
        }
    }

    pub(super) fn fill(&mut self, offset: usize, byte: u8, size: usize) {
        let whole_cells = if offset.is_multiple_of(CELL_BYTES) {
            size / CELL_BYTES
        } else {
            0
        };
        let cell = u64::from(u32::from_le_bytes([byte; CELL_BYTES])) ^ self.blank;
        self.cells[offset / CELL_BYTES..][..whole_cells].fill(cell);

        for index in whole_cells * CELL_BYTES..size {
            self.write_bytes(offset + index, 1, Value::number(byte.into()));
        }
    }

    /// Reads what is not whole cells. The result has no provenance.
    fn read_bytes(&self, offset: usize, bytes: usize) -> Value {
        let mut value = Value::default();
        for byte in 0..bytes {
            let cell = self.cell((offset + byte) / CELL_BYTES);
            let in_cell = (offset + byte) % CELL_BYTES;
            value.bits |= (cell.bits >> (8 * in_cell) & 0xff) << (8 * byte);
            value.unset |= (cell.unset >> in_cell & 1) << byte;
        }
        value
    }

    /// Writes what is not whole cells. Those cells lose their provenance.
    fn write_bytes(&mut self, offset: usize, bytes: usize, value: Value) {
        for byte in 0..bytes {
            let index = (offset + byte) / CELL_BYTES;
            let in_cell = (offset + byte) % CELL_BYTES;

            let mut cell = self.cell(index);
            cell.provenance = Provenance::NONE;
            cell.bits &= !(0xff << (8 * in_cell));
            cell.bits |= (value.bits >> (8 * byte) & 0xff) << (8 * in_cell);
            cell.unset &= !(1 << in_cell);
            cell.unset |= (value.unset >> byte & 1) << in_cell;
            self.set_cell(index, cell);
        }
    }

    #[inline(always)]
    fn cell(&self, index: usize) -> Value {
        let cell = self.cells[index] ^ self.blank;
        let shadow = (cell >> 32) as u32;
        Value {
            bits: (cell as u32).into(),
            provenance: Provenance(shadow & !UNSET_BITS),
            unset: shadow & UNSET_BITS,
        }
    }

    #[inline(always)]
    fn set_cell(&mut self, index: usize, value: Value) {
        let shadow = value.provenance.0 | value.unset & UNSET_BITS;
        let cell = u64::from(shadow) << 32 | u64::from(value.bits as u32);
        self.cells[index] = cell ^ self.blank;
    }
}
