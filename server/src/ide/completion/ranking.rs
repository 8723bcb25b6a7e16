//! Keeps the candidates that match the letters typed, and sorts them.

use glassc_hir::{Symbol, Ty, TyKind};
use glassc_syntax::Name;

use super::candidate::{Candidate, Distance, Source};
use super::offer::Offer;
use crate::ide::{File, Fit, fuzzy};

/// Less is better. The fields are compared in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    letters: Fit,
    ty: TypeFit,
    distance: Distance,
    /// Locals, members and keywords keep the order in which they were found.
    found_at: usize,
    name: &'a Name,
}

/// How well a candidate's type suits the place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TypeFit {
    /// It has the expected type, or no type is expected.
    Exact,
    /// It converts to the expected type, or its type is not known.
    Possible,
    Wrong,
}

/// The best first.
pub(super) fn rank<'a, 'db>(
    file: File,
    offer: &'a Offer<'db>,
    typed: &str,
) -> Vec<&'a Candidate<'db>> {
    let mut ranked = Vec::new();
    for (index, candidate) in offer.candidates.iter().enumerate() {
        let Candidate { name, source } = candidate;

        // Names with two underscores are the library's own.
        if name.starts_with("__") && !typed.starts_with('_') {
            continue;
        }
        let Some(letters) = fuzzy(typed, name) else {
            continue;
        };

        let is_global = matches!(
            source,
            Source::Macro(_) | Source::Symbol(Symbol { scope: None, .. })
        );
        let rank = Rank {
            letters,
            ty: type_fit(source, offer.expected.as_ref()),
            distance: candidate.distance(file),
            found_at: if is_global { usize::MAX } else { index },
            name,
        };
        ranked.push((rank, candidate));
    }

    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, candidate)| candidate).collect()
}

fn type_fit(source: &Source, expected: Option<&Ty>) -> TypeFit {
    let Some(expected) = expected else {
        return TypeFit::Exact;
    };
    let Source::Symbol(Symbol { ty, .. }) = source else {
        return TypeFit::Possible;
    };

    // A function is likely to be called, and an array to be indexed.
    let value = ty.signature().map_or(ty, |signature| &signature.result);
    let are_numbers = value.innermost().is_arithmetic() && expected.is_arithmetic();
    let are_pointers = value.pointee().is_some() && expected.pointee().is_some();

    if value.matches_unqualified(expected) || decays_to(ty, expected) {
        TypeFit::Exact
    } else if are_numbers || are_pointers {
        TypeFit::Possible
    } else {
        TypeFit::Wrong
    }
}

/// Whether `expected` points to `ty`, or to its elements if it is an array. A scalar never counts.
fn decays_to(ty: &Ty, expected: &Ty) -> bool {
    let target = match ty.kind() {
        TyKind::Array(element, _) => element,
        _ => ty,
    };
    let is_target = |pointee: &Ty| pointee.matches_unqualified(target);
    !ty.is_scalar() && expected.pointee().is_some_and(is_target)
}
