//! The grammar that a view shows, with the place in the file of each symbol and production.

use glassc_automata::context_free::{
    Grammar, LrMethod, LrTable, Nonterminal, ProductionId, Sets, Symbol, TerminalSet, Usefulness,
};
use glassc_syntax::FileRange;

use super::layout::listed;
use crate::languages::grammar::GrammarFile;
use crate::languages::grammar::numbering::Numbering;
use crate::languages::grammar::reading::{Declared, Reading};
use crate::views::{Refusal, Request};

#[derive(Clone, Copy)]
pub(crate) struct Context<'db> {
    pub(super) request: &'db Request<'db>,
    pub(super) file: GrammarFile<'db>,
    pub(super) grammar: &'db Grammar,
    pub(super) reading: &'db Reading,
    numbering: &'db Numbering,
}

fn has_errors() -> Refusal {
    Refusal::Program("the grammar has errors".to_owned())
}

impl<'db> Context<'db> {
    pub(super) fn new(request: &'db Request<'db>) -> Result<Self, Refusal> {
        let file = GrammarFile::of(request.file());
        let numbering = file.numbering().ok_or_else(has_errors)?;

        Ok(Self {
            request,
            file,
            grammar: &numbering.grammar,
            reading: file.reading(),
            numbering,
        })
    }

    pub(super) fn sets(self) -> Result<&'db Sets, Refusal> {
        self.file.sets().ok_or_else(has_errors)
    }

    pub(super) fn usefulness(self) -> Result<&'db Usefulness, Refusal> {
        self.file.usefulness().ok_or_else(has_errors)
    }

    pub(super) fn lr_table(self, method: LrMethod) -> Result<&'db LrTable, Refusal> {
        let table = self.file.lr_table(method).ok_or_else(has_errors)?;
        table
            .as_ref()
            .map_err(|too_large| Refusal::Program(too_large.to_string()))
    }

    /// Stops the view if its request is cancelled.
    pub(super) fn checkpoint(self) {
        self.file.db.unwind_if_revision_cancelled();
    }

    /// The head of the rule that the user points at.
    pub(super) fn focus(self) -> Option<Nonterminal> {
        let subject = self.request.subject.as_ref()?;
        let rule = self.reading.rule_at(subject.range.start)?;
        self.numbering.nonterminal(rule.head.symbol)
    }

    /// `None` for a symbol that the file does not name.
    pub(super) fn declared(self, symbol: impl Into<Symbol>) -> Option<&'db Declared> {
        Some(&self.reading[self.numbering.id(symbol)?])
    }

    pub(super) fn symbol_source(self, symbol: impl Into<Symbol>) -> Option<FileRange> {
        Some(self.declared(symbol)?.range)
    }

    /// `S' → S` leads to the start symbol.
    pub(super) fn source(self, production: ProductionId) -> Option<FileRange> {
        match self.reading.alternative(production) {
            Some(alternative) => Some(alternative.body_range()),
            None => self.symbol_source(self.grammar.start()),
        }
    }

    /// `{ +, ), $ }`, with no more than `max` members.
    pub(super) fn set(self, set: &TerminalSet, max: usize) -> String {
        braced(&self.names(set, max))
    }

    /// `+, ), $`, with no more than `max` members.
    pub(super) fn names(self, set: &TerminalSet, max: usize) -> String {
        listed(set.iter().map(|terminal| self.grammar.name(terminal)), max)
    }
}

pub(super) fn braced(members: &str) -> String {
    if members.is_empty() {
        "{ }".to_owned()
    } else {
        format!("{{ {members} }}")
    }
}
