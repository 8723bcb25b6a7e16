//! Verifies and interprets a program after each pass.

use std::sync::Arc;

use glassc_backend::interpret::{self, End};
use glassc_backend::ir::{Form, Function, verify};
use glassc_backend::queries::middle;
use glassc_backend::{Level, opt};
use glassc_hir::{Database, Dialect, Options, Target, Unit, decode, functions, objects, typeck};

const STEPS: u64 = 50_000_000;

/// Returns the output, which no pass of any level may change.
#[track_caller]
pub(super) fn check(source: &str, dialect: Dialect, target: Target, input: &str) -> String {
    let db = &Database::default();
    let unit = Unit::create(
        db,
        Arc::new(decode(source.as_bytes())),
        Options {
            dialect,
            target,
            ..Options::default()
        },
    );
    let statics = functions(db, unit).flat_map(|item| &typeck(db, item).statics);
    let objects: Vec<_> = objects(db, unit).iter().chain(statics).collect();
    let mut expected = None;
    for level in [Level::O1, Level::O2] {
        let all = functions(db, unit).map(|item| {
            middle::stages(db, item, level).unwrap_or_else(|| panic!("errors in\n{source}"))
        });
        let (all, mut form, mut before): (Vec<_>, _, Vec<&Function>) =
            (all.collect(), Form::ThreeAddress, Vec::new());
        for (position, pass) in opt::pass_names(level).into_iter().enumerate() {
            form = match pass {
                "ssa" => Form::Ssa,
                "leave-ssa" => Form::ThreeAddress,
                _ => form,
            };
            let after: Vec<_> = all.iter().map(|stages| &stages[position].1).collect();
            for (number, function) in after
                .iter()
                .enumerate()
                .filter(|(_, function)| !function.calls_setjmp())
            {
                if let Err(fault) = verify(function, form) {
                    panic!(
                        "after `{pass}` at {level:?}: {fault}\n{source}\n{}\n{function}",
                        before[number]
                    );
                }
            }
            if after == before {
                continue;
            }
            let run = interpret::run(&after, &objects, input.as_bytes(), STEPS).unwrap();
            let outcome = (String::from_utf8_lossy(&run.output).into_owned(), run.end);
            let changes = || {
                before
                    .iter()
                    .zip(&after)
                    .filter(|it| it.0 != it.1)
                    .map(|(a, b)| format!("{a}\n{b}\n"))
                    .collect::<String>()
            };
            assert!(
                matches!(outcome.1, Some(End::Exit(_))),
                "after `{pass}`: {:?}\n{source}\n{}",
                outcome.1,
                changes()
            );
            assert_eq!(
                expected.get_or_insert(outcome.clone()),
                &outcome,
                "after `{pass}` at {level:?}\n{source}\n{}",
                changes()
            );
            before = after;
        }
        let queried: Vec<_> = functions(db, unit)
            .filter_map(|item| middle::optimised(db, item, level))
            .collect();
        assert!(
            queried == before,
            "the last stage at {level:?} is not what is compiled"
        );
    }
    expected.unwrap().0
}
