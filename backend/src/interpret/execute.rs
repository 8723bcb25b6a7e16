//! A running program, and the loop that executes its instructions.

use std::io::{BufRead, Write};
use std::ops::{Index, IndexMut};

use rustc_hash::{FxHashMap, FxHashSet};

use super::End;
use super::arithmetic::{binary, holds, unary};
use super::call::Frame;
use super::code::{Fork, Instruction, Pc, Register, Three, Transfer};
use super::fault::{Cause, Fault, Report, Site, Step};
use super::library;
use super::link::Program;
use super::memory::{Kind, Memory};
use super::value::Value;
use crate::ir::{Access, BinaryOp, Type};

/// All that a program can touch of the host.
pub struct Streams<'p> {
    /// An error of the kind `Interrupted` ends the run with a fault. Any other is the end of the input.
    pub input: &'p mut dyn BufRead,
    pub output: &'p mut dyn Write,
    pub errors: &'p mut dyn Write,
}

pub struct Process<'p> {
    pub(super) program: &'p Program,
    pub(super) memory: Memory<'p>,
    pub(super) library: library::State<'p>,
    /// The address of each symbol. It is empty until the program has been loaded.
    pub(super) addresses: Vec<Value>,
    /// For each symbol that is a routine, the values of its presets.
    pub(super) presets: Vec<Vec<Value>>,
    pub(super) registers: Vec<Value>,
    pub(super) frames: Vec<Frame<'p>>,
    pub(super) calls_made: u32,
    /// The instruction after the one that is being executed.
    pub(super) pc: Pc,
    /// How often control has jumped to each instruction.
    pub(super) counts: Vec<u64>,
    /// How much more often `longjmp` has entered a block at an instruction than it has left one there.
    pub(super) detours: FxHashMap<Pc, i64>,
    pub(super) has_ended: bool,
    /// The library function that is running.
    pub(super) inside: Option<&'static str>,
    warned: FxHashSet<Site>,
    warnings: Vec<Report>,
}

struct Window<'a>(&'a mut [Value]);

impl Index<Register> for Window<'_> {
    type Output = Value;

    #[inline(always)]
    fn index(&self, register: Register) -> &Value {
        &self.0[register.0 as usize]
    }
}

impl IndexMut<Register> for Window<'_> {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut Value {
        &mut self.0[register.0 as usize]
    }
}

impl Window<'_> {
    #[inline(always)]
    fn binary(&mut self, op: BinaryOp, ty: Type, Three(dst, left, right): Three) -> Step {
        self[dst] = binary(op, ty, self[left], self[right])?;
        Ok(())
    }

    /// The target of a branch, and the unset bytes of its operands.
    #[inline(always)]
    fn fork(&self, fork: &Fork, test: impl Fn(Value, Value) -> bool) -> (Pc, u32) {
        let (left, right) = (self[fork.left], self[fork.right]);
        (
            if test(left, right) {
                fork.then
            } else {
                fork.otherwise
            },
            left.unset | right.unset,
        )
    }
}

