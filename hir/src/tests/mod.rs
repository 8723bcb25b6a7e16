//! Tests of the type checker. Most are small programs in which a mark shows each diagnostic that
//! the program should get. It must get no other.
//!
//! ```text
//! int f() { return «undeclared: x»; }       an error with the code `undeclared`, on `x`
//! int *p = «type-mismatch?: 5»;             with `?`, only a warning
//! ```

mod c;
mod sysy;

use std::sync::Arc;

use glassc_syntax::Text;

use crate::{
    Database, Diagnostic, Dialect, Digest, Options, Role, Severity, Unit, declared,
    file_diagnostics, functions, item_report, items, print_body, typeck,
};

/// Checks that each program gets exactly the diagnostics that are marked in it.
#[track_caller]
fn check(dialect: Dialect, programs: &[&str]) {
    let mut failures = Vec::new();

    for &wanted in programs {
        let text = without_marks(wanted);
        let found = diagnostics(dialect, &text);
        let actual = with_marks(&text, &found);

        if actual != wanted {
            let messages: Vec<_> = found.iter().map(|diagnostic| &diagnostic.message).collect();
            failures.push(format!("wanted {wanted}\n   got {actual}\n{messages:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn without_marks(marked: &str) -> String {
    let mut pieces = marked.split('«');
    let mut text = pieces.next().unwrap().to_owned();

    for piece in pieces {
        let (_code, rest) = piece.split_once(": ").unwrap();
        text += &rest.replacen('»', "", 1);
    }
    text
}

fn with_marks(text: &str, diagnostics: &[Diagnostic]) -> String {
    let mut marked = text.to_owned();

    // Backwards, so that a mark does not move the ranges that are still to be marked.
    for diagnostic in diagnostics.iter().rev() {
        let code = diagnostic.code.name();
        let warning = if diagnostic.severity < Severity::Error {
            "?"
        } else {
            ""
        };
        let range = diagnostic.range.bytes();

        let mark = format!("«{code}{warning}: {}»", &text[range.clone()]);
        marked.replace_range(range, &mark);
    }
    marked
}

/// Those about unused code count only in a program that has the word "unused".
fn diagnostics(dialect: Dialect, text: &str) -> Vec<Diagnostic> {
    let db = Database::default();
    let unit = unit(&db, dialect, text);
    let report = |item| Arc::new(item_report(&db, item, &[]));

    let mut all = file_diagnostics(&db, unit, &Digest::new(&db, unit, report), report);
    if !text.contains("unused") {
        all.retain(|diagnostic| !diagnostic.code.marks_needless_code());
    }
    all
}

/// The value of each named `const` or enumerator at file scope, as in `a=1 b=2`.
fn values(dialect: Dialect, text: &str) -> String {
    assert_eq!(diagnostics(dialect, text), []);
    let db = Database::default();

    let mut values = Vec::new();
    for &item in items(&db, unit(&db, dialect, text)) {
        let facts = declared(&db, item);
        for mention in &facts.mentions {
            let symbol = &facts[mention.symbol];
            if mention.role == Role::Definition
                && let Some(value) = symbol.value
            {
                values.push(format!("{}={}", symbol.name, value.display(&symbol.ty)));
            }
        }
    }
    values.join(" ")
}

/// The typed HIR of the first function.
fn typed_tree(dialect: Dialect, text: &str) -> String {
    let db = Database::default();
    let function = functions(&db, unit(&db, dialect, text)).next().unwrap();

    let lines = print_body(typeck(&db, function));
    lines.into_iter().map(|(line, _)| line + "\n").collect()
}

fn unit(db: &Database, dialect: Dialect, text: &str) -> Unit {
    let options = Options {
        dialect,
        ..Options::default()
    };
    Unit::create(db, Arc::new(Text::new(text.into())), options)
}
