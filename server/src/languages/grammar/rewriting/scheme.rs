//! A translation scheme: the grammar, with each action as a terminal (the Dragon book, 5.4.4).
//!
//! ```text
//! list: list item { count++; } ;     →     list → list item «{ count++; }»
//! ```

use glassc_automata::context_free::{Grammar, GrammarBuilder, Nonterminal, Symbol};
use glassc_syntax::FileRange;
use rustc_hash::FxHashMap;

use crate::languages::grammar::reading::{Class, Element, Origin, Reading, SymbolId};

pub(super) struct Scheme {
    pub(super) grammar: Grammar,
    nonterminals: FxHashMap<SymbolId, Nonterminal>,
    /// A place in a rule that spells each symbol.
    spellings: FxHashMap<Symbol, FileRange>,
}

impl Scheme {
    /// The reading must have a rule.
    pub(super) fn new(text: &str, reading: &Reading) -> Self {
        let mut builder = GrammarBuilder::default();
        let mut nonterminals = FxHashMap::default();
        let mut spellings = FxHashMap::default();

        for head in reading.rules.iter().map(|rule| rule.head) {
            let nonterminal = builder.nonterminal(&reading[head.symbol].name);
            nonterminals.insert(head.symbol, nonterminal);
            spellings.entry(nonterminal.into()).or_insert(head.range);
        }

        for rule in &reading.rules {
            for alternative in rule
                .alternatives
                .iter()
                .map(|&index| &reading.alternatives[index])
            {
                let mut body = Vec::new();
                for element in &alternative.body {
                    body.push(symbol_for(&mut builder, text, reading, element));
                }
                body.extend(
                    alternative
                        .action
                        .iter()
                        .map(|last| Symbol::from(builder.terminal(&text[last.range]))),
                );

                let places = alternative.body.iter().map(|element| element.range);
                for (&symbol, range) in body
                    .iter()
                    .zip(places.chain(alternative.action.iter().map(|last| last.range)))
                {
                    spellings.entry(symbol).or_insert(range);
                }
                builder.production(nonterminals[&alternative.head], body);
            }
        }

        Self {
            grammar: builder.build(nonterminals[&reading.rules[0].head.symbol]),
            nonterminals,
            spellings,
        }
    }

    pub(super) fn nonterminal(&self, symbol: SymbolId) -> Option<Nonterminal> {
        self.nonterminals.get(&symbol).copied()
    }

    pub(super) fn spelling(&self, symbol: Symbol) -> FileRange {
        self.spellings[&symbol]
    }

    /// Whether `other` has the same productions, in any order.
    pub(super) fn has_the_rules_of(&self, other: &Grammar) -> bool {
        let spelled = |grammar: &Grammar| {
            let mut productions: Vec<String> = grammar
                .productions()
                .map(|id| grammar.spell_production(id))
                .collect();
            productions.sort();
            productions
        };
        spelled(&self.grammar) == spelled(other)
    }
}

fn symbol_for(
    builder: &mut GrammarBuilder,
    text: &str,
    reading: &Reading,
    element: &Element,
) -> Symbol {
    let declared = &reading[element.symbol];
    match (declared.origin, declared.class) {
        (Origin::Added, _) => builder.terminal(&text[element.range]).into(),
        (_, Class::Nonterminal) => builder.nonterminal(&declared.name).into(),
        _ => builder.terminal(&declared.name).into(),
    }
}
