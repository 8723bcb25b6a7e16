//! Chooses the line breaks, in one pass from left to right, as in Oppen's pretty-printer.
//!
//! The outermost group breaks first: a segment that does not fit moves to a new line before any group inside it is
//! split. Widths come from prefix sums, so the work is linear.

use glassc_syntax::SyntaxKind;

use super::Options;
use super::plan::{Atom, Gap, GroupId, Plan, Style, count_newlines, has_newline, last_line};

/// However deep a statement is, it has this many columns.
const LEAST_ROOM: usize = 40;
/// A group this narrow, such as the index in `a[i + 1]`, is never split.
const NARROW: usize = 12;
const UNBOUNDED: usize = usize::MAX / 2;

#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The line breaks before the atom.
    pub(super) newlines: usize,
    pub(super) column: usize,
    /// The spaces before it, if it does not start a line.
    pub(super) spaces: usize,
}

/// The widths that atoms have on one line.
struct Ruler {
    starts: Vec<usize>,
    ends: Vec<usize>,
    /// How many line breaks must come before each atom starts.
    breaks: Vec<usize>,
    /// From each atom on, the first before which a line can break.
    reach: Vec<usize>,
    /// For an atom after a soft gap, where its segment ends.
    segment_ends: Vec<usize>,
    /// For each group, its widest segment, and whether it has more than one.
    widest: Vec<usize>,
    has_separators: Vec<bool>,
}

impl Ruler {
    fn new(plan: &Plan, text: &str, options: Options) -> Self {
        let (atoms, groups) = (&plan.atoms, &plan.groups);
        let (mut starts, mut ends, mut breaks) = (Vec::new(), Vec::new(), Vec::new());
        let (mut end, mut count) = (0, 0);
        for (index, atom) in atoms.iter().enumerate() {
            // A comment at the end of a line may stick out.
            let is_free = atom.kind == SyntaxKind::Comment && atoms[index + 1].starts_line();
            starts.push(end + usize::from(atom.is_spaced && !is_free));
            end = starts[index]
                + if is_free {
                    0
                } else {
                    options.advance(0, last_line(&text[atom.range]))
                };
            ends.push(end);
            count += usize::from(atom.starts_line());
            breaks.push(count);
            count += usize::from(!is_free && has_newline(&text[atom.range]));
        }
        let (reach, segment_ends) = (vec![atoms.len(); atoms.len() + 1], vec![0; atoms.len()]);
        let (widest, has_separators) = (vec![0; groups.len()], vec![false; groups.len()]);
        let mut this = Self {
            starts,
            ends,
            breaks,
            reach,
            segment_ends,
            widest,
            has_separators,
        };
        let mut next_gaps = vec![None; groups.len()];
        for (index, atom) in atoms.iter().enumerate().rev() {
            let can_break = atom.starts_line() || matches!(atom.gap, Gap::Soft(_) | Gap::Close(_));
            this.reach[index] = if can_break {
                index
            } else {
                this.reach[index + 1]
            };
            if let Gap::Soft(id) | Gap::Close(id) = atom.gap {
                let next = next_gaps[id].replace(index);
                this.segment_ends[index] =
                    next.unwrap_or(this.reach[groups[id].atoms.end.max(index + 1)]);
                this.widest[id] = this.widest[id].max(this.width(index, this.segment_ends[index]));
                this.has_separators[id] |= next.is_some() || !groups[id].style.can_hang();
            }
        }
        this
    }

    fn width(&self, first: usize, end: usize) -> usize {
        let last = end.max(first + 1) - 1;
        if self.breaks[last] > self.breaks[first] {
            UNBOUNDED
        } else {
            self.ends[last] - self.starts[first]
        }
    }
}

/// A group whose first atom has been placed.
#[derive(Clone, Copy)]
struct Started {
    /// The column of its later lines.
    indent: usize,
    /// What a group inside it hangs from.
    base: usize,
    /// The indentation of the line on which it began.
    margin: usize,
    is_broken: bool,
    /// The line on which its latest segment began.
    line: usize,
}

