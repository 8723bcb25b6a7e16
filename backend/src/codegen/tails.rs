//! Cross-jumping (Wulf et al., 1975): blocks that end with the same instructions share one copy.
//!
//! It runs after the frame is built, so it also shares epilogues, and the code before them.
//!
//! ```before
//! B0:
//!     beqz    a0, B1 else B2
//! B1:
//!     li      a0, 1
//!     call    g {a0}
//!     j       B3
//! B2:
//!     li      a0, 2
//!     call    g {a0}
//!     j       B3
//! B3:
//!     ret
//! ```
//! ```after
//! B0:
//!     beqz    a0, B1 else B2
//! B1:
//!     li      a0, 1
//!     j       B4
//! B2:
//!     li      a0, 2
//!     j       B4
//! B3:
//!     ret
//! B4:
//!     call    g {a0}
//!     j       B3
//! ```
//!
//! Blocks with the same exit are sorted by the instruction before it, then by the one before that,
//! and so on. A block takes part only if its bytes are worth the jump that it may have to add.

use cranelift_entity::SecondaryMap;
use glassc_hir::Goal;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::empty_blocks;
use crate::machine::frequency::{self, Frequencies};
use crate::machine::size::SHORT_BYTES;
use crate::machine::{BasicBlock, Block, Function, Imm, Inst, Opcode, Reg, gain};

/// When whole blocks have merged, the branches to them may have become equal too.
const MOST_ROUNDS: usize = 4;

pub(super) fn run(function: &mut Function, goal: Goal) {
    for _ in 0..MOST_ROUNDS {
        let block_count = function.blocks.len();
        merge_tails(function, goal);
        if function.blocks.len() == block_count {
            break;
        }
        empty_blocks::bypass(function);
    }
}

/// What an instruction does, without its source.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Effect {
    op: Opcode,
    operands: [Reg; 3],
    imm: Imm,
}

impl Effect {
    /// `None` if the instruction is like no other. A line number depends on where it stands.
    pub(super) fn of(inst: &Inst) -> Option<Self> {
        let is_unique = inst.op.is_asm() || matches!(inst.imm, Imm::Line | Imm::Table(_));
        (!is_unique).then_some(Self {
            op: inst.op,
            operands: inst.operands(),
            imm: if inst.op.is_move() {
                Imm::None
            } else {
                inst.imm
            },
        })
    }
}

/// Blocks whose last `length` instructions are the same, and lead to the same places.
struct Group {
    blocks: Vec<Block>,
    length: usize,
}

fn merge_tails(function: &mut Function, goal: Goal) {
    let cfg = function.cfg();
    let mut merger = Merger {
        frequencies: frequency::estimate(function, &cfg),
        predecessor_counts: SecondaryMap::new(),
        goal,
    };
    for &block in cfg.reverse_postorder() {
        for &successor in cfg.successors(block) {
            merger.predecessor_counts[successor] += 1;
        }
    }

    let by_exit = partition(cfg.reverse_postorder(), |block| {
        let code = &function.blocks[block];
        let successors: SmallVec<[Block; 2]> = code.successors.clone();
        Some((Effect::of(code.exit())?, successors, code.depth))
    });

    let to_group = |blocks| Group { blocks, length: 1 };
    let mut worklist: Vec<_> = by_exit.into_iter().map(to_group).collect();
    while let Some(group) = worklist.pop() {
        merger.visit(function, group, &mut worklist);
    }
}

/// The sets of two or more blocks that have the same key, in the order of their first members.
fn partition<K: Eq + std::hash::Hash>(
    blocks: &[Block],
    key: impl Fn(Block) -> Option<K>,
) -> Vec<Vec<Block>> {
    let mut numbers = FxHashMap::default();
    let mut sets = Vec::<Vec<Block>>::new();

    for &block in blocks {
        if let Some(key) = key(block) {
            let number = *numbers.entry(key).or_insert(sets.len());
            sets.resize_with(sets.len().max(number + 1), Vec::new);
            sets[number].push(block);
        }
    }
    sets.retain(|set| set.len() > 1);
    sets
}

