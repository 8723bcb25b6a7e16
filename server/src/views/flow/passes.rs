//! The difference that each pass made to a function.

use std::borrow::Cow;

use glassc_backend::queries::middle;
use glassc_hir::Item;
use salsa::Database;
use similar::{Algorithm, ChangeTag};

use super::subject::{Subject, requested_pass};
use crate::views::{Line, Output, Refusal, Request};

const CONTEXT: usize = 2;
/// A diff can take the square of the lines from the first change to the last.
const MAX_LINES_COMPARED: usize = 4000;

pub(super) fn show<'db>(request: &Request<'db>, item: Item<'db>) -> Result<Output, Refusal> {
    let (db, only) = (request.db, requested_pass(request)?);
    let stages =
        middle::stages(db, item, request.level).ok_or_else(|| Refusal::has_errors(db, item))?;
    let mut output = Output::default();
    let (mut before, mut size_before, mut idle) = (Vec::new(), 0, Vec::new());
    for (position, (pass, function)) in stages.into_iter().enumerate() {
        db.unwind_if_revision_cancelled();
        if only.is_some_and(|only| position > only || position + 1 < only) {
            continue;
        }
        let subject = Subject::of(request, item, Cow::Owned(function));
        let (after, name, size) = (
            subject.listing(),
            &subject.function.name,
            subject.function.size(),
        );
        if only.is_none_or(|only| position == only) {
            if texts(&before) == texts(&after) {
                idle.push(pass);
            } else if position == 0 {
                output
                    .lines
                    .push(subject.heading(format!("=== {pass}: `{name}` has {size} instructions")));
                let unchanged = |line: &Line| line.with_text(format!(" {}", line.text));
                output.lines.extend(after.iter().map(unchanged));
            } else {
                fold(&mut idle, &mut output);
                output.lines.push(
                    subject.heading(format!("=== {pass}: {size_before} → {size} instructions")),
                );
                diff(&before, &after, &mut output);
            }
        }
        (before, size_before) = (after, size);
    }
    fold(&mut idle, &mut output);
    Ok(output)
}

fn texts(lines: &[Line]) -> Vec<&str> {
    lines.iter().map(|line| line.text.as_str()).collect()
}

/// One line for a run of passes that changed nothing.
fn fold(idle: &mut Vec<&str>, output: &mut Output) {
    if !idle.is_empty() {
        output.push(
            format!("=== no change: {}", std::mem::take(idle).join(", ")),
            None,
        );
    }
}

fn diff(before: &[Line], after: &[Line], output: &mut Output) {
    let (old, new) = (texts(before), texts(after));
    let same_start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let same_end = old[same_start..]
        .iter()
        .rev()
        .zip(new[same_start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let compared = old.len().max(new.len()) - same_start - same_end;
    if compared > MAX_LINES_COMPARED {
        let note = format!(
            " ; The changes span {compared} lines, and the limit is {MAX_LINES_COMPARED}. See the `ir` view at this pass."
        );
        return output.push(note, None);
    }
    for hunk in similar::group_diff_ops(
        similar::capture_diff_slices(Algorithm::Myers, &old, &new),
        CONTEXT,
    ) {
        output.push(
            similar::udiff::UnifiedHunkHeader::new(&hunk).to_string(),
            None,
        );
        for change in hunk.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            let line = match change.tag() {
                ChangeTag::Delete => change.old_index().map(|index| &before[index]),
                ChangeTag::Equal | ChangeTag::Insert => {
                    change.new_index().map(|index| &after[index])
                }
            };
            let text = format!("{}{}", change.tag(), change.value());
            output.lines.extend(line.map(|line| line.with_text(text)));
        }
    }
}
