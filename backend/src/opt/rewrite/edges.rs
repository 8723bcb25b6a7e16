//! Changes to the flow graph that keep the phis right.
//!
//! A phi has one source for each edge into its block: `x = phi(B1: a, B2: b)`. So whatever adds,
//! moves or removes an edge must add, move or remove a source in every phi of the edge's target.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::ir::{BasicBlock, Block, Exit, Function, Inst, Op, Operand, Reg};

/// Makes the edges from the sorted blocks `from` meet in a new block, which goes on to `to`.
/// With one block in `from`, this splits an edge.
///
/// ```text
/// B1  B2  B3          B1  B2
///   \  |  /             \ /
///     to                new  B3
///                         \ /
///                          to
/// ```
pub(crate) fn funnel(function: &mut Function, from: &[Block], to: Block) -> Block {
    let origin = function.blocks[from[0]].exit_origin;
    let middle = BasicBlock::empty(Exit::Jump(to), origin);
    let middle = function.blocks.push(middle);

    for &block in from {
        function.blocks[block].exit.redirect(to, middle);
    }

    for phi in 0..function.blocks[to].phi_count() {
        let inst = &mut function.blocks[to].insts[phi];
        let origin = inst.origin;
        let variable = inst.op.defs()[0];
        let moved: Vec<_> = sources_mut(inst)
            .extract_if(.., |(block, _)| from.binary_search(block).is_ok())
            .collect();

        // The new block needs a phi of its own only if its edges bring different values.
        let (_, mut value) = moved[0];
        if moved.iter().any(|&(_, source)| source != value) {
            let dst = function.version_of(variable);
            let op = Op::Phi {
                dst,
                sources: moved,
            };
            function.blocks[middle].insts.push(Inst { op, origin });
            value = dst.into();
        }

        sources_mut(&mut function.blocks[to].insts[phi]).push((middle, value));
    }
    middle
}

/// Moves the instructions from `index` on, and the exit, to a new block to which `block` jumps.
pub(crate) fn split_block(function: &mut Function, block: Block, index: usize) -> Block {
    let rest = function.blocks.next_key();
    let code = &mut function.blocks[block];

    let exit = std::mem::replace(&mut code.exit, Exit::Jump(rest));
    let mut moved = BasicBlock::empty(exit, code.exit_origin);
    moved.insts = code.insts.split_off(index);

    for to in moved.exit.successors() {
        for (_, sources) in function.blocks[to].phis_mut() {
            for (from, _) in sources.iter_mut().filter(|(from, _)| *from == block) {
                *from = rest;
            }
        }
    }
    function.blocks.push(moved)
}

fn sources_mut(phi: &mut Inst) -> &mut Vec<(Block, Operand)> {
    match &mut phi.op {
        Op::Phi { sources, .. } => sources,
        _ => unreachable!("the instruction is a phi"),
    }
}

/// Copies blocks, and returns the copy of each. An edge between two of the blocks becomes an edge
/// between their copies.
///
/// The copies assign the same registers as the originals, so the caller must construct SSA form
/// again.
pub(crate) fn copy_blocks(function: &mut Function, blocks: &[Block]) -> FxHashMap<Block, Block> {
    let mut copies = FxHashMap::with_capacity_and_hasher(blocks.len(), Default::default());
    for &block in blocks {
        let copy = function.blocks[block].clone();
        copies.insert(block, function.blocks.push(copy));
    }

    for &block in blocks {
        let copy = copies[&block];
        rename_blocks(&mut function.blocks[copy], &copies);

        // A successor that was not copied has one more predecessor.
        let mut successors = function.blocks[block].exit.successors();
        successors.retain(|to| !copies.contains_key(to));
        successors.sort_unstable();
        successors.dedup();
        for to in successors {
            copy_sources(function, to, block, copy);
        }
    }
    copies
}

/// Renames the blocks that the exit and the phis of `code` mention.
fn rename_blocks(code: &mut BasicBlock, new_names: &FxHashMap<Block, Block>) {
    let rename = |block: &mut Block| {
        if let Some(&new_name) = new_names.get(block) {
            *block = new_name;
        }
    };

    code.exit.for_each_successor_mut(rename);
    for (_, sources) in code.phis_mut() {
        for (from, _) in sources {
            rename(from);
        }
    }
}

