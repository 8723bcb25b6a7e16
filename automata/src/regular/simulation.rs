//! Simulation of an NFA: it is in all its possible states at once (the Dragon book, algorithm 3.22).
//!
//! ```text
//! (a|b)*abb on "ab"    {0,1,2,4,7} -a-> {1,2,3,4,6,7,8} -b-> {1,2,4,5,6,7,9}
//! ```

use super::Nfa;
use super::nfa::EpsilonClosure;

impl Nfa {
    /// The length of the longest prefix of `text` that it accepts.
    pub fn longest_prefix(&self, text: &[u8]) -> Option<usize> {
        let mut closure = EpsilonClosure::new(self);
        let mut states = closure.of(&self.starts);
        let mut longest = self.any_accepts(&states).then_some(0);

        for (index, &byte) in text.iter().enumerate() {
            states = closure.of(&self.move_on(&states, byte));
            if states.is_empty() {
                break;
            }
            if self.any_accepts(&states) {
                longest = Some(index + 1);
            }
        }
        longest
    }

    pub fn accepts(&self, text: &[u8]) -> bool {
        self.longest_prefix(text) == Some(text.len())
    }
}

#[cfg(test)]
mod tests {
    use super::super::samples::{matches_by_definition, random_regex, regex, short_texts};
    use super::super::thompson;

    #[test]
    fn the_longest_prefix_is_found() {
        let nfa = thompson(&regex("(a|b)*abb")).unwrap();
        assert_eq!(nfa.longest_prefix(b"abbabbab"), Some(6));
        assert_eq!(nfa.longest_prefix(b"ab"), None);
    }

    #[test]
    fn an_nfa_accepts_the_language_of_its_expression() {
        for seed in 0..200 {
            let regex = random_regex(seed);
            let nfa = thompson(&regex).unwrap();
            for text in short_texts() {
                let expected = matches_by_definition(&regex, &text);
                assert_eq!(nfa.accepts(&text), expected, "seed {seed}, {text:?}");
            }
        }
    }
}
