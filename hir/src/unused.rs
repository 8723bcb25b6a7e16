//! Variables and parameters that are never read.

use crate::typed::Body;
use crate::{Code, Finding, Linkage, Role, SymbolKind};

pub(crate) fn report_locals(body: &mut Body) {
    let facts = &mut body.facts;
    let (mut is_read, mut is_written) = (
        vec![false; facts.symbols.len()],
        vec![false; facts.symbols.len()],
    );
    for mention in &facts.mentions {
        // The value of `x++` may be used, so an update counts as a read.
        is_read[mention.symbol.0 as usize] |=
            matches!(mention.role, Role::Read | Role::Update | Role::Call);
        is_written[mention.symbol.0 as usize] |= mention.role == Role::Write;
    }
    for (index, symbol) in facts.symbols.iter().enumerate() {
        let Some(place) = symbol
            .place
            .filter(|_| !is_read[index] && !symbol.may_be_unused && !symbol.ty.is_volatile())
        else {
            continue;
        };
        let (code, noun) = match &symbol.kind {
            SymbolKind::Local {
                is_parameter: true, ..
            } => (Code::UnusedParameter, "parameter"),
            SymbolKind::Local { .. } => (Code::UnusedVariable, "variable"),
            SymbolKind::Object(linked) if linked.linkage == Linkage::None => {
                (Code::UnusedVariable, "variable")
            }
            _ => continue,
        };
        let state = if is_written[index] {
            "is assigned but never read"
        } else {
            "is never used"
        };
        facts.findings.push(Finding::new(
            code,
            place.node,
            format!("the {noun} `{}` {state}", symbol.name),
        ));
    }
}
