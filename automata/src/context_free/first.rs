//! FIRST(A): the terminals with which a string derived from A can begin (Dragon book, 4.4.2).
//!
//! ```text
//! S → A b      FIRST(S) ⊇ FIRST(A), and FIRST(S) ⊇ { b } since A is nullable
//! A → a | ε    FIRST(A) ⊇ { a }
//! ```
//!
//! The sets hold no ε. `nullable` says which of them would.

use super::inclusions::{Inclusion, Source};
use super::nullable::is_nullable;
use super::{Grammar, ProductionId, Symbol};

pub(super) fn inclusions(
    grammar: &Grammar,
    productions: &[ProductionId],
    nullable: &[bool],
) -> Vec<Inclusion> {
    let mut inclusions = Vec::new();

    for &id in productions {
        let production = grammar.production(id);
        for &symbol in &production.body {
            let source = match symbol {
                Symbol::Terminal(terminal) => Source::Terminal(terminal),
                Symbol::Nonterminal(nonterminal) => Source::SetOf(nonterminal),
            };
            inclusions.push(Inclusion {
                target: production.head,
                source,
                production: id,
            });

            if !is_nullable(nullable, symbol) {
                break;
            }
        }
    }
    inclusions
}

#[cfg(test)]
mod tests {
    use crate::context_free::{Sets, fixture};

    fn first_sets(text: &str) -> Vec<String> {
        let grammar = fixture::grammar(text);
        let sets = Sets::new(&grammar);
        grammar
            .nonterminals()
            .map(|nonterminal| sets.first(nonterminal).spell(&grammar))
            .collect()
    }

    #[test]
    fn a_nullable_symbol_lets_the_next_one_begin() {
        assert_eq!(first_sets("S → A b c; A → a | ε"), ["{ b, a }", "{ a }"]);
    }

    #[test]
    fn the_predictive_grammar_has_the_sets_of_the_dragon_book() {
        assert_eq!(
            first_sets(fixture::PREDICTIVE),
            ["{ (, id }", "{ + }", "{ (, id }", "{ * }", "{ (, id }"]
        );
    }
}
