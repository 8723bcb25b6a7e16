//! The `nfa` view: Thompson's construction, with its states numbered from 0.

use glassc_automata::regular::{ByteClasses, NfaState};

use super::focus::Focus;
use super::machine::{Machine, Move, State};
use crate::languages::lex;
use crate::views::{Output, Refusal, Request};

pub(super) fn show(request: &Request) -> Result<Output, Refusal> {
    let focus = Focus::of(request);
    let nfa =
        lex::usable_nfa(request.db, focus.file.source(), focus.part).map_err(Refusal::Program)?;

    let states = nfa.states().iter().enumerate();
    let machine = Machine {
        kind: "NFA",
        algorithm: "Thompson's construction",
        meaning_title: "",
        meaning: &|_| String::new(),
        classes: ByteClasses::new(nfa.symbols()).sets().to_vec(),
        states: states
            .map(|(number, state)| describe(&focus, number, state))
            .collect(),
        starts: nfa.starts(),
    };

    let mut output = machine.heading(&focus);
    machine.write(&focus, &mut output);
    Ok(output)
}

fn describe(focus: &Focus, number: usize, state: &NfaState) -> State {
    let on_symbol = state.symbol.map(|bytes| Move {
        on: Some(bytes),
        to: number + 1,
    });
    let on_epsilon = state.epsilon.iter().map(|&to| Move { on: None, to });

    State {
        name: number.to_string(),
        moves: on_symbol.into_iter().chain(on_epsilon).collect(),
        accepts: state.rule.filter(|_| state.is_accepting),
        rule: state.rule,
        is_near: state.rule == focus.near,
    }
}
