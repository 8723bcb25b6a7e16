//! Repair of unbalanced braces, by indentation.
//!
//! A missing brace shows only at the end of its function, and the grammar cannot tell where it belongs. So before
//! an item is parsed its braces are counted, up to the next function's header. If they do not balance, each place
//! for the brace is scored by how many lines would then be indented against the structure.

use std::cmp::Reverse;
use std::ops::Range;

use super::repair::Repair;
use super::{Parser, Token};
use crate::SyntaxKind::*;

const MAX_REPAIRS: usize = 16;
/// How many tokens the scoring of one repair may visit.
const BUDGET: usize = 2_000_000;
/// A longer list of parameters is not recognised as a function's header.
const MAX_HEADER: usize = 512;

impl Parser<'_> {
    pub(crate) fn at_function_header(&mut self) -> bool {
        self.is_function_header(self.position)
    }

    /// Whether a line starts at `start` with `type name(...) {`, which cannot occur inside a function.
    fn is_function_header(&mut self, start: usize) -> bool {
        if !self.token(start).first_on_line {
            return false;
        }
        let mut at = start;
        while at - start < MAX_HEADER
            && (matches!(self.token(at).kind, Ident | Star) || self.token(at).kind.is_specifier())
        {
            at += 1;
        }
        if at < start + 2 || self.token(at).kind != LParen || self.token(at - 1).kind != Ident {
            return false;
        }
        let mut depth = 0;
        for at in at..at + MAX_HEADER {
            match self.token(at).kind {
                LParen => depth += 1,
                RParen if depth == 1 => return self.token(at + 1).kind == LBrace,
                RParen => depth -= 1,
                Semi | LBrace | RBrace | Eof => break,
                _ => {}
            }
        }
        false
    }

    /// Whether the item at the cursor closes its braces, and is followed by what looks like another item.
    fn looks_balanced(&mut self) -> bool {
        let (start, mut depth, mut in_body) = (self.position, 0u32, false);
        for at in start.. {
            let kind = self.token(at).kind;
            match kind {
                Eof => return depth == 0,
                _ if depth > 0 && self.is_function_header(at) => return false,
                LBrace if depth == 0 => {
                    (depth, in_body) = (1, at > start && self.token(at - 1).kind == RParen)
                }
                LBrace => depth += 1,
                RBrace if depth == 0 => return false,
                RBrace => depth -= 1,
                RParen if depth == 0 => match self.token(at + 1) {
                    next if next.first_on_line && !matches!(next.kind, LBrace | AttributeKw) => {
                        return false;
                    }
                    _ => {}
                },
                _ => {}
            }
            if depth == 0 && (kind == Semi || (kind == RBrace && in_body)) {
                let next = self.token(at + 1);
                let opens_item = next.kind.is_specifier() || self.is_typedef_name(at + 1 - start);
                return next.kind == Eof || (opens_item && next.indent <= self.token(start).indent);
            }
        }
        true
    }

    pub(super) fn balance_braces(&mut self, rule: fn(&mut Self)) {
        let start = self.position;
        if self.token(start).piece < self.braces_counted_to || self.looks_balanced() {
            return;
        }
        let (mut end, mut open, mut seen_brace) = (start, 0i64, false);
        while self.token(end).kind != Eof && !(seen_brace && self.is_function_header(end)) {
            let step = i64::from(self.tokens[end].kind == LBrace)
                - i64::from(self.tokens[end].kind == RBrace);
            (end, open, seen_brace) = (end + 1, open + step, seen_brace || step != 0);
        }
        self.braces_counted_to = self.tokens[end].piece;
        if open.unsigned_abs() > MAX_REPAIRS as u64 {
            return;
        }
        while open != 0 {
            let Some(repair) = self.choose_brace(start..end, open, rule) else {
                return;
            };
            self.commit(repair);
            end = if matches!(repair, Repair::Insert(..)) {
                end + 1
            } else {
                end - 1
            };
            open -= open.signum();
        }
    }

    fn choose_brace(
        &mut self,
        region: Range<usize>,
        open: i64,
        rule: fn(&mut Self),
    ) -> Option<Repair> {
        let tokens = &self.tokens[region.start..=region.end];
        let mut repairs = candidates(tokens, region.start, open > 0);
        let first_oddity = region.start + disagreement(tokens).1;
        repairs.sort_by_key(|(repair, _)| repair.position().abs_diff(first_oddity));
        repairs.truncate((BUDGET / tokens.len()).max(4));
        let mut changed = Vec::new();
        repairs.sort_by_cached_key(|&(repair, rank)| {
            tokens.clone_into(&mut changed);
            repair.apply(&mut changed, region.start);
            (disagreement(&changed).0, rank, Reverse(repair.position()))
        });
        // If the brace is the only slip, the grammar can confirm its place.
        let window = region.start..region.end + 1;
        if open.abs() == 1
            && let Some(unrepaired) = self.trial(window.clone(), None, rule)
        {
            let limit = unrepaired.failed_at.unwrap_or(region.end);
            for &(repair, _) in repairs
                .iter()
                .filter(|(repair, _)| repair.position() <= limit)
            {
                match self.trial(window.clone(), Some(repair), rule) {
                    Some(trial) if trial.failed_at.is_none() => return Some(repair),
                    Some(_) => {}
                    None => break,
                }
            }
        }
        repairs
            .iter()
            .find(|(_, rank)| *rank != Rank::InInitialiser)
            .map(|&(repair, _)| repair)
    }
}

