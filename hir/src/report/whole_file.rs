//! The two checks that need the bodies of all the functions. The checker cannot make them, since it
//! sees one body at a time.

use glassc_syntax::Name;
use rustc_hash::FxHashMap;

use super::digest::Reports;
use super::locator::Locator;
use crate::diagnostic::{Code, Diagnostic, Finding};
use crate::ids::NodeId;
use crate::item::function_named;
use crate::options::Dialect;
use crate::symbol::{Linkage, Symbol};

/// Declarations in different functions that give one external name two types.
///
/// ```c
/// void f(void) { extern int n; }
/// void g(void) { extern float n; }
/// ```
pub(super) fn conflicting_externals(locator: &Locator, reports: &Reports) -> Vec<Diagnostic> {
    let mut first_declarations = FxHashMap::<&Name, &Symbol>::default();
    let mut diagnostics = Vec::new();

    for symbol in reports.iter().flat_map(|entry| &entry.report.externals) {
        let first = *first_declarations.entry(&symbol.name).or_insert(symbol);
        if first.ty.matches(&symbol.ty) || first.place == symbol.place {
            continue;
        }

        if let Some(span) = symbol.place.and_then(|place| locator.span_of(place)) {
            diagnostics.push(locator.finding(span, &conflict(symbol, first)));
        }
    }
    diagnostics
}

fn conflict(symbol: &Symbol, first: &Symbol) -> Finding {
    let message = format!(
        "`{}` does not agree with `{}`",
        symbol.ty.declaration(&symbol.name),
        first.ty.declaration(&symbol.name)
    );
    let mut finding = Finding::new(Code::ConflictingDeclaration, NodeId::default(), message);
    finding.see(first.place, "the other declaration is here");
    finding
}

/// Functions that this file does not use and no other file can use. Those are the `static` ones,
/// and any function in a SysY file that has a `main`.
pub(super) fn unused_functions(locator: &Locator, reports: &Reports) -> Vec<Diagnostic> {
    let &Locator { db, unit, parse } = locator;
    let is_whole_program = unit.options(db).dialect == Dialect::SysY
        && function_named(db, unit, &"main".into()).is_some();

    let mut diagnostics = Vec::new();
    for entry in reports.iter() {
        let Some(function) = &entry.report.needs_use else {
            continue;
        };

        let is_private = is_whole_program || function.linkage == Linkage::Internal;
        if is_private && !reports.is_used(&function.name) {
            let item_start = parse.item_range(entry.position).start();
            let span = parse.span(function.name_range + item_start);
            let message = format!("the function `{}` is never called", function.name);
            diagnostics.push(locator.diagnostic(span, Code::UnusedFunction, &message));
        }
    }
    diagnostics
}
