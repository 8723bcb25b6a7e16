//! The classic warnings: code that is valid C, but seldom means what its author wanted.
//!
//! Each warning has a file, and a line in `CHECKS`. The file opens with a function that gets the
//! warning and one that does not.
//!
//! A check looks for its pattern in the typed body. Then it asks the syntax tree how the pattern is
//! written, since parentheses and indentation tell what was meant. That is why the checks run with
//! the item's report and not in the type checker, which a change of layout must not run again.

mod assignment_as_condition;
mod char_comparison;
mod deprecated;
mod empty_body;
mod layout;
mod lint;
mod local_address;
mod misleading_indentation;
mod missing_case;
mod precedence;
mod shift_count;
mod sizeof_array_parameter;
mod sizeof_pointer;
mod string_comparison;
mod subject;
#[cfg(test)]
mod tests;
mod unsequenced;
mod unused_comparison;

pub(crate) use self::lint::{Lint, Piece, Repair};
use self::subject::Subject;
use crate::db::Db;
use crate::incremental::Item;

/// The checks of a function's body.
const CHECKS: [fn(&Subject<'_>, &mut Vec<Lint>); 13] = [
    assignment_as_condition::check,
    char_comparison::check,
    empty_body::check,
    local_address::check,
    misleading_indentation::check,
    missing_case::check,
    precedence::check,
    shift_count::check,
    sizeof_array_parameter::check,
    sizeof_pointer::check,
    string_comparison::check,
    unsequenced::check,
    unused_comparison::check,
];

pub(crate) fn check(db: &dyn Db, item: Item<'_>) -> Vec<Lint> {
    let mut lints = Vec::new();
    if item.in_header(db) {
        return lints;
    }

    deprecated::check(db, item, &mut lints);
    if let Some(subject) = Subject::new(db, item) {
        for check in CHECKS {
            check(&subject, &mut lints);
        }
    }
    lints
}
