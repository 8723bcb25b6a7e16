//! Runs the example at the top of an action's file, in the same way as that of a compiler pass.

#[path = "../../../../backend/src/doc_examples.rs"]
pub(crate) mod doc_examples;

use super::actions;
use crate::ide::fixture::Fixture;
use crate::ide::format::apply;

/// Checks the examples in `source`, a path as `file!()` gives it, against the action whose title
/// starts with `title`.
#[track_caller]
pub(super) fn check_examples(source: &str, title: &str) {
    doc_examples::check(source, |before| {
        applied(title, before)
            .unwrap_or_else(|| panic!("\"{title}\" is not offered for:\n{before}"))
    });
}

/// The program after the action whose title starts with `title`. `None` if that is not offered.
pub(super) fn applied(title: &str, program: &str) -> Option<String> {
    let fixture = Fixture::new(program);
    let mut offered = actions(fixture.file(), fixture.selection()).into_iter();
    let mut action = offered.find(|action| action.title.starts_with(title))?;

    action.edits.sort_by_key(|edit| edit.range);
    Some(apply(fixture.file().text(), &action.edits))
}
