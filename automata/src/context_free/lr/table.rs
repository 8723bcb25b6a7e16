//! An LR automaton with its ACTION and GOTO tables.
//!
//! ```text
//! 1  S → ( S )      state    (     )     x     $        S
//! 2  S → x          0        s2          s3             1
//!                   1                          acc
//!                   2        s2          s3             4
//!                   3              r2          r2
//!                   4              s5
//!                   5              r1          r1
//! ```
//!
//! As in bison, useless productions are left out first. As in the textbook, there is no state after
//! the end marker, and no default reduction.

use super::automaton::State;
use super::budget::Budget;
use super::closure::{Propagation, closure};
use super::row::Row;
use super::{
    Action, Conflict, ConflictCounts, Item, LrItem, LrMethod, Settled, StateId, TooLarge,
    Transition, lalr, lr0, lr1, precedence, slr,
};
use crate::context_free::{Grammar, ProductionId, Sets, Symbol, Terminal, TerminalSet, Usefulness};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LrTable {
    method: LrMethod,
    usefulness: Usefulness,
    /// Of the useful productions.
    sets: Sets,
    states: Vec<State>,
    rows: Vec<Row>,
    settled: Vec<Settled>,
    /// For each state, the length of the shortest path to it that precedence has left.
    depths: Vec<Option<usize>>,
    conflicts: Vec<Conflict>,
    unreachable_conflicts: Vec<Conflict>,
}

impl LrTable {
    /// `checkpoint` is called often, and may unwind to cancel the work.
    pub fn new(
        grammar: &Grammar,
        method: LrMethod,
        checkpoint: &dyn Fn(),
    ) -> Result<LrTable, TooLarge> {
        let mut budget = Budget::new(grammar, method, checkpoint);
        let usefulness = Usefulness::new(grammar);
        let useful: Vec<_> = grammar
            .productions()
            .filter(|&id| usefulness.is_useful(id))
            .collect();
        let sets = Sets::of_productions(grammar, &useful);

        let mut states = lr0::automaton(grammar, &usefulness, &mut budget)?;
        match method {
            LrMethod::Lr0 => lr0::add_lookaheads(grammar, &usefulness, &mut states),
            LrMethod::Slr => slr::add_lookaheads(grammar, &sets, &mut states),
            LrMethod::Lalr => {
                lalr::add_lookaheads(grammar, &sets, &usefulness, &mut states, &mut budget)?
            }
            LrMethod::Lr1 => {
                states = lr1::automaton(grammar, &sets, &usefulness, &states, &mut budget)?
            }
        }

        let mut table = LrTable {
            method,
            usefulness,
            sets,
            states,
            rows: Vec::new(),
            settled: Vec::new(),
            depths: Vec::new(),
            conflicts: Vec::new(),
            unreachable_conflicts: Vec::new(),
        };
        table.fill_rows(grammar, &mut budget)?;
        table.depths = table.find_depths();

        let conflicts = table.find_conflicts(grammar, &mut budget)?.into_iter();
        (table.conflicts, table.unreachable_conflicts) =
            conflicts.partition(|conflict| table.is_reachable(conflict.state));
        Ok(table)
    }

    pub fn method(&self) -> LrMethod {
        self.method
    }

    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    pub fn states(&self) -> impl Iterator<Item = StateId> + use<> {
        (0..self.state_count()).map(StateId::new)
    }

    pub fn kernel(&self, state: StateId) -> &[Item] {
        &self.states[state.index()].kernel
    }

    /// The kernel, and then the items that the closure adds.
    pub fn closure(&self, grammar: &Grammar, state: StateId) -> Vec<Item> {
        closure(grammar, &self.usefulness, self.kernel(state))
    }

    /// The closure, with lookaheads if the method has them.
    pub fn items(&self, grammar: &Grammar, state: StateId) -> Vec<LrItem> {
        let items = self.closure(grammar, state);
        let of_kernel = &self.states[state.index()].kernel_lookaheads;
        if of_kernel.is_empty() {
            return items
                .into_iter()
                .map(|item| LrItem {
                    item,
                    lookaheads: None,
                })
                .collect();
        }

        let propagation = Propagation::new(grammar, &self.sets, &items);
        let slots = propagation.lookaheads(of_kernel);
        let with_lookaheads = |item| LrItem {
            item,
            lookaheads: Some(slots[propagation.slot(grammar, item)].clone()),
        };
        items.into_iter().map(with_lookaheads).collect()
    }

    /// The automaton's edges, with the shifts that precedence has removed from ACTION.
    pub fn transitions(&self, state: StateId) -> &[Transition] {
        &self.states[state.index()].transitions
    }

    pub fn goto(&self, state: StateId, symbol: impl Into<Symbol>) -> Option<StateId> {
        self.states[state.index()].goto(symbol.into())
    }

    /// A cell of ACTION. In a conflict, the first action is the one that yacc takes.
    pub fn actions(&self, state: StateId, lookahead: Terminal) -> Vec<Action> {
        self.rows[state.index()].actions(&self.states[state.index()], lookahead)
    }

    /// The terminals that are no syntax error in this state.
    pub fn expected(&self, state: StateId) -> TerminalSet {
        self.rows[state.index()].expected()
    }

    /// False if precedence has removed every way to the state.
    pub fn is_reachable(&self, state: StateId) -> bool {
        self.depth(state).is_some()
    }

    /// In the order of the states. As in bison, a state that cannot be reached has none.
    pub fn conflicts(&self) -> &[Conflict] {
        &self.conflicts
    }

