//! The members, symbols, keywords and macros that fit a position in code.

use glassc_hir::{Symbol, SymbolKind, Ty};
use glassc_syntax::SyntaxToken;
use rustc_hash::FxHashSet;

use super::candidate::{self, Candidate, Distance, Source};
use super::keywords;
use super::position::Position;
use crate::ide::File;

/// `anchor` is the token before the word that is being typed.
pub(super) fn fitting<'db>(
    file: File<'db>,
    position: &Position,
    anchor: Option<&SyntaxToken>,
    offset: u32,
) -> Vec<Candidate<'db>> {
    if let Position::Member { record, .. } = position {
        return members(record);
    }

    let mut candidates = Vec::new();
    for symbol in file.visible_after(anchor) {
        if fits(symbol, position) && !is_tag_being_typed(file, symbol, offset) {
            candidates.push(Candidate::new(symbol.name.clone(), Source::Symbol(symbol)));
        }
    }

    let keywords = keywords::fitting(file, position, anchor);
    candidates.extend(keywords.into_iter().map(Candidate::keyword));

    if let Position::Declaration | Position::Statement(_) | Position::Expression { .. } = position {
        add_macros(file, offset, &mut candidates);
    }
    candidates
}

fn members<'db>(record: &Ty) -> Vec<Candidate<'db>> {
    let Some(definition) = record.definition() else {
        return Vec::new();
    };

    let mut members = Vec::new();
    for field in definition.named_fields() {
        if let Some(name) = field.name {
            members.push(Candidate::new(name, Source::Field(field.ty, field.place)));
        }
    }
    members
}

fn fits(symbol: &Symbol, position: &Position) -> bool {
    match (&symbol.kind, position) {
        // After `struct`, the tag of a union or an enum would be wrong.
        (SymbolKind::Tag, Position::Tag(keyword)) => keyword
            .spelling()
            .is_some_and(|keyword| symbol.ty.to_string().starts_with(keyword)),
        (SymbolKind::Label(_), Position::Label) => true,
        (SymbolKind::Tag | SymbolKind::Label(_), _) => false,

        (SymbolKind::Typedef, Position::Declaration) => true,
        (SymbolKind::Typedef, Position::Expression { may_be_type, .. }) => *may_be_type,
        (_, Position::Expression { .. } | Position::Statement(_)) => true,
        _ => false,
    }
}

/// Typing `struct no` declares the tag `no`, which is no use as a suggestion.
fn is_tag_being_typed(file: File, symbol: &Symbol, offset: u32) -> bool {
    if symbol.kind != SymbolKind::Tag {
        return false;
    }
    let span = symbol
        .place
        .and_then(|place| place.span(file.db, file.unit));
    span.is_some_and(|span| span.range.touches(offset))
}

/// A macro hides any other candidate of the same name. SysY is offered only the file's own macros.
fn add_macros<'db>(file: File<'db>, offset: u32, candidates: &mut Vec<Candidate<'db>>) {
    let mut macros: Vec<_> = candidate::macros(file, offset).collect();
    if file.is_sysy() {
        macros.retain(|candidate| candidate.distance(file) == Distance::ThisFile);
    }

    let hidden: FxHashSet<_> = macros.iter().map(|candidate| &candidate.name).collect();
    candidates.retain(|candidate| !hidden.contains(&candidate.name));
    candidates.extend(macros);
}
