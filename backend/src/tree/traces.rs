//! Trace scheduling (Appel, algorithm 8.3): orders the blocks so that each `CJUMP` is followed by
//! its false label. A machine's branch names only one label, and otherwise falls through.
//!
//! A *trace* is a run of blocks that could execute one after another. Each starts at the first
//! block that is in no trace, and follows jumps for as long as it finds such blocks.
//!
//! ```before
//! void f(int n) { while (n > 0 && n != 5) n = n - 2; }
//! ```
//! ```after
//! function f(n)
//!
//! basic blocks
//! LABEL L1
//!   CJUMP(GT, TEMP n, CONST 0, L4, L2)
//! LABEL L4
//!   CJUMP(NE, TEMP n, CONST 5, L3, L2)
//! LABEL L3
//!   MOVE(TEMP n, BINOP(MINUS, TEMP n, CONST 2))
//!   JUMP L1
//! LABEL L2
//!   JUMP done
//!
//! traces
//!   L1 L2
//!   L4 L3
//!
//! changed jumps
//!   L4: the CJUMP is negated, since its true label follows
//!
//! in the order of the traces
//! LABEL L1
//!   CJUMP(GT, TEMP n, CONST 0, L4, L2)
//! LABEL L2
//!   JUMP done
//! LABEL L4
//!   CJUMP(EQ, TEMP n, CONST 5, L2, L3)
//! LABEL L3
//!   MOVE(TEMP n, BINOP(MINUS, TEMP n, CONST 2))
//!   JUMP L1
//! LABEL done
//! ```

use glassc_hir::NodeId;
use rustc_hash::FxHashMap;

use super::basic_blocks::Block;
use super::frame::Frame;
use super::language::{Cjump, Label, Stm, StmKind};
use crate::ir::Test;

pub(super) struct Schedule<'a> {
    pub(super) traces: Vec<Vec<&'a Block>>,
    /// The code of the traces. It ends with the label `done`.
    pub(super) statements: Vec<Stm>,
    pub(super) repairs: Vec<Repair>,
}

/// A change to the jump at the end of a block.
pub(super) struct Repair {
    pub(super) block: Label,
    pub(super) kind: RepairKind,
    pub(super) source: NodeId,
}

pub(super) enum RepairKind {
    /// The target of the `JUMP` follows it.
    JumpRemoved,
    /// The true label follows the `CJUMP`.
    Negated,
    /// Neither label follows, or the test cannot be negated. This label leads to a new `JUMP`.
    NewFalseLabel(Label),
}

pub(super) fn trace_schedule<'a>(blocks: &'a [Block], frame: &mut Frame) -> Schedule<'a> {
    let traces = traces(blocks);
    let order = traces.concat();
    let mut statements = Vec::new();
    let mut repairs = Vec::new();

    for (index, block) in order.iter().enumerate() {
        let next = order.get(index + 1).map_or(Label::DONE, |next| next.label);
        statements.extend_from_slice(&block.statements);

        if let Some(kind) = finish(block.jump.clone(), next, frame, &mut statements) {
            repairs.push(Repair {
                block: block.label,
                kind,
                source: block.jump.source,
            });
        }
    }

    statements.push(Stm::label(Label::DONE, frame.source));
    Schedule {
        traces,
        statements,
        repairs,
    }
}

fn traces(blocks: &[Block]) -> Vec<Vec<&Block>> {
    let mut unmarked: FxHashMap<_, _> = blocks.iter().map(|block| (block.label, block)).collect();
    let mut traces = Vec::new();

    for first in blocks {
        let mut trace = Vec::new();
        let mut next = unmarked.remove(&first.label);
        while let Some(block) = next {
            trace.push(block);
            next = match &block.jump.kind {
                StmKind::Jump(target) => unmarked.remove(target),
                StmKind::Cjump(cjump) => {
                    let preferred = unmarked.remove(&cjump.if_false);
                    preferred.or_else(|| unmarked.remove(&cjump.if_true))
                }
                _ => unreachable!("a block ends with a jump"),
            };
        }

        if !trace.is_empty() {
            traces.push(trace);
        }
    }
    traces
}

/// Appends a block's jump, in the form that suits the label that follows.
fn finish(jump: Stm, next: Label, frame: &mut Frame, code: &mut Vec<Stm>) -> Option<RepairKind> {
    let source = jump.source;

    match jump.kind {
        StmKind::Jump(target) if target == next => Some(RepairKind::JumpRemoved),
        StmKind::Cjump(mut cjump) if cjump.if_false != next => {
            if cjump.if_true == next && can_be_negated(&cjump) {
                cjump.test = cjump.test.negated();
                std::mem::swap(&mut cjump.if_true, &mut cjump.if_false);
                code.push(Stm::new(StmKind::Cjump(cjump), source));
                return Some(RepairKind::Negated);
            }

            let label = frame.new_label();
            let target = std::mem::replace(&mut cjump.if_false, label);
            code.push(Stm::new(StmKind::Cjump(cjump), source));
            code.extend([Stm::label(label, source), Stm::jump(target, source)]);
            Some(RepairKind::NewFalseLabel(label))
        }
        kind => {
            code.push(Stm::new(kind, source));
            None
        }
    }
}

/// With a NaN, both `a < b` and `a >= b` are false.
fn can_be_negated(cjump: &Cjump) -> bool {
    !cjump.left.ty.is_float() || matches!(cjump.test, Test::Eq | Test::Ne)
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Traces);
    }
}
