//! Jump threading: an edge skips a block that only branches, if it is known how that will go.
//!
//! The IR has a pass for this too. But many blocks become empty only when the allocator has
//! coalesced their moves. Below, a search that has run out of nodes need not test `a0` again:
//!
//! ```before
//! B0:
//!     ld      a0, 0(a0)
//!     beqz    a0, B2 else B1
//! B1:
//!     ld      a0, 8(a0)
//!     j       B2
//! B2:
//!     bnez    a0, B3 else B4
//! B3:
//!     ret     {a0}
//! B4:
//!     ebreak
//! ```
//! ```after
//! B0:
//!     ld      a0, 0(a0)
//!     beqz    a0, B4 else B1
//! B1:
//!     ld      a0, 8(a0)
//!     j       B2
//! B2:
//!     bnez    a0, B3 else B4
//! B3:
//!     ret     {a0}
//! B4:
//!     ebreak
//! ```

use crate::analysis::Cfg;
use crate::machine::Opcode::{self, *};
use crate::machine::{Block, Function, Inst, Reg, RegSet};

// These limits keep the stage linear.
const MOST_BLOCKS_BACK: usize = 4;
const MOST_BLOCKS_SKIPPED: usize = 4;

#[derive(Clone, Copy)]
struct Edge {
    from: Block,
    to: Block,
}

pub(super) fn run(function: &mut Function) {
    let cfg = function.cfg();
    let mut changes = Vec::new();

    for &from in cfg.reverse_postorder() {
        let successors = &function.blocks[from].successors;
        for &to in successors.iter().filter(|_| successors.len() <= 2) {
            let edge = Edge { from, to };
            changes.push((edge, destination(function, &cfg, edge)));
        }
    }

    // All at once, since the new target of one edge may be the old target of the other.
    for edges in changes.chunk_by(|a, b| a.0.from == b.0.from) {
        function.redirect(edges[0].0.from, |old| {
            let change = edges.iter().find(|(edge, _)| edge.to == old);
            change.map_or(old, |&(_, new)| new)
        });
    }
}

/// The first block after `edge` that does something, or whose branch may go either way.
fn destination(function: &Function, cfg: &Cfg, edge: Edge) -> Block {
    let mut block = edge.to;

    for _ in 0..MOST_BLOCKS_SKIPPED {
        let code = &function.blocks[block];
        let outcome = match &code.insts[..] {
            [branch] if branch.op.is_branch() => is_taken(function, cfg, edge, *branch),
            _ => None,
        };
        match outcome {
            Some(is_taken) => block = code.successors[usize::from(!is_taken)],
            None => break,
        }
    }
    block
}

/// Walks back from `edge`, in search of a branch or a constant that decides `branch`.
fn is_taken(function: &Function, cfg: &Cfg, mut edge: Edge, mut branch: Inst) -> Option<bool> {
    for _ in 0..MOST_BLOCKS_BACK {
        let code = &function.blocks[edge.from];
        if let Some(held) = test_that_holds(function, edge)
            && let Some(outcome) = implies(held, code.exit(), &branch)
        {
            return Some(outcome);
        }

        for inst in code.insts.iter().rev() {
            let operands = RegSet::of(branch.rs1) | RegSet::of(branch.rs2);
            if (inst.defs().physical & operands).is_empty() {
                continue;
            }

            match (inst.op, inst.number()) {
                (Mv, _) => branch.rename_operands(|it| if it == inst.rd { inst.rs1 } else { it }),
                (Li, Some(value)) if branch.rs2 == Reg::ZERO => {
                    return against_zero(branch.op, value);
                }
                _ => return None,
            }
        }

        let &[from] = cfg.predecessors(edge.from) else {
            return None;
        };
        let to = edge.from;
        edge = Edge { from, to };
    }
    None
}

/// If `edge` leaves a branch: a test of that branch's operands that is true on the edge.
fn test_that_holds(function: &Function, edge: Edge) -> Option<Opcode> {
    let code = &function.blocks[edge.from];
    let op = code.exit().op;

    match code.successors[..] {
        [taken, not_taken] if op.is_branch() && taken != not_taken => {
            Some(if edge.to == taken { op } else { op.inverted() })
        }
        _ => None,
    }
}

/// Whether `branch` is taken, given that `held` is true of the operands of `earlier`.
fn implies(held: Opcode, earlier: &Inst, branch: &Inst) -> Option<bool> {
    if [earlier.rs1, earlier.rs2] != [branch.rs1, branch.rs2] {
        return None;
    }

    match (held, branch.op) {
        (_, op) if op == held => Some(true),
        (_, op) if op == held.inverted() => Some(false),
        (Beq, op) => Some(matches!(op, Bge | Bgeu)),
        (Blt | Bltu, op @ (Beq | Bne)) => Some(op == Bne),
        _ => None,
    }
}

fn against_zero(op: Opcode, value: i64) -> Option<bool> {
    match op {
        Beq => Some(value == 0),
        Bne => Some(value != 0),
        Blt => Some(value < 0),
        Bge => Some(value >= 0),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::run;
    use crate::codegen::testing::{check_example, check_unchanged};

    #[test]
    fn the_example_is_true() {
        check_example(file!(), run);
    }

    #[test]
    fn a_call_changes_what_was_tested() {
        check_unchanged(
            run,
            "B0:
                beqz a0, B1 else B3
            B1:
                call g
                j B2
            B2:
                beqz a0, B3 else B4
            B3:
                ret
            B4:
                ebreak",
        );
    }

    #[test]
    fn a_signed_test_says_nothing_of_an_unsigned_one() {
        check_unchanged(
            run,
            "B0:
                blt a0, a1, B1 else B2
            B1:
                bltu a0, a1, B2 else B3
            B2:
                ret
            B3:
                ebreak",
        );
    }
}
