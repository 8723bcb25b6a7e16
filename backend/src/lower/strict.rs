//! Strict lowering, for the test of [fairness](crate::fairness).
//!
//! It differs from checked lowering in two ways:
//!
//! - A [`Check`] comes before each operation that C may leave undefined.
//! - Operands can be *hoisted*: evaluated first, in a given order, and kept in temporaries. With
//!   `g()` hoisted, `f() - g()` becomes `t1 = g(); t2 = f(); t2 - t1`.
//!
//! The other files call the methods here, which do nothing in code that is not strict.

use glassc_hir::typed::{BinaryOp, Body, Expr, ExprId, ExprKind, LocalId, Stmt, StmtKind, UnaryOp};
use glassc_hir::{Ty, TyKind};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::place::{Location, Place};
use super::{Lowerer, Value};
use crate::ir::{self, Call, Callee, Check, GlobalInfo, Op, Operand, Reg, Type};

/// The code before which operands are hoisted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Anchor {
    Expr(ExprId),
    Initializer(LocalId),
}

/// What is defined, besides what C defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leniency {
    None,
    /// What the contest's own programs rely on: signed integers wrap around, and a function that
    /// is given a row of a matrix may go on into the next row.
    Contest,
}

pub(crate) struct Strict {
    leniency: Leniency,
    /// The operands to hoist at each anchor, in order.
    orders: FxHashMap<Anchor, Vec<ExprId>>,
    /// The values of the hoisted operands that have not been used yet.
    hoisted: FxHashMap<ExprId, Value>,
    /// The arrays that decay and are then taken as plain bytes, as in `memset(m[0], 0, sizeof m)`.
    reinterpreted: FxHashSet<ExprId>,
}

impl Strict {
    pub(crate) fn new(
        body: &Body,
        leniency: Leniency,
        orders: FxHashMap<Anchor, Vec<ExprId>>,
    ) -> Self {
        let element_size = |ty: &Ty| ty.pointee().filter(|to| !to.is_void())?.size();

        let mut reinterpreted = FxHashSet::default();
        for (_, expr) in body.exprs() {
            if let ExprKind::Convert { operand, .. } = expr.kind
                && element_size(&expr.ty) != element_size(&body[operand].ty)
            {
                reinterpreted.insert(operand);
            }
        }

        Self {
            leniency,
            orders,
            hoisted: FxHashMap::default(),
            reinterpreted,
        }
    }
}

/// The order of evaluation.
impl Lowerer<'_> {
    pub(super) fn hoist(&mut self, anchor: Anchor) {
        let order = (self.strict.as_mut()).and_then(|strict| strict.orders.remove(&anchor));

        for operand in order.unwrap_or_default() {
            let value = self.lasting_value(operand);
            if let Some(strict) = &mut self.strict {
                strict.hoisted.insert(operand, value);
            }
        }
    }

    /// Usually a struct is copied only when the call is made. Strict code copies it in its turn.
    pub(super) fn argument_value(&mut self, id: ExprId) -> Value {
        if self.strict.is_some() && !self.body[id].ty.is_scalar() {
            self.lasting_value(id)
        } else {
            self.value(id)
        }
    }

    /// A value that a later assignment does not change.
    fn lasting_value(&mut self, id: ExprId) -> Value {
        let expr = &self.body[id];
        let value = self.value(id);
        self.code.at(expr.node);

        match value {
            Value::Scalar(src) => {
                let dst = self
                    .code
                    .function
                    .temporary(self.code.function.type_of(src));
                self.code.push(Op::Copy { dst, src });
                Value::Scalar(dst.into())
            }
            Value::Memory(_) if expr.ty.is_array() => value,
            Value::Memory(address) => {
                let location = Location::Memory(address);
                self.snapshot(Place::new(location, &expr.ty))
            }
            Value::Void => value,
        }
    }

    /// The value of an operand that has been evaluated already.
    pub(super) fn take_hoisted(&mut self, id: ExprId) -> Option<Value> {
        self.strict.as_mut()?.hoisted.remove(&id)
    }

    /// Whether the operand has been evaluated already.
    pub(super) fn is_hoisted(&self, id: ExprId) -> bool {
        (self.strict.as_ref()).is_some_and(|strict| strict.hoisted.contains_key(&id))
    }
}

