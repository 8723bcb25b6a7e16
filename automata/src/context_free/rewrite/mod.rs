//! Transformations that change a grammar's rules and keep its language.
//!
//! Each gives a [`Rewrite`], which holds only the rules that change.

mod left_factoring;
mod left_recursion;
#[cfg(test)]
mod tests;

pub use self::left_factoring::factor;
pub use self::left_recursion::{Obstacle, remove_left_recursion};
use super::{Grammar, GrammarBuilder, Nonterminal, Symbol, Terminal};

/// The rules that take the place of some of a grammar's, and those that are added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    rules: Vec<Rule>,
    /// For each new nonterminal, the one that it was made for.
    origins: Vec<Nonterminal>,
    involved: Vec<Nonterminal>,
}

/// All alternatives of one nonterminal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    pub head: Part,
    pub bodies: Vec<Vec<Part>>,
}

/// A symbol of the rewritten grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Old(Symbol),
    /// A position in [`Rewrite::origins`].
    New(usize),
}

impl Rewrite {
    fn involving(involved: &[Nonterminal]) -> Self {
        Self {
            rules: Vec::new(),
            origins: Vec::new(),
            involved: involved.to_vec(),
        }
    }

    /// The rule of a new nonterminal comes after that of its origin.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// For each new nonterminal, the one that it was made for.
    pub fn origins(&self) -> &[Nonterminal] {
        &self.origins
    }

    /// The old nonterminals whose alternatives are changed, or are copied into other rules.
    pub fn involved(&self) -> &[Nonterminal] {
        &self.involved
    }

    /// The whole rewritten grammar, without precedences. The old nonterminals keep their numbers.
    /// `new_names` has a name for each new nonterminal.
    pub fn apply(&self, grammar: &Grammar, new_names: &[String]) -> Grammar {
        let mut builder = GrammarBuilder::default();
        builder.name_end_marker(grammar.name(Terminal::END));
        for terminal in grammar.terminals().take(grammar.terminal_count() - 1) {
            builder.terminal(grammar.name(terminal));
        }
        for nonterminal in grammar.nonterminals() {
            builder.nonterminal(grammar.name(nonterminal));
        }

        let added: Vec<Nonterminal> = new_names
            .iter()
            .map(|name| builder.nonterminal(name))
            .collect();
        let symbol = |part| match part {
            Part::Old(symbol) => symbol,
            Part::New(number) => added[number].into(),
        };

        let is_kept = |&head: &Nonterminal| self.rules.iter().all(|rule| rule.head != head.into());
        let kept: Vec<Rule> = grammar
            .nonterminals()
            .filter(is_kept)
            .map(|head| Rule::of(grammar, head))
            .collect();
        for rule in kept.iter().chain(&self.rules) {
            let Symbol::Nonterminal(head) = symbol(rule.head) else {
                continue;
            };
            for body in &rule.bodies {
                builder.production(head, body.iter().copied().map(symbol).collect());
            }
        }
        builder.build(grammar.start())
    }

    /// Names for the new nonterminals that no grammar's text can hold.
    fn placeholder_names(&self) -> Vec<String> {
        (0..self.origins.len())
            .map(|number| format!("new {number}"))
            .collect()
    }

    fn add_nonterminal(&mut self, origin: Nonterminal) -> Part {
        self.origins.push(origin);
        Part::New(self.origins.len() - 1)
    }
}

impl Rule {
    /// The alternatives of `head` as the grammar has them.
    fn of(grammar: &Grammar, head: Nonterminal) -> Self {
        let body = |&id| {
            grammar
                .production(id)
                .body
                .iter()
                .copied()
                .map(Part::Old)
                .collect()
        };
        Self {
            head: head.into(),
            bodies: grammar.alternatives(head).iter().map(body).collect(),
        }
    }
}

impl From<Nonterminal> for Part {
    fn from(nonterminal: Nonterminal) -> Self {
        Self::Old(nonterminal.into())
    }
}
