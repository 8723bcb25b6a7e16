//! The arms of a branch or a jump table that do nothing but choose values.
//!
//! ```text
//! B0: if x < 0 goto B1 else B2        the arm through B1 chooses 1,
//! B1: goto B2                         and the arm straight to B2 chooses 0
//! B2: negative = phi(B0: 0, B1: 1)
//! ```

use crate::ir::{Block, Exit, Function, Op, Operand};
use crate::opt::rewrite::edges;

/// How many empty blocks are followed. The cases of a `switch` fall through many.
const LONGEST_ARM: usize = 64;

/// Where an edge leads once it is past any empty blocks, and with which values.
#[derive(PartialEq, Eq)]
pub(super) struct Arm {
    end: End,
    /// One for each phi of the join, or for each result of the function.
    pub(super) values: Vec<Operand>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Join(Block),
    Return,
}

impl Arm {
    pub(super) fn follow(function: &Function, mut from: Block, mut to: Block) -> Self {
        for _ in 0..LONGEST_ARM {
            let code = &function.blocks[to];
            match code.exit {
                Exit::Jump(next) if code.insts.is_empty() => (from, to) = (to, next),
                Exit::Return(ref values) if code.insts.is_empty() => {
                    return Self {
                        end: End::Return,
                        values: values.to_vec(),
                    };
                }
                _ => break,
            }
        }

        let insts = function.blocks[to].insts.iter();
        let values = insts.map_while(|inst| match &inst.op {
            Op::Phi { sources, .. } => edges::source_from(sources, from),
            _ => None,
        });
        Self {
            end: End::Join(to),
            values: values.collect(),
        }
    }

    /// Whether the two differ in nothing but their values.
    pub(super) fn meets(&self, other: &Self) -> bool {
        self.end == other.end && self.values.len() == other.values.len()
    }

    /// Makes `from` lead straight to the arm's end. The caller must prune the edges that are gone.
    pub(super) fn replace_exit_of(self, from: Block, function: &mut Function) {
        function.blocks[from].exit = match self.end {
            End::Return => Exit::Return(self.values.into()),
            End::Join(join) => {
                for ((_, sources), value) in function.blocks[join].phis_mut().zip(self.values) {
                    sources.retain(|&(block, _)| block != from);
                    sources.push((from, value));
                }
                Exit::Jump(join)
            }
        };
    }
}
