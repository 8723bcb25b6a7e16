//! The variables of static storage, as words.
//!
//! The formats cannot take the address of a scalar. So a scalar whose address is needed becomes an
//! array of one word.
//!
//! ```before
//! int plain = 1, addressed = 2;
//! int *f(void) { return &addressed; }
//! ```
//! ```after
//! var T0 // plain
//! T0 = 1
//! var 4 T1 // addressed
//! T1[0] = 2
//!
//! f_f [0]
//!   return T1
//! end f_f
//! ```

use std::collections::BTreeMap;

use glassc_hir::typed::{DatumKind, Object};
use rustc_hash::FxHashSet;

use super::Narrowed;
use crate::course::program::{Global, WORD_BYTES, Word};
use crate::course::{Inexpressible, Input, Source};
use crate::ir::{self, Address, Base, Op};

pub(super) fn globals(input: &Input<'_>) -> Result<Vec<Global>, Inexpressible> {
    let mut globals = Vec::new();
    if input.has_pointers
        && let Some(first) = input.functions.first()
    {
        globals.push(null_guard(Source::Code(0, first.origin)));
    }

    let addressed = addressed_globals(input.functions);
    for object in input.objects {
        let source = Source::Declaration(object.place);
        let words = match first_words(object) {
            Ok(words) => words,
            // The values are not written when only one function is.
            Err(_) if input.only.is_some() => Vec::new(),
            Err(what) => return Err(Inexpressible { what, source }),
        };

        let is_word = object.ty.is_scalar() && object.size == WORD_BYTES;
        let is_array = !is_word || addressed.contains(object.link.as_str());
        globals.push(Global {
            name: object.link.clone(),
            array_bytes: is_array.then(|| array_bytes(object.size)),
            words,
            source,
        });
    }
    Ok(globals)
}

/// The simulators put the first array at address 0, where a pointer to it would be null. This
/// array takes that place.
fn null_guard(source: Source) -> Global {
    Global {
        name: "%null".into(),
        array_bytes: Some(WORD_BYTES),
        words: Vec::new(),
        source,
    }
}

/// The room for an array, in whole words. The simulators cannot make an empty one.
pub(super) fn array_bytes(size: u64) -> u64 {
    size.max(1).next_multiple_of(WORD_BYTES)
}

/// The names of the globals that are used as more than a word to load or store.
fn addressed_globals<'a>(functions: &[&'a ir::Function]) -> FxHashSet<&'a str> {
    let mut names = FxHashSet::default();
    for &function in functions {
        let mut note = |address: Address| {
            if let Base::Global(global) = address.base {
                names.insert(function.globals[global].name.as_str());
            }
        };

        for inst in function.insts() {
            match inst.op {
                Op::AddressOf { address, .. } | Op::Clear { address, .. } => note(address),
                Op::Load { address, .. } | Op::Store { address, .. } if address.offset != 0 => {
                    note(address);
                }
                Op::CopyMemory { to, from, .. } => {
                    note(to);
                    note(from);
                }
                _ => {}
            }
        }
    }
    names
}

/// The words of the object's initialiser that are not zero.
fn first_words(object: &Object) -> Narrowed<Vec<Word>> {
    if object.size > i32::MAX as u64 {
        return Err("a variable of 2 GiB or more".into());
    }

    // A number may be smaller or larger than a word, so each byte is placed by itself.
    let mut values = BTreeMap::new();
    for datum in object.data.iter() {
        let DatumKind::Number { bytes, bits } = datum.kind else {
            return Err("an address in an initialiser".into());
        };

        for (offset, &byte) in (datum.offset as i32..).zip(&bits.to_le_bytes()[..bytes.into()]) {
            let position_in_word = offset % WORD_BYTES as i32;
            let value = values.entry(offset - position_in_word).or_insert(0);
            *value |= i32::from(byte) << (8 * position_in_word);
        }
    }

    let words = values
        .into_iter()
        .map(|(offset, value)| Word { offset, value });
    Ok(words.filter(|word| word.value != 0).collect())
}

#[cfg(test)]
mod tests {
    use crate::course::Format;
    use crate::course::testing::check_example;

    #[test]
    fn example() {
        check_example(Format::Eeyore, file!());
    }
}
