//! Code actions: the quick fixes of diagnostics, and refactorings.
//!
//! Each action is one file, which opens with an example that a test runs. In an example, `$0` is
//! the cursor and `«…»` is the selection.
//!
//! An action that moves or removes code is offered only if the program then does the same. Three
//! modules help to decide that: `effects`, `types` and `configurations`.

// The actions.
mod extract;
mod fixes;
mod inline;

// What they are made of.
mod change;
mod configurations;
mod effects;
#[cfg(test)]
pub(crate) mod examples;
mod layout;
mod types;

use glassc_hir::Diagnostic;
use glassc_syntax::{Edit, FileRange};

use self::change::Change;
use super::File;
use super::diagnostics::diagnostics;

/// Without a limit, a selection of the whole file would get a fix for each of its warnings.
const MAX_FIXED: usize = 16;

pub(crate) struct Action {
    pub(crate) title: String,
    pub(crate) kind: Kind,
    /// They do not overlap.
    pub(crate) edits: Vec<Edit>,
}

pub(crate) enum Kind {
    Fix(Box<Diagnostic>),
    Extract,
    Inline,
}

pub(crate) fn actions(file: File, selection: FileRange) -> Vec<Action> {
    let mut actions = Vec::new();
    let mut offer = |kind, Change { title, edits }| actions.push(Action { title, kind, edits });

    for diagnostic in diagnostics_near(file, selection) {
        for fix in fixes::for_diagnostic(file, &diagnostic) {
            offer(Kind::Fix(Box::new(diagnostic.clone())), fix);
        }
    }
    if let Some(change) = extract::variable(file, selection) {
        offer(Kind::Extract, change);
    }
    if let Some(change) = inline::variable(file, selection.start) {
        offer(Kind::Inline, change);
    }
    actions
}

/// The diagnostics at the selection, and then the others on its lines. Neovim sends only the
/// cursor, and people expect the fixes of its whole line.
fn diagnostics_near(file: File, selection: FileRange) -> Vec<Diagnostic> {
    let text = file.text();
    let first_line = text.line(text.line_of(selection.start));
    let last_line = text.line(text.line_of(selection.end));
    let touches = |diagnostic: &Diagnostic, range: FileRange| {
        diagnostic.range.start <= range.end && range.start <= diagnostic.range.end
    };

    let mut near = diagnostics(file);
    near.retain(|diagnostic| touches(diagnostic, first_line.cover(last_line)));
    near.sort_by_key(|diagnostic| !touches(diagnostic, selection));
    near.truncate(MAX_FIXED);
    near
}
