//! Expressions, for their values. Operands are evaluated from left to right.

use glassc_hir::typed::{BinaryOp, ExprId, ExprKind, UnaryOp};

use super::symbols::type_of;
use super::{Modification, Translator};
use crate::course::Source;
use crate::course::typed::program::{Op, Signature, Type, Value};
use crate::course::typed::{Format, Outcome, refuse};

impl Translator<'_, '_> {
    /// A value of the expression's type, which may be [`Type::Void`].
    pub(super) fn value(&mut self, id: ExprId) -> Outcome<Value> {
        let value = self.value_or_truth(id)?;
        Ok(self.widened(value, self.source(self.body[id].node)))
    }

    /// The same, but a comparison stays a [`Type::Truth`], which is what a branch takes.
    pub(super) fn value_or_truth(&mut self, id: ExprId) -> Outcome<Value> {
        let body = self.body;
        let expr = &body[id];
        let source = self.source(expr.node);
        let ty = type_of(&expr.ty, source)?;

        if let Some(constant) = body.constant(id).filter(|_| expr.ty.is_scalar()) {
            return match constant.bits(&expr.ty) as u64 {
                1.. if matches!(ty, Type::Pointer(_)) => refuse("a number as a pointer", source),
                bits => Ok(Value::constant(bits, ty)),
            };
        }

        match expr.kind {
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Deref(_)
            | ExprKind::Index { .. } => {
                let address = self.address(id)?;
                Ok(self.code.load(address, source))
            }
            ExprKind::AddressOf {
                place,
                implicit: true,
            } => self.decayed(place),
            ExprKind::AddressOf { place, .. } => self.address(place),
            ExprKind::Offset {
                pointer,
                index,
                scale,
            } => self.element(pointer, index, scale, source),

            ExprKind::Convert { operand, .. } => {
                let value = self.value(operand)?;
                self.convert(value, ty, source)
            }
            ExprKind::Unary(op, operand) => self.unary(op, operand, source),
            ExprKind::Binary(..) => self.chain(id),
            ExprKind::Logical { .. } => self.logical_value(id),
            ExprKind::Conditional(test, then, otherwise) => {
                self.choice([test, then, otherwise], ty, source)
            }
            ExprKind::Comma(ref operands) => self.last_of(operands),

            ExprKind::Assign { place, value } => {
                let value = self.value(value)?;
                let address = self.address(place)?;
                self.code.store(value.clone(), address, source);
                Ok(value)
            }
            ExprKind::Modify { .. } => self.modify(id),
            ExprKind::OldValue => Ok(self.modification().old_value.clone()),
            ExprKind::Operand => Ok(self.modification().operand.clone()),

            ExprKind::Call {
                callee,
                ref arguments,
            } => self.call(callee, arguments, ty, source),
            ExprKind::Line => Ok(Value::int(
                (self.input.line_of)(self.position, expr.node) as i32
            )),
            _ => refuse(unsupported(&expr.kind), source),
        }
    }

    fn widened(&mut self, value: Value, source: Source) -> Value {
        match value.ty {
            Type::Truth => self.code.compute(Op::Convert(value), Type::Int, source),
            _ => value,
        }
    }

    pub(super) fn convert(&mut self, value: Value, ty: Type, source: Source) -> Outcome<Value> {
        if value.ty == ty || ty == Type::Void {
            return Ok(Value { ty, ..value });
        }
        if matches!(value.ty, Type::Pointer(_)) || matches!(ty, Type::Pointer(_)) {
            return refuse("a conversion of a pointer", source);
        }
        Ok(self.code.compute(Op::Convert(value), ty, source))
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId, source: Source) -> Outcome<Value> {
        let value = self.value(operand)?;
        let zero = Value::constant(0, value.ty.clone());

        match op {
            UnaryOp::Negate if value.ty.is_float() => {
                Ok(self.code.compute(Op::Negate(value), zero.ty, source))
            }
            UnaryOp::Negate => self.binary(BinaryOp::Subtract, zero, value, source),
            UnaryOp::Complement => self.binary(BinaryOp::Xor, value, Value::int(-1), source),
            UnaryOp::Not => self.binary(BinaryOp::Equal, value, zero, source),
        }
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
        source: Source,
    ) -> Outcome<Value> {
        if matches!(left.ty, Type::Pointer(_)) {
            return refuse("a test of a pointer", source);
        }

        let ty = if op.is_comparison() {
            Type::Truth
        } else {
            left.ty.clone()
        };
        Ok(self.code.compute(Op::Binary(op, left, right), ty, source))
    }

