//! FOLLOW(A): the terminals that can come right after A (Dragon book, 4.4.2).
//!
//! ```text
//! S → A B      FOLLOW(S) ⊇ { $ }, since S is the start symbol
//! A → a        FOLLOW(A) ⊇ FIRST(B), and FOLLOW(A) ⊇ FOLLOW(S) since B is nullable
//! B → b | ε    FOLLOW(B) ⊇ FOLLOW(S)
//! ```

use super::inclusions::{Inclusion, Source};
use super::nullable::is_nullable;
use super::{Grammar, Nonterminal, ProductionId, Symbol, Terminal, TerminalSet};

pub(super) fn inclusions(
    grammar: &Grammar,
    productions: &[ProductionId],
    nullable: &[bool],
    first: &[TerminalSet],
) -> Vec<Inclusion> {
    let mut inclusions = vec![Inclusion {
        target: grammar.start(),
        source: Source::Terminal(Terminal::END),
        production: ProductionId::AUGMENTED,
    }];

    for &id in productions {
        inclusions.extend(backwards(grammar, id, nullable, first).into_iter().rev());
    }
    inclusions
}

/// One production's inclusions, from its end, so that FIRST of the rest grows by one symbol at a time.
fn backwards(
    grammar: &Grammar,
    id: ProductionId,
    nullable: &[bool],
    first: &[TerminalSet],
) -> Vec<Inclusion> {
    let production = grammar.production(id);
    let inclusion = |target: Nonterminal, source| Inclusion {
        target,
        source,
        production: id,
    };

    let mut inclusions = Vec::new();
    let mut first_of_rest = TerminalSet::empty(grammar);
    let mut rest_is_nullable = true;

    for &symbol in production.body.iter().rev() {
        if let Symbol::Nonterminal(target) = symbol {
            if rest_is_nullable {
                inclusions.push(inclusion(target, Source::SetOf(production.head)));
            }
            inclusions.push(inclusion(target, Source::Terminals(first_of_rest.clone())));
        }

        if !is_nullable(nullable, symbol) {
            first_of_rest = TerminalSet::empty(grammar);
            rest_is_nullable = false;
        }
        match symbol {
            Symbol::Terminal(terminal) => first_of_rest.insert(terminal),
            Symbol::Nonterminal(nonterminal) => {
                first_of_rest.union_with(&first[nonterminal.index()])
            }
        }
    }
    inclusions
}

#[cfg(test)]
mod tests {
    use crate::context_free::{Sets, fixture};

    fn follow_sets(text: &str) -> Vec<String> {
        let grammar = fixture::grammar(text);
        let sets = Sets::new(&grammar);
        grammar
            .nonterminals()
            .map(|nonterminal| sets.follow(nonterminal).spell(&grammar))
            .collect()
    }

    #[test]
    fn what_follows_the_head_follows_the_end_of_the_body() {
        assert_eq!(
            follow_sets("S → A B; A → a; B → b | ε"),
            ["{ $ }", "{ b, $ }", "{ $ }"]
        );
    }

    #[test]
    fn the_predictive_grammar_has_the_sets_of_the_dragon_book() {
        assert_eq!(
            follow_sets(fixture::PREDICTIVE),
            [
                "{ ), $ }",
                "{ ), $ }",
                "{ +, ), $ }",
                "{ +, ), $ }",
                "{ +, *, ), $ }"
            ]
        );
    }
}
