//! From a [`Reading`] to the [`Grammar`] that the algorithms take, and back again.

use glassc_automata::context_free::{
    Grammar, GrammarBuilder, Nonterminal, ProductionId, Symbol, Terminal,
};
use rustc_hash::FxHashMap;

use super::reading::{Alternative, Class, Origin, Reading, SymbolId};

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Numbering {
    pub(crate) grammar: Grammar,
    symbols: FxHashMap<SymbolId, Symbol>,
    ids: FxHashMap<Symbol, SymbolId>,
}

impl Numbering {
    /// `None` unless the reading is whole. `end_marker` is the name of that terminal.
    pub(crate) fn new(reading: &Reading, end_marker: &str) -> Option<Self> {
        reading
            .is_whole()
            .then(|| Self::guessed(reading, end_marker))?
    }

    /// Takes each undefined symbol for the one that it misspells, or else for a token.
    pub(super) fn guessed(reading: &Reading, end_marker: &str) -> Option<Self> {
        let start = reading.start.filter(|_| !reading.is_broken)?;
        let mut builder = GrammarBuilder::default();
        builder.name_end_marker(end_marker);

        // Tables list the nonterminals in the order of their rules.
        let heads = reading.rules.iter().map(|rule| rule.head.symbol);
        let mut symbols = FxHashMap::default();
        for id in heads.chain(reading.symbol_ids()) {
            if let Some(symbol) = add_symbol(&mut builder, reading, id) {
                symbols.insert(id, symbol);
            }
        }

        for undefined in &reading.undefined {
            let meant = undefined
                .meant
                .and_then(|meant| symbols.get(&meant).copied());
            let guess =
                meant.unwrap_or_else(|| builder.terminal(&reading[undefined.symbol].name).into());
            symbols.insert(undefined.symbol, guess);
        }

        for alternative in &reading.alternatives {
            let head = symbols.get(&alternative.head)?.nonterminal()?;
            let body = alternative.body.iter();
            let body = body.map(|element| symbols.get(&element.symbol).copied());
            let production = builder.production(head, body.collect::<Option<_>>()?);

            if let Some(token) = alternative.precedence_of {
                builder.set_production_precedence(production, symbols.get(&token)?.terminal());
            } else if reading.options.needs_explicit_precedence {
                builder.set_production_precedence(production, None);
            }
        }

        Some(Self {
            grammar: builder.build(symbols.get(&start)?.nonterminal()?),
            ids: symbols.iter().map(|(&id, &symbol)| (symbol, id)).collect(),
            symbols,
        })
    }

    /// `None` for a name that is declared, but is neither a token nor has a rule.
    pub(crate) fn symbol(&self, id: SymbolId) -> Option<Symbol> {
        self.symbols.get(&id).copied()
    }

    pub(crate) fn nonterminal(&self, id: SymbolId) -> Option<Nonterminal> {
        self.symbol(id)?.nonterminal()
    }

    /// `None` for `S'`, and for an end marker that the file does not name.
    pub(crate) fn id(&self, symbol: impl Into<Symbol>) -> Option<SymbolId> {
        self.ids.get(&symbol.into()).copied()
    }
}

impl Reading {
    /// `None` for `S' → S`.
    pub(crate) fn alternative(&self, production: ProductionId) -> Option<&Alternative> {
        self.alternatives.get(production.index().checked_sub(1)?)
    }
}

fn add_symbol(builder: &mut GrammarBuilder, reading: &Reading, id: SymbolId) -> Option<Symbol> {
    let declared = &reading[id];
    let terminal = match declared.class {
        Class::Undefined => return None,
        Class::Nonterminal => return Some(builder.nonterminal(&declared.name).into()),
        Class::Token if declared.is_end_marker() => {
            builder.name_end_marker(&declared.name);
            Terminal::END
        }
        Class::Token => builder.terminal(&declared.name),
    };

    if declared.origin == Origin::Predefined && declared.name == "error" {
        builder.set_error_token(terminal);
    }
    if let Some(precedence) = declared.precedence {
        builder.set_precedence(terminal, precedence.value);
    }
    Some(terminal.into())
}
