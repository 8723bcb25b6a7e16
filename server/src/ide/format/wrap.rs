//! Chooses the line breaks in one pass from left to right, as in Oppen's "Prettyprinting" (1980).
//!
//! The outermost group breaks first. A segment that does not fit moves to a new line before any
//! group inside it is split:
//!
//! ```text
//! draw(first + second,       and not       draw(first + second, third +
//!      third + fourth);                                         fourth);
//! ```
//!
//! A group *hangs* if its first segment goes on a new line too:
//!
//! ```text
//! a_function_with_a_long_name(
//!     first + second, third + fourth);
//! ```

use std::iter::successors;

use glassc_syntax::SyntaxKind::{self, ElseKw, Eof, LBrace, RBrace};

use super::options::Options;
use super::plan::{Atom, Gap, GroupId, Place, Plan, Style, count_newlines, has_newline, last_line};
use super::ruler::Ruler;

/// However deeply a statement is nested, it has this many columns.
const LEAST_ROOM: usize = 40;
/// A group this narrow, such as the index in `a[i + 1]`, is never split.
const NARROW: usize = 12;

/// The place of each atom.
pub(super) fn places(plan: &Plan, text: &str, options: Options) -> Vec<Place> {
    let mut printer = Printer::new(plan, text, options);

    // A group that can hang starts at its first soft gap. The others start at their first atom.
    let is_aligned = |&id: &GroupId| {
        let group = &plan.groups[id];
        !group.style.can_hang() && !group.atoms.is_empty()
    };
    let mut aligned = (0..plan.groups.len()).filter(is_aligned).peekable();

    let mut places = Vec::with_capacity(plan.atoms.len());
    for index in 0..plan.atoms.len() {
        let place = printer.choose_place(index);
        printer.move_to(index, place);

        while let Some(id) = aligned.next_if(|&id| plan.groups[id].atoms.start <= index) {
            printer.start_aligned(id, index, place.column);
        }
        places.push(place);
    }
    places
}

struct Printer<'a> {
    plan: &'a Plan,
    text: &'a str,
    options: Options,
    ruler: Ruler,
    /// For each group, its layout, once its first atom has been placed.
    started: Vec<Option<Started>>,
    /// A number that changes with each new line.
    line: usize,
    /// The indentation of this line.
    margin: usize,
    /// The column after the last atom.
    column: usize,
    /// The width of a line in the current statement.
    limit: usize,
}

/// A group whose first atom has been placed.
#[derive(Clone, Copy)]
struct Started {
    /// The column of its later lines.
    indent: usize,
    /// The column that a group inside it hangs from.
    base: usize,
    /// The indentation of the line on which it began.
    margin: usize,
    /// Whether it takes several lines.
    is_broken: bool,
    /// The line on which its latest segment began.
    line: usize,
}

impl<'a> Printer<'a> {
    fn new(plan: &'a Plan, text: &'a str, options: Options) -> Self {
        Self {
            plan,
            text,
            options,
            ruler: Ruler::new(plan, text, options),
            started: vec![None; plan.groups.len()],
            line: 0,
            margin: 0,
            column: 0,
            limit: 0,
        }
    }

    fn choose_place(&mut self, index: usize) -> Place {
        let atom = &self.plan.atoms[index];
        let old_gap = &self.text[atom.before];
        let spaces = usize::from(atom.is_spaced);
        self.limit = self
            .options
            .width
            .max(self.statement_column(atom) + LEAST_ROOM);

        if atom.is_frozen {
            return Place {
                newlines: count_newlines(old_gap),
                column: self.column_after(self.column, old_gap),
                spaces,
            };
        }

        let here = self.column + spaces;
        match self.line_start(index, here) {
            None => Place {
                newlines: 0,
                column: here,
                spaces,
            },
            Some(column) if index == 0 => Place {
                newlines: 0,
                column,
                spaces: column,
            },
            Some(column) => {
                let had_blank_line = count_newlines(old_gap) > 1;
                let keeps_blank_line =
                    had_blank_line && may_follow_blank_line(&self.plan.atoms[index - 1], atom);
                Place {
                    newlines: if keeps_blank_line { 2 } else { 1 },
                    column,
                    spaces: 0,
                }
            }
        }
    }

    /// Records that the atom is at `place`.
    fn move_to(&mut self, index: usize, place: Place) {
        let atom = &self.plan.atoms[index];
        let earlier_margin = self.margin;

        if place.newlines > 0 || index == 0 {
            self.line += 1;
            self.margin = place.column;
        }
        if let Gap::Soft(id) = atom.gap {
            self.start_segment(id, place, earlier_margin);
        }
        self.column = self.column_after(place.column, &self.text[atom.range]);
    }

    /// The column at which the atom starts a line, or `None` if it goes on at the column `here`.
    fn line_start(&self, index: usize, here: usize) -> Option<usize> {
        let atom = &self.plan.atoms[index];
        let statement = self.statement_column(atom);

        match atom.gap {
            Gap::Margin => Some(0),
            Gap::Line => Some(statement),
            Gap::Outdent => Some(statement.saturating_sub(self.options.indent)),
            Gap::Attach => atom.must_break.then_some(statement),
            Gap::Glue if !atom.must_break => None,
            Gap::Glue => match self.innermost_started(atom.group) {
                Some(group) => Some(group.indent),
                None => Some(statement + self.options.continuation()),
            },
            Gap::Close(id) => match self.started[id] {
                Some(list) => (list.is_broken || atom.must_break).then_some(list.margin),
                None => atom.must_break.then_some(statement),
            },
            Gap::Soft(id) => match self.started[id] {
                Some(group) => {
                    let breaks = atom.must_break || self.breaks_before(id, group, index, here);
                    breaks.then_some(group.indent)
                }
                None => self.hanging_column(id, index, here),
            },
        }
    }

