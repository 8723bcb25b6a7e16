//! An item: a production with a dot that says how much of its body has been seen.

use crate::context_free::{Grammar, ProductionId, Symbol, TerminalSet};

/// `E → E • + T` has its dot at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Item {
    pub production: ProductionId,
    pub dot: u32,
}

/// An item of a state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LrItem {
    pub item: Item,
    /// Only the items of LALR(1) and LR(1) states have lookaheads.
    pub lookaheads: Option<TerminalSet>,
}

impl Item {
    /// `S' → • S`.
    pub(crate) const START: Item = Item::first(ProductionId::AUGMENTED);
    /// `S' → S •`.
    pub const ACCEPT: Item = Item::START.advanced();

    pub(crate) const fn first(production: ProductionId) -> Item {
        Item { production, dot: 0 }
    }

    /// The item with its dot at the end.
    pub fn last(grammar: &Grammar, production: ProductionId) -> Item {
        let dot = grammar.production(production).body.len() as u32;
        Item { production, dot }
    }

    pub(crate) const fn advanced(self) -> Item {
        Item {
            dot: self.dot + 1,
            ..self
        }
    }

    pub(crate) fn retreated(self) -> Item {
        Item {
            dot: self.dot - 1,
            ..self
        }
    }

    /// Whether the item belongs to the kernel of its state. The closure adds the others.
    pub fn is_kernel(self) -> bool {
        self.dot > 0 || self == Item::START
    }

    pub fn before_dot(self, grammar: &Grammar) -> &[Symbol] {
        &grammar.production(self.production).body[..self.dot as usize]
    }

    pub fn after_dot(self, grammar: &Grammar) -> &[Symbol] {
        &grammar.production(self.production).body[self.dot as usize..]
    }

    pub fn next_symbol(self, grammar: &Grammar) -> Option<Symbol> {
        grammar
            .production(self.production)
            .body
            .get(self.dot as usize)
            .copied()
    }

    pub fn spell(self, grammar: &Grammar) -> String {
        let production = grammar.production(self.production);
        let mut words: Vec<&str> = production
            .body
            .iter()
            .map(|&symbol| grammar.name(symbol))
            .collect();
        words.insert(self.dot as usize, "•");
        format!("{} → {}", grammar.name(production.head), words.join(" "))
    }
}
