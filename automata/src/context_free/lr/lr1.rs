//! The canonical collection of LR(1) item sets (Knuth; Dragon book, algorithm 4.53).
//!
//! An LR(1) state is an LR(0) state, its *core*, with a set of lookaheads for each kernel item.
//! Two states with the same core stay apart if their lookaheads differ:
//!
//! ```text
//! S → C C          I4: C → d •    c d      the first C
//! C → c C | d      I7: C → d •    $        the second C
//! ```

use rustc_hash::FxHashMap;

use super::automaton::{Reduction, State};
use super::budget::Budget;
use super::closure::{Propagation, closure};
use super::{Item, StateId, TooLarge, Transition};
use crate::context_free::{Grammar, Sets, Symbol, Terminal, TerminalSet, Usefulness};

/// What the states of one core have in common.
struct Core {
    item_count: usize,
    propagation: Propagation,
    /// In the order of the items.
    exits: Vec<Exit>,
}

/// A transition of a core.
struct Exit {
    symbol: Symbol,
    core: StateId,
    /// For each kernel item of the target, the slot from which it takes its lookaheads.
    slots: Vec<usize>,
}

/// What tells states apart. Equal sets have equal numbers, so a key is quick to hash.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    core: StateId,
    set_numbers: Vec<usize>,
}

struct Collection<'a> {
    lr0: &'a [State],
    states: Vec<State>,
    core_of: Vec<StateId>,
    by_key: FxHashMap<Key, StateId>,
    set_numbers: FxHashMap<TerminalSet, usize>,
}

pub(super) fn automaton(
    grammar: &Grammar,
    sets: &Sets,
    usefulness: &Usefulness,
    lr0: &[State],
    budget: &mut Budget,
) -> Result<Vec<State>, TooLarge> {
    let mut cores = FxHashMap::default();
    let mut collection = Collection::new(grammar, lr0);

    let mut next = 0;
    while let Some(&id) = collection.core_of.get(next) {
        let core = cores
            .entry(id)
            .or_insert_with(|| Core::new(grammar, sets, usefulness, lr0, id));
        let slots = core
            .propagation
            .lookaheads(&collection.states[next].kernel_lookaheads);
        collection.states[next].transitions = collection.transitions(core, &slots);
        collection.states[next].reductions = core.reductions(grammar, &lr0[id.index()], &slots);

        budget.spend(core.item_count)?;
        budget.spend_on_sets(slots.len())?;
        budget.allow_states(collection.states.len())?;
        next += 1;
    }
    Ok(collection.states)
}

impl Core {
    fn new(
        grammar: &Grammar,
        sets: &Sets,
        usefulness: &Usefulness,
        lr0: &[State],
        id: StateId,
    ) -> Core {
        let state = &lr0[id.index()];
        let items = closure(grammar, usefulness, &state.kernel);
        let propagation = Propagation::new(grammar, sets, &items);

        let mut exits = Vec::new();
        let mut untried: FxHashMap<Symbol, StateId> = state
            .transitions
            .iter()
            .map(|transition| (transition.symbol, transition.target))
            .collect();

        for symbol in items.iter().filter_map(|item| item.next_symbol(grammar)) {
            if let Some(core) = untried.remove(&symbol) {
                let kernel = lr0[core.index()].kernel.iter();
                let slots = kernel
                    .map(|item| propagation.slot(grammar, item.retreated()))
                    .collect();
                exits.push(Exit {
                    symbol,
                    core,
                    slots,
                });
            }
        }

        Core {
            item_count: items.len(),
            propagation,
            exits,
        }
    }

    fn reductions(
        &self,
        grammar: &Grammar,
        state: &State,
        slots: &[TerminalSet],
    ) -> Vec<Reduction> {
        let with_lookaheads = |&Reduction { production, .. }: &Reduction| {
            let slot = self
                .propagation
                .slot(grammar, Item::last(grammar, production));
            Reduction {
                production,
                lookaheads: slots[slot].clone(),
            }
        };
        state.reductions.iter().map(with_lookaheads).collect()
    }
}

impl<'a> Collection<'a> {
    fn new(grammar: &Grammar, lr0: &'a [State]) -> Self {
        let start = State {
            kernel: vec![Item::START],
            kernel_lookaheads: vec![TerminalSet::of(grammar, Terminal::END)],
            ..State::default()
        };

        Collection {
            lr0,
            states: vec![start],
            core_of: vec![StateId::START],
            by_key: FxHashMap::default(),
            set_numbers: FxHashMap::default(),
        }
    }

    fn transitions(&mut self, core: &Core, slots: &[TerminalSet]) -> Vec<Transition> {
        let numbers: Vec<usize> = slots.iter().map(|set| self.number(set)).collect();
        let mut key = Key {
            core: StateId::START,
            set_numbers: Vec::new(),
        };

        let mut transitions = Vec::with_capacity(core.exits.len());
        for exit in &core.exits {
            key.core = exit.core;
            key.set_numbers.clear();
            key.set_numbers
                .extend(exit.slots.iter().map(|&slot| numbers[slot]));

            let known = self.by_key.get(&key).copied();
            let target = known.unwrap_or_else(|| self.add_state(key.clone(), exit, slots));
            transitions.push(Transition {
                symbol: exit.symbol,
                target,
            });
        }

        transitions.sort_by_key(|transition| transition.symbol);
        transitions
    }

    fn add_state(&mut self, key: Key, exit: &Exit, slots: &[TerminalSet]) -> StateId {
        let id = StateId::new(self.states.len());
        self.by_key.insert(key, id);
        self.core_of.push(exit.core);

        self.states.push(State {
            kernel: self.lr0[exit.core.index()].kernel.clone(),
            kernel_lookaheads: exit.slots.iter().map(|&slot| slots[slot].clone()).collect(),
            ..State::default()
        });
        id
    }

    fn number(&mut self, set: &TerminalSet) -> usize {
        if let Some(&number) = self.set_numbers.get(set) {
            return number;
        }

        let number = self.set_numbers.len();
        self.set_numbers.insert(set.clone(), number);
        number
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::context_free::{LrMethod, fixture};

    #[test]
    fn the_example_has_the_states_of_figure_4_41() {
        let grammar = fixture::grammar("S → C C; C → c C | d");
        let table = fixture::table(&grammar, LrMethod::Lr1);

        let mut text = String::new();
        for state in table.states() {
            let first = table.items(&grammar, state).remove(0);
            let lookaheads = first.lookaheads.unwrap().spell(&grammar);
            text += &format!(
                "I{}: {} {lookaheads}\n",
                state.index(),
                first.item.spell(&grammar)
            );
        }

        expect![[r#"
            I0: S' → • S { $ }
            I1: S' → S • { $ }
            I2: S → C • C { $ }
            I3: C → c • C { c, d }
            I4: C → d • { c, d }
            I5: S → C C • { $ }
            I6: C → c • C { $ }
            I7: C → d • { $ }
            I8: C → c C • { c, d }
            I9: C → c C • { $ }
        "#]]
        .assert_eq(&text);
    }

    #[test]
    fn it_keeps_apart_the_states_that_lalr_merges() {
        let grammar = fixture::grammar(fixture::MERGED);
        assert_eq!(
            fixture::table(&grammar, LrMethod::Lalr)
                .conflict_counts()
                .reduce_reduce,
            2
        );
        assert_eq!(
            fixture::table(&grammar, LrMethod::Lr1)
                .conflict_counts()
                .reduce_reduce,
            0
        );
    }
}
