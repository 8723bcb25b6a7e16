//! Turns the tree's tokens into the file's atoms.
//!
//! A macro call takes the place of the first token that it expands to, and the rest of them leave no trace. So a
//! macro is laid out as what it stands for, be that an operand, a statement or the head of a loop. Comments,
//! directives and macros that expand to nothing are placed by the line breaks that the author put around them.

use glassc_syntax::SyntaxKind::{self, *};
use glassc_syntax::{FileRange, Parse, SyntaxToken};

use super::plan::{Atom, Gap, Group, GroupId, Plan, Style, has_newline, last_line};
use crate::ide::spacing;

pub(super) struct Stream<'a> {
    pub(super) parse: &'a Parse,
    pub(super) text: &'a str,
    pub(super) plan: Plan,
    /// What the structure asks for before the next token.
    pub(super) gap: Gap,
    /// Whether a line break that the author put before the next token stays.
    pub(super) keeps_break: bool,
    pub(super) level: usize,
    pub(super) group: Option<GroupId>,
    /// The groups from here on have no token yet.
    first_empty_group: GroupId,
    /// The first token of the tree that has not been read, and its offset in the file.
    unread: Option<SyntaxToken>,
    offset: u32,
    previous: Option<SyntaxToken>,
    /// Where the last atom ends.
    end: u32,
    pub(super) ends_in_macro: bool,
}

/// Something in the file that becomes atoms.
#[derive(Clone, Copy)]
struct Piece {
    kind: SyntaxKind,
    range: FileRange,
}

pub(super) fn plan(parse: &Parse) -> Plan {
    let (root, text): (_, &str) = (parse.syntax(), parse.text());
    let mut stream = Stream {
        parse,
        text,
        plan: Plan::default(),
        gap: Gap::Line,
        keeps_break: false,
        level: 0,
        group: None,
        first_empty_group: 0,
        unread: root.first_token(),
        offset: 0,
        previous: None,
        end: (text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()) as u32,
        ends_in_macro: false,
    };
    stream.node(&root);
    let trivia = stream.read_until(None);
    let end = Piece {
        kind: Eof,
        range: FileRange::empty(text.len() as u32),
    };
    stream.place_trivia(&trivia, end, Gap::Line);
    stream.push(end.kind, end.range, Gap::Line, false);
    stream.plan
}

