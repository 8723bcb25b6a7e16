//! Repair of a statement by one token, after Burke and Fisher.
//!
//! The parser notices a slip some way after it. So each small change near the error is tried on a copy of the
//! tokens, and the one that lets the parse run furthest is kept and reported in the error's place.

use std::cmp::Reverse;

use super::{Checkpoint, Parser, Token};
use crate::SyntaxKind::{self, *};
use crate::{ErrorKind, FileRange, SyntaxError};

/// How far before an error a slip is looked for, in tokens.
const LOOK_BACK: usize = 40;
/// How far past an error a trial runs, and how far it must get to count.
const LOOK_AHEAD: usize = 30;
const LEAST_PROGRESS: usize = 6;
const REPAIRS_PER_STATEMENT: usize = 2;
/// How many tokens the trials of one item may read together.
const BUDGET: usize = 400_000;

#[derive(Default)]
pub(super) struct Search {
    pub(super) in_trial: bool,
    /// Where the innermost statement starts.
    pub(super) statement: usize,
    spent: usize,
    /// Constructs that are legal but seldom meant. They decide between trials that get equally far.
    oddities: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Repair {
    Insert(usize, SyntaxKind),
    Delete(usize),
}

impl Repair {
    pub(super) fn position(self) -> usize {
        let (Self::Insert(at, _) | Self::Delete(at)) = self;
        at
    }

    /// Changes `tokens`, whose first is token number `base`.
    pub(super) fn apply(self, tokens: &mut Vec<Token>, base: usize) {
        let at = self.position() - base;
        match self {
            Self::Insert(_, kind) => tokens.insert(
                at,
                Token {
                    kind,
                    assumed: true,
                    first_on_line: false,
                    ..tokens[at]
                },
            ),
            Self::Delete(_) => drop(tokens.remove(at)),
        }
    }
}

pub(super) struct Trial {
    /// The token at which the parse failed, if it did.
    pub(super) failed_at: Option<usize>,
    oddities: u32,
}

impl Parser<'_> {
    pub(crate) fn oddity(&mut self) {
        self.search.oddities += 1;
    }

    /// Parses one statement or declaration with `rule`, which consumes at least a token.
    pub(crate) fn repairing(&mut self, rule: fn(&mut Self)) {
        let start = self.checkpoint();
        if self.search.in_trial {
            return rule(self);
        }
        let outer = (self.failure.take(), self.search.statement);
        for attempt in 0.. {
            self.search.statement = start.position;
            rule(self);
            let failure = self
                .failure
                .take()
                .filter(|_| attempt < REPAIRS_PER_STATEMENT && !self.halted);
            let Some(repair) =
                failure.and_then(|(at, wanted)| self.find_repair(start, at, wanted, rule))
            else {
                break;
            };
            self.search.spent += self.position - start.position;
            self.roll_back(start);
            self.commit(repair);
        }
        (self.failure, self.search.statement) = outer;
        if self.position == start.position {
            self.node(Error, Self::bump);
        }
    }

    fn find_repair(
        &mut self,
        start: Checkpoint,
        at: usize,
        wanted: Option<SyntaxKind>,
        rule: fn(&mut Self),
    ) -> Option<Repair> {
        self.token(at + LOOK_AHEAD);
        let window = start.position..self.tokens.len().min(at + LOOK_AHEAD + 1);
        let mut best = None;
        for repair in self.candidates(start.position, at, wanted) {
            let Some(trial) = self.trial(window.clone(), Some(repair), rule) else {
                break;
            };
            let score = (
                trial.failed_at.unwrap_or(usize::MAX),
                Reverse(trial.oddities),
            );
            if score.0 >= at + LEAST_PROGRESS && best.is_none_or(|(best, _)| score > best) {
                best = Some((score, repair));
            }
            if score == (usize::MAX, Reverse(0)) {
                break;
            }
        }
        best.map(|(_, repair)| repair)
    }

