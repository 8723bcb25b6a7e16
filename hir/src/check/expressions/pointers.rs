//! Arithmetic and comparisons on pointers (C17 6.5.6, 6.5.8, 6.5.9).
//!
//! C counts in elements and the typed HIR counts in bytes. With `int *p, *q`:
//!
//! ```text
//! p + i       p + (ptrdiff_t)i * 4 bytes
//! p - q       ((ptrdiff_t)p - (ptrdiff_t)q) / 4
//! ```

use crate::check::Checker;
use crate::typed::{BinaryOp, ExprId, ExprKind};
use crate::{Code, NodeId, Ty, Value};

/// A distance of `index * scale` bytes.
pub(super) struct Scaled {
    /// A `ptrdiff_t`.
    pub(super) index: ExprId,
    pub(super) scale: i64,
}

impl Checker<'_> {
    /// `None` if the operator does not take these operands.
    pub(super) fn binary_on_pointers(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        node: NodeId,
    ) -> Option<ExprId> {
        let left_type = self.ty(left);
        let right_type = self.ty(right);

        let is_function = |ty: &Ty| ty.pointee().and_then(Ty::signature).is_some();
        if self.is_sysy() && (is_function(&left_type) || is_function(&right_type)) {
            return None;
        }

        match (op, left_type.pointee(), right_type.pointee()) {
            (BinaryOp::Add | BinaryOp::Subtract, Some(_), None) if right_type.is_integer() => {
                Some(self.offset(op, left, right, node))
            }
            (BinaryOp::Add, None, Some(_)) if left_type.is_integer() => {
                Some(self.offset(op, right, left, node))
            }
            (BinaryOp::Subtract, Some(element), Some(other))
                if element.matches_unqualified(other) =>
            {
                Some(self.pointer_difference(left, right, element, node))
            }
            _ if op.is_comparison() => self.pointer_comparison(op, left, right, node),
            _ => None,
        }
    }

    /// `pointer + index` or `pointer - index`.
    fn offset(&mut self, op: BinaryOp, pointer: ExprId, index: ExprId, node: NodeId) -> ExprId {
        let ty = self.ty(pointer).unqualified();
        let element = self.completed(ty.pointee().unwrap_or(&ty));
        let Some(Scaled { index, scale }) = self.scaled(index, &element, node) else {
            return self.broken(node);
        };

        let scale = if op == BinaryOp::Subtract {
            -scale
        } else {
            scale
        };
        self.add(
            ExprKind::Offset {
                pointer,
                index,
                scale,
            },
            ty,
            node,
        )
    }

    /// The distance that `index` elements cover. `None` after an error.
    pub(super) fn scaled(&mut self, index: ExprId, element: &Ty, node: NodeId) -> Option<Scaled> {
        let difference = self.types.difference();
        let index = self.convert(index, &difference);

        if let Some(size) = element.size() {
            let scale = size as i64;
            return Some(Scaled { index, scale });
        }
        // GNU C gives `void` and functions the size 1.
        if element.is_void() || element.signature().is_some() {
            return Some(Scaled { index, scale: 1 });
        }
        if !element.is_complete() {
            self.report_size_needed(element, node);
            return None;
        }

        // The element has a variable length, so the program multiplies when it runs.
        let size = self.size_of(element, node);
        let size = self.convert(size, &difference);
        let index = self.arithmetic(BinaryOp::Multiply, index, size, node);
        Some(Scaled { index, scale: 1 })
    }

    fn report_size_needed(&mut self, element: &Ty, node: NodeId) {
        let message = format!("this needs the size of `{element}`, which is not known");
        self.report(Code::IncompleteType, node, message);
    }

    /// `left - right`, in elements.
    fn pointer_difference(
        &mut self,
        left: ExprId,
        right: ExprId,
        element: &Ty,
        node: NodeId,
    ) -> ExprId {
        let element = self.completed(element);
        if !element.is_complete() && !element.is_void() {
            self.report_size_needed(&element, node);
            return self.broken(node);
        }

        let ty = self.types.difference();
        let bytes = match (self.static_address(left), self.static_address(right)) {
            // Two addresses in one object lie a constant distance apart.
            (Some(left), Some(right)) if left.base == right.base => {
                self.integer(left.offset.wrapping_sub(right.offset), ty.clone(), node)
            }
            _ => {
                let left = self.convert(left, &ty);
                let right = self.convert(right, &ty);
                self.arithmetic(BinaryOp::Subtract, left, right, node)
            }
        };

        let size = self.size_of(&element, node);
        if matches!(self.body.constant(size), Some(Value::Int(0 | 1))) {
            return bytes;
        }
        let size = self.convert(size, &ty);
        self.arithmetic(BinaryOp::Divide, bytes, size, node)
    }

    /// `None` unless one operand is a pointer, and the other a pointer or an integer.
    fn pointer_comparison(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        node: NodeId,
    ) -> Option<ExprId> {
        let left_type = self.ty(left);
        let right_type = self.ty(right);
        let is_valid = match (left_type.pointee(), right_type.pointee()) {
            (Some(first), Some(second)) => pointees_agree(first, second),
            (Some(_), None) if right_type.is_integer() => self.is_null(right),
            (None, Some(_)) if left_type.is_integer() => self.is_null(left),
            _ => return None,
        };

        if !is_valid {
            let left = self.written_type(left);
            let right = self.written_type(right);
            let message = format!("`{}` compares `{left}` with `{right}`", op.spelling());
            self.warn_in_c(Code::BadOperand, node, message);
            if self.is_sysy() {
                return Some(self.broken(node));
            }
        }

        let pointer = if left_type.pointee().is_some() {
            left_type
        } else {
            right_type
        };
        let left = self.convert(left, &pointer);
        let right = self.convert(right, &pointer);
        Some(self.arithmetic(op, left, right, node))
    }

    /// Whether `expr` is a null pointer constant: `0` or `(void *)0` (C17 6.3.2.3).
    pub(super) fn is_null(&self, expr: ExprId) -> bool {
        if self.body.constant(expr) != Some(Value::Int(0)) {
            return false;
        }

        let ty = &self.body[expr].ty;
        ty.is_integer()
            || ty
                .pointee()
                .is_some_and(|pointee| pointee.matches(&self.types.void))
    }
}

/// Whether pointers to these two types may be mixed without a cast.
pub(super) fn pointees_agree(first: &Ty, second: &Ty) -> bool {
    let are_compatible =
        first.matches_unqualified(second) && first.is_atomic() == second.is_atomic();
    first.is_void() || second.is_void() || are_compatible
}
