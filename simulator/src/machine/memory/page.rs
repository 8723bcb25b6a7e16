//! A page of memory: its bytes, and what the simulator knows about each.

use std::ops::Range;

use crate::machine::unset::{Origin, Word};

pub(super) const PAGE_BYTES: usize = 1 << 14;

/// What is unusual about a byte. An ordinary one has none of these.
pub(in crate::machine) mod flag {
    pub(in crate::machine) const ORDINARY: u8 = 0;
    /// Some of its bits were never given a value.
    pub(in crate::machine) const UNSET: u8 = 1;
    /// The page's traces say which bits, and where they came from. Otherwise it is all of them.
    pub(in crate::machine) const TRACED: u8 = 2;
    pub(in crate::machine) const ABSENT: u8 = 4;
    /// Why it is absent.
    pub(in crate::machine) const FREED: u8 = 8;
    pub(in crate::machine) const READ_ONLY: u8 = 16;
}

#[derive(Clone)]
pub(super) struct Page {
    pub(super) bytes: [u8; PAGE_BYTES],
    pub(super) flags: [u8; PAGE_BYTES],
    /// Few pages need these.
    traces: Option<Box<Traces>>,
    /// Whether all flags are known to be the same. It spares a large stack frame much marking.
    is_uniform: bool,
}

#[derive(Clone)]
struct Traces {
    unset_bits: Vec<u8>,
    /// One for each four bytes.
    origins: Vec<Origin>,
}

impl Traces {
    #[cold]
    fn new() -> Box<Self> {
        Box::new(Self {
            unset_bits: vec![0; PAGE_BYTES],
            origins: vec![Origin::default(); PAGE_BYTES / 4],
        })
    }
}

impl Page {
    #[inline(never)]
    pub(super) fn blank(flags: u8) -> Box<Self> {
        Box::new(Self {
            bytes: [0; PAGE_BYTES],
            flags: [flags; PAGE_BYTES],
            traces: None,
            is_uniform: true,
        })
    }

    #[inline(always)]
    pub(super) fn note_change(&mut self) {
        self.is_uniform = false;
    }

    /// Replaces the flags of some bytes.
    #[inline]
    pub(super) fn mark(&mut self, offsets: Range<usize>, flags: u8) {
        if self.is_uniform && self.flags[0] == flags {
            return;
        }

        self.is_uniform = offsets.len() == PAGE_BYTES;
        self.flags[offsets].fill(flags);
    }

    /// Reads up to eight bytes. `untraced` is the origin of unset bytes that have none of their own.
    pub(super) fn read(&self, offsets: Range<usize>, untraced: Origin) -> Word {
        let mut word = Word::default();
        for offset in offsets.rev() {
            word.bits = word.bits << 8 | u64::from(self.bytes[offset]);
            word.unset <<= 8;

            if let Some(traces) = &self.traces
                && self.flags[offset] & flag::TRACED != 0
            {
                word.unset |= u64::from(traces.unset_bits[offset]);
                word.origin = traces.origins[offset / 4];
            } else if self.flags[offset] & flag::UNSET != 0 {
                word.unset |= 0xff;
                word.origin = untraced;
            }
        }
        word
    }

    /// Writes the lowest bytes of a word.
    pub(super) fn write(&mut self, offsets: Range<usize>, mut word: Word) {
        self.note_change();
        for offset in offsets {
            self.bytes[offset] = word.bits as u8;
            self.flags[offset] = flag::ORDINARY;

            if word.unset as u8 != 0 {
                let traces = self.traces.get_or_insert_with(Traces::new);
                traces.unset_bits[offset] = word.unset as u8;
                traces.origins[offset / 4] = word.origin;
                self.flags[offset] = flag::UNSET | flag::TRACED;
            }
            word.bits >>= 8;
            word.unset >>= 8;
        }
    }
}

/// The part of a range of addresses that lies in one page.
pub(super) struct Span {
    pub(super) page: usize,
    pub(super) offsets: Range<usize>,
}

impl Span {
    pub(super) fn is_whole_page(&self) -> bool {
        self.offsets.len() == PAGE_BYTES
    }

    pub(super) fn address(&self, offset: usize) -> u64 {
        (self.page * PAGE_BYTES + offset) as u64
    }
}

#[inline]
pub(super) fn spans(addresses: Range<u64>) -> impl Iterator<Item = Span> {
    let Range { mut start, end } = addresses;
    std::iter::from_fn(move || {
        let (page, offset) = locate(start);
        let length = end.saturating_sub(start).min((PAGE_BYTES - offset) as u64);
        start += length;

        let offsets = offset..offset + length as usize;
        (length > 0).then_some(Span { page, offsets })
    })
}

/// The number of an address's page, and its offset there.
#[inline(always)]
pub(super) fn locate(address: u64) -> (usize, usize) {
    let page = usize::try_from(address / PAGE_BYTES as u64).unwrap_or(usize::MAX);
    (page, (address % PAGE_BYTES as u64) as usize)
}
