//! Repairs a statement by adding or removing one token. The method is that of Burke and Fisher,
//! "A practical method for LR and LL syntactic error diagnosis and recovery" (1987).
//!
//! What the parser expects at an error is often not what is missing. Here it expects a `;`:
//!
//! ```text
//! x = f a, b);                the parse fails at `a`
//! x = f; a, b);               with `;` before `a`, it fails two tokens later
//! x = f(a, b);                with `(` before `a`, it reaches the end: "expected `(` here"
//! ```
//!
//! So each small change at or before the error is tried on a copy of the tokens. The one that lets
//! the parse run furthest is kept, and is reported in place of the error.

use std::cmp::Reverse;
use std::ops::Range;

use super::errors::Failure;
use super::{Parser, Rule, Token};
use crate::SyntaxKind::{self, *};
use crate::{ErrorKind, FileRange, SyntaxError};

/// How far before an error the mistake is looked for, in tokens.
const LOOK_BACK: usize = 40;
/// How far past an error a trial runs.
const LOOK_AHEAD: usize = 30;
/// How far past an error a trial must get for its repair to count.
const LEAST_PROGRESS: usize = 6;
const REPAIRS_PER_STATEMENT: usize = 2;
/// How many tokens the trials of one item may read together.
const BUDGET: usize = 400_000;
/// The tokens that people forget, the likeliest first. Braces are left to `braces`.
const OFTEN_FORGOTTEN: [SyntaxKind; 6] = [Semi, Comma, RParen, RBracket, LParen, LBracket];

/// The state of the search for repairs in one item.
#[derive(Default)]
pub(super) struct Search {
    /// Whether the parser is reading a copy of the tokens, to try a repair.
    pub(super) in_trial: bool,
    /// Where the innermost statement starts.
    pub(super) statement_start: usize,
    /// How much of the [`BUDGET`] is used.
    spent: usize,
    /// How often the current trial has called [`Parser::note_oddity`].
    oddities: u32,
}

/// A change to the tokens.
#[derive(Clone, Copy)]
pub(super) enum Repair {
    /// Adds a token of this kind before the one at this position.
    Insert(usize, SyntaxKind),
    /// Removes the token at this position.
    Delete(usize),
}

impl Repair {
    pub(super) fn position(self) -> usize {
        match self {
            Self::Insert(position, _) | Self::Delete(position) => position,
        }
    }

    /// Changes `tokens`, the first of which has the position `base`.
    pub(super) fn apply(self, tokens: &mut Vec<Token>, base: usize) {
        let index = self.position() - base;
        match self {
            Self::Insert(_, kind) => {
                let assumed = Token {
                    kind,
                    assumed: true,
                    first_on_line: false,
                    ..tokens[index]
                };
                tokens.insert(index, assumed);
            }
            Self::Delete(_) => {
                tokens.remove(index);
            }
        }
    }
}

/// What came of trying a repair.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    /// The position at which the parse failed, if it did.
    pub(super) failed_at: Option<usize>,
    oddities: u32,
}

impl Trial {
    fn reached(self) -> usize {
        self.failed_at.unwrap_or(usize::MAX)
    }

    /// The better trial gets further, or equally far with fewer oddities.
    fn is_better_than(self, other: Self) -> bool {
        (self.reached(), Reverse(self.oddities)) > (other.reached(), Reverse(other.oddities))
    }

    fn is_perfect(self) -> bool {
        self.failed_at.is_none() && self.oddities == 0
    }
}

