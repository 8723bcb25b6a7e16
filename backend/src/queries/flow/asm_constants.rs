//! Reports an `asm` whose operand must be a constant, and is none even after inlining.

use glassc_hir::{Code, Db, Finding, Item};

use crate::ir::Origin;
use crate::queries::middle::forced_inlining::{expanded, is_inline, may_await_constants};

pub(super) fn missing_constants(db: &dyn Db, item: Item<'_>) -> Vec<Finding> {
    // An inline function gets its constants from its callers.
    if !may_await_constants(db, item) || is_inline(db, item.unit(db), item.name(db)) {
        return Vec::new();
    }
    let Some(expanded) = expanded(db, item) else {
        return Vec::new();
    };

    let finding = |origin: Origin| match origin.inlined.checked_sub(1) {
        None => {
            let message = "an operand of this `asm` needs an integer constant expression or an \
                           address that fits its constraint; add `r` to allow a register";
            Finding::new(Code::BadAsm, origin.node, message)
        }
        Some(entry) => {
            let name = &expanded.function.inlined[entry as usize];
            let message = format!(
                "the `asm` in `{name}` needs a constant that fits its constraint, and this call \
                 gives it none"
            );
            Finding::new(
                Code::BadAsm,
                expanded.inlined_calls[entry as usize],
                message,
            )
        }
    };

    let mut findings: Vec<_> = expanded.function.awaited_constants().map(finding).collect();
    findings.dedup_by_key(|finding| finding.node);
    findings
}
