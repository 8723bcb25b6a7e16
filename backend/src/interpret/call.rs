//! Calls and returns. Frames are windows into one vector of registers.

use smallvec::SmallVec;

use super::code::{CallSite, Callee, Instruction, Pc, Preset, Routine};
use super::execute::Process;
use super::fault::{Fault, Step};
use super::library::Arguments;
use super::link::Symbol;
use super::memory::{Kind, STACK_BYTES};
use super::value::Value;
use crate::ir::Type;

pub(super) struct Frame<'p> {
    pub(super) routine: &'p Routine,
    /// The position of its first register.
    pub(super) base: usize,
    /// How many objects were on the stack before its own.
    pub(super) stack_depth: usize,
    pub(super) return_to: Pc,
    pub(super) variadic_area: Value,
    /// Tells this call from others at the same depth.
    pub(super) serial: u32,
    /// Whether the library made the call, and waits for its result.
    pub(super) is_callback: bool,
}

impl<'p> Process<'p> {
    /// Loads the program and enters `main`, with the arguments of a command that was given none.
    pub(super) fn start(&mut self) -> Step {
        self.addresses = self.program.load(&mut self.memory)?;
        self.create_errno()?;
        let value = |preset: &Preset| match *preset {
            Preset::Number(bits) => Value::number(bits),
            Preset::AddressOf(symbol) => self.addresses[symbol as usize],
            Preset::Unset => Value::UNSET,
        };
        let presets = self.program.symbols.iter().map(|symbol| match symbol {
            Symbol::Routine(routine) => routine.presets.iter().map(value).collect(),
            _ => Vec::new(),
        });
        self.presets = presets.collect();
        let word = self.memory.word;
        let name = self.static_string(b"program")?;
        let list = self
            .memory
            .allocate(Kind::Static("argv"), 2 * word as u64, 1, true)
            .ok_or(Fault::OutOfMemory)?;
        self.memory.store(list, word, name)?;
        self.call_back(
            self.addresses[0],
            &[Value::number(1), list, list.plus(word as i64)],
        )
    }

    fn symbol_at(&self, pointer: Value) -> Step<usize> {
        match self.memory.kind(pointer)? {
            Kind::Function(symbol) if self.addresses[symbol as usize].bits == pointer.bits => {
                Ok(symbol as usize)
            }
            _ => Err(Fault::NotAFunction.into()),
        }
    }

    #[inline]
    pub(super) fn call(&mut self, call: &CallSite) -> Step {
        let base = self.frames[self.frames.len() - 1].base;
        let symbol = match call.callee {
            Callee::Symbol(symbol) => symbol as usize,
            Callee::Pointer(pointer) => {
                self.symbol_at(self.registers[base + pointer.0 as usize])?
            }
        };
        let argument =
            |process: &Self, at: usize| process.registers[base + call.arguments[at].0.0 as usize];
        let gather = |process: &Self| -> SmallVec<[_; 8]> {
            call.arguments
                .iter()
                .enumerate()
                .map(|(at, &(_, ty))| (argument(process, at), ty))
                .collect()
        };
        match &self.program.symbols[symbol] {
            Symbol::Routine(routine) if !call.is_tail && !routine.variadic => {
                self.enter(symbol, routine, call.arguments.len(), argument)
            }
            Symbol::Routine(routine) => {
                let arguments = gather(self);
                let replaced = call.is_tail.then(|| self.pop_frame());
                self.enter(symbol, routine, arguments.len(), |_, at| arguments[at].0)?;
                let top = self.frames.len() - 1;
                self.frames[top].is_callback = replaced.is_some_and(|frame| frame.is_callback);
                if routine.variadic {
                    self.frames[top].variadic_area =
                        self.variadic_area(&arguments, routine.parameters.len())?;
                }
                Ok(())
            }
            Symbol::Builtin(builtin) => {
                let (arguments, depth) = (gather(self), self.memory.stack_depth());
                self.inside = Some(builtin.0);
                let results = (builtin.1)(self, &Arguments(&arguments))?;
                self.library.check_input()?;
                self.inside = None;
                if let Some(results) = results {
                    self.memory.pop_to(depth);
                    self.deliver(results);
                }
                Ok(())
            }
            Symbol::Absent => Err(Fault::NullPointer.into()),
            _ => Err(Fault::NotAFunction.into()),
        }
    }

    /// Calls a function for the library, which is resumed with the result.
    pub(super) fn call_back(&mut self, function: Value, arguments: &[Value]) -> Step {
        let symbol = self.symbol_at(function)?;
        let Symbol::Routine(routine) = &self.program.symbols[symbol] else {
            return Err(Fault::Misuse(
                "a library function cannot be a callback here; wrap it in one of yours".into(),
            )
            .into());
        };
        self.enter(symbol, routine, arguments.len(), |_, at| arguments[at])?;
        let top = self.frames.len() - 1;
        self.frames[top].is_callback = true;
        Ok(())
    }

