//! The caller's side of a call. Arguments and results are taken apart as `abi` says.
//!
//! A large struct is copied, and the callee gets the address of the copy:
//!
//! ```before
//! struct Big { long a, b, c; };
//! int take(struct Big, int);
//! int give(struct Big *big) { return take(*big, 7); }
//! ```
//! ```after
//! function give(big: i64) -> i32 {
//!   slot slot0, 24 align 8
//! B0:
//!   %1: i64 = load [big]
//!   store [slot0], %1
//!   %2: i64 = load [big + 8]
//!   store [slot0 + 8], %2
//!   %3: i64 = load [big + 16]
//!   store [slot0 + 16], %3
//!   %4: i64 = address [slot0]
//!   %5 = call @take(%4, 7)
//!   return %5
//! }
//! ```

use glassc_hir::Ty;
use glassc_hir::typed::ExprId;
use smallvec::SmallVec;

use super::abi::{ArgumentKind, Convention, Passing, Piece, Shape};
use super::builder::Volatile;
use super::expression::Usage;
use super::{Lowerer, Value};
use crate::ir::{Access, Address, Base, Call, Callee, Exit, GlobalInfo, Op, Operand, Reg};

/// An argument that has been evaluated.
#[derive(Clone, Copy)]
pub(super) struct Argument<'a> {
    value: Value,
    shape: Shape<'a>,
}

impl<'a> Argument<'a> {
    pub(super) fn new(value: Value, shape: Shape<'a>) -> Self {
        Self { value, shape }
    }
}

impl Lowerer<'_> {
    pub(super) fn call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        arguments: &[ExprId],
        usage: Usage,
    ) -> Value {
        if let Some(value) = self.atomic_call(id, callee, arguments) {
            return value;
        }

        let body = self.body;
        let mut fixed = match body[callee].ty.pointee().and_then(Ty::signature) {
            Some(signature) if signature.variadic => Some(signature.parameters.len()),
            _ => None,
        };

        let address = self.pointer_address(callee);
        let callee = match address.base {
            Base::Global(global) if address.offset == 0 => Callee::Direct(global),
            _ => Callee::Indirect(self.code.pointer(address)),
        };

        let mut evaluated = Vec::with_capacity(arguments.len());
        for &argument in arguments {
            let value = self.argument_value(argument);
            evaluated.push(Argument::new(value, Shape::of(&body[argument].ty)));
        }

        self.code.at(body[id].node);
        if let Some(link) = self.static_link_for(callee) {
            let shape = Shape::Scalar(self.code.word);
            evaluated.insert(0, Argument::new(Value::Scalar(link), shape));
            fixed = fixed.map(|count| count + 1);
        }

        let value = self.invoke(callee, &evaluated, fixed, Shape::of(&body[id].ty), usage);
        if matches!(callee, Callee::Direct(global) if self.never_return.contains(&global)) {
            self.code.end(Exit::Unreachable);
        }
        value
    }

    /// Calls a routine of libgcc.
    pub(super) fn call_runtime(
        &mut self,
        name: &str,
        arguments: &[Argument<'_>],
        result: Shape<'_>,
    ) -> Value {
        let routine = self.code.global(GlobalInfo {
            name: name.into(),
            is_defined: false,
            is_read_only: false,
            bytes: None,
        });
        self.invoke(
            Callee::Direct(routine),
            arguments,
            None,
            result,
            Usage::Used,
        )
    }

    /// If the callee is variadic, `fixed` is the number of its named parameters.
    fn invoke(
        &mut self,
        callee: Callee,
        arguments: &[Argument<'_>],
        fixed: Option<usize>,
        result: Shape<'_>,
        usage: Usage,
    ) -> Value {
        let mut convention = Convention::new(&self.options.machine);
        let mut call = Box::new(Call {
            callee,
            arguments: Vec::new(),
            fixed: None,
            results: SmallVec::new(),
        });

        let returned = convention.result(result);
        let mut value = Value::Void;
        if let Shape::Memory { size, align, .. } = result {
            value = Value::Memory(self.code.aligned_scratch(size, align));
            if let Passing::Reference { .. } = returned {
                call.arguments.push(self.code.pointer(value.address()));
            }
        }

        let named_count = fixed.unwrap_or(arguments.len()).min(arguments.len());
        let (named, variadic) = arguments.split_at(named_count);
        for &argument in named {
            let passing = convention.argument(argument.shape, ArgumentKind::Named);
            self.pass(argument, passing, &mut call.arguments);
        }
        if fixed.is_some() {
            call.fixed = Some(call.arguments.len());
        }
        for &argument in variadic {
            let passing = convention.argument(argument.shape, ArgumentKind::Variadic);
            self.pass(argument, passing, &mut call.arguments);
        }

        match (returned, usage) {
            (Passing::Scalar(ty), Usage::Used) => {
                let result = self.code.compute(ty, |dst| {
                    call.results.push(dst);
                    Op::Call(call)
                });
                value = Value::Scalar(result.into());
            }
            (Passing::Pieces { pieces, .. }, Usage::Used) if !pieces.is_empty() => {
                self.call_for_pieces(call, &pieces, value.address())
            }
            _ => self.code.push(Op::Call(call)),
        }
        value
    }

    /// Makes the call, and puts the pieces of its result together in `object`.
    fn call_for_pieces(&mut self, mut call: Box<Call>, pieces: &[Piece], object: Address) {
        for piece in pieces {
            call.results.push(self.code.function.temporary(piece.ty));
        }
        let results = call.results.clone();
        self.code.push(Op::Call(call));

        for (piece, reg) in pieces.iter().zip(results) {
            self.store_piece(object, piece, reg);
        }
    }

    /// Adds the scalars that carry `argument` to `operands`.
    fn pass(&mut self, argument: Argument<'_>, passing: Passing, operands: &mut Vec<Operand>) {
        let Argument { value, shape } = argument;

        match passing {
            Passing::Scalar(_) => operands.push(value.scalar()),
            Passing::Pieces { pieces, padding } => {
                for _ in 0..padding {
                    operands.push(self.code.word_constant(0));
                }
                for piece in &pieces {
                    operands.push(self.load_piece(value.address(), piece));
                }
            }
            Passing::Reference { size, align } => {
                let copy = self.code.aligned_scratch(size, align);
                self.copy_object(copy, value.address(), shape, Volatile::No);
                operands.push(self.code.pointer(copy));
            }
        }
    }

    pub(super) fn load_piece(&mut self, object: Address, piece: &Piece) -> Operand {
        let address = self.code.displaced(object, piece.offset as i64);
        if piece.ty.is_float() {
            let align = self.usable_align(piece.align, 0);
            self.load_aligned_to(address, Access::Whole(piece.ty), align, Volatile::No)
        } else {
            self.load_bytes(address, piece.size, piece.align, piece.ty, Volatile::No)
        }
    }

    pub(super) fn store_piece(&mut self, object: Address, piece: &Piece, reg: Reg) {
        let address = self.code.displaced(object, piece.offset as i64);
        if piece.ty.is_float() {
            let access = Access::Whole(piece.ty);
            let align = self.usable_align(piece.align, 0);
            self.store_aligned_to(address, access, align, reg.into(), Volatile::No);
        } else {
            self.store_bytes(address, piece.size, piece.align, reg.into(), Volatile::No);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::lower::tests::check_example(file!());
    }
}
