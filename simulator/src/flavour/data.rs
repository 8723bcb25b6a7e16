//! Writes the data, all in `.data`.
//!
//! `.align` counts bytes in Ripes, and is a power of two in the others. So padding is written out.
//! Zeros are written out too, unless the file is for Venus: RARS has only `.space`, and Ripes only
//! `.zero`.

use std::ops::Range;

use super::program::Program;
use super::{Flavour, Listing, Written};
use crate::linker::map::{Piece, Reference, ReferenceKind};

/// RARS has 4 MiB for data, and starts `.data` 64 KiB into them.
const MAX_BYTES_IN_RARS: u64 = (4 << 20) - (64 << 10);
const ITEMS_PER_LINE: usize = 16;
/// Fewer zeros than this are no reason for a `.space`.
const MIN_SPACE: u64 = 16;

struct Writer<'a> {
    program: &'a Program<'a>,
    listing: &'a mut Listing,
}

pub(super) fn write(program: &Program, listing: &mut Listing) -> Written {
    let pieces: Vec<_> = program.pieces().filter(|(_, it)| !it.is_code).collect();
    if pieces.is_empty() {
        return Ok(());
    }
    listing.push_blank();
    listing.push(".data");

    let mut writer = Writer { program, listing };
    let mut size = 0u64;
    for (index, piece) in pieces {
        let start = size.next_multiple_of(piece.alignment.max(4));
        writer.list(".byte", (size..start).map(|_| 0));

        size = start + (piece.addresses.end - piece.addresses.start);
        if program.flavour == Flavour::Rars && size > MAX_BYTES_IN_RARS {
            let room = MAX_BYTES_IN_RARS >> 10;
            return Err(format!(
                "the data takes more than the {room} KiB that RARS has"
            ));
        }
        writer.piece(index, piece)?;
    }
    Ok(())
}

impl Writer<'_> {
    fn piece(&mut self, index: usize, piece: &Piece) -> Written {
        let Range { start, end } = piece.addresses;
        let mut references = self.program.references(piece).peekable();
        let mut labels = self.program.labels_in(index).peekable();

        let mut address = start;
        loop {
            if let Some((_, label)) = labels.next_if(|&(at, _)| at == address) {
                self.listing.push_label(label);
            }
            if let Some((_, reference)) = references.next_if(|&(at, _)| at == address) {
                address += self.pointer(address, reference)?;
                continue;
            }

            let stops = [
                labels.peek().map(|it| it.0),
                references.peek().map(|it| it.0),
            ];
            let stop = stops.into_iter().flatten().fold(end, u64::min);
            if stop < address {
                return Err("a label inside a pointer is not supported".into());
            }
            if address == end {
                return Ok(());
            }
            self.numbers(address..stop);
            address = stop;
        }
    }

    /// Returns its size. Every address fits in 31 bits.
    fn pointer(&mut self, address: u64, reference: Reference) -> Written<u64> {
        let (label, offset) = self.program.anchor(reference)?;
        let is_plain = offset == 0 && address.is_multiple_of(4);

        match reference.kind {
            ReferenceKind::Pointer(4) | ReferenceKind::Distance { .. } if is_plain => {
                self.listing.push(&format!(".word {label}"));
                Ok(4)
            }
            ReferenceKind::Pointer(8) if is_plain => {
                self.listing.push(&format!(".word {label}, 0"));
                Ok(8)
            }
            _ => Err(format!(
                "{} holds a pointer that is misaligned, or that leads outside its variable",
                self.program.owner(address)
            )),
        }
    }

    fn numbers(&mut self, addresses: Range<u64>) {
        let program = self.program;
        let Range { mut start, mut end } = addresses;
        if let Some(string) = self.string(start..end) {
            self.listing
                .push(&format!(".string \"{}\"", string.replace('\n', "\\n")));
            start += string.len() as u64 + 1;
        }

        let mut zeros = 0;
        if program.flavour == Flavour::Venus {
            let last = (start..end).rfind(|&address| program.byte(address) != 0);
            let used = last.map_or(start, |last| (last + 1).next_multiple_of(4).min(end));
            if end - used >= MIN_SPACE {
                (zeros, end) = (end - used, used);
            }
        }

        // RARS would align a `.word` itself.
        let first_word = start.next_multiple_of(4).min(end);
        let after_words = first_word + (end - first_word) / 4 * 4;
        let byte = |address| program.byte(address).into();
        let word = |address| program.word(address) as i32;
        self.list(".byte", (start..first_word).map(byte));
        self.list(".word", (first_word..after_words).step_by(4).map(word));
        self.list(".byte", (after_words..end).map(byte));

        if zeros > 0 {
            self.listing.push(&format!(".space {zeros}"));
        }
    }

    /// The literal that starts there, if it needs no escape but `\n`. Ripes knows no other.
    fn string(&self, addresses: Range<u64>) -> Option<String> {
        let label = self.program.map.labels.get(&addresses.start)?;
        if !label.starts_with(".L") {
            return None;
        }

        let mut string = String::new();
        for address in addresses {
            match self.program.byte(address) {
                0 => return Some(string).filter(|string| !string.is_empty()),
                b'"' | b'\\' => break,
                byte @ (b' '..=b'~' | b'\n') => string.push(byte.into()),
                _ => break,
            }
        }
        None
    }

    fn list(&mut self, directive: &str, numbers: impl Iterator<Item = i32>) {
        let mut numbers = numbers.map(|number| number.to_string()).peekable();
        while numbers.peek().is_some() {
            let line: Vec<_> = numbers.by_ref().take(ITEMS_PER_LINE).collect();
            self.listing
                .push(&format!("{directive} {}", line.join(", ")));
        }
    }
}