struct Printer<'a> {
    plan: &'a Plan,
    ruler: Ruler,
    options: Options,
    started: Vec<Option<Started>>,
    line: usize,
    /// The indentation of this line, and where it has got to.
    margin: usize,
    column: usize,
    /// The width of a line in the current statement.
    limit: usize,
}

pub(super) fn places(plan: &Plan, text: &str, options: Options) -> Vec<Place> {
    let (ruler, started) = (
        Ruler::new(plan, text, options),
        vec![None; plan.groups.len()],
    );
    let mut printer = Printer {
        plan,
        ruler,
        options,
        started,
        line: 0,
        margin: 0,
        column: 0,
        limit: 0,
    };
    let aligned = plan
        .groups
        .iter()
        .enumerate()
        .filter(|(_, it)| !it.style.can_hang() && !it.atoms.is_empty());
    let mut aligned = aligned.peekable();
    let mut places = Vec::with_capacity(plan.atoms.len());
    for (index, atom) in plan.atoms.iter().enumerate() {
        let (margin, place) = (printer.margin, printer.place(index, text));
        if place.newlines > 0 || index == 0 {
            (printer.line, printer.margin) = (printer.line + 1, place.column);
        }
        if let Gap::Soft(id) = atom.gap {
            printer.start_segment(id, place, margin);
        }
        while let Some((id, _)) = aligned.next_if(|(_, group)| group.atoms.start <= index) {
            printer.start_aligned(id, index, place.column);
        }
        let own = &text[atom.range];
        printer.column = options.advance(
            if has_newline(own) { 0 } else { place.column },
            last_line(own),
        );
        places.push(place);
    }
    places
}

