//! Useless symbols and productions: those that take part in no sentence (Hopcroft and Ullman).
//!
//! ```text
//! S → a | A B
//! A → A a      A is unproductive: it derives no string of terminals.
//! B → b        B is unreachable, once S → A B is gone.
//! ```

use super::marking::mark;
use super::{Grammar, Nonterminal, ProductionId, Symbol, Terminal};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Usefulness {
    productive: Vec<bool>,
    reachable_nonterminals: Vec<bool>,
    reachable_terminals: Vec<bool>,
    useful_productions: Vec<bool>,
}

impl Usefulness {
    pub fn new(grammar: &Grammar) -> Usefulness {
        let mut usefulness = Usefulness {
            productive: mark(grammar, grammar.augmented_productions()),
            reachable_nonterminals: vec![false; grammar.nonterminal_count()],
            reachable_terminals: vec![false; grammar.terminal_count()],
            useful_productions: vec![false; grammar.production_count()],
        };

        usefulness.reach_from_start(grammar);
        usefulness.reach_special_terminals(grammar);
        usefulness
    }

    pub fn is_productive(&self, symbol: impl Into<Symbol>) -> bool {
        let nonterminal = symbol.into().nonterminal();
        nonterminal.is_none_or(|nonterminal| self.productive[nonterminal.index()])
    }

    /// Whether the start symbol leads to it, by productions whose symbols are all productive.
    /// As in bison, the end marker, `error` and a terminal after `%prec` count as reachable.
    pub fn is_reachable(&self, symbol: impl Into<Symbol>) -> bool {
        match symbol.into() {
            Symbol::Terminal(terminal) => self.reachable_terminals[terminal.index()],
            Symbol::Nonterminal(nonterminal) => self.reachable_nonterminals[nonterminal.index()],
        }
    }

    pub fn is_useful(&self, production: ProductionId) -> bool {
        self.useful_productions[production.index()]
    }

    fn reach_from_start(&mut self, grammar: &Grammar) {
        let mut worklist = Vec::new();
        self.reach(Nonterminal::AUGMENTED.into(), &mut worklist);
        self.reach(grammar.start().into(), &mut worklist);

        while let Some(head) = worklist.pop() {
            for &id in grammar.alternatives(head) {
                let body = &grammar.production(id).body;
                if !body.iter().all(|&symbol| self.is_productive(symbol)) {
                    continue;
                }

                self.useful_productions[id.index()] = true;
                for &symbol in body {
                    self.reach(symbol, &mut worklist);
                }
            }
        }
    }

    fn reach(&mut self, symbol: Symbol, worklist: &mut Vec<Nonterminal>) {
        match symbol {
            Symbol::Terminal(terminal) => self.reachable_terminals[terminal.index()] = true,
            Symbol::Nonterminal(_) if self.is_reachable(symbol) => {}
            Symbol::Nonterminal(nonterminal) => {
                self.reachable_nonterminals[nonterminal.index()] = true;
                worklist.push(nonterminal);
            }
        }
    }

    fn reach_special_terminals(&mut self, grammar: &Grammar) {
        let after_prec = grammar.productions().filter_map(|id| {
            let production = grammar.production(id);
            production
                .precedence_of
                .filter(|&terminal| !production.body.contains(&terminal.into()))
        });

        for terminal in after_prec
            .chain(grammar.error_token())
            .chain([Terminal::END])
        {
            self.reachable_terminals[terminal.index()] = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Usefulness;
    use crate::context_free::fixture;

    #[test]
    fn a_symbol_beside_an_unproductive_one_is_unreachable() {
        let grammar = fixture::grammar("S → a | A B; A → A a; B → b");
        let usefulness = Usefulness::new(&grammar);

        let productive = grammar
            .nonterminals()
            .map(|head| usefulness.is_productive(head));
        let reachable = grammar
            .nonterminals()
            .map(|head| usefulness.is_reachable(head));
        let useful = grammar.productions().map(|id| usefulness.is_useful(id));

        assert!(productive.eq([true, false, true]));
        assert!(reachable.eq([true, false, false]));
        assert!(useful.eq([true, false, false, false]));
        assert!(!usefulness.is_reachable(grammar.terminal_named("b").unwrap()));
    }
}
