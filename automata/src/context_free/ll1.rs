//! The LL(1) table, M (Dragon book, algorithm 4.31).
//!
//! M[A, a] holds the productions of A that have `a` in their SELECT sets. Two in a cell conflict.
//!
//! ```text
//! S → A b                a          b
//! A → a | ε        S     S → A b    S → A b
//!                  A     A → a      A → ε
//! ```

use super::{Grammar, Nonterminal, ProductionId, Sets, Terminal, TerminalSet};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ll1Table {
    /// SELECT of each production.
    select: Vec<TerminalSet>,
    /// For each nonterminal, the columns of its conflicts.
    contested: Vec<TerminalSet>,
}

/// A cell with more than one production.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ll1Conflict {
    pub nonterminal: Nonterminal,
    pub lookahead: Terminal,
    pub productions: Vec<ProductionId>,
}

impl Ll1Table {
    pub fn new(grammar: &Grammar, sets: &Sets) -> Ll1Table {
        let select = grammar
            .augmented_productions()
            .map(|id| sets.select(grammar, id));
        let select: Vec<_> = select.collect();

        let contested = |head| {
            let alternatives = grammar.alternatives(Nonterminal::new(head)).iter();
            TerminalSet::overlap(grammar, alternatives.map(|id| &select[id.index()]))
        };
        let contested = (0..grammar.nonterminal_count()).map(contested).collect();

        Ll1Table { select, contested }
    }

    pub fn cell(
        &self,
        grammar: &Grammar,
        nonterminal: Nonterminal,
        lookahead: Terminal,
    ) -> Vec<ProductionId> {
        let alternatives = grammar.alternatives(nonterminal).iter().copied();
        alternatives
            .filter(|id| self.select[id.index()].contains(lookahead))
            .collect()
    }

    /// The terminals whose cells in this row are not empty.
    pub fn lookaheads(&self, grammar: &Grammar, nonterminal: Nonterminal) -> TerminalSet {
        let mut lookaheads = TerminalSet::empty(grammar);
        for id in grammar.alternatives(nonterminal) {
            lookaheads.union_with(&self.select[id.index()]);
        }
        lookaheads
    }

    pub fn conflict_count(&self) -> usize {
        self.contested.iter().map(TerminalSet::len).sum()
    }

    /// Row by row. There can be millions, so each is made only when it is asked for.
    pub fn conflicts(&self, grammar: &Grammar) -> impl Iterator<Item = Ll1Conflict> {
        grammar
            .nonterminals()
            .flat_map(|nonterminal| self.conflicts_of(grammar, nonterminal))
    }

    pub fn conflicts_of(
        &self,
        grammar: &Grammar,
        nonterminal: Nonterminal,
    ) -> impl Iterator<Item = Ll1Conflict> {
        self.contested[nonterminal.index()]
            .iter()
            .map(move |lookahead| Ll1Conflict {
                nonterminal,
                lookahead,
                productions: self.cell(grammar, nonterminal, lookahead),
            })
    }
}

impl Ll1Conflict {
    /// Why the first two productions meet in this cell, as a sentence without its full stop.
    pub fn reason(&self, grammar: &Grammar, sets: &Sets) -> String {
        let head = grammar.name(self.nonterminal);
        let lookahead = grammar.name(self.lookahead);

        let is_left_recursive = |&&id: &&ProductionId| {
            grammar.production(id).body.first() == Some(&self.nonterminal.into())
        };
        if let Some(&id) = self.productions.iter().find(is_left_recursive) {
            return format!("`{}` is left-recursive", grammar.spell_production(id));
        }

        let pair = [self.productions[0], self.productions[1]];
        let [one, other] = pair.map(|id| grammar.spell_production(id));
        let begins = pair.map(|id| sets.can_begin(&grammar.production(id).body, self.lookahead));
        let follows = format!("can be empty, and `{lookahead}` can follow `{head}`");

        match begins {
            [true, true] => format!("`{one}` and `{other}` can both begin with `{lookahead}`"),
            [true, false] => {
                format!("`{one}` can begin with `{lookahead}`, but `{other}` {follows}")
            }
            [false, true] => {
                format!("`{other}` can begin with `{lookahead}`, but `{one}` {follows}")
            }
            [false, false] => format!("each of `{one}` and `{other}` {follows}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Ll1Table, Sets};
    use crate::context_free::fixture;

    fn reasons(text: &str) -> Vec<String> {
        let grammar = fixture::grammar(text);
        let sets = Sets::new(&grammar);
        let table = Ll1Table::new(&grammar, &sets);
        table
            .conflicts(&grammar)
            .map(|conflict| conflict.reason(&grammar, &sets))
            .collect()
    }

    #[test]
    fn the_predictive_grammar_has_no_conflict() {
        assert!(reasons(fixture::PREDICTIVE).is_empty());
    }

    #[test]
    fn a_conflict_names_its_cause() {
        assert_eq!(reasons("S → S a | b"), ["`S → S a` is left-recursive"]);
        assert_eq!(
            reasons("S → a | a b"),
            ["`S → a` and `S → a b` can both begin with `a`"]
        );
        assert_eq!(
            reasons("S → A a; A → ε | a"),
            ["`A → a` can begin with `a`, but `A → ε` can be empty, and `a` can follow `A`"]
        );
    }
}