    /// The repairs for an error at `at` in the statement at `start`, the likeliest first.
    fn candidates(&self, start: usize, at: usize, wanted: Option<SyntaxKind>) -> Vec<Repair> {
        const KINDS: [SyntaxKind; 6] = [Semi, Comma, RParen, RBracket, LParen, LBracket];
        let (first, found) = (self.tokens[start], self.tokens[at]);
        let mut repairs = Vec::new();
        if first.kind.is_specifier() && (!found.first_on_line || found.indent > first.indent) {
            repairs.push(Repair::Insert(at, Comma));
        }
        let likely = wanted.filter(|&kind| kind == Colon || KINDS.contains(&kind));
        repairs.extend(
            likely
                .into_iter()
                .chain(KINDS)
                .map(|kind| Repair::Insert(at, kind)),
        );
        if matches!(found.kind, RParen | RBracket | Comma) && !found.assumed {
            repairs.push(Repair::Delete(at));
        }
        let earlier = (start + 1..at).rev().take(LOOK_BACK);
        repairs
            .extend(earlier.flat_map(|position| KINDS.map(|kind| Repair::Insert(position, kind))));
        repairs
    }

    /// Parses a copy of `window` with `rule`, again and again, until it fails or the enclosing block ends.
    /// `None` when the budget has run out.
    pub(super) fn trial(
        &mut self,
        window: std::ops::Range<usize>,
        repair: Option<Repair>,
        rule: fn(&mut Self),
    ) -> Option<Trial> {
        self.search.spent += window.len();
        if self.search.spent > BUDGET {
            return None;
        }
        let mut tokens = self.tokens[window.clone()].to_vec();
        let last = tokens[tokens.len() - 1];
        let is_cut = last.kind != Eof;
        if is_cut {
            tokens.push(Token { kind: Eof, ..last });
        }
        repair.inspect(|repair| repair.apply(&mut tokens, window.start));
        let end = tokens.len() - 1;

        let before = self.checkpoint();
        let saved = (
            std::mem::replace(&mut self.tokens, tokens),
            self.item_name.clone(),
        );
        (self.position, self.search.in_trial, self.search.oddities) = (0, true, 0);
        let in_block = self.depth > 0;
        while !(self.at(Eof) || (in_block && self.at(RBrace))) {
            rule(self);
        }
        // A failure where the copy was cut off is no fault of the repair.
        let failed_at = self
            .failure
            .take()
            .map(|(at, _)| at)
            .filter(|&at| !is_cut || at < end);
        (self.tokens, self.item_name) = saved;
        (self.halted, self.search.in_trial) = (false, false);
        self.roll_back(before);
        let unshift = |at: usize| match repair {
            Some(Repair::Insert(..)) => at.saturating_sub(1),
            Some(Repair::Delete(_)) => at + 1,
            None => at,
        };
        Some(Trial {
            failed_at: failed_at.map(|at| unshift(window.start + at)),
            oddities: self.search.oddities,
        })
    }

    /// Makes a repair for good, and reports it.
    pub(super) fn commit(&mut self, repair: Repair) {
        let token = self.tokens[repair.position()];
        let error = match repair {
            Repair::Insert(at, kind) => {
                let text = kind.spelling().unwrap_or_default();
                let opens_statement = kind == LBrace
                    && at > 0
                    && matches!(self.tokens[at - 1].kind, Semi | LBrace | RBrace);
                let (mut span, place) = if opens_statement {
                    (self.span(token), "before this")
                } else {
                    (self.span_before(at), "here")
                };
                if span.is_plain() {
                    span.range = FileRange::empty(span.range.start);
                }
                let range = span.range;
                SyntaxError::new(
                    ErrorKind::Syntax,
                    span,
                    format!("expected `{text}` {place}"),
                )
                .with_fix(range, text)
            }
            Repair::Delete(_) => {
                let span = self.span(token);
                let message = match token.kind {
                    RParen => "this `)` has no `(` to match",
                    RBracket => "this `]` has no `[` to match",
                    RBrace => "this `}` has no `{` to match",
                    _ => "this `,` separates nothing",
                };
                self.stream.pieces[token.piece as usize].kind = Skipped;
                let range = span.range;
                SyntaxError::new(ErrorKind::Syntax, span, message).with_fix(range, "")
            }
        };
        // Unlike the grammar's errors, this one must outlive a roll-back.
        if self.stream.errors.last() != Some(&error) {
            self.stream.errors.push(error);
        }
        repair.apply(&mut self.tokens, 0);
    }
}
