//! `missing-return` and `infinite-recursion`: how a function ends, or fails to.

use glassc_hir::{Code, Finding};
use smol_str::SmolStr;

use super::Flow;
use crate::analysis::Cfg;
use crate::ir::{BasicBlock, Callee, Exit, Function, Inst, Op};

pub(super) fn check_missing_return(flow: &Flow<'_>, findings: &mut Vec<Finding>) {
    let header = flow.header;
    let falls_off = |block: &BasicBlock| {
        block.exit_origin.node == header.end
            && matches!(&block.exit, Exit::Return(values) if values.is_empty())
    };
    let Some((last, _)) = flow
        .function
        .blocks
        .iter()
        .rfind(|(_, block)| falls_off(block))
    else {
        return;
    };
    if !header.result.is_void()
        && flow.feasible.is_reachable(last)
        && flow.paths().reaches(&flow.feasible, last)
    {
        let name = &header.symbol.name;
        let mut finding = Finding::new(
            Code::MissingReturn,
            header.end,
            format!("`{name}` can end here without returning a value"),
        );
        finding.see(
            flow.place(header.name),
            format!("`{name}` is declared to return `{}`", header.result),
        );
        findings.push(finding);
    }
}

pub(super) fn check_recursion(flow: &Flow<'_>, findings: &mut Vec<Finding>) {
    let (function, feasible) = (flow.function, &flow.feasible);
    if !function
        .globals
        .values()
        .any(|global| global.name == function.name)
    {
        return;
    }
    let own_call = |block| {
        function.blocks[block]
            .insts
            .iter()
            .find(|&inst| callee(function, inst) == Some(&function.name))
    };
    let until_own_call = Cfg::from_successors(feasible.block_count(), |block| {
        if own_call(block).is_some() {
            &[]
        } else {
            feasible.successors(block)
        }
        .iter()
        .copied()
    });
    let escapes = |&block: &_| feasible.successors(block).is_empty() && own_call(block).is_none();
    // A function that loops for ever has no way out, whether or not it calls itself.
    let has_end = feasible
        .reverse_postorder()
        .iter()
        .any(|&block| feasible.successors(block).is_empty());
    let blocks = until_own_call.reverse_postorder();
    if has_end && !blocks.iter().any(escapes) {
        let message = format!(
            "`{}` calls itself on every path, so it never returns",
            flow.header.symbol.name
        );
        let mut finding = Finding::new(Code::InfiniteRecursion, flow.header.name, message);
        for call in blocks.iter().filter_map(|&block| own_call(block)).take(4) {
            finding.see(flow.place(call.origin.node), "it calls itself here");
        }
        findings.push(finding);
    }
}

fn callee<'a>(function: &'a Function, inst: &Inst) -> Option<&'a SmolStr> {
    let Op::Call(call) = &inst.op else {
        return None;
    };
    let Callee::Direct(global) = call.callee else {
        return None;
    };
    Some(&function.globals[global].name)
}

pub(crate) fn can_return(function: &Function) -> bool {
    Cfg::new(function)
        .reverse_postorder()
        .iter()
        .any(|&block| matches!(function.blocks[block].exit, Exit::Return(_)))
}

/// Ends each block that calls a function which `never_returns`, and tells whether there was one.
pub(crate) fn end_at_calls(
    function: &mut Function,
    never_returns: impl Fn(&SmolStr) -> bool,
) -> bool {
    let mut found = false;
    for block in function.blocks.keys() {
        let is_unused = |inst: &&Inst| inst.op.defs().is_empty();
        let mut callees = function.blocks[block]
            .insts
            .iter()
            .filter(is_unused)
            .filter_map(|inst| callee(function, inst));
        if callees.any(|name| *name != function.name && never_returns(name)) {
            function.blocks[block].exit = Exit::Unreachable;
            found = true;
        }
    }
    found
}
