//! The image's table of functions, labels and variables.

use super::Input;
use super::globals::Globals;
use crate::assembler::sections::SectionKind;
use crate::assembler::value::Resolved;
use crate::image::{Symbol, SymbolKind};

/// A symbol whose size may still be unknown.
struct Entry {
    symbol: Symbol,
    has_size: bool,
    end_of_section: u64,
}

pub(super) fn list(inputs: &[Input], globals: &Globals) -> Vec<Symbol> {
    let mut entries: Vec<_> = inputs
        .iter()
        .flat_map(|input| entries_of(input, globals))
        .collect();

    // Of several names for one address, a search from behind finds the global one first.
    entries.sort_by_key(|entry| (entry.symbol.address, entry.symbol.is_global));

    // Backwards, so that the start of the next function or variable is known.
    let (mut next, mut after_next) = (u64::MAX, u64::MAX);
    for Entry {
        symbol,
        has_size,
        end_of_section,
    } in entries.iter_mut().rev()
    {
        if symbol.kind == SymbolKind::Label {
            continue;
        }
        if symbol.address < next {
            (next, after_next) = (symbol.address, next);
        }
        if !*has_size {
            symbol.size = after_next
                .min(*end_of_section)
                .saturating_sub(symbol.address);
        }
    }
    entries.into_iter().map(|entry| entry.symbol).collect()
}

fn entries_of(input: &Input, globals: &Globals) -> Vec<Entry> {
    let values = input.object.resolve_locally();
    let mut entries = Vec::new();

    for (symbol, &value) in input.object.symbols.iter().zip(&values) {
        let Resolved::InSection {
            section: index,
            offset,
        } = value
        else {
            continue;
        };
        let section = &input.object.sections[index];
        if symbol.is_temporary() || globals.is_overridden(symbol) || section.kind.access().is_none()
        {
            continue;
        }

        let kind = match section.kind {
            SectionKind::Code if symbol.starts_function() => SymbolKind::Function,
            SectionKind::Code => SymbolKind::Label,
            _ => SymbolKind::Variable,
        };
        let size = symbol.size.and_then(|size| match size.resolved(&values) {
            Resolved::Number(size) => u64::try_from(size).ok(),
            _ => None,
        });

        entries.push(Entry {
            symbol: Symbol {
                name: symbol.name.clone(),
                address: input.sections[index].wrapping_add_signed(offset),
                size: size.unwrap_or(0),
                kind,
                is_global: symbol.is_exported(),
                place: input.place(symbol.span),
            },
            has_size: size.is_some(),
            end_of_section: input.sections[index] + section.size(),
        });
    }
    entries
}
