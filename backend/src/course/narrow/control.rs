//! Narrows the exits of blocks to jumps and labels.
//!
//! Control falls through to the next block where it can, so a test may be negated. A jump table
//! becomes one test for each entry.
//!
//! ```before
//! int f(int n) { while (n > 9) n = n / 10; return n; }
//! ```
//! ```after
//! f_f [1]
//! l0:
//!   if p0 <= 9 goto l1
//!   p0 = p0 / 10
//!   goto l0
//! l1:
//!   return p0
//! end f_f
//! ```

use cranelift_entity::EntityRef;

use super::{Narrowed, Narrower, STRUCT_RESULT};
use crate::course::program::{Function, Operation, Operator, Statement, Value};
use crate::ir::{Block, Exit, Operand};

impl Narrower<'_> {
    /// `next` is the block that is written after this one.
    pub(super) fn exit(&mut self, exit: &Exit, next: Option<Block>) -> Narrowed {
        match *exit {
            Exit::Jump(target) => self.goto(target, next),
            Exit::Branch {
                mut test,
                left,
                right,
                mut then,
                mut otherwise,
            } => {
                if next == Some(then) {
                    test = test.negated();
                    std::mem::swap(&mut then, &mut otherwise);
                }

                let comparison = self.comparison(test, left, right)?;
                self.push(Statement::If(comparison, then.index()));
                self.goto(otherwise, next);
            }
            Exit::Table { index, ref targets } => self.table(index, targets, next)?,
            Exit::Return(ref values) => self.return_values(values)?,
            Exit::Unreachable => self.return_values(&[])?,
            Exit::Trap => return Err("a trap".into()),
            Exit::TailCall(_) => unreachable!("only the optimiser makes tail calls"),
        }
        Ok(())
    }

    fn goto(&mut self, target: Block, next: Option<Block>) {
        if next != Some(target) {
            self.push(Statement::Goto(target.index()));
        }
    }

    /// The index is within the table, so the last entry needs no test.
    fn table(&mut self, index: Operand, targets: &[Block], next: Option<Block>) -> Narrowed {
        let index = self.value(index)?;
        let (&last, others) = targets.split_last().expect("a table has an entry");

        for (case, target) in (0..).zip(others) {
            let is_case = Operation::new(index, Operator::Eq, Value::Number(case));
            self.push(Statement::If(is_case, target.index()));
        }
        self.goto(last, next);
        Ok(())
    }

    fn return_values(&mut self, values: &[Operand]) -> Narrowed {
        let value = match *values {
            [] if self.ir.results.is_empty() => None,
            // The simulators need a value, even where the source gives none.
            [] => Some(Value::ZERO),
            [value] => Some(self.value(value)?),
            _ => return Err(STRUCT_RESULT.into()),
        };

        self.push(Statement::Return(value));
        Ok(())
    }
}

/// Drops the labels that nothing jumps to, and numbers the rest in order.
pub(super) fn remove_unused_labels(function: &mut Function) {
    let mut is_used = vec![false; function.label_count];
    for located in &function.body {
        if let Statement::Goto(label) | Statement::If(_, label) = located.statement {
            is_used[label] = true;
        }
    }
    function.body.retain(|located| match located.statement {
        Statement::Label(label) => is_used[label],
        _ => true,
    });

    let mut new_numbers = vec![0; function.label_count];
    function.label_count = 0;
    for located in &function.body {
        if let Statement::Label(label) = located.statement {
            new_numbers[label] = function.label_count;
            function.label_count += 1;
        }
    }

    for located in &mut function.body {
        if let Statement::Label(label) | Statement::Goto(label) | Statement::If(_, label) =
            &mut located.statement
        {
            *label = new_numbers[*label];
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::course::Format;
    use crate::course::testing::check_example;

    #[test]
    fn example() {
        check_example(Format::Eeyore, file!());
    }
}