    /// `a + b + c` leans to the left, and may be very long. So it is walked with a loop.
    fn chain(&mut self, last: ExprId) -> Outcome<Value> {
        let body = self.body;
        let mut links = Vec::new();
        let mut first = last;
        while let ExprKind::Binary(op, left, right) = body[first].kind
            && body.constant(first).is_none()
        {
            links.push((op, right, self.source(body[first].node)));
            first = left;
        }

        let mut value = self.value(first)?;
        for (op, right, source) in links.into_iter().rev() {
            let left = self.widened(value, source);
            let right = self.value(right)?;
            value = self.binary(op, left, right, source)?;
        }
        Ok(value)
    }

    fn last_of(&mut self, operands: &[ExprId]) -> Outcome<Value> {
        let (&last, others) = operands.split_last().expect("a comma has operands");
        for &operand in others {
            self.value(operand)?;
        }
        self.value(last)
    }

    /// `x += y`, `x++` and the like. The operand comes first, and the place is evaluated once.
    fn modify(&mut self, id: ExprId) -> Outcome<Value> {
        let ExprKind::Modify {
            place,
            operand,
            value,
            yields_old,
        } = self.body[id].kind
        else {
            unreachable!("it is a modification")
        };
        let source = self.source(self.body[id].node);

        let operand = match self.body[place].ty.pointee() {
            Some(_) => self.index(operand)?,
            None => self.value(operand)?,
        };
        let address = self.address(place)?;
        let old_value = self.code.load(address.clone(), source);

        let inner = Modification {
            old_value: old_value.clone(),
            operand,
        };
        let outer = self.modification.replace(inner);
        let new_value = self.value(value)?;
        self.modification = outer;

        self.code.store(new_value.clone(), address, source);
        Ok(if yields_old { old_value } else { new_value })
    }

    pub(super) fn modification(&self) -> &Modification {
        let modification = self.modification.as_ref();
        modification.expect("a placeholder is inside a modification")
    }

    fn call(
        &mut self,
        callee: ExprId,
        written: &[ExprId],
        result: Type,
        source: Source,
    ) -> Outcome<Value> {
        let body = self.body;
        let mut name = self.function_name(callee, source)?;
        let mut written = written;

        // The library of Koopa's course has timers that take no line.
        if self.format == Format::Koopa
            && matches!(name.as_str(), "_sysy_starttime" | "_sysy_stoptime")
        {
            name = name.trim_start_matches("_sysy_").into();
            written = &[];
        }

        let mut arguments = Vec::new();
        for &argument in written {
            arguments.push(self.value(argument)?);
        }

        let declared = body[callee].ty.pointee().and_then(|ty| ty.signature());
        let variadic = declared.filter(|declared| declared.variadic);
        let fixed = variadic.map_or(arguments.len(), |declared| declared.parameters.len());
        let called = Signature {
            parameters: arguments[..fixed]
                .iter()
                .map(|argument| argument.ty.clone())
                .collect(),
            is_variadic: variadic.is_some(),
            result: result.clone(),
        };

        let signature = self.symbols.callee(&name, called, source)?;
        Ok(self.code.compute(
            Op::Call {
                name,
                signature,
                arguments,
            },
            result,
            source,
        ))
    }

    fn function_name(&self, callee: ExprId, source: Source) -> Outcome<smol_str::SmolStr> {
        let body = self.body;
        let named = match body[callee].kind {
            ExprKind::AddressOf { place, .. } => place,
            _ => callee,
        };

        if let ExprKind::Global(symbol) = body[named].kind
            && body[named].ty.signature().is_some()
            && let Some(linked) = body.facts[symbol].linked()
        {
            return match linked.link.starts_with("__builtin_")
                || linked.link.starts_with("__atomic_")
            {
                true => refuse(
                    format!("the built-in function `{}`", body.facts[symbol].name),
                    source,
                ),
                false => Ok(linked.link.clone()),
            };
        }
        refuse("a call through a pointer", source)
    }
}

/// What to call an expression that is not translated.
pub(super) fn unsupported(kind: &ExprKind) -> &'static str {
    match kind {
        ExprKind::Member { .. } => "a struct or a union",
        ExprKind::CompoundLiteral(..) => "a compound literal",
        ExprKind::Block(_) => "a statement expression",
        ExprKind::VariadicArea | ExprKind::NextArgument(_) => "`va_start` or `va_arg`",
        ExprKind::Alloca(_) => "`alloca`",
        ExprKind::Trap => "a trap",
        _ => "this expression",
    }
}
