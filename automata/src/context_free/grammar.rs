//! A context-free grammar, with yacc's precedence declarations.
//!
//! It holds no positions and no actions, so an edit to a comment or an action gives an equal grammar.
//! It is always augmented: it has the end marker `$`, and the production `S' → S`.

use super::{Nonterminal, ProductionId, Symbol, Terminal};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grammar {
    pub(super) terminal_names: Vec<String>,
    pub(super) precedences: Vec<Option<Precedence>>,
    pub(super) nonterminal_names: Vec<String>,
    pub(super) alternatives: Vec<Vec<ProductionId>>,
    pub(super) productions: Vec<Production>,
    pub(super) start: Nonterminal,
    pub(super) error_token: Option<Terminal>,
}

/// `head → body`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Production {
    pub head: Nonterminal,
    pub body: Vec<Symbol>,
    /// The terminal whose precedence it takes: the one after `%prec`, or else the last of the body.
    pub precedence_of: Option<Terminal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Precedence {
    /// A higher level binds tighter.
    pub level: u32,
    pub associativity: Associativity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Associativity {
    /// `%left`: at the same level, reduce.
    Left,
    /// `%right`: at the same level, shift.
    Right,
    /// `%nonassoc`: at the same level, report a syntax error.
    NonAssociative,
    /// `%precedence`: at the same level, the conflict stays.
    Unspecified,
}

impl Grammar {
    /// The start symbol as it was written: `S`, not `S'`.
    pub fn start(&self) -> Nonterminal {
        self.start
    }

    /// yacc's `error`.
    pub fn error_token(&self) -> Option<Terminal> {
        self.error_token
    }

    /// How many terminals there are, with the end marker.
    pub fn terminal_count(&self) -> usize {
        self.terminal_names.len()
    }

    /// How many nonterminals there are, with `S'`.
    pub fn nonterminal_count(&self) -> usize {
        self.nonterminal_names.len()
    }

    /// How many productions there are, with `S' → S`.
    pub fn production_count(&self) -> usize {
        self.productions.len()
    }

    /// The terminals in the order of a table's columns, which puts the end marker last.
    pub fn terminals(&self) -> impl Iterator<Item = Terminal> + use<> {
        (1..self.terminal_count())
            .map(Terminal::new)
            .chain([Terminal::END])
    }

    /// The grammar's own nonterminals, without `S'`.
    pub fn nonterminals(&self) -> impl Iterator<Item = Nonterminal> + use<> {
        (1..self.nonterminal_count()).map(Nonterminal::new)
    }

    /// The grammar's own productions, without `S' → S`.
    pub fn productions(&self) -> impl Iterator<Item = ProductionId> + use<> {
        (1..self.production_count()).map(ProductionId::new)
    }

    /// All the productions, from `S' → S` on.
    pub(super) fn augmented_productions(&self) -> impl Iterator<Item = ProductionId> + use<> {
        (0..self.production_count()).map(ProductionId::new)
    }

    pub(super) fn symbol_count(&self) -> usize {
        self.terminal_count() + self.nonterminal_count()
    }

    /// A number below [`Grammar::symbol_count`], for tables that hold both kinds of symbol.
    pub(super) fn symbol_index(&self, symbol: Symbol) -> usize {
        match symbol {
            Symbol::Terminal(terminal) => terminal.index(),
            Symbol::Nonterminal(nonterminal) => self.terminal_count() + nonterminal.index(),
        }
    }

    pub fn production(&self, id: ProductionId) -> &Production {
        &self.productions[id.index()]
    }

    /// The productions whose head is `nonterminal`.
    pub fn alternatives(&self, nonterminal: Nonterminal) -> &[ProductionId] {
        &self.alternatives[nonterminal.index()]
    }

    pub fn name(&self, symbol: impl Into<Symbol>) -> &str {
        match symbol.into() {
            Symbol::Terminal(terminal) => &self.terminal_names[terminal.index()],
            Symbol::Nonterminal(nonterminal) => &self.nonterminal_names[nonterminal.index()],
        }
    }

    pub fn terminal_named(&self, name: &str) -> Option<Terminal> {
        self.terminals()
            .find(|&terminal| self.name(terminal) == name)
    }

    pub fn nonterminal_named(&self, name: &str) -> Option<Nonterminal> {
        self.nonterminals()
            .find(|&nonterminal| self.name(nonterminal) == name)
    }

    pub fn precedence(&self, terminal: Terminal) -> Option<Precedence> {
        self.precedences[terminal.index()]
    }

    pub fn production_precedence(&self, id: ProductionId) -> Option<Precedence> {
        self.precedence(self.production(id).precedence_of?)
    }

    /// The symbols' names with spaces between them, or `ε` if there are none.
    pub fn spell(&self, symbols: &[Symbol]) -> String {
        if symbols.is_empty() {
            return "ε".to_owned();
        }

        let names: Vec<&str> = symbols.iter().map(|&symbol| self.name(symbol)).collect();
        names.join(" ")
    }

    /// A production as a textbook writes it: `E → E + T`.
    pub fn spell_production(&self, id: ProductionId) -> String {
        let production = self.production(id);
        format!(
            "{} → {}",
            self.name(production.head),
            self.spell(&production.body)
        )
    }
}
