//! Address constants (C17 6.6): a symbol or a string, plus an offset.
//!
//! The linker gives the address, so `&table[2]` can go into a static object but has no value here.
//! Some facts hold wherever `table` lies, and those do have a value: `&table[2] != 0`,
//! `&table[2] > table`, `(long)&table[2] - (long)table`.
//!
//! An address is found by walking from the expression down to its base, and adding up the offsets
//! on the way. With `int table[4]`:
//!
//! ```text
//! &table[2] + 1   →   &table[2]   →   table[2]   →   &table[0]   →   table
//!               + 4             + 0            + 8             + 0            = table + 12
//! ```

use crate::check::Checker;
use crate::linking::has_weak_pragma;
use crate::typed::{AddressBase, BinaryOp, ExprId, ExprKind};
use crate::{Value, link_attributes};

pub(crate) struct StaticAddress {
    /// `None` for a plain number.
    pub(crate) base: Option<AddressBase>,
    pub(crate) offset: i64,
}

/// An address on the way from an address constant to its base.
#[derive(Clone, Copy)]
enum Address {
    /// Where this place lies.
    Of(ExprId),
    /// What this expression gives.
    GivenBy(ExprId),
}

/// An address that lies `distance` bytes after a simpler one.
struct Step {
    from: Address,
    distance: i64,
}

impl Checker<'_> {
    /// The value of an address constant. It may have been cast to an integer as wide as a pointer.
    pub(crate) fn static_address(&self, expr: ExprId) -> Option<StaticAddress> {
        let mut address = Address::GivenBy(expr);
        let mut offset = 0i64;

        loop {
            if let Some(mut known) = self.known_address(address) {
                known.offset = known.offset.wrapping_add(offset);
                return Some(known);
            }

            let step = match address {
                Address::Of(place) => self.step_into_place(place)?,
                Address::GivenBy(value) => self.step_into_value(value)?,
            };
            address = step.from;
            offset = offset.wrapping_add(step.distance);
        }
    }

    /// The value of `address`, if the walk ends there.
    fn known_address(&self, address: Address) -> Option<StaticAddress> {
        match address {
            Address::GivenBy(value) if !self.can_hold_address(value) => None,
            Address::GivenBy(value) => match self.constant_offset(value) {
                Some(offset) => Some(StaticAddress { base: None, offset }),
                None => self.stored_address(value),
            },
            Address::Of(place) => {
                let base = match &self.body[place].kind {
                    // A thread-local variable has another address in each thread.
                    ExprKind::Global(id) if !self.symbol(*id).is_thread_local() => {
                        AddressBase::Symbol(self.symbol(*id).linked()?.link.clone())
                    }
                    ExprKind::String(bytes) => AddressBase::String(bytes.clone()),
                    _ => return None,
                };
                Some(StaticAddress {
                    base: Some(base),
                    offset: 0,
                })
            }
        }
    }

    fn step_into_place(&self, place: ExprId) -> Option<Step> {
        Some(match self.body[place].kind {
            ExprKind::Member { base, .. } => Step {
                from: Address::Of(base),
                distance: self.field(place)?.offset as i64,
            },
            ExprKind::Deref(pointer) => Step::after(pointer, 0),
            ExprKind::Index {
                pointer,
                index,
                scale,
            } => Step::after(pointer, self.constant_offset(index)?.wrapping_mul(scale)),
            _ => return None,
        })
    }

    fn step_into_value(&self, value: ExprId) -> Option<Step> {
        if !self.can_hold_address(value) {
            return None;
        }

        Some(match self.body[value].kind {
            ExprKind::AddressOf { place, .. } => Step {
                from: Address::Of(place),
                distance: 0,
            },
            ExprKind::Convert { operand, .. } => Step::after(operand, 0),
            ExprKind::Offset {
                pointer,
                index,
                scale,
            } => Step::after(pointer, self.constant_offset(index)?.wrapping_mul(scale)),
            ExprKind::Binary(BinaryOp::Add, left, right) => match self.constant_offset(right) {
                Some(distance) => Step::after(left, distance),
                None => Step::after(right, self.constant_offset(left)?),
            },
            ExprKind::Binary(BinaryOp::Subtract, left, right) => {
                Step::after(left, self.constant_offset(right)?.wrapping_neg())
            }
            ExprKind::Conditional(test, then, otherwise) => {
                let chosen = if self.truth(test)? { then } else { otherwise };
                Step::after(chosen, 0)
            }
            _ => return None,
        })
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

    /// Whether a scalar is true, if that is known before the program runs.
    pub(crate) fn truth(&self, expr: ExprId) -> Option<bool> {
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
                file.link(link)
                    .is_some_and(|declared| declared.attributes.is_weak)
                    || *has_weak_pragma(self.db, unit, link.clone())
            }
            None => {
                self.note_asked(link);
                link_attributes(self.db, unit, link).is_weak
                    || self.body.weak_references.contains(link)
            }
        }
    }

    /// The value of a comparison or a difference of two address constants. It has one only in the
    /// initialiser of a static object.
    pub(crate) fn relate_addresses(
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

impl Step {
    /// `distance` bytes after the address that `pointer` gives.
    fn after(pointer: ExprId, distance: i64) -> Self {
        Self {
            from: Address::GivenBy(pointer),
            distance,
        }
    }
}
