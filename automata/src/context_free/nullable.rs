//! The nullable nonterminals: those that derive the empty string.
//!
//! ```text
//! S → A B      Round 1 finds A, by A → ε, and then B, by B → A A.
//! A → a | ε    Round 2 finds S.
//! B → A A
//! ```

use super::marking::mark;
use super::{Grammar, ProductionId, Symbol};

/// For each nonterminal, whether it is nullable.
pub(super) fn nullable(grammar: &Grammar) -> Vec<bool> {
    let has_no_terminal = |&id: &ProductionId| {
        let body = &grammar.production(id).body;
        body.iter().all(|symbol| symbol.terminal().is_none())
    };
    mark(
        grammar,
        grammar.augmented_productions().filter(has_no_terminal),
    )
}

/// The same as it is done by hand: each round reads the productions from the top.
/// A round lists the productions that made their heads nullable. The last round finds nothing.
pub(super) fn rounds(grammar: &Grammar, max_rounds: usize) -> Vec<Vec<ProductionId>> {
    let mut nullable = vec![false; grammar.nonterminal_count()];
    let mut rounds: Vec<Vec<ProductionId>> = Vec::new();

    while rounds.len() < max_rounds && !rounds.last().is_some_and(Vec::is_empty) {
        let mut found = Vec::new();
        for id in grammar.productions() {
            let production = grammar.production(id);
            let vanishes = production
                .body
                .iter()
                .all(|&symbol| is_nullable(&nullable, symbol));
            if vanishes && !nullable[production.head.index()] {
                nullable[production.head.index()] = true;
                found.push(id);
            }
        }
        rounds.push(found);
    }
    rounds
}

pub(super) fn is_nullable(nullable: &[bool], symbol: Symbol) -> bool {
    symbol
        .nonterminal()
        .is_some_and(|nonterminal| nullable[nonterminal.index()])
}

#[cfg(test)]
mod tests {
    use super::{ProductionId, nullable, rounds};
    use crate::context_free::fixture;

    #[test]
    fn the_example_takes_two_rounds() {
        let grammar = fixture::grammar("S → A B; A → a | ε; B → A A; C → A c | C");
        let id = ProductionId::new;

        assert_eq!(nullable(&grammar)[1..], [true, true, true, false]);
        assert_eq!(
            rounds(&grammar, 10),
            [vec![id(3), id(4)], vec![id(1)], vec![]]
        );
    }
}