/// The checks.
impl Lowerer<'_> {
    /// Whether a constant expression must be computed all the same, so that it is checked.
    pub(super) fn must_check(&self, expr: &Expr) -> bool {
        let may_be_undefined = match expr.kind {
            ExprKind::Binary(op, ..) => !op.is_comparison(),
            ExprKind::Convert { operand, .. } => self.body[operand].ty.is_float(),
            _ => false,
        };
        self.strict.is_some() && may_be_undefined && expr.ty.is_integer()
    }

    /// `ty` is the type of the left operand.
    pub(super) fn check_operation(&mut self, op: BinaryOp, left: Value, right: Value, ty: &Ty) {
        let (Some(strict), Value::Scalar(left), Value::Scalar(right)) = (&self.strict, left, right)
        else {
            return;
        };
        let is_signed = ty.is_integer() && ty.is_signed();
        let may_overflow = is_signed && strict.leniency == Leniency::None;

        if let BinaryOp::ShiftLeft | BinaryOp::ShiftRight = op {
            let width = self.code.function.type_of(left).bits();
            self.check(
                Check::ShiftCount,
                right,
                Operand::int(Type::I32, width.into()),
            );
        }

        let check = match op {
            BinaryOp::Equal | BinaryOp::NotEqual => return,
            _ if ty.pointee().is_some() => Check::SameObject,
            BinaryOp::Add if may_overflow => Check::Sum,
            BinaryOp::Subtract if may_overflow => Check::Difference,
            BinaryOp::Multiply if may_overflow => Check::Product,
            BinaryOp::ShiftLeft if may_overflow => Check::ShiftedOut,
            BinaryOp::Divide | BinaryOp::Remainder if is_signed => Check::Quotient,
            _ => return,
        };
        self.check(check, left, right);
    }

    pub(super) fn check_unary(&mut self, op: UnaryOp, value: Value, ty: &Ty) {
        if let (Some(_), UnaryOp::Negate, Value::Scalar(operand)) = (&self.strict, op, value) {
            let zero = Operand::int(self.code.function.type_of(operand), 0);
            self.check_operation(BinaryOp::Subtract, Value::Scalar(zero), value, ty);
        }
    }

    pub(super) fn check_conversion(&mut self, value: Value, from: &Ty, to: &Ty) {
        let is_truncation = from.is_float() && to.is_integer() && !to.is_bool();
        let (Some(_), true, Value::Scalar(number)) = (&self.strict, is_truncation, value) else {
            return;
        };

        let check = if to.is_signed() {
            Check::FitsSigned
        } else {
            Check::FitsUnsigned
        };
        let bits = 8 * to.size().unwrap_or(0);
        self.check(check, number, Operand::int(Type::I32, bits as i64));
    }

    /// An index into a pointer has no known bound, but it must have been set. `index - index` is
    /// always in bounds, and is unset if the index is.
    pub(super) fn check_index_is_set(&mut self, index: Operand) {
        if self.strict.is_some() && index.as_const().is_none() {
            let index = self.code.binary(ir::BinaryOp::Sub, index, index);
            self.code.push(Op::CheckIndex { index, length: 1 });
        }
    }

    /// The interpreter lets `|` and the shifts hide an unset value, for the sake of bit-fields.
    /// The program's own operators must not.
    pub(super) fn tainted(&mut self, op: BinaryOp, result: Value, operands: [Value; 2]) -> Value {
        let hides = matches!(
            op,
            BinaryOp::Or | BinaryOp::ShiftLeft | BinaryOp::ShiftRight
        );
        let (Some(_), true, Value::Scalar(mut scalar)) = (&self.strict, hides, result) else {
            return result;
        };

        for operand in operands {
            if let Value::Scalar(operand) = operand {
                scalar = self.check_giving(Check::Taint, scalar, operand);
            }
        }
        Value::Scalar(scalar)
    }

    /// If `id` is a row of a matrix that decays, limits its pointer to that row.
    pub(super) fn limited_to_row(&mut self, id: ExprId, pointer: Operand) -> Operand {
        let body = self.body;
        let is_wanted = |strict: &Strict| {
            strict.leniency == Leniency::None && !strict.reinterpreted.contains(&id)
        };

        if self.strict.as_ref().is_some_and(is_wanted)
            && let ExprKind::AddressOf { place, implicit } = body[id].kind
            && let (true, ExprKind::Index { .. }) = (implicit, &body[place].kind)
            && let TyKind::Array(..) = body[place].ty.kind()
            && let Some(size @ 1..) = body[place].ty.size()
        {
            return self.check_giving(Check::Row, pointer, self.code.word_constant(size as i64));
        }
        pointer
    }

    /// A `const` array may be written only while it is initialised.
    pub(super) fn set_writable(&mut self, local: LocalId, is_writable: bool) {
        let ty = &self.body[local].ty;
        if self.strict.is_some() && ty.is_array() && ty.innermost().is_const() {
            let start = self
                .code
                .pointer(self.local_place(local).location.address());
            let flag = Operand::int(Type::I32, is_writable.into());
            self.check(Check::Writable, start, flag);
        }
    }

    /// At the end of a block, its variables lose their values.
    pub(super) fn forget_variables_of(&mut self, statements: &[Stmt]) {
        if self.strict.is_none() {
            return;
        }

        for statement in statements {
            if let StmtKind::Let(local, _) = statement.kind
                && let Location::Memory(_) = self.home(local)
            {
                self.forget(local);
            }
        }
    }

    fn check(&mut self, check: Check, left: Operand, right: Operand) {
        self.call_check(check, [left, right], None);
    }

    fn check_giving(&mut self, check: Check, left: Operand, right: Operand) -> Operand {
        let result = self
            .code
            .function
            .temporary(self.code.function.type_of(left));
        self.call_check(check, [left, right], Some(result));
        result.into()
    }

    fn call_check(&mut self, check: Check, operands: [Operand; 2], result: Option<Reg>) {
        let global = self.code.global(GlobalInfo {
            name: check.name().into(),
            is_defined: false,
            is_read_only: false,
            bytes: None,
        });

        self.code.push(Op::Call(Box::new(Call {
            callee: Callee::Direct(global),
            arguments: operands.into(),
            fixed: None,
            results: SmallVec::from_iter(result),
        })));
    }
}
