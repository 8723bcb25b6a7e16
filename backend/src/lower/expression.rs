//! Expressions, in three contexts: for their value, for their effect alone, and as a condition that picks a block.

use glassc_hir::typed::{BinaryOp, ExprId, ExprKind, UnaryOp};

use super::abi::Shape;
use super::place::{Location, Place};
use super::{Lowerer, Mode, Value};
use crate::ir::{self, Block, Exit, Op, Operand, Type};

impl Lowerer<'_> {
    /// The checker's value for a constant expression. Plain arithmetic is left for the optimiser to fold in full view.
    fn folded(&self, id: ExprId) -> Option<u128> {
        let expr = &self.body[id];
        let value = self.body.constant(id).filter(|_| expr.ty.is_scalar())?;
        let is_arithmetic = matches!(expr.kind, ExprKind::Binary(op, ..) if !op.is_comparison());
        let is_left = is_arithmetic
            && self.mode == Mode::Plain
            && matches!(Shape::of(&expr.ty), Shape::Scalar(_));
        (!is_left).then(|| value.bits(&expr.ty))
    }

    pub(super) fn value(&mut self, id: ExprId) -> Value {
        // A chain of operators may be too long for recursion, so a loop goes down its left operands and back up.
        let (body, mut spine, mut first) = (self.body, Vec::new(), id);
        let mut value = loop {
            let expr = &body[first];
            match (self.folded(first), &expr.kind) {
                (Some(bits), _) => break self.constant(bits, &expr.ty),
                (
                    _,
                    &(ExprKind::Binary(_, left, _)
                    | ExprKind::Convert { operand: left, .. }
                    | ExprKind::Offset { pointer: left, .. }),
                ) => {
                    spine.push((expr, left));
                    first = left;
                }
                _ => break self.operand(first),
            }
        };
        while let Some((expr, left)) = spine.pop() {
            let right = match expr.kind {
                ExprKind::Binary(_, _, right) | ExprKind::Offset { index: right, .. } => {
                    self.value(right)
                }
                _ => Value::Void,
            };
            self.code.at(expr.node);
            value = match expr.kind {
                ExprKind::Binary(op, ..) => self.arithmetic(op, value, right, &body[left].ty),
                ExprKind::Offset { scale, .. } => {
                    let start = self.code.pointee(value.scalar());
                    let moved = self.indexed(start, right.scalar(), scale);
                    Value::Scalar(self.code.pointer(moved))
                }
                _ => self.convert(value, &body[left].ty, &expr.ty),
            };
            value = self.wrap(value, &expr.ty);
        }
        value
    }

    /// The value of anything but a link of a chain.
    fn operand(&mut self, id: ExprId) -> Value {
        let (expr, word) = (&self.body[id], self.code.word);
        self.code.at(expr.node);
        Value::Scalar(match expr.kind {
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::String(_)
            | ExprKind::Deref(_)
            | ExprKind::Index { .. }
            | ExprKind::Member { .. }
            | ExprKind::CompoundLiteral(..) => {
                let place = self.place(id);
                self.code.at(expr.node);
                return self.read(place);
            }
            ExprKind::AddressOf { place, .. } => {
                let address = self.address_of(place);
                self.code.at(expr.node);
                self.code.pointer(address)
            }
            ExprKind::Unary(op, operand) => {
                let (value, ty) = (self.value(operand), &self.body[operand].ty);
                self.code.at(expr.node);
                match op {
                    UnaryOp::Negate | UnaryOp::Complement if ty.is_wide_integer() => {
                        // `-x` is `0 - x`, and `~x` is `-1 - x`.
                        let from =
                            self.constant(if op == UnaryOp::Negate { 0 } else { u128::MAX }, ty);
                        return self.arithmetic(BinaryOp::Subtract, from, value, ty);
                    }
                    UnaryOp::Negate => {
                        let negated = self.negate(value);
                        return self.wrap(negated, ty);
                    }
                    UnaryOp::Complement => {
                        let bits = value.scalar();
                        let flipped = self.code.unary(
                            ir::UnaryOp::Not,
                            bits,
                            self.code.function.type_of(bits),
                        );
                        return self.wrap(Value::Scalar(flipped), ty);
                    }
                    UnaryOp::Not => {
                        let (test, left, right) = self.against_zero(BinaryOp::Equal, value, ty);
                        self.code.compare(test, left, right)
                    }
                }
            }
            ExprKind::Logical { .. } => {
                let dst = self.code.function.temporary(Type::I32);
                self.either(id, |this, holds| {
                    this.code.push(Op::Copy {
                        dst,
                        src: Operand::int(Type::I32, holds.into()),
                    })
                });
                dst.into()
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let location = match Shape::of(&expr.ty) {
                    Shape::Void => return self.effect(id),
                    Shape::Scalar(ty) => Location::Register(self.code.function.temporary(ty)),
                    Shape::Memory { size, align, .. } => {
                        Location::Memory(self.code.scratch(size, align))
                    }
                };
                let result = Place {
                    location,
                    ty: &expr.ty,
                    volatile: false,
                };
                self.either(condition, |this, holds| {
                    let value = this.value(if holds { then } else { otherwise });
                    this.write(result, value);
                });
                return self.read(result);
            }
            ExprKind::Comma(ref operands) => {
                let Some((&last, others)) = operands.split_last() else {
                    return Value::Void;
                };
                others.iter().for_each(|&operand| _ = self.effect(operand));
                return self.value(last);
            }
            ExprKind::Assign { .. } | ExprKind::Modify { .. } => return self.assignment(id, true),
            ExprKind::OldValue => return self.modifying.0,
            ExprKind::Operand => return self.modifying.1,
            ExprKind::Call {
                callee,
                ref arguments,
            } => return self.call(id, callee, arguments, true),
            ExprKind::Block(ref block) => return self.scope(&block.0, block.1),
            ExprKind::Line => self.code.compute(Type::I32, |dst| Op::Line { dst }).into(),
            ExprKind::VariadicArea => self
                .code
                .compute(word, |dst| Op::VariadicArea { dst })
                .into(),
            ExprKind::NextArgument(list) => {
                let list = self.place(list);
                self.code.at(expr.node);
                return self.next_argument(list, &expr.ty);
            }
            ExprKind::Alloca(size) => {
                let size = self.value(size).scalar();
                self.code.at(expr.node);
                self.code
                    .compute(word, |dst| Op::Alloca {
                        dst,
                        size,
                        below: None,
                    })
                    .into()
            }
            ExprKind::Trap => {
                self.code.end(Exit::Trap);
                return Value::Void;
            }
            ExprKind::Constant | ExprKind::Error => return Value::Void,
            ExprKind::Binary(..) | ExprKind::Convert { .. } | ExprKind::Offset { .. } => {
                return self.value(id);
            }
        })
    }

    /// Evaluates an expression whose value nobody wants, and gives `Void`.
    pub(super) fn effect(&mut self, id: ExprId) -> Value {
        match self.body[id].kind {
            ExprKind::Assign { .. } | ExprKind::Modify { .. } => _ = self.assignment(id, false),
            ExprKind::Call {
                callee,
                ref arguments,
            } => _ = self.call(id, callee, arguments, false),
            ExprKind::Convert { operand, .. } if self.body[id].ty.is_void() => {
                _ = self.effect(operand)
            }
            ExprKind::Comma(ref operands) => operands
                .iter()
                .for_each(|&operand| _ = self.effect(operand)),
            ExprKind::Conditional(condition, then, otherwise) => {
                self.either(condition, |this, holds| {
                    _ = this.effect(if holds { then } else { otherwise })
                });
            }
            _ => _ = self.value(id),
        }
        Value::Void
    }

    fn assignment(&mut self, id: ExprId, is_used: bool) -> Value {
        let (place, new, old) = match self.body[id].kind {
            ExprKind::Assign { place, value } => {
                let value = self.value(value);
                (self.place(place), value, None)
            }
            ExprKind::Modify {
                place: target,
                operand,
                value,
                yields_old,
            } => {
                let (operand, place) = (self.value(operand), self.place(target));
                self.code.at(self.body[target].node);
                let old = if yields_old && is_used {
                    self.snapshot(place)
                } else {
                    self.read(place)
                };
                // A register is stepped in place, as in `i = add i, 1`, whether or not its old value is kept.
                let current = if matches!(place.location, Location::Register(_)) {
                    self.read(place)
                } else {
                    old
                };
                let outer = std::mem::replace(&mut self.modifying, (current, operand));
                let new = self.value(value);
                self.modifying = outer;
                (place, new, yields_old.then_some(old))
            }
            _ => unreachable!("it is an assignment"),
        };
        self.code.at(self.body[id].node);
        let stored = self.write(place, new);
        match (old, place.location) {
            (None, Location::Bits(_, bits, is_signed)) if is_used => {
                Value::Scalar(self.extract(stored.scalar(), 0, bits.width, is_signed))
            }
            _ => old.unwrap_or(stored),
        }
    }

    /// Runs `arm` for the case that the condition holds and for the case that it does not, and joins the two.
    fn either(&mut self, condition: ExprId, mut arm: impl FnMut(&mut Self, bool)) {
        let [then, otherwise, join] = [(); 3].map(|()| self.code.new_block());
        self.branch(condition, then, otherwise);
        for (block, holds) in [(then, true), (otherwise, false)] {
            self.code.resume(block);
            arm(self, holds);
            self.code.jump(join);
        }
        self.code.resume(join);
    }

    /// Ends the block with code that goes to `then` or to `otherwise`.
    pub(super) fn branch(&mut self, id: ExprId, then: Block, otherwise: Block) {
        let (body, expr) = (self.body, &self.body[id]);
        if let Some(value) = body.constant(id) {
            self.code.at(expr.node);
            return self
                .code
                .jump(if value.is_true() { then } else { otherwise });
        }
        let (test, left, right) = match expr.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => return self.branch(operand, otherwise, then),
            ExprKind::Logical { all, ref operands } => {
                let (&last, others) = operands
                    .split_last()
                    .expect("a logical operator has operands");
                for &operand in others {
                    let next = self.code.new_block();
                    self.branch(
                        operand,
                        if all { next } else { then },
                        if all { otherwise } else { next },
                    );
                    self.code.resume(next);
                }
                return self.branch(last, then, otherwise);
            }
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                let (a, b) = (self.value(left), self.value(right));
                self.code.at(expr.node);
                self.comparison(op, a, b, &body[left].ty)
            }
            _ => {
                let value = self.value(id);
                self.code.at(expr.node);
                self.against_zero(BinaryOp::NotEqual, value, &expr.ty)
            }
        };
        self.code.end(Exit::Branch {
            test,
            left,
            right,
            then,
            otherwise,
        });
    }
}
