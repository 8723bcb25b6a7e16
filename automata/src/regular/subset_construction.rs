//! The subset construction: a DFA from an NFA (the Dragon book, algorithm 3.20).
//!
//! A state of the DFA is a set of states that the NFA can be in. For `(a|b)*abb`:
//!
//! ```text
//!                          a  b
//! A = {0,1,2,4,7}          B  C
//! B = {1,2,3,4,6,7,8}      B  D
//! C = {1,2,4,5,6,7}        B  C
//! D = {1,2,4,5,6,7,9}      B  E
//! E = {1,2,4,5,6,7,10}     B  C
//! ```
//!
//! A set is the ε-closure of its *kernel*, `move(T, a)`. In Thompson's NFA no move on ε leads to
//! a state of a kernel, so different kernels have different closures. Only the kernels are kept.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::limits::{Limit, MAX_DFA_STATES, MAX_STEPS, TooLarge};
use super::nfa::EpsilonClosure;
use super::{ByteClasses, Dfa, DfaState, Nfa, RuleId};

/// A DFA, and what each of its states stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subsets {
    dfa: Dfa,
    kernels: Vec<Vec<usize>>,
}

impl Subsets {
    pub fn dfa(&self) -> &Dfa {
        &self.dfa
    }

    /// The states of the NFA in which a move into `state` ends.
    pub fn kernel(&self, state: usize) -> &[usize] {
        &self.kernels[state]
    }

    /// The set that `state` stands for. `nfa` is the one that the DFA was made from.
    pub fn set(&self, nfa: &Nfa, state: usize) -> Vec<usize> {
        EpsilonClosure::new(nfa).of(&self.kernels[state])
    }
}

/// `checkpoint` is called for each state. It may unwind, to cancel the work.
pub fn subset_construction(nfa: &Nfa, checkpoint: &dyn Fn()) -> Result<Subsets, TooLarge> {
    let classes = ByteClasses::new(nfa.symbols());
    let mut builder = Builder::new(nfa, &classes);
    let starts = nfa.starts.iter().map(|&start| builder.state(vec![start]));
    let starts = starts.collect();

    // The book's unmarked states are those that have a kernel, but no row yet.
    let mut states = Vec::new();
    while states.len() < builder.kernels.len() {
        checkpoint();
        states.push(builder.row(states.len()));
        builder.check_limits()?;
    }

    Ok(Subsets {
        kernels: builder.kernels,
        dfa: Dfa {
            classes,
            states,
            starts,
        },
    })
}

struct Builder<'a> {
    nfa: &'a Nfa,
    closure: EpsilonClosure<'a>,
    class_count: usize,
    /// For each state of the NFA, the classes on which it moves.
    classes_of_move: Vec<Vec<usize>>,
    kernels: Vec<Vec<usize>>,
    state_of_kernel: FxHashMap<Vec<usize>, usize>,
    steps: usize,
}

impl<'a> Builder<'a> {
    fn new(nfa: &'a Nfa, classes: &ByteClasses) -> Self {
        let mut known = FxHashMap::default();
        let mut classes_of_move = Vec::new();
        for state in &nfa.states {
            let set = state.symbol.unwrap_or_default();
            let within = known.entry(set).or_insert_with(|| classes.within(set));
            classes_of_move.push(within.clone());
        }

        Self {
            nfa,
            closure: EpsilonClosure::new(nfa),
            class_count: classes.sets().len(),
            classes_of_move,
            kernels: Vec::new(),
            state_of_kernel: FxHashMap::default(),
            steps: 0,
        }
    }

    /// The state with this kernel, which may be a new one.
    fn state(&mut self, kernel: Vec<usize>) -> usize {
        *self
            .state_of_kernel
            .entry(kernel)
            .or_insert_with_key(|kernel| {
                self.kernels.push(kernel.clone());
                self.kernels.len() - 1
            })
    }

    fn row(&mut self, state: usize) -> DfaState {
        let mut moves = vec![Vec::new(); self.class_count];
        let mut accepts = Vec::new();
        for member in self.closure.of(&self.kernels[state]) {
            for &class in &self.classes_of_move[member] {
                moves[class].push(member + 1);
            }
            if self.nfa.states[member].is_accepting {
                accepts.extend(self.nfa.states[member].rule);
            }
            self.steps += 1 + self.classes_of_move[member].len();
        }

        let next = moves
            .into_iter()
            .map(|kernel| (!kernel.is_empty()).then(|| self.state(kernel) as u32))
            .collect();
        DfaState { next, accepts }
    }

