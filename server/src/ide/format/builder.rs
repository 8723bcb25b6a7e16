//! Appends atoms and groups to a plan.

use glassc_syntax::{FileRange, SyntaxKind};

use super::plan::{Atom, Gap, Group, GroupId, Plan, Style, has_newline};
use crate::ide::spacing;

/// Something in the file that becomes an atom. A macro call may become several.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) kind: SyntaxKind,
    pub(super) range: FileRange,
}

pub(super) struct Builder<'a> {
    pub(super) text: &'a str,
    pub(super) plan: Plan,
    /// How many statements are around the next atom.
    pub(super) level: usize,
    /// The innermost open group.
    pub(super) group: Option<GroupId>,
    /// Where the last atom ends.
    end: u32,
}

impl<'a> Builder<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        // A byte order mark is in no gap, so no edit touches it.
        let after_mark = text.strip_prefix('\u{feff}').unwrap_or(text);

        Self {
            text,
            plan: Plan::default(),
            level: 0,
            group: None,
            end: (text.len() - after_mark.len()) as u32,
        }
    }

    pub(super) fn push(&mut self, piece: Piece, gap: Gap, is_spaced: bool) {
        let before = FileRange::new(self.end, piece.range.start);
        let would_merge =
            |last: &Atom| spacing::would_merge(&self.text[last.range], &self.text[piece.range]);

        // A backslash in the gap joins lines, and a special space is an error. Both must stay.
        let is_plain = |byte| matches!(byte, b' ' | b'\t'..=b'\r');
        let is_frozen = !self.text[before].bytes().all(is_plain);

        let atom = Atom {
            kind: piece.kind,
            range: piece.range,
            before,
            gap,
            is_spaced: is_spaced || self.plan.atoms.last().is_some_and(would_merge),
            must_break: self.last_kind() == Some(SyntaxKind::Directive),
            is_frozen,
            level: self.level,
            group: self.group,
        };
        self.plan.atoms.push(atom);
        self.end = piece.range.end;
    }

    /// Starts a group inside the one that is open.
    pub(super) fn open(&mut self, style: Style) -> GroupId {
        let id = self.plan.groups.len();
        let next_atom = self.plan.atoms.len();

        self.plan.groups.push(Group {
            style,
            atoms: next_atom..next_atom,
            parent: self.group,
        });
        self.group = Some(id);
        id
    }

    pub(super) fn close(&mut self, id: GroupId) {
        let group = &mut self.plan.groups[id];
        group.atoms.end = self.plan.atoms.len();
        self.group = group.parent;
    }

    pub(super) fn last_kind(&self) -> Option<SyntaxKind> {
        self.plan.atoms.last().map(|atom| atom.kind)
    }

    /// The text after the last atom.
    pub(super) fn rest(&self) -> &str {
        &self.text[self.end as usize..]
    }

    /// Whether the author began a new line between the last atom and the piece.
    pub(super) fn is_on_new_line(&self, piece: Piece) -> bool {
        matches!(self.last_kind(), None | Some(SyntaxKind::Directive))
            || has_newline(&self.text[FileRange::new(self.end, piece.range.start)])
    }
}
