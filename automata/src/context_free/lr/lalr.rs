//! LALR(1) lookaheads by DeRemer and Pennello's method (*Efficient computation of LALR(1)
//! look-ahead sets*, 1982). It works on the LR(0) automaton, and builds no LR(1) state.
//!
//! A *goto* (p, A) is a transition on a nonterminal. Follow(p, A) is what can come after it:
//!
//! - Read(p, A): what is shifted next, perhaps after some nullable nonterminals.
//! - Follow(q, B), if (p, A) *includes* (q, B): B → β A γ, β leads from q to p, and γ is nullable.
//!
//! An item of A *looks back* to each goto (p, A) from which its body leads to its state. Its
//! lookaheads are their Follow sets.
//!
//! ```text
//! S → L = R | R      I2: S → L • = R
//! L → * R | id           R → L •         looks back to (I0, R), which includes (I0, S)
//! R → L                                  So it reduces on $ only, although = is in FOLLOW(R).
//! ```

use rustc_hash::FxHashMap;

use super::automaton::State;
use super::budget::Budget;
use super::{Item, StateId, TooLarge};
use crate::context_free::digraph::{Relation, digraph};
use crate::context_free::{
    Grammar, Nonterminal, ProductionId, Sets, Symbol, Terminal, TerminalSet, Usefulness,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Goto {
    from: StateId,
    nonterminal: Nonterminal,
}

struct Lalr<'a> {
    grammar: &'a Grammar,
    sets: &'a Sets,
    usefulness: &'a Usefulness,
    gotos: Vec<Goto>,
    /// Each goto's place in `gotos`.
    numbers: FxHashMap<Goto, usize>,
}

pub(super) fn add_lookaheads(
    grammar: &Grammar,
    sets: &Sets,
    usefulness: &Usefulness,
    states: &mut [State],
    budget: &mut Budget,
) -> Result<(), TooLarge> {
    let gotos = gotos(states);
    let kernel_items: usize = states.iter().map(|state| state.kernel.len()).sum();
    budget.spend_on_sets(gotos.len() + kernel_items)?;

    let numbers = gotos.iter().copied().zip(0..).collect();
    let lalr = Lalr {
        grammar,
        sets,
        usefulness,
        gotos,
        numbers,
    };

    let mut follow = lalr.read_sets(states);
    digraph(&lalr.includes(states, budget)?, &mut follow);

    lalr.look_back(&follow, states, budget)?;
    lalr.set_reductions(&follow, states);
    Ok(())
}

fn gotos(states: &[State]) -> Vec<Goto> {
    let mut gotos = Vec::new();
    for (index, state) in states.iter().enumerate() {
        let from = StateId::new(index);
        let nonterminals = state
            .transitions
            .iter()
            .filter_map(|transition| transition.symbol.nonterminal());
        gotos.extend(nonterminals.map(|nonterminal| Goto { from, nonterminal }));
    }
    gotos
}

/// Where a symbol leads that stands after a dot in the state.
fn successor(states: &[State], state: StateId, symbol: Symbol) -> StateId {
    states[state.index()]
        .goto(symbol)
        .expect("each symbol after a dot has a transition")
}