    fn check_limits(&self) -> Result<(), TooLarge> {
        let limit = if self.kernels.len() > MAX_DFA_STATES {
            Limit::DfaStates
        } else if self.steps > MAX_STEPS {
            Limit::Steps
        } else {
            return Ok(());
        };

        let rule = self.most_varied_rule();
        Err(TooLarge { limit, rule })
    }

    /// The rule whose states are in the kernels in the most combinations.
    fn most_varied_rule(&self) -> RuleId {
        let rule_of = |state: usize| self.nfa.states[state].rule;

        let mut combinations: BTreeMap<RuleId, FxHashSet<&[usize]>> = BTreeMap::new();
        for kernel in &self.kernels {
            for part in kernel.chunk_by(|&one, &next| rule_of(one) == rule_of(next)) {
                if let Some(rule) = rule_of(part[0]) {
                    combinations.entry(rule).or_default().insert(part);
                }
            }
        }

        let most_varied = combinations.iter().max_by_key(|(_, parts)| parts.len());
        most_varied.map_or(RuleId(0), |(&rule, _)| rule)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::samples::{random_regex, regex, repeat, short_texts, winner};
    use super::super::{Lexer, Regex, RuleSet, thompson};
    use super::{Limit, RuleId, subset_construction};

    #[test]
    fn the_states_are_those_of_the_dragon_book() {
        let nfa = thompson(&regex("(a|b)*abb")).unwrap();
        let subsets = subset_construction(&nfa, &|| {}).unwrap();

        let mut text = String::new();
        for state in 0..subsets.dfa().states().len() {
            let set = subsets.set(&nfa, state);
            text += &format!("{state} = {set:?} {:?}\n", subsets.dfa().edges(state));
        }

        expect![[r#"
            0 = [0, 1, 2, 4, 7] [(1, a), (2, b)]
            1 = [1, 2, 3, 4, 6, 7, 8] [(1, a), (3, b)]
            2 = [1, 2, 4, 5, 6, 7] [(1, a), (2, b)]
            3 = [1, 2, 4, 5, 6, 7, 9] [(1, a), (4, b)]
            4 = [1, 2, 4, 5, 6, 7, 10] [(1, a), (2, b)]
        "#]]
        .assert_eq(&text);
    }

    #[test]
    fn a_dfa_accepts_what_its_nfa_does_and_no_set_is_there_twice() {
        for seed in 0..200 {
            let nfa = thompson(&random_regex(seed)).unwrap();
            let subsets = subset_construction(&nfa, &|| {}).unwrap();
            for text in short_texts() {
                let accepts = winner(subsets.dfa(), &text).is_some();
                assert_eq!(accepts, nfa.accepts(&text), "seed {seed}, {text:?}");
            }

            let states = 0..subsets.dfa().states().len();
            let mut sets: Vec<_> = states.map(|state| subsets.set(&nfa, state)).collect();
            sets.sort();
            assert!(
                sets.windows(2).all(|pair| pair[0] != pair[1]),
                "seed {seed}"
            );
        }
    }

    #[test]
    fn an_explosion_is_blamed_on_its_rule() {
        let explosive = Regex::Concatenation(vec![regex("(a|b)*a"), repeat(regex("a|b"), 30)]);
        let rules = RuleSet::of_patterns([regex("ab*"), explosive, regex("(a|b)+")]);

        let too_large = Lexer::new(&rules, &|| {}).unwrap_err();
        assert_eq!(too_large.limit, Limit::DfaStates);
        assert_eq!(too_large.rule, RuleId(1));
    }

    #[test]
    fn the_checkpoint_can_cancel_the_work() {
        let nfa = thompson(&regex("ab")).unwrap();
        let cancel = || std::panic::resume_unwind(Box::new("cancelled"));
        assert!(std::panic::catch_unwind(|| subset_construction(&nfa, &cancel)).is_err());
    }
}
