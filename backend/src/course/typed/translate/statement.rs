//! Statements, as blocks and jumps.

use glassc_hir::typed::{BinaryOp, ExprId, LabelId, Stmt, StmtKind, Switch};

use super::{Translator, zero_result};
use crate::course::Source;
use crate::course::typed::program::{Exit, Type, Value};
use crate::course::typed::{Outcome, refuse};

impl Translator<'_, '_> {
    pub(super) fn statements(&mut self, statements: &[Stmt]) -> Outcome<()> {
        statements
            .iter()
            .try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Stmt) -> Outcome<()> {
        (self.input.checkpoint)();
        let source = self.source(statement.node);

        match statement.kind {
            StmtKind::Expr(expr) => _ = self.value(expr)?,
            StmtKind::Let(local, ref initializer) => self.declare(local, initializer.as_ref())?,
            StmtKind::Block(ref statements) => self.statements(statements)?,
            StmtKind::If(ref arms, ref otherwise) => {
                self.if_chain(arms, otherwise.as_deref(), source)?
            }
            StmtKind::Loop { .. } => self.loop_statement(statement)?,
            StmtKind::Switch(ref switch) => self.switch(switch, source)?,
            StmtKind::Return(value) => self.return_statement(value, source)?,

            StmtKind::Label(label) => {
                let block = self.label(label, source);
                self.code.start(block);
            }
            StmtKind::Goto(label) => {
                let block = self.label(label, source);
                self.jump(Some(block), source);
            }
            StmtKind::Break => self.jump(self.break_to, source),
            StmtKind::Continue => self.jump(self.continue_to, source),

            StmtKind::LetDynamic(..) => refuse("an array of variable length", source)?,
            StmtKind::ComputedGoto(_) => refuse("a computed `goto`", source)?,
            StmtKind::Asm(_) => refuse("inline assembly", source)?,
        }
        Ok(())
    }

    fn jump(&mut self, target: Option<usize>, source: Source) {
        let target = target.expect("the checker finds a `break` or `continue` out of place");
        self.code.end(Exit::Jump(target), source);
    }

    /// The block of a `goto` or a `case`. It is made when it is first named.
    fn label(&mut self, label: LabelId, source: Source) -> usize {
        let new_block = || self.code.new_blocks(["label"], source)[0];
        *self.labels.entry(label).or_insert_with(new_block)
    }

    fn return_statement(&mut self, value: Option<ExprId>, source: Source) -> Outcome<()> {
        let ty = self.result_type()?;
        let value = value.map(|value| self.value(value)).transpose()?;

        let result = value
            .filter(|_| ty != Type::Void)
            .or_else(|| zero_result(&ty));
        self.code.end(Exit::Return(result), source);
        Ok(())
    }

    /// An `if` with all of its `else if`s. They share the block that follows.
    fn if_chain(
        &mut self,
        arms: &[(ExprId, Stmt)],
        otherwise: Option<&Stmt>,
        source: Source,
    ) -> Outcome<()> {
        let mut shared_end = None;

        for (position, (condition, arm)) in arms.iter().enumerate() {
            let [then, next, end] = self.code.new_blocks(["then", "else", "end"], source);
            let end = *shared_end.get_or_insert(end);
            let is_last = position + 1 == arms.len() && otherwise.is_none();

            self.condition(*condition, then, if is_last { end } else { next })?;
            self.code.start(then);
            self.statement(arm)?;
            self.code.end(Exit::Jump(end), source);
            self.code.start(next);
        }

        if let Some(otherwise) = otherwise {
            self.statement(otherwise)?;
        }
        self.code.start(shared_end.expect("an `if` has an arm"));
        Ok(())
    }

    /// A `while`, a `do` or a `for`.
    fn loop_statement(&mut self, statement: &Stmt) -> Outcome<()> {
        let StmtKind::Loop {
            condition,
            step,
            ref body,
            tests_first,
        } = statement.kind
        else {
            unreachable!("it is a loop")
        };
        let source = self.source(statement.node);
        let [test, inside, latch, end] = self
            .code
            .new_blocks(["while", "body", "step", "end"], source);

        let test_here = |this: &mut Self| {
            this.code.start(test);
            condition.map_or(Ok(()), |condition| this.condition(condition, inside, end))
        };
        if tests_first {
            test_here(self)?;
        }

        let outer_break = self.break_to.replace(end);
        let outer_continue = self
            .continue_to
            .replace(if step.is_some() { latch } else { test });
        self.code.start(inside);
        self.statement(body)?;
        self.break_to = outer_break;
        self.continue_to = outer_continue;

        if let Some(step) = step {
            self.code.start(latch);
            self.value(step)?;
        }
        if tests_first {
            self.code.end(Exit::Jump(test), source);
        } else {
            test_here(self)?;
        }
        self.code.start(end);
        Ok(())
    }

    /// Tests the cases one after another.
    fn switch(&mut self, switch: &Switch, source: Source) -> Outcome<()> {
        let value = self.value(switch.value)?;
        let [end] = self.code.new_blocks(["end"], source);

        for &(first, last, label) in &switch.cases {
            if first != last {
                return refuse("a range of cases", source);
            }

            let case = self.label(label, source);
            let [next] = self.code.new_blocks(["else"], source);
            let test = self.binary(
                BinaryOp::Equal,
                value.clone(),
                Value::int(first as i32),
                source,
            )?;
            self.code.branch(test, case, next, source);
            self.code.start(next);
        }

        let default = switch
            .default
            .map_or(end, |label| self.label(label, source));
        self.code.end(Exit::Jump(default), source);

        let outer_break = self.break_to.replace(end);
        self.statement(&switch.body)?;
        self.break_to = outer_break;
        self.code.start(end);
        Ok(())
    }
}
