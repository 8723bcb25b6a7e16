//! Helpers for the tests. A text is that of `a.l`, unless it names its files itself.

use super::{Lex, Outcome};
use crate::ide::fixture::Fixture;
use crate::languages;

pub(super) fn fixture(text: &str) -> Fixture {
    if text.starts_with("//- ") {
        Fixture::new(text)
    } else {
        Fixture::new(&format!("//- a.l\n{text}"))
    }
}

/// Each diagnostic on a line, with the text that it underlines.
pub(super) fn diagnostics(text: &str) -> String {
    let fixture = fixture(text);
    let file = fixture.file();

    let mut shown = String::new();
    for found in languages::diagnostics(&Lex, file) {
        let underlined = &file.text()[found.range];
        shown += &format!(
            "{:?} {} «{underlined}»: {}\n",
            found.severity, found.code.name, found.message
        );
    }
    shown
}

/// Each match as its outcome and its text, and then why the scan failed, if it did.
pub(super) fn scanned(text: &str, sample: &str) -> String {
    let fixture = fixture(text);
    let file = fixture.file();
    let scan = super::scan(file.db, file.source(), sample).unwrap();

    let mut words = Vec::new();
    for event in scan.events {
        let outcome = match event.outcome {
            Outcome::Token(token) => token.to_string(),
            Outcome::Undecided(choices) => format!("({choices})"),
            other => format!("{other:?}"),
        };
        let lexeme = String::from_utf8_lossy(&sample.as_bytes()[event.lexeme]);
        words.push(format!("{outcome}«{lexeme}»"));
    }

    words.extend(scan.failure.map(|failure| failure.message));
    words.join(" ")
}
