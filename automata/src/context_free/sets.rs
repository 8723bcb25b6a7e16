//! A grammar's nullable, FIRST and FOLLOW sets together, and SELECT, which is made of them.
//!
//! SELECT(A → α) holds the terminals on which a top-down parser chooses that production:
//!
//! ```text
//! S → A b
//! A → a        SELECT = FIRST(a)  = { a }
//! A → ε        SELECT = FOLLOW(A) = { b }, since the body is nullable
//! ```

use super::inclusions::{self, Gain};
use super::{
    Grammar, Nonterminal, ProductionId, Symbol, Terminal, TerminalSet, first, follow, nullable,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sets {
    nullable: Vec<bool>,
    first: Vec<TerminalSet>,
    follow: Vec<TerminalSet>,
}

/// How the sets grow if each round reads the productions from the top.
/// Each list ends with an empty round, unless it was cut short.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rounds {
    /// The productions that made their heads nullable.
    pub nullable: Vec<Vec<ProductionId>>,
    pub first: Vec<Vec<Gain>>,
    pub follow: Vec<Vec<Gain>>,
}

impl Sets {
    pub fn new(grammar: &Grammar) -> Sets {
        let productions: Vec<_> = grammar.productions().collect();
        Sets::of_productions(grammar, &productions)
    }

    /// FIRST and FOLLOW as if the grammar had only these productions.
    pub(super) fn of_productions(grammar: &Grammar, productions: &[ProductionId]) -> Sets {
        let nullable = nullable::nullable(grammar);

        let first = first::inclusions(grammar, productions, &nullable);
        let first = inclusions::solve(grammar, &first);

        let follow = follow::inclusions(grammar, productions, &nullable, &first);
        let follow = inclusions::solve(grammar, &follow);

        Sets {
            nullable,
            first,
            follow,
        }
    }

    pub fn rounds(&self, grammar: &Grammar, max_rounds: usize) -> Rounds {
        let productions: Vec<_> = grammar.productions().collect();
        let first = first::inclusions(grammar, &productions, &self.nullable);
        let follow = follow::inclusions(grammar, &productions, &self.nullable, &self.first);

        Rounds {
            nullable: nullable::rounds(grammar, max_rounds),
            first: inclusions::rounds(grammar, &first, max_rounds),
            follow: inclusions::rounds(grammar, &follow, max_rounds),
        }
    }

    pub fn nullable(&self, symbol: impl Into<Symbol>) -> bool {
        nullable::is_nullable(&self.nullable, symbol.into())
    }

    pub fn first(&self, nonterminal: Nonterminal) -> &TerminalSet {
        &self.first[nonterminal.index()]
    }

    pub fn follow(&self, nonterminal: Nonterminal) -> &TerminalSet {
        &self.follow[nonterminal.index()]
    }

    pub fn select(&self, grammar: &Grammar, id: ProductionId) -> TerminalSet {
        let production = grammar.production(id);
        let mut select = self.first_of(grammar, &production.body);
        if self.all_nullable(&production.body) {
            select.union_with(self.follow(production.head));
        }
        select
    }

    pub fn all_nullable(&self, symbols: &[Symbol]) -> bool {
        symbols.iter().all(|&symbol| self.nullable(symbol))
    }

    /// How many of the symbols are not nullable.
    pub(super) fn least_length(&self, symbols: &[Symbol]) -> usize {
        symbols
            .iter()
            .filter(|&&symbol| !self.nullable(symbol))
            .count()
    }

    /// FIRST of a string of symbols.
    pub fn first_of(&self, grammar: &Grammar, symbols: &[Symbol]) -> TerminalSet {
        let mut first = TerminalSet::empty(grammar);
        for &symbol in self.leading(symbols) {
            match symbol {
                Symbol::Terminal(terminal) => first.insert(terminal),
                Symbol::Nonterminal(nonterminal) => first.union_with(self.first(nonterminal)),
            }
        }
        first
    }

    /// Whether `terminal` is in FIRST of the string.
    pub(super) fn can_begin(&self, symbols: &[Symbol], terminal: Terminal) -> bool {
        self.leading(symbols).iter().any(|&symbol| match symbol {
            Symbol::Terminal(other) => other == terminal,
            Symbol::Nonterminal(nonterminal) => self.first(nonterminal).contains(terminal),
        })
    }

    /// The symbols that can come first: those up to and with the first one that is not nullable.
    pub(super) fn leading<'a>(&self, symbols: &'a [Symbol]) -> &'a [Symbol] {
        match symbols.iter().position(|&symbol| !self.nullable(symbol)) {
            Some(last) => &symbols[..=last],
            None => symbols,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Gain, Grammar, Sets, TerminalSet};
    use crate::context_free::fixture;

    #[test]
    fn an_empty_body_is_selected_by_what_follows() {
        let grammar = fixture::grammar("S → A b; A → a | ε");
        let sets = Sets::new(&grammar);

        let select = |id| sets.select(&grammar, id).spell(&grammar);
        let selects: Vec<_> = grammar.productions().map(select).collect();
        assert_eq!(selects, ["{ b, a }", "{ a }", "{ b }"]);
    }

    fn sum(grammar: &Grammar, rounds: &[Vec<Gain>]) -> Vec<TerminalSet> {
        let mut sets = vec![TerminalSet::empty(grammar); grammar.nonterminal_count()];
        for gain in rounds.iter().flatten() {
            sets[gain.nonterminal.index()].union_with(&gain.terminals);
        }
        sets
    }

    #[test]
    fn the_rounds_add_up_to_the_sets() {
        for grammar in (0..300).map(fixture::random) {
            let sets = Sets::new(&grammar);
            let rounds = sets.rounds(&grammar, usize::MAX);

            let nullable = grammar.nonterminals().filter(|&head| sets.nullable(head));
            assert_eq!(rounds.nullable.concat().len(), nullable.count());
            assert_eq!(sum(&grammar, &rounds.first), sets.first);
            assert_eq!(sum(&grammar, &rounds.follow), sets.follow);
        }
    }
}
