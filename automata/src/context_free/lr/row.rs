//! A row of ACTION: what one state does on each terminal.

use super::StateId;
use super::automaton::{Reduction, State};
use crate::context_free::{Grammar, ProductionId, Terminal, TerminalSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Shift(StateId),
    Reduce(ProductionId),
    Accept,
    /// A syntax error that `%nonassoc` asks for. Any other error is an empty cell.
    Error,
}

/// It starts as a copy of the state's moves. Precedence then takes some of them away.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Row {
    /// To accept counts as a shift of the end marker.
    pub(super) shifts: TerminalSet,
    pub(super) reductions: Vec<Reduction>,
    pub(super) errors: Vec<Terminal>,
}

impl Row {
    pub(super) fn new(grammar: &Grammar, state: &State) -> Row {
        let mut shifts = TerminalSet::empty(grammar);
        for terminal in state
            .transitions
            .iter()
            .map_while(|transition| transition.symbol.terminal())
        {
            shifts.insert(terminal);
        }
        if state.accepts() {
            shifts.insert(Terminal::END);
        }

        Row {
            shifts,
            reductions: state.reductions.clone(),
            errors: Vec::new(),
        }
    }

    /// The first is the one that yacc takes: a shift, or else the earliest production.
    pub(super) fn actions(&self, state: &State, lookahead: Terminal) -> Vec<Action> {
        let mut actions = Vec::new();
        if self.errors.contains(&lookahead) {
            actions.push(Action::Error);
        }

        if self.shifts.contains(lookahead) {
            if lookahead == Terminal::END && state.accepts() {
                actions.push(Action::Accept);
            } else {
                actions.extend(state.goto(lookahead.into()).map(Action::Shift));
            }
        }

        actions.extend(self.reductions_on(lookahead).map(Action::Reduce));
        actions
    }

    pub(super) fn reductions_on(&self, lookahead: Terminal) -> impl Iterator<Item = ProductionId> {
        let applies = move |reduction: &&Reduction| reduction.lookaheads.contains(lookahead);
        self.reductions
            .iter()
            .filter(applies)
            .map(|reduction| reduction.production)
    }

    /// The terminals that are no syntax error here.
    pub(super) fn expected(&self) -> TerminalSet {
        let mut expected = self.shifts.clone();
        for reduction in &self.reductions {
            expected.union_with(&reduction.lookaheads);
        }
        for &terminal in &self.errors {
            expected.remove(terminal);
        }
        expected
    }

    /// The terminals on which it can shift or reduce in more than one way.
    pub(super) fn contested(&self, grammar: &Grammar) -> TerminalSet {
        let lookaheads = self
            .reductions
            .iter()
            .map(|reduction| &reduction.lookaheads);
        TerminalSet::overlap(grammar, lookaheads.chain([&self.shifts]))
    }
}
