//! CLOSURE of a set of items (Dragon book, figures 4.32 and 4.40).
//!
//! If the dot stands before a nonterminal, the productions of that nonterminal join the set. In
//! LR(1), their lookaheads are what can come after it.
//!
//! ```text
//! S → C C          kernel    S' → • S      $
//! C → c C | d      added     S  → • C C    $
//!                            C  → • c C    c d
//!                            C  → • d      c d
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::Item;
use crate::context_free::digraph::{Relation, digraph};
use crate::context_free::{Grammar, Nonterminal, Sets, Symbol, TerminalSet, Usefulness};

/// The kernel, and then the added items in the order in which they are found.
pub(super) fn closure(grammar: &Grammar, usefulness: &Usefulness, kernel: &[Item]) -> Vec<Item> {
    let mut items = kernel.to_vec();
    let mut expanded = FxHashSet::default();

    let mut next = 0;
    while let Some(item) = items.get(next) {
        if let Some(Symbol::Nonterminal(nonterminal)) = item.next_symbol(grammar)
            && expanded.insert(nonterminal)
        {
            let alternatives = grammar.alternatives(nonterminal).iter().copied();
            items.extend(
                alternatives
                    .filter(|&id| usefulness.is_useful(id))
                    .map(Item::first),
            );
        }
        next += 1;
    }
    items
}

/// How the lookaheads of a closure follow from those of its kernel.
///
/// Each kernel item has a *slot* for its set. The added items of one nonterminal share a slot.
pub(super) struct Propagation {
    kernel: Vec<Item>,
    slots: FxHashMap<Nonterminal, usize>,
    /// What each slot gets whatever the kernel's lookaheads are.
    spontaneous: Vec<TerminalSet>,
    inherits_from: Relation,
}

impl Propagation {
    pub(super) fn new(grammar: &Grammar, sets: &Sets, items: &[Item]) -> Propagation {
        let kernel: Vec<Item> = items
            .iter()
            .copied()
            .take_while(|item| item.is_kernel())
            .collect();
        let mut propagation = Propagation {
            slots: FxHashMap::default(),
            spontaneous: vec![TerminalSet::empty(grammar); kernel.len()],
            inherits_from: vec![Vec::new(); kernel.len()],
            kernel,
        };

        for &item in items {
            if let [Symbol::Nonterminal(next), rest @ ..] = item.after_dot(grammar) {
                let from = propagation.slot(grammar, item);
                let to = propagation.slot_of_added(grammar, *next);

                propagation.spontaneous[to].union_with(&sets.first_of(grammar, rest));
                if sets.all_nullable(rest) {
                    propagation.inherits_from[to].push(from);
                }
            }
        }
        propagation
    }

    pub(super) fn slot(&self, grammar: &Grammar, item: Item) -> usize {
        match self.kernel.binary_search(&item) {
            Ok(index) => index,
            Err(_) => self.slots[&grammar.production(item.production).head],
        }
    }

    /// The set in each slot.
    pub(super) fn lookaheads(&self, of_kernel: &[TerminalSet]) -> Vec<TerminalSet> {
        let mut sets = [of_kernel, &self.spontaneous[of_kernel.len()..]].concat();
        digraph(&self.inherits_from, &mut sets);
        sets
    }

    fn slot_of_added(&mut self, grammar: &Grammar, nonterminal: Nonterminal) -> usize {
        *self.slots.entry(nonterminal).or_insert_with(|| {
            self.spontaneous.push(TerminalSet::empty(grammar));
            self.inherits_from.push(Vec::new());
            self.spontaneous.len() - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::context_free::{LrItem, LrMethod, StateId, fixture};

    #[test]
    fn added_items_get_what_can_follow_their_head() {
        let grammar = fixture::grammar("S → C C; C → c C | d");
        let items = fixture::table(&grammar, LrMethod::Lr1).items(&grammar, StateId::START);

        let spell = |LrItem { item, lookaheads }| {
            format!(
                "{} {}",
                item.spell(&grammar),
                lookaheads.unwrap().spell(&grammar)
            )
        };
        assert_eq!(
            items.into_iter().map(spell).collect::<Vec<_>>(),
            [
                "S' → • S { $ }",
                "S → • C C { $ }",
                "C → • c C { c, d }",
                "C → • d { c, d }"
            ]
        );
    }
}
