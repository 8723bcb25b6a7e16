//! Finds the arguments that a macro only quotes or pastes. They are text, and name nothing.
//!
//! Each spelling gets a mark of its own in a copy, and the preprocessor shows what becomes of it:
//!
//! ```text
//! TEXT(size)    →    TEXT(__glassc_mark_0_)    →    "__glassc_mark_0_"
//! ```

use rustc_hash::FxHashSet;

use super::bindings::tokens;
use super::project::Project;
use super::source::{Change, Source, Spot};
use crate::ide::File;

const MARK: &str = "__glassc_mark_";

/// A token, and the call or the place that it came from.
#[derive(PartialEq, Eq, Hash)]
struct Output {
    text: String,
    origin: Spot,
}

/// Those of `spots` that come out only inside a string or a longer name, when `source` is compiled
/// as `variant`.
pub(super) fn quoted_or_pasted(
    project: &Project,
    source: &Source,
    variant: &[Change],
    mut spots: Vec<Spot>,
    is_macro: impl Fn(&str) -> bool,
) -> Vec<Spot> {
    spots.sort();
    let mark = |(number, spot)| Change {
        spot,
        text: format!("{MARK}{number}_"),
    };
    let marks: Vec<_> = spots.into_iter().enumerate().map(mark).collect();

    let outputs_with = |changes: &[Change], part: &str| -> FxHashSet<Output> {
        project.compile(source, changes, |file: File| {
            let wanted = tokens(file).filter(|token| token.text().contains(part));
            wanted
                .map(|token| Output {
                    text: token.text().into(),
                    origin: source.spot(&file.parse().span(token.text_range())),
                })
                .collect()
        })
    };
    let marked = outputs_with(&[variant, &marks].concat(), MARK);

    // A macro's name may be expanded before it is quoted, which its mark is not.
    let unmarked = is_macro(&project.old).then(|| outputs_with(variant, &project.old));
    let was_text = |output: &Output, mark: &Change| {
        let plain = Output {
            text: output.text.replace(&mark.text, &project.old),
            origin: without_marks(&output.origin, &marks),
        };
        is_macro(&plain.text) || unmarked.as_ref().is_none_or(|all| all.contains(&plain))
    };

    let is_text = |mark: &&Change| {
        let holders = || {
            marked
                .iter()
                .filter(|output| output.text.contains(&mark.text))
        };
        holders().all(|output| output.text != mark.text)
            && holders().any(|output| was_text(output, mark))
    };
    let found = marks.iter().filter(is_text);
    found.map(|mark| mark.spot.clone()).collect()
}

/// Where a spot of the marked copy is in the file. The marks are in order.
fn without_marks(spot: &Spot, marks: &[Change]) -> Spot {
    let mut range = spot.range;
    for mark in marks.iter().filter(|mark| mark.spot.path == spot.path) {
        let word = mark.spot.range;
        for offset in [&mut range.start, &mut range.end] {
            if *offset > word.start {
                *offset = (*offset + word.end - word.start).saturating_sub(mark.text.len() as u32);
            }
        }
    }

    Spot {
        path: spot.path.clone(),
        range,
    }
}
