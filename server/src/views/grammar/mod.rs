//! The views of a grammar, in yacc's notation or in a textbook's.
//!
//! They only write down what `glassc_automata` has computed. `context` links each line to its rule,
//! and `layout` has the tables and lists that they share.

mod context;
mod first;
mod layout;
mod ll1;
mod lr;
mod parse;
mod productions;
mod translate;

use glassc_automata::context_free::LrMethod;

use super::View;

/// The views of every grammar.
pub(crate) const VIEWS: &[View] = &[
    View::of_file("grammar", "Numbered productions", productions::show),
    View::of_file("first", "Nullable, FIRST, FOLLOW and SELECT", first::show),
    View::of_file("ll1", "LL(1) table", ll1::show),
    View::of_file("lr0", "LR(0) automaton and table", |request| {
        lr::show(request, LrMethod::Lr0)
    })
    .with_graph(),
    View::of_file("slr", "SLR(1) automaton and table", |request| {
        lr::show(request, LrMethod::Slr)
    })
    .with_graph(),
    View::of_file("lalr", "LALR(1) automaton and table", |request| {
        lr::show(request, LrMethod::Lalr)
    })
    .with_graph(),
    View::of_file("lr1", "LR(1) automaton and table", |request| {
        lr::show(request, LrMethod::Lr1)
    })
    .with_graph(),
    View::of_file("parse", "Parse of a sample", parse::show)
        .with_graph()
        .taking_sample()
        .taking_methods(&["lalr", "ll1", "lr0", "slr", "lr1"]),
];

/// The views of a grammar that can have actions.
pub(crate) const ACTION_VIEWS: &[View] =
    &[
        View::of_file("translate", "Values of a sample", translate::show)
            .with_graph()
            .taking_sample()
            .taking_methods(&["lalr", "lr0", "slr", "lr1"]),
    ];
