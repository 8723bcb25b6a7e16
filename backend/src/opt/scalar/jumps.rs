//! Jump threading and the removal of unreachable code, in either form of the IR.
//!
//! An edge skips a block that only jumps on, or that only tests a value which the edge has just made constant. Then
//! a block joins its predecessor if each has only the other.

use cranelift_entity::SecondaryMap;

use crate::ir::{BasicBlock, Block, Exit, Function, Op, Operand};
use crate::opt::rewrite::edges;
use crate::opt::scalar::algebra;
use crate::opt::{Context, Pass};

pub(crate) const UNREACHABLE_CODE: Pass = Pass::new("unreachable-code", remove_unreachable);

pub(crate) const JUMP_THREADING: Pass = Pass::new("jump-threading", run);

pub(crate) fn remove_unreachable(function: &mut Function, _: &mut Context<'_>) {
    function
        .blocks
        .keys()
        .for_each(|block| fold_exit(function, block));
    edges::prune(function);
}

fn run(function: &mut Function, context: &mut Context<'_>) {
    let mut destinations = SecondaryMap::new();
    // Later blocks go first, since a branch that loses its point may leave its own block empty.
    for block in function.blocks.keys().rev() {
        let mut exit = function.blocks[block].exit.clone();
        exit.for_each_successor_mut(|target| {
            *target = destination(function, *target, &mut destinations);
            if let Some(next) = foregone_branch(function, block, *target) {
                *target = destination(function, next, &mut destinations);
            }
        });
        function.blocks[block].exit = exit;
        fold_exit(function, block);
    }
    remove_unreachable(function, context);
    merge_blocks(function);
}

/// Where an exit leads, if that does not depend on any register.
pub(crate) fn foregone(function: &Function, exit: &Exit) -> Option<Block> {
    match *exit {
        Exit::Branch {
            then, otherwise, ..
        } if then == otherwise => Some(then),
        Exit::Branch {
            test,
            left,
            right,
            then,
            otherwise,
        } => Some(
            if algebra::decided(test, left, right, function.type_of(left))? {
                then
            } else {
                otherwise
            },
        ),
        Exit::Table { index, ref targets } => {
            targets.get(usize::try_from(index.as_int()?).ok()?).copied()
        }
        _ => None,
    }
}

fn fold_exit(function: &mut Function, block: Block) {
    if let Some(target) = foregone(function, &function.blocks[block].exit) {
        function.blocks[block].exit = Exit::Jump(target);
    }
}

/// The end of a chain of empty blocks. It stops short of phis, which tell their edges apart by those blocks.
fn destination(
    function: &Function,
    mut block: Block,
    known: &mut SecondaryMap<Block, Option<Block>>,
) -> Block {
    let mut path = Vec::new();
    while let (
        None,
        BasicBlock {
            insts,
            exit: Exit::Jump(next),
            ..
        },
    ) = (known[block], &function.blocks[block])
        && insts.is_empty()
        && !starts_with_phi(function, *next)
    {
        // A block is its own destination while it is on the path, which ends an empty endless loop.
        known[block] = Some(block);
        path.push(std::mem::replace(&mut block, *next));
    }
    let end = known[block].unwrap_or(block);
    path.into_iter().for_each(|block| known[block] = Some(end));
    end
}

fn starts_with_phi(function: &Function, block: Block) -> bool {
    function.blocks[block]
        .insts
        .first()
        .is_some_and(|inst| inst.op.is_phi())
}

/// Where `to` leads when control comes from `from`, whose last instruction sets what `to` tests: as after `a && b`.
fn foregone_branch(function: &Function, from: Block, to: Block) -> Option<Block> {
    let Op::Copy {
        dst,
        src: value @ Operand::Const(_),
    } = function.blocks[from].insts.last()?.op
    else {
        return None;
    };
    let block = &function.blocks[to];
    let mut exit = (block.insts.is_empty() && matches!(block.exit, Exit::Branch { .. }))
        .then(|| block.exit.clone())?;
    exit.substitute(|reg| if reg == dst { value } else { reg.into() });
    foregone(function, &exit).filter(|&next| !starts_with_phi(function, next))
}

fn merge_blocks(function: &mut Function) {
    let mut entries = SecondaryMap::<Block, u32>::new();
    function
        .blocks
        .values()
        .flat_map(|block| block.exit.successors())
        .for_each(|target| entries[target] += 1);
    let mut is_tail = SecondaryMap::<Block, bool>::new();
    for block in function.blocks.values() {
        if let Exit::Jump(next) = block.exit {
            is_tail[next] = entries[next] == 1;
        }
    }
    if !is_tail.values().any(|&it| it) {
        return;
    }
    let mut heads = SecondaryMap::<Block, Option<Block>>::new();
    for head in function.blocks.keys().filter(|&block| !is_tail[block]) {
        while let Exit::Jump(next) = function.blocks[head].exit
            && is_tail[next]
        {
            let mut tail = std::mem::replace(
                &mut function.blocks[next],
                BasicBlock::empty(Exit::Unreachable, function.origin),
            );
            for inst in &mut tail.insts {
                let Op::Phi { dst, sources } = &inst.op else {
                    break;
                };
                inst.op = Op::Copy {
                    dst: *dst,
                    src: sources[0].1,
                };
            }
            let block = &mut function.blocks[head];
            block.insts.append(&mut tail.insts);
            (block.exit, block.exit_origin, heads[next]) =
                (tail.exit, tail.exit_origin, Some(head));
        }
    }
    for (_, sources) in function.blocks.values_mut().flat_map(BasicBlock::phis_mut) {
        sources
            .iter_mut()
            .for_each(|(from, _)| *from = heads[*from].unwrap_or(*from));
    }
    function.keep_blocks(function.blocks.keys().filter(|&block| !is_tail[block]));
}
