//! The `passes` view: the IR as it is lowered, and then a unified diff for each pass.
//!
//! ```text
//! === constant-folding: 6 → 6 instructions
//! @@ -2,5 +2,5 @@
//!    side = w
//! -  n = mul 2, 3
//! +  n = 6
//! === no change: algebraic-simplification, unreachable-code
//! ```

use std::borrow::Cow;

use glassc_backend::queries::middle;
use glassc_hir::Item;
use salsa::Database;
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag};

use super::subject::{LOWERING, Subject, requested_pass};
use crate::views::{Line, Output, Refusal, Request};

/// How many unchanged lines stand on each side of a change.
const CONTEXT: usize = 2;
/// The time of a diff can grow with the square of the lines from the first change to the last.
const MAX_LINES_COMPARED: usize = 4000;

/// The function after one pass.
#[derive(Default)]
struct Version {
    lines: Vec<Line>,
    /// The number of its instructions.
    size: usize,
}

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let db = request.db;
    let only = requested_pass(request)?;
    let stages =
        middle::stages(db, item, request.level).ok_or_else(|| Refusal::has_errors(db, item))?;
    let is_shown = |position| only.is_none_or(|only| only == position);

    let mut report = Report::default();
    let mut before = Version::default();
    for (position, (pass, function)) in stages.into_iter().enumerate() {
        db.unwind_if_revision_cancelled();
        let is_needed = is_shown(position) || is_shown(position + 1);
        if !is_needed {
            continue;
        }

        let subject = Subject::of(request, item, Cow::Owned(function));
        let after = Version {
            lines: subject.listing(),
            size: subject.function.size(),
        };

        if is_shown(position) {
            match position {
                LOWERING => report.add_lowering(pass, &subject, &after),
                _ => report.add_pass(pass, &subject, &before, &after),
            }
        }
        before = after;
    }

    report.write_idle_passes();
    Ok(report.output)
}

#[derive(Default)]
struct Report {
    output: Output,
    /// The passes since the last diff, which changed nothing.
    idle: Vec<&'static str>,
}

impl Report {
    fn add_lowering(&mut self, pass: &str, subject: &Subject<'_>, lowered: &Version) {
        let name = &subject.function.name;
        let heading = format!("=== {pass}: `{name}` has {} instructions", lowered.size);
        self.output.lines.push(subject.heading(heading));

        for line in &lowered.lines {
            let unchanged = format!(" {}", line.text);
            self.output.lines.push(line.with_text(unchanged));
        }
    }

    fn add_pass(
        &mut self,
        pass: &'static str,
        subject: &Subject<'_>,
        before: &Version,
        after: &Version,
    ) {
        if texts(&before.lines) == texts(&after.lines) {
            self.idle.push(pass);
            return;
        }
        self.write_idle_passes();

        let heading = format!("=== {pass}: {} → {} instructions", before.size, after.size);
        self.output.lines.push(subject.heading(heading));
        write_diff(&before.lines, &after.lines, &mut self.output);
    }

    fn write_idle_passes(&mut self) {
        if !self.idle.is_empty() {
            let names = self.idle.join(", ");
            self.output.push(format!("=== no change: {names}"), None);
            self.idle.clear();
        }
    }
}

fn texts(lines: &[Line]) -> Vec<&str> {
    lines.iter().map(|line| line.text.as_str()).collect()
}

fn write_diff(before: &[Line], after: &[Line], output: &mut Output) {
    let old = texts(before);
    let new = texts(after);

    let span = changed_span(&old, &new);
    if span > MAX_LINES_COMPARED {
        let note = format!(
            " ; The changes span {span} lines, and the limit is {MAX_LINES_COMPARED}. \
             See the `ir` view at this pass."
        );
        output.push(note, None);
        return;
    }

    let edits = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    for hunk in similar::group_diff_ops(edits, CONTEXT) {
        output.push(UnifiedHunkHeader::new(&hunk).to_string(), None);

        for change in hunk.iter().flat_map(|edit| edit.iter_changes(&old, &new)) {
            let line = match change.tag() {
                ChangeTag::Delete => change.old_index().map(|index| &before[index]),
                ChangeTag::Equal | ChangeTag::Insert => {
                    change.new_index().map(|index| &after[index])
                }
            };
            if let Some(line) = line {
                let text = format!("{}{}", change.tag(), change.value());
                output.lines.push(line.with_text(text));
            }
        }
    }
}

/// The number of lines from the first change to the last, in the longer version.
fn changed_span(old: &[&str], new: &[&str]) -> usize {
    let is_same = |(old, new): &(&&str, &&str)| old == new;
    let same_at_start = old.iter().zip(new).take_while(is_same).count();

    let old = &old[same_at_start..];
    let new = &new[same_at_start..];
    let from_the_end = old.iter().rev().zip(new.iter().rev());
    old.len().max(new.len()) - from_the_end.take_while(is_same).count()
}
