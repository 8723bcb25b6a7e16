//! The memory of a run. Only the pages in use take room.
//!
//! Each byte has a byte of [flags](flag) beside it. So one test tells whether an access is
//! ordinary, and the same test catches unset, absent and constant bytes:
//!
//! ```text
//! bytes    2a 00 00 00   00 00 00 00   00 00 …
//! flags     0  0  0  0   UNSET ×4      ABSENT …
//! ```

mod page;

use std::ops::Range;

pub(super) use self::page::flag;
use self::page::{PAGE_BYTES, Page, Span, locate, spans};
use super::unset::{Origin, Word};

#[derive(Clone)]
pub(super) struct Memory {
    pages: Vec<Option<Box<Page>>>,
    /// A page that takes no room is all zeros, and all its bytes have the flags given here.
    blanks: Vec<u8>,
}

/// A byte that may not be accessed, and its flags.
pub(super) struct Refusal {
    pub(super) address: u64,
    pub(super) flags: u8,
}

impl Memory {
    /// Addresses up to `end`, all absent.
    pub(super) fn new(end: u64) -> Self {
        let count = (end as usize).div_ceil(PAGE_BYTES);
        Self {
            pages: vec![None; count],
            blanks: vec![flag::ABSENT; count],
        }
    }

    // The ordinary accesses, for the inner loop

    /// `None` if there is anything unusual about the bytes.
    #[inline(always)]
    pub(super) fn load_ordinary<const BYTES: usize>(&self, address: u64) -> Option<u64> {
        let (number, offset) = locate(address);
        let page = self.pages.get(number)?.as_deref()?;

        let flags = widened::<BYTES>(*page.flags[offset..].first_chunk()?);
        if flags & repeated(flag::UNSET | flag::ABSENT) != 0 {
            return None;
        }
        Some(widened::<BYTES>(*page.bytes[offset..].first_chunk()?))
    }

    /// `None`, with nothing written, if there is anything unusual about the bytes.
    #[inline(always)]
    pub(super) fn store_ordinary<const BYTES: usize>(
        &mut self,
        address: u64,
        bits: u64,
    ) -> Option<()> {
        let (number, offset) = locate(address);
        let page = self.pages.get_mut(number)?.as_deref_mut()?;

        let flags: &mut [u8; BYTES] = page.flags[offset..].first_chunk_mut()?;
        if widened(*flags) & repeated(flag::ABSENT | flag::READ_ONLY) != 0 {
            return None;
        }

        *flags = [flag::ORDINARY; BYTES];
        page.bytes[offset..offset + BYTES].copy_from_slice(&bits.to_le_bytes()[..BYTES]);
        page.note_change();
        Some(())
    }

    // Any access. It must have been checked first.

    /// Fails at the first byte that has one of the `forbidden` flags.
    pub(super) fn check(&self, address: u64, size: u64, forbidden: u8) -> Result<(), Refusal> {
        if self.flags(address) & forbidden != 0 && size > 0 {
            let flags = self.flags(address);
            return Err(Refusal { address, flags });
        }

        for span in spans(address..address.saturating_add(size)) {
            let flags = match self.pages.get(span.page) {
                Some(Some(page)) => &page.flags[span.offsets.clone()],
                _ => &[self.flags(span.address(0))],
            };
            if let Some(position) = flags.iter().position(|own| own & forbidden != 0) {
                let address = span.address(span.offsets.start + position);
                let flags = flags[position];
                return Err(Refusal { address, flags });
            }
        }
        Ok(())
    }

    fn flags(&self, address: u64) -> u8 {
        let (number, offset) = locate(address);
        match self.pages.get(number) {
            Some(Some(page)) => page.flags[offset],
            Some(None) => self.blanks[number],
            None => flag::ABSENT,
        }
    }

    /// Reads up to eight bytes. `untraced` is the origin of unset bytes that have none of their own.
    pub(super) fn read(&self, address: u64, bytes: usize, untraced: Origin) -> Word {
        let mut word = Word::default();
        for span in spans(address..address + bytes as u64) {
            let shift = 8 * (span.address(span.offsets.start) - address);
            let part = match &self.pages[span.page] {
                Some(page) => page.read(span.offsets, untraced),
                None if self.blanks[span.page] & flag::UNSET == 0 => Word::default(),
                None => Word::unset(untraced).lowest(span.offsets.len()),
            };

            word.bits |= part.bits << shift;
            word.unset |= part.unset << shift;
            if !part.is_set() {
                word.origin = part.origin;
            }
        }
        word
    }

    /// Writes the lowest bytes of a word.
    pub(super) fn write(&mut self, address: u64, bytes: usize, word: Word) {
        for span in spans(address..address + bytes as u64) {
            let shift = 8 * (span.address(span.offsets.start) - address);
            let part = Word {
                bits: word.bits >> shift,
                unset: word.unset >> shift,
                ..word
            };
            self.page(span.page).write(span.offsets, part);
        }
    }

    pub(super) fn write_bytes(&mut self, address: u64, bytes: &[u8]) {
        let mut rest = bytes;
        for span in spans(address..address + bytes.len() as u64) {
            let (part, later) = rest.split_at(span.offsets.len());
            let page = self.page(span.page);
            page.bytes[span.offsets.clone()].copy_from_slice(part);
            page.mark(span.offsets, flag::ORDINARY);
            rest = later;
        }
    }

    pub(super) fn fill(&mut self, addresses: Range<u64>, byte: u8) {
        self.mark(addresses.clone(), flag::ORDINARY);

        for span in spans(addresses) {
            if byte != 0 || self.pages[span.page].is_some() {
                self.page(span.page).bytes[span.offsets].fill(byte);
            }
        }
    }

    /// Copies bytes, and which of them are unset. The two ranges may overlap.
    pub(super) fn copy(&mut self, to: u64, from: u64, size: u64, untraced: Origin) {
        let pieces = size.div_ceil(8);
        for index in 0..pieces {
            // The direction is chosen so that no byte is overwritten before it has been read.
            let start = 8 * if to > from { pieces - 1 - index } else { index };
            let bytes = (size - start).min(8) as usize;

            let copied = (bytes == 8).then(|| {
                self.store_ordinary::<8>(to + start, self.load_ordinary::<8>(from + start)?)
            });
            if copied.flatten().is_none() {
                self.write(to + start, bytes, self.read(from + start, bytes, untraced));
            }
        }
    }

    /// Replaces the flags of some bytes.
    #[inline]
    pub(super) fn mark(&mut self, addresses: Range<u64>, flags: u8) {
        for span in spans(addresses) {
            match &mut self.pages[span.page] {
                Some(page) => page.mark(span.offsets, flags),
                None => self.mark_blank(span, flags),
            }
        }
    }

    fn mark_blank(&mut self, span: Span, flags: u8) {
        if self.blanks[span.page] == flags {
            return;
        }

        if span.is_whole_page() {
            self.blanks[span.page] = flags;
        } else {
            self.page(span.page).mark(span.offsets, flags);
        }
    }

    /// Gives room to the page at this address, so that the next access is an ordinary one.
    pub(super) fn touch(&mut self, address: u64) {
        self.page(locate(address).0);
    }

    fn page(&mut self, number: usize) -> &mut Page {
        self.pages[number].get_or_insert_with(|| Page::blank(self.blanks[number]))
    }
}

#[inline(always)]
fn widened<const BYTES: usize>(bytes: [u8; BYTES]) -> u64 {
    let mut wide = [0; 8];
    wide[..BYTES].copy_from_slice(&bytes);
    u64::from_le_bytes(wide)
}

const fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}
