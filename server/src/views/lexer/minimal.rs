//! The `minimal` view: the rounds of Hopcroft's algorithm, and the DFA that it gives.
//!
//! As in the Dragon book, a state has the name of the first state that it stands for.

use glassc_automata::regular::{Lexer, Minimisation, Split};

use super::dfa::{name, rules_in};
use super::focus::Focus;
use super::machine::{Machine, State, moves_of, set_of};
use crate::languages::lex;
use crate::views::{Output, Refusal, Request};

/// For a DFA with more states, a round shows only how many groups it has.
const MAX_STATES_IN_ROUNDS: usize = 200;
const MAX_ROUNDS: usize = 100;
/// A round with more splits shows only the first ones.
const MAX_SPLITS: usize = 6;

pub(super) fn show(request: &Request) -> Result<Output, Refusal> {
    let focus = Focus::of(request);
    let source = focus.file.source();
    let lexer = lex::usable_automaton(request.db, source, focus.part).map_err(Refusal::Program)?;
    let minimal = lex::minimal(request.db, source, focus.part).as_ref();
    let minimal = minimal.expect("a lexer with a DFA has a minimal one");

    let dfa = minimal.dfa();
    let states = 0..dfa.states().len();
    let machine = Machine {
        kind: "Minimal DFA",
        algorithm: "Hopcroft's algorithm",
        meaning_title: "DFA states",
        meaning: &|state| group(minimal.merged(state)),
        classes: dfa.classes().sets().to_vec(),
        states: states
            .map(|state| describe(&focus, lexer, minimal, state))
            .collect(),
        starts: dfa.starts(),
    };

    let mut output = machine.heading(&focus);
    write_rounds(&focus, lexer, minimal, &mut output);
    machine.write(&focus, &mut output);
    Ok(output)
}

fn describe(focus: &Focus, lexer: &Lexer, minimal: &Minimisation, state: usize) -> State {
    let merged = minimal.merged(state);
    let rules = || merged.iter().flat_map(|&old| rules_in(lexer, old));
    let accepts = minimal.dfa().states()[state].winner();

    State {
        name: name(merged[0]),
        moves: moves_of(minimal.dfa(), state),
        accepts,
        rule: accepts.or(rules().next()),
        is_near: rules().any(|rule| Some(rule) == focus.near),
    }
}

fn group(states: &[usize]) -> String {
    set_of(states.iter().copied().map(name))
}

fn write_rounds(focus: &Focus, lexer: &Lexer, minimal: &Minimisation, output: &mut Output) {
    let is_small = lexer.dfa().states().len() <= MAX_STATES_IN_ROUNDS;
    let last_round = minimal.last_round();
    let source = focus.lone_pattern();

    output.push_blank();
    for round in 0..=last_round.min(MAX_ROUNDS) {
        let partition = minimal.partition(round);
        if !is_small {
            output.push(format!("round {round}  {} groups", partition.len()), source);
            continue;
        }

        let groups: Vec<_> = partition.iter().map(|states| group(states)).collect();
        output.push(format!("round {round}  {}", groups.join(" ")), source);

        let splits: Vec<_> = minimal
            .splits()
            .filter(|split| split.round == round)
            .collect();
        for split in splits.iter().take(MAX_SPLITS) {
            let rule = rules_in(lexer, split.states[1]).next();
            output.push(format!("    {}", reason(lexer, split)), focus.source(rule));
        }
        if splits.len() > MAX_SPLITS {
            output.push(
                format!("    and {} more splits", splits.len() - MAX_SPLITS),
                source,
            );
        }
    }

    if last_round > MAX_ROUNDS {
        output.push(format!("… up to round {last_round}"), source);
    }
    output.push(format!("round {}  splits no group", last_round + 1), source);
}

/// `on b, C goes to C, but D goes to E`
fn reason(lexer: &Lexer, split: &Split) -> String {
    let dfa = lexer.dfa();
    let mut states = split.states;
    states.sort_unstable();

    let [one, other] = states.map(|state| match dfa.states()[state].next(split.class) {
        Some(next) => format!("{} goes to {}", name(state), name(next)),
        None => format!("{} has no move", name(state)),
    });
    format!(
        "on {}, {one}, but {other}",
        dfa.classes().sets()[split.class]
    )
}
