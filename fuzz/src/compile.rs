//! Takes any bytes as SysY or as C, and checks that:
//!
//! - the tree loses nothing of the text;
//! - every diagnostic points into the text;
//! - a reparse after an edit equals a fresh parse;
//! - nothing panics, down to machine code.
//!
//! The dialect, the level and the edit are computed from the bytes, so a failure repeats.

#![no_main]

use std::sync::Arc;

use glassc_backend::{Level, queries};
use glassc_hir::{Database, Diagnostic, Dialect, Digest, Options, Unit};
use glassc_syntax::{Parse, SyntaxElement, Text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(bytes));

fn check(bytes: &[u8]) {
    let level = [Level::O0, Level::O1, Level::O2][bytes.len() % 3];
    let options = Options {
        dialect: [Dialect::SysY, Dialect::C][bytes.len() % 2],
        ..Options::default()
    };

    let mut db = Database::default();
    let text = Arc::new(glassc_hir::decode(bytes));
    let unit = Unit::create(&db, text.clone(), options.clone());
    assert_eq!(file_text(&glassc_hir::parse(&db, unit)), **text);

    for diagnostic in diagnostics(&db, unit) {
        let is_in_text = text.get(diagnostic.range.bytes()).is_some();
        assert!(is_in_text, "{diagnostic:?}");
    }
    for function in glassc_hir::functions(&db, unit) {
        queries::code::machine(&db, function, level);
    }

    let seed = bytes.iter().map(|&byte| usize::from(byte)).sum();
    let edited = Arc::new(without_one_character(&text, seed));
    unit.edit(&mut db, edited.clone());
    let fresh = Unit::create(&db, edited, options);
    assert_eq!(diagnostics(&db, unit), diagnostics(&db, fresh));
}

/// The text of the tree without the spliced tokens.
fn file_text(parse: &Parse) -> String {
    parse
        .syntax()
        .descendants_with_tokens()
        .filter_map(SyntaxElement::into_token)
        .filter(|token| !parse.is_spliced(token.text_range()))
        .map(|token| token.to_string())
        .collect()
}

fn diagnostics(db: &Database, unit: Unit) -> Vec<Diagnostic> {
    let report = |item| {
        let warnings = queries::flow::warnings(db, item);
        Arc::new(glassc_hir::item_report(db, item, warnings))
    };
    glassc_hir::file_diagnostics(db, unit, &Digest::new(db, unit, report), report)
}

fn without_one_character(text: &str, seed: usize) -> Text {
    let start = text.floor_char_boundary(seed % (text.len() + 1));
    let end = text.ceil_char_boundary(start + 1);
    Text::new([&text[..start], &text[end..]].concat())
}
