//! Hopcroft's algorithm: the DFA with the fewest states (Hopcroft, 1971).
//!
//! At first, two states are in one group if the same rule wins in them, or none does. A group is
//! split when a byte takes only some of its states into another group, the *splitter*. For
//! `(a|b)*abb`:
//!
//! ```text
//! round 0   {A,B,C,D} {E}
//! round 1   {A,B,C} {D} {E}       on b, only D moves into {E}
//! round 2   {A,C} {B} {D} {E}     on b, only B moves into {D}
//! ```
//!
//! Of the two halves of a group, only the smaller one needs to be a splitter. That makes the time
//! O(n log n). Here a round takes all the splitters that the round before it made, so its partition
//! is also that of the Dragon book's algorithm 3.39.

use super::partition::{Halves, Partition};
use super::{Dfa, DfaState};

/// The minimal DFA, and how it was found. Each list of states is in increasing order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Minimisation {
    dfa: Dfa,
    /// For each state of the minimal DFA, the old states that it stands for.
    merged: Vec<Vec<usize>>,
    /// For each old state, its group at the end.
    group_of: Vec<usize>,
    /// For each group. The groups of round 0 have none.
    origins: Vec<Option<Split>>,
}

/// How a group came to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Split {
    pub round: usize,
    /// The class of bytes that told the two halves apart.
    pub class: usize,
    /// An old state of each half.
    pub states: [usize; 2],
    parent: usize,
}

/// `checkpoint` is called for each splitter. It may unwind, to cancel the work.
pub fn minimise(dfa: &Dfa, checkpoint: &dyn Fn()) -> Minimisation {
    let mut refiner = Refiner::new(dfa);

    // With no dead state, a move may lead nowhere. So every first group must be a splitter.
    let mut splitters = 0..refiner.partition.group_count();
    let mut round = 1;
    while !splitters.is_empty() {
        let members = |group| refiner.partition.members(group).to_vec();
        for splitter in splitters.clone().map(members).collect::<Vec<_>>() {
            checkpoint();
            refiner.split_by(&splitter, round);
        }

        splitters = splitters.end..refiner.partition.group_count();
        round += 1;
    }
    refiner.merge_groups()
}

#[derive(Clone, Copy)]
struct Incoming {
    class: usize,
    from: usize,
}

struct Refiner<'a> {
    dfa: &'a Dfa,
    /// For each state, the moves into it.
    incoming: Vec<Vec<Incoming>>,
    /// For each state, whether it can reach an accepting one. Only an empty set of bytes in a
    /// pattern makes a state that cannot. A move into such a state counts as no move.
    is_live: Vec<bool>,
    partition: Partition,
    origins: Vec<Option<Split>>,
}

impl<'a> Refiner<'a> {
    fn new(dfa: &'a Dfa) -> Self {
        let mut incoming = vec![Vec::new(); dfa.states.len()];
        for (from, state) in dfa.states.iter().enumerate() {
            for (class, to) in state.moves() {
                incoming[to].push(Incoming { class, from });
            }
        }

        let partition = Partition::by_key(dfa.states.len(), |state| dfa.states[state].winner());
        Self {
            dfa,
            is_live: live_states(dfa, &incoming),
            incoming,
            origins: vec![None; partition.group_count()],
            partition,
        }
    }

    fn split_by(&mut self, splitter: &[usize], round: usize) {
        let live = splitter.iter().filter(|&&state| self.is_live[state]);
        let mut moves: Vec<_> = live.flat_map(|&state| &self.incoming[state]).collect();
        moves.sort_by_key(|incoming| incoming.class);

        for on_one_class in moves.chunk_by(|one, next| one.class == next.class) {
            for incoming in on_one_class {
                self.partition.mark(incoming.from);
            }

            for Halves { old, new } in self.partition.split() {
                self.origins.push(Some(Split {
                    round,
                    class: on_one_class[0].class,
                    states: [old, new].map(|group| self.partition.members(group)[0]),
                    parent: old,
                }));
            }
        }
    }

    /// Makes one state of each group, in the order of their first members.
    fn merge_groups(self) -> Minimisation {
        let states = 0..self.dfa.states.len();
        let group_of: Vec<_> = states.map(|state| self.partition.group_of(state)).collect();

        let mut merged = groups_in_order(&group_of);
        let has_start = |group: &[usize]| group.iter().any(|state| self.dfa.starts.contains(state));
        merged.retain(|group| self.is_live[group[0]] || has_start(group));

        let mut new_state = vec![0; group_of.len()];
        for (number, group) in merged.iter().enumerate() {
            for &state in group {
                new_state[state] = number;
            }
        }

        let rows = merged.iter().map(|group| self.row(group[0], &new_state));
        let starts = self.dfa.starts.iter().map(|&start| new_state[start]);
        Minimisation {
            dfa: Dfa {
                classes: self.dfa.classes.clone(),
                states: rows.collect(),
                starts: starts.collect(),
            },
            merged,
            group_of,
            origins: self.origins,
        }
    }