impl Printer<'_> {
    fn place(&mut self, index: usize, text: &str) -> Place {
        let atom = &self.plan.atoms[index];
        let (before, spaces) = (&text[atom.before], usize::from(atom.is_spaced));
        self.limit = self
            .options
            .width
            .max(atom.level * self.options.indent + LEAST_ROOM);
        if atom.is_frozen {
            let start = if has_newline(before) { 0 } else { self.column };
            return Place {
                newlines: count_newlines(before),
                column: self.options.advance(start, last_line(before)),
                spaces,
            };
        }
        match self.line_start(index, self.column + spaces) {
            Some(column) if index == 0 => Place {
                newlines: 0,
                column,
                spaces: column,
            },
            Some(column) => {
                let keeps_blank = count_newlines(before) > 1
                    && may_follow_blank(&self.plan.atoms[index - 1], atom);
                Place {
                    newlines: 1 + usize::from(keeps_blank),
                    column,
                    spaces: 0,
                }
            }
            None => Place {
                newlines: 0,
                column: self.column + spaces,
                spaces,
            },
        }
    }

    /// The column at which the atom starts a line, or `None` if it goes on at `here`.
    fn line_start(&self, index: usize, here: usize) -> Option<usize> {
        let (atom, indent) = (&self.plan.atoms[index], self.options.indent);
        let statement = atom.level * indent;
        let continued = || {
            self.enclosing(atom.group)
                .map_or(statement + self.options.continuation(), |it| it.indent)
        };
        match atom.gap {
            Gap::Margin => Some(0),
            Gap::Line => Some(statement),
            Gap::Outdent => Some(statement.saturating_sub(indent)),
            Gap::Attach => atom.must_break.then_some(statement),
            Gap::Glue => atom.must_break.then(continued),
            Gap::Close(id) => match self.started[id] {
                Some(list) => (list.is_broken || atom.must_break).then_some(list.margin),
                None => atom.must_break.then_some(statement),
            },
            Gap::Soft(id) => match self.started[id] {
                Some(group) => (atom.must_break || self.separates(id, group, index, here))
                    .then_some(group.indent),
                None => self.hanging(id, index, here),
            },
        }
    }

    fn enclosing(&self, innermost: Option<GroupId>) -> Option<Started> {
        std::iter::successors(innermost, |&id| self.plan.groups[id].parent)
            .find_map(|id| self.started[id])
    }

    /// The width of a group from `index` on, with what is glued to its end.
    fn rest(&self, id: GroupId, index: usize) -> usize {
        self.ruler.width(
            index,
            self.ruler.reach[self.plan.groups[id].atoms.end.max(index + 1)],
        )
    }

    fn is_narrow(&self, id: GroupId) -> bool {
        let atoms = &self.plan.groups[id].atoms;
        self.ruler.width(atoms.start, atoms.end) <= NARROW
    }

    /// Where a group's first segment starts, if that is on a new line.
    fn hanging(&self, id: GroupId, index: usize, here: usize) -> Option<usize> {
        let (group, limit, must_break) = (
            &self.plan.groups[id],
            self.limit,
            self.plan.atoms[index].must_break,
        );
        let is_too_wide = here + self.rest(id, index) > limit && !self.is_narrow(id);
        if matches!(group.style, Style::List | Style::Rows) {
            return (must_break || is_too_wide).then_some(self.margin + self.options.indent);
        }
        let base = self
            .enclosing(group.parent)
            .map_or(0, |outer| outer.base)
            .max(self.margin);
        let (column, widest) = (
            self.within_room(base + self.options.continuation()),
            self.ruler.widest[id],
        );
        let helps =
            column + widest <= limit || (group.style == Style::Arguments && here > limit * 3 / 5);
        (must_break || (is_too_wide && here + widest > limit && column < here && helps))
            .then_some(column)
    }

    /// Keeps deep nesting from marching off the page.
    fn within_room(&self, column: usize) -> usize {
        if column + NARROW <= self.limit {
            column
        } else {
            self.margin
        }
    }

    /// Whether the line breaks before a later segment.
    fn separates(&self, id: GroupId, group: Started, index: usize, here: usize) -> bool {
        let overflows = here + self.ruler.width(index, self.ruler.segment_ends[index]) > self.limit;
        let fills = (overflows && group.indent < here) || group.line != self.line;
        match self.plan.groups[id].style {
            Style::Rows | Style::Choice => group.is_broken,
            Style::List => group.is_broken && fills,
            Style::Chain | Style::Arguments | Style::Value => fills && !self.is_narrow(id),
        }
    }

    fn start_segment(&mut self, id: GroupId, place: Place, margin: usize) {
        let indent = self.within_room(place.column);
        let first = Started {
            indent,
            base: self.base(id, indent),
            margin,
            is_broken: place.newlines > 0,
            line: 0,
        };
        self.started[id].get_or_insert(first).line = self.line;
    }

    fn start_aligned(&mut self, id: GroupId, index: usize, column: usize) {
        let (group, outer) = (
            &self.plan.groups[id],
            self.enclosing(self.plan.groups[id].parent),
        );
        // Lines that started in the same column as those of the construct around would seem to belong to that.
        let is_ambiguous = outer.map_or(column == self.margin, |outer| outer.base == column);
        let is_text = self.plan.atoms[index].kind == SyntaxKind::String;
        let is_set_off = (is_ambiguous && !is_text) || group.style == Style::Choice;
        let indent = self.within_room(
            column
                + if is_set_off {
                    self.options.continuation()
                } else {
                    0
                },
        );
        let is_broken = column + self.rest(id, index) > self.limit && !self.is_narrow(id);
        self.started[id] = Some(Started {
            indent,
            base: self.base(id, indent),
            margin: self.margin,
            is_broken,
            line: self.line,
        });
    }

    fn base(&self, id: GroupId, indent: usize) -> usize {
        let outer = || {
            self.enclosing(self.plan.groups[id].parent)
                .map_or(0, |outer| outer.base)
        };
        if self.ruler.has_separators[id] {
            indent
        } else {
            outer()
        }
    }
}

fn may_follow_blank(previous: &Atom, atom: &Atom) -> bool {
    use SyntaxKind::*;
    let is_own_line = matches!(
        atom.gap,
        Gap::Line | Gap::Outdent | Gap::Margin | Gap::Soft(_)
    ) && atom.starts_line();
    is_own_line && previous.kind != LBrace && !matches!(atom.kind, RBrace | ElseKw | Eof)
}
