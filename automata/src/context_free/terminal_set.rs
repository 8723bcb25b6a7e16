//! A set of terminals, with one bit for each.

use fixedbitset::FixedBitSet;

use super::{Grammar, Terminal};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TerminalSet(FixedBitSet);

impl TerminalSet {
    pub(super) fn empty(grammar: &Grammar) -> TerminalSet {
        TerminalSet(FixedBitSet::with_capacity(grammar.terminal_count()))
    }

    pub(super) fn of(grammar: &Grammar, terminal: Terminal) -> TerminalSet {
        let mut set = TerminalSet::empty(grammar);
        set.insert(terminal);
        set
    }

    pub fn contains(&self, terminal: Terminal) -> bool {
        self.0.contains(terminal.index())
    }

    pub fn len(&self) -> usize {
        self.0.count_ones(..)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    /// The members in the grammar's order, which puts the end marker last.
    pub fn iter(&self) -> impl Iterator<Item = Terminal> + '_ {
        let members = self.0.ones().map(Terminal::new);
        let end = self.contains(Terminal::END).then_some(Terminal::END);
        members
            .filter(|&terminal| terminal != Terminal::END)
            .chain(end)
    }

    /// The set as a textbook writes it: `{ +, ), $ }`.
    pub fn spell(&self, grammar: &Grammar) -> String {
        if self.is_empty() {
            return "{ }".to_owned();
        }

        let names: Vec<&str> = self.iter().map(|terminal| grammar.name(terminal)).collect();
        format!("{{ {} }}", names.join(", "))
    }

    pub(super) fn insert(&mut self, terminal: Terminal) {
        self.0.insert(terminal.index());
    }

    pub(super) fn remove(&mut self, terminal: Terminal) {
        self.0.remove(terminal.index());
    }

    pub(super) fn union_with(&mut self, other: &TerminalSet) {
        self.0.union_with(&other.0);
    }

    pub(super) fn meets(&self, other: &TerminalSet) -> bool {
        !self.0.is_disjoint(&other.0)
    }

    pub(super) fn intersection(&self, other: &TerminalSet) -> TerminalSet {
        let mut both = self.clone();
        both.0.intersect_with(&other.0);
        both
    }

    pub(super) fn difference(&self, other: &TerminalSet) -> TerminalSet {
        let mut rest = self.clone();
        rest.0.difference_with(&other.0);
        rest
    }

    /// The terminals that are in at least two of the sets.
    pub(super) fn overlap<'a>(
        grammar: &Grammar,
        sets: impl IntoIterator<Item = &'a TerminalSet>,
    ) -> TerminalSet {
        let mut once = TerminalSet::empty(grammar);
        let mut twice = TerminalSet::empty(grammar);
        for set in sets {
            twice.union_with(&set.intersection(&once));
            once.union_with(set);
        }
        twice
    }
}
