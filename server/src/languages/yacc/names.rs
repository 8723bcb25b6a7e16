//! Hover and references in a yacc file, for the names in its rules and in its C code.

use glassc_syntax::FileRange;

use super::c_names::Pair;
use super::directives;
use crate::ide::documentation::fenced;
use crate::ide::hover::Hover;
use crate::languages::Reference;
use crate::languages::grammar::navigation::{self, Named};
use crate::languages::grammar::tree::Kind;
use crate::languages::grammar::{GrammarFile, hover};

/// The thing at `offset` in the grammar, and the range of its name there.
pub(super) fn named_at(grammar: GrammarFile, offset: u32) -> Option<(Named, FileRange)> {
    navigation::named_at(grammar.reading(), offset).or_else(|| {
        let alone = Pair {
            grammar,
            lexer: None,
        };
        let (symbol, range) = alone.symbol_at(grammar.source(), offset)?;
        Some((Named::Symbol(symbol), range))
    })
}

pub(super) fn uses(pair: Pair, named: Named) -> Vec<Reference> {
    let mut uses = navigation::uses(pair.grammar, named);
    if let Named::Symbol(symbol) = named {
        let places = pair.places_of(symbol).into_iter();
        uses.extend(places.map(|location| Reference {
            location,
            declares: false,
        }));
    }
    uses
}

pub(super) fn hover(grammar: GrammarFile, offset: u32) -> Option<Hover> {
    hover::hover(grammar, offset).or_else(|| match named_at(grammar, offset) {
        Some((Named::Symbol(symbol), range)) => {
            let parts = hover::describe(grammar, symbol);
            Some(Hover { range, parts })
        }
        _ => directive_hover(grammar, offset),
    })
}

fn directive_hover(grammar: GrammarFile, offset: u32) -> Option<Hover> {
    let mut tokens = grammar.tree().tokens();
    let range = tokens
        .find(|token| token.kind == Kind::Directive && token.range.touches(offset))?
        .range;

    let entry = directives::lookup(&grammar.text()[range])?;
    let parts = vec![fenced("text", entry.name), entry.meaning.to_owned()];
    Some(Hover { range, parts })
}
