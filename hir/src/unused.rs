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

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Finding};
use crate::ids::NodeId;
use crate::symbol::{Linkage, Role, Symbol, SymbolKind};
use crate::typed::{Body, ExprKind, Function, StmtKind};

/// What a function does with one symbol.
#[derive(Clone, Copy, Default)]
struct Usage {
    is_read: bool,
    is_written: bool,
}

/// Adds a finding to the body for each unused variable or parameter.
pub(crate) fn report_locals(body: &mut Body) {
    // A naked function reaches its parameters through their registers.
    let function = body.function.as_ref();
    if function.is_some_and(|function| function.symbol.is_naked) {
        return;
    }

    let usages = usages(body);
    let facts = &mut body.facts;

    for (symbol, usage) in facts.symbols.iter().zip(usages) {
        if let Some(finding) = finding_for(symbol, usage) {
            facts.findings.push(finding);
        }
    }
}

/// Adds a finding for each nested function that only it and the functions inside it use.
pub(crate) fn report_nested_functions(body: &mut Body) {
    if body.nest.nested.is_empty() {
        return;
    }

    let mut used = FxHashSet::default();
    for mention in &body.facts.mentions {
        if !matches!(mention.role, Role::Declaration | Role::Definition)
            && let Some(callee) = body.nested_function(&body.facts[mention.symbol])
            && !callee.contains(mention.node)
        {
            used.insert(callee.link());
        }
    }

    let mut findings = Vec::new();
    for procedure in body.nested_functions() {
        let Function { symbol, name, .. } = procedure.function();
        if !used.contains(procedure.link()) && !symbol.may_be_unused {
            let message = format!("the function `{}` is never called", symbol.name);
            findings.push(Finding::new(Code::UnusedFunction, *name, message));
        }
    }
    body.facts.findings.extend(findings);
}

/// The usage of each of the symbols.
fn usages(body: &Body) -> Vec<Usage> {
    let facts = &body.facts;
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

    if usages
        .iter()
        .any(|usage| usage.is_written && !usage.is_read)
    {
        let passed_on = assigned_and_passed_on(body);
        for mention in &facts.mentions {
            usages[mention.symbol.index()].is_read |= passed_on.contains(&mention.node);
        }
    }
    usages
}

/// The left sides of the assignments whose values are used, as in `if ((n = read()) < 0)`. Like
/// gcc, glassc counts that as a use of `n`.
fn assigned_and_passed_on(body: &Body) -> FxHashSet<NodeId> {
    let mut discarded = FxHashSet::default();
    for statement in body.statements() {
        match statement.kind {
            StmtKind::Expr(expr) => discarded.extend([expr]),
            StmtKind::Loop { step, .. } => discarded.extend(step),
            _ => {}
        }
    }

    let mut places = FxHashSet::default();
    let exprs: Vec<_> = body.exprs().collect();
    // Backwards, so that each operator is seen before its operands.
    for (id, expr) in exprs.into_iter().rev() {
        match &expr.kind {
            ExprKind::Comma(operands) => {
                let used = usize::from(!discarded.contains(&id));
                discarded.extend(&operands[..operands.len() - used]);
            }
            ExprKind::Assign { place, .. } if !discarded.contains(&id) => {
                places.insert(body[*place].node);
            }
            _ => {}
        }
    }
    places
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
