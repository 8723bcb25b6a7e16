//! Marks a nonterminal once all the nonterminals in one of its productions are marked.
//!
//! ```text
//! S → A B      A is marked first, since its production has no nonterminal.
//! A → a        That marks B, and then S.
//! B → A b
//! ```
//!
//! This finds both the nullable and the productive nonterminals. Each production counts the
//! symbols that it still waits for, so the time is linear in the size of the grammar.

use super::{Grammar, ProductionId};

/// For each nonterminal, whether these productions mark it.
pub(super) fn mark(
    grammar: &Grammar,
    productions: impl Iterator<Item = ProductionId>,
) -> Vec<bool> {
    let mut waits_for = vec![0_usize; grammar.production_count()];
    let mut occurrences = vec![Vec::new(); grammar.nonterminal_count()];
    let mut ready = Vec::new();

    for id in productions {
        let body = &grammar.production(id).body;
        for nonterminal in body.iter().filter_map(|symbol| symbol.nonterminal()) {
            waits_for[id.index()] += 1;
            occurrences[nonterminal.index()].push(id);
        }
        if waits_for[id.index()] == 0 {
            ready.push(id);
        }
    }

    let mut marked = vec![false; grammar.nonterminal_count()];
    while let Some(id) = ready.pop() {
        let head = grammar.production(id).head;
        marked[head.index()] = true;

        for user in std::mem::take(&mut occurrences[head.index()]) {
            waits_for[user.index()] -= 1;
            if waits_for[user.index()] == 0 {
                ready.push(user);
            }
        }
    }
    marked
}
