//! Lines up the comments at the ends of neighbouring lines, and moves a comment's later lines along with its first.

use glassc_syntax::{Edit, FileRange, SyntaxKind};

use super::Options;
use super::plan::{Atom, has_newline, last_line};
use super::wrap::Place;

/// Comments on consecutive lines, and the columns at which all of them could start.
struct Run {
    members: Vec<usize>,
    least: usize,
    most: usize,
}

pub(super) fn align(atoms: &[Atom], places: &mut [Place], text: &str, options: Options) {
    let old_column =
        |atom: &Atom| options.advance(0, last_line(&text[..atom.range.start as usize]));
    let (mut runs, mut newlines) = (Vec::<Run>::new(), usize::MAX);
    for (index, atom) in atoms.iter().enumerate() {
        let (place, own) = (places[index], &text[atom.range]);
        newlines = newlines.saturating_add(if has_newline(own) { 2 } else { place.newlines });
        if atom.kind != SyntaxKind::Comment
            || atom.is_frozen
            || has_newline(own)
            || places[index + 1].newlines == 0
        {
            continue;
        }
        let most = options.width.saturating_sub(options.advance(0, own));
        let run = runs.last_mut().filter(|_| newlines == 1);
        if place.newlines > 0 || index == 0 {
            // A comment on a line of its own goes on from the one above if the author put it under that.
            let goes_on = |run: &&mut Run| {
                let column = old_column(atom);
                run.least.min(column) > place.column && column == old_column(&atoms[index - 1])
            };
            let Some(run) = run.filter(goes_on) else {
                continue;
            };
            run.members.push(index);
        } else if let Some(run) =
            run.filter(|run| run.least.max(place.column) <= run.most.min(most))
        {
            run.members.push(index);
            (run.least, run.most) = (run.least.max(place.column), run.most.min(most));
        } else {
            runs.push(Run {
                members: vec![index],
                least: place.column,
                most,
            });
        }
        newlines = 0;
    }
    for Run { members, least, .. } in runs {
        for index in members {
            places[index].spaces += least - places[index].column;
            places[index].column = least;
        }
    }
}

/// Gives the later lines of a block comment `new` where they have `old`, the indentation of its first line.
pub(super) fn shift(comment: FileRange, text: &str, old: &str, new: &str) -> Vec<Edit> {
    let own = &text[comment];
    let starts = own.match_indices(['\n', '\r']).map(|(at, _)| at + 1);
    let starts: Vec<_> = starts
        .filter(|&at| !own[at..].starts_with(['\n', '\r']))
        .collect();
    // After a backslash, the next line may go on with the `/` that closes the comment.
    let has_splice = own.lines().any(|line| line.trim_end().ends_with('\\'));
    if old == new
        || has_splice
        || !own.starts_with("/*")
        || !starts.iter().all(|&at| own[at..].starts_with(old))
    {
        return Vec::new();
    }
    let starts = starts.into_iter().map(|at| comment.start + at as u32);
    starts
        .map(|at| Edit {
            range: FileRange::new(at, at + old.len() as u32),
            text: new.into(),
        })
        .collect()
}
