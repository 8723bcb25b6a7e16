//! Quick fixes and refactorings.

mod configurations;
mod effects;
mod extract;
mod fixes;
mod inline;
mod layout;
mod removal;
mod types;

use glassc_hir::Diagnostic;
use glassc_syntax::{Edit, FileRange};

use super::File;

pub(crate) enum Kind {
    Fix(Box<Diagnostic>),
    Extract,
    Inline,
}

pub(crate) struct Action {
    pub(crate) title: String,
    pub(crate) kind: Kind,
    /// They do not overlap.
    pub(crate) edits: Vec<Edit>,
}

/// A title and its edits.
type Change = (String, Vec<Edit>);

/// A selection of a whole file would otherwise get a fix for each of its warnings.
const MAX_FIXED: usize = 16;

fn edit(range: FileRange, text: impl Into<String>) -> Edit {
    Edit {
        range,
        text: text.into(),
    }
}

pub(crate) fn actions(file: File, selection: FileRange) -> Vec<Action> {
    let text = file.text();
    // Neovim sends only the cursor, and people expect the fixes of its line.
    let lines = text
        .line(text.line_of(selection.start))
        .cover(text.line(text.line_of(selection.end)));
    let mut found = super::diagnostics::diagnostics(file);
    found.retain(|it| it.range.start <= lines.end && lines.start <= it.range.end);
    found.sort_by_key(|it| !(it.range.start <= selection.end && selection.start <= it.range.end));
    let mut all = Vec::new();
    for diagnostic in found.iter().take(MAX_FIXED) {
        all.extend(
            fixes::for_diagnostic(file, diagnostic)
                .into_iter()
                .map(|change| (Kind::Fix(Box::new(diagnostic.clone())), change)),
        );
    }
    all.extend(extract::variable(file, selection).map(|change| (Kind::Extract, change)));
    all.extend(inline::variable(file, selection.start).map(|change| (Kind::Inline, change)));
    all.into_iter()
        .map(|(kind, (title, edits))| Action { title, kind, edits })
        .collect()
}
