//! Expressions. Each is translated to the form that suits it, and its user converts that form.
//!
//! A call stays where it is written, even inside another call:
//!
//! ```before
//! int g(int);
//! int f(int a) { return g(g(a)) + 1; }
//! ```
//! ```after
//! function f(a)
//! SEQ(
//!   MOVE(TEMP %RV, BINOP(PLUS, CALL(NAME g, CALL(NAME g, TEMP a)), CONST 1)),
//!   JUMP done)
//! ```

use glassc_hir::Ty;
use glassc_hir::typed::{ExprId, ExprKind, Stmt, UnaryOp};

use super::forms::{Condition, Form};
use super::place::Usage;
use super::{Outcome, Translator, arithmetic, scalar};
use crate::ir::Type;
use crate::tree::Refusal;
use crate::tree::language::{Exp, ExpKind, Stm, StmKind};

impl Translator<'_> {
    pub(super) fn value(&mut self, id: ExprId) -> Outcome<Exp> {
        let form = self.expression(id, Usage::Used)?;
        Ok(form.un_ex(&mut self.frame, self.body[id].node))
    }

    pub(super) fn effect(&mut self, id: ExprId) -> Outcome<Stm> {
        let form = self.expression(id, Usage::Discarded)?;
        Ok(form.un_nx(&mut self.frame, self.body[id].node))
    }

    pub(super) fn condition(&mut self, id: ExprId) -> Outcome<Condition> {
        let form = self.expression(id, Usage::Used)?;
        Ok(form.un_cx(self.body[id].node))
    }

    fn expression(&mut self, id: ExprId, usage: Usage) -> Outcome<Form> {
        let expr = &self.body[id];

        if let Some(constant) = self.body.constant(id).filter(|_| expr.ty.is_scalar()) {
            let ty = scalar(&expr.ty, expr.node)?.ty();
            let bits = constant.bits(&expr.ty) as i64;
            return Ok(Form::Ex(Exp::constant(ty, bits, expr.node)));
        }
        self.nested(1, expr.node, |this| this.operation(id, usage))
    }

    fn operation(&mut self, id: ExprId, usage: Usage) -> Outcome<Form> {
        let body = self.body;
        let expr = &body[id];
        let source = expr.node;
        let refuse = |what| Err(Refusal::new(what, source));

        match expr.kind {
            ExprKind::Deref(operand) | ExprKind::Convert { operand, .. } if expr.ty.is_void() => {
                self.effect(operand).map(Form::Nx)
            }
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::String(_)
            | ExprKind::Deref(_)
            | ExprKind::Index { .. }
            | ExprKind::Member { .. }
            | ExprKind::CompoundLiteral(..) => self.place(id).map(Form::Ex),
            ExprKind::AddressOf { place, .. } => self.address(place).map(Form::Ex),
            ExprKind::Offset { .. } => self.element(id).map(Form::Ex),

            ExprKind::Convert { operand, .. } if expr.ty.is_bool() => {
                self.condition(operand).map(Form::Cx)
            }
            ExprKind::Convert { operand, .. } => {
                let value = self.value(operand)?;
                arithmetic::convert(value, &body[operand].ty, &expr.ty, source).map(Form::Ex)
            }
            ExprKind::Unary(UnaryOp::Not, operand) => self.negation(operand).map(Form::Cx),
            ExprKind::Unary(op, operand) => {
                let value = self.value(operand)?;
                Ok(Form::Ex(arithmetic::unary(op, value, source)))
            }
            ExprKind::Binary(..) => self.chain(id),

            ExprKind::Logical { all, ref operands } => self.short_circuit(all, operands, source),
            ExprKind::Conditional(test, then, otherwise) => self.choice(id, test, then, otherwise),
            ExprKind::Comma(ref operands) => self.comma(id, operands, usage),
            ExprKind::Block(ref block) => self.statement_expression(id, &block.0, block.1, usage),

            ExprKind::Assign { place, value } => self.assignment(id, place, value, usage),
            ExprKind::Modify { .. } => self.modify(id, usage),
            ExprKind::OldValue => Ok(Form::Ex(self.modification().old_value.clone())),
            ExprKind::Operand => Ok(Form::Ex(self.modification().operand.clone())),

            ExprKind::Call {
                callee,
                ref arguments,
            } => self.call(id, callee, arguments),
            ExprKind::Line => {
                let line = (self.input.line_of)(source);
                Ok(Form::Ex(Exp::constant(Type::I32, line.into(), source)))
            }

            ExprKind::Constant | ExprKind::Error => Ok(Form::Nx(Stm::empty(source))),
            ExprKind::VariadicArea | ExprKind::NextArgument(_) => refuse("`va_start` or `va_arg`"),
            ExprKind::Alloca(_) => refuse("`alloca`"),
            ExprKind::Trap => refuse("a trap"),
        }
    }

    fn comma(&mut self, id: ExprId, operands: &[ExprId], usage: Usage) -> Outcome<Form> {
        let mut effects = Vec::new();
        for &operand in operands.iter().take(operands.len().saturating_sub(1)) {
            effects.push(self.effect(operand)?);
        }
        self.after(id, effects, operands.last().copied(), usage)
    }

    fn statement_expression(
        &mut self,
        id: ExprId,
        statements: &[Stmt],
        last: Option<ExprId>,
        usage: Usage,
    ) -> Outcome<Form> {
        let effects = self.statements(statements)?;
        self.after(id, effects, last, usage)
    }

    /// The expression `id`, which has some effects and then the value of `last`.
    fn after(
        &mut self,
        id: ExprId,
        mut effects: Vec<Stm>,
        last: Option<ExprId>,
        usage: Usage,
    ) -> Outcome<Form> {
        let expr = &self.body[id];

        match last {
            Some(last) if usage == Usage::Used && !expr.ty.is_void() => {
                let value = self.value(last)?;
                return Ok(Form::Ex(Exp::eseq(Stm::seq(effects, expr.node), value)));
            }
            Some(last) => effects.push(self.effect(last)?),
            None => {}
        }
        Ok(Form::Nx(Stm::seq(effects, expr.node)))
    }

    fn call(&mut self, id: ExprId, callee: ExprId, arguments: &[ExprId]) -> Outcome<Form> {
        let expr = &self.body[id];
        let signature = self.body[callee].ty.pointee().and_then(Ty::signature);
        let variadic = signature.filter(|signature| signature.variadic);

        let function = self.value(callee)?;
        let link = self.static_link_for(&function);
        let fixed =
            variadic.map(|signature| signature.parameters.len() + usize::from(link.is_some()));

        let mut operands = vec![function];
        operands.extend(link);
        for &argument in arguments {
            operands.push(self.value(argument)?);
        }
        let call = ExpKind::Call { operands, fixed };

        if expr.ty.is_void() {
            let call = Exp::new(call, Type::I32, expr.node);
            return Ok(Form::Nx(Stm::new(StmKind::Exp(call), expr.node)));
        }
        let ty = scalar(&expr.ty, expr.node)?.ty();
        Ok(Form::Ex(Exp::new(call, ty, expr.node)))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tree);
    }
}
