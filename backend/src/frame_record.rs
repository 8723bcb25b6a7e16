//! The part of a frame that nested functions can reach. A static link points to it.
//!
//! ```text
//! int outer(int n) {                      outer.frame         0  int n
//!     int middle(int m) {                 outer.middle.frame  0  the static link
//!         int inner(void) {                                   8  int m
//!             return n + m;               outer.middle.inner.frame
//! ```
//!
//! In Appel's book a link is the frame pointer itself. But here a frame is laid out last, when its
//! function's registers are allocated, and a nested function is compiled apart from that. So the
//! link and the captured variables lie together in one slot, whose layout is known from the start.

use glassc_hir::Target;
use glassc_hir::typed::{LocalId, Procedure};
use smol_str::{SmolStr, format_smolstr};

use crate::machine::{SlotInfo, SlotRole};

/// Where every record keeps its function's static link.
pub(crate) const LINK_OFFSET: u64 = 0;

#[derive(Debug)]
#[non_exhaustive]
pub struct FrameRecord {
    /// The name of its slot.
    pub name: SmolStr,
    /// In the order of their offsets.
    pub entries: Vec<Entry>,
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry {
    pub holds: Holds,
    pub offset: u64,
    pub size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Holds {
    StaticLink,
    Variable(LocalId),
    /// The variable lies elsewhere, as an array of variable length does.
    AddressOf(LocalId),
}

impl Entry {
    /// `None` for the link.
    pub fn local(&self) -> Option<LocalId> {
        match self.holds {
            Holds::StaticLink => None,
            Holds::Variable(local) | Holds::AddressOf(local) => Some(local),
        }
    }
}

impl FrameRecord {
    /// It has no entries in a function that has no link and no captured variable.
    pub fn of(procedure: Procedure<'_>, target: Target) -> Self {
        let body = procedure.body();
        Self::new(procedure, target, |local| body[local].ty.size())
    }

    /// A record that holds only addresses. Each variable then is an object of its own, and the
    /// interpreter can check its bounds.
    pub(crate) fn of_addresses(procedure: Procedure<'_>, target: Target) -> Self {
        Self::new(procedure, target, |_| None)
    }

    /// `size_inside` is `None` for a variable that stays outside the record.
    fn new(
        procedure: Procedure<'_>,
        target: Target,
        size_inside: impl Fn(LocalId) -> Option<u64>,
    ) -> Self {
        let body = procedure.body();
        let word = target.word_bytes();
        let mut record = Self {
            name: format_smolstr!("{}.frame", procedure.link()),
            entries: Vec::new(),
            size: 0,
            align: 1,
        };

        if procedure.has_static_link() {
            record.add(Holds::StaticLink, word, word);
        }

        // Scalars come first, so that a load's own offset reaches them.
        let mut captured: Vec<_> = procedure.captured().collect();
        captured.sort_by_key(|&local| size_inside(local).is_some() && !body[local].ty.is_scalar());
        for local in captured {
            match size_inside(local) {
                Some(size) => record.add(Holds::Variable(local), size, body[local].align.max(1)),
                None => record.add(Holds::AddressOf(local), word, word),
            }
        }
        record
    }

    fn add(&mut self, holds: Holds, size: u64, align: u64) {
        let offset = self.size.next_multiple_of(align);
        self.entries.push(Entry {
            holds,
            offset,
            size,
        });
        self.size = offset + size;
        self.align = self.align.max(align);
    }

    /// Whether a slot of finished code is just this record. It is not if the optimiser has taken
    /// the record apart, or if the record is aligned at run time.
    pub fn fills(&self, slot: &SlotInfo) -> bool {
        slot.role == SlotRole::Local
            && slot.size == self.size
            && matches!(&slot.variables[..], [only] if only.name == self.name)
    }

    /// Each variable that lies in the record, with its offset.
    pub(crate) fn variables(&self) -> impl Iterator<Item = (LocalId, u64)> {
        self.entries.iter().filter_map(|entry| match entry.holds {
            Holds::Variable(local) => Some((local, entry.offset)),
            _ => None,
        })
    }
}
