//! The `dfa` view: the subset construction, with its states named A, B, C and so on.

use glassc_automata::regular::{Lexer, RuleId};

use super::focus::Focus;
use super::machine::{Machine, State, moves_of, set_of};
use crate::languages::lex;
use crate::views::{Output, Refusal, Request};

pub(super) fn show(request: &Request) -> Result<Output, Refusal> {
    let focus = Focus::of(request);
    let lexer = lex::usable_automaton(request.db, focus.file.source(), focus.part)
        .map_err(Refusal::Program)?;
    let dfa = lexer.dfa();

    let set = |state| {
        set_of(
            lexer
                .subsets()
                .set(lexer.nfa(), state)
                .iter()
                .map(usize::to_string),
        )
    };
    let machine = Machine {
        kind: "DFA",
        algorithm: "the subset construction",
        meaning_title: "NFA states",
        meaning: &set,
        classes: dfa.classes().sets().to_vec(),
        states: (0..dfa.states().len())
            .map(|state| describe(&focus, lexer, state))
            .collect(),
        starts: dfa.starts(),
    };

    let mut output = machine.heading(&focus);
    machine.write(&focus, &mut output);
    Ok(output)
}

/// A state that accepts nothing links to the first rule that may still match.
fn describe(focus: &Focus, lexer: &Lexer, state: usize) -> State {
    let accepts = lexer.dfa().states()[state].winner();
    State {
        name: name(state),
        moves: moves_of(lexer.dfa(), state),
        accepts,
        rule: accepts.or(rules_in(lexer, state).next()),
        is_near: rules_in(lexer, state).any(|rule| Some(rule) == focus.near),
    }
}

/// The rules that the text up to `state` may be the start of.
pub(super) fn rules_in(lexer: &Lexer, state: usize) -> impl Iterator<Item = RuleId> {
    let kernel = lexer.subsets().kernel(state).iter();
    kernel.filter_map(|&member| lexer.nfa().states()[member].rule)
}

/// A to Z, and then AA, AB and so on.
pub(super) fn name(state: usize) -> String {
    let last = char::from(b'A' + (state % 26) as u8);
    match state / 26 {
        0 => last.into(),
        round => format!("{}{last}", name(round - 1)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_go_on_after_z() {
        assert_eq!(
            [0, 25, 26, 701, 702].map(super::name),
            ["A", "Z", "AA", "ZZ", "AAA"]
        );
    }
}
