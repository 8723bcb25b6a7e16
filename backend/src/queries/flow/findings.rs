//! Runs the checks of `crate::warnings` on a function.
//!
//! ```c
//! void die(void) { exit(1); }
//! int pick(int n) { if (n) return 1; die(); }
//! ```
//!
//! Alone, `pick` seems to end without a value. So a function with such a warning is checked again,
//! with its paths cut at the calls that never return. Only then does it depend on other bodies.

use glassc_hir::{Code, Db, Finding, Item, function_named, nested_functions, procedure, typeck};

use super::asm_constants::missing_constants;
use crate::ir::Function;
use crate::queries::middle::lower_checked;
use crate::warnings::{can_return, check, end_at_calls};

/// How many calls deep to look for the `exit` that keeps a function from returning.
const CALL_DEPTH: u8 = 2;

pub fn warnings<'db>(db: &'db dyn Db, item: Item<'db>) -> &'db [Finding] {
    &flow_findings(db, item).findings
}

/// Whether the [`warnings`] of a function may change with the body of a callee that is not inline.
pub fn warnings_rest_on_callees(db: &dyn Db, item: Item<'_>) -> bool {
    flow_findings(db, item).rest_on_callees
}

#[derive(Default, PartialEq)]
struct FlowFindings {
    findings: Vec<Finding>,
    rest_on_callees: bool,
}

/// `report::kept` in `glassc_hir` lists what this may read of other items.
#[salsa::tracked]
fn flow_findings<'db>(db: &'db dyn Db, item: Item<'db>) -> FlowFindings {
    if item.in_header(db) {
        return FlowFindings::default();
    }

    let mut all = own_warnings(db, item);
    if typeck(db, item).nested_functions().next().is_some() {
        for &nested in nested_functions(db, item) {
            let inner = own_warnings(db, nested);
            all.findings.extend(inner.findings);
            all.rest_on_callees |= inner.rest_on_callees;
        }
    }
    all
}

/// The warnings of one function, without those of the functions inside it.
fn own_warnings(db: &dyn Db, item: Item<'_>) -> FlowFindings {
    let Some(mut function) = lower_checked(db, item) else {
        return FlowFindings::default();
    };

    let mut findings = check_function(db, item, &function);
    let rest_on_callees = findings.iter().any(rests_on_a_path);
    if rest_on_callees && end_at_fatal_calls(db, item, &mut function, CALL_DEPTH) {
        let second_look = check_function(db, item, &function);
        findings.retain(|finding| !rests_on_a_path(finding));
        findings.extend(second_look.into_iter().filter(rests_on_a_path));
    }

    findings.extend(missing_constants(db, item));
    FlowFindings {
        findings,
        rest_on_callees,
    }
}

fn check_function(db: &dyn Db, item: Item<'_>, function: &Function) -> Vec<Finding> {
    let checkpoint = || db.unwind_if_revision_cancelled();
    let procedure = procedure(db, item).expect("it has IR");
    check(item.outermost(db).id(), procedure, function, &checkpoint)
}

/// Whether a finding says that some path does wrong. The others say something of all paths, which
/// stays true when there are fewer.
fn rests_on_a_path(finding: &Finding) -> bool {
    !matches!(
        finding.code,
        Code::DeadStore | Code::Unreachable | Code::ConstantCondition
    )
}

/// Ends a path at each call of a function that never returns. Says whether there was one.
fn end_at_fatal_calls(db: &dyn Db, item: Item<'_>, function: &mut Function, depth: u8) -> bool {
    end_at_calls(function, |name| {
        let callee = function_named(db, item.unit(db), name);
        callee.is_some_and(|callee| never_returns(db, callee, depth))
    })
}

#[salsa::tracked(returns(copy))]
fn never_returns<'db>(db: &'db dyn Db, item: Item<'db>, depth: u8) -> bool {
    let Some(mut function) = lower_checked(db, item) else {
        return false;
    };

    if depth > 0 {
        end_at_fatal_calls(db, item, &mut function, depth - 1);
    }
    !can_return(&function)
}
