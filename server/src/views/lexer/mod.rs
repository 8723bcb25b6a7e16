//! The views of a lexer: its three automata, and the scan of a sample.
//!
//! `nfa`, `dfa` and `minimal` each describe their automaton as a `machine`, which `table` writes as
//! text and `picture` draws. `focus` says which rules they are about.

mod dfa;
mod focus;
mod machine;
mod minimal;
mod nfa;
mod picture;
mod scan;
mod table;

use self::focus::METHODS;
use super::View;

pub(crate) const VIEWS: &[View] = &[
    View::of_file("nfa", "NFA (Thompson's construction)", nfa::show)
        .with_graph()
        .taking_methods(METHODS),
    View::of_file("dfa", "DFA (subset construction)", dfa::show)
        .with_graph()
        .taking_methods(METHODS),
    View::of_file(
        "minimal",
        "Minimal DFA (Hopcroft's algorithm)",
        minimal::show,
    )
    .with_graph()
    .taking_methods(METHODS),
    View::of_file("scan", "Scan of a sample", scan::show).taking_sample(),
];
