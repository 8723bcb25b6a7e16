//! Builds a reading from the inside out, as the searches find it.
//!
//! ```text
//!                       written                 pending
//! start                 [A → a •                ]
//! climb S → b • A B     [S → b [A → a •         ] B ]
//! expand B → c d        [S → b [A → a •] [B →   c d ] ]
//! ```

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::reading::{Piece, Reading};
use crate::context_free::{Grammar, Item, LrTable, Nonterminal, ProductionId, Symbol, Terminal};

pub(super) struct Sketch<'a> {
    grammar: &'a Grammar,
    table: &'a LrTable,
    lookahead: Terminal,
    written: VecDeque<Piece>,
    /// The symbols after the dot that may still be expanded, and the brackets that close.
    pending: VecDeque<Piece>,
    has_lookahead: bool,
}

impl<'a> Sketch<'a> {
    pub(super) fn new(
        grammar: &'a Grammar,
        table: &'a LrTable,
        item: Item,
        lookahead: Terminal,
    ) -> Self {
        let mut sketch = Sketch {
            grammar,
            table,
            lookahead,
            written: VecDeque::from([Piece::Dot]),
            pending: VecDeque::new(),
            has_lookahead: false,
        };
        sketch.wrap(item, item.after_dot(grammar));
        sketch
    }

    /// Makes all of it the child of `parent`, at the dot of that item.
    pub(super) fn climb(&mut self, parent: Item) {
        self.wrap(parent, &parent.after_dot(self.grammar)[1..]);
    }

    /// Replaces the next symbol with the body of one of its productions.
    pub(super) fn expand(&mut self, id: ProductionId) {
        self.pop_symbol();
        self.written.push_back(Piece::Open(id));

        self.pending.push_front(Piece::Close);
        for &symbol in self.grammar.production(id).body.iter().rev() {
            self.pending.push_front(Piece::Leaf(symbol));
        }
    }

    /// Lets the next symbol derive nothing.
    pub(super) fn erase(&mut self) {
        let erased = self.pop_symbol().and_then(Symbol::nonterminal);
        self.written.extend(erased.map(Piece::Erased));
    }

    /// Keeps the next symbol. The first one to be kept is expanded until the lookahead shows.
    pub(super) fn keep(&mut self) {
        match self.pop_symbol() {
            Some(Symbol::Nonterminal(nonterminal)) if !self.has_lookahead => {
                self.write_down_to_lookahead(nonterminal)
            }
            symbol => self.written.extend(symbol.map(Piece::Leaf)),
        }
        self.has_lookahead = true;
    }

    /// Writes what is pending as briefly as it can, with the lookahead first.
    pub(super) fn finish(mut self) -> Reading {
        let sets = self.table.sets();
        while let Some(symbol) = self.peek_symbol() {
            let gives_lookahead = !self.has_lookahead && sets.can_begin(&[symbol], self.lookahead);
            if sets.nullable(symbol) && !gives_lookahead {
                self.erase();
            } else {
                self.keep();
            }
        }

        // The end marker after `S' → S` is worth showing only as the lookahead.
        if self.written[0] == Piece::Open(ProductionId::AUGMENTED)
            && self.lookahead != Terminal::END
        {
            self.written.pop_back();
        }
        Reading(self.written.into())
    }

    fn wrap(&mut self, item: Item, rest: &[Symbol]) {
        for &symbol in item.before_dot(self.grammar).iter().rev() {
            self.written.push_front(Piece::Leaf(symbol));
        }
        self.written.push_front(Piece::Open(item.production));

        self.pending.extend(rest.iter().copied().map(Piece::Leaf));
        self.pending.push_back(Piece::Close);
        if item.production == ProductionId::AUGMENTED {
            self.pending.push_back(Piece::Leaf(Terminal::END.into()));
        }
    }

    /// Writes the brackets before the next symbol.
    fn peek_symbol(&mut self) -> Option<Symbol> {
        loop {
            if let Piece::Leaf(symbol) = self.pending.front()? {
                return Some(*symbol);
            }
            self.written.extend(self.pending.pop_front());
        }
    }

    fn pop_symbol(&mut self) -> Option<Symbol> {
        let symbol = self.peek_symbol()?;
        self.pending.pop_front();
        Some(symbol)
    }

    fn write_down_to_lookahead(&mut self, nonterminal: Nonterminal) {
        let path = self.path_to_lookahead(nonterminal);

        for item in path.iter().rev() {
            let before = item.before_dot(self.grammar).iter();
            self.written.push_back(Piece::Open(item.production));
            self.written.extend(
                before
                    .filter_map(|symbol| symbol.nonterminal())
                    .map(Piece::Erased),
            );
        }
        self.written.push_back(Piece::Leaf(self.lookahead.into()));

        for item in &path {
            let rest = &item.after_dot(self.grammar)[1..];
            self.written.extend(rest.iter().copied().map(Piece::Leaf));
            self.written.push_back(Piece::Close);
        }
    }

    /// The fewest productions by which `root` begins with the lookahead, from the innermost.
    /// Each item has its dot before the symbol that leads there.
    fn path_to_lookahead(&self, root: Nonterminal) -> Vec<Item> {
        let mut found_by: FxHashMap<Symbol, Option<Item>> = FxHashMap::default();
        let mut queue = VecDeque::from([root]);
        found_by.insert(root.into(), None);

        while let Some(head) = queue.pop_front() {
            let alternatives = self.grammar.alternatives(head).iter();
            for &id in alternatives.filter(|&&id| self.table.usefulness().is_useful(id)) {
                let mut item = Item::first(id);
                for &symbol in self.table.sets().leading(&self.grammar.production(id).body) {
                    found_by.entry(symbol).or_insert_with(|| {
                        queue.extend(symbol.nonterminal());
                        Some(item)
                    });
                    item = item.advanced();
                }
            }
        }

        let parent = |item: &Item| found_by[&self.grammar.production(item.production).head.into()];
        std::iter::successors(found_by[&self.lookahead.into()], parent).collect()
    }
}
