//! Lays out the inside of a macro call, which the tree holds as one token.
//!
//! The arguments have no tree of their own. So their tokens are spaced by the parts that their
//! copies play in the expansion: in `MAX(a*b,*p)`, one `*` is a product and the other is not.
//!
//! A macro that may turn an argument into a string, as `assert` does, keeps its spacing. The
//! program would print the difference.

use glassc_syntax::SyntaxKind::{self, *};
use glassc_syntax::{FileRange, Parse, SyntaxToken, tokenize};
use rustc_hash::FxHashMap;

use super::builder::{Builder, Piece};
use super::plan::{Gap, GroupId, Style, has_newline};
use crate::ide::cursor::{parent_kind, spliced_from};
use crate::ide::spacing;

pub(super) struct Call {
    /// The macro's name. If the call is to stay as it is, this is all of it.
    head: Piece,
    /// The tokens after the name.
    rest: Vec<Piece>,
    /// For the range of a token in the arguments, its first copy in the expansion.
    copies: FxHashMap<FileRange, SyntaxToken>,
    /// Whether the expansion has a string that the arguments do not.
    may_quote: bool,
}

impl Call {
    /// `expansion` is the first token that the call at `range` expands to.
    pub(super) fn new(parse: &Parse, range: FileRange, expansion: Option<&SyntaxToken>) -> Self {
        let mut call = Self {
            head: Piece { kind: Ident, range },
            rest: Vec::new(),
            copies: FxHashMap::default(),
            may_quote: false,
        };

        let mut pieces = pieces_in(parse.text(), range);
        if pieces.len() > 1 && pieces.iter().all(|piece| fits_in_expression(piece.kind)) {
            call.head.range = pieces.remove(0).range;
            call.rest = pieces;
            call.read_expansion(parse, expansion);
        }
        call
    }

    fn read_expansion(&mut self, parse: &Parse, first: Option<&SyntaxToken>) {
        for token in spliced_from(parse, first.cloned()) {
            let span = parse.span(token.text_range());
            let is_copied = span.is_plain() && parse.text()[span.range] == *token.text();
            self.may_quote |= token.kind() == String && !is_copied;

            if span.is_plain() {
                self.copies.entry(span.range).or_insert(token);
            }
        }
    }

    /// `gap` and `is_spaced` are for the macro's name.
    pub(super) fn add_to(&self, builder: &mut Builder, gap: Gap, is_spaced: bool) {
        builder.push(self.head, gap, is_spaced);
        if let Some(&parenthesis) = self.rest.first() {
            builder.push(parenthesis, Gap::Glue, false);
        }

        // Each pair of parentheses is a group.
        let mut open_groups = Vec::new();
        for &[left, right] in self.rest.array_windows() {
            if left.kind == LParen {
                open_groups.push(builder.open(Style::Arguments));
            }

            self.add_token(builder, left, right, open_groups.last().copied());

            if right.kind == RParen
                && let Some(group) = open_groups.pop()
            {
                builder.close(group);
            }
        }

        while let Some(group) = open_groups.pop() {
            builder.close(group);
        }
    }

    /// Adds `right`, which follows `left` inside `group`.
    fn add_token(&self, builder: &mut Builder, left: Piece, right: Piece, group: Option<GroupId>) {
        let old_gap = &builder.text[FileRange::new(left.range.end, right.range.start)];
        let was_spaced = !old_gap.is_empty();
        let is_spaced = if self.may_quote {
            was_spaced
        } else {
            self.wants_space(left, right).unwrap_or(was_spaced)
        };

        // A line break is a space too, so it may not come where a string would show it.
        let starts_argument = matches!(left.kind, LParen | Comma) && right.kind != RParen;
        let can_break = starts_argument && (was_spaced || !self.may_quote);
        let gap = match group {
            Some(group) if can_break => Gap::Soft(group),
            _ => Gap::Glue,
        };
        builder.push(right, gap, is_spaced);

        // The author's line breaks inside an argument stay.
        if let Some(atom) = builder.plan.atoms.last_mut() {
            atom.must_break = has_newline(old_gap) && !can_break && right.kind != RParen;
        }
    }

    /// `None` if the expansion does not tell.
    fn wants_space(&self, left: Piece, right: Piece) -> Option<bool> {
        let copy = |piece: Piece| self.copies.get(&piece.range);
        let is_infix = |piece: Piece| {
            let parent = copy(piece).map(parent_kind);
            matches!(parent, Some(ChainExpr | AssignExpr | ConditionalExpr))
        };

        match (left.kind, right.kind) {
            (LParen | LBracket, _) | (_, Comma | RParen | RBracket) | (Ident, LParen) => {
                Some(false)
            }
            (Comma, _) => Some(true),
            _ if is_infix(left) || is_infix(right) => Some(true),
            _ => Some(spacing::between(copy(left)?, copy(right)?)),
        }
    }
}

/// The tokens and comments in a range of the text.
fn pieces_in(text: &str, range: FileRange) -> Vec<Piece> {
    tokenize(&text[range])
        .filter(|&(kind, _)| kind != Whitespace)
        .map(|(kind, inner)| Piece {
            kind,
            range: FileRange::new(range.start + inner.start, range.start + inner.end),
        })
        .collect()
}

/// A call whose arguments hold statements, directives or comments stays as it is.
fn fits_in_expression(kind: SyntaxKind) -> bool {
    !matches!(kind, Semi | LBrace | Hash | Comment | Unknown)
}
