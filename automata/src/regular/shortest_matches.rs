//! The shortest texts that a pattern matches, by A* search (Hart, Nilsson and Raphael, 1968).
//!
//! ```text
//! (a|b)*abb     abb   aabb   babb   aaabb
//! [a-z][0-9]*   a     a0     a00    a000
//! ```
//!
//! One byte stands for each class, so the texts differ in more than the choice of a letter. The
//! search runs on the NFA, and knows how far each state is from accepting. So it never follows a
//! wrong way, and it is quick even if the DFA would be huge.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::nfa::EpsilonClosure;
use super::{ByteClasses, Nfa};

/// The search gives up after it has looked at this many states of the NFA.
const MAX_STEPS: usize = 2_000_000;

/// The start of a match. The search takes the least one first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Prefix {
    /// The length of the shortest match that starts so.
    match_length: usize,
    text: Vec<u8>,
    states: Vec<usize>,
}

/// Up to `count` texts of at most `max_length` bytes, by length and then by their bytes.
pub fn shortest_matches(nfa: &Nfa, count: usize, max_length: usize) -> Vec<Vec<u8>> {
    let classes = ByteClasses::new(nfa.symbols());
    let classes = classes.sets().iter();
    let bytes: Vec<_> = classes.filter_map(|class| class.example()).collect();

    let distances = distances_to_acceptance(nfa);
    let mut closure = EpsilonClosure::new(nfa);
    let prefix = |text: Vec<u8>, states: Vec<usize>| {
        let distance = states.iter().filter_map(|&state| distances[state]).min()?;
        let match_length = text.len() + distance;
        (match_length <= max_length).then_some(Reverse(Prefix {
            match_length,
            text,
            states,
        }))
    };

    let mut matches = Vec::new();
    let mut steps = 0;
    let mut queue = BinaryHeap::from_iter(prefix(Vec::new(), nfa.starts.clone()));
    while let Some(Reverse(Prefix { text, states, .. })) = queue.pop() {
        let states = closure.of(&states);
        if nfa.any_accepts(&states) {
            matches.push(text.clone());
        }

        steps += states.len() * bytes.len();
        if matches.len() >= count || steps > MAX_STEPS {
            break;
        }
        for &byte in &bytes {
            let longer = [&text[..], &[byte]].concat();
            queue.extend(prefix(longer, nfa.move_on(&states, byte)));
        }
    }
    matches
}

/// For each state, the fewest bytes that lead to an accepting state.
fn distances_to_acceptance(nfa: &Nfa) -> Vec<Option<usize>> {
    let mut epsilon_sources = vec![Vec::new(); nfa.states.len()];
    let mut queue = VecDeque::new();
    for (number, state) in nfa.states.iter().enumerate() {
        for &target in &state.epsilon {
            epsilon_sources[target].push(number);
        }
        if state.is_accepting {
            queue.push_back((number, 0));
        }
    }

    // A search backward. A move on ε costs nothing, so it goes to the front of the queue.
    let mut distances = vec![None; nfa.states.len()];
    while let Some((state, distance)) = queue.pop_front() {
        if distances[state].is_some() {
            continue;
        }
        distances[state] = Some(distance);

        for &source in &epsilon_sources[state] {
            queue.push_front((source, distance));
        }
        if let Some(previous) = state.checked_sub(1)
            && nfa.states[previous]
                .symbol
                .is_some_and(|set| !set.is_empty())
        {
            queue.push_back((previous, distance + 1));
        }
    }
    distances
}

#[cfg(test)]
mod tests {
    use super::super::samples::{regex, repeat};
    use super::super::{Regex, escape, thompson};
    use super::shortest_matches;

    fn first_four(regex: &Regex) -> Vec<String> {
        let matches = shortest_matches(&thompson(regex).unwrap(), 4, 100);
        matches.iter().map(|text| escape(text)).collect()
    }

    #[test]
    fn matches_come_by_length_and_then_by_letter() {
        let matches = first_four(&regex("(a|b)*abb"));
        assert_eq!(matches, ["abb", "aabb", "babb", "aaabb"]);
    }

    #[test]
    fn a_finite_language_runs_out() {
        assert_eq!(first_four(&regex("(ab|ab|c)?")), ["", "c", "ab"]);
    }

    #[test]
    fn a_pattern_with_a_huge_dfa_has_its_examples() {
        let explosive = Regex::Concatenation(vec![regex("(a|b)*a"), repeat(regex("a|b"), 30)]);
        assert_eq!(first_four(&explosive)[1], "a".repeat(30) + "b");
    }
}
