//! The variables of static storage, as words.

use std::collections::BTreeMap;

use glassc_hir::typed::{DatumKind, Object};
use rustc_hash::FxHashSet;

use super::{Global, Inexpressible, Input, Source};
use crate::ir::{Address, Base, Function, Op};

pub(super) fn globals(input: &Input<'_>) -> Result<Vec<Global>, Inexpressible> {
    let addressed: FxHashSet<_> = input
        .functions
        .iter()
        .flat_map(|function| addressed_globals(function))
        .collect();
    let global = |object: &&Object| {
        let source = Source::Declaration(object.place);
        let words = match words(object) {
            Ok(words) => words,
            Err(_) if input.only.is_some() => Vec::new(),
            Err(what) => {
                return Err(Inexpressible {
                    what: what.into(),
                    source,
                });
            }
        };
        let is_scalar =
            object.ty.is_scalar() && object.size == 4 && !addressed.contains(object.link.as_str());
        let array_bytes = (!is_scalar).then(|| whole_words(object.size));
        Ok(Global {
            name: object.link.clone(),
            array_bytes,
            words,
            source,
        })
    };
    // The simulators put the first array at address 0, where a pointer to it would be null.
    let null = input
        .functions
        .first()
        .filter(|_| input.has_pointers)
        .map(|first| {
            Ok(Global {
                name: "%null".into(),
                array_bytes: Some(4),
                words: Vec::new(),
                source: Source::Code(0, first.origin),
            })
        });
    null.into_iter()
        .chain(input.objects.iter().map(global))
        .collect()
}

/// The room for an array. The simulators cannot make an empty one.
pub(super) fn whole_words(size: u64) -> u64 {
    size.max(1).next_multiple_of(4)
}

/// The globals that are used as more than a word to load or store.
fn addressed_globals(function: &Function) -> impl Iterator<Item = &str> {
    let addresses = function.insts().flat_map(|inst| match inst.op {
        Op::AddressOf { address, .. } | Op::Clear { address, .. } => [Some(address), None],
        Op::Load { address, .. } | Op::Store { address, .. } if address.offset != 0 => {
            [Some(address), None]
        }
        Op::CopyMemory { to, from, .. } => [Some(to), Some(from)],
        _ => [None, None],
    });
    addresses
        .flatten()
        .filter_map(|Address { base, .. }| match base {
            Base::Global(global) => Some(function.globals[global].name.as_str()),
            _ => None,
        })
}

fn words(object: &Object) -> Result<Vec<(i32, i32)>, &'static str> {
    if object.size > i32::MAX as u64 {
        return Err("a variable of 2 GiB or more");
    }
    let mut words = BTreeMap::new();
    for datum in object.data.iter() {
        let DatumKind::Number { bytes, bits } = datum.kind else {
            return Err("an address in an initialiser");
        };
        for (offset, &byte) in (datum.offset as i32..).zip(&bits.to_le_bytes()[..bytes.into()]) {
            *words.entry(offset & !3).or_insert(0) |= i32::from(byte) << (8 * (offset & 3));
        }
    }
    Ok(words.into_iter().filter(|&(_, word)| word != 0).collect())
}
