//! Calls that never return, though nothing declares so: `void die(void) { exit(1); }`.
//!
//! The `warnings` query finds such functions with `can_return`, and cuts their callers' paths with
//! `end_at_calls`.

use smol_str::SmolStr;

use crate::analysis::Cfg;
use crate::ir::{Callee, Exit, Function, Inst, Op};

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
        let is_fatal = |inst: &Inst| match callee(function, inst) {
            Some(name) => {
                inst.op.defs().is_empty() && *name != function.name && never_returns(name)
            }
            None => false,
        };

        if function.blocks[block].insts.iter().any(is_fatal) {
            function.blocks[block].exit = Exit::Unreachable;
            found = true;
        }
    }
    found
}

/// The name of the function that `inst` calls directly.
pub(super) fn callee<'a>(function: &'a Function, inst: &Inst) -> Option<&'a SmolStr> {
    let Op::Call(call) = &inst.op else {
        return None;
    };
    let Callee::Direct(global) = call.callee else {
        return None;
    };
    Some(&function.globals[global].name)
}
