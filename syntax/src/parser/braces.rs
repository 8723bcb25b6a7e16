//! Repairs unbalanced braces, by indentation.
//!
//! A missing brace shows only at the end of its function, and the grammar cannot tell where it
//! belongs. Here a `}` would parse after any of the lines 2 to 5:
//!
//! ```text
//! 1  int f(int n) {
//! 2      while (n > 0) {
//! 3          n--;
//! 4      return n;
//! 5  }
//! ```
//!
//! But only after line 3 does it leave every line indented as the braces say, so that is where
//! "expected `}` here" is reported.
//!
//! Before an item is parsed, its braces are counted, up to the next function of the file, which
//! `headers` finds. If they do not balance, each place for the brace gets a score from
//! `indentation`, and the best is taken.

use std::cmp::Reverse;
use std::ops::Range;

use super::headers::Margin;
use super::indentation::disagreement;
use super::repair::Repair;
use super::{Parser, Rule, Token};
use crate::SyntaxKind::{self, *};

/// If more braces than this are missing, none is repaired.
const MAX_REPAIRS: u64 = 16;
/// How many tokens the scoring of one repair may visit.
const BUDGET: usize = 2_000_000;
/// So many places are scored even if that goes over the budget.
const LEAST_CANDIDATES: usize = 4;

/// The tokens whose braces were counted.
struct Region {
    tokens: Range<usize>,
    /// How many more `{` than `}` there are.
    unclosed: i64,
}

#[derive(Clone, Copy)]
struct Candidate {
    repair: Repair,
    rank: Rank,
}

/// Decides between repairs that fit the indentation equally well. The first is the likeliest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Usual,
    InInitializer,
    Removal,
    /// A `{` that no `if`, loop or function stands before.
    BareBlock,
}

impl Parser<'_> {
    /// Adds or removes braces until those of the item at the cursor balance.
    pub(super) fn balance_braces(&mut self, rule: Rule) {
        let first = self.token(self.position);
        if first.piece < self.braces_counted_to {
            return;
        }

        self.margin = Margin {
            indent: first.indent,
            open_until: 0,
        };
        if self.looks_balanced() {
            return;
        }

        let mut region = self.count_braces();
        self.braces_counted_to = self.tokens[region.tokens.end].piece;
        if region.unclosed.unsigned_abs() > MAX_REPAIRS {
            return;
        }

        while region.unclosed != 0 {
            let Some(repair) = self.choose_brace(&region, rule) else {
                return;
            };
            self.commit(repair);

            match repair {
                Repair::Insert(..) => region.tokens.end += 1,
                Repair::Delete(_) => region.tokens.end -= 1,
            }
            region.unclosed -= region.unclosed.signum();
        }
    }

    /// Whether the item at the cursor closes its braces, and another item seems to follow it.
    /// This quick test is all that a correct item costs.
    fn looks_balanced(&mut self) -> bool {
        let start = self.position;
        let mut depth = 0;
        let mut in_function = false;

        for at in start.. {
            let kind = self.token(at).kind;
            match kind {
                Eof => return depth == 0,
                _ if depth > 0 && self.starts_next_function(at, depth) => return false,
                LBrace if depth == 0 => {
                    depth = 1;
                    in_function = at > start && self.token(at - 1).kind == RParen;
                }
                LBrace => depth += 1,
                RBrace if depth == 0 => return false,
                RBrace => depth -= 1,
                RParen if depth == 0 && self.may_lack_opening_brace(at + 1) => return false,
                _ => {}
            }

            let ends_item = depth == 0 && (kind == Semi || (kind == RBrace && in_function));
            if ends_item {
                return self.may_start_next_item(at + 1);
            }
        }
        true
    }

    /// Whether the token at `at`, after a `)`, could be the first of a body that has lost its `{`.
    fn may_lack_opening_brace(&mut self, at: usize) -> bool {
        let token = self.token(at);
        token.first_on_line && !matches!(token.kind, LBrace | AttributeKw)
    }

    /// Whether the file ends at `at`, or a type starts there that is not indented further than
    /// the item at the cursor.
    fn may_start_next_item(&mut self, at: usize) -> bool {
        let token = self.token(at);
        let starts_type = token.kind.is_specifier() || self.is_typedef_name(at - self.position);
        token.kind == Eof || (starts_type && token.indent <= self.token(self.position).indent)
    }

    /// Counts the braces from the cursor to the file's next function that follows a brace.
    fn count_braces(&mut self) -> Region {
        let mut end = self.position;
        let mut unclosed = 0;
        let mut last_brace: Option<Token> = None;

        while self.token(end).kind != Eof {
            let is_end = match last_brace {
                None => false,
                // The item has plainly ended, so even an indented function is not inside it.
                Some(brace) if unclosed <= 0 && brace.indent <= self.margin.indent => {
                    self.is_function_header(end)
                }
                Some(_) => self.starts_next_function(end, unclosed),
            };
            if is_end {
                break;
            }

            let token = self.tokens[end];
            if matches!(token.kind, LBrace | RBrace) {
                unclosed += if token.kind == LBrace { 1 } else { -1 };
                last_brace = Some(token);
            }
            end += 1;
        }

        Region {
            tokens: self.position..end,
            unclosed,
        }
    }

    /// The best repair that brings the region one brace nearer to balance.
    fn choose_brace(&mut self, region: &Region, rule: Rule) -> Option<Repair> {
        let candidates = self.candidates_by_indentation(region);

        // If the brace is the only mistake, the grammar can confirm its place.
        if region.unclosed.abs() == 1
            && let Some(repair) = self.first_that_parses(region, &candidates, rule)
        {
            return Some(repair);
        }

        candidates
            .iter()
            .find(|candidate| candidate.rank != Rank::InInitializer)
            .map(|candidate| candidate.repair)
    }

    /// The repairs for the region, sorted by how well they fit its indentation.
    fn candidates_by_indentation(&self, region: &Region) -> Vec<Candidate> {
        let base = region.tokens.start;
        let tokens = &self.tokens[base..=region.tokens.end];
        let mut candidates = candidates(tokens, base, region.unclosed > 0);

        // Each score reads all the tokens. In a long region, keep only the places that are
        // nearest to the first badly indented line.
        let suspect = base + disagreement(tokens).first_token;
        candidates.sort_by_key(|candidate| candidate.repair.position().abs_diff(suspect));
        candidates.truncate((BUDGET / tokens.len()).max(LEAST_CANDIDATES));

        let mut repaired = Vec::new();
        candidates.sort_by_cached_key(|&Candidate { repair, rank }| {
            tokens.clone_into(&mut repaired);
            repair.apply(&mut repaired, base);
            (
                disagreement(&repaired).cost,
                rank,
                Reverse(repair.position()),
            )
        });
        candidates
    }

    /// The first of `candidates` with which the region parses without an error.
    fn first_that_parses(
        &mut self,
        region: &Region,
        candidates: &[Candidate],
        rule: Rule,
    ) -> Option<Repair> {
        let window = region.tokens.start..region.tokens.end + 1;

        // A change after the first error cannot remove that error.
        let unrepaired = self.trial(window.clone(), None, rule)?;
        let last_useful = unrepaired.failed_at.unwrap_or(region.tokens.end);

        for &Candidate { repair, .. } in candidates {
            if repair.position() <= last_useful {
                let trial = self.trial(window.clone(), Some(repair), rule)?;
                if trial.failed_at.is_none() {
                    return Some(repair);
                }
            }
        }
        None
    }
}

