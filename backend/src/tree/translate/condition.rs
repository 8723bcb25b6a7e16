//! `!`, `&&`, `||` and `?:`. The first three compute no value: they only choose labels.
//!
//! ```before
//! void g(void);
//! void f(int a, int b) { if (a > 0 && !b) g(); }
//! ```
//! ```after
//! function f(a, b)
//! SEQ(
//!   SEQ(
//!     CJUMP(GT, TEMP a, CONST 0, L3, L1),
//!     LABEL L3,
//!     CJUMP(NE, TEMP b, CONST 0, L1, L2)),
//!   LABEL L2,
//!   EXP(CALL(NAME g)),
//!   LABEL L1)
//! ```

use glassc_hir::NodeId;
use glassc_hir::typed::ExprId;

use super::forms::{Condition, Form};
use super::{Outcome, Translator, scalar};
use crate::tree::language::{Exp, Stm};

impl Translator<'_> {
    pub(super) fn negation(&mut self, operand: ExprId) -> Outcome<Condition> {
        let condition = self.condition(operand)?;
        Ok(Box::new(|if_true, if_false| condition(if_false, if_true)))
    }

    /// `&&` if `all`, else `||`.
    pub(super) fn short_circuit(
        &mut self,
        all: bool,
        operands: &[ExprId],
        source: NodeId,
    ) -> Outcome<Form> {
        let (&last, others) = operands.split_last().expect("an operator has operands");
        let mut steps = Vec::new();
        for &operand in others {
            steps.push((self.condition(operand)?, self.frame.new_label()));
        }
        let last = self.condition(last)?;

        Ok(Form::Cx(Box::new(move |if_true, if_false| {
            let mut statements = Vec::new();
            for (condition, next) in steps {
                statements.push(if all {
                    condition(next, if_false)
                } else {
                    condition(if_true, next)
                });
                statements.push(Stm::label(next, source));
            }
            statements.push(last(if_true, if_false));
            Stm::seq(statements, source)
        })))
    }

    /// `test ? then : otherwise`. Both arms move their value to one temporary.
    pub(super) fn choice(
        &mut self,
        id: ExprId,
        test: ExprId,
        then: ExprId,
        otherwise: ExprId,
    ) -> Outcome<Form> {
        let expr = &self.body[id];
        let source = expr.node;
        let mut result = None;
        if !expr.ty.is_void() {
            result = Some(self.frame.fresh(scalar(&expr.ty, source)?.ty(), source));
        }

        let if_true = self.frame.new_label();
        let if_false = self.frame.new_label();
        let join = self.frame.new_label();
        let statements = vec![
            self.condition(test)?(if_true, if_false),
            Stm::label(if_true, source),
            self.arm(then, result.as_ref())?,
            Stm::jump(join, source),
            Stm::label(if_false, source),
            self.arm(otherwise, result.as_ref())?,
            Stm::label(join, source),
        ];

        let choice = Stm::seq(statements, source);
        Ok(match result {
            Some(result) => Form::Ex(Exp::eseq(choice, result)),
            None => Form::Nx(choice),
        })
    }

    fn arm(&mut self, id: ExprId, result: Option<&Exp>) -> Outcome<Stm> {
        let Some(result) = result else {
            return self.effect(id);
        };
        let value = self.value(id)?;
        Ok(Stm::assign(result.clone(), value, self.body[id].node))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tree);
    }
}
