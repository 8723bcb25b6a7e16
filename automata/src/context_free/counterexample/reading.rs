//! One parse tree of an example, written flat with brackets: `[E → [E → E + E •] + E]`.

use crate::context_free::{Grammar, Nonterminal, ProductionId, Symbol};

/// Of a longer text, only this many words are shown on each side of the dot.
const MAX_WORDS_BESIDE_DOT: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    Open(ProductionId),
    Close,
    Leaf(Symbol),
    /// A nullable nonterminal that derives nothing here.
    Erased(Nonterminal),
    /// Where the parser stands when it meets the conflict.
    Dot,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Reading(pub(super) Vec<Piece>);

impl Reading {
    /// The leaves and the dot.
    pub(super) fn example(&self, grammar: &Grammar) -> String {
        let mut text = Text::default();
        for &piece in &self.0 {
            match piece {
                Piece::Leaf(symbol) => text.push(grammar.name(symbol)),
                Piece::Dot => text.push_dot(),
                _ => {}
            }
        }
        text.finish()
    }

    /// A chain of productions with one symbol each shares its brackets: `[E → T → F → id]`.
    pub(super) fn brackets(&self, grammar: &Grammar) -> String {
        let mut text = Text::default();
        let mut closers = Vec::new();
        let mut is_only_child = false;

        for &piece in &self.0 {
            let (opener, closer) = if is_only_child { ("", "") } else { ("[", "]") };
            is_only_child = false;

            match piece {
                Piece::Open(ProductionId::AUGMENTED) => closers.push(""),
                Piece::Open(id) => {
                    let production = grammar.production(id);
                    text.push(format!("{opener}{} →", grammar.name(production.head)));
                    if production.body.is_empty() {
                        text.push("ε");
                    }
                    closers.push(closer);
                    is_only_child = production.body.len() == 1;
                }
                Piece::Close => text.append(closers.pop().unwrap_or_default()),
                Piece::Leaf(symbol) => text.push(grammar.name(symbol)),
                Piece::Erased(head) => {
                    text.push(format!("{opener}{} → ε{closer}", grammar.name(head)))
                }
                Piece::Dot => text.push_dot(),
            }
        }
        text.finish()
    }
}

#[derive(Default)]
struct Text {
    words: Vec<String>,
    dot: usize,
}

impl Text {
    fn push(&mut self, word: impl Into<String>) {
        self.words.push(word.into());
    }

    fn push_dot(&mut self) {
        self.dot = self.words.len();
        self.push("•");
    }

    fn append(&mut self, ending: &str) {
        if let Some(word) = self.words.last_mut() {
            word.push_str(ending);
        }
    }

    fn finish(mut self) -> String {
        if self.words.len() > self.dot + MAX_WORDS_BESIDE_DOT {
            self.words
                .splice(self.dot + MAX_WORDS_BESIDE_DOT.., ["…".to_owned()]);
        }
        if self.dot > MAX_WORDS_BESIDE_DOT {
            self.words
                .splice(..self.dot - MAX_WORDS_BESIDE_DOT, ["…".to_owned()]);
        }
        self.words.join(" ")
    }
}
