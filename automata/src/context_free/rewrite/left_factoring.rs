//! Left factoring: alternatives that begin alike share their prefix (the Dragon book, 4.3.4).
//!
//! ```text
//! S → if E then S | if E then S else S | a      S  → if E then S S' | a
//!                                           →   S' → ε | else S
//! ```
//!
//! The new rules are factored too, until no two alternatives of a rule begin with the same symbol.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Part, Rewrite, Rule};
use crate::context_free::{Grammar, Nonterminal};

/// `None` if no two different alternatives of `nonterminal` begin with the same symbol.
pub fn factor(grammar: &Grammar, nonterminal: Nonterminal) -> Option<Rewrite> {
    let mut rule = Rule::of(grammar, nonterminal);
    let mut seen = FxHashSet::default();
    rule.bodies.retain(|body| seen.insert(body.clone()));

    let mut rewrite = Rewrite::involving(&[nonterminal]);
    rewrite.rules.push(rule);

    // Factoring one rule may add others, which then have their turn.
    let mut next = 0;
    while let Some(rule) = rewrite.rules.get_mut(next) {
        let groups = by_first_symbol(std::mem::take(&mut rule.bodies));
        for group in groups {
            let body = join(&mut rewrite, nonterminal, group);
            rewrite.rules[next].bodies.push(body);
        }
        next += 1;
    }

    (rewrite.rules.len() > 1).then_some(rewrite)
}

/// The groups keep the order of their first members.
fn by_first_symbol(bodies: Vec<Vec<Part>>) -> Vec<Vec<Vec<Part>>> {
    let mut groups: Vec<Vec<Vec<Part>>> = Vec::new();
    let mut positions = FxHashMap::default();

    for body in bodies {
        let position = *positions
            .entry(body.first().copied())
            .or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(body);
    }
    groups
}

/// One body for a whole group: its longest common prefix, and a new nonterminal for the rests.
fn join(rewrite: &mut Rewrite, origin: Nonterminal, mut group: Vec<Vec<Part>>) -> Vec<Part> {
    if group.len() == 1 {
        return group.remove(0);
    }

    let is_shared = |&index: &usize| {
        group
            .iter()
            .all(|body| body.get(index) == group[0].get(index))
    };
    let length = (0..group[0].len()).take_while(is_shared).count();

    let rest = rewrite.add_nonterminal(origin);
    rewrite.rules.push(Rule {
        head: rest,
        bodies: group.iter().map(|body| body[length..].to_vec()).collect(),
    });
    [&group[0][..length], &[rest]].concat()
}