impl Parser<'_> {
    /// Parses one statement or declaration with `rule`. After an error, repairs it and parses it
    /// again. Moves past at least one token.
    pub(crate) fn repairing(&mut self, rule: Rule) {
        if self.search.in_trial {
            rule(self);
            return;
        }

        let start = self.checkpoint();
        let outer_failure = self.failure.take();
        let outer_statement_start = self.search.statement_start;

        for repairs_made in 0.. {
            self.search.statement_start = start.position;
            rule(self);

            let Some(failure) = self.failure.take() else {
                break;
            };
            if repairs_made == REPAIRS_PER_STATEMENT || self.halted {
                break;
            }
            let Some(repair) = self.best_repair(start.position, failure, rule) else {
                break;
            };

            self.search.spent += self.position - start.position;
            self.roll_back(start);
            self.commit(repair);
        }

        self.failure = outer_failure;
        self.search.statement_start = outer_statement_start;
        if self.position == start.position {
            self.node(Error, Self::bump);
        }
    }

    /// Counts a construct that is legal but seldom meant, such as the comma operator. These
    /// decide between repairs that get equally far.
    pub(crate) fn note_oddity(&mut self) {
        self.search.oddities += 1;
    }

    /// The best repair for the statement at `start`, if one is good enough.
    fn best_repair(&mut self, start: usize, failure: Failure, rule: Rule) -> Option<Repair> {
        let last = failure.position + LOOK_AHEAD;
        self.token(last);
        let window = start..self.tokens.len().min(last + 1);

        let mut best: Option<(Repair, Trial)> = None;
        for repair in self.candidates(start, failure) {
            let Some(trial) = self.trial(window.clone(), Some(repair), rule) else {
                break;
            };

            let makes_progress = trial.reached() >= failure.position + LEAST_PROGRESS;
            if makes_progress && best.is_none_or(|(_, best)| trial.is_better_than(best)) {
                best = Some((repair, trial));
            }
            if trial.is_perfect() {
                break;
            }
        }
        best.map(|(repair, _)| repair)
    }

    /// The repairs to try for the statement at `start`, the likeliest first.
    fn candidates(&self, start: usize, failure: Failure) -> Vec<Repair> {
        let at = failure.position;
        let first = self.tokens[start];
        let found = self.tokens[at];
        let mut repairs = Vec::new();

        // `int a b;` lacks a `,` rather than a `;`, unless `b` starts a line of its own.
        let continues_line = !found.first_on_line || found.indent > first.indent;
        if first.kind.is_specifier() && continues_line {
            repairs.push(Repair::Insert(at, Comma));
        }

        if let Some(wanted) = failure.wanted
            && (wanted == Colon || OFTEN_FORGOTTEN.contains(&wanted))
        {
            repairs.push(Repair::Insert(at, wanted));
        }
        repairs.extend(OFTEN_FORGOTTEN.map(|kind| Repair::Insert(at, kind)));
        if matches!(found.kind, RParen | RBracket | Comma) && !found.assumed {
            repairs.push(Repair::Delete(at));
        }

        for earlier in (start + 1..at).rev().take(LOOK_BACK) {
            repairs.extend(OFTEN_FORGOTTEN.map(|kind| Repair::Insert(earlier, kind)));
        }
        repairs
    }

    /// Parses a copy of the tokens in `window`, with `repair` made. Returns `None` when the budget
    /// has run out.
    pub(super) fn trial(
        &mut self,
        window: Range<usize>,
        repair: Option<Repair>,
        rule: Rule,
    ) -> Option<Trial> {
        self.search.spent += window.len();
        if self.search.spent > BUDGET {
            return None;
        }

        let mut copy = self.tokens[window.clone()].to_vec();
        let last = copy[copy.len() - 1];
        let is_cut_off = last.kind != Eof;
        if is_cut_off {
            copy.push(Token { kind: Eof, ..last });
        }
        if let Some(repair) = repair {
            repair.apply(&mut copy, window.start);
        }

        // A failure where the copy was cut off is no fault of the repair.
        let end = copy.len() - 1;
        let failed_in_copy = self.first_failure_in(copy, rule);
        let failed_in_copy = failed_in_copy.filter(|&index| !is_cut_off || index < end);

        // Count the position as if the repair had not moved the tokens.
        let failed_at = failed_in_copy.map(|index| match repair {
            Some(Repair::Insert(..)) => (window.start + index).saturating_sub(1),
            Some(Repair::Delete(_)) => window.start + index + 1,
            None => window.start + index,
        });
        Some(Trial {
            failed_at,
            oddities: self.search.oddities,
        })
    }

    /// Runs `rule` on `tokens` again and again, until it fails or the enclosing block ends. Then
    /// puts the parser back as it was.
    fn first_failure_in(&mut self, tokens: Vec<Token>, rule: Rule) -> Option<usize> {
        let before = self.checkpoint();
        let real_tokens = std::mem::replace(&mut self.tokens, tokens);
        let item_name = self.item_name.clone();
        self.position = 0;
        self.search.in_trial = true;
        self.search.oddities = 0;

        let in_block = self.depth > 0;
        while !(self.at(Eof) || (in_block && self.at(RBrace))) {
            rule(self);
        }
        let failure = self.failure.take();

        self.tokens = real_tokens;
        self.item_name = item_name;
        self.halted = false;
        self.search.in_trial = false;
        self.roll_back(before);
        failure.map(|failure| failure.position)
    }

    /// Makes a repair in the real tokens, and reports it.
    pub(super) fn commit(&mut self, repair: Repair) {
        let error = match repair {
            Repair::Insert(position, kind) => self.missing_token_error(position, kind),
            Repair::Delete(position) => {
                // The token stays in the tree, as trivia.
                let token = self.tokens[position];
                self.stream.pieces[token.piece as usize].kind = Skipped;
                self.extra_token_error(token)
            }
        };

        // It goes with the preprocessor's errors, because a roll-back must not remove it.
        if self.stream.errors.last() != Some(&error) {
            self.stream.errors.push(error);
        }
        repair.apply(&mut self.tokens, 0);
    }

    fn missing_token_error(&mut self, position: usize, kind: SyntaxKind) -> SyntaxError {
        let opens_statement = kind == LBrace
            && position > 0
            && matches!(self.tokens[position - 1].kind, Semi | LBrace | RBrace);

        let mut span = if opens_statement {
            self.span(self.tokens[position])
        } else {
            self.span_before(position)
        };
        if span.is_plain() {
            span.range = FileRange::empty(span.range.start);
        }

        let text = kind.spelling().unwrap_or_default();
        let place = if opens_statement {
            "before this"
        } else {
            "here"
        };
        let message = format!("expected `{text}` {place}");
        SyntaxError::new(ErrorKind::Syntax, span, message).with_fix(text)
    }

    fn extra_token_error(&self, token: Token) -> SyntaxError {
        let message = match token.kind {
            RParen => "this `)` has no `(` to match",
            RBracket => "this `]` has no `[` to match",
            RBrace => "this `}` has no `{` to match",
            _ => "this `,` separates nothing",
        };
        SyntaxError::new(ErrorKind::Syntax, self.span(token), message).with_fix("")
    }
}
