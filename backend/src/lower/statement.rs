//! Statements: the blocks and jumps that each kind of control flow becomes.
//!
//! A loop tests at its top, as it is written. The optimiser rotates it later.
//!
//! ```before
//! int sum(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }
//! ```
//! ```after
//! function sum(n) -> i32 {
//! B0:
//!   s = 0
//!   i = 0
//!   goto B1
//! B1:
//!   if i < n goto B2 else B4
//! B2:
//!   s = add s, i
//!   goto B3
//! B3:
//!   i = add i, 1
//!   goto B1
//! B4:
//!   return s
//! }
//! ```

use glassc_hir::NodeId;
use glassc_hir::typed::{ExprId, LabelId, Stmt, StmtKind};

use super::{Lowerer, Mode, Value};
use crate::ir::{Block, Exit};

/// A `while`, a `do` or a `for`.
struct Loop<'a> {
    node: NodeId,
    condition: Option<ExprId>,
    step: Option<ExprId>,
    body: &'a Stmt,
    /// False for a `do`.
    tests_first: bool,
}

impl Lowerer<'_> {
    pub(super) fn statement(&mut self, statement: &Stmt) {
        (self.checkpoint)();
        let node = statement.node;
        self.code.at(node);
        self.mark_if_unreachable(statement);

        match statement.kind {
            StmtKind::Expr(expr) => self.effect(expr),
            StmtKind::Let(local, ref initializer) => {
                match initializer {
                    Some(initializer) => self.initialise(local, initializer),
                    None => self.forget(local),
                }
                self.enter_scope_of(local);
            }
            StmtKind::LetDynamic(local, size) => {
                self.allocate(local, size);
                self.enter_scope_of(local);
            }
            StmtKind::Block(ref statements) => {
                self.scope(statements, None);
            }
            StmtKind::If(ref arms, ref otherwise) => self.if_chain(arms, otherwise.as_deref()),
            StmtKind::Loop {
                condition,
                step,
                ref body,
                tests_first,
            } => {
                self.loop_statement(&Loop {
                    node,
                    condition,
                    step,
                    body,
                    tests_first,
                });
            }
            StmtKind::Switch(ref switch) => self.switch(switch),
            StmtKind::Label(label) => {
                let block = self.label(label);
                self.code.start(block);
            }
            StmtKind::Goto(label) => {
                let target = self.target_at(label);
                self.leave_for(target);
            }
            StmtKind::ComputedGoto(address) => self.computed_goto(address),
            StmtKind::Asm(ref asm) => self.asm(asm, node),
            StmtKind::Break => {
                let exit = self.break_to.expect("`break` is inside a loop or a switch");
                self.leave_for(exit);
            }
            StmtKind::Continue => {
                let next = self.continue_to.expect("`continue` is inside a loop");
                self.leave_for(next);
            }
            StmtKind::Return(value) => {
                let values = value.map(|value| self.returned(value)).unwrap_or_default();
                self.clean_up_to(0);
                self.code.at(node);
                self.code.end(Exit::Return(values));
            }
        }
    }

    /// Starts a run of unreachable statements with an empty block, as `Mode::Checked` promises.
    fn mark_if_unreachable(&mut self, statement: &Stmt) {
        let does_nothing = matches!(
            statement.kind,
            StmtKind::Block(_) | StmtKind::Label(_) | StmtKind::Let(_, None)
        );
        if self.mode == Mode::Plain || does_nothing || self.code.is_open() {
            return;
        }

        self.code.open();
        let rest = self.code.new_block();
        self.code.start(rest);
    }

    /// A block, and the expression that gives its value.
    pub(super) fn scope(&mut self, statements: &[Stmt], result: Option<ExprId>) -> Value {
        let outer_top = self.stack_top;
        let outer_depth = self.cleanups.len();
        for statement in statements {
            self.statement(statement);
        }

        let value = result.map_or(Value::Void, |result| self.value(result));
        self.stack_top = outer_top;
        let value = self.end_scope(outer_depth, result, value);
        if result.is_none() {
            self.forget_variables_of(statements);
        }
        value
    }

    /// An `if` with all of its `else if`s. They share the block that follows.
    fn if_chain(&mut self, arms: &[(ExprId, Stmt)], otherwise: Option<&Stmt>) {
        let join = self.code.new_block();

        for (index, (condition, arm)) in arms.iter().enumerate() {
            let is_last = index + 1 == arms.len() && otherwise.is_none();
            let then = self.code.new_block();
            let next = if is_last { join } else { self.code.new_block() };
            self.branch(*condition, then, next);

            self.code.resume(then);
            self.statement(arm);
            self.code.jump(join);
            self.code.resume(next);
        }

        if let Some(otherwise) = otherwise {
            self.statement(otherwise);
            self.code.resume(join);
        }
    }

    fn loop_statement(&mut self, source: &Loop<'_>) {
        let header = self.code.new_block();
        let exit = self.code.new_block();
        let needs_latch = !source.tests_first || source.step.is_some();
        let latch = if needs_latch {
            self.code.new_block()
        } else {
            header
        };

        self.code.start(header);
        if source.tests_first
            && let Some(condition) = source.condition
            && !self.is_always_true(condition)
        {
            let inside = self.code.new_block();
            self.branch(condition, inside, exit);
            self.code.resume(inside);
        }

        let outer_break = self.break_to.replace(self.target_here(exit));
        let outer_continue = self.continue_to.replace(self.target_here(latch));
        self.statement(source.body);
        self.break_to = outer_break;
        self.continue_to = outer_continue;

        self.code.at(source.node);
        if needs_latch {
            self.code.resume(latch);
        }
        if let Some(step) = source.step {
            self.effect(step);
        }
        match source.condition {
            Some(condition) if !source.tests_first => self.branch(condition, header, exit),
            _ => self.code.jump(header),
        }
        self.code.resume(exit);
    }

    fn is_always_true(&self, condition: ExprId) -> bool {
        self.body
            .constant(condition)
            .is_some_and(|value| value.is_true())
    }

    /// The block of a label or a `case`. It is made when it is first named.
    pub(super) fn label(&mut self, label: LabelId) -> Block {
        *self
            .labels
            .entry(label)
            .or_insert_with(|| self.code.new_block())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
