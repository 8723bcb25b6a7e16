//! Finds the variables and parameters of a function that are never read.
//!
//! ```c
//! int f(int n) {    // `n` is never used
//!     int total;    // `total` is assigned but never read
//!     total = 1;
//!     return 0;
//! }
//! ```
//!
//! It only counts mentions. The back end finds dead stores, for which the order matters.

use crate::diagnostic::{Code, Finding};
use crate::symbol::{Facts, Linkage, Role, Symbol, SymbolKind};
use crate::typed::Body;

/// What a function does with one symbol.
#[derive(Clone, Copy, Default)]
struct Usage {
    is_read: bool,
    is_written: bool,
}

/// Adds a finding to the body for each unused variable or parameter.
pub(crate) fn report_locals(body: &mut Body) {
    let facts = &mut body.facts;
    let usages = usages(facts);

    for (symbol, usage) in facts.symbols.iter().zip(usages) {
        if let Some(finding) = finding_for(symbol, usage) {
            facts.findings.push(finding);
        }
    }
}

/// The usage of each of the symbols.
fn usages(facts: &Facts) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); facts.symbols.len()];
    for mention in &facts.mentions {
        let usage = &mut usages[mention.symbol.index()];
        match mention.role {
            // The value of `x++` may be used, so an update counts as a read.
            Role::Read | Role::Update | Role::Call => usage.is_read = true,
            Role::Write => usage.is_written = true,
            Role::Declaration | Role::Definition => {}
        }
    }
    usages
}

fn finding_for(symbol: &Symbol, usage: Usage) -> Option<Finding> {
    if usage.is_read || symbol.may_be_unused || symbol.ty.is_volatile() {
        return None;
    }

    let node = symbol.place?.node;
    let (code, noun) = match &symbol.kind {
        SymbolKind::Local {
            is_parameter: true, ..
        } => (Code::UnusedParameter, "parameter"),
        SymbolKind::Local { .. } => (Code::UnusedVariable, "variable"),
        SymbolKind::Object(linked) if linked.linkage == Linkage::None => {
            (Code::UnusedVariable, "variable")
        }
        _ => return None,
    };
    let state = if usage.is_written {
        "is assigned but never read"
    } else {
        "is never used"
    };

    let message = format!("the {noun} `{}` {state}", symbol.name);
    Some(Finding::new(code, node, message))
}
