//! Simplifications that look through an operand to the instruction that defined it.
//!
//! Constants move outward, and in an address they end up as the access's offset, so `a[i]` and `a[i + 1]` share a base.

use super::{Goal, Values};
use crate::analysis::Expression::{self, AddressOf, Binary, Compare, Unary};
use crate::ir::BinaryOp::{self, *};
use crate::ir::{Address, Base, Callee, Op, Operand, Test, Type, UnaryOp};

/// An `int` index stays this far from wrapping, since no array has all but so few of 2³¹ elements.
const SMALL_INDEX: i64 = 1 << 20;
/// How deep in an index a constant is looked for.
const INDEX_DEPTH: u32 = 6;
/// RISC-V's immediates lie in `-IMMEDIATES..IMMEDIATES`.
const IMMEDIATES: i64 = 2048;

type Condition = (Test, Operand, Operand);

impl Values<'_> {
    pub(super) fn combine(&mut self, expression: Expression, ty: Type) -> Option<Operand> {
        match expression {
            Binary(..) if ty.is_float() => None,
            Binary(Offset, pointer, bytes) => self.offset(pointer, bytes, ty),
            Binary(op, left, Operand::Const(right)) => self.with_constant(op, left, right.bits, ty),
            Binary(op @ (Rem | RemUnsigned), left, right) => {
                let division = if op == Rem { Div } else { DivUnsigned };
                let quotient = self
                    .quotients
                    .contains(&(division, left, right))
                    .then(|| self.apply(division, left, right))?;
                let multiple = self.apply(Mul, quotient, right);
                Some(self.apply(Sub, left, multiple))
            }
            Binary(op, left, right) => match (op, self.definition(left), self.definition(right)) {
                (Add | Sub, _, Some(Unary(UnaryOp::Neg, negated, _))) => {
                    Some(self.apply(if op == Add { Sub } else { Add }, left, negated))
                }
                (Sub, Some(Binary(Offset | Add, start, distance)), _) if start == right => {
                    Some(distance)
                }
                _ => None,
            },
            Unary(op, src, _) => match (op, self.definition(src)?) {
                (UnaryOp::Truncate, Unary(UnaryOp::SignExtend | UnaryOp::ZeroExtend, inner, _)) => {
                    Some(inner)
                }
                (UnaryOp::Neg | UnaryOp::Not | UnaryOp::Reinterpret, Unary(same, inner, _))
                    if same == op =>
                {
                    Some(inner)
                }
                _ => None,
            },
            Compare(test, left, right) => {
                let ((test, left, right), is_negated) =
                    self.simpler_condition((test, left, right))?;
                let test = if is_negated {
                    (!self.function.type_of(left).is_float()).then(|| test.negated())?
                } else {
                    test
                };
                Some(self.make(ty, |dst| Op::Compare {
                    dst,
                    test,
                    left,
                    right,
                }))
            }
            AddressOf(Address {
                base: Base::Reg(pointer),
                offset,
            }) => Some(self.apply_number(Offset, pointer.into(), offset.into())),
            AddressOf(_) | Expression::Load(..) => None,
        }
    }

    /// The operator and the operands of a definition whose right operand is a constant.
    fn with_number(&self, operand: Operand) -> Option<(BinaryOp, Operand, i64)> {
        let Binary(op, left, right) = self.definition(operand)? else {
            return None;
        };
        Some((op, left, right.as_int()?))
    }

    fn with_constant(&mut self, op: BinaryOp, left: Operand, b: i64, ty: Type) -> Option<Operand> {
        let bits = i64::from(ty.bits());
        match op {
            Sub => return Some(self.apply_number(Add, left, b.wrapping_neg())),
            Shl if self.goal == Goal::NormalForm => {
                return Some(self.apply_number(Mul, left, 1 << (b & (bits - 1))));
            }
            _ => {}
        }
        let (_, x, a) = self.with_number(left).filter(|inner| inner.0 == op)?;
        let merged = match op {
            Add => Some(a.wrapping_add(b)).filter(|&sum| self.suits(sum))?,
            Mul => a.wrapping_mul(b),
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            Shl | Shr | ShrUnsigned => {
                Some((a & (bits - 1)) + (b & (bits - 1))).filter(|&sum| sum < bits)?
            }
            Div if a > 0 && b > 0 => a
                .checked_mul(b)
                .filter(|&product| product <= i32::MAX.into())?,
            Rem if a > 0 && b > 0 && a % b == 0 => b,
            _ => return None,
        };
        Some(self.apply_number(op, x, merged))
    }

    fn suits(&self, constant: i64) -> bool {
        self.goal == Goal::NormalForm || (-IMMEDIATES..IMMEDIATES).contains(&constant)
    }

    fn offset(&mut self, pointer: Operand, bytes: Operand, ty: Type) -> Option<Operand> {
        let (base, before) = match (self.definition(pointer), self.with_number(pointer)) {
            (_, Some((Offset, base, before))) => (base, before),
            (Some(AddressOf(address)), _) => {
                if let Some(bytes) = bytes.as_int() {
                    let address = displaced(address, bytes)?;
                    return Some(self.make(ty, |dst| Op::AddressOf { dst, address }));
                } else if address.offset == 0 || self.goal == Goal::Machine {
                    (pointer, 0)
                } else {
                    (
                        self.make(ty, |dst| Op::AddressOf {
                            dst,
                            address: Address::new(address.base),
                        }),
                        address.offset.into(),
                    )
                }
            }
            _ => (pointer, 0),
        };
        if let Some(bytes) = bytes.as_int() {
            let sum = before.wrapping_add(bytes);
            return (before != 0 && self.suits(sum)).then(|| self.apply_number(Offset, base, sum));
        } else if self.goal == Goal::Machine {
            return None;
        }
        let (varying, constant) = self
            .split_index(bytes, INDEX_DEPTH)
            .or((before != 0).then_some((bytes, 0)))?;
        let moved = self.apply(Offset, base, varying);
        Some(self.apply_number(Offset, moved, before.wrapping_add(constant)))
    }

    /// Writes a part of an address as `varying + constant`, if a constant hides in it.
    fn split_index(&mut self, index: Operand, depth: u32) -> Option<(Operand, i64)> {
        let depth = depth.checked_sub(1)?;
        match (self.definition(index)?, self.with_number(index)) {
            (_, Some((Add, varying, constant))) => Some((varying, constant)),
            (_, Some((Mul, inner, factor))) => {
                let (varying, constant) = self.split_index(inner, depth)?;
                Some((
                    self.apply_number(Mul, varying, factor),
                    constant.wrapping_mul(factor),
                ))
            }
            (Binary(op @ (Add | Sub), left, right), _) => {
                let parts = [left, right].map(|part| self.split_index(part, depth));
                let ((left, a), (right, b)) = (
                    parts[0].unwrap_or((left, 0)),
                    parts[1].unwrap_or((right, 0)),
                );
                let constant = if op == Add {
                    a.wrapping_add(b)
                } else {
                    a.wrapping_sub(b)
                };
                parts
                    .iter()
                    .any(Option::is_some)
                    .then(|| (self.apply(op, left, right), constant))
            }
            (Unary(UnaryOp::SignExtend, narrow, ty), _) => {
                let (varying, constant) = self
                    .split_index(narrow, depth)
                    .filter(|it| (-SMALL_INDEX..SMALL_INDEX).contains(&it.1))?;
                Some((self.convert(UnaryOp::SignExtend, varying, ty), constant))
            }
            _ => None,
        }
    }

    /// Moves what is constant in a pointer into the access or the call that uses it.
    pub(super) fn fold_addresses(&mut self, op: &mut Op) {
        op.for_each_address_mut(|address| {
            let Base::Reg(mut pointer) = address.base else {
                return;
            };
            if let Some(AddressOf(object)) = self.definition(pointer.into()) {
                *address = displaced(object, address.offset.into()).unwrap_or(*address);
                return;
            } else if let Some((Offset, Operand::Reg(base), bytes)) =
                self.with_number(pointer.into())
                && let Some(folded) = displaced(
                    Address {
                        base: Base::Reg(base),
                        ..*address
                    },
                    bytes,
                )
                .filter(|it| self.suits(it.offset.into()))
            {
                (*address, pointer) = (folded, base);
            }
            let low =
                (i64::from(address.offset) + IMMEDIATES).rem_euclid(2 * IMMEDIATES) - IMMEDIATES;
            if !self.suits(address.offset.into())
                && let Operand::Reg(base) =
                    self.apply_number(Offset, pointer.into(), i64::from(address.offset) - low)
            {
                *address = Address {
                    base: Base::Reg(base),
                    offset: low as i32,
                };
            }
        });
        if let Op::Call(call) = op
            && let Callee::Indirect(pointer) = call.callee
            && let Some(AddressOf(Address {
                base: Base::Global(global),
                offset: 0,
            })) = self.definition(pointer)
        {
            call.callee = Callee::Direct(global);
        }
    }

    /// A cheaper test, and whether it says the opposite.
    pub(super) fn simpler_condition(
        &mut self,
        (test, left, right): Condition,
    ) -> Option<(Condition, bool)> {
        if let (Operand::Const(_), Operand::Reg(_)) = (left, right) {
            return Some(((test.swapped(), right, left), false));
        }
        let constant = right
            .as_int()
            .filter(|_| matches!(test, Test::Eq | Test::Ne))?;
        match (self.definition(left)?, self.with_number(left)) {
            (Compare(inner, a, b), _) if matches!(constant, 0 | 1) => {
                Some(((inner, a, b), (test == Test::Eq) != (constant == 1)))
            }
            // A remainder by a power of two is the low bits, with the dividend's sign.
            (_, Some((Rem, x, divisor)))
                if divisor > 0 && divisor.count_ones() == 1 && (0..divisor).contains(&constant) =>
            {
                let sign = i64::from(constant != 0) << (self.function.type_of(x).bits() - 1);
                Some((
                    (test, self.apply_number(And, x, sign | (divisor - 1)), right),
                    false,
                ))
            }
            // Zero is the one constant that a branch has for nothing.
            (_, Some((And, _, mask))) if mask == constant && mask.count_ones() == 1 => Some((
                (
                    test.negated(),
                    left,
                    Operand::int(self.function.type_of(left), 0),
                ),
                false,
            )),
            _ => None,
        }
    }
}

fn displaced(address: Address, bytes: i64) -> Option<Address> {
    Some(Address {
        offset: address.offset.checked_add(bytes.try_into().ok()?)?,
        ..address
    })
}
