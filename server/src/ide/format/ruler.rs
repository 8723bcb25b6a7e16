//! Measures how wide any run of atoms is on one line.
//!
//! The ruler lays the whole file out on one endless line, and notes where each atom starts and
//! ends. The width of a run is then one subtraction, which keeps the formatter's work linear.

use glassc_syntax::SyntaxKind;

use super::options::Options;
use super::plan::{Gap, GroupId, Plan, has_newline, last_line};

/// The width of a run that cannot be on one line. A column can be added to it without overflow.
const UNBOUNDED: usize = usize::MAX / 2;

pub(super) struct Ruler {
    /// For each atom, where it is on the endless line.
    marks: Vec<Mark>,
    /// For each atom, the first atom from it on before which a line can break.
    next_break: Vec<usize>,
    /// For each atom that starts a segment of a group, the atom at which that segment ends.
    segment_ends: Vec<usize>,
    groups: Vec<Segments>,
}

struct Mark {
    start: usize,
    end: usize,
    /// How many line breaks must come before the atom starts.
    breaks: usize,
}

/// What is known of a group's segments.
#[derive(Clone, Copy, Default)]
pub(super) struct Segments {
    /// The width of the widest.
    pub(super) widest: usize,
    pub(super) are_several: bool,
}

impl Ruler {
    pub(super) fn new(plan: &Plan, text: &str, options: Options) -> Self {
        let count = plan.atoms.len();
        let mut ruler = Self {
            marks: marks(plan, text, options),
            next_break: vec![count; count + 1],
            segment_ends: vec![0; count],
            groups: vec![Segments::default(); plan.groups.len()],
        };
        ruler.find_segments(plan);
        ruler
    }

    /// Goes backwards, so that the end of a segment is seen before its start.
    fn find_segments(&mut self, plan: &Plan) {
        let mut later_segments = vec![None; plan.groups.len()];

        for (index, atom) in plan.atoms.iter().enumerate().rev() {
            let can_break = atom.starts_line() || matches!(atom.gap, Gap::Soft(_) | Gap::Close(_));
            self.next_break[index] = if can_break {
                index
            } else {
                self.next_break[index + 1]
            };

            if let Gap::Soft(id) | Gap::Close(id) = atom.gap {
                let group = &plan.groups[id];
                let later = later_segments[id].replace(index);
                self.segment_ends[index] =
                    later.unwrap_or(self.break_after(index, group.atoms.end));

                // In a group that cannot hang, a segment without a soft gap comes first.
                let width = self.segment_width(index);
                let segments = &mut self.groups[id];
                segments.widest = segments.widest.max(width);
                segments.are_several |= later.is_some() || !group.style.can_hang();
            }
        }
    }

    /// The width of the atoms `first..end`, or of `first` alone if that range is empty.
    pub(super) fn width(&self, first: usize, end: usize) -> usize {
        let last = &self.marks[end.max(first + 1) - 1];
        let first = &self.marks[first];

        if last.breaks > first.breaks {
            UNBOUNDED
        } else {
            last.end - first.start
        }
    }

    /// The width of the atoms `first..end`, with what is glued to their end, such as `);`.
    pub(super) fn width_with_tail(&self, first: usize, end: usize) -> usize {
        self.width(first, self.break_after(first, end))
    }

    /// The width of the segment that starts at the atom `first`.
    pub(super) fn segment_width(&self, first: usize) -> usize {
        self.width(first, self.segment_ends[first])
    }

    pub(super) fn segments(&self, group: GroupId) -> Segments {
        self.groups[group]
    }

    /// The first atom after the run `first..end` before which a line can break.
    fn break_after(&self, first: usize, end: usize) -> usize {
        self.next_break[end.max(first + 1)]
    }
}

fn marks(plan: &Plan, text: &str, options: Options) -> Vec<Mark> {
    let mut marks = Vec::with_capacity(plan.atoms.len());
    let mut end = 0;
    let mut breaks = 0;

    for (index, atom) in plan.atoms.iter().enumerate() {
        breaks += usize::from(atom.starts_line());

        // A comment at the end of a line may stick out, so it has no width.
        if atom.kind == SyntaxKind::Comment && plan.atoms[index + 1].starts_line() {
            let start = end;
            marks.push(Mark { start, end, breaks });
            continue;
        }

        let spelling = &text[atom.range];
        let start = end + usize::from(atom.is_spaced);
        end = start + options.advance(0, last_line(spelling));
        marks.push(Mark { start, end, breaks });
        breaks += usize::from(has_newline(spelling));
    }
    marks
}
