//! Both sides of a call. Values move between virtual registers and the convention's physical ones right at the
//! call, the entry or the return, and the allocator coalesces those moves where it can.

use smallvec::smallvec;

use super::convention::{Convention, Location, Placement};
use super::memory::Mode;
use super::{MadeUp, Selector, ZERO};
use crate::ir::{self, Call, Callee, Op, Operand};
use crate::machine::{Class, Imm, Inst, Opcode, Reg, RegSet, SlotRole, Type};

/// What an argument register is filled from.
#[derive(Clone, Copy)]
enum Source {
    Operand(Operand),
    /// An integer register with the bits of a float, or with half of a value.
    Bits(Reg),
}

impl Selector<'_> {
    fn placements(&self, values: &[Operand], fixed: Option<usize>) -> (Vec<Placement>, Convention) {
        let mut convention = Convention::new(self.word);
        let place = |(position, value): (usize, &Operand)| {
            convention.place(
                self.source.type_of(*value),
                fixed.is_some_and(|fixed| position >= fixed),
            )
        };
        (values.iter().enumerate().map(place).collect(), convention)
    }

    pub(super) fn reserve_outgoing(&mut self) {
        let insts = self.source.blocks.values().flat_map(|block| &block.insts);
        let calls = insts.filter_map(|inst| {
            if let Op::Call(call) = &inst.op {
                Some(call)
            } else {
                None
            }
        });
        let sizes = calls.map(|call| self.placements(&call.arguments, call.fixed).1.stack);
        self.function.outgoing = sizes.max().unwrap_or(0).next_multiple_of(16);
    }

    pub(super) fn receive_parameters(&mut self) {
        let convention = self.receive(&self.source.parameters);
        if !self.source.variadic {
            return;
        }
        // The registers go just beneath the arguments on the stack, so that `va_arg` finds them all in a row.
        let word = self.word.bytes();
        let size = convention.remaining().len() as u64 * word;
        let area = self.function.new_slot(
            size,
            SlotRole::Variadic,
            Some(convention.stack as i64 - size as i64),
        );
        self.variadic_area = Some(Imm::Slot(area, 0));
        let stores = convention.remaining().zip(0..).map(|(reg, position)| Inst {
            imm: Imm::Slot(area, position * word as i32),
            ..Inst::store(self.word, reg, area, self.origin)
        });
        self.function.blocks[self.block].insts.splice(0..0, stores);
    }

    /// Takes parameters or results from their places.
    fn receive(&mut self, regs: &[ir::Reg]) -> Convention {
        let operands: Vec<_> = regs.iter().copied().map(Operand::Reg).collect();
        let (placements, convention) = self.placements(&operands, None);
        // What needs a temporary waits until every argument register has been read.
        let mut doubles = Vec::new();
        let mut words = Vec::new();
        for (&reg, placement) in regs.iter().zip(placements) {
            let rd = self.reg(reg);
            match placement {
                Placement::Whole(location) => words.push((rd, location)),
                Placement::Halves([location @ Location::Stack(_), _])
                    if !self.is_pair(Operand::Reg(reg)) =>
                {
                    words.push((rd, location));
                }
                Placement::Halves(locations) if self.is_pair(Operand::Reg(reg)) => {
                    words.extend(self.pair(Operand::Reg(reg)).into_iter().zip(locations));
                }
                Placement::Halves(locations) => {
                    let halves = [(); 2].map(|()| self.temporary(Type::I32));
                    words.extend(halves.into_iter().zip(locations));
                    doubles.push((rd, halves));
                }
            }
        }
        words.sort_by_key(|(rd, location)| {
            (
                matches!(location, Location::Stack(_)),
                self.function[*rd].ty.is_float(),
            )
        });
        for (rd, location) in words {
            self.receive_word(rd, location);
        }
        for (rd, halves) in doubles {
            self.join_double(rd, halves);
        }
        convention
    }

    fn receive_word(&mut self, rd: Reg, location: Location) {
        let ty = self.function[rd].ty;
        match location {
            Location::Reg(reg) if reg.class() == Class::of(ty) => self.move_reg(ty, rd, reg),
            Location::Reg(reg) => self.set(
                if ty == Type::F32 {
                    Opcode::FmvWX
                } else {
                    Opcode::FmvDX
                },
                rd,
                reg,
                ZERO,
            ),
            Location::Stack(offset) => {
                let size = ty.bytes().max(self.word.bytes());
                let slot = self
                    .function
                    .new_slot(size, SlotRole::Incoming, Some(offset as i64));
                self.function.slots[slot].variables =
                    self.function.variable(rd).cloned().into_iter().collect();
                self.push(Inst::load(ty, rd, slot, self.origin));
            }
        }
    }

    /// Puts arguments or results in their places, and tells which registers it filled.
    fn pass(&mut self, values: &[Operand], fixed: Option<usize>) -> RegSet {
        // The argument registers are filled last, so that they are busy for the shortest time.
        let mut last = Vec::new();
        for (&value, placement) in values.iter().zip(self.placements(values, fixed).0) {
            let ty = self.source.type_of(value);
            match placement {
                Placement::Whole(Location::Reg(reg)) if reg.class() == Class::of(ty) => {
                    last.push((reg, Source::Operand(value)))
                }
                Placement::Whole(Location::Reg(reg)) => {
                    let float = self.value(value);
                    let bits = self.compute(
                        if ty == Type::F32 {
                            Opcode::FmvXW
                        } else {
                            Opcode::FmvXD
                        },
                        float,
                        ZERO,
                    );
                    last.push((reg, Source::Bits(bits)));
                }
                Placement::Whole(Location::Stack(offset)) => {
                    let value = self.value(value);
                    self.pass_on_stack(if ty.is_float() { ty } else { self.word }, value, offset);
                }
                Placement::Halves(locations) => {
                    let halves = match value {
                        Operand::Reg(reg) if ty == Type::F64 => {
                            let double = self.reg(reg);
                            self.split_double(double)
                        }
                        _ => self.pair(value),
                    };
                    for (half, location) in halves.into_iter().zip(locations) {
                        match location {
                            Location::Reg(reg) => last.push((reg, Source::Bits(half))),
                            Location::Stack(offset) => self.pass_on_stack(Type::I32, half, offset),
                        }
                    }
                }
            }
        }
        // A float constant needs an integer register on its way, so the floats go first.
        last.sort_by_key(|(reg, _)| reg.class() == Class::Int);
        for &(reg, value) in &last {
            match value {
                Source::Operand(operand) => self.copy(reg, operand),
                Source::Bits(bits) => self.move_reg(self.word, reg, bits),
            }
        }
        last.into_iter().map(|(reg, _)| reg).collect()
    }

    fn pass_on_stack(&mut self, ty: Type, value: Reg, offset: u64) {
        self.store_to(
            Opcode::store(ty),
            value,
            Mode(Reg::SP, Imm::Int(offset as i64)),
        );
    }

    pub(super) fn call(&mut self, call: &Call) {
        self.transfer_control(call, [Opcode::Call, Opcode::Jalr]);
        self.receive(&call.results);
    }

    pub(super) fn tail_call(&mut self, call: &Call) {
        self.transfer_control(call, [Opcode::Tail, Opcode::Jr]);
    }

    /// An indirect callee goes in `t1`, which carries no argument and which no epilogue restores.
    fn transfer_control(&mut self, call: &Call, [direct, indirect]: [Opcode; 2]) {
        let passed = self.pass(&call.arguments, call.fixed);
        match call.callee {
            Callee::Direct(global) => {
                self.emit(direct, [ZERO; 3], Imm::Passes(Some(global), passed))
            }
            Callee::Indirect(pointer) => {
                self.copy(Reg::T1, pointer);
                self.emit(indirect, [ZERO, Reg::T1, ZERO], Imm::Passes(None, passed));
            }
        }
    }

    pub(super) fn call_routine(
        &mut self,
        name: &'static str,
        arguments: Vec<Operand>,
        result: ir::Reg,
    ) {
        let callee = Callee::Direct(self.made_up(MadeUp::Routine(name)));
        self.call(&Call {
            callee,
            arguments,
            fixed: None,
            results: smallvec![result],
        });
    }

    pub(super) fn give_back(&mut self, values: &[Operand]) {
        let passed = self.pass(values, None);
        self.emit(Opcode::Ret, [ZERO; 3], Imm::Passes(None, passed));
    }
}
