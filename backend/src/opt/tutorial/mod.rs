//! Follows the steps of `docs/adding-a-pass.md`, so that the page stays true.

mod double_negation;

use std::path::Path;
use std::sync::Arc;

use glassc_hir::{Database, Options, Unit, decode, functions};

use self::double_negation::DOUBLE_NEGATION;
use super::testing::check_example;
use super::{Context, Isolated, TEXTBOOK, run, scalar};
use crate::queries::middle::ir;

/// The text of the page's first block with this language.
fn block_of_page(language: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/adding-a-pass.md");
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");

    let (_, rest) = page.split_once(&format!("````{language}\n")).unwrap();
    rest.split_once("````\n").unwrap().0.to_owned()
}

#[test]
fn the_page_shows_the_whole_file() {
    let file = include_str!("double_negation.rs").replace("\r\n", "\n");
    assert_eq!(block_of_page("rust"), file);
}

#[test]
fn the_example_is_true() {
    check_example(DOUBLE_NEGATION);
}

#[test]
fn in_the_pipeline_it_gives_what_the_page_says() {
    let db = Database::default();
    let text = Arc::new(decode(block_of_page("c").as_bytes()));
    let unit = Unit::create(&db, text, Options::default());
    let item = functions(&db, unit).next().unwrap();
    let mut function = ir(&db, item).clone().unwrap();

    let mut passes = TEXTBOOK.to_vec();
    let before = passes
        .iter()
        .position(|pass| pass.name == scalar::COPY_PROPAGATION.name);
    passes.insert(before.unwrap(), DOUBLE_NEGATION);

    let mut context = Context::new(&Isolated, &|| {}, Vec::new());
    run(&passes, &mut function, &mut context, &mut |_| {});
    assert_eq!(function.to_string(), block_of_page("text"));
}
