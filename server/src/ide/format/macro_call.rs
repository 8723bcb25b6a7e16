//! The inside of a macro call, which the tree holds as one token.
//!
//! An argument's tokens are spaced by the parts that they play in the expansion. A macro that may turn an argument into
//! a string, as `assert` does, keeps its spacing: the program would print the difference.

use glassc_syntax::SyntaxKind::{self, *};
use glassc_syntax::{FileRange, SyntaxToken, tokenize};
use rustc_hash::FxHashMap;

use super::plan::{Gap, Style, has_newline};
use super::stream::Stream;
use crate::ide::spacing;

struct Spelled<'t> {
    kind: SyntaxKind,
    range: FileRange,
    /// Its first copy in the expansion.
    copy: Option<&'t SyntaxToken>,
}

impl Stream<'_> {
    pub(super) fn macro_call(
        &mut self,
        call: FileRange,
        gap: Gap,
        is_spaced: bool,
        expansion: Option<&SyntaxToken>,
    ) {
        let text = &self.text[call];
        let tokens: Vec<_> = tokenize(text)
            .filter(|(kind, _)| *kind != Whitespace)
            .collect();
        let is_beyond_expressions =
            |(kind, _): &(_, _)| matches!(kind, Semi | LBrace | Hash | Comment | Unknown);
        if tokens.len() == 1 || tokens.iter().any(is_beyond_expressions) {
            return self.push(Ident, call, gap, is_spaced);
        }
        let (mut copies, mut may_quote) = (FxHashMap::default(), false);
        for token in std::iter::successors(expansion.cloned(), SyntaxToken::next_token)
            .take_while(|it| self.is_spliced(it))
        {
            let span = self.parse.span(token.text_range());
            may_quote |= token.kind() == String
                && !(span.is_plain() && self.text[span.range] == *token.text());
            if span.is_plain() {
                copies.entry(span.range).or_insert(token);
            }
        }
        let spelled = |&(kind, range): &(_, FileRange)| {
            let range = FileRange::new(call.start + range.start, call.start + range.end);
            Spelled {
                kind,
                range,
                copy: copies.get(&range),
            }
        };
        let tokens: Vec<_> = tokens.iter().map(spelled).collect();
        self.push(Ident, tokens[0].range, gap, is_spaced);
        let mut open = Vec::new();
        for (index, [left, right]) in tokens.array_windows().enumerate() {
            let before = &self.text[FileRange::new(left.range.end, right.range.start)];
            let was_spaced = !before.is_empty();
            let is_spaced = index > 0
                && if may_quote {
                    was_spaced
                } else {
                    wants_space(left, right).unwrap_or(was_spaced)
                };
            if left.kind == LParen {
                open.push(self.open(Style::Arguments));
            }
            let can_break = matches!(left.kind, LParen | Comma)
                && right.kind != RParen
                && (was_spaced || !may_quote);
            let gap = open
                .last()
                .filter(|_| can_break)
                .map_or(Gap::Glue, |&group| Gap::Soft(group));
            self.push(right.kind, right.range, gap, is_spaced);
            if let Some(atom) = self.plan.atoms.last_mut() {
                atom.must_break =
                    has_newline(before) && !can_break && index > 0 && right.kind != RParen;
            }
            if right.kind == RParen {
                open.pop().into_iter().for_each(|group| self.close(group));
            }
        }
        open.into_iter().rev().for_each(|group| self.close(group));
    }
}

/// `None` if the expansion does not tell.
fn wants_space(left: &Spelled, right: &Spelled) -> Option<bool> {
    let is_infix = |token: &Spelled| {
        let parent = token.copy.and_then(SyntaxToken::parent);
        parent
            .is_some_and(|parent| matches!(parent.kind(), ChainExpr | AssignExpr | ConditionalExpr))
    };
    match (left.kind, right.kind) {
        (LParen | LBracket, _) | (_, Comma | RParen | RBracket) | (Ident, LParen) => Some(false),
        (Comma, _) => Some(true),
        _ if is_infix(left) || is_infix(right) => Some(true),
        _ => Some(spacing::between(left.copy?, right.copy?)),
    }
}
