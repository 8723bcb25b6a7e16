//! Regular expressions, finite automata and scanning.
//!
//! ```text
//! Regex --thompson--> Nfa --subset_construction--> Dfa --hopcroft--> the minimal Dfa
//! ```
//!
//! A [`Lexer`] is the same construction for a list of [`Rule`]s. It finds the longest match in a
//! text, and the rules that can never match. The alphabet is the 256 bytes, as in flex.
//!
//! "The Dragon book" is Aho, Lam, Sethi and Ullman, *Compilers*, second edition, chapter 3.

mod byte_classes;
mod byte_set;
mod dfa;
mod hidden_rules;
mod hopcroft;
mod lexer;
mod limits;
mod longest_match;
mod nfa;
mod partition;
mod regex;
#[cfg(test)]
mod samples;
mod shortest_matches;
mod simulation;
mod subset_construction;
mod thompson;

pub use self::byte_classes::ByteClasses;
pub use self::byte_set::{ByteSet, escape};
pub use self::dfa::{Dfa, DfaState};
pub use self::hidden_rules::{HiddenRule, hidden_rules};
pub use self::hopcroft::{Minimisation, Split, minimise};
pub use self::lexer::{Entry, Lexer, Rule, RuleSet, TrailingContext};
pub use self::limits::{Limit, MAX_DFA_STATES, MAX_NFA_STATES, TooLarge};
pub use self::longest_match::{Attempt, Match};
pub use self::nfa::{Nfa, NfaState};
pub use self::regex::Regex;
pub use self::shortest_matches::shortest_matches;
pub use self::subset_construction::{Subsets, subset_construction};
pub use self::thompson::thompson;

/// The place of a rule in its list. Of two rules that match the same text, the earlier one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleId(pub usize);