impl Stream<'_> {
    pub(super) fn is_spliced(&self, token: &SyntaxToken) -> bool {
        self.parse.is_spliced(token.text_range())
    }

    pub(super) fn follows_block_or_macro(&self) -> bool {
        let is_next = self.text[self.end as usize..]
            .trim_start_matches([' ', '\t'])
            .starts_with(';');
        is_next
            && (self.ends_in_macro
                || self
                    .plan
                    .atoms
                    .last()
                    .is_some_and(|last| last.kind == RBrace))
    }

    pub(super) fn open(&mut self, style: Style) -> GroupId {
        let (id, at) = (self.plan.groups.len(), self.plan.atoms.len());
        self.plan.groups.push(Group {
            style,
            atoms: at..at,
            parent: self.group.replace(id),
        });
        id
    }

    pub(super) fn close(&mut self, id: GroupId) {
        let group = &mut self.plan.groups[id];
        (group.atoms.end, self.group) = (self.plan.atoms.len(), group.parent);
    }

    pub(super) fn token(&mut self, token: &SyntaxToken) {
        let (gap, keeps_break) = (
            std::mem::take(&mut self.gap),
            std::mem::take(&mut self.keeps_break),
        );
        let mut trivia = self.read_until(Some(token));
        let piece = if self.is_spliced(token) {
            trivia.pop_if(|last| last.kind == MacroCall)
        } else {
            let start = self.offset;
            self.offset += token.text().len() as u32;
            Some(Piece {
                kind: token.kind(),
                range: FileRange::new(start, self.offset),
            })
        };
        let previous = self.previous.replace(token.clone());
        let Some(piece) = piece else {
            // The token is a later one of an expansion, or comes from the `#include` that ends the trivia.
            self.place_trivia(
                &trivia,
                Piece {
                    kind: Eof,
                    range: FileRange::empty(self.offset),
                },
                gap,
            );
            self.first_empty_group = self.plan.groups.len();
            return;
        };
        let is_spaced = previous.is_some_and(|previous| spacing::between(&previous, token));
        let leading = self.place_trivia(&trivia, piece, gap);
        let first = self.plan.atoms.len();
        let must_break = first > 0
            && (keeps_break || !trivia.is_empty())
            && self.is_on_new_line(leading.first().unwrap_or(&piece));
        for (index, next) in leading.iter().chain([&piece]).enumerate() {
            let is_bare = matches!(next.kind, Semi | Comma | RParen | RBracket);
            let follows_bracket = self
                .plan
                .atoms
                .last()
                .is_some_and(|last| matches!(last.kind, LParen | LBracket));
            let is_spaced = if leading.is_empty() {
                is_spaced
            } else {
                !is_bare && !follows_bracket
            };
            let expansion = (index == leading.len()).then_some(token);
            self.piece(
                *next,
                if index == 0 { gap } else { Gap::Glue },
                is_spaced,
                expansion,
                first,
            );
        }
        self.plan.atoms[first].must_break |= must_break;
    }

    /// Reads the trivia before `token`, and the token.
    fn read_until(&mut self, token: Option<&SyntaxToken>) -> Vec<Piece> {
        let mut trivia = Vec::<Piece>::new();
        while let Some(next) = self.unread.take() {
            self.unread = next.next_token();
            if Some(&next) == token {
                break;
            }
            let (text, start) = (next.text(), self.offset);
            self.offset += text.len() as u32;
            let (kind, length) = (next.kind(), significant_length(next.kind(), text));
            let range = FileRange::new(start, start + length as u32);
            match (kind, trivia.last_mut()) {
                (Whitespace, _) => {}
                (Inactive, Some(directive)) => directive.range.end = range.end,
                _ => trivia.push(Piece { kind, range }),
            }
        }
        trivia
    }

    fn is_on_new_line(&self, piece: &Piece) -> bool {
        self.plan
            .atoms
            .last()
            .is_none_or(|last| last.kind == Directive)
            || has_newline(&self.text[FileRange::new(self.end, piece.range.start)])
    }

    /// Places the trivia before `token`, but for what leads it on its own line, which is returned.
    fn place_trivia<'t>(&mut self, trivia: &'t [Piece], token: Piece, gap: Gap) -> &'t [Piece] {
        let (mut count, mut start) = (trivia.len(), token.range.start);
        let can_be_led = !matches!(token.kind, RBrace | Eof);
        while let Some(last) = trivia[..count]
            .last()
            .filter(|last| can_be_led && last.kind != Directive)
            && !has_newline(&self.text[FileRange::new(last.range.end, start)])
        {
            (count, start) = (count - 1, last.range.start);
        }
        // In `a; /* note */ b;` the comment is about what precedes it.
        if count == 0
            && matches!(gap, Gap::Line | Gap::Outdent)
            && trivia.first().is_some_and(|it| !self.is_on_new_line(it))
        {
            count = trivia
                .iter()
                .take_while(|piece| piece.kind == Comment)
                .count();
        }
        let indentation = |start: u32| last_line(&self.text[..start as usize]);
        for &piece in &trivia[..count] {
            let is_on_new_line = self.is_on_new_line(&piece);
            let own = match gap {
                _ if piece.kind == Directive => Gap::Margin,
                _ if !is_on_new_line => Gap::Glue,
                Gap::Outdent
                    if token.kind == RBrace
                        || indentation(piece.range.start) != indentation(start) =>
                {
                    Gap::Line
                }
                Gap::Close(group) => Gap::Soft(group),
                _ => gap,
            };
            let first = self.plan.atoms.len();
            self.piece(piece, own, true, None, usize::MAX);
            self.plan.atoms[first].must_break = is_on_new_line;
        }
        &trivia[count..]
    }

    /// `expansion` is the first token that a macro call stands for. The groups that are still empty start at `first`.
    fn piece(
        &mut self,
        piece: Piece,
        gap: Gap,
        is_spaced: bool,
        expansion: Option<&SyntaxToken>,
        first: usize,
    ) {
        if expansion.is_some() {
            self.plan.groups[self.first_empty_group..]
                .iter_mut()
                .for_each(|group| group.atoms.start = first);
        }
        if piece.kind == MacroCall {
            self.macro_call(piece.range, gap, is_spaced, expansion);
        } else {
            self.push(piece.kind, piece.range, gap, is_spaced);
        }
        if expansion.is_some() {
            self.first_empty_group = self.plan.groups.len();
        }
        self.ends_in_macro = piece.kind == MacroCall;
    }

    pub(super) fn push(&mut self, kind: SyntaxKind, range: FileRange, gap: Gap, is_spaced: bool) {
        let (before, last) = (
            FileRange::new(self.end, range.start),
            self.plan.atoms.last(),
        );
        let would_merge =
            |last: &Atom| spacing::would_merge(&self.text[last.range], &self.text[range]);
        let (is_spaced, must_break) = (
            is_spaced || last.is_some_and(would_merge),
            last.is_some_and(|it| it.kind == Directive),
        );
        // A backslash there joins lines, and a special space is an error.
        let is_frozen = !self.text[before]
            .bytes()
            .all(|byte| matches!(byte, b' ' | b'\t'..=b'\r'));
        let (level, group) = (self.level, self.group);
        self.plan.atoms.push(Atom {
            kind,
            range,
            before,
            gap,
            is_spaced,
            must_break,
            is_frozen,
            level,
            group,
        });
        self.end = range.end;
    }
}

/// The length of a piece of trivia without the white space at its end that belongs to the layout.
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
