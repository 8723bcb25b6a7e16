//! What the formatter knows of a file before it chooses line breaks: a row of atoms, and what may stand between them.

use glassc_syntax::{FileRange, SyntaxKind};

#[derive(Default)]
pub(super) struct Plan {
    pub(super) atoms: Vec<Atom>,
    /// In the order in which they start.
    pub(super) groups: Vec<Group>,
}

/// Text that is never split: a token, a comment, or a directive with the inactive region after it.
pub(super) struct Atom {
    pub(super) kind: SyntaxKind,
    pub(super) range: FileRange,
    /// The white space before it, as it is in the file.
    pub(super) before: FileRange,
    pub(super) gap: Gap,
    /// Whether a space precedes it if no line break does.
    pub(super) is_spaced: bool,
    /// Whether it starts a line even if it would fit: after a comment, say.
    pub(super) must_break: bool,
    /// Whether the white space before it stays as it is.
    pub(super) is_frozen: bool,
    /// How many statements are around it.
    pub(super) level: usize,
    /// The innermost group around it in its statement.
    pub(super) group: Option<GroupId>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Gap {
    /// The same line.
    #[default]
    Glue,
    /// The same line; if a comment prevents that, the start of the statement's column. `{` and `else` are such.
    Attach,
    /// A new line.
    Line,
    /// A new line one level to the left, for `}` and labels.
    Outdent,
    /// A new line at the left margin.
    Margin,
    /// The group may break the line here.
    Soft(GroupId),
    /// The end of a list, which has a line of its own if the list's start has.
    Close(GroupId),
}

pub(super) type GroupId = usize;

/// A construct that is put on one line if it fits. Its soft gaps cut it into segments.
pub(super) struct Group {
    pub(super) style: Style,
    pub(super) atoms: std::ops::Range<usize>,
    pub(super) parent: Option<GroupId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// Operands fill their lines, and each line starts under the first.
    Chain,
    /// `?` and `:` each start a line.
    Choice,
    /// Arguments fill their lines after the `(`, or under it where that leaves too little room.
    Arguments,
    /// What follows a `=` moves to the next line if it fits there.
    Value,
    /// Elements fill indented lines between the braces.
    List,
    /// Each element has an indented line between the braces.
    Rows,
}

impl Style {
    /// Whether a soft gap precedes the first segment too.
    pub(super) fn can_hang(self) -> bool {
        !matches!(self, Self::Chain | Self::Choice)
    }
}

impl Atom {
    pub(super) fn starts_line(&self) -> bool {
        self.must_break || matches!(self.gap, Gap::Line | Gap::Outdent | Gap::Margin)
    }
}

pub(super) fn has_newline(text: &str) -> bool {
    text.contains(['\n', '\r'])
}

pub(super) fn count_newlines(text: &str) -> usize {
    text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}

/// What follows the last line break in `text`.
pub(super) fn last_line(text: &str) -> &str {
    text.rsplit(['\n', '\r']).next().unwrap_or_default()
}
