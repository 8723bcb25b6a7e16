//! The canonical collection of LR(0) item sets (Dragon book, figure 4.33).
//!
//! GOTO(I, X) moves the dot over X in each item of I that allows it. Those items are the kernel
//! of a state, and equal kernels are the same state.
//!
//! ```text
//! I0: S' → • S         on S:  I1: S' → S •
//!     S  → • ( S )     on (:  I2: S  → ( • S )      which goes to itself on (, and to I3 on x
//!     S  → • x         on x:  I3: S  → x •
//! ```
//!
//! States are numbered breadth first, and a state's symbols are tried in the order of its items.
//! That gives the numbers in the book's figures.

use rustc_hash::FxHashMap;

use super::automaton::{Reduction, State};
use super::budget::Budget;
use super::closure::closure;
use super::{Item, StateId, TooLarge, Transition};
use crate::context_free::{Grammar, Symbol, TerminalSet, Usefulness};

struct Collection<'a> {
    grammar: &'a Grammar,
    states: Vec<State>,
    by_kernel: FxHashMap<Vec<Item>, StateId>,
    /// For each symbol, the kernel of GOTO from the state in hand. They are reused for every state.
    next_kernels: Vec<Vec<Item>>,
}

/// The reductions have no lookaheads yet.
pub(super) fn automaton(
    grammar: &Grammar,
    usefulness: &Usefulness,
    budget: &mut Budget,
) -> Result<Vec<State>, TooLarge> {
    let mut collection = Collection {
        grammar,
        states: vec![State {
            kernel: vec![Item::START],
            ..State::default()
        }],
        by_kernel: FxHashMap::default(),
        next_kernels: vec![Vec::new(); grammar.symbol_count()],
    };

    let mut next = 0;
    while let Some(state) = collection.states.get(next) {
        let items = closure(grammar, usefulness, &state.kernel);
        collection.states[next].transitions = collection.transitions(&items);
        collection.states[next].reductions = reductions(grammar, &items);

        budget.spend(items.len())?;
        budget.spend_on_sets(1 + collection.states[next].reductions.len())?;
        budget.allow_states(collection.states.len())?;
        next += 1;
    }
    Ok(collection.states)
}

/// An LR(0) parser does not look ahead, so it reduces on every terminal that can occur.
pub(super) fn add_lookaheads(grammar: &Grammar, usefulness: &Usefulness, states: &mut [State]) {
    let mut every_terminal = TerminalSet::empty(grammar);
    for terminal in grammar
        .terminals()
        .filter(|&terminal| usefulness.is_reachable(terminal))
    {
        every_terminal.insert(terminal);
    }

    for reduction in states.iter_mut().flat_map(|state| &mut state.reductions) {
        reduction.lookaheads = every_terminal.clone();
    }
}

impl Collection<'_> {
    fn transitions(&mut self, items: &[Item]) -> Vec<Transition> {
        let mut symbols = Vec::new();
        for item in items {
            if let Some(symbol) = item.next_symbol(self.grammar) {
                let kernel = &mut self.next_kernels[self.grammar.symbol_index(symbol)];
                if kernel.is_empty() {
                    symbols.push(symbol);
                }
                kernel.push(item.advanced());
            }
        }

        let transition = |symbol| Transition {
            symbol,
            target: self.goto(symbol),
        };
        let mut transitions: Vec<_> = symbols.into_iter().map(transition).collect();
        transitions.sort_by_key(|transition| transition.symbol);
        transitions
    }

    /// The state whose kernel has been gathered for `symbol`. It is added if it is new.
    fn goto(&mut self, symbol: Symbol) -> StateId {
        let kernel = &mut self.next_kernels[self.grammar.symbol_index(symbol)];
        kernel.sort_unstable();

        let target = self.by_kernel.get(kernel).copied().unwrap_or_else(|| {
            let id = StateId::new(self.states.len());
            self.states.push(State {
                kernel: kernel.clone(),
                ..State::default()
            });
            self.by_kernel.insert(kernel.clone(), id);
            id
        });

        kernel.clear();
        target
    }
}

fn reductions(grammar: &Grammar, items: &[Item]) -> Vec<Reduction> {
    let is_complete = |&&item: &&Item| item.next_symbol(grammar).is_none() && item != Item::ACCEPT;
    let reduction = |item: &Item| Reduction {
        production: item.production,
        lookaheads: TerminalSet::default(),
    };

    let mut reductions: Vec<_> = items.iter().filter(is_complete).map(reduction).collect();
    reductions.sort_by_key(|reduction| reduction.production);
    reductions
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::context_free::{LrMethod, fixture};

    #[test]
    fn the_expression_grammar_has_the_states_of_figure_4_31() {
        let grammar = fixture::grammar(fixture::EXPRESSION);
        let table = fixture::table(&grammar, LrMethod::Lr0);

        let mut text = String::new();
        for state in table.states() {
            let kernel: Vec<_> = table
                .kernel(state)
                .iter()
                .map(|item| item.spell(&grammar))
                .collect();
            text += &format!("I{}: {}\n", state.index(), kernel.join(", "));
        }

        expect![[r#"
            I0: E' → • E
            I1: E' → E •, E → E • + T
            I2: E → T •, T → T • * F
            I3: T → F •
            I4: F → ( • E )
            I5: F → id •
            I6: E → E + • T
            I7: T → T * • F
            I8: E → E • + T, F → ( E • )
            I9: E → E + T •, T → T • * F
            I10: T → T * F •
            I11: F → ( E ) •
        "#]]
        .assert_eq(&text);
    }

    #[test]
    fn useless_productions_give_no_states() {
        let grammar = fixture::grammar("S → a | b U; U → U c; V → d");
        assert_eq!(fixture::table(&grammar, LrMethod::Lr0).state_count(), 3);
    }
}
