//! Statements: the labels and jumps that each kind of control flow becomes.
//!
//! ```before
//! void f(int n) { while (n > 0) n = n - 2; }
//! ```
//! ```after
//! function f(n)
//! SEQ(
//!   LABEL L1,
//!   CJUMP(GT, TEMP n, CONST 0, L3, L2),
//!   LABEL L3,
//!   MOVE(TEMP n, BINOP(MINUS, TEMP n, CONST 2)),
//!   JUMP L1,
//!   LABEL L2)
//! ```

use glassc_hir::NodeId;
use glassc_hir::typed::{ExprId, LabelId, Stmt, StmtKind, Switch};

use super::forms::compare;
use super::{Outcome, Translator};
use crate::ir::{BinaryOp, Test};
use crate::tree::Refusal;
use crate::tree::language::{Exp, Label, Stm};

/// A `while`, a `do` or a `for`.
struct Loop<'a> {
    condition: Option<ExprId>,
    step: Option<ExprId>,
    body: &'a Stmt,
    /// False for a `do`.
    tests_first: bool,
}

impl Translator<'_> {
    pub(super) fn statements(&mut self, statements: &[Stmt]) -> Outcome<Vec<Stm>> {
        let translate = |statement| self.statement(statement);
        statements.iter().map(translate).collect()
    }

    pub(super) fn statement(&mut self, statement: &Stmt) -> Outcome<Stm> {
        (self.input.checkpoint)();
        self.nested(1, statement.node, |this| this.statement_by_kind(statement))
    }

    fn statement_by_kind(&mut self, statement: &Stmt) -> Outcome<Stm> {
        let source = statement.node;
        let refuse = |what| Err(Refusal::new(what, source));
        let leave = |target: Option<Label>| {
            let target = target.expect("the checker finds a `break` or `continue` out of place");
            Ok(Stm::jump(target, source))
        };

        match statement.kind {
            StmtKind::Expr(expr) => self.effect(expr),
            StmtKind::Let(local, Some(ref initializer)) => self.initialise(local, initializer),
            StmtKind::Let(_, None) => Ok(Stm::empty(source)),
            StmtKind::Block(ref statements) => Ok(Stm::seq(self.statements(statements)?, source)),
            StmtKind::If(ref arms, ref otherwise) => {
                self.if_chain(arms, otherwise.as_deref(), source)
            }
            StmtKind::Loop {
                condition,
                step,
                ref body,
                tests_first,
            } => {
                let parts = Loop {
                    condition,
                    step,
                    body,
                    tests_first,
                };
                self.loop_statement(&parts, source)
            }
            StmtKind::Switch(ref switch) => self.switch(switch, source),
            StmtKind::Label(label) => Ok(Stm::label(self.label(label), source)),
            StmtKind::Goto(label) => Ok(Stm::jump(self.label(label), source)),
            StmtKind::Break => leave(self.break_to),
            StmtKind::Continue => leave(self.continue_to),
            StmtKind::Return(value) => self.return_statement(value, source),
            StmtKind::LetDynamic(..) => refuse("an array of variable length"),
            StmtKind::ComputedGoto(_) => refuse("a computed `goto`"),
            StmtKind::Asm(_) => refuse("inline assembly"),
        }
    }

    fn return_statement(&mut self, value: Option<ExprId>, source: NodeId) -> Outcome<Stm> {
        let first = match (value, self.frame.rv) {
            (Some(value), Some(rv)) => {
                Stm::assign(self.frame.temp(rv, source), self.value(value)?, source)
            }
            (Some(value), None) => self.effect(value)?,
            (None, _) => Stm::empty(source),
        };

        let statements = vec![first, Stm::jump(Label::DONE, source)];
        Ok(Stm::seq(statements, source))
    }

    /// An `if` with all of its `else if`s. They share the label that follows.
    fn if_chain(
        &mut self,
        arms: &[(ExprId, Stmt)],
        otherwise: Option<&Stmt>,
        source: NodeId,
    ) -> Outcome<Stm> {
        let join = self.frame.new_label();
        let mut code = Vec::new();

        for (index, (condition, arm)) in arms.iter().enumerate() {
            let is_last = index + 1 == arms.len() && otherwise.is_none();
            let then = self.frame.new_label();
            let next = if is_last {
                join
            } else {
                self.frame.new_label()
            };

            code.push(self.condition(*condition)?(then, next));
            code.push(Stm::label(then, arm.node));
            code.push(self.statement(arm)?);
            if !is_last {
                code.extend([Stm::jump(join, source), Stm::label(next, source)]);
            }
        }

        if let Some(otherwise) = otherwise {
            code.push(self.statement(otherwise)?);
        }
        code.push(Stm::label(join, source));
        Ok(Stm::seq(code, source))
    }

    fn loop_statement(&mut self, parts: &Loop<'_>, source: NodeId) -> Outcome<Stm> {
        let top = self.frame.new_label();
        let exit = self.frame.new_label();
        let mut code = vec![Stm::label(top, source)];
        if let Some(condition) = parts.condition.filter(|_| parts.tests_first) {
            let inside = self.frame.new_label();
            code.push(self.condition(condition)?(inside, exit));
            code.push(Stm::label(inside, parts.body.node));
        }

        let needs_latch = !parts.tests_first || parts.step.is_some();
        let latch = needs_latch.then(|| self.frame.new_label());
        let outer_break = self.break_to.replace(exit);
        let outer_continue = self.continue_to.replace(latch.unwrap_or(top));
        code.push(self.statement(parts.body)?);
        self.break_to = outer_break;
        self.continue_to = outer_continue;

        code.extend(latch.map(|latch| Stm::label(latch, source)));
        if let Some(step) = parts.step {
            code.push(self.effect(step)?);
        }
        code.push(match parts.condition {
            Some(condition) if !parts.tests_first => self.condition(condition)?(top, exit),
            _ => Stm::jump(top, source),
        });
        code.push(Stm::label(exit, source));
        Ok(Stm::seq(code, source))
    }

    /// Tests the cases one after another.
    fn switch(&mut self, switch: &Switch, source: NodeId) -> Outcome<Stm> {
        let mut code = Vec::new();
        let value = self.value(switch.value)?;
        let value = self.keep(value, &mut code);
        let constant = |number: i128| Exp::constant(value.ty, number as i64, source);

        for &(first, last, label) in &switch.cases {
            let is_this_case = if first == last {
                compare(Test::Eq, value.clone(), constant(first), source)
            } else {
                let distance = Exp::binop(BinaryOp::Sub, value.clone(), constant(first), source);
                compare(Test::LeUnsigned, distance, constant(last - first), source)
            };

            let next = self.frame.new_label();
            code.push(is_this_case(self.label(label), next));
            code.push(Stm::label(next, source));
        }

        let exit = self.frame.new_label();
        let default = switch.default.map_or(exit, |label| self.label(label));
        code.push(Stm::jump(default, source));

        let outer_break = self.break_to.replace(exit);
        code.push(self.statement(&switch.body)?);
        self.break_to = outer_break;
        code.push(Stm::label(exit, source));
        Ok(Stm::seq(code, source))
    }

    /// The label of a `goto` or a `case`. It is made when it is first named.
    fn label(&mut self, label: LabelId) -> Label {
        let entry = self.labels.entry(label);
        *entry.or_insert_with(|| self.frame.new_label())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tree);
    }
}