    #[inline(always)]
    fn enter(
        &mut self,
        symbol: usize,
        routine: &'p Routine,
        count: usize,
        argument: impl Fn(&Self, usize) -> Value,
    ) -> Step {
        let base = self
            .frames
            .last()
            .map_or(0, |frame| frame.base + frame.routine.registers);
        let end = base + routine.registers;
        if end > self.registers.len() {
            let bytes = end * size_of::<Value>() + self.frames.len() * size_of::<Frame<'_>>();
            if bytes as u64 + self.memory.stack_bytes() > STACK_BYTES {
                return Err(Fault::StackOverflow.into());
            }
            let growth = end + 1024 - self.registers.len();
            if !self.memory.host.reserve(&mut self.registers, growth) {
                return Err(Fault::StackOverflow.into());
            }
            self.registers.resize(end + 1024, Value::UNSET);
        }
        if !self.memory.host.reserve(&mut self.frames, 1) {
            return Err(Fault::StackOverflow.into());
        }
        // An old-style declaration lets a call pass fewer arguments than the function has parameters.
        for (at, &ty) in routine.parameters.iter().enumerate() {
            self.registers[base + at] = if at < count {
                argument(self, at)
            } else {
                Value::UNSET
            }
            .fitted(ty);
        }
        let (presets, first_preset) = (&self.presets[symbol], base + routine.parameters.len());
        self.registers[first_preset..][..presets.len()].copy_from_slice(presets);
        let stack_depth = self.memory.stack_depth();
        for (register, (name, size)) in (first_preset + presets.len()..).zip(&routine.slots) {
            self.registers[register] = self.memory.push(Kind::Local(name), *size)?;
        }
        self.calls_made = self.calls_made.wrapping_add(1);
        let (return_to, serial, variadic_area) = (self.pc, self.calls_made, Value::default());
        self.frames.push(Frame {
            routine,
            base,
            stack_depth,
            return_to,
            variadic_area,
            serial,
            is_callback: false,
        });
        self.pc = routine.blocks[0];
        self.counts[self.pc as usize] += 1;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn pop_frame(&mut self) -> Frame<'p> {
        let frame = self.frames.pop().expect("code runs only in a frame");
        self.memory.pop_to(frame.stack_depth);
        self.pc = frame.return_to;
        frame
    }

    #[inline]
    pub(super) fn leave(&mut self, results: [Value; 2]) -> Step {
        if self.frames.len() == 1 && !self.library.is_waiting() {
            // The frame of `main` stays, so that whatever goes wrong from here on has a place.
            return self.exit(results[0]);
        }
        if self.pop_frame().is_callback {
            return self.resume_library(results[0]);
        }
        self.deliver(results);
        Ok(())
    }

    /// Gives results to the call that precedes the next instruction.
    #[inline(always)]
    pub(super) fn deliver(&mut self, results: [Value; 2]) {
        let base = self.frames[self.frames.len() - 1].base;
        if let Instruction::Call(call) = &self.program.code[self.pc as usize - 1] {
            for (&(register, ty), result) in call.results.iter().zip(results) {
                self.registers[base + register.0 as usize] = result.fitted(ty);
            }
        }
    }

    /// Lays out the arguments after the first `fixed` as the psABI does, in an object on the stack.
    pub(super) fn variadic_area(
        &mut self,
        arguments: &[(Value, Type)],
        fixed: usize,
    ) -> Step<Value> {
        const ARGUMENT_REGISTERS: usize = 8;
        let word = self.memory.word as u64;
        let (mut end, mut floats, mut places) = (0, 0, Vec::new());
        // The fixed arguments decide how the area is aligned.
        let mut start = 0;
        for (position, &(value, ty)) in arguments.iter().enumerate() {
            let (is_fixed, bytes) = (position < fixed, ty.bytes().max(word));
            if is_fixed && ty.is_float() && floats < ARGUMENT_REGISTERS {
                floats += 1;
                continue;
            }
            if !is_fixed || end >= ARGUMENT_REGISTERS as u64 * word {
                end = u64::next_multiple_of(end, bytes);
            }
            places.extend((!is_fixed).then_some((end, bytes, value)));
            end += bytes;
            start = if is_fixed { end } else { start };
        }
        let area = self.memory.push(Kind::VariadicArguments, end)?;
        for (offset, bytes, value) in places {
            self.memory
                .store(area.plus(offset as i64), bytes as usize, value)?;
        }
        Ok(area.plus(start as i64))
    }
}
