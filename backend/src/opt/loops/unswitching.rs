//! Loop unswitching: a branch that goes the same way in every iteration moves before the loop, and chooses between two
//! copies of it.

use super::nest::Nest;
use crate::ir::{Exit, Function};
use crate::opt::rewrite::edges;
use crate::opt::{Context, Pass, ssa};

pub(crate) const UNSWITCHING: Pass = Pass::new("unswitching", run);

const LARGEST_LOOP: usize = 64;

fn run(function: &mut Function, context: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let blocks = function.blocks.len();
    for id in nest.innermost() {
        let is_switch = |&&block: &&_| matches!(function.blocks[block].exit, Exit::Branch { left, right, .. } if [left, right].iter().all(|&it| nest.is_invariant(id, it)));
        let Some(&block) = nest.loops.blocks(id).iter().find(is_switch) else {
            continue;
        };
        let Exit::Branch {
            test,
            left,
            right,
            then,
            otherwise,
        } = function.blocks[block].exit
        else {
            continue;
        };
        if nest.size(function, id) > LARGEST_LOOP || nest.has_calls(function, id) {
            continue;
        }
        let (copies, header) = (
            edges::copy_blocks(function, nest.loops.blocks(id)),
            nest.loops[id].header,
        );
        function.blocks[block].exit = Exit::Jump(then);
        function.blocks[copies[&block]].exit =
            Exit::Jump(copies.get(&otherwise).copied().unwrap_or(otherwise));
        let origin = function.blocks[block].exit_origin;
        let preheader = &mut function.blocks[nest.preheader(id)];
        (preheader.exit, preheader.exit_origin) = (
            Exit::Branch {
                test,
                left,
                right,
                then: header,
                otherwise: copies[&header],
            },
            origin,
        );
        context.remark(origin, "tested once, before the loop");
    }
    if function.blocks.len() > blocks {
        ssa::construct(function);
    }
}
