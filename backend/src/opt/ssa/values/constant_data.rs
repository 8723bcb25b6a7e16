//! Reads the value of a load from a string, or from a variable that never changes.
//!
//! After `static const int primes[] = {2, 3, 5};`, `load [@primes + 8]` is 5.

use glassc_hir::typed::{Datum, DatumKind};

use crate::ir::{Access, Base, Const, Function, Op};
use crate::opt::facts::alias::Aliases;

/// No load, and no datum of an initialiser, has more bytes than this.
const WIDEST: u64 = 8;

pub(super) fn value_of(op: &Op, function: &Function, aliases: &Aliases<'_>) -> Option<Const> {
    let Op::Load {
        access, address, ..
    } = *op
    else {
        return None;
    };
    let Base::Global(global) = address.base else {
        return None;
    };

    let start = u64::try_from(address.offset).ok()?;
    let end = start + access.bytes();
    let mut buffer = [0; WIDEST as usize];
    let loaded = &mut buffer[..access.bytes() as usize];

    if let Some(bytes) = &function.globals[global].bytes {
        loaded.copy_from_slice(bytes.get(start as usize..end as usize)?);
    } else {
        let object = aliases.object(global).filter(|object| end <= object.size)?;
        read_initializer(object.constant.as_ref()?, start, loaded)?;
    }

    let bits = i64::from_le_bytes(buffer);
    let extended = match access {
        Access::I8 => (bits as i8).into(),
        Access::I16 => (bits as i16).into(),
        _ => bits,
    };
    Some(Const::new(access.ty(), extended))
}

/// Fills `buffer`, which starts as zeros, with the bytes from `start` on. `data` is sorted by
/// offset. Returns `None` near an address, which only the linker knows.
fn read_initializer(data: &[Datum], start: u64, buffer: &mut [u8]) -> Option<()> {
    let end = start + buffer.len() as u64;
    let first = data.partition_point(|datum| datum.offset + WIDEST <= start);

    for datum in data[first..].iter().take_while(|datum| datum.offset < end) {
        let DatumKind::Number { bytes, bits } = datum.kind else {
            return None;
        };

        // Bit-fields may share a byte, so each datum adds its bits to those that are there.
        let datum_end = datum.offset + u64::from(bytes);
        for position in start.max(datum.offset)..end.min(datum_end) {
            let byte = bits.to_le_bytes()[(position - datum.offset) as usize];
            buffer[(position - start) as usize] |= byte;
        }
    }
    Some(())
}
