//! Makes a [`Grammar`], one symbol and one production at a time.

use rustc_hash::FxHashMap;

use super::{Grammar, Nonterminal, Precedence, Production, ProductionId, Symbol, Terminal};

/// The numbers that it hands out are those of the finished grammar.
/// Tables list symbols in the order in which they were first named here.
#[derive(Clone, Debug)]
pub struct GrammarBuilder {
    grammar: Grammar,
    terminals: FxHashMap<String, Terminal>,
    nonterminals: FxHashMap<String, Nonterminal>,
}

impl Default for GrammarBuilder {
    fn default() -> GrammarBuilder {
        let augmented = Production {
            head: Nonterminal::AUGMENTED,
            body: Vec::new(),
            precedence_of: None,
        };
        let grammar = Grammar {
            terminal_names: vec!["$".to_owned()],
            precedences: vec![None],
            nonterminal_names: vec![String::new()],
            alternatives: vec![vec![ProductionId::AUGMENTED]],
            productions: vec![augmented],
            start: Nonterminal::AUGMENTED,
            error_token: None,
        };

        GrammarBuilder {
            grammar,
            terminals: FxHashMap::default(),
            nonterminals: FxHashMap::default(),
        }
    }
}

impl GrammarBuilder {
    /// The terminal of this name, which is added if it is new. It is never [`Terminal::END`].
    pub fn terminal(&mut self, name: &str) -> Terminal {
        if let Some(&terminal) = self.terminals.get(name) {
            return terminal;
        }

        let terminal = Terminal::new(self.grammar.terminal_count());
        self.grammar.terminal_names.push(name.to_owned());
        self.grammar.precedences.push(None);
        self.terminals.insert(name.to_owned(), terminal);
        terminal
    }

    /// The nonterminal of this name, which is added if it is new.
    pub fn nonterminal(&mut self, name: &str) -> Nonterminal {
        if let Some(&nonterminal) = self.nonterminals.get(name) {
            return nonterminal;
        }

        let nonterminal = Nonterminal::new(self.grammar.nonterminal_count());
        self.grammar.nonterminal_names.push(name.to_owned());
        self.grammar.alternatives.push(Vec::new());
        self.nonterminals.insert(name.to_owned(), nonterminal);
        nonterminal
    }

    /// Gives the end marker another name than `$`.
    pub fn name_end_marker(&mut self, name: &str) {
        self.grammar.terminal_names[Terminal::END.index()] = name.to_owned();
    }

    pub fn set_error_token(&mut self, terminal: Terminal) {
        self.grammar.error_token = Some(terminal);
    }

    pub fn set_precedence(&mut self, terminal: Terminal, precedence: Precedence) {
        self.grammar.precedences[terminal.index()] = Some(precedence);
    }

    /// Adds `head → body`. As in bison, it takes the precedence of its last terminal.
    pub fn production(&mut self, head: Nonterminal, body: Vec<Symbol>) -> ProductionId {
        let id = ProductionId::new(self.grammar.production_count());
        let precedence_of = body.iter().rev().find_map(|symbol| symbol.terminal());

        self.grammar.productions.push(Production {
            head,
            body,
            precedence_of,
        });
        self.grammar.alternatives[head.index()].push(id);
        id
    }

    /// `%prec terminal`. `None` leaves the production with no precedence, as `%no-default-prec` does.
    pub fn set_production_precedence(&mut self, id: ProductionId, terminal: Option<Terminal>) {
        self.grammar.productions[id.index()].precedence_of = terminal;
    }

    pub fn build(mut self, start: Nonterminal) -> Grammar {
        let mut name = format!("{}'", self.grammar.name(start));
        while self.nonterminals.contains_key(&name) || self.terminals.contains_key(&name) {
            name.push('\'');
        }

        self.grammar.nonterminal_names[Nonterminal::AUGMENTED.index()] = name;
        self.grammar.productions[ProductionId::AUGMENTED.index()].body = vec![start.into()];
        self.grammar.start = start;
        self.grammar
    }
}