struct Merger {
    frequencies: Frequencies,
    predecessor_counts: SecondaryMap<Block, usize>,
    goal: Goal,
}

impl Merger {
    fn visit(&mut self, function: &mut Function, group: Group, worklist: &mut Vec<Group>) {
        let Group { blocks, length } = group;
        let longer = partition(&blocks, |block| {
            Effect::of(function.blocks[block].insts.iter().nth_back(length)?)
        });

        // The tail is made as long as all the blocks agree, before anything is decided.
        let all_agree = longer.first().is_some_and(|set| set.len() == blocks.len());
        if !all_agree {
            let sharers = self.sharers(function, &blocks, length);
            if sharers.len() > 1 {
                self.share(function, &sharers, length);
                worklist.push(Group {
                    blocks: sharers.clone(),
                    length: 1,
                });

                // The others are left for the next round.
                return;
            }
        }

        let length = length + 1;
        worklist.extend(longer.into_iter().map(|blocks| Group { blocks, length }));
    }

    /// Those of `blocks` that gain by sharing their last `length` instructions.
    fn sharers(&self, function: &Function, blocks: &[Block], length: usize) -> Vec<Block> {
        let first = &function.blocks[blocks[0]];
        let tail = &first.insts[first.insts.len() - length..];
        let bytes: u32 = tail.iter().map(|inst| inst.bytes(function.target)).sum();
        if length == 1 && first.exit().op == Opcode::J {
            return Vec::new();
        }

        // A block that ends with a jump only changes its target. But the tail may then need a jump,
        // if other blocks lead to the same place.
        let added_jumps = match first.successors[..] {
            [target] if self.predecessor_counts[target] == blocks.len() => 0.0,
            [_] => 0.5,
            _ => 1.0,
        };
        let gains = |block: Block| {
            let is_whole = function.blocks[block].insts.len() == length;
            let saved = f64::from(bytes) - f64::from(SHORT_BYTES);
            let cycles = added_jumps * self.frequencies[block];
            (is_whole && block != Function::ENTRY) || gain(self.goal, saved, -cycles) > 0.0
        };

        // One block runs straight into the tail, and pays nothing.
        let by_frequency =
            |a: &Block, b: &Block| self.frequencies[*a].total_cmp(&self.frequencies[*b]);
        let last = blocks.iter().copied().max_by(by_frequency);
        let is_sharer = |&block: &Block| gains(block) || (Some(block) == last && length > 1);
        blocks.iter().copied().filter(is_sharer).collect()
    }

    /// Moves the last `length` instructions of `blocks` to a new block.
    fn share(&mut self, function: &mut Function, blocks: &[Block], length: usize) {
        let first = &function.blocks[blocks[0]];
        let tail = function.blocks.push(BasicBlock {
            insts: first.insts[first.insts.len() - length..].to_vec(),
            successors: first.successors.clone(),
            depth: first.depth,
        });
        self.predecessor_counts[tail] = blocks.len();

        for &block in blocks {
            let code = &mut function.blocks[block];
            code.insts.truncate(code.insts.len() - length + 1);
            code.end_with_jump(tail);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codegen::testing::{check_example, check_unchanged};

    #[test]
    fn the_example_is_true() {
        check_example(file!(), |function| run(function, Goal::Size));
    }

    #[test]
    fn equal_branches_to_different_places_stay_apart() {
        check_unchanged(
            |function| run(function, Goal::Size),
            "B0:
                beqz a0, B1 else B2
            B1:
                call g
                beqz a0, B3 else B4
            B2:
                call g
                beqz a0, B4 else B3
            B3:
                ret
            B4:
                ebreak",
        );
    }

    #[test]
    fn for_speed_no_jump_is_added() {
        check_unchanged(
            |function| run(function, Goal::Speed),
            "B0:
                beqz a0, B1 else B2
            B1:
                li a0, 1
                call g {a0}
                ret
            B2:
                li a0, 2
                call g {a0}
                ret",
        );
    }
}
