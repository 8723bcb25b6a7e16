//! `infinite-recursion`: a function that calls itself on every path to its end.
//!
//! It rests on reachability: cut the flow graph at each such call, and no end can be reached.
//!
//! ```before
//! int warned(int n) { return n * warned(n - 1); }
//! int quiet(int n) { return n ? n * quiet(n - 1) : 1; }
//! ```
//! ```after
//! in warned, at `warned`:
//!     `warned` calls itself on every path, so it never returns
//! ```

use glassc_hir::{Code, Finding};

use super::Flow;
use super::calls::callee;
use crate::analysis::Cfg;
use crate::ir::{Block, Function, Inst};

const MAX_CALLS_SHOWN: usize = 4;

pub(super) fn check(flow: &Flow<'_>, findings: &mut Vec<Finding>) {
    let function = flow.function;
    let feasible = &flow.feasible;
    let mut globals = function.globals.values();
    if !globals.any(|global| global.name == function.name) {
        return;
    }

    // A function that loops for ever has no way out, whether or not it calls itself.
    let is_end = |block: &Block| feasible.successors(*block).is_empty();
    if !feasible.reverse_postorder().iter().any(is_end) {
        return;
    }

    let cut_graph = Cfg::from_successors(feasible.block_count(), |block| {
        let successors = match recursive_call(function, block) {
            Some(_) => &[],
            None => feasible.successors(block),
        };
        successors.iter().copied()
    });
    let reached = cut_graph.reverse_postorder();
    let is_way_out = |block: &Block| is_end(block) && recursive_call(function, *block).is_none();
    if reached.iter().any(is_way_out) {
        return;
    }

    let name = &flow.header.symbol.name;
    let message = format!("`{name}` calls itself on every path, so it never returns");
    let mut finding = Finding::new(Code::InfiniteRecursion, flow.header.name, message);
    let calls = reached
        .iter()
        .filter_map(|&block| recursive_call(function, block));
    for call in calls.take(MAX_CALLS_SHOWN) {
        finding.see(flow.place(call.origin.node), "it calls itself here");
    }
    findings.push(finding);
}

/// The block's first call of the function itself.
fn recursive_call(function: &Function, block: Block) -> Option<&Inst> {
    let mut insts = function.blocks[block].insts.iter();
    insts.find(|inst| callee(function, inst) == Some(&function.name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::warnings::tests::check_example(file!());
    }
}
