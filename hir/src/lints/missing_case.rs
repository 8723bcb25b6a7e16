//! `missing-case`: a `switch` on an enum has no `default`, and no `case` for one of its values.
//!
//! ```before
//! enum light { RED, AMBER, GREEN };
//! void warned(enum light l) { switch (l) { case RED: put(1); } }
//! void quiet(enum light l) { switch (l) { case RED: put(1); default: break; } }
//! ```
//! ```after
//! at `l`:
//!     this `switch` has no `case` for `AMBER`, `GREEN`
//! fixed:
//!     void warned(enum light l) { switch (l) { case RED: put(1); case AMBER: case GREEN: break; } }
//! ```

use glassc_syntax::{SyntaxKind, SyntaxNode, TreeRange};
use rustc_hash::FxHashSet;

use super::{Lint, Repair, Subject, layout};
use crate::diagnostic::Code;
use crate::typed::{ExprKind, StmtKind, Switch};

const MAX_NAMES_SHOWN: usize = 3;

pub(super) fn check(subject: &Subject<'_>, lints: &mut Vec<Lint>) {
    for statement in &subject.statements {
        let StmtKind::Switch(switch) = &statement.kind else {
            continue;
        };
        let missing = missing_names(subject, switch);
        if missing.is_empty() {
            continue;
        }

        let message = format!("this `switch` has no `case` for {}", listed(&missing));
        let lint = Lint::new(Code::MissingCase, subject.range_of(switch.value), message);
        let repair = add_cases(&subject.syntax(switch.body.node), &missing);
        lints.push(lint.with_repair(repair));
    }
}

/// One name for each value that has no `case`.
fn missing_names<'a>(subject: &Subject<'a>, switch: &Switch) -> Vec<&'a str> {
    let body = subject.body;
    let value = &body[body.unconverted(switch.value)];

    // Arithmetic on an enum gives a plain number.
    let is_computed = matches!(value.kind, ExprKind::Binary(..) | ExprKind::Unary(..));
    if switch.default.is_some() || is_computed || body.constant(switch.value).is_some() {
        return Vec::new();
    }

    let has_case = |value: i128| {
        let position = switch.cases.partition_point(|&(_, last, _)| last < value);
        let case = switch.cases.get(position);
        case.is_some_and(|&(first, ..)| first <= value)
    };

    let mut seen = FxHashSet::default();
    let mut names = Vec::new();
    for enumerator in value.ty.enumerators() {
        if !has_case(enumerator.value) && seen.insert(enumerator.value) {
            names.push(enumerator.name.as_str());
        }
    }
    names
}

fn listed(names: &[&str]) -> String {
    let (shown, others) = names.split_at(names.len().min(MAX_NAMES_SHOWN));
    let shown = shown.join("`, `");
    match others.len() {
        0 => format!("`{shown}`"),
        more => format!("`{shown}` and {more} more"),
    }
}

/// Ends the block with cases that do nothing, so the program does what it did.
fn add_cases(block: &SyntaxNode, names: &[&str]) -> Option<Repair> {
    let brace = block.last_token()?;
    if block.kind() != SyntaxKind::Block {
        return None;
    }

    let start = brace.text_range().start();
    let Some(outer) = layout::indentation(Some(brace.clone())) else {
        let labels = names.join(": case ");
        let text = format!("case {labels}: break; ");
        return Some(Repair::replace(TreeRange::empty(start), text));
    };

    let first_label = block.first_child().and_then(|first| first.first_token());
    let indentation = layout::indentation(first_label).unwrap_or_else(|| outer.clone());
    let has_crlf = brace.prev_token()?.text().contains('\r');
    let line_ending = if has_crlf { "\r\n" } else { "\n" };

    let mut text = String::new();
    for name in names {
        text += &format!("{indentation}case {name}: break;{line_ending}");
    }
    let line_start = start - glassc_syntax::TreeOffset::of(&outer);
    Some(Repair::replace(TreeRange::empty(line_start), text))
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lints::tests::check_example(file!());
    }
}
