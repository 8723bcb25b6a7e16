//! What the formatter knows of a file before it chooses the line breaks.
//!
//! The file is a row of *atoms*, with a *gap* before each. A *group* is a run of atoms that goes on
//! one line if it fits. Its *soft* gaps are where it may break, and they cut it into *segments*.
//! With `[ ]` for a group and `·` for a soft gap:
//!
//! ```text
//! total = [ · f( [ · [ a + · b ] , · c ) ] ] ;
//! ```

use glassc_syntax::{FileRange, SyntaxKind};

#[derive(Default)]
pub(super) struct Plan {
    /// The last one is empty, and stands for the end of the file.
    pub(super) atoms: Vec<Atom>,
    /// In the order in which they start.
    pub(super) groups: Vec<Group>,
}

/// Text that is never split: a token, a comment, or a directive with the skipped lines after it.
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

/// Where an atom goes, seen from the atom before it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Gap {
    /// The same line.
    #[default]
    Glue,
    /// The same line, for `{` and `else`. If a comment prevents that, the statement's column.
    Attach,
    /// A new line.
    Line,
    /// A new line one level to the left, for `}` and labels.
    Outdent,
    /// A new line at the left margin.
    Margin,
    /// The group may break the line here.
    Soft(GroupId),
    /// For the `}` of a list: a new line if the list's first element is on a new line.
    Close(GroupId),
}

/// A position in [`Plan::groups`].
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

/// Where the layout has put an atom.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The line breaks before the atom.
    pub(super) newlines: usize,
    pub(super) column: usize,
    /// The spaces before it, if it does not start a line.
    pub(super) spaces: usize,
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
