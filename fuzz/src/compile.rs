//! Any bytes, as SysY and as C: the tree is lossless, a reparse equals a fresh parse, and nothing panics.

#![no_main]

use std::sync::Arc;

use glassc_backend::{Level, queries};
use glassc_hir::{Database, Diagnostic, Dialect, Digest, Options, Unit};
use glassc_syntax::Text;

fn diagnostics(db: &Database, unit: Unit) -> Vec<Diagnostic> {
    let report = |item| {
        Arc::new(glassc_hir::item_report(
            db,
            item,
            queries::flow::warnings(db, item),
        ))
    };
    glassc_hir::file_diagnostics(db, unit, &Digest::new(db, unit, report), report)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut db, text) = (Database::default(), Arc::new(glassc_hir::decode(bytes)));
    let options = Options {
        dialect: [Dialect::SysY, Dialect::C][bytes.len() % 2],
        ..Options::default()
    };
    let unit = Unit::create(&db, text.clone(), options.clone());

    let parse = glassc_hir::parse(&db, unit);
    let tokens = parse
        .syntax()
        .descendants_with_tokens()
        .filter_map(|it| it.into_token());
    let spelled: String = tokens
        .filter(|it| !parse.is_spliced(it.text_range()))
        .map(|it| it.to_string())
        .collect();
    assert_eq!(spelled, **text);

    let found = diagnostics(&db, unit);
    assert!(
        found.iter().all(|it| text.get(it.range.bytes()).is_some()),
        "{found:?}"
    );
    for function in glassc_hir::functions(&db, unit) {
        queries::code::machine(
            &db,
            function,
            [Level::O0, Level::O1, Level::O2][bytes.len() % 3],
        );
    }

    let cut = text.floor_char_boundary(
        bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>() % (text.len() + 1),
    );
    let edited = Arc::new(Text::new(
        [&text[..cut], &text[text.ceil_char_boundary(cut + 1)..]].concat(),
    ));
    unit.edit(&mut db, edited.clone());
    assert_eq!(
        diagnostics(&db, unit),
        diagnostics(&db, Unit::create(&db, edited, options))
    );
});
