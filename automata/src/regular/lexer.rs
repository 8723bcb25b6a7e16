//! One automaton for all the rules of a lexer (the Dragon book, section 3.8).
//!
//! ```text
//!     +-ε-> 1 -a-> 2                      a      a new start state leads to
//! 0 --+-ε-> 3 -a-> 4 -b-> 5 -b-> 6        abb    the NFA of each rule
//! ```
//!
//! There is such a start state for each start condition. If a condition has a rule with `^`, it
//! has a second start state for the beginning of a line. A lone rule needs no new start state.

use super::limits::{Limit, MAX_STEPS};
use super::thompson::add_rule;
use super::{Dfa, Nfa, NfaState, Regex, RuleId, Subsets, TooLarge};
use super::{subset_construction, thompson};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuleSet {
    pub rules: Vec<Rule>,
    /// The start conditions are numbered from 0.
    pub condition_count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    pub pattern: Regex,
    pub trailing: Option<TrailingContext>,
    /// `^r`
    pub needs_line_start: bool,
    /// The start conditions in which it is active, in increasing order.
    pub conditions: Vec<usize>,
}

/// The `s` of `r/s`. It must follow, and it counts for the longest match, but it is not consumed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TrailingContext {
    pub pattern: Regex,
    /// Whether to search for the end of `r` even if `r` or `s` has a fixed length.
    pub always_searches: bool,
}

/// The situation in which a token starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub condition: usize,
    pub at_line_start: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lexer {
    nfa: Nfa,
    subsets: Subsets,
    /// For each start state, in increasing order.
    entries: Vec<Entry>,
    /// For each rule.
    pub(super) lexeme_ends: Vec<LexemeEnd>,
}

/// Where the lexeme ends in the text that a rule and its trailing context match. These are flex's
/// choices. The last one can be wrong if `r` may end as `s` starts, as in `zx*/xy*`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum LexemeEnd {
    AfterBytes(usize),
    BeforeLastBytes(usize),
    AfterLongestMatchOf(Nfa),
}

impl RuleSet {
    /// Plain rules, all in the one start condition.
    pub fn of_patterns(patterns: impl IntoIterator<Item = Regex>) -> Self {
        let rule = |pattern| Rule {
            pattern,
            trailing: None,
            needs_line_start: false,
            conditions: vec![0],
        };
        Self {
            rules: patterns.into_iter().map(rule).collect(),
            condition_count: 1,
        }
    }

    /// The situations that need a start state of their own.
    pub fn entries(&self) -> Vec<Entry> {
        let entry = |at_line_start| {
            move |condition| Entry {
                condition,
                at_line_start,
            }
        };

        let mut entries: Vec<_> = (0..self.condition_count).map(entry(false)).collect();
        for rule in self.rules.iter().filter(|rule| rule.needs_line_start) {
            entries.extend(rule.conditions.iter().copied().map(entry(true)));
        }

        entries.sort();
        entries.dedup();
        entries
    }

    /// Its start states are those of [`RuleSet::entries`].
    pub fn nfa(&self) -> Result<Nfa, TooLarge> {
        let entries = self.entries();
        if let ([rule], [_]) = (&self.rules[..], &entries[..]) {
            return thompson(&rule.with_context());
        }

        let mut nfa = Nfa {
            states: vec![NfaState::default(); entries.len()],
            starts: (0..entries.len()).collect(),
        };
        let mut steps = 0;
        for (number, rule) in self.rules.iter().enumerate() {
            let first_state = add_rule(&mut nfa, RuleId(number), &rule.with_context())?;
            for start in rule.entries_among(&entries) {
                nfa.states[start].epsilon.push(first_state);
            }

            steps += rule.conditions.len();
            if steps > MAX_STEPS {
                return Err(TooLarge {
                    limit: Limit::Steps,
                    rule: RuleId(number),
                });
            }
        }
        Ok(nfa)
    }
}

impl Rule {
    /// All that must be in the text for the rule to match.
    pub fn with_context(&self) -> Regex {
        let mut parts = vec![self.pattern.clone()];
        parts.extend(
            self.trailing
                .iter()
                .map(|trailing| trailing.pattern.clone()),
        );
        Regex::Concatenation(parts)
    }

