//! `__builtin_object_size(pointer, kind)`: how many bytes lie between a pointer and the end of its
//! object.
//!
//! ```c
//! struct { char name[8]; int id; } user;
//! __builtin_object_size(&user.name[2], 0)     // 10, to the end of `user`
//! __builtin_object_size(&user.name[2], 1)     // 6, to the end of `name`
//! ```
//!
//! The size is known only if the expression itself names the object, as in gcc at `-O0`. Otherwise
//! it is the safe bound: `(size_t)-1` for the kinds 0 and 1, and 0 for the kinds 2 and 3.

use crate::check::Checker;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, NodeId, Value};

/// The bit of `kind` that asks for the end of the innermost member.
const WITHIN_MEMBER: i128 = 1;
/// The bit of `kind` that asks for a lower bound, and not an upper one.
const AT_LEAST: i128 = 2;

impl Checker<'_> {
    /// The pointer is not evaluated.
    pub(super) fn object_size(&mut self, pointer: ExprId, kind: ExprId, node: NodeId) -> ExprId {
        let Some(Value::Int(kind @ 0..=3)) = self.body.constant(kind) else {
            let message = "the kind of size must be a constant from 0 to 3";
            return self.reject(Code::NotConstant, self.node(kind), message);
        };

        let unknown = if kind & AT_LEAST == 0 { -1 } else { 0 };
        let size = self.bytes_left(pointer, kind & WITHIN_MEMBER != 0);
        self.integer(size.unwrap_or(unknown), self.types.size(), node)
    }

    /// Walks from the pointer down to its object, and adds up the offsets on the way.
    fn bytes_left(&self, mut pointer: ExprId, within_member: bool) -> Option<i128> {
        let mut offset = 0i128;

        loop {
            let (base, distance) = match self.body[pointer].kind {
                ExprKind::Convert { operand, .. } => (operand, 0),
                ExprKind::Offset {
                    pointer,
                    index,
                    scale,
                } => (pointer, self.distance(index, scale)?),
                ExprKind::AddressOf { place, .. } => {
                    let (place, start) = self.enclosing_object(place, within_member)?;
                    offset += start;

                    match self.body[place].kind {
                        ExprKind::Index {
                            pointer,
                            index,
                            scale,
                        } => (pointer, self.distance(index, scale)?),
                        ExprKind::Deref(pointer) => (pointer, 0),
                        _ => return self.bytes_after(place, offset),
                    }
                }
                _ => return None,
            };
            pointer = base;
            offset = offset.checked_add(distance)?;
        }
    }

    /// The place that holds `place` and is no member, and the offset in it. With `within_member`, a
    /// member is an object of its own.
    fn enclosing_object(&self, mut place: ExprId, within_member: bool) -> Option<(ExprId, i128)> {
        let mut offset = 0;

        while let ExprKind::Member { base, .. } = self.body[place].kind {
            if within_member && !self.is_trailing_array(place) {
                break;
            }
            offset += i128::from(self.field(place)?.offset);
            place = base;
        }
        Some((place, offset))
    }

    /// The array at the end of a struct is often longer than it says.
    fn is_trailing_array(&self, member: ExprId) -> bool {
        let ExprKind::Member { base, field } = self.body[member].kind else {
            return false;
        };
        let record = self.body[base].ty.definition();

        self.body[member].ty.is_array()
            && record
                .is_some_and(|record| record.is_union || record.fields.len() == field as usize + 1)
    }

    fn bytes_after(&self, object: ExprId, offset: i128) -> Option<i128> {
        let ty = &self.body[object].ty;
        let last_field = ty.definition().and_then(|record| record.fields.last());
        let is_flexible = last_field.is_some_and(|field| field.ty.size().is_none());

        let size = i128::from(ty.size().filter(|_| !is_flexible)?);
        Some(if offset < 0 {
            0
        } else {
            (size - offset).max(0)
        })
    }

    fn distance(&self, index: ExprId, scale: i64) -> Option<i128> {
        self.body
            .constant(index)?
            .as_int()?
            .checked_mul(scale.into())
    }
}
