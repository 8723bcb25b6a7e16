//! A test is a small program in which `«code: text»` marks each diagnostic that it should get, and no other.

mod c;
mod sysy;

use std::sync::Arc;

use glassc_syntax::Text;

use crate::*;

fn unit(db: &Database, dialect: Dialect, text: &str) -> Unit {
    Unit::create(
        db,
        Arc::new(Text::new(text.into())),
        Options {
            dialect,
            ..Options::default()
        },
    )
}

fn diagnostics(dialect: Dialect, text: &str) -> Vec<Diagnostic> {
    let db = Database::default();
    let unit = unit(&db, dialect, text);
    let report = |item| Arc::new(item_report(&db, item, &[]));
    let mut all = file_diagnostics(&db, unit, &Digest::new(&db, unit, report), report);
    all.retain(|it| !it.code.marks_needless_code() || text.contains("unused"));
    all
}

/// A code in a mark ends with `?` if it is only a warning.
#[track_caller]
fn check(dialect: Dialect, programs: &[&str]) {
    let mut wrong = Vec::new();
    for marked in programs {
        let mut pieces = marked.split('«');
        let first = pieces.next().unwrap().to_owned();
        let text = pieces.fold(first, |text, piece| {
            text + &piece.split_once(": ").unwrap().1.replacen('»', "", 1)
        });
        let (mut actual, found) = (text.clone(), diagnostics(dialect, &text));
        for it in found.iter().rev() {
            let mark = format!(
                "«{}{}: {}»",
                it.code.name(),
                if it.severity < Severity::Error {
                    "?"
                } else {
                    ""
                },
                &text[it.range.bytes()]
            );
            actual.replace_range(it.range.bytes(), &mark);
        }
        if actual != *marked {
            wrong.push(format!(
                "wanted {marked}\n   got {actual}\n{:?}",
                found.iter().map(|it| &it.message).collect::<Vec<_>>()
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The value of each named `const` or enumerator at file scope, as text.
fn values(dialect: Dialect, text: &str) -> String {
    assert_eq!(diagnostics(dialect, text), []);
    let db = Database::default();
    let symbols = items(&db, unit(&db, dialect, text))
        .iter()
        .flat_map(|&item| {
            let facts = declared(&db, item);
            facts
                .mentions
                .iter()
                .filter(|it| it.role == Role::Definition)
                .map(|it| &facts[it.symbol])
        });
    symbols
        .filter_map(|it| Some(format!("{}={}", it.name, it.value?.display(&it.ty))))
        .collect::<Vec<_>>()
        .join(" ")
}