/// Where a `}` could be added, or else where a `{` could be added or a `}` removed. The first of
/// `tokens` has the position `base`, and the last is the one after the region.
fn candidates(tokens: &[Token], base: usize, lacks_closing_brace: bool) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let mut add = |repair, rank| candidates.push(Candidate { repair, rank });
    let mut gap = Gap {
        previous: Eof,
        in_initializer: false,
        open_parentheses: 0,
    };

    for (index, &next) in tokens.iter().enumerate() {
        let position = base + index;
        let is_last = index + 1 == tokens.len();

        if lacks_closing_brace {
            if let Some(rank) = gap.rank_of_closing_brace(next, is_last) {
                add(Repair::Insert(position, RBrace), rank);
            }
        } else {
            if let Some(rank) = gap.rank_of_opening_brace(next, is_last) {
                add(Repair::Insert(position, LBrace), rank);
            }
            if next.kind == RBrace && !next.assumed {
                add(Repair::Delete(position), Rank::Removal);
            }
        }

        gap.move_past(next.kind);
    }
    candidates
}

/// A place between two tokens.
struct Gap {
    /// The token before it, or `Eof` at the start of the region.
    previous: SyntaxKind,
    /// Whether an `=` outside parentheses has come since the last `;`.
    in_initializer: bool,
    open_parentheses: u32,
}

impl Gap {
    fn move_past(&mut self, kind: SyntaxKind) {
        self.previous = kind;
        match kind {
            Eq if self.open_parentheses == 0 => self.in_initializer = true,
            Semi => {
                self.in_initializer = false;
                self.open_parentheses = 0;
            }
            LParen => self.open_parentheses += 1,
            RParen => self.open_parentheses = self.open_parentheses.saturating_sub(1),
            _ => {}
        }
    }

    /// How likely a `}` is here, if it is possible at all.
    fn rank_of_closing_brace(&self, next: Token, is_last: bool) -> Option<Rank> {
        match self.previous {
            _ if is_last => Some(Rank::Usual),
            Semi | LBrace | RBrace if !self.in_initializer => Some(Rank::Usual),
            _ if self.in_initializer && matches!(next.kind, Comma | Semi | RBrace) => {
                Some(Rank::InInitializer)
            }
            _ => None,
        }
    }

    /// How likely a `{` is here, if it is possible at all.
    fn rank_of_opening_brace(&self, next: Token, is_last: bool) -> Option<Rank> {
        let may_start_body =
            self.open_parentheses == 0 && !self.in_initializer && next.kind != Semi;

        match self.previous {
            Eq | Comma | LBrace if self.in_initializer => Some(Rank::InInitializer),
            RParen | ElseKw | DoKw if may_start_body => Some(Rank::Usual),
            Ident | StructKw | UnionKw | EnumKw if next.first_on_line => Some(Rank::Usual),
            Semi | LBrace | RBrace if !is_last => Some(Rank::BareBlock),
            _ => None,
        }
    }
}
