//! Turns the tree's tokens into the file's atoms.
//!
//! The two differ in two ways:
//!
//! - A macro call takes the place of the first token that it expands to, and the other tokens of
//!   the expansion leave no trace. So a macro is laid out as what it stands for, be that an
//!   operand, a statement or the head of a loop.
//! - *Trivia* has no place in the grammar: comments, directives, and macros that expand to
//!   nothing. It is placed by the line breaks that the author put around it.

use glassc_syntax::SyntaxKind::{self, *};
use glassc_syntax::{FileRange, Parse, SyntaxToken};

use super::builder::{Builder, Piece};
use super::macro_call::Call;
use super::plan::{Gap, GroupId, Plan, has_newline, last_line};
use crate::ide::spacing;

pub(super) struct Stream<'a> {
    parse: &'a Parse,
    pub(super) builder: Builder<'a>,
    /// What the structure asks for before the next token.
    pub(super) gap: Gap,
    /// Whether a line break that the author put before the next token stays.
    pub(super) keeps_break: bool,
    /// Whether the last piece was a macro call.
    pub(super) ends_in_macro: bool,
    /// The groups from this one on have no token yet.
    first_empty_group: GroupId,
    /// The first token of the tree that has not been read.
    unread: Option<SyntaxToken>,
    /// Where that token is in the file.
    offset: u32,
    /// The last token that was not trivia.
    previous: Option<SyntaxToken>,
}

impl<'a> Stream<'a> {
    pub(super) fn new(parse: &'a Parse) -> Self {
        Self {
            parse,
            builder: Builder::new(parse.text()),
            gap: Gap::Line,
            keeps_break: false,
            ends_in_macro: false,
            first_empty_group: 0,
            unread: parse.syntax().first_token(),
            offset: 0,
            previous: None,
        }
    }

    /// Adds the next token of the grammar, after the trivia before it.
    pub(super) fn token(&mut self, token: &SyntaxToken) {
        let gap = std::mem::take(&mut self.gap);
        let keeps_break = std::mem::take(&mut self.keeps_break);
        let previous = self.previous.replace(token.clone());

        let mut trivia = self.read_until(Some(token));
        let Some(piece) = self.piece_for(token, &mut trivia) else {
            self.place_trivia(&trivia, nothing_at(self.offset), gap);
            self.first_empty_group = self.builder.plan.groups.len();
            return;
        };

        let leading = self.place_trivia(&trivia, piece, gap);
        let first = self.builder.plan.atoms.len();
        let must_break = first > 0
            && (keeps_break || !trivia.is_empty())
            && self
                .builder
                .is_on_new_line(*leading.first().unwrap_or(&piece));

        // In `/* note */ x`, the comment takes the token's gap, and the token is glued to it.
        let mut gap = gap;
        for &comment in leading {
            self.place(comment, gap, self.is_spaced_beside_trivia(comment), None);
            gap = Gap::Glue;
        }
        let is_spaced = match leading {
            [] => previous.is_some_and(|previous| spacing::between(&previous, token)),
            _ => self.is_spaced_beside_trivia(piece),
        };

        // A group starts at its first token, not at a comment on the lines above that.
        for group in &mut self.builder.plan.groups[self.first_empty_group..] {
            group.atoms.start = first;
        }
        self.place(piece, gap, is_spaced, Some(token));
        self.first_empty_group = self.builder.plan.groups.len();
        self.builder.plan.atoms[first].must_break |= must_break;
    }

    /// Adds the trivia after the last token, and an empty atom for the end of the file.
    pub(super) fn finish(mut self) -> Plan {
        let trivia = self.read_until(None);
        let end = nothing_at(self.builder.text.len() as u32);

        self.place_trivia(&trivia, end, Gap::Line);
        self.builder.push(end, Gap::Line, false);
        self.builder.plan
    }

    /// Whether the token comes from a macro or a header.
    pub(super) fn is_spliced(&self, token: &SyntaxToken) -> bool {
        self.parse.is_spliced(token.text_range())
    }

    /// Whether a `;` comes next, on the line of the `}` or the macro call before it.
    pub(super) fn is_at_spare_semicolon(&self) -> bool {
        let next = self.builder.rest().trim_start_matches([' ', '\t']);
        next.starts_with(';') && (self.ends_in_macro || self.builder.last_kind() == Some(RBrace))
    }

    /// Reads up to and with `token`, and returns the trivia before it, without the white space.
    fn read_until(&mut self, token: Option<&SyntaxToken>) -> Vec<Piece> {
        let mut trivia = Vec::<Piece>::new();

        while let Some(next) = self.unread.take() {
            self.unread = next.next_token();
            if Some(&next) == token {
                break;
            }

            let kind = next.kind();
            let length = significant_length(kind, next.text());
            let range = FileRange::new(self.offset, self.offset + length as u32);
            self.offset += next.text().len() as u32;

            match (kind, trivia.last_mut()) {
                (Whitespace, _) => {}
                // Skipped lines are one atom with the directive above them.
                (Inactive, Some(directive)) => directive.range.end = range.end,
                _ => trivia.push(Piece { kind, range }),
            }
        }
        trivia
    }

