//! Calls and returns, which both pass values to another function.
//!
//! The values move from virtual registers to the convention's physical ones right before control
//! leaves. The allocator coalesces those moves where it can.
//!
//! ```before
//! function f(n, x: f32) -> i32 {
//! B0:
//!   result = call @g(7, n, x)
//!   return result
//! }
//! ```
//! ```after
//! B0:
//!   mv      n, a0
//!   fmv.s   x, fa0
//!   fmv.s   fa0, x
//!   li      a0, 7
//!   mv      a1, n
//!   call    g
//!   mv      result, a0
//!   mv      a0, result
//!   ret
//! ```

use smallvec::smallvec;

use super::bit_counts::instruction_for;
use super::convention::{Convention, Location, Placement, STACK_ALIGN};
use super::memory::AddressMode;
use super::operands::ExtraSymbol;
use super::{Selector, ZERO};
use crate::ir::{self, Call, Callee, Op, Operand};
use crate::machine::{Class, Imm, Opcode, Reg, RegSet, Type};

/// A move to an argument register, which has still to be emitted.
struct Move {
    to: Reg,
    from: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Operand(Operand),
    /// An integer register with the bits of a float, or with half of a value.
    Bits(Reg),
}

impl Selector<'_> {
    /// Makes room at the bottom of the frame for the call that has most on the stack.
    pub(super) fn reserve_outgoing(&mut self) {
        let mut most_bytes = 0;
        for inst in self.source.insts() {
            let Op::Call(call) = &inst.op else {
                continue;
            };

            let mut convention = Convention::new(&self.options.machine, call.fixed);
            for &argument in &call.arguments {
                convention.place(self.source.type_of(argument));
            }
            most_bytes = convention.stack_bytes().max(most_bytes);
        }
        self.function.outgoing = most_bytes.next_multiple_of(STACK_ALIGN);
    }

    pub(super) fn call(&mut self, call: &Call) {
        if let Some(opcode) = instruction_for(call, self.source, &self.options.machine) {
            for &result in &call.results {
                self.count_bits(opcode, result, call.arguments[0]);
            }
            return;
        }

        self.transfer_control(call, Opcode::Call, Opcode::Jalr);
        self.receive(&call.results);
    }

    pub(super) fn tail_call(&mut self, call: &Call) {
        self.transfer_control(call, Opcode::Tail, Opcode::Jr);
    }

    /// Calls a function of libgcc.
    pub(super) fn call_routine(
        &mut self,
        name: &'static str,
        arguments: Vec<Operand>,
        result: ir::Reg,
    ) {
        let routine = self.extra_symbol(ExtraSymbol::Routine(name));
        self.call(&Call {
            callee: Callee::Direct(routine),
            arguments,
            fixed: None,
            results: smallvec![result],
        });
    }

    pub(super) fn return_values(&mut self, values: &[Operand]) {
        let passed = self.pass(values, None);
        self.emit(Opcode::Ret, [ZERO; 3], Imm::Passes(None, passed));
    }

    fn transfer_control(&mut self, call: &Call, direct: Opcode, indirect: Opcode) {
        let passed = self.pass(&call.arguments, call.fixed);

        match call.callee {
            Callee::Direct(global) => {
                self.emit(direct, [ZERO; 3], Imm::Passes(Some(global), passed));
            }
            Callee::Indirect(pointer) => {
                // `t1` carries no argument, and no epilogue restores it.
                self.copy_to(Reg::T1, pointer);
                self.emit(indirect, [ZERO, Reg::T1, ZERO], Imm::Passes(None, passed));
            }
        }
    }

    /// Puts arguments or results in their places, and tells which registers it filled.
    fn pass(&mut self, values: &[Operand], fixed: Option<usize>) -> RegSet {
        // The argument registers are filled last, so that they are busy for the shortest time.
        let mut moves = Vec::new();
        let mut convention = Convention::new(&self.options.machine, fixed);
        for &value in values {
            match convention.place(self.source.type_of(value)) {
                Placement::Whole(location) => self.pass_whole(value, location, &mut moves),
                Placement::Halves(locations) => self.pass_halves(value, locations, &mut moves),
            }
        }

        // A float constant needs an integer register on its way, so the floats go first.
        moves.sort_by_key(|pending| pending.to.class() == Class::Int);
        for &Move { to, from } in &moves {
            match from {
                Source::Operand(operand) => self.copy_to(to, operand),
                Source::Bits(bits) => self.move_reg(self.word, to, bits),
            }
        }
        moves.iter().map(|pending| pending.to).collect()
    }

    fn pass_whole(&mut self, value: Operand, location: Location, moves: &mut Vec<Move>) {
        let ty = self.source.type_of(value);

        match location {
            Location::Reg(to) if to.class() == Class::of(ty) => {
                let from = Source::Operand(value);
                moves.push(Move { to, from });
            }
            // A float that is passed like an integer.
            Location::Reg(to) => {
                let opcode = match ty {
                    Type::F32 => Opcode::FmvXW,
                    _ => Opcode::FmvXD,
                };
                let float = self.value(value);
                let from = Source::Bits(self.compute(opcode, float, ZERO));
                moves.push(Move { to, from });
            }
            // An integer fills its whole word.
            Location::Stack(offset) => {
                let stored = if ty.is_float() { ty } else { self.word };
                let value = self.value(value);
                self.pass_on_stack(stored, value, offset);
            }
        }
    }

    fn pass_halves(&mut self, value: Operand, locations: [Location; 2], moves: &mut Vec<Move>) {
        let pair = match value {
            Operand::Reg(reg) if self.source.type_of(value) == Type::F64 => {
                let double = self.reg(reg);
                self.split_double(double)
            }
            _ => self.pair(value),
        };

        for (half, location) in pair.halves().into_iter().zip(locations) {
            match location {
                Location::Reg(to) => {
                    let from = Source::Bits(half);
                    moves.push(Move { to, from });
                }
                Location::Stack(offset) => self.pass_on_stack(Type::I32, half, offset),
            }
        }
    }

    fn pass_on_stack(&mut self, ty: Type, value: Reg, offset: u64) {
        let place = AddressMode::register(Reg::SP, offset as i64);
        self.store_to(Opcode::store(ty), value, place);
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::isel::testing::{check, check_example};

    #[test]
    fn example() {
        check_example(file!());
    }

    #[test]
    fn arguments_after_the_eighth_go_on_the_stack() {
        check(
            "function f(n) {
            B0:
              call @g(1, 2, 3, 4, 5, 6, 7, 8, n, 10)
              return
            }",
            expect![[r#"
                B0:
                  mv      n, a0
                  sd      n, 0(sp)
                  li      v0, 10
                  sd      v0, 8(sp)
                  li      a0, 1
                  li      a1, 2
                  li      a2, 3
                  li      a3, 4
                  li      a4, 5
                  li      a5, 6
                  li      a6, 7
                  li      a7, 8
                  call    g
                  ret
            "#]],
        );
    }

    #[test]
    fn a_variadic_double_goes_in_an_integer_register() {
        check(
            "function f(callee: i64, x: f64) {
            B0:
              call callee(x, ..., x)
              return
            }",
            expect![[r#"
                B0:
                  mv      callee, a0
                  fmv.d   x, fa0
                  fmv.x.d v0, x
                  fmv.d   fa0, x
                  mv      a0, v0
                  mv      t1, callee
                  jalr    t1
                  ret
            "#]],
        );
    }
}
