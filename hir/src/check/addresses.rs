//! Address constants (C17 6.6): a symbol or a string, plus an offset.
//!
//! The linker gives the address, so `&table[2]` can go into a static object but has no value here. What follows from
//! it wherever it lies does have one: `&table[2] != 0`, `&table[2] > table`, `(long)&table[2] - (long)table`.

use super::Checker;
use crate::linking::has_weak_pragma;
use crate::typed::{AddressBase, BinaryOp, ExprId, ExprKind};
use crate::{Value, link_attributes};

pub(super) struct StaticAddress {
    /// `None` for a plain number.
    pub(super) base: Option<AddressBase>,
    pub(super) offset: i64,
}

/// An expression on the way from an address constant to its base.
#[derive(Clone, Copy)]
enum Link {
    /// Where the expression lies.
    Place(ExprId),
    /// What the expression gives.
    Value(ExprId),
}

impl Checker<'_> {
    /// The value of an address constant, which may have been cast to an integer as wide as a pointer.
    pub(super) fn static_address(&self, expr: ExprId) -> Option<StaticAddress> {
        let mut link = Link::Value(expr);
        let mut offset = 0i64;
        loop {
            if let Some(mut address) = self.known_address(link) {
                address.offset = address.offset.wrapping_add(offset);
                return Some(address);
            }

            let (inner, distance) = match link {
                Link::Place(place) => self.inside_place(place)?,
                Link::Value(value) => self.inside_value(value)?,
            };
            link = inner;
            offset = offset.wrapping_add(distance);
        }
    }

    fn can_hold_address(&self, expr: ExprId) -> bool {
        let ty = &self.body[expr].ty;
        ty.is_scalar()
            && !ty.is_float()
            && ty.bit_width().is_none()
            && ty.size() == Some(self.types.target.word_bytes())
    }

    fn constant_offset(&self, expr: ExprId) -> Option<i64> {
        Some(self.body.constant(expr)?.as_int()? as i64)
    }

    /// The address, if `link` is the last one.
    fn known_address(&self, link: Link) -> Option<StaticAddress> {
        let base = match link {
            Link::Value(value) if !self.can_hold_address(value) => return None,
            Link::Value(value) => {
                let number = self.constant_offset(value);
                let number = number.map(|offset| StaticAddress { base: None, offset });
                return number.or_else(|| self.stored_address(value));
            }
            Link::Place(place) => match &self.body[place].kind {
                ExprKind::Global(id) => {
                    AddressBase::Symbol(self.symbol(*id).linked()?.link.clone())
                }
                ExprKind::String(bytes) => AddressBase::String(bytes.clone()),
                _ => return None,
            },
        };

        let base = Some(base);
        Some(StaticAddress { base, offset: 0 })
    }

    /// What the address of `place` counts from, and how far it lies from that.
    fn inside_place(&self, place: ExprId) -> Option<(Link, i64)> {
        Some(match self.body[place].kind {
            ExprKind::Member { base, .. } => (Link::Place(base), self.field(place)?.offset as i64),
            ExprKind::Deref(pointer) => (Link::Value(pointer), 0),
            ExprKind::Index {
                pointer,
                index,
                scale,
            } => (
                Link::Value(pointer),
                self.constant_offset(index)?.wrapping_mul(scale),
            ),
            _ => return None,
        })
    }

    /// What the address that `value` gives counts from, and how far it lies from that.
    fn inside_value(&self, value: ExprId) -> Option<(Link, i64)> {
        if !self.can_hold_address(value) {
            return None;
        }

        let (inner, distance) = match self.body[value].kind {
            ExprKind::AddressOf { place, .. } => return Some((Link::Place(place), 0)),
            ExprKind::Convert { operand, .. } => (operand, 0),
            ExprKind::Offset {
                pointer,
                index,
                scale,
            } => (pointer, self.constant_offset(index)?.wrapping_mul(scale)),
            ExprKind::Binary(BinaryOp::Add, left, right) => match self.constant_offset(right) {
                Some(distance) => (left, distance),
                None => (right, self.constant_offset(left)?),
            },
            ExprKind::Binary(BinaryOp::Subtract, left, right) => {
                (left, self.constant_offset(right)?.wrapping_neg())
            }
            ExprKind::Conditional(test, then, otherwise) => {
                (if self.truth(test)? { then } else { otherwise }, 0)
            }
            _ => return None,
        };
        Some((Link::Value(inner), distance))
    }

    /// Whether a scalar is true, if that is known before the program runs.
    pub(super) fn truth(&self, expr: ExprId) -> Option<bool> {
        if let Some(value) = self.body.constant(expr) {
            return Some(value.is_true());
        }
        if !self.in_static_initializer {
            return None;
        }

        let address = self.static_address(expr)?;
        (!self.is_weak(&address)).then_some(address.base.is_some() || address.offset != 0)
    }

    /// A weak symbol that nothing defines lies at zero.
    fn is_weak(&self, address: &StaticAddress) -> bool {
        let Some(AddressBase::Symbol(link)) = &address.base else {
            return false;
        };

        let unit = self.item.unit(self.db);
        match &self.file {
            Some(file) => {
                file.links
                    .get(link)
                    .is_some_and(|declared| declared.attributes.is_weak)
                    || *has_weak_pragma(self.db, unit, link.clone())
            }
            None => {
                link_attributes(self.db, unit, link).is_weak
                    || self.body.weak_references.contains(link)
            }
        }
    }

    /// A comparison or the difference of two address constants, in the initialiser of a static object.
    pub(super) fn relate_addresses(
        &self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    ) -> Option<Value> {
        let is_difference = op == BinaryOp::Subtract && self.body.constant(right).is_none();
        if !self.in_static_initializer || !(op.is_comparison() || is_difference) {
            return None;
        }

        let first = self.static_address(left)?;
        let second = self.static_address(right)?;
        if first.base == second.base {
            // An offset from a symbol has a sign, whatever the operands' type.
            let ty = if op.is_comparison() && first.base.is_some() {
                self.types.difference()
            } else {
                self.ty(left)
            };
            let [a, b] = [first, second].map(|address| Value::wrapped(address.offset.into(), &ty));
            return Value::binary(op, a, b, &ty);
        }

        // Two objects lie apart, and none lies at zero.
        let is_in_doubt = |address: &StaticAddress| {
            self.is_weak(address) || (address.base.is_none() && address.offset != 0)
        };
        if is_in_doubt(&first) || is_in_doubt(&second) {
            return None;
        }
        match op {
            BinaryOp::Equal => Some(Value::Int(0)),
            BinaryOp::NotEqual => Some(Value::Int(1)),
            _ => None,
        }
    }
}