    /// Whether a scanner has to search for the start of the trailing context.
    pub fn searches_for_context(&self) -> bool {
        self.trailing.as_ref().is_some_and(|trailing| {
            let length = self
                .pattern
                .fixed_length()
                .or(trailing.pattern.fixed_length());
            trailing.always_searches || length.is_none()
        })
    }

    /// The indices of the entries in which the rule is active.
    fn entries_among(&self, entries: &[Entry]) -> Vec<usize> {
        let mut indices = Vec::new();
        for &condition in &self.conditions {
            let first = entries.partition_point(|entry| entry.condition < condition);
            let end = entries.partition_point(|entry| entry.condition <= condition);
            let fits = |&index: &usize| entries[index].at_line_start || !self.needs_line_start;
            indices.extend((first..end).filter(fits));
        }
        indices
    }

    fn lexeme_end(&self) -> Result<LexemeEnd, TooLarge> {
        let Some(trailing) = &self.trailing else {
            return Ok(LexemeEnd::BeforeLastBytes(0));
        };

        let lengths = (self.pattern.fixed_length(), trailing.pattern.fixed_length());
        Ok(match lengths {
            (Some(length), _) if !trailing.always_searches => LexemeEnd::AfterBytes(length),
            (_, Some(length)) if !trailing.always_searches => LexemeEnd::BeforeLastBytes(length),
            _ => LexemeEnd::AfterLongestMatchOf(thompson(&self.pattern)?),
        })
    }
}

impl Lexer {
    /// `checkpoint` is called often. It may unwind, to cancel the work.
    pub fn new(rules: &RuleSet, checkpoint: &dyn Fn()) -> Result<Self, TooLarge> {
        let nfa = rules.nfa()?;
        let lexeme_ends = rules.rules.iter().map(Rule::lexeme_end);
        Ok(Self {
            subsets: subset_construction(&nfa, checkpoint)?,
            nfa,
            entries: rules.entries(),
            lexeme_ends: lexeme_ends.collect::<Result<_, _>>()?,
        })
    }

    pub fn nfa(&self) -> &Nfa {
        &self.nfa
    }

    pub fn subsets(&self) -> &Subsets {
        &self.subsets
    }

    pub fn dfa(&self) -> &Dfa {
        self.subsets.dfa()
    }

    /// The state of the DFA in which a token starts.
    pub fn start(&self, entry: Entry) -> usize {
        // A condition with no `^` rule has only the entry before the one that is asked for.
        let index = self.entries.partition_point(|&known| known <= entry) - 1;
        self.dfa().starts()[index]
    }
}

#[cfg(test)]
mod tests {
    use super::super::samples::regex;
    use super::{Entry, Lexer, RuleId, RuleSet};

    #[test]
    fn a_rule_is_active_only_in_its_conditions_and_after_its_anchor() {
        let mut rules = RuleSet::of_patterns(["a", "a", "a"].map(regex));
        rules.condition_count = 2;
        rules.rules[0].needs_line_start = true;
        rules.rules[1].conditions = vec![1];
        rules.rules[2].conditions = vec![0, 1];
        let lexer = Lexer::new(&rules, &|| {}).unwrap();

        let winner = |condition, at_line_start| {
            let entry = Entry {
                condition,
                at_line_start,
            };
            lexer.attempt(entry, b"a").matches().next().unwrap().rule
        };
        assert_eq!(winner(0, true), RuleId(0));
        assert_eq!(winner(0, false), RuleId(2));
        assert_eq!(winner(1, true), RuleId(1));
    }

    #[test]
    fn only_several_rules_get_a_new_start_state() {
        let state_count = |patterns: &[&str]| {
            let rules = RuleSet::of_patterns(patterns.iter().copied().map(regex));
            rules.nfa().unwrap().states().len()
        };
        assert_eq!(state_count(&["abb"]), 4);
        assert_eq!(state_count(&["a", "abb"]), 7);
    }
}