/// Gives the edge from `from` its own copy of its target, which must not lead to itself.
pub(crate) fn copy_target(function: &mut Function, from: Block, to: Block) -> Block {
    let copy = copy_blocks(function, &[to])[&to];
    function.blocks[from].exit.redirect(to, copy);
    copy
}

/// Gives each phi of `to` a source for the edge from `new`: the one that it has for `old`.
pub(crate) fn copy_sources(function: &mut Function, to: Block, old: Block, new: Block) {
    for (_, sources) in function.blocks[to].phis_mut() {
        if let Some(source) = source_from(sources, old) {
            sources.push((new, source));
        }
    }
}

/// Drops the blocks that cannot be reached, and the phis' sources for edges that are gone.
pub(crate) fn prune(function: &mut Function) {
    function.remove_unreachable_blocks();

    let has_phis = function.blocks.values().any(|code| code.phi_count() > 0);
    if !has_phis {
        return;
    }

    let cfg = Cfg::new(function);
    for (block, code) in &mut function.blocks {
        let predecessors = cfg.predecessors(block);
        for (_, sources) in code.phis_mut() {
            sources.retain(|(from, _)| predecessors.binary_search(from).is_ok());
        }
    }
}

/// The value that a phi takes on the edge from `from`.
pub(crate) fn source_from(sources: &[(Block, Operand)], from: Block) -> Option<Operand> {
    let &(_, source) = sources.iter().find(|&&(block, _)| block == from)?;
    Some(source)
}

/// What one phi does on one edge: `dst = source`.
#[derive(Clone, Copy)]
pub(crate) struct PhiMove {
    /// The edge's target, which holds the phi.
    pub(crate) to: Block,
    pub(crate) dst: Reg,
    pub(crate) source: Operand,
    /// The index of the phi in its block.
    pub(crate) phi: usize,
    /// The index of the source in the phi.
    pub(crate) position: usize,
}

/// The moves on the edges that leave each block. Those of one edge are next to each other.
pub(crate) fn phi_moves(function: &Function) -> SecondaryMap<Block, Vec<PhiMove>> {
    let mut moves = SecondaryMap::<Block, Vec<PhiMove>>::new();

    for (to, code) in &function.blocks {
        for (phi, inst) in code.insts.iter().enumerate() {
            let Op::Phi { dst, ref sources } = inst.op else {
                break;
            };

            for (position, &(from, source)) in sources.iter().enumerate() {
                moves[from].push(PhiMove {
                    to,
                    dst,
                    source,
                    phi,
                    position,
                });
            }
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use cranelift_entity::EntityRef;
    use expect_test::expect;

    use super::*;
    use crate::ir::parse;

    const THREE_WAYS: &str = "function f(a: i64) -> i32 {
        B0:
          table a goto B1, B2, B3
        B1:
          goto B4
        B2:
          goto B4
        B3:
          goto B4
        B4:
          x = phi(B1: 1, B2: 2, B3: 3)
          y = phi(B1: 7, B2: 7, B3: 8)
          return x
        }";

    #[test]
    fn a_funnel_has_a_phi_only_where_its_edges_differ() {
        let mut function = parse(THREE_WAYS).unwrap();
        funnel(&mut function, &[1, 2].map(Block::new), Block::new(4));

        expect![[r#"
            function f(a: i64) -> i32 {
            B0:
              table a goto B1, B2, B3
            B1:
              goto B5
            B2:
              goto B5
            B3:
              goto B4
            B4:
              x = phi(B3: 3, B5: x.1)
              y = phi(B3: 8, B5: 7)
              return x
            B5:
              x.1 = phi(B1: 1, B2: 2)
              goto B4
            }
        "#]]
        .assert_eq(&function.to_string());
    }

    #[test]
    fn the_phis_follow_a_copy_that_replaces_its_original() {
        let mut function = parse(THREE_WAYS).unwrap();
        copy_target(&mut function, Function::ENTRY, Block::new(2));
        prune(&mut function);

        expect![[r#"
            function f(a: i64) -> i32 {
            B0:
              table a goto B1, B4, B2
            B1:
              goto B3
            B2:
              goto B3
            B3:
              x = phi(B1: 1, B2: 3, B4: 2)
              y = phi(B1: 7, B2: 8, B4: 7)
              return x
            B4:
              goto B3
            }
        "#]]
        .assert_eq(&function.to_string());
    }
}
