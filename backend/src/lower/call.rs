//! Both sides of a call: arguments and parameters, results and `return`, and `va_arg`.

use glassc_hir::Ty;
use glassc_hir::typed::ExprId;
use smallvec::{SmallVec, smallvec};

use super::abi::{Convention, Passing, Piece, Shape};
use super::place::{Location, Place};
use super::{Lowerer, STACK_ALIGN, Value};
use crate::ir::{Access, Address, Base, BinaryOp, Call, Callee, Exit, Op, Operand, Reg, Type};

impl<'a> Lowerer<'a> {
    pub(super) fn call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        arguments: &[ExprId],
        is_used: bool,
    ) -> Value {
        let body = self.body;
        let signature = body[callee].ty.pointee().and_then(Ty::signature);
        let fixed = signature
            .filter(|it| it.variadic)
            .map(|it| it.parameters.len());
        let callee = match self.pointer_address(callee) {
            Address {
                base: Base::Global(global),
                offset: 0,
            } => Callee::Direct(global),
            address => Callee::Indirect(self.code.pointer(address)),
        };
        let arguments: Vec<_> = arguments
            .iter()
            .map(|&it| (self.value(it), Shape::of(&body[it].ty)))
            .collect();
        self.code.at(body[id].node);
        let value = self.invoke(callee, &arguments, fixed, Shape::of(&body[id].ty), is_used);
        if matches!(callee, Callee::Direct(global) if self.never_return.contains(&global)) {
            self.code.end(Exit::Unreachable);
        }
        value
    }

    /// Calls a routine of libgcc.
    pub(super) fn call_runtime(
        &mut self,
        name: &str,
        arguments: &[(Value, Shape<'_>)],
        result: Shape<'_>,
    ) -> Value {
        let callee = Callee::Direct(self.code.global(&name.into(), false, false));
        self.invoke(callee, arguments, None, result, true)
    }

    fn invoke(
        &mut self,
        callee: Callee,
        values: &[(Value, Shape<'_>)],
        fixed: Option<usize>,
        result: Shape<'_>,
        is_used: bool,
    ) -> Value {
        let mut convention = Convention::new(self.code.word);
        let returned = convention.result(result);
        let mut call = Box::new(Call {
            callee,
            arguments: Vec::new(),
            fixed: None,
            results: SmallVec::new(),
        });
        let mut value = Value::Void;
        if let Shape::Memory { size, align, .. } = result {
            value = Value::Memory(self.aligned_scratch(size, align));
            if matches!(returned, Passing::Reference { .. }) {
                call.arguments.push(self.code.pointer(value.address()));
            }
        }
        let (named, rest) =
            values.split_at(fixed.map_or(values.len(), |fixed| fixed.min(values.len())));
        named.iter().for_each(|&(value, shape)| {
            self.pass(value, shape, convention.argument(shape, false), &mut call)
        });
        call.fixed = fixed.map(|_| call.arguments.len());
        rest.iter().for_each(|&(value, shape)| {
            self.pass(value, shape, convention.argument(shape, true), &mut call)
        });

        match returned {
            Passing::Scalar(ty) if is_used => {
                let op = |dst| {
                    Op::Call(Box::new(Call {
                        results: smallvec![dst],
                        ..*call
                    }))
                };
                value = Value::Scalar(self.code.compute(ty, op).into());
            }
            Passing::Pieces { pieces, .. } if is_used => {
                let results: SmallVec<_> = pieces
                    .iter()
                    .map(|piece| self.code.function.temporary(piece.ty))
                    .collect();
                self.code.push(Op::Call(Box::new(Call {
                    results: results.clone(),
                    ..*call
                })));
                pieces
                    .iter()
                    .zip(results)
                    .for_each(|(piece, reg)| self.store_piece(value.address(), piece, reg));
            }
            _ => self.code.push(Op::Call(call)),
        }
        value
    }

    fn pass(&mut self, value: Value, shape: Shape<'_>, passing: Passing, call: &mut Call) {
        match passing {
            Passing::Scalar(_) => call.arguments.push(value.scalar()),
            Passing::Pieces { pieces, padding } => {
                call.arguments
                    .extend((0..padding).map(|_| self.code.word_constant(0)));
                call.arguments.extend(
                    pieces
                        .iter()
                        .map(|piece| self.load_piece(value.address(), piece)),
                );
            }
            Passing::Reference { size, align } => {
                let copy = self.aligned_scratch(size, align);
                self.copy_object(copy, value.address(), shape, false);
                call.arguments.push(self.code.pointer(copy));
            }
        }
    }

    /// A temporary for the callee to see, which may ask for more alignment than the stack has.
    fn aligned_scratch(&mut self, size: u64, align: u64) -> Address {
        if align <= STACK_ALIGN {
            return self.code.scratch(size, align);
        }

        let room = self.code.scratch(size + align, STACK_ALIGN);
        let start = self.code.pointer(room);
        let aligned = self.align_up(start, align);
        self.code.pointee(aligned)
    }

    fn load_piece(&mut self, object: Address, piece: &Piece) -> Operand {
        let address = self.code.displaced(object, piece.offset as i64);
        match piece.ty {
            Type::F32 | Type::F64 => self.load(address, Access::Whole(piece.ty), false),
            ty => self.load_bytes(address, piece.size, piece.align, ty, false),
        }
    }

    fn store_piece(&mut self, object: Address, piece: &Piece, reg: Reg) {
        let (address, value) = (self.code.displaced(object, piece.offset as i64), reg.into());
        match piece.ty {
            Type::F32 | Type::F64 => self.code.push(Op::Store {
                value,
                access: Access::Whole(piece.ty),
                address,
                volatile: false,
            }),
            _ => self.store_bytes(address, piece.size, piece.align, value, false),
        }
    }

    fn parameter(&mut self, ty: Type) -> Reg {
        let reg = self.code.function.temporary(ty);
        self.code.function.parameters.push(reg);
        reg
    }

    pub(super) fn receive_parameters(&mut self) {
        let (source, word) = (self.source, self.code.word);
        let mut convention = Convention::new(word);
        self.code.function.variadic = source.variadic;
        match convention.result(Shape::of(&source.result)) {
            Passing::Scalar(ty) => self.code.function.results.push(ty),
            Passing::Pieces { pieces, .. } => self
                .code
                .function
                .results
                .extend(pieces.iter().map(|piece| piece.ty)),
            Passing::Reference { .. } => {
                self.result_address = Some(Address::new(Base::Reg(self.parameter(word))))
            }
        }
        for (local, arrives) in &source.parameters {
            let place = self.local_place(*local);
            self.code.at(self.body[*local].node);
            match (
                convention.argument(Shape::of(arrives), false),
                place.location,
            ) {
                (Passing::Scalar(_), Location::Register(reg))
                    if arrives.matches_unqualified(place.ty) =>
                {
                    self.code.function.parameters.push(reg);
                }
                (Passing::Scalar(ty), _) => {
                    let value = Value::Scalar(self.parameter(ty).into());
                    let value = self.convert(value, arrives, place.ty);
                    self.write(place, value);
                }
                (Passing::Pieces { pieces, padding }, home) => {
                    for _ in 0..padding {
                        self.parameter(word);
                    }
                    for piece in &pieces {
                        let reg = self.parameter(piece.ty);
                        self.store_piece(home.address(), piece, reg);
                    }
                }
                // gcc aligns its copy no further than the stack.
                (Passing::Reference { align, .. }, home) if align > STACK_ALIGN => {
                    let copy = Address::new(Base::Reg(self.parameter(word)));
                    self.copy_object(home.address(), copy, Shape::of(arrives), false);
                }
                // The caller's copy is the variable.
                (Passing::Reference { .. }, home) => {
                    let reg = self.parameter(word);
                    self.code.function.regs[reg].variable = self.variable(*local);
                    self.homes[local.index()] = Location::Memory(Address::new(Base::Reg(reg)));
                    if let Base::Slot(unused) = home.address().base {
                        let unused = &mut self.code.function.slots[unused];
                        (unused.size, unused.variable) = (0, None);
                    }
                }
            }
        }
        self.code.at(source.name);
    }

    /// What `return` hands back in registers.
    pub(super) fn returned(&mut self, value: ExprId) -> SmallVec<[Operand; 2]> {
        let shape = Shape::of(&self.source.result);
        if matches!(shape, Shape::Void) {
            self.effect(value);
            return smallvec![];
        }
        let value = self.value(value);
        match (
            Convention::new(self.code.word).result(shape),
            self.result_address,
        ) {
            (Passing::Pieces { pieces, .. }, _) => pieces
                .iter()
                .map(|it| self.load_piece(value.address(), it))
                .collect(),
            (_, Some(result)) => {
                self.copy_object(result, value.address(), shape, false);
                smallvec![]
            }
            _ => smallvec![value.scalar()],
        }
    }

    /// A `va_list` points at the next argument, and each takes whole words.
    pub(super) fn next_argument(&mut self, list: Place<'a>, ty: &'a Ty) -> Value {
        let (word, size) = (self.code.word, ty.size().unwrap_or(0));
        let is_reference = size > 2 * word.bytes();
        let align = Shape::of(ty).argument_align(word, true);

        let mut start = self.snapshot(list).scalar();
        if !is_reference && align > word.bytes() {
            start = self.align_up(start, align);
        }

        let taken = if is_reference {
            word.bytes()
        } else {
            size.next_multiple_of(word.bytes())
        };
        let next = self.code.binary(
            BinaryOp::Offset,
            start,
            self.code.word_constant(taken as i64),
        );
        self.write(list, Value::Scalar(next));

        let mut address = self.code.pointee(start);
        if is_reference {
            let copy = self.load(address, Access::Whole(word), false);
            address = self.code.pointee(copy);
        }
        self.read(Place::new(Location::Memory(address), ty))
    }
}
