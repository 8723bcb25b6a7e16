//! The states of an LR automaton.

use super::Item;
use crate::context_free::symbol::numbered;
use crate::context_free::{ProductionId, Symbol, TerminalSet};

numbered! {
    /// A state of an LR automaton. State 3 has the item set I3.
    StateId
}

impl StateId {
    pub const START: StateId = StateId::new(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transition {
    pub symbol: Symbol,
    pub target: StateId,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct State {
    /// Sorted. The other items follow from these, and are not kept.
    pub(super) kernel: Vec<Item>,
    /// One set for each kernel item in LALR(1) and LR(1), and none in the other methods.
    pub(super) kernel_lookaheads: Vec<TerminalSet>,
    /// Sorted by symbol, so the terminals come first.
    pub(super) transitions: Vec<Transition>,
    /// Sorted by production. `S' → S` is not among them.
    pub(super) reductions: Vec<Reduction>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Reduction {
    pub(super) production: ProductionId,
    pub(super) lookaheads: TerminalSet,
}

impl State {
    /// Whether it accepts at the end marker.
    pub(super) fn accepts(&self) -> bool {
        self.kernel[0] == Item::ACCEPT
    }

    pub(super) fn goto(&self, symbol: Symbol) -> Option<StateId> {
        let found = self
            .transitions
            .binary_search_by_key(&symbol, |transition| transition.symbol);
        found.ok().map(|index| self.transitions[index].target)
    }

    pub(super) fn kernel_index(&self, item: Item) -> Option<usize> {
        self.kernel.binary_search(&item).ok()
    }
}
