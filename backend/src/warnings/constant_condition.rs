//! `constant-condition`: a test that always has the same result, and does not seem meant to.
//!
//! It rests on constant propagation.
//!
//! ```before
//! void warned(void) { int i = 0; while (i < 10) put(i); }
//! void quiet(void) { const int debug = 0; if (debug) put(1); }
//! ```
//! ```after
//! in warned, at `i < 10`:
//!     this condition is always true: `i` is 0 here
//! ```

use std::cell::OnceCell;

use glassc_hir::typed::{Body, ExprId, ExprKind, StmtKind, UnaryOp};
use glassc_hir::{Code, Finding, NodeId};
use rustc_hash::FxHashMap;

use super::known_values::because;
use super::{Flow, source};
use crate::analysis::Constants;
use crate::ir::{BasicBlock, Exit, Operand};

/// A test as the source writes it, with the `!`s around it.
pub(super) struct WrittenTest {
    node: NodeId,
    is_negated: bool,
}

/// The tests that the source branches on, by the node inside the `!`s.
pub(super) type WrittenTests = FxHashMap<NodeId, WrittenTest>;

/// `known` holds at the block's exit. `tests` is filled when it is first needed.
pub(super) fn check(
    flow: &Flow<'_>,
    block: &BasicBlock,
    known: &Constants,
    tests: &OnceCell<WrittenTests>,
) -> Option<Finding> {
    let Exit::Branch {
        test,
        left,
        right,
        then,
        otherwise,
    } = block.exit
    else {
        return None;
    };
    let holds = test.evaluate(known.value(left)?, known.value(right)?);

    // An assertion is meant to hold always, and so is a test of constants.
    let not_taken = &flow.function.blocks[if holds { otherwise } else { then }];
    let is_assertion = matches!(not_taken.exit, Exit::Unreachable | Exit::Trap);
    if is_assertion || (is_constant(flow, left) && is_constant(flow, right)) {
        return None;
    }

    let tests = tests.get_or_init(|| written_tests(flow.body));
    let written = tests.get(&block.exit_origin.node)?;
    let result = holds != written.is_negated;
    let reason = because(flow, &[left, right], known);
    let message = format!("this condition is always {result}{reason}");
    Some(Finding::new(Code::ConstantCondition, written.node, message))
}

/// Whether it is a number or a `const` variable.
fn is_constant(flow: &Flow<'_>, operand: Operand) -> bool {
    let Operand::Reg(reg) = operand else {
        return true;
    };
    source::local_of(flow.function, reg).is_some_and(|local| flow.body[local].ty.is_const())
}

/// Takes each condition apart at its `&&`s and `||`s.
fn written_tests(body: &Body) -> WrittenTests {
    let mut tests = WrittenTests::default();
    let mut worklist = conditions(body);

    while let Some(outer) = worklist.pop() {
        let mut inner = &body[outer];
        let mut is_negated = false;
        while let ExprKind::Unary(UnaryOp::Not, operand) = inner.kind {
            inner = &body[operand];
            is_negated = !is_negated;
        }

        if let ExprKind::Logical { operands, .. } = &inner.kind {
            worklist.extend(operands);
        } else {
            let node = body[outer].node;
            tests.insert(inner.node, WrittenTest { node, is_negated });
        }
    }
    tests
}

/// The condition of every `if`, loop and `?:`.
fn conditions(body: &Body) -> Vec<ExprId> {
    let mut conditions = Vec::new();
    for statement in body.statements() {
        match &statement.kind {
            StmtKind::If(arms, _) => conditions.extend(arms.iter().map(|&(test, _)| test)),
            StmtKind::Loop { condition, .. } => conditions.extend(condition),
            _ => {}
        }
    }

    for (_, expr) in body.exprs() {
        if let ExprKind::Conditional(test, ..) = expr.kind {
            conditions.push(test);
        }
    }
    conditions
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::warnings::tests::check_example(file!());
    }
}