    /// The others, which bison counts too with `lr.keep-unreachable-state`. They have no examples.
    pub fn unreachable_conflicts(&self) -> &[Conflict] {
        &self.unreachable_conflicts
    }

    pub fn conflict_counts(&self) -> ConflictCounts {
        ConflictCounts::of(&self.conflicts)
    }

    /// In the order of the states.
    pub fn settled(&self) -> &[Settled] {
        &self.settled
    }

    /// The useful productions that lose all their conflicts, so that the parser never uses them.
    pub fn never_reduced(&self, grammar: &Grammar) -> Vec<ProductionId> {
        let mut is_reduced = vec![false; grammar.production_count()];

        for state in self.states().filter(|&state| self.is_reachable(state)) {
            let row = &self.rows[state.index()];
            let mut free = row.expected().difference(&row.shifts);
            for reduction in &row.reductions {
                let wins = reduction.lookaheads.meets(&free);
                is_reduced[reduction.production.index()] |= wins;
                free = free.difference(&reduction.lookaheads);
            }
        }

        let loses = |&id: &ProductionId| self.usefulness.is_useful(id) && !is_reduced[id.index()];
        grammar.productions().filter(loses).collect()
    }

    pub fn usefulness(&self) -> &Usefulness {
        &self.usefulness
    }

    pub(crate) fn sets(&self) -> &Sets {
        &self.sets
    }

    pub(crate) fn depth(&self, state: StateId) -> Option<usize> {
        self.depths[state.index()]
    }

    /// The transitions that precedence has left.
    pub(crate) fn live_transitions(&self, state: StateId) -> impl Iterator<Item = &Transition> {
        let shifts = &self.rows[state.index()].shifts;
        let is_live = |transition: &&Transition| {
            transition
                .symbol
                .terminal()
                .is_none_or(|terminal| shifts.contains(terminal))
        };
        self.transitions(state).iter().filter(is_live)
    }

    fn fill_rows(&mut self, grammar: &Grammar, budget: &mut Budget) -> Result<(), TooLarge> {
        for state in self.states() {
            let settled_before = self.settled.len();
            let mut row = Row::new(grammar, &self.states[state.index()]);
            precedence::settle(grammar, state, &mut row, &mut self.settled);

            self.rows.push(row);
            budget.spend(self.settled.len() - settled_before)?;
        }
        Ok(())
    }

    fn find_depths(&self) -> Vec<Option<usize>> {
        let mut depths = vec![None; self.state_count()];
        depths[StateId::START.index()] = Some(0);

        let mut queue = std::collections::VecDeque::from([StateId::START]);
        while let Some(state) = queue.pop_front() {
            for &Transition { target, .. } in self.live_transitions(state) {
                if depths[target.index()].is_none() {
                    depths[target.index()] = depths[state.index()].map(|depth| depth + 1);
                    queue.push_back(target);
                }
            }
        }
        depths
    }

    fn find_conflicts(
        &self,
        grammar: &Grammar,
        budget: &mut Budget,
    ) -> Result<Vec<Conflict>, TooLarge> {
        let mut conflicts = Vec::new();

        for state in self.states() {
            let row = &self.rows[state.index()];
            for lookahead in row.contested(grammar).iter() {
                let conflict =
                    Conflict::new(state, row, lookahead, self.shifting_items(state, lookahead));
                budget.spend(Conflict::STEPS + row.reductions.len() + conflict.shifts.len())?;
                conflicts.push(conflict);
            }
        }
        Ok(conflicts)
    }

    fn shifting_items(&self, state: StateId, lookahead: Terminal) -> Vec<Item> {
        match self.actions(state, lookahead).first() {
            Some(&Action::Shift(target)) => self
                .kernel(target)
                .iter()
                .map(|item| item.retreated())
                .collect(),
            Some(Action::Accept) => vec![Item::ACCEPT],
            _ => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::context_free::{Action, LrMethod, fixture};

    #[test]
    fn the_expression_grammar_has_the_table_of_figure_4_37() {
        let grammar = fixture::grammar(fixture::EXPRESSION);
        let table = fixture::table(&grammar, LrMethod::Slr);
        let columns =
            ["id", "+", "*", "(", ")", "$"].map(|name| grammar.terminal_named(name).unwrap());

        let mut text = String::new();
        for state in table.states() {
            let cells = columns.map(|terminal| match table.actions(state, terminal)[..] {
                [Action::Shift(target)] => format!("s{}", target.index()),
                [Action::Reduce(id)] => format!("r{}", id.index()),
                [Action::Accept] => "acc".to_owned(),
                _ => "..".to_owned(),
            });
            text += &(cells.join(" ") + "\n");
        }

        expect![[r#"
            s5 .. .. s4 .. ..
            .. s6 .. .. .. acc
            .. r2 s7 .. r2 r2
            .. r4 r4 .. r4 r4
            s5 .. .. s4 .. ..
            .. r6 r6 .. r6 r6
            s5 .. .. s4 .. ..
            s5 .. .. s4 .. ..
            .. s6 .. .. s11 ..
            .. r1 s7 .. r1 r1
            .. r3 r3 .. r3 r3
            .. r5 r5 .. r5 r5
        "#]]
        .assert_eq(&text);
    }

    #[test]
    fn a_conflict_behind_a_removed_shift_does_not_count() {
        let text = "S → A a | a a B; A → a; B → b | b";
        let conflicts = |text: &str| {
            fixture::table(&fixture::grammar(text), LrMethod::Lalr)
                .conflicts()
                .len()
        };

        assert_eq!(conflicts(text), 2);
        assert_eq!(conflicts(&format!("%left a; {text}")), 0);
    }
}
