//! Lines up the comments at the ends of neighbouring lines, and indents block comments as a whole.
//!
//! ```text
//! int n; // how many               int n;       // how many
//! double mean; // of all     →     double mean; // of all
//! ```

use glassc_syntax::{Edit, FileRange, SyntaxKind};

use super::options::Options;
use super::plan::{Atom, Place, has_newline, last_line};

/// Comments on consecutive lines, which are to start in one column.
struct Run {
    /// The positions of their atoms.
    members: Vec<usize>,
    /// The first column that is after the code on all their lines.
    least: usize,
    /// The last column from which all of them fit on their lines.
    most: usize,
}

pub(super) fn align(atoms: &[Atom], places: &mut [Place], text: &str, options: Options) {
    for run in find_runs(atoms, places, text, options) {
        for index in run.members {
            let place = &mut places[index];
            place.spaces += run.least - place.column;
            place.column = run.least;
        }
    }
}

fn find_runs(atoms: &[Atom], places: &[Place], text: &str, options: Options) -> Vec<Run> {
    let old_column = |index: usize| {
        let before = &text[..atoms[index].range.start as usize];
        options.advance(0, last_line(before))
    };

    let mut runs = Vec::<Run>::new();
    let mut lines_since_member = 0;
    for (index, (atom, place)) in atoms.iter().zip(places).enumerate() {
        // An atom of several lines ends a run, as a blank line does.
        let spelling = &text[atom.range];
        lines_since_member += if has_newline(spelling) {
            2
        } else {
            place.newlines
        };

        let is_movable_comment =
            atom.kind == SyntaxKind::Comment && !atom.is_frozen && !has_newline(spelling);
        if !is_movable_comment || places[index + 1].newlines == 0 {
            continue;
        }

        let run_above = runs.last_mut().filter(|_| lines_since_member == 1);
        if place.newlines > 0 || index == 0 {
            // A comment on a line of its own goes on from the one above if the author put it there.
            let Some(run) = run_above else { continue };
            let column = old_column(index);
            if run.least.min(column) <= place.column || column != old_column(index - 1) {
                continue;
            }
            run.members.push(index);
        } else {
            let own = Run {
                members: vec![index],
                least: place.column,
                most: options.width.saturating_sub(options.advance(0, spelling)),
            };
            match run_above {
                Some(run) if run.shares_a_column_with(&own) => run.join(own),
                _ => runs.push(own),
            }
        }
        lines_since_member = 0;
    }
    runs
}

impl Run {
    fn shares_a_column_with(&self, other: &Self) -> bool {
        self.least.max(other.least) <= self.most.min(other.most)
    }

    fn join(&mut self, other: Self) {
        self.members.extend(other.members);
        self.least = self.least.max(other.least);
        self.most = self.most.min(other.most);
    }
}

/// Moves the later lines of a block comment along with its first, whose indentation changes from
/// `old` to `new`. They stay if one of them is not indented by `old`.
pub(super) fn shift(comment: FileRange, text: &str, old: &str, new: &str) -> Vec<Edit> {
    let spelling = &text[comment];
    if old == new || !spelling.starts_with("/*") || has_line_splice(spelling) {
        return Vec::new();
    }

    let mut edits = Vec::new();
    for (line_break, _) in spelling.match_indices(['\n', '\r']) {
        let line = &spelling[line_break + 1..];
        if line.starts_with(['\n', '\r']) {
            continue;
        }
        if !line.starts_with(old) {
            return Vec::new();
        }

        let start = comment.end - line.len() as u32;
        edits.push(Edit {
            range: FileRange::new(start, start + old.len() as u32),
            text: new.into(),
        });
    }
    edits
}

/// After `*\`, the next line may start with the `/` that closes the comment. A space before that
/// `/` would leave the comment open.
fn has_line_splice(comment: &str) -> bool {
    let mut lines = comment.split(['\n', '\r']);
    lines.any(|line| line.trim_end().ends_with('\\'))
}
