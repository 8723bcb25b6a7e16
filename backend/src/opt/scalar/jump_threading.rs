//! Jump threading (Dragon book, section 8.7, "flow-of-control optimizations"). It works on either
//! form of the IR.
//!
//! An edge skips a block that only jumps on, or that only tests a value which the edge has just
//! made constant. Then a block joins its predecessor, if each has only the other.
//!
//! This is `if (a && b) return 1; return 0;` with the value of `&&` in a temporary:
//!
//! ```before
//! function f(a, b) -> i32 {
//! B0:
//!   if a != 0 goto B1 else B2
//! B1:
//!   both = b != 0
//!   goto B3
//! B2:
//!   both = 0
//!   goto B3
//! B3:
//!   if both != 0 goto B4 else B5
//! B4:
//!   return 1
//! B5:
//!   return 0
//! }
//! ```
//! ```after
//! function f(a, b) -> i32 {
//! B0:
//!   if a != 0 goto B1 else B2
//! B1:
//!   both = b != 0
//!   if both != 0 goto B3 else B4
//! B2:
//!   both = 0
//!   goto B4
//! B3:
//!   return 1
//! B4:
//!   return 0
//! }
//! ```

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::ir::{BasicBlock, Block, Exit, Function, Op, Operand};
use crate::opt::rewrite::exits;
use crate::opt::{Context, Pass};

pub(crate) const JUMP_THREADING: Pass = Pass::new("jump-threading", run);

fn run(function: &mut Function, _: &mut Context<'_>) {
    thread_edges(function);
    exits::remove_unreachable(function);
    merge_blocks(function);
}

fn thread_edges(function: &mut Function) {
    let mut chains = Chains::default();

    // Later blocks go first, since a branch that loses its point may leave its own block empty.
    for block in function.blocks.keys().rev() {
        let mut exit = function.blocks[block].exit.clone();
        exit.for_each_successor_mut(|target| {
            *target = chains.end_of(function, *target);
            if let Some(next) = decided_branch(function, block, *target) {
                *target = chains.end_of(function, next);
            }
        });

        function.blocks[block].exit = exit;
        exits::fold(function, block);
    }
}

/// Follows chains of empty blocks, and remembers where each one ends.
#[derive(Default)]
struct Chains {
    ends: SecondaryMap<Block, Option<Block>>,
}

impl Chains {
    fn end_of(&mut self, function: &Function, mut block: Block) -> Block {
        let mut path = Vec::new();
        while self.ends[block].is_none()
            && let Some(next) = only_jumps_to(function, block)
        {
            // A block is its own end while it is on the path, which stops at an empty endless loop.
            self.ends[block] = Some(block);
            path.push(block);
            block = next;
        }

        let end = self.ends[block].unwrap_or(block);
        for block in path {
            self.ends[block] = Some(end);
        }
        end
    }
}

/// The target of a block that can be skipped. Phis tell their edges apart by the blocks before
/// them, so those blocks stay.
fn only_jumps_to(function: &Function, block: Block) -> Option<Block> {
    let code = &function.blocks[block];
    match code.exit {
        Exit::Jump(next) if code.insts.is_empty() && !starts_with_phi(function, next) => Some(next),
        _ => None,
    }
}

fn starts_with_phi(function: &Function, block: Block) -> bool {
    let first = function.blocks[block].insts.first();
    first.is_some_and(|inst| inst.op.is_phi())
}

/// Where `to` leads when control comes from `from`, whose last instruction sets what `to` tests.
fn decided_branch(function: &Function, from: Block, to: Block) -> Option<Block> {
    let last = function.blocks[from].insts.last()?;
    let Op::Copy {
        dst,
        src: value @ Operand::Const(_),
    } = last.op
    else {
        return None;
    };

    let test = &function.blocks[to];
    if !test.insts.is_empty() || !matches!(test.exit, Exit::Branch { .. }) {
        return None;
    }

    let mut exit = test.exit.clone();
    exit.substitute(|reg| if reg == dst { value } else { reg.into() });
    exits::known_target(function, &exit).filter(|&next| !starts_with_phi(function, next))
}

/// Appends each tail to the block before it, which is its head.
fn merge_blocks(function: &mut Function) {
    let tails = find_tails(function);
    if tails.is_empty() {
        return;
    }

    let mut heads: Vec<_> = function.blocks.keys().collect();
    heads.retain(|&block| !tails.contains(block));

    let mut head_of = SecondaryMap::<Block, Option<Block>>::new();
    for &head in &heads {
        while let Exit::Jump(tail) = function.blocks[head].exit
            && tails.contains(tail)
        {
            append(function, head, tail);
            head_of[tail] = Some(head);
        }
    }

    // An edge that left a tail leaves its head now.
    for (_, sources) in function.blocks.values_mut().flat_map(BasicBlock::phis_mut) {
        for (from, _) in sources {
            *from = head_of[*from].unwrap_or(*from);
        }
    }
    function.keep_blocks(heads);
}

/// The blocks that have one edge into them, and that edge a jump.
fn find_tails(function: &Function) -> EntitySet<Block> {
    let mut edges_into = SecondaryMap::<Block, u32>::new();
    for block in function.blocks.values() {
        for target in block.exit.successors() {
            edges_into[target] += 1;
        }
    }

    let mut tails = EntitySet::new();
    for block in function.blocks.values() {
        if let Exit::Jump(next) = block.exit
            && edges_into[next] == 1
        {
            tails.insert(next);
        }
    }
    tails
}

fn append(function: &mut Function, head: Block, tail: Block) {
    let emptied = BasicBlock::empty(Exit::Unreachable, function.origin);
    let mut tail = std::mem::replace(&mut function.blocks[tail], emptied);

    // A phi with one source is a copy.
    for inst in &mut tail.insts {
        let Op::Phi { dst, sources } = &inst.op else {
            break;
        };
        let (_, src) = sources[0];
        inst.op = Op::Copy { dst: *dst, src };
    }

    let head = &mut function.blocks[head];
    head.insts.append(&mut tail.insts);
    head.exit = tail.exit;
    head.exit_origin = tail.exit_origin;
}

#[cfg(test)]
mod tests {
    use super::JUMP_THREADING;
    use crate::opt::testing::check_unchanged;

    #[test]
    fn an_empty_block_that_a_phi_names_stays() {
        check_unchanged(
            JUMP_THREADING,
            "function f(c) -> i32 {
            B0:
              if c != 0 goto B1 else B2
            B1:
              goto B2
            B2:
              x = phi(B0: 0, B1: 1)
              return x
            }",
        );
    }

    #[test]
    fn an_empty_endless_loop_stays() {
        check_unchanged(
            JUMP_THREADING,
            "function f() {
            B0:
              goto B1
            B1:
              goto B1
            }",
        );
    }
}
