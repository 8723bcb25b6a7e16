//! The code actions of a yacc file: the fixes for the cursor's lines, and the refactorings.

use glassc_hir::Code;
use glassc_syntax::{Edit, FileRange};

use super::precedence;

use crate::languages::grammar::GrammarFile;
use crate::languages::grammar::diagnostics::reported_conflicts;

use crate::languages::grammar::rewriting::{self, line_break_at};
use crate::languages::grammar::tree::Kind;
use crate::languages::{Action, ActionKind, Diagnostic};

/// Each fix of a conflict builds a table, so only so many diagnostics get fixes at once.
const MAX_FIXED: usize = 4;

pub(super) fn actions(file: GrammarFile, selection: FileRange) -> Vec<Action> {
    let text = file.text();
    let first_line = text.line(text.line_of(selection.start));
    let lines = first_line.cover(text.line(text.line_of(selection.end)));
    let touches = |diagnostic: &Diagnostic, range: FileRange| {
        diagnostic.range.start <= range.end && range.start <= diagnostic.range.end
    };

    let mut actions = Vec::new();
    let diagnostics = file.reading().diagnostics.iter();
    for error in diagnostics
        .filter(|error| touches(error, lines))
        .take(MAX_FIXED)
    {
        actions.extend(undefined_symbol(file, error).unwrap_or_default());
    }

    let mut conflicts = reported_conflicts(file);
    conflicts.retain(|(_, warning)| touches(warning, lines));
    conflicts.sort_by_key(|(_, warning)| !touches(warning, selection));
    for (explained, warning) in conflicts.iter().take(MAX_FIXED) {
        for fix in precedence::fixes(file, explained, warning) {
            if actions.iter().all(|offered| offered.title != fix.title) {
                actions.push(fix);
            }
        }
    }

    actions.extend(rewriting::actions(file, selection.start));
    actions
}

/// Corrects the spelling of an undefined symbol, or declares it as a token.
fn undefined_symbol(file: GrammarFile, error: &Diagnostic) -> Option<Vec<Action>> {
    let reading = file.reading();
    let mention = reading.mention_at(error.range.start)?;
    let undefined = reading
        .undefined
        .iter()
        .find(|own| own.symbol == mention.symbol)?;
    let symbol = &reading[mention.symbol];
    if error.code != Code::Undeclared.into() {
        return None;
    }

    let fix = |title, range, text| Action {
        title,
        kind: ActionKind::Fix(Box::new(error.clone())),
        edits: Ok(vec![Edit { range, text }]),
    };
    let mut fixes = Vec::new();
    if let Some(similar) = undefined.meant.map(|meant| &reading[meant].name) {
        fixes.push(fix(
            format!("Change to `{similar}`"),
            mention.range,
            similar.to_owned(),
        ));
    }

    let separator = file
        .tree()
        .tokens()
        .find(|token| token.kind == Kind::Separator)?
        .range
        .start;
    let declaration = format!(
        "%token {}{}",
        symbol.name,
        line_break_at(file.text(), separator)
    );
    let title = format!("Declare `{}` as a token", symbol.name);
    fixes.push(fix(title, FileRange::empty(separator), declaration));
    Some(fixes)
}