/// Decides between repairs that fit the indentation equally well.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Usual,
    InInitialiser,
    Removal,
    BareBlock,
}

/// Where a `}` could be added, or else a `{` added or a `}` removed. The last token follows the region.
fn candidates(tokens: &[Token], base: usize, needs_close: bool) -> Vec<(Repair, Rank)> {
    let mut repairs = Vec::new();
    let (mut after_equals, mut parentheses) = (false, 0u32);
    for (index, &next) in tokens.iter().enumerate() {
        let (at, previous) = (
            base + index,
            index.checked_sub(1).map_or(Eof, |index| tokens[index].kind),
        );
        match previous {
            Eq if parentheses == 0 => after_equals = true,
            Semi => (after_equals, parentheses) = (false, 0),
            LParen => parentheses += 1,
            RParen => parentheses = parentheses.saturating_sub(1),
            _ => {}
        }
        let is_last = index + 1 == tokens.len();
        let rank = match previous {
            _ if needs_close && is_last => Some(Rank::Usual),
            Eof => None,
            Semi | LBrace | RBrace if needs_close && !after_equals => Some(Rank::Usual),
            _ if needs_close => matches!(next.kind, Comma | Semi | RBrace)
                .then_some(Rank::InInitialiser)
                .filter(|_| after_equals),
            Eq | Comma | LBrace if after_equals => Some(Rank::InInitialiser),
            RParen | ElseKw | DoKw if parentheses == 0 && !after_equals && next.kind != Semi => {
                Some(Rank::Usual)
            }
            Ident | StructKw | UnionKw | EnumKw if next.first_on_line => Some(Rank::Usual),
            Semi | LBrace | RBrace if !is_last => Some(Rank::BareBlock),
            _ => None,
        };
        repairs.extend(rank.map(|rank| {
            (
                Repair::Insert(at, if needs_close { RBrace } else { LBrace }),
                rank,
            )
        }));
        if !needs_close && next.kind == RBrace && !next.assumed {
            repairs.push((Repair::Delete(at), Rank::Removal));
        }
    }
    repairs
}

/// How much the indentation disagrees with the braces, and the first token where it does.
fn disagreement(tokens: &[Token]) -> (u32, usize) {
    struct Open {
        /// The indentation of the line that opens the block, and of its first statement.
        head: Option<u16>,
        body: Option<u16>,
    }
    let mut blocks = vec![Open {
        head: None,
        body: Some(tokens[0].indent),
    }];
    let (mut cost, mut first) = (0, tokens.len());
    let (mut previous, mut head, mut parentheses) = (Semi, tokens[0].indent, 0u32);
    for (index, token) in tokens.iter().enumerate() {
        let outermost = blocks.len() == 1;
        let innermost = blocks.len() - 1;
        let block = &mut blocks[innermost];
        let starts_statement = parentheses == 0 && matches!(previous, Semi | LBrace | RBrace);
        let step = match token.kind {
            RBrace if outermost => 3,
            _ if !token.first_on_line => 0,
            RBrace => 2 * u32::from(block.head.is_some_and(|head| head != token.indent)),
            // Labels are indented in many ways.
            CaseKw | DefaultKw | Eof => 0,
            Ident if tokens.get(index + 1).is_some_and(|next| next.kind == Colon) => 0,
            _ if starts_statement => match block.body {
                Some(body) => u32::from(body != token.indent),
                None => u32::from(block.head >= Some(*block.body.insert(token.indent))),
            },
            _ => 0,
        };
        if step > 0 {
            (cost, first) = (cost + step, first.min(index));
        }
        if token.first_on_line && parentheses == 0 {
            head = token.indent;
        }
        match token.kind {
            LParen => parentheses += 1,
            RParen => parentheses = parentheses.saturating_sub(1),
            LBrace => {
                let head = if token.assumed && starts_statement {
                    block.body
                } else {
                    Some(head)
                };
                blocks.push(Open { head, body: None });
                parentheses = 0;
            }
            RBrace if !outermost => {
                blocks.pop();
                parentheses = 0;
            }
            _ => {}
        }
        previous = token.kind;
    }
    (cost, first)
}