    /// The row of the old state `representative`, with the new numbers in it.
    fn row(&self, representative: usize, new_state: &[usize]) -> DfaState {
        let old = &self.dfa.states[representative];
        let next = |class| {
            let target = old.next(class).filter(|&target| self.is_live[target])?;
            Some(new_state[target] as u32)
        };

        DfaState {
            next: (0..old.next.len()).map(next).collect(),
            accepts: old.winner().into_iter().collect(),
        }
    }
}

fn live_states(dfa: &Dfa, incoming: &[Vec<Incoming>]) -> Vec<bool> {
    let mut is_live = vec![false; dfa.states.len()];
    let mut stack: Vec<_> = (0..dfa.states.len()).collect();
    stack.retain(|&state| dfa.states[state].winner().is_some());

    while let Some(state) = stack.pop() {
        if !is_live[state] {
            is_live[state] = true;
            stack.extend(incoming[state].iter().map(|incoming| incoming.from));
        }
    }
    is_live
}

/// The members of each group. The groups are in the order of their first members.
fn groups_in_order(group_of: &[usize]) -> Vec<Vec<usize>> {
    let mut groups = vec![Vec::new(); group_of.len()];
    for (state, &group) in group_of.iter().enumerate() {
        groups[group].push(state);
    }

    groups.retain(|group| !group.is_empty());
    groups.sort();
    groups
}

impl Minimisation {
    pub fn dfa(&self) -> &Dfa {
        &self.dfa
    }

    /// The old states that a state of the minimal DFA stands for.
    pub fn merged(&self, state: usize) -> &[usize] {
        &self.merged[state]
    }

    /// In the order of their rounds.
    pub fn splits(&self) -> impl Iterator<Item = &Split> {
        self.origins.iter().flatten()
    }

    /// The last round that split a group, or 0.
    pub fn last_round(&self) -> usize {
        self.splits().last().map_or(0, |split| split.round)
    }

    /// The groups of old states after `round`.
    pub fn partition(&self, round: usize) -> Vec<Vec<usize>> {
        let ancestor = |mut group: usize| {
            while let Some(split) = self.origins[group].filter(|split| split.round > round) {
                group = split.parent;
            }
            group
        };

        let group_of: Vec<_> = self.group_of.iter().copied().map(ancestor).collect();
        groups_in_order(&group_of)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::samples::{random_regex, regex, short_texts, winner};
    use super::super::{ByteSet, Lexer, Regex, RuleSet};
    use super::{Dfa, groups_in_order, minimise};

    fn dfa(patterns: impl IntoIterator<Item = Regex>) -> Dfa {
        let lexer = Lexer::new(&RuleSet::of_patterns(patterns), &|| {}).unwrap();
        lexer.dfa().clone()
    }

    #[test]
    fn the_rounds_are_those_of_the_dragon_book() {
        let minimal = minimise(&dfa([regex("(a|b)*abb")]), &|| {});

        let rounds = 0..=minimal.last_round();
        let lines = rounds.map(|round| format!("{:?}\n", minimal.partition(round)));
        expect![[r#"
            [[0, 1, 2, 3], [4]]
            [[0, 1, 2], [3], [4]]
            [[0, 2], [1], [3], [4]]
        "#]]
        .assert_eq(&lines.collect::<String>());
    }

    #[test]
    fn a_state_that_cannot_accept_is_left_out() {
        let dead_end = Regex::Concatenation(vec![regex("bb"), Regex::Set(ByteSet::EMPTY)]);
        let minimal = minimise(&dfa([Regex::Union(vec![regex("a"), dead_end])]), &|| {});
        assert_eq!(minimal.dfa().states().len(), 2);
    }

    #[test]
    fn each_round_is_that_of_the_plain_algorithm_and_the_winners_stay() {
        for seed in 0..200 {
            let dfa = dfa([random_regex(seed), random_regex(seed + 1000)]);
            let minimal = minimise(&dfa, &|| {});

            let mut group_of = numbered(dfa.states().iter().map(|state| state.winner()).collect());
            for round in 0..minimal.last_round() + 2 {
                let expected = groups_in_order(&group_of);
                assert_eq!(minimal.partition(round), expected, "seed {seed}");
                group_of = plain_round(&dfa, &group_of);
            }

            for text in short_texts() {
                let expected = winner(&dfa, &text);
                assert_eq!(winner(minimal.dfa(), &text), expected, "seed {seed}");
            }
        }
    }

    /// Two states stay together if each of their moves leads to the same group.
    fn plain_round(dfa: &Dfa, group_of: &[usize]) -> Vec<usize> {
        let signature = |state: usize| {
            let moves = dfa.states()[state].moves();
            let moves: Vec<_> = moves.map(|(class, to)| (class, group_of[to])).collect();
            (group_of[state], moves)
        };
        numbered((0..group_of.len()).map(signature).collect())
    }

    /// Equal keys get equal numbers.
    fn numbered<Key: PartialEq>(keys: Vec<Key>) -> Vec<usize> {
        let first_place = |key| keys.iter().position(|other| other == key).unwrap();
        keys.iter().map(first_place).collect()
    }
}
