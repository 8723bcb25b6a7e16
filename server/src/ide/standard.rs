//! Which built-in header declares a name.

use std::sync::Arc;

use glassc_hir::{Database, Dialect, Options, Unit};
use glassc_syntax::{Text, tokenize};

pub(crate) fn header_declaring(name: &str) -> Option<&'static str> {
    let db = Database::default();
    let declares = |header: &&str| {
        let text = Arc::new(Text::new(format!("#include <{header}>\n")));
        let (end, unit) = (
            text.len() as u32,
            Unit::create(
                &db,
                text,
                Options {
                    dialect: Dialect::C,
                    ..Options::default()
                },
            ),
        );
        let mut symbols =
            glassc_hir::globals_visible_at(&db, unit, glassc_hir::items(&db, unit).last().copied());
        symbols.any(|it| it.name == name)
            || glassc_hir::parse(&db, unit)
                .macros_at(end)
                .any(|(_, it)| it.name == name)
    };
    let spells = |header: &&str| {
        glassc_hir::built_in_text(header)
            .is_some_and(|text| tokenize(&text).any(|(_, at)| &text[at.bytes()] == name))
    };
    // What many headers share is spelled in none of them.
    glassc_hir::built_in_headers()
        .filter(spells)
        .chain(["stddef.h"])
        .find(declares)
}
