//! `missing-return`: a function with a result that can reach its closing brace.
//!
//! It rests on reachability in the flow graph, which `paths` then confirms.
//!
//! ```before
//! int warned(int n) { if (n > 0) return 1; }
//! int quiet(int n) { if (n > 0) return 1; if (n <= 0) return 0; }
//! ```
//! ```after
//! in warned, at `}`:
//!     `warned` can end here without returning a value
//! ```

use glassc_hir::{Code, Finding};

use super::Flow;
use crate::ir::{BasicBlock, Exit};

pub(super) fn check(flow: &Flow<'_>, findings: &mut Vec<Finding>) {
    let header = flow.header;
    // A naked function returns in its own assembly.
    if header.result.is_void() || header.symbol.is_naked() {
        return;
    }

    let falls_off = |block: &BasicBlock| {
        block.exit_origin.node == header.end
            && matches!(&block.exit, Exit::Return(values) if values.is_empty())
    };
    let mut blocks = flow.function.blocks.iter();
    let Some((last, _)) = blocks.rfind(|(_, block)| falls_off(block)) else {
        return;
    };
    if !flow.feasible.is_reachable(last) || !flow.paths().reaches(&flow.feasible, last) {
        return;
    }

    let name = &header.symbol.name;
    let message = format!("`{name}` can end here without returning a value");
    let note = format!("`{name}` is declared to return `{}`", header.result);
    let mut finding = Finding::new(Code::MissingReturn, header.end, message);
    finding.see(flow.place(header.name), note);
    findings.push(finding);
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::warnings::tests::check_example(file!());
    }
}
