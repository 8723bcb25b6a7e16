//! Rename of a symbol or a label. Either every spelling changes, or it is refused with the reason.
//!
//! ```text
//! %token $0NUM                          [0-9]+  return NUM;      changes, in the lexer
//! %%
//! value: NUM { $$ = $NUM; } ;           both change
//! ```
//!
//! A token is also a name in C. `c_code` decides whether all C code can follow.

mod c_code;
#[cfg(test)]
mod tests;

use glassc_hir::{Location, Severity};
use glassc_syntax::{Edit, FileRange};

use super::c_names::Pair;
use super::lexer::{continues_name, starts_name};
use crate::ide::format::apply;
use crate::ide::workspace::Workspace;
use crate::languages::Replacement;
use crate::languages::grammar::navigation::{self, Named};
use crate::languages::grammar::reading::{Origin, Reading};
use crate::languages::grammar::{GrammarFile, Notation};

/// The name that `named` has, or why it cannot get another.
pub(super) fn old_name<'db>(grammar: GrammarFile<'db>, named: Named) -> Result<&'db str, String> {
    if !grammar.tree().errors.is_empty() {
        return Err(
            "mend the grammar's syntax errors first; they may hide uses of the name".into(),
        );
    }

    match named {
        Named::Element(element) => {
            let label = element.label.ok_or("this value has no label to rename")?;
            Ok(&grammar.text()[label])
        }
        Named::Symbol(symbol) => {
            let declared = &grammar.reading()[symbol];
            match declared.origin {
                Origin::Name => Ok(&declared.name),
                Origin::Literal => Err(format!(
                    "{} stands for itself, and has no name",
                    declared.name
                )),
                _ => Err(format!("`{}` is a name of bison", declared.name)),
            }
        }
    }
}

pub(super) fn rename(
    pair: Pair,
    workspace: &Workspace,
    named: Named,
    new: &str,
) -> Result<Vec<Replacement>, String> {
    let grammar = pair.grammar;
    let old = old_name(grammar, named)?;
    if old == new {
        return Ok(Vec::new());
    }
    check_spelling(new)?;

    let edits = edits_in_rules(grammar, named, old, new);
    let mut in_c = Vec::new();
    if let Named::Symbol(symbol) = named {
        if grammar
            .reading()
            .symbols
            .iter()
            .any(|other| other.name == new)
        {
            return Err(format!("the grammar already has a symbol `{new}`"));
        }
        c_code::check(pair, workspace, symbol, new)?;
        in_c = pair.places_of(symbol);
    }
    check_references(grammar, &edits, new)?;

    let locate = |edit: Edit| Replacement {
        location: grammar.source().locate(grammar.db, edit.range),
        text: edit.text,
    };
    let replace = |location: Location| Replacement {
        location,
        text: new.to_owned(),
    };
    Ok(edits
        .into_iter()
        .map(locate)
        .chain(in_c.into_iter().map(replace))
        .collect())
}

fn check_spelling(new: &str) -> Result<(), String> {
    if !new.starts_with(starts_name) || !new.chars().all(continues_name) {
        return Err(format!(
            "`{new}` is not a name: use letters, digits and `_`, and do not start with a digit"
        ));
    }
    if matches!(new, "error" | "YYerror" | "YYEOF" | "YYUNDEF") {
        return Err(format!("`{new}` is a name of bison"));
    }
    Ok(())
}

/// The edits of the declarations, the rules and the `$name`s, in order. An alias stays as it is.
fn edits_in_rules(grammar: GrammarFile, named: Named, old: &str, new: &str) -> Vec<Edit> {
    let text = grammar.text();
    let uses = navigation::uses(grammar, named).into_iter();
    let ranges = uses
        .map(|used| used.location.range)
        .filter(|&range| &text[range] == old);

    // In an action, a name with a dot or a dash needs brackets.
    let edit = |range: FileRange| {
        let is_bare_reference = text[..range.start as usize].ends_with(['$', '@', '>'])
            && grammar.reading().mention_at(range.start).is_none();
        let text = if is_bare_reference && new.contains(['.', '-']) {
            format!("[{new}]")
        } else {
            new.to_owned()
        };
        Edit { range, text }
    };
    ranges.map(edit).collect()
}

/// Reads the edited grammar, and requires that each `$name` stands for what it did.
fn check_references(grammar: GrammarFile, edits: &[Edit], new: &str) -> Result<(), String> {
    let meaning = |reading: &Reading| {
        let targets: Vec<_> = reading
            .references()
            .map(|(_, reference)| reference.target)
            .collect();
        let errors = reading
            .diagnostics
            .iter()
            .filter(|found| found.severity == Severity::Error);
        (targets, errors.count())
    };

    let edited = Notation::Yacc.read(&apply(grammar.text(), edits));
    if meaning(&edited) != meaning(grammar.reading()) {
        return Err(format!(
            "in some action, `${new}` would no longer stand for the same value"
        ));
    }
    Ok(())
}
