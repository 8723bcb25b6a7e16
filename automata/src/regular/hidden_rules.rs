//! Rules that can never match, because an earlier rule wins for each text that they match.
//!
//! ```text
//! [a-z]+    return ID;
//! if        return IF;      hidden: the first rule also matches "if"
//! ```
//!
//! Such a rule wins in no state of the DFA. A start state does not count, since a scanner prefers
//! any byte, even one that no rule matches, to the empty text.

use std::collections::{BTreeSet, VecDeque};

use super::byte_set::unreadability;
use super::{Dfa, Lexer, RuleId};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HiddenRule {
    pub rule: RuleId,
    /// The rules that win in its place, in their order. With none, it matches no text at all.
    pub hidden_by: Vec<RuleId>,
    /// A shortest text that it matches.
    pub example: Vec<u8>,
}

/// The last move on a shortest way to a state.
#[derive(Clone, Copy)]
struct Arrival {
    from: usize,
    byte: u8,
}

/// What the states that accept one rule say about it.
#[derive(Clone, Default)]
struct Record {
    winners: BTreeSet<RuleId>,
    nearest_state: Option<usize>,
}

pub fn hidden_rules(lexer: &Lexer) -> Vec<HiddenRule> {
    let dfa = lexer.dfa();
    let mut arrivals = vec![None; dfa.states().len()];

    let mut records = vec![Record::default(); lexer.lexeme_ends.len()];
    for state in breadth_first(dfa, &mut arrivals) {
        let accepts = &dfa.states()[state].accepts;
        for rule in accepts {
            records[rule.0].winners.insert(accepts[0]);
            records[rule.0].nearest_state.get_or_insert(state);
        }
    }

    let mut hidden = Vec::new();
    for (number, record) in records.into_iter().enumerate() {
        if !record.winners.contains(&RuleId(number)) {
            let example = record.nearest_state.map(|state| text_to(state, &arrivals));
            hidden.push(HiddenRule {
                rule: RuleId(number),
                hidden_by: record.winners.into_iter().collect(),
                example: example.unwrap_or_default(),
            });
        }
    }
    hidden
}

/// The states that a move leads to, with the nearest first.
fn breadth_first(dfa: &Dfa, arrivals: &mut [Option<Arrival>]) -> Vec<usize> {
    let classes = dfa.classes().sets().iter();
    let mut bytes: Vec<_> = classes.filter_map(|class| class.example()).collect();
    bytes.sort_by_key(|&byte| unreadability(byte));

    let mut order = Vec::new();
    let mut queue = VecDeque::from_iter(dfa.starts().iter().copied());
    while let Some(from) = queue.pop_front() {
        for &byte in &bytes {
            if let Some(to) = dfa.step(from, byte)
                && arrivals[to].is_none()
            {
                arrivals[to] = Some(Arrival { from, byte });
                order.push(to);
                queue.push_back(to);
            }
        }
    }
    order
}

/// No move leads to a start state, so the way back ends at one.
fn text_to(state: usize, arrivals: &[Option<Arrival>]) -> Vec<u8> {
    let way_back = std::iter::successors(arrivals[state], |arrival| arrivals[arrival.from]);
    let mut text: Vec<_> = way_back.map(|arrival| arrival.byte).collect();
    text.reverse();
    text
}

#[cfg(test)]
mod tests {
    use super::super::RuleSet;
    use super::super::samples::regex;
    use super::{Lexer, RuleId, hidden_rules};

    fn lexer(patterns: &[&str]) -> Lexer {
        let rules = RuleSet::of_patterns(patterns.iter().copied().map(regex));
        Lexer::new(&rules, &|| {}).unwrap()
    }

    #[test]
    fn several_rules_can_hide_one_together() {
        let hidden = hidden_rules(&lexer(&["ab", "c", "ab+", "abb?"]));

        assert_eq!(hidden.len(), 1);
        assert_eq!(hidden[0].rule, RuleId(3));
        assert_eq!(hidden[0].hidden_by, [RuleId(0), RuleId(2)]);
        assert_eq!(hidden[0].example, b"ab");
    }

    #[test]
    fn a_keyword_before_the_identifier_is_not_hidden() {
        assert_eq!(hidden_rules(&lexer(&["ab", "(a|b)+"])), []);
    }

    #[test]
    fn winning_only_for_the_empty_text_is_not_enough() {
        assert_eq!(hidden_rules(&lexer(&["a+", "a*"]))[0].rule, RuleId(1));
    }
}
