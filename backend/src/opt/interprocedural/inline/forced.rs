//! Inlining that the program asks for, with `always_inline`. It runs before any pass and at every
//! level, so it works on three-address code. Each `return` of the copy assigns the call's result:
//!
//! ```text
//! area = call @square(a)              side = a
//!                                     product = mul side, side
//!                                     area = product
//! ```

use glassc_hir::NodeId;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::direct_calls;
use super::expansion::expand;
use crate::ir::{Function, Inst, Op};

/// A function takes in no more once it has this many instructions. Calls that nest and fan out
/// could otherwise double it again and again.
const LARGEST_RESULT: usize = 100_000;

/// Inlines each call of a function that is among `bodies`, by its name.
pub(crate) fn inline_all(
    function: &mut Function,
    bodies: &FxHashMap<SmolStr, Function>,
    inlined_calls: &mut Vec<NodeId>,
) {
    let mut size = function.size();
    let mut chosen = FxHashMap::default();

    for site in direct_calls(function) {
        if let Some(body) = bodies.get(site.callee)
            && body.accepts(function, site.call)
            && size + body.size() <= LARGEST_RESULT
        {
            size += body.size();
            chosen.insert(site.point, body);
        }
    }

    expand(function, &chosen, inlined_calls);
    replace_phis(function);
}

/// The only phis are those for the results of calls. Each of their predecessors has no other
/// successor, and no phi reads what another writes.
fn replace_phis(function: &mut Function) {
    for block in function.blocks.keys() {
        let count = function.blocks[block].phi_count();
        let phis: Vec<_> = function.blocks[block].insts.drain(..count).collect();

        for Inst { op, origin } in phis {
            let Op::Phi { dst, sources } = op else {
                continue;
            };
            for (from, src) in sources {
                let op = Op::Copy { dst, src };
                function.blocks[from].insts.push(Inst { op, origin });
            }
        }
    }
}