    /// The text that stands for `token`: its own, or the macro call that ends the trivia. There is
    /// none for a later token of an expansion, or for a token of a header.
    fn piece_for(&mut self, token: &SyntaxToken, trivia: &mut Vec<Piece>) -> Option<Piece> {
        if self.is_spliced(token) {
            return trivia.pop_if(|last| last.kind == MacroCall);
        }

        let start = self.offset;
        self.offset += token.text().len() as u32;
        Some(Piece {
            kind: token.kind(),
            range: FileRange::new(start, self.offset),
        })
    }

    /// Places the trivia before `token`, for which the structure asks for `gap`. The trivia that
    /// leads the token on its line is not placed, but returned.
    fn place_trivia<'t>(&mut self, trivia: &'t [Piece], token: Piece, gap: Gap) -> &'t [Piece] {
        let (mut count, line_start) = self.find_leading(trivia, token);

        // In `a; /* note */ b;`, the comment is about what precedes it.
        let follows_code = |&first: &Piece| !self.builder.is_on_new_line(first);
        if count == 0
            && matches!(gap, Gap::Line | Gap::Outdent)
            && trivia.first().is_some_and(follows_code)
        {
            let comments = trivia.iter().take_while(|piece| piece.kind == Comment);
            count = comments.count();
        }

        let text = self.builder.text;
        let indentation = |offset: u32| last_line(&text[..offset as usize]);
        for &piece in &trivia[..count] {
            let is_on_new_line = self.builder.is_on_new_line(piece);
            let own_gap = match gap {
                _ if piece.kind == Directive => Gap::Margin,
                _ if !is_on_new_line => Gap::Glue,
                // A comment moves left with a label only if the author lined the two up.
                Gap::Outdent if token.kind == RBrace => Gap::Line,
                Gap::Outdent if indentation(piece.range.start) != indentation(line_start) => {
                    Gap::Line
                }
                // A comment before the end of a list is placed like an element.
                Gap::Close(group) => Gap::Soft(group),
                _ => gap,
            };

            let first = self.builder.plan.atoms.len();
            self.place(piece, own_gap, true, None);
            self.builder.plan.atoms[first].must_break = is_on_new_line;
        }
        &trivia[count..]
    }

    /// Where the trivia that leads `token` on its line begins: its position, and its offset.
    fn find_leading(&self, trivia: &[Piece], token: Piece) -> (usize, u32) {
        let mut position = trivia.len();
        let mut offset = token.range.start;
        if matches!(token.kind, RBrace | Eof) {
            return (position, offset);
        }

        for piece in trivia.iter().rev() {
            let gap = &self.builder.text[FileRange::new(piece.range.end, offset)];
            if piece.kind == Directive || has_newline(gap) {
                break;
            }
            position -= 1;
            offset = piece.range.start;
        }
        (position, offset)
    }

    /// Trivia has a space on each side, but not inside a bracket, and not before `;` or `,`.
    fn is_spaced_beside_trivia(&self, piece: Piece) -> bool {
        !matches!(piece.kind, Semi | Comma | RParen | RBracket)
            && !matches!(self.builder.last_kind(), Some(LParen | LBracket))
    }

    /// `token` is the token of the grammar that the piece stands for, if there is one.
    fn place(&mut self, piece: Piece, gap: Gap, is_spaced: bool, token: Option<&SyntaxToken>) {
        self.ends_in_macro = piece.kind == MacroCall;

        if piece.kind == MacroCall {
            let call = Call::new(self.parse, piece.range, token);
            call.add_to(&mut self.builder, gap, is_spaced);
        } else {
            self.builder.push(piece, gap, is_spaced);
        }
    }
}

fn nothing_at(offset: u32) -> Piece {
    Piece {
        kind: Eof,
        range: FileRange::empty(offset),
    }
}

/// The length of a piece of trivia, without the white space at its end that the layout may change.
fn significant_length(kind: SyntaxKind, text: &str) -> usize {
    let trimmed = text.trim_end_matches([' ', '\t']);
    match kind {
        Inactive => ["\r\n", "\n", "\r"]
            .iter()
            .find_map(|ending| trimmed.strip_suffix(ending))
            .unwrap_or(text)
            .len(),
        // Without the spaces after it, a backslash would join the next line to the comment.
        Comment if !trimmed.ends_with(['\\', '\n', '\r']) => trimmed.len(),
        _ => text.len(),
    }
}