impl Lalr<'_> {
    /// Read of each goto. It depends only on the goto's target, so it is found for each state.
    fn read_sets(&self, states: &[State]) -> Vec<TerminalSet> {
        let mut read = vec![TerminalSet::empty(self.grammar); states.len()];
        let mut reads = vec![Vec::new(); states.len()];

        for (index, state) in states.iter().enumerate() {
            if state.accepts() {
                read[index].insert(Terminal::END);
            }
            for transition in &state.transitions {
                match transition.symbol {
                    Symbol::Terminal(terminal) => read[index].insert(terminal),
                    symbol if self.sets.nullable(symbol) => {
                        reads[index].push(transition.target.index())
                    }
                    _ => {}
                }
            }
        }
        digraph(&reads, &mut read);

        let target = |goto: &Goto| successor(states, goto.from, goto.nonterminal.into());
        self.gotos
            .iter()
            .map(|goto| read[target(goto).index()].clone())
            .collect()
    }

    fn includes(&self, states: &[State], budget: &mut Budget) -> Result<Relation, TooLarge> {
        let mut includes = vec![Vec::new(); self.gotos.len()];

        for (outer, goto) in self.gotos.iter().enumerate() {
            let mut steps = 0;
            for id in self.alternatives(goto.nonterminal) {
                let body = &self.grammar.production(id).body;
                for inner in self.gotos_at_end(states, goto.from, body) {
                    includes[inner].push(outer);
                }
                steps += body.len();
            }
            budget.spend(steps)?;
        }
        Ok(includes)
    }

    /// The gotos on the path of `body` after which the rest of it is nullable.
    fn gotos_at_end(&self, states: &[State], mut from: StateId, body: &[Symbol]) -> Vec<usize> {
        let mut gotos = Vec::new();
        if let Some(Symbol::Terminal(_)) = body.last() {
            return gotos;
        }

        for &symbol in body {
            if !self.sets.nullable(symbol) {
                gotos.clear();
            }
            if let Symbol::Nonterminal(nonterminal) = symbol {
                gotos.push(self.numbers[&Goto { from, nonterminal }]);
            }
            from = successor(states, from, symbol);
        }
        gotos
    }

    /// Gives each goto's Follow set to the kernel items that look back to it.
    fn look_back(
        &self,
        follow: &[TerminalSet],
        states: &mut [State],
        budget: &mut Budget,
    ) -> Result<(), TooLarge> {
        let end = TerminalSet::of(self.grammar, Terminal::END);
        for state in states.iter_mut() {
            state.kernel_lookaheads = vec![TerminalSet::empty(self.grammar); state.kernel.len()];
        }

        states[StateId::START.index()].kernel_lookaheads[0] = end.clone();
        self.spread(&end, StateId::START, ProductionId::AUGMENTED, states);

        for (goto, follow) in self.gotos.iter().zip(follow) {
            for id in self.alternatives(goto.nonterminal) {
                self.spread(follow, goto.from, id, states);
            }
            budget.spend(1)?;
        }
        Ok(())
    }

    /// Adds the lookaheads to each item on the path that the production takes from `from`.
    fn spread(
        &self,
        lookaheads: &TerminalSet,
        mut from: StateId,
        id: ProductionId,
        states: &mut [State],
    ) {
        let mut item = Item::first(id);
        for &symbol in &self.grammar.production(id).body {
            from = successor(states, from, symbol);
            item = item.advanced();

            let state = &mut states[from.index()];
            let index = state
                .kernel_index(item)
                .expect("GOTO moves the dot of every item");
            state.kernel_lookaheads[index].union_with(lookaheads);
        }
    }

    /// An empty production has no kernel item. It looks back to a goto of its own state.
    fn set_reductions(&self, follow: &[TerminalSet], states: &mut [State]) {
        for (index, state) in states.iter_mut().enumerate() {
            for reduction in &mut state.reductions {
                let complete = Item::last(self.grammar, reduction.production);
                let goto = Goto {
                    from: StateId::new(index),
                    nonterminal: self.grammar.production(reduction.production).head,
                };

                reduction.lookaheads = match state.kernel.binary_search(&complete) {
                    Ok(index) => state.kernel_lookaheads[index].clone(),
                    Err(_) => follow[self.numbers[&goto]].clone(),
                };
            }
        }
    }

    fn alternatives(&self, head: Nonterminal) -> impl Iterator<Item = ProductionId> {
        let alternatives = self.grammar.alternatives(head).iter().copied();
        alternatives.filter(|&id| self.usefulness.is_useful(id))
    }
}

#[cfg(test)]
mod tests {
    use crate::context_free::{LrMethod, fixture};

    #[test]
    fn the_assignment_grammar_is_lalr_but_not_slr() {
        let grammar = fixture::grammar(fixture::ASSIGNMENT);
        assert_eq!(fixture::table(&grammar, LrMethod::Slr).conflicts().len(), 1);
        assert_eq!(
            fixture::table(&grammar, LrMethod::Lalr).conflicts().len(),
            0
        );
    }

    /// This is how the textbook defines LALR(1).
    #[test]
    fn the_lookaheads_are_those_of_the_merged_lr1_states() {
        for grammar in (0..500).map(fixture::random) {
            let lalr = fixture::table(&grammar, LrMethod::Lalr);
            let lr1 = fixture::table(&grammar, LrMethod::Lr1);

            for state in lalr.states() {
                let mut same_core = lr1
                    .states()
                    .filter(|&other| lr1.kernel(other) == lalr.kernel(state));
                let mut merged = lr1.items(&grammar, same_core.next().unwrap());

                for other in same_core {
                    for (sum, item) in merged.iter_mut().zip(lr1.items(&grammar, other)) {
                        sum.lookaheads
                            .as_mut()
                            .unwrap()
                            .union_with(&item.lookaheads.unwrap());
                    }
                }
                assert_eq!(lalr.items(&grammar, state), merged);
            }
        }
    }
}
