//! Conditions as jumping code (the Dragon book, section 6.6). Where the value of `&&`, `||` or `?:`
//! is needed, each path stores it in a variable.

use glassc_hir::typed::{BinaryOp, ExprId, ExprKind, UnaryOp};

use super::Translator;
use crate::course::Source;
use crate::course::typed::Outcome;
use crate::course::typed::program::{Exit, Type, Value};

impl Translator<'_, '_> {
    /// Ends the block with a jump to `then` if the expression is not zero, and else to `otherwise`.
    pub(super) fn condition(&mut self, id: ExprId, then: usize, otherwise: usize) -> Outcome<()> {
        let body = self.body;
        let source = self.source(body[id].node);

        if let Some(constant) = body.constant(id) {
            let target = if constant.is_true() { then } else { otherwise };
            self.code.end(Exit::Jump(target), source);
            return Ok(());
        }

        match body[id].kind {
            ExprKind::Unary(UnaryOp::Not, operand) => self.condition(operand, otherwise, then),
            ExprKind::Logical { all, ref operands } => {
                self.short_circuit(all, operands, then, otherwise)
            }
            _ => {
                let mut test = self.value_or_truth(id)?;
                if test.ty != Type::Truth {
                    let zero = Value::constant(0, test.ty.clone());
                    test = self.binary(BinaryOp::NotEqual, test, zero, source)?;
                }
                self.code.branch(test, then, otherwise, source);
                Ok(())
            }
        }
    }

    /// `&&` if `all`, and else `||`.
    fn short_circuit(
        &mut self,
        all: bool,
        operands: &[ExprId],
        then: usize,
        otherwise: usize,
    ) -> Outcome<()> {
        for pair in operands.windows(2) {
            let source = self.source(self.body[pair[1]].node);
            let [next] = self
                .code
                .new_blocks([if all { "and" } else { "or" }], source);

            if all {
                self.condition(pair[0], next, otherwise)?;
            } else {
                self.condition(pair[0], then, next)?;
            }
            self.code.start(next);
        }

        let &last = operands.last().expect("it has operands");
        self.condition(last, then, otherwise)
    }

    /// The 1 or 0 of `&&` or `||`.
    pub(super) fn logical_value(&mut self, id: ExprId) -> Outcome<Value> {
        let source = self.source(self.body[id].node);
        let result = self.code.new_variable("result", Type::Int, source);
        let [holds, end] = self.code.new_blocks(["true", "end"], source);

        self.code.store(Value::int(0), result.clone(), source);
        self.condition(id, holds, end)?;
        self.code.start(holds);
        self.code.store(Value::int(1), result.clone(), source);
        self.code.start(end);
        Ok(self.code.load(result, source))
    }

    /// `test ? then : otherwise`.
    pub(super) fn choice(
        &mut self,
        [test, first, second]: [ExprId; 3],
        ty: Type,
        source: Source,
    ) -> Outcome<Value> {
        let result = (ty != Type::Void).then(|| self.code.new_variable("result", ty, source));
        let [then, otherwise, end] = self.code.new_blocks(["then", "else", "end"], source);

        self.condition(test, then, otherwise)?;
        for (block, arm) in [(then, first), (otherwise, second)] {
            self.code.start(block);
            let value = self.value(arm)?;
            if let Some(result) = &result {
                self.code.store(value, result.clone(), source);
            }
            self.code.end(Exit::Jump(end), source);
        }

        self.code.start(end);
        Ok(match result {
            Some(result) => self.code.load(result, source),
            None => Value::constant(0, Type::Void),
        })
    }
}
