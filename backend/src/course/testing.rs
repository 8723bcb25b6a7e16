//! Writes a small C program in one of the formats.

use std::sync::Arc;

use expect_test::Expect;
use glassc_hir::{Database, Dialect, Options, Target, Unit};

use super::{Format, Input};
use crate::doc_examples;
use crate::queries::middle;

/// Checks what `source` becomes. `UPDATE_EXPECT=1 cargo test` fills in `expected`.
#[track_caller]
pub(super) fn check(format: Format, source: &str, expected: Expect) {
    expected.assert_eq(&written(format, source).unwrap());
}

/// Checks the example at the top of a file.
#[track_caller]
pub(super) fn check_example(format: Format, file: &str) {
    doc_examples::check(file, |source| written(format, source).unwrap());
}

/// The program's text for rv64, or what the format cannot express.
pub(super) fn written(format: Format, source: &str) -> Result<String, String> {
    let db = &Database::default();
    let options = Options {
        dialect: Dialect::C,
        target: Target::Rv64,
        ..Options::default()
    };
    let unit = Unit::create(db, Arc::new(glassc_hir::decode(source.as_bytes())), options);

    let lower = |item| middle::ir(db, item).as_ref().expect("it has no errors");
    let functions: Vec<_> = glassc_hir::functions(db, unit).map(lower).collect();
    let objects: Vec<_> = glassc_hir::objects(db, unit).iter().collect();
    let input = Input {
        functions: &functions,
        objects: &objects,
        only: None,
        has_pointers: false,
        line_of: &|_, _| 1,
        checkpoint: &|| {},
    };

    let lines = super::write(format, &input).map_err(|refusal| refusal.what)?;
    Ok(lines.into_iter().map(|line| line.text + "\n").collect())
}
