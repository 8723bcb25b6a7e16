//! The symbols that take part in no sentence.
//!
//! ```text
//! s: 'a' | loop ;
//! loop: loop 'b' ;      unproductive
//! spare: 'c' ;          unused
//! ```

use glassc_automata::context_free::Usefulness;
use rustc_hash::FxHashSet;

use crate::codes::grammars::{UNPRODUCTIVE_SYMBOL, UNUSED_SYMBOL};
use crate::languages::Diagnostic;
use crate::languages::grammar::numbering::Numbering;
use crate::languages::grammar::reading::{Class, Origin, Reading, SymbolId};

/// An error for each start symbol that is unproductive.
pub(super) fn barren_starts(
    reading: &Reading,
    numbering: &Numbering,
    usefulness: &Usefulness,
) -> Vec<Diagnostic> {
    let mut starts = written_starts(reading);
    starts.retain(|&start| {
        numbering
            .symbol(start)
            .is_some_and(|symbol| !usefulness.is_productive(symbol))
    });

    let error = |start: SymbolId| {
        let start = &reading[start];
        let message = format!(
            "the start symbol `{}` is unproductive: it derives no string of tokens, so the grammar has no sentence",
            start.name
        );
        Diagnostic::error(UNPRODUCTIVE_SYMBOL, start.range, message)
    };
    starts.into_iter().map(error).collect()
}

/// Several start symbols are joined by one that the reader adds.
fn written_starts(reading: &Reading) -> Vec<SymbolId> {
    match reading.start {
        Some(joined) if reading[joined].origin == Origin::Added => {
            let own = reading
                .alternatives
                .iter()
                .filter(|alternative| alternative.head == joined);
            own.filter_map(|alternative| Some(alternative.body.last()?.symbol))
                .collect()
        }
        start => start.into_iter().collect(),
    }
}

pub(super) fn warnings(
    reading: &Reading,
    numbering: &Numbering,
    usefulness: &Usefulness,
) -> Vec<Diagnostic> {
    let used = used_symbols(reading);

    let warning = |id: SymbolId| {
        let symbol = numbering.symbol(id)?;
        let declared = &reading[id];
        if matches!(declared.origin, Origin::Added | Origin::Predefined) || declared.is_end_marker()
        {
            return None;
        }

        let (code, problem) = match declared.class {
            Class::Undefined => return None,
            Class::Token if used.contains(&id) => return None,
            Class::Token => (UNUSED_SYMBOL, "is unused: no rule has this token"),
            _ if !usefulness.is_productive(symbol) => (
                UNPRODUCTIVE_SYMBOL,
                "is unproductive: it derives no string of tokens; it needs an alternative that ends",
            ),
            _ if usefulness.is_reachable(symbol) => return None,
            _ if used.contains(&id) => (UNUSED_SYMBOL, "is unused: only useless rules have it"),
            _ => (
                UNUSED_SYMBOL,
                "is unused: the start symbol does not lead to it",
            ),
        };
        Some(Diagnostic::new(
            code,
            declared.range,
            format!("`{}` {problem}", declared.name),
        ))
    };
    reading.symbol_ids().filter_map(warning).collect()
}

/// The symbols in the rules of other symbols.
fn used_symbols(reading: &Reading) -> FxHashSet<SymbolId> {
    let meant = reading
        .undefined
        .iter()
        .filter_map(|undefined| undefined.meant);
    let mut used: FxHashSet<SymbolId> = meant.collect();
    for alternative in &reading.alternatives {
        let body = alternative.body.iter().map(|element| element.symbol);
        used.extend(body.filter(|&symbol| symbol != alternative.head));
        used.extend(alternative.precedence_of);
    }
    used
}
