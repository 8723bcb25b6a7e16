//! SSA destruction: turns each phi into copies on the edges that lead to it (Briggs, Cooper, Harvey
//! and Simpson, "Practical improvements to the construction and destruction of static single
//! assignment form", 1998).
//!
//! ```before
//! function f(n) -> i32 {
//! B0:
//!   goto B1
//! B1:
//!   i = phi(B0: 0, B1: next)
//!   next = add i, 1
//!   if next < n goto B1 else B2
//! B2:
//!   return next
//! }
//! ```
//! ```after
//! function f(n) -> i32 {
//! B0:
//!   i = 0
//!   goto B1
//! B1:
//!   i = add i, 1
//!   if i < n goto B1 else B2
//! B2:
//!   return i
//! }
//! ```
//!
//! 1. `coalescing` gives a phi and its source one register if their `live_ranges` do not overlap,
//!    as with `i` and `next` above. They then need no copy.
//! 2. The other copies on an edge must seem to happen all at once. `parallel_copies` orders them.
//! 3. The copies go at the end of the edge's first block. If that block branches, the edge is split
//!    and they go in the new block, so that they run on this edge only.

mod coalescing;
mod live_ranges;
mod parallel_copies;

use rustc_hash::FxHashMap;

use self::coalescing::Classes;
use self::parallel_copies::Move;
use crate::analysis::Cfg;
use crate::ir::{BasicBlock, Block, Exit, Function, Inst, Operand};
use crate::opt::rewrite::edges::{self, PhiMove};
use crate::opt::{Context, Pass};

pub(crate) const LEAVE_SSA: Pass = Pass::new("leave-ssa", run);

fn run(function: &mut Function, _: &mut Context<'_>) {
    let moves = edges::phi_moves(function);
    let classes = coalescing::coalesce(function, &moves);

    remove_phis_and_rename(function, &classes);
    for (from, moves) in moves.iter() {
        insert_copies(function, from, moves, &classes);
    }

    // The new blocks are at the end. This puts each near the blocks that it joins.
    let order = Cfg::new(function).reverse_postorder().to_vec();
    function.keep_blocks(order);
}

fn remove_phis_and_rename(function: &mut Function, classes: &Classes) {
    for reg in &mut function.parameters {
        *reg = classes.leader(*reg);
    }

    for block in function.blocks.values_mut() {
        block.insts.drain(..block.phi_count());

        for inst in &mut block.insts {
            inst.op.for_each_use_mut(|reg| *reg = classes.leader(*reg));
            for reg in inst.op.defs_mut() {
                *reg = classes.leader(*reg);
            }
        }
        block
            .exit
            .for_each_use_mut(|reg| *reg = classes.leader(*reg));
    }
}

/// Inserts the copies for all the edges that leave `from`.
fn insert_copies(function: &mut Function, from: Block, moves: &[PhiMove], classes: &Classes) {
    let origin = function.blocks[from].exit_origin;
    let has_one_edge = matches!(function.blocks[from].exit, Exit::Jump(_));
    let mut split_edges = FxHashMap::default();

    for edge in moves.chunk_by(|a, b| a.to == b.to) {
        let to = edge[0].to;
        let copies = parallel_copies::sequence(function, &needed_moves(edge, classes));
        if copies.is_empty() {
            continue;
        }

        let block = if has_one_edge {
            from
        } else {
            let middle = BasicBlock::empty(Exit::Jump(to), origin);
            let middle = function.blocks.push(middle);
            split_edges.insert(to, middle);
            middle
        };
        let copies = copies.into_iter().map(|op| Inst { op, origin });
        function.blocks[block].insts.extend(copies);
    }

    function.blocks[from].exit.for_each_successor_mut(|to| {
        if let Some(&middle) = split_edges.get(to) {
            *to = middle;
        }
    });
}

/// The moves of one edge that coalescing has not made needless.
fn needed_moves(edge: &[PhiMove], classes: &Classes) -> Vec<Move> {
    let mut moves = Vec::new();

    for phi_move in edge {
        let dst = classes.leader(phi_move.dst);
        let src = match phi_move.source {
            Operand::Reg(reg) => classes.leader(reg).into(),
            constant => constant,
        };

        if src != dst.into() {
            moves.push(Move { dst, src });
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::LEAVE_SSA;
    use crate::opt::testing::check;

    /// The "lost copy" problem. This is the example above, but it returns the old value.
    #[test]
    fn a_phi_that_is_read_after_the_loop_keeps_its_own_register() {
        check(
            LEAVE_SSA,
            "function f(n) -> i32 {
            B0:
              goto B1
            B1:
              i = phi(B0: 0, B1: next)
              next = add i, 1
              if next < n goto B1 else B2
            B2:
              return i
            }",
            expect![[r#"
                function f(n) -> i32 {
                B0:
                  i = 0
                  goto B1
                B1:
                  next = add i, 1
                  if next < n goto B2 else B3
                B2:
                  i = next
                  goto B1
                B3:
                  return i
                }
            "#]],
        );
    }

    /// The "swap" problem.
    #[test]
    fn phis_that_exchange_their_values_need_a_temporary() {
        check(
            LEAVE_SSA,
            "function f() -> i32 {
            B0:
              goto B1
            B1:
              a = phi(B0: 1, B1: b)
              b = phi(B0: 2, B1: a)
              if a < b goto B1 else B2
            B2:
              return a
            }",
            expect![[r#"
                function f() -> i32 {
                B0:
                  a = 1
                  b = 2
                  goto B1
                B1:
                  if a < b goto B2 else B3
                B2:
                  %2 = a
                  a = b
                  b = %2
                  goto B1
                B3:
                  return a
                }
            "#]],
        );
    }
}
