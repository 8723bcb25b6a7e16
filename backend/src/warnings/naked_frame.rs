//! A naked function that needs a stack frame. It gets none, so this is an error.
//!
//! ```before
//! void use(int *);
//! __attribute__((naked)) void refused(void) { int n; use(&n); }
//! __attribute__((naked)) void quiet(void) { use(0); }
//! ```
//! ```after
//! in refused, at `refused`:
//!     `refused` is naked, so it has no frame to keep its variables in
//! ```

use glassc_hir::{Code, Finding};

use super::Flow;

pub(super) fn check(flow: &Flow<'_>, findings: &mut Vec<Finding>) {
    let symbol = &flow.header.symbol;
    if !symbol.is_naked() {
        return;
    }

    let has_slot = flow.function.slots.values().any(|slot| slot.size > 0);
    if has_slot || !flow.function.has_fixed_frame() {
        let name = &symbol.name;
        let message = format!("`{name}` is naked, so it has no frame to keep its variables in");
        findings.push(Finding::new(Code::Unsupported, flow.header.name, message));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::warnings::tests::check_example(file!());
    }
}
