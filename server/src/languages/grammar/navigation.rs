//! What the name under the cursor is, and the places in the grammar that spell it.

use glassc_syntax::FileRange;

use super::GrammarFile;
use super::reading::{Element, Reading, Role, SymbolId};
use crate::languages::Reference;

/// What a name can stand for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::languages) enum Named {
    Symbol(SymbolId),
    /// One symbol of one rule, which its label or a `$n` names.
    Element(Element),
}

/// The thing at `offset`, and the range of its name there.
pub(in crate::languages) fn named_at(reading: &Reading, offset: u32) -> Option<(Named, FileRange)> {
    if let Some(mention) = reading.mention_at(offset) {
        return Some((Named::Symbol(mention.symbol), mention.range));
    }

    if let Some((alternative, reference)) = reading.reference_at(offset) {
        let element = reading.element_for(alternative, reference.target?)?;
        return Some(match reference.name {
            Some(name) if element.label.is_none() => (Named::Symbol(element.symbol), name),
            name => (Named::Element(element), name.unwrap_or(reference.range)),
        });
    }

    let heads = reading.rules.iter().map(|rule| &rule.head);
    let bodies = reading
        .alternatives
        .iter()
        .flat_map(|alternative| &alternative.body);
    heads.chain(bodies).find_map(|&element| {
        let label = element.label.filter(|label| label.touches(offset))?;
        Some((Named::Element(element), label))
    })
}

pub(in crate::languages) fn uses(file: GrammarFile, named: Named) -> Vec<Reference> {
    let reading = file.reading();
    let reference = |range, declares| Reference {
        location: file.source().locate(file.db, range),
        declares,
    };

    let mut uses = Vec::new();
    match named {
        Named::Symbol(symbol) => {
            for mention in reading.mentions_of(symbol) {
                // A literal has no declaration, so its first use stands for one.
                let declares =
                    mention.role == Role::Definition || mention.range == reading[symbol].range;
                uses.push(reference(mention.range, declares));
            }
        }
        Named::Element(element) => {
            uses.push(reference(element.label.unwrap_or(element.range), true))
        }
    }

    uses.extend(in_actions(reading, named).map(|range| reference(range, false)));
    uses.sort_by_key(|used| used.location.range);
    uses
}

/// The references in actions that name `named`.
fn in_actions(reading: &Reading, named: Named) -> impl Iterator<Item = FileRange> {
    reading
        .references()
        .filter_map(move |(alternative, reference)| {
            let element = reading.element_for(alternative, reference.target?)?;
            match named {
                Named::Symbol(symbol) => reference
                    .name
                    .filter(|_| element.symbol == symbol && element.label.is_none()),
                Named::Element(wanted) => {
                    (element == wanted).then(|| reference.name.unwrap_or(reference.range))
                }
            }
        })
}
