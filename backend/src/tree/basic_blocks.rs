//! Basic blocks (Appel, section 8.2). A block starts with a `LABEL`, ends with a `JUMP` or a
//! `CJUMP`, and has none of these in between. So the blocks may be put in any order.
//!
//! A label or a jump that is missing is added:
//!
//! ```before
//! void f(int *p) { *p = 1; again: *p = 2; }
//! ```
//! ```after
//! function f(p)
//!
//! basic blocks
//! LABEL L2
//!   MOVE(MEM(TEMP p), CONST 1)
//!   JUMP L1
//! LABEL L1
//!   MOVE(MEM(TEMP p), CONST 2)
//!   JUMP done
//!
//! traces
//!   L2 L1
//!
//! changed jumps
//!   L2: the JUMP is removed, since its target follows
//!   L1: the JUMP is removed, since its target follows
//!
//! in the order of the traces
//! LABEL L2
//!   MOVE(MEM(TEMP p), CONST 1)
//! LABEL L1
//!   MOVE(MEM(TEMP p), CONST 2)
//! LABEL done
//! ```

use glassc_hir::NodeId;

use super::frame::Frame;
use super::language::{Label, Stm, StmKind};

pub(super) struct Block {
    pub(super) label: Label,
    /// With the `LABEL`, and without the jump.
    pub(super) statements: Vec<Stm>,
    pub(super) jump: Stm,
}

/// A block that has no jump yet.
struct OpenBlock {
    label: Label,
    statements: Vec<Stm>,
}

/// The first block is the entry. The function is left by a jump to [`Label::DONE`].
pub(super) fn basic_blocks(statements: Vec<Stm>, frame: &mut Frame) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut open: Option<OpenBlock> = None;

    for statement in statements {
        let source = statement.source;
        if let StmKind::Label(label) = statement.kind {
            let falls_through = open.replace(OpenBlock::new(label, source));
            blocks.extend(falls_through.map(|block| block.close(Stm::jump(label, source))));
            continue;
        }

        let start = || OpenBlock::new(frame.new_label(), source);
        let mut block = open.take().unwrap_or_else(start);
        if matches!(statement.kind, StmKind::Jump(_) | StmKind::Cjump(_)) {
            blocks.push(block.close(statement));
        } else {
            block.statements.push(statement);
            open = Some(block);
        }
    }

    blocks.extend(open.map(|block| block.close(Stm::jump(Label::DONE, frame.source))));
    blocks
}

impl OpenBlock {
    fn new(label: Label, source: NodeId) -> Self {
        let statements = vec![Stm::label(label, source)];
        Self { label, statements }
    }

    fn close(self, jump: Stm) -> Block {
        Block {
            label: self.label,
            statements: self.statements,
            jump,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Traces);
    }
}
