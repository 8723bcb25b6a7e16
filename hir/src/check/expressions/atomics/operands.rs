//! Checks and converts the arguments of an atomic builtin: its object, its values and its orders.

use super::names::{Builtin, Call};
use crate::atomic::{Operation, Order};
use crate::check::Checker;
use crate::check::expressions::Use;
use crate::typed::ExprId;
use crate::{Code, Extension, Ty, Value};

/// What an atomic builtin works on.
pub(super) struct Object {
    pub(super) pointer: ExprId,
    /// The type of its value, which has no qualifiers.
    pub(super) ty: Ty,
    /// Whether it is declared `_Atomic`.
    is_atomic: bool,
}

impl Checker<'_> {
    /// The size of the largest object that the machine changes atomically by itself.
    pub(super) fn lock_free_bytes(&self) -> u64 {
        if self.code_options.machine.has(Extension::A) {
            self.types.target.word_bytes()
        } else {
            0
        }
    }

    /// The object that the first argument points to. `None` after an error.
    pub(super) fn atomic_object(&mut self, call: Call<'_>, pointer: ExprId) -> Option<Object> {
        let Some(pointee) = self.ty(pointer).pointee().cloned() else {
            return self.refuse_argument(call, pointer, "a pointer");
        };
        if pointee.is_const() && !call.builtin.only_reads() {
            let message = format!("`{}` changes an object that is `const`", call.name);
            self.warn_in_c(Code::AssignToConst, self.node(pointer), message);
        }

        let is_flag = matches!(call.builtin, Builtin::TestAndSet | Builtin::Clear);
        let declared = match is_flag.then_some(1).or(call.bytes) {
            Some(bytes) => self.integer_of_size(bytes, false),
            None => self.completed(&pointee),
        };
        if let Some(wanted) = unmet_need(call.builtin, &declared) {
            return self.refuse_argument(call, pointer, wanted);
        }

        Some(Object {
            pointer,
            ty: declared.unqualified(),
            is_atomic: declared.is_atomic(),
        })
    }

    /// A value that is to be stored in the object.
    pub(super) fn atomic_value(&mut self, object: &Object, value: ExprId) -> ExprId {
        // gcc's builtins mix pointers and integers freely. The macros of `<stdatomic.h>` do not.
        let has_pointer = object.ty.pointee().is_some() || self.ty(value).pointee().is_some();
        if has_pointer && !object.is_atomic {
            self.cast(value, &object.ty, self.node(value))
        } else {
            self.coerce(value, &object.ty, Use::Assignment)
        }
    }

    /// An operand of arithmetic on the object. As in gcc, one for a pointer counts bytes.
    pub(super) fn atomic_operand(&mut self, object: &Object, operand: ExprId) -> ExprId {
        let ty = match object.ty.pointee() {
            Some(_) => self.types.size(),
            None => object.ty.clone(),
        };
        self.cast(operand, &ty, self.node(operand))
    }

    /// An argument that points to a value for the object, as a pointer to the object's type. `None`
    /// after an error.
    pub(super) fn pointer_to_value(
        &mut self,
        call: Call<'_>,
        object: &Object,
        pointer: ExprId,
    ) -> Option<ExprId> {
        let pointee = self.ty(pointer).pointee().map(|ty| self.completed(ty));
        let fits = |ty: &Ty| ty.is_void() || ty.size() == object.ty.size();

        if !pointee.as_ref().is_some_and(fits) {
            let wanted = format!("a pointer to `{}`", object.ty);
            return self.refuse_argument(call, pointer, &wanted);
        }
        Some(self.convert(pointer, &self.types.pointer(&object.ty)))
    }

    /// The order of an operation, or with `None` that of a fence.
    pub(super) fn memory_order(&mut self, order: ExprId, operation: Option<Operation>) -> ExprId {
        let order = self.coerce(order, &self.types.int(), Use::Assignment);
        let Some(Value::Int(number)) = self.body.constant(order) else {
            return order;
        };

        let problem = match (Order::numbered(number), operation) {
            (None, _) => "this is not a memory order",
            (Some(known), Some(Operation::Load)) if !known.suits(Operation::Load) => {
                "a load, or an exchange that fails, cannot release"
            }
            (Some(known), Some(Operation::Store)) if !known.suits(Operation::Store) => {
                "a store cannot acquire"
            }
            _ => return order,
        };

        let node = self.node(order);
        let message = format!("{problem}; `memory_order_seq_cst` is used instead");
        self.warn_in_c(Code::BadOperand, node, message);
        self.integer(
            Order::SequentiallyConsistent as i128,
            self.types.int(),
            node,
        )
    }

    fn refuse_argument<T>(&mut self, call: Call<'_>, argument: ExprId, wanted: &str) -> Option<T> {
        let given = self.written_type(argument);
        let message = format!("`{}` needs {wanted} here, not `{given}`", call.name);
        self.report(Code::ArgumentType, self.node(argument), message);
        None
    }
}

/// What the builtin's first argument must be, if a pointer to `object` will not do.
fn unmet_need(builtin: Builtin, object: &Ty) -> Option<&'static str> {
    let is_integer_or_pointer = object.is_integer() || object.pointee().is_some();

    if builtin.does_arithmetic() {
        let is_suitable = is_integer_or_pointer && !object.is_bool();
        return (!is_suitable).then_some("a pointer to a pointer, or to an integer but `_Bool`,");
    }

    // The macros of `<stdatomic.h>` pass values of any type to the forms that end with `_n`.
    let takes_any_type = match builtin {
        Builtin::ByPointer(_) => true,
        Builtin::ByValue(_) => object.is_atomic(),
        _ => false,
    };
    if takes_any_type {
        let is_suitable = matches!(object.size(), Some(1..)) && !object.is_array();
        (!is_suitable).then_some("a pointer to a number, a pointer, a struct or a union")
    } else {
        (!is_integer_or_pointer).then_some("a pointer to an integer or to a pointer")
    }
}
