//! Describes a candidate for the editor's list, and says what it inserts.
//!
//! An item inserts nothing to the right of the cursor: `puti` becomes `putint(`. People type the
//! `)` and the `;` from habit, and would otherwise get them twice. Only a template writes more,
//! and it is chosen by a name of its own.

use glassc_hir::{Location, SymbolKind, Ty};
use glassc_syntax::Name;

use super::candidate::{Candidate, Source};
use super::keywords;
use super::offer::Offer;
use crate::ide::cursor::is_word_character;
use crate::ide::outline::Kind;
use crate::ide::{File, documentation, hover};

/// A macro's definition is cut after this many characters.
const MAX_DETAIL_LENGTH: usize = 120;

pub(crate) struct Item {
    pub(crate) label: Name,
    pub(crate) kind: Kind,
    pub(crate) detail: Option<String>,
    pub(crate) documentation: Option<String>,
    /// What it inserts, if that is more than the label. Only a template's text is in the
    /// protocol's snippet syntax.
    pub(crate) snippet: Option<String>,
}

impl Item {
    pub(super) fn new(file: File, offer: &Offer, candidate: &Candidate) -> Self {
        Self {
            label: candidate.name.clone(),
            kind: kind(&candidate.source),
            detail: detail(file, candidate),
            documentation: documentation(file, &candidate.source),
            snippet: snippet(file, offer, candidate),
        }
    }
}

fn kind(source: &Source) -> Kind {
    match source {
        Source::Symbol(symbol) => Kind::of(symbol),
        Source::Field(..) => Kind::Field,
        Source::Macro(_) => Kind::Macro,
        Source::Word(kind) => *kind,
        Source::Template(_) => Kind::Snippet,
    }
}

fn detail(file: File, candidate: &Candidate) -> Option<String> {
    match &candidate.source {
        Source::Symbol(symbol) => Some(hover::declaration(symbol)),
        Source::Field(ty, _) => Some(ty.declaration(&candidate.name)),
        Source::Macro(id) => {
            let (definition, _) = file.parse().macro_definition(*id)?;
            Some(
                definition
                    .to_string()
                    .chars()
                    .take(MAX_DETAIL_LENGTH)
                    .collect(),
            )
        }
        Source::Word(_) => None,
        Source::Template(template) => Some(template.description.into()),
    }
}

fn documentation(file: File, source: &Source) -> Option<String> {
    match source {
        Source::Symbol(symbol) => documentation::of_symbol(file, symbol),
        Source::Field(_, place) => {
            let span = place.span(file.db, file.unit)?;
            documentation::at(file, &span.into())
        }
        Source::Macro(id) => {
            let (_, site) = file.parse().macro_definition(*id)?;
            documentation::at(file, &Location::from(site))
        }
        Source::Word(_) | Source::Template(_) => None,
    }
}

fn snippet(file: File, offer: &Offer, candidate: &Candidate) -> Option<String> {
    let pointee = offer.expected.as_ref().and_then(Ty::pointee);
    let wants_function_pointer = pointee.and_then(Ty::signature).is_some();
    if offer.is_directive || wants_function_pointer || offer.rest_of_line.starts_with('(') {
        return None;
    }

    let name = &candidate.name;
    let opening = match &candidate.source {
        Source::Template(template) => return Some(template.body.into()),
        Source::Symbol(symbol) if symbol.kind != SymbolKind::Typedef => {
            let signature = symbol.ty.signature()?;
            call_opening(signature.variadic || !signature.parameters.is_empty())
        }
        Source::Macro(id) => {
            let (definition, _) = file.parse().macro_definition(*id)?;
            call_opening(!definition.parameter_texts()?.is_empty())
        }
        Source::Word(_) if !offer.rest_of_line.starts_with(is_word_character) => {
            keywords::opening(name, offer.returns_value)?
        }
        _ => return None,
    };
    Some(format!("{name}{opening}"))
}

fn call_opening(takes_arguments: bool) -> &'static str {
    if takes_arguments { "(" } else { "()" }
}
