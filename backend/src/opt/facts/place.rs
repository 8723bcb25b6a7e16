//! The bytes that an instruction reads or writes. `x = load [p + 8]` reads 4 bytes at `[p + 8]`.

use crate::ir::{Address, Op};

/// A run of bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) address: Address,
    pub(crate) size: u64,
}

impl Place {
    /// `None` for a call too, which has no one place.
    pub(crate) fn read_by(op: &Op) -> Option<Self> {
        match *op {
            Op::Load {
                address, access, ..
            } => Some(Self::at(address, access.bytes())),
            Op::CopyMemory { from, size, .. } => Some(Self::at(from, size)),
            _ => None,
        }
    }

    /// `None` for a call too, which has no one place.
    pub(crate) fn written_by(op: &Op) -> Option<Self> {
        match *op {
            Op::Store {
                address, access, ..
            } => Some(Self::at(address, access.bytes())),
            Op::Clear { address, size, .. } => Some(Self::at(address, size)),
            Op::CopyMemory { to, size, .. } => Some(Self::at(to, size)),
            _ => None,
        }
    }

    pub(crate) fn at(address: Address, size: u64) -> Self {
        Self { address, size }
    }

    /// The offset of its first byte from its base.
    pub(crate) fn start(self) -> i64 {
        self.address.offset.into()
    }

    /// The offset of the byte after its last.
    pub(crate) fn end(self) -> i64 {
        self.start() + self.size as i64
    }

    /// Whether it is sure to hold every byte of `other`.
    pub(crate) fn covers(self, other: Self) -> bool {
        self.address.base == other.address.base
            && self.start() <= other.start()
            && other.end() <= self.end()
    }

    /// Whether it is sure to share a byte with `other`.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.address.base == other.address.base
            && self.start() < other.end()
            && other.start() < self.end()
    }
}
