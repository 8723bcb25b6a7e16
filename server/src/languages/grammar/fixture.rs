//! Helpers for the tests of both notations.
//!
//! A text is a [`Fixture`]. It is a yacc file if it has a `%%`, and else a textbook grammar, unless
//! it names its files itself.

use glassc_hir::Severity;
use glassc_syntax::Edit;

use crate::ide::actions::examples::doc_examples;
use crate::ide::fixture::Fixture;
use crate::ide::format::apply;
use crate::languages::{self, Language};

pub(in crate::languages) fn fixture(text: &str) -> (Fixture, &'static dyn Language) {
    let content = text.trim_start_matches('\n');
    let indentation = &content[..content.len() - content.trim_start_matches(' ').len()];
    let name = if text.contains("%%") {
        "a.y"
    } else {
        "a.grammar"
    };

    let fixture = if text.contains("//- ") {
        Fixture::new(text)
    } else {
        Fixture::new(&format!("\n{indentation}//- {name}\n{content}"))
    };
    let language = languages::of(fixture.file().path().unwrap()).unwrap();
    (fixture, language)
}

/// Each diagnostic with the text that it underlines.
pub(in crate::languages) fn diagnostics(text: &str) -> String {
    let (fixture, language) = fixture(text);
    let file = fixture.file();

    let mut shown = String::new();
    for found in languages::diagnostics(language, file) {
        let severity = if found.severity == Severity::Error {
            "error"
        } else {
            "warning"
        };
        shown += &format!(
            "{severity} {} «{}»: {}\n",
            found.code.name,
            &file.text()[found.range],
            found.message
        );
    }
    shown
}

/// The productions, one on each line. The grammar must be whole.
pub(in crate::languages) fn productions(text: &str) -> String {
    let (fixture, _) = fixture(text);
    let grammar = super::GrammarFile::of(fixture.file()).grammar();
    let grammar = grammar.unwrap_or_else(|| panic!("{}", diagnostics(text)));

    grammar
        .productions()
        .map(|id| grammar.spell_production(id) + "\n")
        .collect()
}

/// The text after the action at the cursor whose title starts with `title`, or why it is refused.
pub(in crate::languages) fn after_action(title: &str, text: &str) -> Result<String, String> {
    let (fixture, language) = fixture(text);
    let mut offered = language
        .actions(fixture.file(), fixture.selection())
        .into_iter();

    let action = offered
        .find(|action| action.title.starts_with(title))
        .ok_or("not offered")?;
    Ok(apply(fixture.file().text(), &action.edits?))
}

/// The document after a rename at the cursor, and then each changed line of another file.
pub(in crate::languages) fn after_rename(text: &str, new: &str) -> Result<String, String> {
    let (fixture, language) = fixture(text);
    let file = fixture.file();
    let replacements = language.rename(file, fixture.workspace(), fixture.cursor(), new)?;

    let mut edits = Vec::new();
    let mut elsewhere = String::new();
    for replacement in replacements {
        match replacement.location.header {
            Some(_) => elsewhere += &format!("{}\n", fixture.show(&replacement.location)),
            None => edits.push(Edit {
                range: replacement.location.range,
                text: replacement.text,
            }),
        }
    }

    edits.sort_by_key(|edit| edit.range);
    Ok(apply(file.text(), &edits) + &elsewhere)
}

/// Checks the example at the top of `source` against the action whose title starts with `title`.
#[track_caller]
pub(in crate::languages) fn check_examples(source: &str, title: &str) {
    doc_examples::check(source, |before| after_action(title, before).unwrap());
}
