//! The longest match: how a scanner finds its next token (the Dragon book, section 3.8.3).
//!
//! The DFA reads until it has no move. Then the scanner *rolls back* to the last accepting state.
//! With the rules `a`, `abb` and `c`:
//!
//! ```text
//! text      a   b   c
//! states  A   B   D       no move on c; D does not accept
//!             ^           so it rolls back to B, and the token is "a"
//! ```

use super::lexer::LexemeEnd;
use super::{Entry, Lexer, RuleId};

/// One run of the DFA, from the start of a token until it has no move.
pub struct Attempt<'a> {
    lexer: &'a Lexer,
    text: &'a [u8],
    /// The start state, and the state after each byte that was read.
    path: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    pub rule: RuleId,
    /// The length of the text that it matches, with the trailing context.
    pub length: usize,
    /// The length of the lexeme, which is without the trailing context.
    pub lexeme_length: usize,
}

impl Lexer {
    /// Runs the DFA on the start of `text`.
    pub fn attempt<'a>(&'a self, entry: Entry, text: &'a [u8]) -> Attempt<'a> {
        let mut state = self.start(entry);
        let mut path = vec![state];
        for &byte in text {
            let Some(next) = self.dfa().step(state, byte) else {
                break;
            };
            state = next;
            path.push(state);
        }

        Attempt {
            lexer: self,
            text,
            path,
        }
    }
}

impl Attempt<'_> {
    /// The start state, and the state after each byte that was read.
    pub fn path(&self) -> &[usize] {
        &self.path
    }

    /// How many bytes the DFA read before it had no move.
    pub fn bytes_read(&self) -> usize {
        self.path.len() - 1
    }

    /// Every match of at least one byte, with the best one first: the longest, by the first rule.
    pub fn matches(&self) -> impl Iterator<Item = Match> {
        (1..self.path.len()).rev().flat_map(move |length| {
            let state = &self.lexer.dfa().states()[self.path[length]];
            state.accepts.iter().map(move |&rule| Match {
                rule,
                length,
                lexeme_length: self.lexeme_length(rule, length),
            })
        })
    }

    fn lexeme_length(&self, rule: RuleId, length: usize) -> usize {
        match &self.lexer.lexeme_ends[rule.0] {
            LexemeEnd::AfterBytes(count) => *count,
            LexemeEnd::BeforeLastBytes(count) => length - count,
            LexemeEnd::AfterLongestMatchOf(nfa) => nfa
                .longest_prefix(&self.text[..length])
                .expect("a match starts with a match of the rule's own pattern"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::samples::regex;
    use super::super::{RuleSet, TrailingContext};
    use super::{Entry, Lexer};

    const ANYWHERE: Entry = Entry {
        condition: 0,
        at_line_start: false,
    };

    /// The rule and the length of each match.
    fn matches(lexer: &Lexer, text: &[u8]) -> Vec<(usize, usize)> {
        let attempt = lexer.attempt(ANYWHERE, text);
        let matches = attempt.matches();
        matches
            .map(|found| (found.rule.0, found.lexeme_length))
            .collect()
    }

    #[test]
    fn the_longest_match_wins_and_then_the_first_rule() {
        let rules = RuleSet::of_patterns(["a", "abb", "a*b+"].map(regex));
        let lexer = Lexer::new(&rules, &|| {}).unwrap();
        assert_eq!(matches(&lexer, b"abba"), [(1, 3), (2, 3), (2, 2), (0, 1)]);
    }

    #[test]
    fn the_scanner_rolls_back_to_the_last_accepting_state() {
        let rules = RuleSet::of_patterns(["a", "abb", "c"].map(regex));
        let lexer = Lexer::new(&rules, &|| {}).unwrap();

        assert_eq!(lexer.attempt(ANYWHERE, b"abc").bytes_read(), 2);
        assert_eq!(matches(&lexer, b"abc"), [(0, 1)]);
    }

    #[test]
    fn trailing_context_is_matched_but_not_consumed() {
        for (pattern, context, length) in [("aa", "a*b+", 2), ("a+", "ab", 2), ("a+", "b+", 3)] {
            let mut rules = RuleSet::of_patterns([regex(pattern)]);
            rules.rules[0].trailing = Some(TrailingContext {
                pattern: regex(context),
                always_searches: false,
            });

            let lexer = Lexer::new(&rules, &|| {}).unwrap();
            assert_eq!(matches(&lexer, b"aaab"), [(0, length)]);
        }
    }
}