/// Why the inner loop hands control back.
enum Pause<'p> {
    OutOfSteps,
    Call(&'p super::code::CallSite),
    Return([Value; 2]),
    /// What depends on an unset value, and where to go on.
    Unset(&'static str, Option<Pc>),
}

impl<'p> Process<'p> {
    pub fn new(program: &'p Program, streams: Streams<'p>) -> Self {
        Self {
            program,
            memory: Memory::new(program.target),
            library: library::State::new(streams, program.target),
            addresses: Vec::new(),
            presets: Vec::new(),
            registers: Vec::new(),
            frames: Vec::new(),
            calls_made: 0,
            pc: 0,
            counts: vec![0; program.code.len()],
            detours: FxHashMap::default(),
            has_ended: false,
            inside: None,
            warned: FxHashSet::default(),
            warnings: Vec::new(),
        }
    }

    /// Says that the host may refuse memory before the run reaches its own limits. Allocation is then slower, and
    /// running out is the program's failure rather than this process's.
    pub fn expect_scarce_memory(&mut self) {
        self.memory.host.is_scarce = true;
    }

    /// Runs until the program ends, or has entered `steps` more blocks. Either way its output is flushed.
    pub fn run_for(&mut self, steps: u64) -> Option<End> {
        let stop = self.execute(steps).err();
        self.has_ended = stop.is_some();
        let flushed = self.library.flush();
        Some(match *stop.or(flushed.err())?.0 {
            Cause::Exit(status) => End::Exit(status),
            Cause::Fault(fault) => End::Fault(self.report(fault)),
        })
    }

    /// The warnings since the last call. Each site gives at most one in a run.
    pub fn take_warnings(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.warnings)
    }

    /// Whether the run has ended because a wait for input was interrupted.
    pub fn was_interrupted(&self) -> bool {
        self.library.check_input().is_err()
    }

    pub(super) fn site_before(&self, pc: Pc) -> Site {
        self.program.sites[pc.saturating_sub(1) as usize]
    }

    fn report(&self, fault: Fault) -> Report {
        let callers = self
            .frames
            .iter()
            .skip(1)
            .rev()
            .map(|frame| frame.return_to);
        let mut stack: Vec<(Site, usize)> = Vec::new();
        for site in std::iter::once(self.pc)
            .chain(callers)
            .map(|pc| self.site_before(pc))
        {
            match stack.last_mut() {
                Some((last, times)) if *last == site => *times += 1,
                _ => stack.push((site, 1)),
            }
        }
        Report {
            fault,
            inside: self.inside,
            stack,
        }
    }

    pub(super) fn warn(&mut self, fault: Fault) {
        if self.warned.insert(self.site_before(self.pc)) {
            self.warnings.push(self.report(fault));
        }
    }

    fn execute(&mut self, mut steps: u64) -> Step {
        if self.addresses.is_empty() {
            self.start()?;
        }
        while let Some(left) = steps.checked_sub(1) {
            steps = left;
            let mut pc = self.pc;
            let pause = self.execute_in_frame(&mut pc, &mut steps);
            self.pc = pc;
            match pause {
                Ok(Pause::OutOfSteps) => break,
                Ok(Pause::Call(call)) => self.call(call)?,
                Ok(Pause::Return(values)) => self.leave(values)?,
                Ok(Pause::Unset(what, target)) => {
                    self.warn(Fault::Uninitialized(what));
                    self.pc = target.unwrap_or(pc);
                }
                Err(stop) => self.forgive_peek(stop)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn execute_in_frame(&mut self, pc: &mut Pc, steps: &mut u64) -> Step<Pause<'p>> {
        let code = self.program.code.as_slice();
        let frame = &self.frames[self.frames.len() - 1];
        let mut r = Window(&mut self.registers[frame.base..]);
        let memory = &mut self.memory;
        'next: loop {
            let instruction = &code[*pc as usize];
            *pc += 1;
            let (target, unset) = 'jump: {
                match *instruction {
                    Instruction::Copy(dst, src) => r[dst] = r[src],
                    Instruction::Add32(three) => r.binary(BinaryOp::Add, Type::I32, three)?,
                    Instruction::Sub32(three) => r.binary(BinaryOp::Sub, Type::I32, three)?,
                    Instruction::Mul32(three) => r.binary(BinaryOp::Mul, Type::I32, three)?,
                    Instruction::Div32(three) => r.binary(BinaryOp::Div, Type::I32, three)?,
                    Instruction::Rem32(three) => r.binary(BinaryOp::Rem, Type::I32, three)?,
                    Instruction::Mul64(three) => r.binary(BinaryOp::Mul, Type::I64, three)?,
                    Instruction::Offset32(three) => r.binary(BinaryOp::Offset, Type::I32, three)?,
                    Instruction::Offset64(three) => r.binary(BinaryOp::Offset, Type::I64, three)?,
                    Instruction::Binary(op, ty, three) => r.binary(op, ty, three)?,
                    Instruction::Unary {
                        op,
                        from,
                        to,
                        dst,
                        src,
                    } => r[dst] = unary(op, from, to, r[src]),
                    Instruction::Compare(test, ty, Three(dst, left, right)) => {
                        let unset = u32::from(r[left].unset | r[right].unset != 0);
                        r[dst] = Value {
                            unset,
                            ..Value::number(holds(test, ty, r[left], r[right]).into())
                        };
                    }
                    Instruction::AddressOf(Transfer(dst, base, offset)) => {
                        r[dst] = r[base].plus(offset.into())
                    }
                    Instruction::Load32(Transfer(dst, base, offset)) => {
                        r[dst] = memory
                            .load(r[base].plus(offset.into()), 4)?
                            .fitted(Type::I32);
                    }
                    Instruction::Load(access, Transfer(dst, base, offset)) => {
                        r[dst] = load(memory, access, r[base].plus(offset.into()))?;
                    }
                    Instruction::Store32(Transfer(src, base, offset)) => {
                        memory.store(r[base].plus(offset.into()), 4, r[src])?;
                    }
                    Instruction::Store(bytes, Transfer(src, base, offset)) => {
                        memory.store(r[base].plus(offset.into()), bytes.into(), r[src])?;
                    }
                    Instruction::Clear { pointer, size } => memory.fill(r[pointer], 0, size)?,
                    Instruction::CopyMemory { to, from, size } => {
                        memory.copy(r[to], r[from], size)?
                    }
                    Instruction::Alloca {
                        dst,
                        size,
                        below,
                        name,
                    } => {
                        if let Some(below) = below {
                            memory.pop_to(memory.depth_at(r[below].bits).max(frame.stack_depth));
                        }
                        r[dst] = memory.push(
                            Kind::Local(&frame.routine.dynamic[name as usize]),
                            r[size].bits as u64,
                        )?;
                    }
                    Instruction::CheckIndex { index, length } => match r[index] {
                        Value { bits, .. } if bits as u64 >= length => {
                            return Err(Fault::Index {
                                index: bits,
                                length,
                            }
                            .into());
                        }
                        Value { unset: 0, .. } => {}
                        _ => return Ok(Pause::Unset("this index", None)),
                    },
                    Instruction::Forget(register) => r[register] = Value::UNSET,
                    Instruction::ForgetSlot(register) => memory.forget(r[register]),
                    Instruction::VariadicArea(dst) => r[dst] = frame.variadic_area,
                    Instruction::Call(ref call) => return Ok(Pause::Call(call)),

                    Instruction::Jump(target) => break 'jump (target, 0),
                    Instruction::BranchEq(ref fork) => {
                        break 'jump r.fork(fork, |a, b| a.bits == b.bits);
                    }
                    Instruction::BranchLt(ref fork) => {
                        break 'jump r.fork(fork, |a, b| a.bits < b.bits);
                    }
                    Instruction::Branch(test, ty, ref fork) => {
                        break 'jump r.fork(fork, |a, b| holds(test, ty, a, b));
                    }
                    Instruction::Table(index, ref targets) => {
                        break 'jump (
                            *targets
                                .get(r[index].bits as usize)
                                .ok_or(Fault::Unreachable)?,
                            r[index].unset,
                        );
                    }
                    Instruction::Return(values) => {
                        return Ok(Pause::Return(
                            values.map(|value| value.map_or(Value::UNSET, |value| r[value])),
                        ));
                    }
                    Instruction::Unreachable => return Err(Fault::Unreachable.into()),
                    Instruction::Trap => return Err(Fault::Abort.into()),
                }
                continue 'next;
            };
            self.counts[target as usize] += 1;
            if unset != 0 {
                return Ok(Pause::Unset("this condition", Some(target)));
            }
            *pc = target;
            let Some(left) = steps.checked_sub(1) else {
                return Ok(Pause::OutOfSteps);
            };
            *steps = left;
        }
    }
}

#[inline(always)]
fn load(memory: &Memory<'_>, access: Access, pointer: Value) -> Step<Value> {
    let extended = |value: Value, shift: u32| Value {
        bits: value.bits << shift >> shift,
        ..value
    };
    Ok(match access {
        Access::U8 => memory.load(pointer, 1)?,
        Access::U16 => memory.load(pointer, 2)?,
        Access::I8 => extended(memory.load(pointer, 1)?, 56),
        Access::I16 => extended(memory.load(pointer, 2)?, 48),
        Access::Whole(ty @ (Type::I32 | Type::F32)) => memory.load(pointer, 4)?.fitted(ty),
        Access::Whole(_) => memory.load(pointer, 8)?,
    })
}
