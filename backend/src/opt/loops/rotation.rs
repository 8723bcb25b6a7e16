//! Loop rotation: turns `while (c) body` into `if (c) do body while (c)`.
//!
//! An iteration then takes one branch and no jump, and the body is sure to run once the preheader has.

use super::nest::Nest;
use crate::ir::{Exit, Function};
use crate::opt::rewrite::edges;
use crate::opt::{Context, Pass, ssa};

pub(crate) const ROTATION: Pass = Pass::new("loop-rotation", run);

const LARGEST_HEADER: usize = 24;

fn run(function: &mut Function, _: &mut Context<'_>) {
    let Some(nest) = Nest::new(function) else {
        return;
    };
    let blocks = function.blocks.len();
    for id in nest.outside_in() {
        let header = nest.loops[id].header;
        let code = &function.blocks[header];
        let leaves = |block| {
            nest.cfg
                .successors(block)
                .iter()
                .any(|&to| !nest.loops.contains(id, to))
        };
        let is_small = matches!(code.exit, Exit::Branch { .. })
            && code.insts.len() - code.phi_count() <= LARGEST_HEADER;
        if is_small && leaves(header) && !leaves(nest.latch(id)) {
            edges::copy_target(function, nest.preheader(id), header);
        }
    }
    if function.blocks.len() > blocks {
        ssa::construct(function);
    }
}