    /// Where a group's first segment starts, if that is on a new line.
    fn hanging_column(&self, id: GroupId, index: usize, here: usize) -> Option<usize> {
        let style = self.plan.groups[id].style;
        let must_break = self.plan.atoms[index].must_break;
        let is_too_wide = self.is_too_wide(id, index, here);

        if matches!(style, Style::List | Style::Rows) {
            return (must_break || is_too_wide).then_some(self.margin + self.options.indent);
        }

        let base = self.outer_base(id).max(self.margin);
        let column = self.within_room(base + self.options.continuation());

        // Hanging is for when the segments do not fit even one below the other. It helps if they
        // fit then, or if arguments would else be squeezed into the last two fifths of the line.
        let widest = self.ruler.segments(id).widest;
        let is_needed = is_too_wide && here + widest > self.limit;
        let is_squeezed = style == Style::Arguments && here > self.limit * 3 / 5;
        let helps = column < here && (column + widest <= self.limit || is_squeezed);
        (must_break || (is_needed && helps)).then_some(column)
    }

    /// Whether the line breaks before a later segment, which starts at the atom `index`.
    fn breaks_before(&self, id: GroupId, group: Started, index: usize, here: usize) -> bool {
        let overflows = here + self.ruler.segment_width(index) > self.limit;
        let previous_was_split = group.line != self.line;
        let needs_new_line = (overflows && group.indent < here) || previous_was_split;

        match self.plan.groups[id].style {
            Style::Rows | Style::Choice => group.is_broken,
            Style::List => group.is_broken && needs_new_line,
            Style::Chain | Style::Arguments | Style::Value => needs_new_line && !self.is_narrow(id),
        }
    }

    /// A segment starts at `place`. `margin` is the indentation of the line before any break there.
    fn start_segment(&mut self, id: GroupId, place: Place, margin: usize) {
        if let Some(group) = &mut self.started[id] {
            group.line = self.line;
            return;
        }

        let indent = self.within_room(place.column);
        self.started[id] = Some(Started {
            indent,
            base: self.base(id, indent),
            margin,
            is_broken: place.newlines > 0,
            line: self.line,
        });
    }

    /// Starts a group whose later lines go under its first atom, which is at `column`.
    fn start_aligned(&mut self, id: GroupId, index: usize, column: usize) {
        let group = &self.plan.groups[id];

        // Lines in the same column as those of the construct around would seem to belong to that.
        let outer_column = match self.innermost_started(group.parent) {
            Some(outer) => outer.base,
            None => self.margin,
        };
        let is_text = self.plan.atoms[index].kind == SyntaxKind::String;
        let is_set_off = (column == outer_column && !is_text) || group.style == Style::Choice;

        let indent = if is_set_off {
            self.within_room(column + self.options.continuation())
        } else {
            self.within_room(column)
        };
        self.started[id] = Some(Started {
            indent,
            base: self.base(id, indent),
            margin: self.margin,
            is_broken: self.is_too_wide(id, index, column),
            line: self.line,
        });
    }

    /// A group with one segment adds no indentation: in `f(g(…))`, `g` hangs from where `f` would.
    fn base(&self, id: GroupId, indent: usize) -> usize {
        if self.ruler.segments(id).are_several {
            indent
        } else {
            self.outer_base(id)
        }
    }

    fn outer_base(&self, id: GroupId) -> usize {
        let outer = self.innermost_started(self.plan.groups[id].parent);
        outer.map_or(0, |outer| outer.base)
    }

    /// The first of `group` and the groups around it that has started.
    fn innermost_started(&self, group: Option<GroupId>) -> Option<Started> {
        successors(group, |&id| self.plan.groups[id].parent).find_map(|id| self.started[id])
    }

    /// Whether the group, from the atom `index` on, has to be split if it starts at `column`.
    fn is_too_wide(&self, id: GroupId, index: usize, column: usize) -> bool {
        let end = self.plan.groups[id].atoms.end;
        column + self.ruler.width_with_tail(index, end) > self.limit && !self.is_narrow(id)
    }

    fn is_narrow(&self, id: GroupId) -> bool {
        let atoms = &self.plan.groups[id].atoms;
        self.ruler.width(atoms.start, atoms.end) <= NARROW
    }

    /// The column, unless deep nesting has pushed it too far to the right.
    fn within_room(&self, column: usize) -> usize {
        if column + NARROW <= self.limit {
            column
        } else {
            self.margin
        }
    }

    fn statement_column(&self, atom: &Atom) -> usize {
        atom.level * self.options.indent
    }

    /// The column after `text`, which starts at `start` and may hold line breaks.
    fn column_after(&self, start: usize, text: &str) -> usize {
        let start = if has_newline(text) { 0 } else { start };
        self.options.advance(start, last_line(text))
    }
}

/// Whether a blank line that the author put between the two atoms stays.
fn may_follow_blank_line(previous: &Atom, atom: &Atom) -> bool {
    let is_own_line = match atom.gap {
        Gap::Line | Gap::Outdent | Gap::Margin => true,
        Gap::Soft(_) => atom.must_break,
        Gap::Glue | Gap::Attach | Gap::Close(_) => false,
    };
    is_own_line && previous.kind != LBrace && !matches!(atom.kind, RBrace | ElseKw | Eof)
}
